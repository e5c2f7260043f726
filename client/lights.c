#include "client/fields.h"

_Static_assert((int)RW_SPOT_LIGHT == WIRE_LIGHT_SPOT,
               "the header lists choices in the table's order");

/* The fields for which zero is not a value but "none". */
enum { OPTIONAL_FIELDS = RW_LIGHT_NAME | RW_LIGHT_PARENT | RW_LIGHT_COLOR };

static uint32_t nonzero_fields(const rw_light_desc *desc) {
    return bit_if(desc->name, RW_LIGHT_NAME) |
           bit_if(desc->parent.id || desc->parent_path, RW_LIGHT_PARENT) |
           bit_if(vec3_given(desc->position), RW_LIGHT_POSITION) |
           bit_if(vec3_given(desc->direction), RW_LIGHT_DIRECTION) |
           bit_if(color_given(desc->color), RW_LIGHT_COLOR) |
           bit_if(desc->intensity != 0, RW_LIGHT_INTENSITY) |
           bit_if(desc->range != 0, RW_LIGHT_RANGE) |
           bit_if(desc->inner_degrees != 0, RW_LIGHT_INNER_DEGREES) |
           bit_if(desc->outer_degrees != 0, RW_LIGHT_OUTER_DEGREES) |
           bit_if(desc->no_shadows, RW_LIGHT_NO_SHADOWS) |
           bit_if(desc->shadow_distance != 0, RW_LIGHT_SHADOW_DISTANCE) |
           bit_if(desc->shadow_softness != 0 || desc->hard_shadows, RW_LIGHT_SHADOW_SOFTNESS) |
           bit_if(desc->shadow_resolution, RW_LIGHT_SHADOW_RESOLUTION) |
           bit_if(desc->hidden, RW_LIGHT_HIDDEN);
}

static wire_light light_fields(const rw_light_desc *desc, field_mask mask) {
    return (wire_light){
        .name =
            MASKED(mask, RW_LIGHT_NAME, text_of(mask.given & RW_LIGHT_NAME ? desc->name : NULL)),
        .parent = MASKED(
            mask, RW_LIGHT_PARENT,
            target_of(desc->parent.id, mask.given & RW_LIGHT_PARENT ? desc->parent_path : NULL)),
        .position = MASKED(mask, RW_LIGHT_POSITION, XYZ(desc->position)),
        .direction = MASKED(mask, RW_LIGHT_DIRECTION, XYZ(desc->direction)),
        .color = MASKED(mask, RW_LIGHT_COLOR, RGBA(desc->color)),
        .intensity = MASKED(mask, RW_LIGHT_INTENSITY, desc->intensity),
        .range = MASKED(mask, RW_LIGHT_RANGE, desc->range),
        .inner_degrees = MASKED(mask, RW_LIGHT_INNER_DEGREES, desc->inner_degrees),
        .outer_degrees = MASKED(mask, RW_LIGHT_OUTER_DEGREES, desc->outer_degrees),
        .shadows = MASKED(mask, RW_LIGHT_NO_SHADOWS, !desc->no_shadows),
        .shadow_distance = MASKED(mask, RW_LIGHT_SHADOW_DISTANCE, desc->shadow_distance),
        .shadow_softness =
            MASKED(mask, RW_LIGHT_SHADOW_SOFTNESS, desc->hard_shadows ? 0 : desc->shadow_softness),
        .shadow_resolution = MASKED(mask, RW_LIGHT_SHADOW_RESOLUTION, desc->shadow_resolution),
        .visible = MASKED(mask, RW_LIGHT_HIDDEN, !desc->hidden),
    };
}

rw_light rw_light_create(rw_client *client, const rw_light_desc *desc) {
    desc = OR_DEFAULTS(rw_light_desc, desc);
    if (check_reserved(client, WIRE_LIGHT_CREATE, desc) ||
        check_parent(client, WIRE_LIGHT_CREATE, desc))
        return (rw_light){0};
    wire_light args = light_fields(desc, (field_mask){.given = nonzero_fields(desc)});
    args.kind = (wire_choice_slot)UNLESS_ZERO(desc->kind);
    return (rw_light){rwi_create(client, WIRE_LIGHT_CREATE, &args, &args.id)};
}

static rw_status update(rw_client *client, rw_light light, const rw_light_desc *desc,
                        field_mask mask) {
    wire_light args = light_fields(desc, mask);
    args.id = (wire_id_slot)WIRE_GIVEN(light.id);
    rw_status status =
        check_fields(client, WIRE_LIGHT_UPDATE, light.id, mask.given, RW_LIGHT_HIDDEN);
    return status ? status : rwi_notify(client, WIRE_LIGHT_UPDATE, &args);
}

rw_status rw_light_update(rw_client *client, rw_light light, uint32_t fields,
                          const rw_light_desc *desc) {
    desc = OR_DEFAULTS(rw_light_desc, desc);
    if (fields & RW_LIGHT_PARENT && check_parent(client, WIRE_LIGHT_UPDATE, desc))
        return client->last_error.code;
    field_mask mask = {fields, fields & OPTIONAL_FIELDS & ~nonzero_fields(desc)};
    return update(client, light, desc, mask);
}

rw_status rw_light_reset(rw_client *client, rw_light light, uint32_t fields) {
    return update(client, light, &(rw_light_desc){0}, (field_mask){fields, fields});
}
