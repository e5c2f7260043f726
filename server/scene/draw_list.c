#include "server/scene/draw_list.h"

#include "server/scene/instance_reading.h"
#include "server/scene/mesh_reading.h"
#include "server/scene/resolve.h"

#include <string.h>

/* Surfaces that hide others come first and those that ignore depth last; among equals, by age. */
static uint64_t rank_of(const graph *tree, batch *look, uint32_t level) {
    uint64_t layer = batch_is_overlay(look) ? 2 : !skin_material(look->key.surface)->depth_write;
    return layer << 62 | graph_batch_age(tree, look) << 4 | level;
}

/* Gives each group its run of placements, and sorts what is seen by age. */
static bool arrange(draw_builder *builder, const graph *tree, const culler *sight) {
    builder->groups.count = builder->by_rank.count = 0;
    builder->by_age.count = sight->seen.count;
    for (uint32_t i = 0; i < sight->seen.count; i++) {
        const sighted *seen = &sight->seen.items[i];
        const node *drawn = graph_node(tree, seen->place);
        uint32_t *group = &drawn->look->groups[seen->level], next = (uint32_t)builder->groups.count;
        if (!*group) {
            builder->groups.items[builder->groups.count++] =
                (draw_group){drawn->look, seen->level, 0, 0};
            builder->by_rank.items[builder->by_rank.count++] =
                (sort_pair){rank_of(tree, drawn->look, seen->level), next};
            *group = next + 1;
        }
        builder->groups.items[*group - 1].count++;
        builder->by_age.items[i] = (sort_pair){drawn->order, i};
    }
    if (!sort_by_key(&builder->by_rank, &builder->scratch)) return false;
    uint32_t first = 0;
    array_each(ranked, &builder->by_rank) {
        draw_group *group = &builder->groups.items[ranked->value];
        group->first = first;
        first += group->count;
        group->count = 0;
    }
    return sort_by_key(&builder->by_age, &builder->scratch);
}

static gpu_placement placement_of(const node *drawn, const affine *to_view) {
    const vector *a = to_view->axes, *at = &to_view->origin;
    gpu_placement placement = {
        .rows = {{(float)a[0].x, (float)a[1].x, (float)a[2].x, (float)at->x},
                 {(float)a[0].y, (float)a[1].y, (float)a[2].y, (float)at->y},
                 {(float)a[0].z, (float)a[1].z, (float)a[2].z, (float)at->z}},
        .label = drawn->label};
    memcpy(placement.color, drawn->color, sizeof placement.color);
    return placement;
}

HOT_LOOP static void place_nodes(draw_builder *builder, const graph *tree, const culler *sight,
                                 const viewpoint *from) {
    /* Siblings tend to follow each other, and share this much of the work. */
    uint32_t parent = GRAPH_ROOT;
    affine parent_to_view = from->to_view;
    array_each(aged, &builder->by_age) {
        const sighted *seen = &sight->seen.items[aged->value];
        const node *drawn = graph_node(tree, seen->place);
        if (drawn->parent != parent) {
            parent = drawn->parent;
            parent_to_view =
                affine_combine(&from->to_view, &graph_node(tree, parent)->family->world);
        }
        affine local = affine_from_pose(&drawn->local),
               to_view = affine_combine(&parent_to_view, &local);
        draw_group *group = &builder->groups.items[drawn->look->groups[seen->level] - 1];
        uint32_t at = group->first + group->count++;
        builder->list.placements.items[at] = placement_of(drawn, &to_view);
        builder->placed.items[at] = seen;
    }
    builder->list.placements.count = sight->seen.count;
}

/* Judged on the whole batch or set, seen or not, so that culling cannot change how a thing is
 * drawn. */
static gpu_mirroring mirroring_of(const node *drawn) {
    uint32_t count = drawn->look->node_count, mirrored = drawn->look->mirrored_count;
    if (drawn->look->key.instances) {
        instance_tally tally = instances_tally(drawn->look->key.instances);
        count = tally.visible;
        mirrored = drawn->flags & NODE_MIRRORED ? count - tally.mirrored : tally.mirrored;
    }
    return !mirrored ? GPU_MIRRORS_NONE : mirrored == count ? GPU_MIRRORS_ALL : GPU_MIRRORS_SOME;
}

static void count_draw(wire_stats *stats, const draw_group *group, uint64_t copies) {
    stats->objects_drawn.value += copies;
    stats->triangles.value +=
        copies * mesh_triangle_count(batch_mesh(group->look, (int)group->level));
    if (group->look->key.instances && !group->look->key.detail)
        stats->instances_without_lod.value += copies;
    if (copies == 1) return;
    stats->instanced_calls.value++;
    stats->instances.value += copies;
    stats->draw_calls_saved.value += copies - 1;
}

/* Plain nodes share one call; a node with an instance set is a call by itself. */
static bool add_draws(draw_builder *builder, const graph *tree, const draw_group *group,
                      wire_stats *stats) {
    instance_set *set = group->look->key.instances;
    const mesh *geometry = batch_mesh(group->look, (int)group->level);
    uint32_t step = set ? 1 : group->count;
    for (uint32_t at = group->first; geometry->gpu.count && at < group->first + group->count;
         at += step) {
        const sighted *seen = builder->placed.items[at];
        gpu_draw draw = {.geometry = &geometry->gpu,
                         .material = skin_material(group->look->key.surface),
                         .instances = set ? &set->gpu : NULL,
                         .first_placement = at,
                         .placement_count = step,
                         .first_run = seen->first_run,
                         .run_count = seen->run_count,
                         .mirroring = mirroring_of(graph_node(tree, seen->place))};
        if (!array_push(&builder->list.draws, draw)) return false;
        count_draw(stats, group, set ? seen->copies : step);
    }
    return true;
}

bool draw_builder_run(draw_builder *builder, const graph *tree, const culler *sight,
                      const viewpoint *from, wire_stats *stats) {
    gpu_draw_list *list = &builder->list;
    size_t count = sight->seen.count;
    list->draws.count = 0;
    list->runs = sight->runs.items;
    if (!array_reserve(&builder->by_age, count) || !array_reserve(&builder->by_rank, count) ||
        !array_reserve(&builder->groups, count) || !array_reserve(&builder->placed, count) ||
        !array_reserve(&list->placements, count))
        return false;

    bool built = arrange(builder, tree, sight);
    if (built) place_nodes(builder, tree, sight, from);
    array_each(ranked, &builder->by_rank)
        built = built && add_draws(builder, tree, &builder->groups.items[ranked->value], stats);
    array_each(group, &builder->groups) group->look->groups[group->level] = 0;
    return built;
}

void draw_builder_deinit(draw_builder *builder) {
    array_deinit(&builder->by_age);
    array_deinit(&builder->by_rank);
    array_deinit(&builder->scratch);
    array_deinit(&builder->groups);
    array_deinit(&builder->placed);
    array_deinit(&builder->list.draws);
    array_deinit(&builder->list.placements);
}
