#include "server/scene/batch_bounds.h"

#include "server/scene/instance_reading.h"
#include "server/scene/mesh_reading.h"

enum { MOST_CHANGED_RANGES = 4096 };

void batch_note_change(batch *look, gpu_range rows) {
    look->exact_bounds_known = false;
    if (!look->all_changed &&
        (rows.end == ALL_ROWS.end || look->changed_rows.count == MOST_CHANGED_RANGES ||
         (look->changed_row_count += rows.end - rows.start) > look->key.instances->gpu.count ||
         !array_push(&look->changed_rows, rows)))
        look->all_changed = true;
    if (look->listed_at) return;

    look->listed_at = &look->table->first_changed;
    look->next_changed = *look->listed_at;
    if (look->next_changed) look->next_changed->listed_at = &look->next_changed;
    *look->listed_at = look;
}

void batch_unlist(batch *look) {
    if (!look->listed_at) return;
    *look->listed_at = look->next_changed;
    if (look->next_changed) look->next_changed->listed_at = look->listed_at;
    look->listed_at = NULL;
}

/* Around one object at any of its levels. */
static float_box object_reach(const batch *look) {
    box reach = BOX_EMPTY;
    for (int level = 0; level < batch_level_count(look); level++)
        box_merge(&reach, *mesh_bounds(batch_mesh(look, level)));
    return float_box_from(&reach);
}

static bool refresh_instances(batch *look, const float_box *reach) {
    const instance_set *set = look->key.instances;
    if (!look->instance_tree) look->instance_tree = calloc(1, sizeof *look->instance_tree);
    box_tree *tree = look->instance_tree;
    if (!tree || !box_tree_reserve(tree, set->gpu.count)) return false;

    const gpu_range *ranges = look->all_changed ? &ALL_ROWS : look->changed_rows.items;
    for (size_t i = 0; i < (look->all_changed ? 1 : look->changed_rows.count); i++)
        instances_index(set, reach, ranges[i].start, MIN(ranges[i].end, tree->capacity), tree);
    box_tree_refresh(tree);
    return true;
}

static bool draws_something(const batch *look) {
    for (int level = 0; look->key.geometry && level < batch_level_count(look); level++)
        if (batch_mesh(look, level)->gpu.count) return true;
    return false;
}

bool batch_refresh(batch *look) {
    instance_set *set = look->key.instances;
    float_box reach = look->key.geometry ? object_reach(look) : FLOAT_BOX_EMPTY;
    if (set && !refresh_instances(look, &reach)) return false;
    look->extent = set ? box_tree_bounds(look->instance_tree) : box_from_floats(&reach);
    look->center = float4_from(box_center(&look->extent));
    look->half_size = float4_from(box_half_size(&look->extent));
    look->objects = !draws_something(look) ? 0 : set ? instances_tally(set).visible : 1;
    look->all_changed = false;
    look->changed_rows.count = look->changed_row_count = 0;
    batch_unlist(look);
    return true;
}

const box *batch_exact_bounds(batch *look) {
    if (!look->key.geometry) return &BOX_EMPTY;
    const box *each = mesh_bounds(look->key.geometry);
    if (!look->key.instances) return each;
    if (!look->exact_bounds_known) look->exact_bounds = instances_bounds(look->key.instances, each);
    look->exact_bounds_known = true;
    return &look->exact_bounds;
}
