/* Textures and skins. */
#include "client/fields.h"

_Static_assert((int)RW_TEXTURE_GREY_ALPHA8 == WIRE_GREY_ALPHA8 &&
                   (int)RW_MODE_BASE == WIRE_MODE_BASE &&
                   (int)RW_FILTER_NEAREST == WIRE_FILTER_NEAREST &&
                   (int)RW_WRAP_MIRROR == WIRE_WRAP_MIRROR && (int)RW_CULL_NONE == WIRE_CULL_NONE,
               "the header lists choices in the table's order");

rw_texture rw_texture_create(rw_client *client, const rw_texture_desc *desc) {
    desc = OR_DEFAULTS(rw_texture_desc, desc);
    if (check_reserved(client, WIRE_TEXTURE_CREATE, desc)) return (rw_texture){0};
    wire_texture args = {
        .width = WIRE_GIVEN(desc->width),
        .height = WIRE_GIVEN(desc->height),
        .format = WIRE_GIVEN(desc->format),
        .data = WIRE_GIVEN(span_of(desc->data)),
        .mipmaps = GIVEN_IF(desc->no_mipmaps, false),
    };
    return (rw_texture){rwi_create(client, WIRE_TEXTURE_CREATE, &args, &args.id)};
}

static wire_stage stage_fields(const rw_stage *stage) {
    return (wire_stage){
        .texture = WIRE_GIVEN(stage->texture.id),
        .mode = UNLESS_ZERO(stage->mode),
        .uv = UNLESS_ZERO(stage->uv),
        .filter = UNLESS_ZERO(stage->filter),
        .wrap = UNLESS_ZERO(stage->wrap),
    };
}

rw_skin rw_skin_create(rw_client *client, const rw_skin_desc *desc) {
    desc = OR_DEFAULTS(rw_skin_desc, desc);
    if (check_reserved(client, WIRE_SKIN_CREATE, desc)) return (rw_skin){0};

    wire_stage stages[RW_MAX_STAGES];
    size_t count = 0;
    for (const rw_stage *stage = desc->stages; stage < desc->stages + RW_MAX_STAGES; stage++) {
        if (check_reserved(client, WIRE_SKIN_CREATE, stage)) return (rw_skin){0};
        if (stage->texture.id) stages[count++] = stage_fields(stage);
    }
    wire_skin args = {
        .color = GIVEN_IF(color_given(desc->color), RGBA(desc->color)),
        .lit = GIVEN_IF(desc->unlit, false),
        .cull = UNLESS_ZERO(desc->cull),
        .depth_test = GIVEN_IF(desc->no_depth_test, false),
        .depth_write = GIVEN_IF(desc->no_depth_write, false),
        .stages = GIVEN_IF(count, {stages, count}),
    };
    return (rw_skin){rwi_create(client, WIRE_SKIN_CREATE, &args, &args.id)};
}
