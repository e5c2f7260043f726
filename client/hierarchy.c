/* Queries about nodes: which there are, and where. */
#include "client/query.h"

static void read_found(rw_client *client, const wire_args *result, void *out) {
    const wire_found *found = &result->found;
    *(rw_node_info *)out = (rw_node_info){
        .found = true,
        .id = found->id.value,
        .own = found->own.value,
        .camera = found->camera.value,
        .light = found->light.value,
        .label = found->label.value,
        .client = rwi_result_text(client, found->client.value),
        .key = found->key.value,
    };
}

rw_status rw_node_find(rw_client *client, const char *path, rw_node_info *info) {
    wire_find args = {.path = GIVEN_IF(path, text_of(path))};
    return rwi_query(client, RW_OK, WIRE_NODE_FIND, &args, read_found, info);
}

static const char *const *lend_names(rw_client *client, wire_span packed, size_t count) {
    const char *text = rwi_result_text(client, packed);
    const char **names = rwi_result_room(client, count * sizeof *names);
    if (!text || !names) return NULL;
    size_t row = 0;
    for (size_t at = 0; at < packed.size && row < count; at += strlen(text + at) + 1)
        names[row++] = text + at;
    if (row < count)
        rwi_fail(client, RW_ERR_MALFORMED, "%s sent %zu names for %zu nodes", client->address.text,
                 row, count);
    return names;
}

static void read_tree(rw_client *client, const wire_args *result, void *out) {
    const wire_tree *tree = &result->tree;
    size_t count = tree->ids.value.count;
    *(rw_tree *)out = (rw_tree){
        .count = count,
        .id = rwi_result_column(client, tree->ids, count, sizeof(uint32_t)),
        .parent = rwi_result_column(client, tree->parent, count, sizeof(uint32_t)),
        .label = rwi_result_column(client, tree->label, count, sizeof(uint32_t)),
        .flags = rwi_result_column(client, tree->flags, count, sizeof(uint8_t)),
        .name = lend_names(client, tree->names.value, count),
        .key = rwi_result_column(client, tree->keys, count, sizeof(rw_key)),
    };
}

rw_status rw_node_tree(rw_client *client, rw_ref top, uint32_t depth, rw_tree *tree) {
    wire_subtree args = {.depth = GIVEN_IF(depth != RW_ANY_DEPTH, depth)};
    rw_status status = rwi_reference_of(client, WIRE_NODE_TREE, top, &args.node);
    return rwi_query(client, status, WIRE_NODE_TREE, &args, read_tree, tree);
}

static void read_transform(rw_client *client, const wire_args *result, void *out) {
    (void)client;
    const wire_transform *fields = &result->transform;
    const double *xyzw = fields->rotation_xyzw.value;
    rw_transform *transform = out;
    *transform = (rw_transform){
        .position = vec3_of(fields->position),
        .rotation = {xyzw[0], xyzw[1], xyzw[2], xyzw[3]},
        .scale = vec3_of(fields->scale),
        .shown = fields->shown.value,
    };
    memcpy(transform->matrix, fields->matrix.value, sizeof transform->matrix);
    memcpy(transform->local_matrix, fields->local_matrix.value, sizeof transform->local_matrix);
}

rw_status rw_node_transform(rw_client *client, rw_ref node, rw_transform *transform) {
    wire_about_node args;
    rw_status status = rwi_reference_of(client, WIRE_NODE_TRANSFORM, node, &args.node);
    return rwi_query(client, status, WIRE_NODE_TRANSFORM, &args, read_transform, transform);
}

static void read_details(rw_client *client, const wire_args *result, void *out) {
    const wire_details *fields = &result->details;
    const double *rgba = fields->color.value;
    *(rw_node_details *)out = (rw_node_details){
        .key = fields->key.value,
        .id = fields->id.value,
        .path = rwi_result_text(client, fields->path.value),
        .name = rwi_result_text(client, fields->name.value),
        .client = rwi_result_text(client, fields->client.value),
        .kind = rwi_result_text(client, fields->kind.value),
        .label = fields->label.value,
        .layers = fields->layers.value,
        .color = {(float)rgba[0], (float)rgba[1], (float)rgba[2], (float)rgba[3], .exact = true},
        .children = fields->children.value,
        .primitive = wire_has(fields->primitive)
                         ? wire_choice_name(wire_primitive_names, fields->primitive.value)
                         : "",
        .vertices = fields->vertices.value,
        .triangles = fields->triangles.value,
        .instances = fields->instances.value,
        .textures = fields->textures.value,
        .forward = vec3_of(fields->forward),
        .up = vec3_of(fields->up),
        .fov_y_degrees = fields->fov_y_degrees.value,
        .width = (uint32_t)fields->width.value,
        .height = (uint32_t)fields->height.value,
    };
}

rw_status rw_node_describe(rw_client *client, rw_ref node, rw_node_details *details) {
    wire_about_node args;
    rw_status status = rwi_reference_of(client, WIRE_NODE_DESCRIBE, node, &args.node);
    return rwi_query(client, status, WIRE_NODE_DESCRIBE, &args, read_details, details);
}

static void read_bounds(rw_client *client, const wire_args *result, void *out) {
    (void)client;
    *(rw_bounds *)out = (rw_bounds){
        .found = true, .min = vec3_of(result->bounds.min), .max = vec3_of(result->bounds.max)};
}

static rw_status query_bounds(rw_client *client, rw_ref top, bool subject, rw_bounds *bounds) {
    wire_extent args = {.subject = UNLESS_ZERO(subject)};
    rw_status status = rwi_reference_of(client, WIRE_NODE_BOUNDS, top, &args.node);
    return rwi_query(client, status, WIRE_NODE_BOUNDS, &args, read_bounds, bounds);
}

rw_status rw_node_bounds(rw_client *client, rw_ref top, rw_bounds *bounds) {
    return query_bounds(client, top, false, bounds);
}

rw_status rw_subject_bounds(rw_client *client, rw_ref top, rw_bounds *bounds) {
    return query_bounds(client, top, true, bounds);
}
