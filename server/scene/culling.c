#include "server/scene/culling.h"

#include "server/scene/batch_bounds.h"
#include "server/scene/instance_reading.h"
#include "server/scene/mesh_reading.h"
#include "server/scene/resolve.h"
#include "server/scene/rig.h"
#include "server/scene/selection.h"

#include <string.h>

enum { INSTANCES_PER_STEP = 8, STEPS_PER_RUN = 4 };

typedef struct {
    culler *out;
    const graph *tree;
    const viewpoint *from;
    wire_culling mode;
    region frustum;
    const occlusion_buffer *occlusion; /* or NULL */
    uint64_t looked_at;                /* instances, in the set being culled */
    bool failed;
} culling_pass;

/* A search of one box tree: the world's, or an instance set's. */
typedef struct {
    culling_pass *pass;
    affine to_view;
    /* For a set: */
    const batch *look;
    size_t words; /* in each level's bits */
    uint32_t lowest, highest;
    bool occludable, judges_levels;
    int level; /* of all that is in the box judged last, or LOD_VARIES */
} tree_pass;

static search_verdict judge_occlusion(void *context, const float_box *bounds, uint32_t slots) {
    const tree_pass *search = context;
    box_sighting sighting = occlusion_test(search->pass->occlusion, bounds, &search->to_view);
    if (sighting == BOX_HIDDEN) search->pass->out->occluded += slots;
    return sighting == BOX_HIDDEN ? SEARCH_SKIP : sighting == BOX_SEEN ? SEARCH_OPEN : SEARCH_TAKE;
}

static void add_sighted(culling_pass *pass, sighted seen) {
    if (!array_push(&pass->out->seen, seen)) pass->failed = true;
}

/* ---- Inside an instance set ---- */

static search_verdict judge_instances(void *context, const float_box *bounds, uint32_t slots) {
    tree_pass *search = context;
    search_verdict verdict =
        search->occludable ? judge_occlusion(search, bounds, slots) : SEARCH_TAKE;
    const lod *detail = search->look->key.detail;
    if (verdict == SEARCH_SKIP || !detail || !search->judges_levels) return verdict;
    box wide = box_from_floats(bounds);
    search->level = lod_choose_for_all(detail, search->pass->from, &wide, &search->to_view);
    if (search->level == LOD_DROPPED && search->pass->from->casters_only) return SEARCH_SKIP;
    return search->level == LOD_VARIES ? SEARCH_OPEN : verdict;
}

static void choose(tree_pass *search, int level, const uint32_t *indices, uint32_t count) {
    static const lod_level WHOLE = {.kept_lots = UINT64_C(1) << 32};
    culler *out = search->pass->out;
    uint32_t kept = 0, lowest = search->lowest, highest = search->highest;
    if (level != LOD_DROPPED) {
        const lod_level rule =
            search->look->key.detail ? search->look->key.detail->levels[level] : WHOLE;
        uint64_t *bits = out->chosen.items + (size_t)level * search->words;
        for (uint32_t i = 0; i < count; i++) {
            uint64_t keeps = lod_keeps(&rule, indices[i]);
            bits[indices[i] / 64] |= keeps << indices[i] % 64;
            kept += (uint32_t)keeps;
            lowest = MIN(lowest, indices[i]), highest = MAX(highest, indices[i]);
        }
    }
    out->thinned += count - kept;
    search->pass->looked_at += count;
    search->lowest = lowest, search->highest = highest;
}

HOT_LOOP static void take_instances(void *context, const uint32_t *indices, uint32_t count) {
    tree_pass *search = context;
    if (search->level != LOD_VARIES) {
        choose(search, search->level, indices, count);
        return;
    }
    for (const uint32_t *index = indices; index < indices + count; index++) {
        affine to_view = instance_placed(search->look->key.instances, *index, &search->to_view);
        choose(search, batch_choose_level(search->look, search->pass->from, &to_view, *index),
               index, 1);
    }
}

static void take_instance(void *context, uint32_t index) {
    take_instances(context, &index, 1);
}

/* Reading the bits back gives the instances in their own order, which ties in depth go by. */
HOT_LOOP static void collect_runs(const tree_pass *search, uint32_t place, uint32_t level) {
    gpu_runs *runs = &search->pass->out->runs;
    uint64_t *bits = search->pass->out->chosen.items + level * search->words;
    sighted seen = {place, level, .first_run = (uint32_t)runs->count};
    for (uint32_t word = search->lowest / 64; word <= search->highest / 64; word++)
        while (bits[word]) {
            uint64_t lowest = bits[word] & -bits[word], run = bits[word] & ~(bits[word] + lowest);
            gpu_run found = {word * 64 + (uint32_t)__builtin_ctzll(run),
                             (uint32_t)__builtin_popcountll(run)};
            bits[word] ^= run;
            seen.copies += found.count;
            if (runs->count > seen.first_run &&
                array_last(runs).first + array_last(runs).count == found.first)
                array_last(runs).count += found.count;
            else if (!array_push(runs, found))
                search->pass->failed = true;
        }
    seen.run_count = (uint32_t)runs->count - seen.first_run;
    if (seen.copies) add_sighted(search->pass, seen);
}

static bool reserve_bits(culler *out, size_t words) {
    if (words <= out->chosen.count) return true;
    if (!array_reserve(&out->chosen, words)) return false;
    memset(out->chosen.items, 0, words * sizeof *out->chosen.items);
    out->chosen.count = words;
    return true;
}

/* The frustum in a node's own frame, widened by all that its objects can reach past their boxes. */
static region frustum_for(const culling_pass *pass, const node *holder, const affine *to_view) {
    const batch *look = holder->look;
    viewpoint from = *pass->from;
    /* What is deeper than the cut-off is also farther, so that can serve as a far plane. */
    if (look->key.detail && !from.casters_only)
        from.far = fmin(from.far, look->key.detail->max_distance);
    region frustum = viewpoint_frustum(&from, batch_pixels_past(look, &from));
    if (look->spills) frustum = region_grown(&frustum, graph_margin(pass->tree, holder, to_view));
    return region_seen_from(&frustum, to_view);
}

static void take_rows(tree_pass *search, uint32_t first, uint32_t end) {
    const instance_set *set = search->look->key.instances;
    if (!search->look->key.detail && !set->gpu.columns[GPU_INSTANCE_VISIBLE]) {
        search->lowest = MIN(search->lowest, first);
        for (; first + 64 <= end; first += 64)
            search->pass->out->chosen.items[first / 64] = UINT64_MAX;
        search->highest = MAX(search->highest, end - 1);
    }
    for (uint32_t index = first; index < end; index++)
        if (instance_visible(set, index)) take_instance(search, index);
}

static void take_clusters(tree_pass *search, const region *within) {
    const batch *look = search->look;
    for (uint32_t i = 0; i < look->instance_clusters.count; i++) {
        const float_box *cluster = &look->instance_clusters.items[i];
        box bounds = box_from_floats(cluster);
        if (region_touches(within, &bounds) &&
            judge_instances(search, cluster, CLUSTER_ROWS) != SEARCH_SKIP)
            take_rows(search, i * CLUSTER_ROWS,
                      MIN((i + 1) * CLUSTER_ROWS, look->key.instances->gpu.count));
    }
}

static void take_whole_set(culling_pass *pass, uint32_t place, bool left) {
    const batch *look = graph_node(pass->tree, place)->look;
    gpu_runs *runs = &pass->out->runs;
    for (uint32_t level = 0; level < (uint32_t)batch_level_count(look); level++)
        add_sighted(pass, (sighted){place, level, (uint32_t)runs->count, 1, look->objects, left});
    if (!array_push(runs, (gpu_run){0, look->key.instances->gpu.count})) pass->failed = true;
}

__attribute__((noinline)) static void cull_instances(culling_pass *pass, uint32_t place,
                                                     bool occludable) {
    if (pass->failed) return;
    const node *holder = graph_node(pass->tree, place);
    const batch *look = holder->look;
    const instance_set *set = look->key.instances;
    tree_pass search = {pass, graph_view_transform(pass->tree, holder, pass->from), look,
                        .words = (set->gpu.count + 63) / 64, .lowest = UINT32_MAX};
    region within = frustum_for(pass, holder, &search.to_view);
    const lod *detail = look->key.detail;
    search.occludable = occludable && !look->spills;
    search.level = detail ? LOD_VARIES : 0;
    /* A level is chosen by the centre of the node's own mesh, which every box then holds. */
    search.judges_levels =
        detail && !detail->by_pixels && !box_is_empty(mesh_bounds(look->key.geometry));

    bool all_seen =
        pass->mode == WIRE_CULLING_NONE || batch_material(look)->billboard ||
        (!search.occludable && !search.judges_levels && region_holds(&within, &look->extent));
    if (all_seen && !look->key.detail) {
        take_whole_set(pass, place, false);
        return;
    }
    if (!reserve_bits(pass->out, search.words * (size_t)batch_level_count(look))) {
        pass->failed = true;
        return;
    }
    if (all_seen)
        take_rows(&search, 0, set->gpu.count);
    else if (look->tree_behind)
        take_clusters(&search, &within);
    else
        box_tree_search(
            look->instance_tree,
            &(box_search){&within,
                          search.occludable || search.judges_levels ? judge_instances : NULL,
                          take_instance, &search, take_instances});
    size_t runs = pass->out->runs.count;
    for (int level = 0; level < batch_level_count(look); level++)
        collect_runs(&search, place, (uint32_t)level);
    uint64_t steps = pass->looked_at / INSTANCES_PER_STEP + search.words / INSTANCES_PER_STEP +
                     (pass->out->runs.count - runs) * STEPS_PER_RUN;
    pass->looked_at = 0;
    pass->failed |= !work_spend_steps(pass->out->work, steps);
}

/* ---- Nodes ---- */

static bool casts_shadows(const batch *look) {
    const gpu_material *material = batch_material(look);
    return material->casts_shadows && !gpu_blends(material) && !material->wireframe &&
           !material->billboard && material->depth_test && gpu_has_faces(&look->key.geometry->gpu);
}

static void cull_node(culling_pass *pass, uint32_t place, bool occludable) {
    const node *taken = graph_node(pass->tree, place);
    if (!(taken->layers & pass->from->layers) ||
        (pass->from->casters_only && !casts_shadows(taken->look)))
        return;
    if (taken->look->key.instances) {
        if (selection_is_left(pass->from, taken->look))
            take_whole_set(pass, place, true);
        else
            cull_instances(pass, place, occludable);
        return;
    }
    int level = 0;
    if (taken->look->key.detail) {
        affine to_view = graph_view_transform(pass->tree, taken, pass->from);
        level = node_choose_level(taken, pass->from, &to_view, NO_INSTANCE);
    }
    if (level == LOD_DROPPED)
        pass->out->thinned++;
    else /* in place, since reading back a struct just put together stalls the processor */
        pass->failed |=
            !array_push(&pass->out->seen, (sighted){place, (uint32_t)level, .copies = 1});
}

static void take_nodes(void *context, const uint32_t *places, uint32_t count) {
    culling_pass *pass = ((tree_pass *)context)->pass;
    culler *out = pass->out;
    pass->failed |= !array_reserve(&out->found, out->found.count + count);
    for (uint32_t i = 0; i < count && !pass->failed; i++)
        out->found.items[out->found.count++] = places[i];
}

static void take_node(void *context, uint32_t place) {
    take_nodes(context, &place, 1);
}

/* If they are many, a bit for each node sorts them quickly. They are then read in the order of
 * memory, which is mostly that of age as well, and so saves the draw list its sort. */
static bool order_found(culler *out, const graph *tree) {
    size_t words = tree->nodes.count / 64 + 1;
    if (out->found.count < words) return true;
    if (!reserve_bits(out, words)) return false;
    uint64_t *bits = out->chosen.items;
    uint32_t *next = out->found.items;
    for (size_t i = 0; i < out->found.count; i++) bits[next[i] / 64] |= UINT64_C(1) << next[i] % 64;
    for (uint32_t word = 0; word < words; word++)
        for (; bits[word]; bits[word] &= bits[word] - 1)
            *next++ = 64 * word + (uint32_t)__builtin_ctzll(bits[word]);
    return true;
}

static void cull_found(culling_pass *pass) {
    const uint32_t *places = pass->out->found.items;
    for (size_t i = 0, count = pass->out->found.count; i < count; i++) {
        if (i + NODES_AHEAD < count)
            node_fetch(graph_node(pass->tree, places[i + NODES_AHEAD]), look, layers);
        if (!graph_node(pass->tree, places[i])->look->apart_at)
            cull_node(pass, places[i], pass->occlusion);
    }
}

static void take_apart(culling_pass *pass, const batch *look) {
    for (uint32_t place = look->first_node; place;
         place = graph_node(pass->tree, place)->next_in_batch) {
        const node *member = graph_node(pass->tree, place);
        if (!member->objects) continue;
        affine to_view = graph_view_transform(pass->tree, member, pass->from);
        region within = frustum_for(pass, member, &to_view);
        if (batch_material(look)->billboard || region_touches(&within, node_extent(member)))
            cull_node(pass, place, false);
    }
}

bool culler_run(culler *out, const graph *tree, const viewpoint *from, wire_culling mode) {
    out->seen.count = out->runs.count = out->found.count = 0;
    out->occluded = out->thinned = 0;
    out->mode = mode;
    culling_pass pass = {out, tree, from, mode,
                         .frustum = viewpoint_frustum(from, STROKE_MARGIN_PIXELS)};
    if (mode == WIRE_CULLING_NONE) {
        for (uint32_t place = 1; place < tree->nodes.count; place++)
            if (graph_node(tree, place)->objects) cull_node(&pass, place, false);
        return !pass.failed;
    }
    if (mode == WIRE_CULLING_OCCLUSION)
        pass.occlusion = occluders_draw(&out->occluders, tree, from, &pass.frustum);

    tree_pass search = {&pass, .to_view = graph_index_view(tree, from)};
    region within = region_seen_from(&pass.frustum, &search.to_view);
    box_tree_search(&tree->index, &(box_search){&within, pass.occlusion ? judge_occlusion : NULL,
                                                take_node, &search, take_nodes});
    if (!order_found(out, tree)) return false;
    cull_found(&pass);
    for (const batch *look = tree->batches.first_apart; look; look = look->next_apart)
        take_apart(&pass, look);
    return !pass.failed;
}

void culler_deinit(culler *out) {
    array_deinit(&out->seen);
    array_deinit(&out->runs);
    array_deinit(&out->found);
    array_deinit(&out->chosen);
    occluders_deinit(&out->occluders);
}
