/* Prefabs, and the nodes of their copies. */
#include "client/query.h"

/* Data that make no sense are the server's to refuse. */
static uint32_t largest_label_in(rw_client *client, wire_span data) {
    uint32_t largest = 0;
    for (wire_message message; wire_next_message(&data, &message);) {
        wire_args args;
        wire_error ignored;
        if ((message.command == WIRE_NODE_CREATE || message.command == WIRE_NODE_UPDATE) &&
            wire_decode_call(&client->decoder, &message, &args, &ignored))
            largest = MAX(largest, args.node.label.value);
    }
    return largest;
}

rw_prefab rwi_prefab_create(rw_client *client, const wire_writer *data, uint32_t largest_label) {
    if (!id_map_reserve(&client->prefab_labels)) {
        rwi_starve(client, WIRE_PREFAB_CREATE);
        return (rw_prefab){0};
    }
    if (client->draft) {
        rwi_refuse(client, RW_ERR_UNSUPPORTED, WIRE_PREFAB_CREATE, 0,
                   "a prefab cannot hold another; create it on a client with a connection");
        return (rw_prefab){0};
    }
    rw_prefab prefab = {rwi_create_prefab(client, data)};
    if (prefab.id && largest_label) id_map_set(&client->prefab_labels, prefab.id, largest_label);
    return prefab;
}

rw_prefab rw_prefab_create(rw_client *client, rw_bytes data) {
    const wire_writer stream = {.bytes = {.items = (uint8_t *)data.data, .count = data.size}};
    bool readable = data.data && data.size <= client->server.limits.message_bytes;
    return rwi_prefab_create(client, &stream,
                             readable ? largest_label_in(client, span_of(data)) : 0);
}

rw_node rw_node_bind(rw_client *client, rw_node copy, const char *name) {
    wire_bind args = {.node = WIRE_GIVEN(copy.id), .name = GIVEN_IF(name, text_of(name))};
    return rwi_create_node(client, WIRE_NODE_BIND, &args, &args.id, 0);
}

static const rw_clip_info *lend_clips(rw_client *client, wire_rows list) {
    const wire_clip_summary *fields = list.data;
    rw_clip_info *clips = rwi_result_room(client, list.count * sizeof *clips);
    for (size_t i = 0; clips && i < list.count; i++)
        clips[i] = (rw_clip_info){
            .name = rwi_result_text(client, fields[i].name.value),
            .duration = fields[i].duration.value,
        };
    return clips;
}

static const rw_joint *lend_joints(rw_client *client, wire_rows list) {
    const wire_joint *fields = list.data;
    rw_joint *joints = rwi_result_room(client, list.count * sizeof *joints);
    for (size_t i = 0; joints && i < list.count; i++)
        joints[i] = (rw_joint){
            .name = rwi_result_text(client, fields[i].name.value),
            .kind = fields[i].kind.value,
            .axis = vec3_of(fields[i].axis),
            .limited = wire_has(fields[i].min) && wire_has(fields[i].max),
            .min = fields[i].min.value,
            .max = fields[i].max.value,
        };
    return joints;
}

static void read_contents(rw_client *client, const wire_args *result, void *out) {
    const wire_contents *contents = &result->contents;
    *(rw_prefab_info *)out = (rw_prefab_info){
        .nodes = contents->nodes.value,
        .labels = contents->labels.value,
        .clips = lend_clips(client, contents->clips.value),
        .clip_count = contents->clips.value.count,
        .joints = lend_joints(client, contents->joints.value),
        .joint_count = contents->joints.value.count,
    };
}

rw_status rw_prefab_describe(rw_client *client, rw_prefab prefab, rw_prefab_info *info) {
    wire_prefab args = {.id = WIRE_GIVEN(prefab.id)};
    return rwi_query(client, RW_OK, WIRE_PREFAB_DESCRIBE, &args, read_contents, info);
}
