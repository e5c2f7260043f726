#include "client/fields.h"

_Static_assert((int)RW_AXES_OPENCV == WIRE_AXES_OPENCV,
               "the header lists choices in the table's order");

/* The fields for which zero is not a value but "none". */
enum { OPTIONAL_FIELDS = RW_CAMERA_NAME | RW_CAMERA_PARENT };

/* The fields that a full description gives. The origin is the commonest target, so it counts as
 * given wherever nothing else aims a camera that stands apart from it. */
static uint32_t described_fields(const rw_camera_desc *desc) {
    bool rotated = quat_given(desc->rotation) || desc->axes;
    bool aimed = vec3_given(desc->target) || (!rotated && vec3_given(desc->position));
    return bit_if(desc->name, RW_CAMERA_NAME) | bit_if(desc->parent.id, RW_CAMERA_PARENT) |
           bit_if(vec3_given(desc->position), RW_CAMERA_POSITION) |
           bit_if(aimed, RW_CAMERA_TARGET) | bit_if(vec3_given(desc->up), RW_CAMERA_UP) |
           bit_if(quat_given(desc->rotation), RW_CAMERA_ROTATION) |
           bit_if(desc->axes, RW_CAMERA_AXES) | bit_if(desc->fov_y_degrees != 0, RW_CAMERA_FOV_Y) |
           bit_if(desc->near_clip != 0, RW_CAMERA_NEAR_CLIP) |
           bit_if(desc->far_clip != 0, RW_CAMERA_FAR_CLIP);
}

static wire_camera masked_fields(const rw_camera_desc *desc, field_mask mask) {
    return (wire_camera){
        .name =
            MASKED(mask, RW_CAMERA_NAME, text_of(mask.given & RW_CAMERA_NAME ? desc->name : NULL)),
        .parent = MASKED(mask, RW_CAMERA_PARENT, desc->parent.id),
        .position = MASKED(mask, RW_CAMERA_POSITION, XYZ(desc->position)),
        .target = MASKED(mask, RW_CAMERA_TARGET, XYZ(desc->target)),
        .up = MASKED(mask, RW_CAMERA_UP, XYZ(desc->up)),
        .rotation_xyzw = MASKED(mask, RW_CAMERA_ROTATION, XYZW(desc->rotation)),
        .axes = MASKED(mask, RW_CAMERA_AXES, desc->axes),
        .fov_y_degrees = MASKED(mask, RW_CAMERA_FOV_Y, desc->fov_y_degrees),
        .near = MASKED(mask, RW_CAMERA_NEAR_CLIP, desc->near_clip),
        .far = MASKED(mask, RW_CAMERA_FAR_CLIP, desc->far_clip),
    };
}

wire_camera rwi_camera_fields(const rw_camera_desc *desc) {
    return masked_fields(desc, (field_mask){.given = described_fields(desc)});
}

rw_camera rw_camera_create(rw_client *client, const rw_camera_desc *desc) {
    desc = OR_DEFAULTS(rw_camera_desc, desc);
    if (check_reserved(client, WIRE_CAMERA_CREATE, desc)) return (rw_camera){0};
    wire_camera args = rwi_camera_fields(desc);
    return (rw_camera){rwi_create(client, WIRE_CAMERA_CREATE, &args, &args.id)};
}

static rw_status update(rw_client *client, rw_camera camera, wire_camera args, uint32_t fields) {
    args.id = (wire_id_slot)WIRE_GIVEN(camera.id);
    rw_status status =
        check_fields(client, WIRE_CAMERA_UPDATE, camera.id, fields, RW_CAMERA_FAR_CLIP);
    return status ? status : rwi_notify(client, WIRE_CAMERA_UPDATE, &args);
}

rw_status rw_camera_update(rw_client *client, rw_camera camera, uint32_t fields,
                           const rw_camera_desc *desc) {
    desc = OR_DEFAULTS(rw_camera_desc, desc);
    field_mask mask = {fields, fields & OPTIONAL_FIELDS & ~described_fields(desc)};
    return update(client, camera, masked_fields(desc, mask), fields);
}

rw_status rw_camera_reset(rw_client *client, rw_camera camera, uint32_t fields) {
    field_mask mask = {fields, fields};
    return update(client, camera, masked_fields(&(rw_camera_desc){0}, mask), fields);
}
