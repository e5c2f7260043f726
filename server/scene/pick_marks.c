#include "server/scene/pick_marks.h"

#include "server/scene/instance_reading.h"
#include "server/scene/mesh_reading.h"
#include "server/scene/resolve.h"
#include "server/scene/rig.h"

/* A mark that lies in a surface may come out this share of its depth behind it. */
static const double SINKING = 0.002;

typedef struct {
    const viewpoint *from;
    vector aim; /* where the sight line is at depth 1 */
    double radius;
    ray_hit best; /* its `t` is the depth to beat */
    vector point; /* that it is at, in the camera's frame */
    uint64_t best_order;
    /* The object being searched: */
    uint64_t order;
    uint32_t place, instance;
    const gpu_material *material;
} mark_search;

/* In pixels from the sight line, with no Z. */
static vector offset_of(const mark_search *search, vector point) {
    const imaging *image = &search->from->image;
    double shrink = search->from->orthographic ? 1 : -1 / point.z;
    return (vector){(point.x * shrink - search->aim.x) * image->fx,
                    (point.y * shrink - search->aim.y) * image->fy, 0};
}

static void try_point(mark_search *search, vector point) {
    double depth = -point.z, width = search->material->size;
    /* As with rays, a tie goes to the older node. */
    bool wins =
        depth == search->best.t ? search->order < search->best_order : depth < search->best.t;
    if (!wins || depth < search->from->near) return;
    if (search->material->size_in_metres)
        width *= search->from->image.fy / (search->from->orthographic ? 1 : depth);
    vector offset = offset_of(search, point);
    double reach = search->radius + width / 2;
    if (!(vector_dot(offset, offset) <= reach * reach)) return;
    search->best = (ray_hit){search->place, search->instance, .t = depth};
    search->best_order = search->order;
    search->point = point;
}

static void try_segment(mark_search *search, vector a, vector b) {
    double near = -search->from->near;
    if (a.z > near && b.z > near) return;
    if (a.z > near) a = vector_mix(a, b, (near - a.z) / (b.z - a.z));
    if (b.z > near) b = vector_mix(b, a, (near - b.z) / (a.z - b.z));
    vector start = offset_of(search, a), run = vector_subtract(offset_of(search, b), start);
    double share = fmin(fmax(-vector_dot(start, run) / vector_dot(run, run), 0), 1);
    if (!search->from->orthographic) share = share * a.z / (share * a.z + (1 - share) * b.z);
    try_point(search, vector_mix(a, b, share));
}

static void try_object(mark_search *search, const mesh *geometry, const affine *to_view) {
    gpu_primitive primitive = geometry->gpu.primitive;
    vector previous = {0};
    for (uint32_t at = 0; at < geometry->gpu.count; at++) {
        vector point = affine_point(to_view, mesh_position(geometry, at));
        if (primitive == GPU_POINTS)
            try_point(search, point);
        else if (primitive == GPU_LINES ? at % 2 : at)
            try_segment(search, previous, point);
        previous = point;
    }
}

static bool try_node(mark_search *search, const graph *tree, const culler *sight,
                     const sighted *seen) {
    const node *holder = graph_node(tree, seen->place);
    const instance_set *set = holder->look->key.instances;
    search->material = batch_material(holder->look);
    if (gpu_has_faces(&batch_mesh(holder->look, (int)seen->level)->gpu) ||
        search->material->billboard)
        return true;
    const mesh *geometry = node_posed_mesh(tree, holder, (int)seen->level);
    if (!geometry) return false;
    affine to_view = graph_view_transform(tree, holder, search->from);
    search->order = holder->order;
    search->place = seen->place;
    search->instance = NO_INSTANCE;
    if (!set) try_object(search, geometry, &to_view);
    for (uint32_t i = 0; i < seen->run_count; i++) {
        gpu_run run = sight->runs.items[seen->first_run + i];
        for (search->instance = run.first; search->instance < run.first + run.count;
             search->instance++) {
            affine placed = instance_placed(set, search->instance, &to_view);
            if (instance_visible(set, search->instance)) try_object(search, geometry, &placed);
        }
    }
    return true;
}

/* A pinhole that sees only what is around the sight line. */
static viewpoint narrowed(const mark_search *search) {
    viewpoint view = *search->from;
    double half = ceil(search->radius) + 1, fx = view.image.fx, fy = view.image.fy;
    view.image = (imaging){(uint32_t)(2 * half),
                           (uint32_t)(2 * half),
                           fx,
                           fy,
                           .cx = half - search->aim.x * fx,
                           .cy = half + search->aim.y * fy};
    return view;
}

bool pick_marks(culler *sight, const graph *tree, const viewpoint *from, double radius,
                ray *sight_line, ray_hit *best) {
    ray in_view = ray_transform(sight_line, &from->to_view);
    mark_search search = {from, from->orthographic ? in_view.origin : in_view.direction, radius,
                          .best.t = best->place ? best->t * (1 + SINKING) : from->far};
    viewpoint around = narrowed(&search);
    if (!culler_run(sight, tree, &around, WIRE_CULLING_FRUSTUM)) return false;
    array_each(seen, &sight->seen)
        if (!try_node(&search, tree, sight, seen)) return false;
    if (!search.best.place) return true;

    *best = search.best;
    vector travelled =
        vector_subtract(affine_point(&from->to_world, search.point), sight_line->origin);
    sight_line->direction = vector_scale(travelled, 1 / best->t);
    best->normal = vector_scale(vector_unit(travelled), -1);
    return true;
}
