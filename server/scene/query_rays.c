/* Questions that rays answer. */
#include "base/unaligned.h"
#include "server/scene/camera.h"
#include "server/scene/nodes.h"
#include "server/scene/pick_marks.h"
#include "server/scene/query.h"
#include "server/scene/raycast.h"
#include "server/scene/resolve.h"
#include "server/scene/world.h"

/* `radius` is for a request that is seen from a camera. */
static bool answer_hit(query *asked, ray_request *request, double radius) {
    ray_hit hit;
    if (!raycast(asked->tree, &(ray_memo){.work = &asked->client->all->work}, request, &hit) ||
        (radius > 0 && !pick_marks(&asked->client->all->sight, asked->tree, request->seen_from,
                                   radius, &request->path, &hit)))
        return wire_out_of_memory(asked->error);
    if (!hit.place) {
        asked->result = NULL;
        return true;
    }
    const node *struck = graph_node(asked->tree, hit.place);
    vector travelled = vector_scale(request->path.direction, hit.t);
    vector at = vector_add(request->path.origin, travelled);
    asked->result->hit = (wire_hit){
        .distance = WIRE_GIVEN(request->seen_from ? vector_length(travelled) : hit.t),
        .position = WIRE_GIVEN({at.x, at.y, at.z}),
        .normal = WIRE_GIVEN({hit.normal.x, hit.normal.y, hit.normal.z}),
        .label = WIRE_GIVEN(node_label(struck, hit.instance)),
        .instance = WIRE_GIVEN(hit.instance),
        .triangle = WIRE_GIVEN(hit.triangle),
        .id = WIRE_GIVEN(graph_known_id(asked->tree, struck)),
        .own = WIRE_GIVEN(graph_ties(asked->tree, hit.place)->owner == asked->client),
        .key = WIRE_GIVEN(node_key_of(asked->client->home, struck)),
    };
    return true;
}

static bool normalise(vector *direction) {
    double largest = fmax(fmax(fabs(direction->x), fabs(direction->y)), fabs(direction->z));
    /* Squaring a tiny one would lose it. */
    *direction = vector_unit(largest > 1e-100 ? *direction : vector_scale(*direction, 0x1p600));
    return largest > 0;
}

bool query_ray(query *asked, const wire_ray *args) {
    ray_request request = {{vector_from(args->origin.value), vector_from(args->direction.value)},
                           .limit = args->max_distance.value,
                           .layers = args->layers.value};
    if (!normalise(&request.path.direction))
        return wire_fail(asked->error, WIRE_BAD_ARGUMENT,
                         "direction is zero; it must have a length");
    return answer_hit(asked, &request, 0);
}

static bool pick(query *asked, const wire_view *args) {
    viewpoint from;
    if (!camera_find(asked->client, &args->camera, &args->width, &args->height, &from,
                     asked->error))
        return false;
    double x = args->x.value + 0.5, y = args->y.value + 0.5;
    if (x < 0 || x > from.image.width || y < 0 || y > from.image.height)
        return wire_fail(asked->error, WIRE_OUT_OF_RANGE, "x %g, y %g is outside the %ux%u picture",
                         args->x.value, args->y.value, from.image.width, from.image.height);
    ray_request request = {
        .start = from.near, .limit = from.far, .layers = from.layers, .seen_from = &from};
    if (viewpoint_ray(&from, x, y, &request.path))
        return answer_hit(asked, &request, args->radius.value);
    asked->result = NULL;
    return true;
}

bool query_pick(query *asked, const wire_view *args) {
    hidden_nodes *hidden = &asked->client->all->hidden;
    bool answered = hiding_begin(hidden, asked->client->home, args->aids.value)
                        ? pick(asked, args)
                        : wire_out_of_memory(asked->error);
    hiding_end(hidden, asked->client->home);
    return answered;
}

enum { MANY_RAYS = 256 };
enum { DISTANCES, NORMALS, LABELS, INSTANCES };

static vector row_vector(wire_rows column, size_t row) {
    const unaligned_f32 *v = (const unaligned_f32 *)column.data + 3 * row;
    return (vector){v[0], v[1], v[2]};
}

static bool add_hit(query *asked, const ray_hit *hit) {
    float distance = hit->place ? (float)hit->t : INFINITY;
    const float normal[] = {(float)hit->normal.x, (float)hit->normal.y, (float)hit->normal.z};
    uint32_t label =
        hit->place ? node_label(graph_node(asked->tree, hit->place), hit->instance) : 0;
    return query_append(asked, DISTANCES, &distance, sizeof distance) &&
           query_append(asked, NORMALS, normal, sizeof normal) &&
           query_append(asked, LABELS, &label, sizeof label) &&
           query_append(asked, INSTANCES, &hit->instance, sizeof hit->instance);
}

/* A batch that is far over the limit is refused once a fair sample has shown it. */
static bool may_finish(query *asked, size_t done, size_t count) {
    work_meter *meter = &asked->client->all->work;
    if (meter->spent < meter->most / 128) return true;
    double foreseen = work_foreseen(meter, done, count);
    return foreseen < 4 * (double)meter->most ||
           limits_allow(&asked->client->all->limits, LIMIT_WORK,
                        "to judge by its first rays, the request's work of",
                        (uint64_t)fmin(foreseen, 0x1p62), asked->error);
}

bool query_rays(query *asked, const wire_rays *args) {
    uint32_t sensor;
    if (!nodes_find(asked->client, "node", args->node.value, &sensor, asked->error) ||
        !nodes_check_placed(asked->tree, "node", sensor, asked->error))
        return false;
    affine to_world = graph_world_transform(asked->tree, graph_node(asked->tree, sensor));
    ray_request request = {.limit = args->max_distance.value, .layers = args->layers.value};

    size_t count = args->directions.value.count;
    ray_memo memo = {.work = &asked->client->all->work,
                     .many = count >= MANY_RAYS,
                     .one_origin = !wire_has(args->origins)};
    if (memo.many) box_tree_tighten(&asked->tree->index);
    for (size_t row = 0; row < count; row++) {
        ray local = {vector_from(args->origin.value), row_vector(args->directions.value, row)};
        if (wire_has(args->origins))
            local.origin = vector_add(local.origin, row_vector(args->origins.value, row));
        request.path = ray_transform(&local, &to_world);
        if (!normalise(&request.path.direction))
            return wire_fail(asked->error, WIRE_BAD_ARGUMENT,
                             "directions row %zu is zero; it must have a length", row);
        ray_hit hit;
        if (!raycast(asked->tree, &memo, &request, &hit)) return wire_out_of_memory(asked->error);
        if (!add_hit(asked, &hit) || !may_finish(asked, row + 1, count)) return false;
    }
    asked->result->hits =
        (wire_hits){query_column(asked, DISTANCES, count), query_column(asked, NORMALS, count),
                    query_column(asked, LABELS, count), query_column(asked, INSTANCES, count)};
    return true;
}
