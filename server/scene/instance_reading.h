/* Reading instances back from a set's columns. */
#pragma once

#include "base/unaligned.h"
#include "server/scene/box_tree.h"
#include "server/scene/instances.h"

/* From a row of the matrix column. */
static inline affine affine_from_floats(const unaligned_f32 *m) {
    return (affine){{{m[0], m[1], m[2]}, {m[3], m[4], m[5]}, {m[6], m[7], m[8]}},
                    {m[9], m[10], m[11]}};
}

static inline bool instance_visible(const instance_set *set, uint32_t index) {
    const gpu_buffer *column = set->gpu.columns[GPU_INSTANCE_VISIBLE];
    return !column || column->bytes[index];
}

/* The instance's transform, followed by `outer`. */
affine instance_placed(const instance_set *set, uint32_t index, const affine *outer);

/* 0 if it has none of its own. */
uint32_t instance_label(const instance_set *set, uint32_t index);

instance_tally instances_tally(instance_set *set);

/* Around every visible instance of something with these bounds. */
box instances_bounds(const instance_set *set, const box *each);

/* Puts each row from `first` up to `end` into the tree, around something with these bounds. Rows
 * that are hidden or past the set's end are taken out. */
void instances_index(const instance_set *set, const float_box *each, size_t first, size_t end,
                     box_tree *tree);
