#include "client/fields.h"

/* The fields for which zero is not a value but "none". */
enum {
    OPTIONAL_FIELDS = RW_NODE_NAME | RW_NODE_PARENT | RW_NODE_MATRIX | RW_NODE_MESH | RW_NODE_SKIN |
                      RW_NODE_INSTANCES | RW_NODE_LOD | RW_NODE_COLOR
};

static uint32_t nonzero_fields(const rw_node_desc *desc) {
    return bit_if(desc->name, RW_NODE_NAME) |
           bit_if(desc->parent.id || desc->parent_path, RW_NODE_PARENT) |
           bit_if(vec3_given(desc->position), RW_NODE_POSITION) |
           bit_if(quat_given(desc->rotation), RW_NODE_ROTATION) |
           bit_if(vec3_given(desc->scale), RW_NODE_SCALE) | bit_if(desc->matrix, RW_NODE_MATRIX) |
           bit_if(desc->mesh.id, RW_NODE_MESH) | bit_if(desc->skin.id, RW_NODE_SKIN) |
           bit_if(desc->instances.id, RW_NODE_INSTANCES) |
           bit_if(color_given(desc->color), RW_NODE_COLOR) | bit_if(desc->label, RW_NODE_LABEL) |
           bit_if(desc->hidden, RW_NODE_HIDDEN) | bit_if(desc->lod.id, RW_NODE_LOD) |
           bit_if(desc->layers, RW_NODE_LAYERS);
}

static wire_node node_fields(const rw_node_desc *desc, field_mask mask) {
    wire_node args = {
        .name = MASKED(mask, RW_NODE_NAME, text_of(mask.given & RW_NODE_NAME ? desc->name : NULL)),
        .parent = MASKED(
            mask, RW_NODE_PARENT,
            target_of(desc->parent.id, mask.given & RW_NODE_PARENT ? desc->parent_path : NULL)),
        .position = MASKED(mask, RW_NODE_POSITION, XYZ(desc->position)),
        .rotation_xyzw = MASKED(mask, RW_NODE_ROTATION, XYZW(desc->rotation)),
        .scale = MASKED(mask, RW_NODE_SCALE, XYZ(desc->scale)),
        .matrix = MASKED(mask, RW_NODE_MATRIX, {0}),
        .mesh = MASKED(mask, RW_NODE_MESH, desc->mesh.id),
        .skin = MASKED(mask, RW_NODE_SKIN, desc->skin.id),
        .instances = MASKED(mask, RW_NODE_INSTANCES, desc->instances.id),
        .lod = MASKED(mask, RW_NODE_LOD, desc->lod.id),
        .layers = MASKED(mask, RW_NODE_LAYERS, desc->layers),
        .color = MASKED(mask, RW_NODE_COLOR, RGBA(desc->color)),
        .label = MASKED(mask, RW_NODE_LABEL, desc->label),
        .visible = MASKED(mask, RW_NODE_HIDDEN, !desc->hidden),
    };
    if (args.matrix.given && desc->matrix)
        memcpy(args.matrix.value, desc->matrix, sizeof args.matrix.value);
    return args;
}

rw_node rw_node_create(rw_client *client, const rw_node_desc *desc) {
    desc = OR_DEFAULTS(rw_node_desc, desc);
    if (check_reserved(client, WIRE_NODE_CREATE, desc) ||
        check_parent(client, WIRE_NODE_CREATE, desc))
        return (rw_node){0};
    if (!rwi_nodes_reserve(client)) {
        rwi_starve(client, WIRE_NODE_CREATE);
        return (rw_node){0};
    }
    wire_node args = node_fields(desc, (field_mask){.given = nonzero_fields(desc)});
    rw_node node = {rwi_create(client, WIRE_NODE_CREATE, &args, &args.id)};
    if (node.id) rwi_nodes_note(client, node.id, true);
    return node;
}

static rw_status update(rw_client *client, rw_node node, wire_node args, uint32_t fields) {
    args.id = (wire_id_slot)WIRE_GIVEN(node.id);
    rw_status status = check_fields(client, WIRE_NODE_UPDATE, node.id, fields, RW_NODE_LAYERS);
    return status ? status : rwi_notify(client, WIRE_NODE_UPDATE, &args);
}

rw_status rw_node_update(rw_client *client, rw_node node, uint32_t fields,
                         const rw_node_desc *desc) {
    desc = OR_DEFAULTS(rw_node_desc, desc);
    if (fields & RW_NODE_PARENT && check_parent(client, WIRE_NODE_UPDATE, desc))
        return client->last_error.code;
    field_mask mask = {fields, fields & OPTIONAL_FIELDS & ~nonzero_fields(desc)};
    return update(client, node, node_fields(desc, mask), fields);
}

rw_status rw_node_reset(rw_client *client, rw_node node, uint32_t fields) {
    field_mask mask = {fields, fields};
    return update(client, node, node_fields(&(rw_node_desc){0}, mask), fields);
}

rw_status rw_draw(rw_client *client, const rw_node_desc *desc) {
    desc = OR_DEFAULTS(rw_node_desc, desc);
    wire_node args = node_fields(desc, (field_mask){.given = nonzero_fields(desc) & ~RW_NODE_NAME});
    rw_status status = check_reserved(client, WIRE_DRAW, desc);
    if (!status) status = check_parent(client, WIRE_DRAW, desc);
    return status ? status : rwi_notify(client, WIRE_DRAW, &args);
}
