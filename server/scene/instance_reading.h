/* Reading instances back from a set's columns. */
#pragma once

#include "base/unaligned.h"
#include "server/scene/box.h"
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

affine instance_transform(const instance_set *set, uint32_t index);

instance_tally instances_tally(instance_set *set);

/* Around every visible instance of something with these bounds. */
box instances_bounds(const instance_set *set, const box *each);
