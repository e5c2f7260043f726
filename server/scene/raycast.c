#include "server/scene/raycast.h"

#include "server/scene/instance_reading.h"
#include "server/scene/mesh_reading.h"
#include "server/scene/resolve.h"
#include "server/scene/rig.h"

/* Triangles are this much wider, so that no ray slips between two that share an edge. */
static const double EDGE_SLACK = 1e-9;

enum { STEPS_PER_OBJECT = 4, LEAST_SURROUNDED_HEIGHT = 3 };

typedef struct {
    const graph *tree;
    ray_memo *memo;
    const ray_request *request;
    ray_hit *best;      /* its `t` is the limit of every search */
    uint64_t triangles; /* tested, and not yet paid for */
    bool failed;
    /* In an overlay: the hit on its last instance, which is drawn over the rest. */
    ray_hit *topmost;

    /* The node being searched. */
    uint32_t place;
    const batch *look;
    const affine *node_to_world;

    /* Its instance, or the node again. */
    uint32_t instance;
    const mesh *geometry;
    const affine *to_world;
    ray in_mesh;
} caster;

static bool beats_best(const caster *cast, double t, uint32_t triangle) {
    const ray_hit *best = cast->best;
    if (t != best->t || !best->place) return t <= best->t;
    if (cast->place != best->place)
        return graph_node(cast->tree, cast->place)->order <
               graph_node(cast->tree, best->place)->order;
    return cast->instance != best->instance ? cast->instance < best->instance
                                            : triangle < best->triangle;
}

static bool is_culled(const caster *cast, bool front) {
    gpu_cull cull = batch_material(cast->look)->cull;
    return cast->request->seen_from && cull == (front ? GPU_CULL_FRONT : GPU_CULL_BACK);
}

HOT_LOOP static void visit_triangle(void *context, uint32_t triangle) {
    caster *cast = context;
    cast->triangles++;
    vector corners[3];
    mesh_triangle(cast->geometry, triangle, corners);
    vector first = vector_subtract(corners[1], corners[0]);
    vector second = vector_subtract(corners[2], corners[0]);
    vector offset = vector_subtract(cast->in_mesh.origin, corners[0]);
    vector normal = vector_cross(first, second),
           sweep = vector_cross(offset, cast->in_mesh.direction);

    double approach = -vector_dot(cast->in_mesh.direction, normal), inverse = 1 / approach;
    double u = vector_dot(second, sweep) * inverse, v = -vector_dot(first, sweep) * inverse;
    double t = vector_dot(offset, normal) * inverse;
    bool inside = (u >= -EDGE_SLACK) & (v >= -EDGE_SLACK) & (u + v <= 1 + EDGE_SLACK);
    if (!inside || !(t >= cast->request->start) || !beats_best(cast, t, triangle) ||
        is_culled(cast, approach > 0))
        return;
    *cast->best = (ray_hit){cast->place, cast->instance, triangle, t,
                            vector_cross(affine_direction(cast->to_world, first),
                                         affine_direction(cast->to_world, second))};
}

/* `met` may be NULL. */
static void cast_at_tree(caster *cast, const box_tree *tree, met_tree *met, const ray *along,
                         box_visitor visit) {
    bool shares = met && cast->memo->one_origin && tree->height >= LEAST_SURROUNDED_HEIGHT;
    unsigned earlier = shares ? met->casts++ : 0;
    if (earlier == 1) box_tree_surround(tree, along->origin, &met->around);
    if (earlier)
        box_tree_cast_within(tree, &met->around, along, &cast->best->t, visit, cast);
    else
        box_tree_cast(tree, along, &cast->best->t, visit, cast);
}

static bool pay_for_object(caster *cast) {
    cast->failed |= !work_spend_steps(cast->memo->work, STEPS_PER_OBJECT + cast->triangles);
    cast->triangles = 0;
    return !cast->failed;
}

static void cast_at_object(caster *cast, uint32_t instance, const affine *to_world,
                           const affine *to_mesh, met_tree *met) {
    int level = 0;
    const viewpoint *from = cast->request->seen_from;
    if (from) {
        affine to_view = affine_combine(&from->to_view, to_world);
        level = node_choose_level(graph_node(cast->tree, cast->place), from, &to_view, instance);
    }
    if (level == LOD_DROPPED) return;

    mesh *geometry = node_posed_mesh(cast->tree, graph_node(cast->tree, cast->place), level);
    const box_tree *triangles = geometry ? mesh_triangle_tree(geometry) : NULL;
    if (!triangles) {
        cast->failed = true;
        return;
    }
    cast->instance = instance;
    cast->geometry = geometry;
    cast->to_world = to_world;
    cast->in_mesh = ray_transform(&cast->request->path, to_mesh);
    cast_at_tree(cast, triangles, met, &cast->in_mesh, visit_triangle);
    cast->to_world = NULL;
}

HOT_LOOP static void visit_instance(void *context, uint32_t index) {
    caster *cast = context;
    if (!pay_for_object(cast)) return;
    affine to_world = instance_placed(cast->look->key.instances, index, cast->node_to_world),
           to_mesh;
    if (affine_invert(&to_world, &to_mesh)) cast_at_object(cast, index, &to_world, &to_mesh, NULL);
    if (!cast->topmost || !cast->best->place) return;
    if (!cast->topmost->place || index > cast->topmost->instance) *cast->topmost = *cast->best;
    *cast->best = (ray_hit){.instance = NO_INSTANCE, .t = cast->request->limit};
}

static void visit_node(void *context, uint32_t place) {
    caster *cast = context;
    const node *visited = graph_node(cast->tree, place);
    if (!pay_for_object(cast) || !(visited->layers & cast->request->layers)) return;
    met_node *met = &cast->memo->nodes[place % COUNT_OF(cast->memo->nodes)];
    if (met->place != place) {
        if (cast->memo->many && visited->look->instance_tree)
            box_tree_tighten(visited->look->instance_tree);
        met->place = place;
        met->own.casts = 0;
        met->to_world = graph_world_transform(cast->tree, visited);
        met->invertible = affine_invert(&met->to_world, &met->to_node);
    }
    if (!met->invertible) return;
    cast->place = place;
    cast->look = visited->look;
    cast->node_to_world = &met->to_world;
    if (!cast->look->key.instances) {
        cast_at_object(cast, NO_INSTANCE, &met->to_world, &met->to_node, &met->own);
        return;
    }
    ray in_node = ray_transform(&cast->request->path, &met->to_node);
    cast_at_tree(cast, cast->look->instance_tree, &met->own, &in_node, visit_instance);
}

/* A picture shows what ignores depth over everything else, and of that the last to be drawn. */
static void cast_at_overlays(caster *cast) {
    const graph *tree = cast->tree;
    ray_hit *shown = cast->best, miss = *shown, hit;
    uint64_t shown_age = 0, shown_order = 0;
    cast->best = &hit;
    for (batch *look = tree->batches.first_apart; look; look = look->next_apart)
        for (uint32_t place = look->first_node;
             place && !batch_material(look)->depth_test && !batch_material(look)->billboard;
             place = graph_node(tree, place)->next_in_batch) {
            uint64_t age = graph_batch_age(tree, look), order = graph_node(tree, place)->order;
            if (!graph_node(tree, place)->objects || age < shown_age ||
                (age == shown_age && order < shown_order))
                continue;
            ray_hit topmost = hit = miss;
            cast->topmost = &topmost;
            visit_node(cast, place);
            cast->topmost = NULL;
            if (topmost.place) hit = topmost;
            if (hit.place) *shown = hit, shown_age = age, shown_order = order;
        }
    cast->best = shown;
}

bool raycast(const graph *tree, ray_memo *memo, const ray_request *request, ray_hit *hit) {
    *hit = (ray_hit){.instance = NO_INSTANCE, .t = request->limit};
    caster cast = {.tree = tree, .memo = memo, .request = request, .best = hit};
    ray in_index = {vector_subtract(request->path.origin, tree->anchor), request->path.direction};
    if (request->seen_from) cast_at_overlays(&cast);
    if (!hit->place) cast_at_tree(&cast, &tree->index, &memo->index, &in_index, visit_node);

    double length = vector_length(hit->normal);
    if (vector_dot(hit->normal, request->path.direction) > 0) length = -length;
    if (length != 0) hit->normal = vector_scale(hit->normal, 1 / length);
    return pay_for_object(&cast);
}
