/* Queries about space: what a ray hits, and what lies in a box or a view. */
#include "client/query.h"

static void read_hit(rw_client *client, const wire_args *result, void *out) {
    (void)client;
    const wire_hit *hit = &result->hit;
    *(rw_hit *)out = (rw_hit){
        .found = true,
        .distance = hit->distance.value,
        .position = vec3_of(hit->position),
        .normal = vec3_of(hit->normal),
        .label = hit->label.value,
        .instance = hit->instance.value,
        .triangle = hit->triangle.value,
        .id = hit->id.value,
        .own = hit->own.value,
        .key = hit->key.value,
    };
}

rw_status rw_raycast(rw_client *client, const rw_ray_desc *desc, rw_hit *hit) {
    desc = OR_DEFAULTS(rw_ray_desc, desc);
    wire_ray args = {
        .origin = WIRE_GIVEN(XYZ(desc->origin)),
        .direction = WIRE_GIVEN(XYZ(desc->direction)),
        .max_distance = UNLESS_ZERO(desc->max_distance),
        .layers = UNLESS_ZERO(desc->layers),
    };
    rw_status status = check_reserved(client, WIRE_RAYCAST, desc);
    return rwi_query(client, status, WIRE_RAYCAST, &args, read_hit, hit);
}

static void read_hits(rw_client *client, const wire_args *result, void *out) {
    const wire_hits *hits = &result->hits;
    size_t count = hits->distance.value.count;
    *(rw_hits *)out = (rw_hits){
        .count = count,
        .distance = rwi_result_column(client, hits->distance, count, sizeof(float)),
        .normal = rwi_result_column(client, hits->normal, count, sizeof(float[3])),
        .label = rwi_result_column(client, hits->label, count, sizeof(uint32_t)),
        .instance = rwi_result_column(client, hits->instance, count, sizeof(uint32_t)),
    };
}

rw_status rw_raycast_batch(rw_client *client, const rw_rays_desc *desc, rw_hits *hits) {
    desc = OR_DEFAULTS(rw_rays_desc, desc);
    wire_rays args = {
        .directions = WIRE_GIVEN({desc->directions, desc->count}),
        .origin = GIVEN_IF(vec3_given(desc->origin), XYZ(desc->origin)),
        .origins = GIVEN_IF(desc->origins, {desc->origins, desc->count}),
        .max_distance = UNLESS_ZERO(desc->max_distance),
        .layers = UNLESS_ZERO(desc->layers),
    };
    rw_status status = check_reserved(client, WIRE_RAYCAST_BATCH, desc);
    if (!status) status = rwi_reference_of(client, WIRE_RAYCAST_BATCH, desc->frame, &args.node);
    status = rwi_query(client, status, WIRE_RAYCAST_BATCH, &args, read_hits, hits);
    if (status || hits->count == desc->count) return status;

    /* The caller will read a row for each of its rays. */
    rwi_fail(client, RW_ERR_MALFORMED, "%s sent %zu hits for %zu rays", client->address.text,
             hits->count, desc->count);
    *hits = (rw_hits){0};
    return RW_ERR_MALFORMED;
}

static rw_status describe_view(rw_client *client, wire_command_id command,
                               const rw_render_desc *picture, rwi_camera_args *camera,
                               wire_view *args) {
    picture = OR_DEFAULTS(rw_render_desc, picture);
    *args =
        (wire_view){.width = UNLESS_ZERO(picture->width), .height = UNLESS_ZERO(picture->height)};
    if (picture->view_count)
        return rwi_refuse(client, RW_ERR_BAD_ARGUMENT, command, 0,
                          "view_count is %zu; ask about one of the views", picture->view_count);
    return rwi_camera_of(client, command, picture, camera, &args->camera);
}

rw_status rw_pick(rw_client *client, const rw_render_desc *picture, double x, double y,
                  rw_hit *hit) {
    rwi_camera_args camera;
    wire_view args;
    picture = OR_DEFAULTS(rw_render_desc, picture);
    rw_status status = describe_view(client, WIRE_PICK, picture, &camera, &args);
    args.x = (wire_real_slot)WIRE_GIVEN(x);
    args.y = (wire_real_slot)WIRE_GIVEN(y);
    args.radius = (wire_real_slot)UNLESS_ZERO(picture->pick_radius);
    args.aids = (wire_record_slot)GIVEN_IF(picture->aids, &camera.aids);
    return rwi_query(client, status, WIRE_PICK, &args, read_hit, hit);
}

static void read_objects(rw_client *client, const wire_args *result, void *out) {
    const wire_objects *objects = &result->objects;
    size_t count = objects->ids.value.count;
    *(rw_objects *)out = (rw_objects){
        .count = count,
        .id = rwi_result_column(client, objects->ids, count, sizeof(uint32_t)),
        .own = rwi_result_column(client, objects->own, count, sizeof(uint8_t)),
        .label = rwi_result_column(client, objects->label, count, sizeof(uint32_t)),
        .instance = rwi_result_column(client, objects->instance, count, sizeof(uint32_t)),
    };
}

rw_status rw_query_box(rw_client *client, const rw_box_desc *desc, rw_objects *objects) {
    desc = OR_DEFAULTS(rw_box_desc, desc);
    wire_region args = {
        .min = WIRE_GIVEN(XYZ(desc->min)),
        .max = WIRE_GIVEN(XYZ(desc->max)),
        .layers = UNLESS_ZERO(desc->layers),
    };
    rw_status status = check_reserved(client, WIRE_QUERY_BOX, desc);
    return rwi_query(client, status, WIRE_QUERY_BOX, &args, read_objects, objects);
}

rw_status rw_query_frustum(rw_client *client, const rw_render_desc *picture, rw_objects *objects) {
    rwi_camera_args camera;
    wire_view args;
    rw_status status = describe_view(client, WIRE_QUERY_FRUSTUM, picture, &camera, &args);
    return rwi_query(client, status, WIRE_QUERY_FRUSTUM, &args, read_objects, objects);
}
