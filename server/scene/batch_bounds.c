#include "server/scene/batch_bounds.h"

#include "server/scene/instance_reading.h"
#include "server/scene/mesh_reading.h"

enum { LARGE_SET = 4096 };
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

static bool refit_tree(batch *look, const float_box *reach, const gpu_range *ranges, size_t count) {
    const instance_set *set = look->key.instances;
    if (!look->instance_tree) look->instance_tree = calloc(1, sizeof *look->instance_tree);
    box_tree *tree = look->instance_tree;
    if (!tree || !box_tree_reserve(tree, set->gpu.count)) return false;
    if (look->tree_behind) ranges = &ALL_ROWS, count = 1;
    for (size_t i = 0; i < count; i++)
        instances_index(set, reach, ranges[i].start, MIN(ranges[i].end, tree->capacity), tree);
    box_tree_refresh(tree);
    look->tree_behind = false;
    return true;
}

/* A large set's extent always comes from its clusters, so it is the same however it was reached. */
static bool refresh_instances(batch *look, const float_box *reach, bool hurried) {
    const instance_set *set = look->key.instances;
    const gpu_range *ranges = look->all_changed ? &ALL_ROWS : look->changed_rows.items;
    size_t count = look->all_changed ? 1 : look->changed_rows.count;
    bool large = set->gpu.count >= LARGE_SET, clustered = look->instance_clusters.count;
    if (!large) look->instance_clusters.count = 0;
    for (size_t i = 0; large && i < (clustered ? count : 1); i++)
        if (!clusters_refit(&look->instance_clusters, set, reach, clustered ? ranges[i] : ALL_ROWS))
            return false;

    if (hurried && large && (look->all_changed || look->changed_row_count > set->gpu.count / 4))
        look->tree_behind = true;
    else if (!refit_tree(look, reach, ranges, count))
        return false;
    look->extent =
        large ? clusters_bounds(&look->instance_clusters) : box_tree_bounds(look->instance_tree);
    return true;
}

static bool draws_something(const batch *look) {
    for (int level = 0; look->key.geometry && level < batch_level_count(look); level++)
        if (batch_mesh(look, level)->gpu.count) return true;
    return false;
}

bool batch_refresh(batch *look, bool hurried) {
    instance_set *set = look->key.instances;
    float_box reach = look->key.geometry ? object_reach(look) : FLOAT_BOX_EMPTY;
    if (set && !refresh_instances(look, &reach, hurried)) return false;
    if (!set) look->extent = box_from_floats(&reach);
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
