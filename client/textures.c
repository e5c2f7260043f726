#include "client/fields.h"

_Static_assert((int)RW_TEXTURE_F32 == WIRE_SCALAR_TEXELS,
               "the header lists choices in the table's order");

rw_texture rw_texture_create(rw_client *client, const rw_texture_desc *desc) {
    desc = OR_DEFAULTS(rw_texture_desc, desc);
    if (check_reserved(client, WIRE_TEXTURE_CREATE, desc)) return (rw_texture){0};
    wire_texture args = {
        .width = WIRE_GIVEN(desc->width),
        .height = WIRE_GIVEN(desc->height),
        .format = WIRE_GIVEN(desc->format),
        .data = GIVEN_IF(desc->data.data || desc->data.size, span_of(desc->data)),
        .levels = UNLESS_ZERO(desc->levels),
        .mipmaps = GIVEN_IF(desc->no_mipmaps, false),
    };
    return (rw_texture){rwi_create(client, WIRE_TEXTURE_CREATE, &args, &args.id)};
}

rw_status rw_texture_update(rw_client *client, rw_texture texture, const rw_rectangle *area,
                            rw_bytes data) {
    area = OR_DEFAULTS(rw_rectangle, area);
    wire_texture_update args = {
        .id = WIRE_GIVEN(texture.id),
        .x = UNLESS_ZERO(area->x),
        .y = UNLESS_ZERO(area->y),
        .width = UNLESS_ZERO(area->width),
        .height = UNLESS_ZERO(area->height),
        .data = WIRE_GIVEN(span_of(data)),
    };
    return rwi_notify(client, WIRE_TEXTURE_UPDATE, &args);
}
