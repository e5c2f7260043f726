#include "client/fields.h"

_Static_assert((int)RW_AXES_OPENCV == WIRE_AXES_OPENCV &&
                   RW_GUIDE_WIREFRAME == 1 << WIRE_GUIDE_WIREFRAME,
               "the header lists choices in the table's order");

/* The fields for which zero is not a value but "none". */
enum { OPTIONAL_FIELDS = RW_CAMERA_NAME | RW_CAMERA_PARENT | RW_CAMERA_INTRINSICS };

static bool distorts(const rw_intrinsics *lens) {
    for (size_t i = 0; i < COUNT_OF(lens->distortion); i++)
        if (lens->distortion[i] != 0) return true;
    return false;
}

/* A calibration that lacks its focal length still counts, so that the server says what is wrong. */
static bool intrinsics_given(const rw_intrinsics *lens) {
    return lens->fx != 0 || lens->fy != 0 || lens->cx != 0 || lens->cy != 0 || distorts(lens) ||
           lens->width || lens->height;
}

static wire_intrinsics intrinsics_fields(const rw_intrinsics *lens) {
    wire_intrinsics fields = {
        .fx = WIRE_GIVEN(lens->fx),
        .fy = WIRE_GIVEN(lens->fy),
        .cx = WIRE_GIVEN(lens->cx),
        .cy = WIRE_GIVEN(lens->cy),
        .distortion.given = distorts(lens),
        .width = UNLESS_ZERO(lens->width),
        .height = UNLESS_ZERO(lens->height),
    };
    memcpy(fields.distortion.value, lens->distortion, sizeof fields.distortion.value);
    return fields;
}

/* The fields that a full description gives. The origin is the commonest target, so it counts as
 * given wherever nothing else aims a camera that stands apart from it. */
static uint32_t described_fields(const rw_camera_desc *desc) {
    bool rotated = quat_given(desc->rotation) || desc->axes;
    bool aimed = vec3_given(desc->target) || (!rotated && vec3_given(desc->position));
    return bit_if(desc->name, RW_CAMERA_NAME) |
           bit_if(desc->parent.id || desc->parent_path, RW_CAMERA_PARENT) |
           bit_if(vec3_given(desc->position), RW_CAMERA_POSITION) |
           bit_if(aimed, RW_CAMERA_TARGET) | bit_if(vec3_given(desc->up), RW_CAMERA_UP) |
           bit_if(quat_given(desc->rotation), RW_CAMERA_ROTATION) |
           bit_if(desc->axes, RW_CAMERA_AXES) |
           bit_if(desc->fov_y_degrees != 0, RW_CAMERA_FOV_Y_DEGREES) |
           bit_if(desc->ortho_height != 0, RW_CAMERA_ORTHO_HEIGHT) |
           bit_if(intrinsics_given(&desc->intrinsics), RW_CAMERA_INTRINSICS) |
           bit_if(desc->layers, RW_CAMERA_LAYERS) |
           bit_if(desc->near_clip != 0, RW_CAMERA_NEAR_CLIP) |
           bit_if(desc->far_clip != 0, RW_CAMERA_FAR_CLIP);
}

static void fill_args(rwi_camera_args *args, const rw_camera_desc *desc, field_mask mask) {
    args->intrinsics = intrinsics_fields(&desc->intrinsics);
    args->fields = (wire_camera){
        .name =
            MASKED(mask, RW_CAMERA_NAME, text_of(mask.given & RW_CAMERA_NAME ? desc->name : NULL)),
        .parent = MASKED(
            mask, RW_CAMERA_PARENT,
            target_of(desc->parent.id, mask.given & RW_CAMERA_PARENT ? desc->parent_path : NULL)),
        .position = MASKED(mask, RW_CAMERA_POSITION, XYZ(desc->position)),
        .target = MASKED(mask, RW_CAMERA_TARGET, XYZ(desc->target)),
        .up = MASKED(mask, RW_CAMERA_UP, XYZ(desc->up)),
        .rotation_xyzw = MASKED(mask, RW_CAMERA_ROTATION, XYZW(desc->rotation)),
        .axes = MASKED(mask, RW_CAMERA_AXES, desc->axes),
        .fov_y_degrees = MASKED(mask, RW_CAMERA_FOV_Y_DEGREES, desc->fov_y_degrees),
        .ortho_height = MASKED(mask, RW_CAMERA_ORTHO_HEIGHT, desc->ortho_height),
        .intrinsics = MASKED(mask, RW_CAMERA_INTRINSICS, &args->intrinsics),
        .layers = MASKED(mask, RW_CAMERA_LAYERS, desc->layers),
        .near = MASKED(mask, RW_CAMERA_NEAR_CLIP, desc->near_clip),
        .far = MASKED(mask, RW_CAMERA_FAR_CLIP, desc->far_clip),
    };
}

/* Checks a full description, and fills in its fields. */
static rw_status describe(rw_client *client, wire_command_id command, const rw_camera_desc *desc,
                          rwi_camera_args *args) {
    fill_args(args, desc, (field_mask){.given = described_fields(desc)});
    args->fields.follow = (wire_reference_slot)GIVEN_IF(desc->follow, {.key = desc->follow});
    rw_status status = check_reserved(client, command, desc);
    if (!status) status = check_reserved(client, command, &desc->intrinsics);
    if (!status) status = check_key(client, command, "follow", desc->follow);
    return status ? status : check_parent(client, command, desc);
}

static rw_status describe_aids(rw_client *client, wire_command_id command, const rw_aids *aids,
                               wire_aids *fields) {
    *fields = (wire_aids){
        .hidden = GIVEN_IF(aids->hidden_count, {aids->hidden, aids->hidden_count}),
        .guides = UNLESS_ZERO(aids->guides),
        .selected = UNLESS_ZERO(aids->selected),
        .selected_instance = GIVEN_IF(aids->one_instance, aids->selected_instance),
    };
    return check_reserved(client, command, aids);
}

rw_status rwi_camera_of(rw_client *client, wire_command_id command, const rw_render_desc *desc,
                        rwi_camera_args *storage, wire_reference_slot *camera) {
    rw_status status = check_reserved(client, command, desc);
    if (!status) status = check_key(client, command, "camera_key", desc->camera_key);
    if (!status && desc->aids) status = describe_aids(client, command, desc->aids, &storage->aids);
    if (status) return status;
    int cameras =
        !!desc->camera.id + !!desc->camera_path + !!desc->camera_key + !!desc->inline_camera;
    if (cameras > 1)
        return rwi_refuse(
            client, RW_ERR_BAD_ARGUMENT, command, 0,
            "%d of camera, camera_path, camera_key and view are given; give at most one", cameras);
    *camera = (wire_reference_slot)GIVEN_IF(cameras, target_of(desc->camera.id, desc->camera_path));
    camera->value.key = desc->camera_key;
    if (!desc->inline_camera) return RW_OK;

    status = describe(client, command, desc->inline_camera, storage);
    storage->fields.name.given = false;
    camera->value.fields = &storage->fields;
    return status;
}

rw_camera rw_camera_create(rw_client *client, const rw_camera_desc *desc) {
    rwi_camera_args args;
    if (describe(client, WIRE_CAMERA_CREATE, OR_DEFAULTS(rw_camera_desc, desc), &args))
        return (rw_camera){0};
    return (rw_camera){rwi_create(client, WIRE_CAMERA_CREATE, &args.fields, &args.fields.id)};
}

static rw_status update(rw_client *client, rw_camera camera, const rw_camera_desc *desc,
                        field_mask mask) {
    rwi_camera_args args;
    fill_args(&args, desc, mask);
    args.fields.id = (wire_id_slot)WIRE_GIVEN(camera.id);
    rw_status status =
        check_fields(client, WIRE_CAMERA_UPDATE, camera.id, mask.given, RW_CAMERA_LAYERS);
    if (!status && mask.given & RW_CAMERA_INTRINSICS)
        status = check_reserved(client, WIRE_CAMERA_UPDATE, &desc->intrinsics);
    if (!status && mask.given & RW_CAMERA_PARENT)
        status = check_parent(client, WIRE_CAMERA_UPDATE, desc);
    return status ? status : rwi_notify(client, WIRE_CAMERA_UPDATE, &args.fields);
}

rw_status rw_camera_update(rw_client *client, rw_camera camera, uint32_t fields,
                           const rw_camera_desc *desc) {
    desc = OR_DEFAULTS(rw_camera_desc, desc);
    field_mask mask = {fields, fields & OPTIONAL_FIELDS & ~described_fields(desc)};
    return update(client, camera, desc, mask);
}

rw_status rw_camera_reset(rw_client *client, rw_camera camera, uint32_t fields) {
    return update(client, camera, &(rw_camera_desc){0}, (field_mask){fields, fields});
}
