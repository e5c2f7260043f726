#include "server/scene/draw_list.h"

#include "server/scene/draw_calls.h"
#include "server/scene/instance_reading.h"
#include "server/scene/mesh_reading.h"
#include "server/scene/resolve.h"
#include "server/scene/rig.h"
#include "server/scene/selection.h"
#include "server/scene/world.h"

#include <string.h>

enum { STAGE_SHIFT = 61, STYLE_SHIFT = 49, AGE_SHIFT = 4 };

/* Dear enough that the limit on work also bounds the memory that they take. */
enum { STEPS_PER_ITEM = 16 };

draw_stage draw_stage_of(const batch *look) {
    const gpu_material *material = batch_material(look);
    if (gpu_blends(material)) return material->depth_test ? STAGE_BLENDED : STAGE_BLENDED_OVERLAY;
    if (!material->depth_test) return STAGE_OVERLAY;
    if (!material->depth_write) return STAGE_HIDES_NOTHING;
    return strokes_accept(look) ? STAGE_STROKES : STAGE_SOLID;
}

static uint64_t rank_of(const graph *tree, batch *look, uint32_t level) {
    uint64_t stage = draw_stage_of(look), style = stage == STAGE_STROKES ? strokes_style(look) : 0;
    return stage << STAGE_SHIFT | style << STYLE_SHIFT | graph_batch_age(tree, look) << AGE_SHIFT |
           level;
}

/* Gives each group its run of placements, and sorts what is seen by age. */
static bool arrange(draw_builder *builder, const graph *tree, const culler *sight) {
    builder->groups.count = builder->by_rank.count = 0;
    builder->by_age.count = sight->seen.count;
    for (uint32_t i = 0; i < sight->seen.count; i++) {
        const sighted *seen = &sight->seen.items[i];
        if (i + NODES_AHEAD < sight->seen.count)
            node_fetch(graph_node(tree, seen[NODES_AHEAD].place), look, order);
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
    gpu_placement placement = {.label = drawn->label};
    affine_to_rows(to_view, placement.rows);
    memcpy(placement.color, drawn->color, sizeof placement.color);
    return placement;
}

/* A sighting names its node, so it is asked for earlier still. */
static void fetch_ahead(const graph *tree, const culler *sight, const sort_pair *now) {
    const sort_pair *soon = now + NODES_AHEAD;
    __builtin_prefetch(&sight->seen.items[soon[NODES_AHEAD].value]);
    node_fetch(graph_node(tree, sight->seen.items[soon->value].place), look, local);
}

HOT_LOOP static void place_nodes(draw_builder *builder, const graph *tree, const culler *sight,
                                 const viewpoint *from) {
    /* Siblings tend to follow each other, and share this much of the work. */
    uint32_t parent = GRAPH_ROOT;
    affine parent_to_view = from->to_view;
    array_each(aged, &builder->by_age) {
        if (&array_last(&builder->by_age) - aged >= 2 * (ptrdiff_t)NODES_AHEAD)
            fetch_ahead(tree, sight, aged);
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
        aged->value = at;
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

static void count_call(wire_stats *stats, uint64_t copies) {
    stats->objects_drawn.value += copies;
    if (copies == 1) return;
    stats->instanced_calls.value++;
    stats->instances.value += copies;
    stats->draw_calls_saved.value += copies - 1;
}

/* What is placed on the screen takes its node's place in the world as one in the picture. */
static void place_on_screen(const draw_job *job, const draw_group *group) {
    for (uint32_t at = group->first; at < group->first + group->count; at++) {
        affine to_world = graph_world_transform(
            job->tree, graph_node(job->tree, job->builder->placed.items[at]->place));
        affine_to_rows(&to_world, job->builder->list.placements.items[at].rows);
    }
}

static bool add_poses(const draw_job *job, gpu_draw *draw) {
    gpu_draw_list *list = &job->builder->list;
    size_t size = gpu_pose_size(draw->posing),
           end = list->poses.count + size * draw->placement_count;
    if (end > UINT32_MAX || !array_reserve(&list->poses, end)) return false;
    draw->posing.first_row = (uint32_t)list->poses.count;
    for (size_t at = draw->first_placement; list->poses.count < end;
         at++, list->poses.count += size)
        node_write_pose(graph_node(job->tree, job->builder->placed.items[at]->place), draw->posing,
                        list->poses.items + list->poses.count);
    return true;
}

bool draw_job_add(const draw_job *job, const sighted *seen, gpu_draw draw, uint64_t copies) {
    const node *drawn = graph_node(job->tree, seen->place);
    const batch *look = drawn->look;
    const mesh *geometry = batch_mesh(look, (int)seen->level);
    if (!geometry->gpu.count) return true;
    draw.geometry = &geometry->gpu;
    draw.material = batch_material(look);
    draw.textures = batch_skin(look) ? batch_skin(look)->textures : NULL;
    draw.time = graph_ties(job->tree, seen->place)->owner->clock;
    draw.instances = look->key.instances ? &look->key.instances->gpu : NULL;
    draw.mirroring = mirroring_of(drawn);
    draw.posing = node_posing(drawn, geometry);
    if (look->deformed && !add_poses(job, &draw)) return false;

    draw.population = draw.instances ? draw.instances->count : look->node_count;
    draw.rank = rank_of(job->tree, drawn->look, seen->level);
    gpu_draw_list *list = &job->builder->list;
    if (seen->left) { /* what it keeps is counted once it has been drawn */
        gpu_selection rule = selection_of(job->tree, drawn, job->from, (int)seen->level,
                                          job->sight->mode != WIRE_CULLING_NONE);
        draw.selection = (uint32_t)list->selections.count + 1;
        job->stats->instanced_calls.value += copies > 1;
        return array_push(&list->selections, rule) && array_push(&list->draws, draw);
    }

    count_call(job->stats, copies);
    job->stats->triangles.value += copies * mesh_triangle_count(geometry);
    if (draw.instances && !look->key.detail) job->stats->instances_without_lod.value += copies;
    return array_push(&list->draws, draw);
}

/* Plain nodes share one call; a node with an instance set is a call by itself. */
static bool add_group(const draw_job *job, const draw_group *group) {
    bool sets = group->look->key.instances;
    uint32_t step = sets ? 1 : group->count;
    for (uint32_t at = group->first; at < group->first + group->count; at += step) {
        const sighted *seen = job->builder->placed.items[at];
        gpu_draw draw = {.first_placement = at,
                         .placement_count = step,
                         .first_run = seen->first_run,
                         .run_count = seen->run_count};
        if (!draw_job_add(job, seen, draw, sets ? seen->copies : step)) return false;
    }
    return true;
}

static bool add_strokes(const draw_job *job, const sort_pair *first, const sort_pair *end) {
    draw_builder *builder = job->builder;
    uint64_t nodes = 0;
    strokes_begin(&builder->strokes);
    for (const sort_pair *ranked = first; ranked < end; ranked++) {
        const draw_group *group = &builder->groups.items[ranked->value];
        for (uint32_t at = group->first; at < group->first + group->count; at++, nodes++)
            if (!strokes_add(&builder->strokes, group->look, &builder->list.placements.items[at]))
                return false;
    }
    job->stats->objects_drawn.value += nodes;
    job->stats->draw_calls_saved.value += nodes - builder->strokes.calls.count;
    return strokes_finish(&builder->strokes, &builder->list);
}

/* Blended objects are sorted one by one, and the vertices of strokes are copied. */
static bool afford_items(const draw_job *job, bool blended, const sort_pair *first,
                         const sort_pair *end) {
    uint64_t items = 0;
    for (const sort_pair *ranked = first; ranked < end; ranked++) {
        const draw_group *group = &job->builder->groups.items[ranked->value];
        if (!group->look->key.instances)
            items += (uint64_t)group->count * (blended ? 1 : group->look->key.geometry->gpu.count);
        for (uint32_t i = 0; group->look->key.instances && i < group->count; i++)
            items += job->builder->placed.items[group->first + i]->copies;
    }
    return work_spend_steps(job->sight->work, items * STEPS_PER_ITEM);
}

/* Takes the groups of one stage. */
static bool add_stage(const draw_job *job, draw_stage stage, const sort_pair *first,
                      const sort_pair *end) {
    bool blended = stage == STAGE_BLENDED || stage == STAGE_BLENDED_OVERLAY;
    if ((blended || stage == STAGE_STROKES) && !afford_items(job, blended, first, end))
        return false;
    if (stage == STAGE_STROKES) return add_strokes(job, first, end);
    for (const sort_pair *ranked = first; ranked < end; ranked++) {
        const draw_group *group = &job->builder->groups.items[ranked->value];
        if (batch_material(group->look)->billboard == GPU_BILLBOARD_SCREEN)
            place_on_screen(job, group);
        if (!blended && !add_group(job, group)) return false;
    }
    return !blended || draw_job_add_blended(job, stage);
}

static bool add_stages(const draw_job *job) {
    const sort_pairs *ranks = &job->builder->by_rank;
    for (size_t start = 0, end = 1; start < ranks->count; start = end++) {
        uint64_t stage = ranks->items[start].key >> STAGE_SHIFT;
        while (end < ranks->count && ranks->items[end].key >> STAGE_SHIFT == stage) end++;
        if (!add_stage(job, (draw_stage)stage, ranks->items + start, ranks->items + end))
            return false;
    }
    return true;
}

bool draw_builder_run(draw_builder *builder, const graph *tree, const culler *sight,
                      const viewpoint *from, wire_stats *stats) {
    gpu_draw_list *list = &builder->list;
    size_t count = sight->seen.count;
    list->draws.count = list->runs.count = list->poses.count = list->selections.count = 0;
    list->wind = wind_seen_from(&tree->air, from);
    if (!work_spend_steps(sight->work, 2 * count) || !array_reserve(&builder->by_age, count) ||
        !array_reserve(&builder->by_rank, count) || !array_reserve(&builder->groups, count) ||
        !array_reserve(&builder->placed, count) || !array_reserve(&list->placements, count) ||
        !array_reserve(&list->runs, sight->runs.count))
        return false;
    array_each(run, &sight->runs) list->runs.items[list->runs.count++] = *run;

    bool built = arrange(builder, tree, sight);
    if (built) place_nodes(builder, tree, sight, from);
    built = built && add_stages(&(draw_job){builder, tree, sight, from, stats});
    array_each(group, &builder->groups) group->look->groups[group->level] = 0;
    return built;
}

void draw_builder_deinit(draw_builder *builder, gpu_renderer *renderer) {
    array_deinit(&builder->by_age);
    array_deinit(&builder->by_rank);
    array_deinit(&builder->by_depth);
    array_deinit(&builder->blended);
    array_deinit(&builder->list.runs);
    array_deinit(&builder->list.poses);
    array_deinit(&builder->list.selections);
    strokes_deinit(&builder->strokes, renderer);
    array_deinit(&builder->scratch);
    array_deinit(&builder->groups);
    array_deinit(&builder->placed);
    array_deinit(&builder->list.draws);
    array_deinit(&builder->list.placements);
}
