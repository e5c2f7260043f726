/* The query about the whole server. */
#include "client/query.h"

static const rw_world_summary *lend_worlds(rw_client *client, wire_rows list) {
    const wire_world_summary *rows = list.data;
    rw_world_summary *worlds = rwi_result_room(client, list.count * sizeof *worlds);
    for (size_t i = 0; worlds && i < list.count; i++)
        worlds[i] = (rw_world_summary){.name = rwi_result_text(client, rows[i].name.value),
                                       .nodes = rows[i].nodes.value,
                                       .frame = rows[i].frame.value};
    return worlds;
}

static const rw_client_summary *lend_clients(rw_client *client, wire_rows list) {
    const wire_client_summary *rows = list.data;
    rw_client_summary *clients = rwi_result_room(client, list.count * sizeof *clients);
    for (size_t i = 0; clients && i < list.count; i++)
        clients[i] = (rw_client_summary){
            .number = rows[i].number.value,
            .name = rwi_result_text(client, rows[i].name.value),
            .world = wire_has(rows[i].world) ? rwi_result_text(client, rows[i].world.value) : NULL,
            .connected = rows[i].connected.value,
            .suspended = rows[i].suspended.value,
            .viewer = rows[i].viewer.value,
            .nodes = rows[i].nodes.value,
            .commits = rows[i].commits.value,
            .bytes_in = rows[i].bytes_in.value,
            .errors = rows[i].errors.value,
            .time = rows[i].time.value,
            .objects = rows[i].objects.value,
            .memory = rows[i].memory.value,
            .gpu_memory = rows[i].gpu_memory.value,
        };
    return clients;
}

static const rw_control_summary *lend_controls(rw_client *client, wire_rows list) {
    const wire_control *rows = list.data;
    rw_control_summary *controls = rwi_result_room(client, list.count * sizeof *controls);
    for (size_t i = 0; controls && i < list.count; i++)
        controls[i] =
            (rw_control_summary){.client = rows[i].client.value,
                                 .control = {.name = rwi_result_text(client, rows[i].name.value),
                                             .kind = rows[i].kind.value,
                                             .value = rows[i].value.value,
                                             .min = rows[i].min.value,
                                             .max = rows[i].max.value,
                                             .step = rows[i].step.value}};
    return controls;
}

static const rw_refusal *lend_refusals(rw_client *client, wire_rows list) {
    const wire_refusal *rows = list.data;
    rw_refusal *refusals = rwi_result_room(client, list.count * sizeof *refusals);
    for (size_t i = 0; refusals && i < list.count; i++) {
        const wire_fault *fault = OR_DEFAULTS(wire_fault, rows[i].error.value);
        refusals[i] = (rw_refusal){
            .number = rows[i].number.value,
            .client = rows[i].client.value,
            .name = rwi_result_text(client, rows[i].name.value),
            .code = rwi_result_text(client, fault->code.value),
            .command = rwi_result_text(client, fault->command.value),
            .message = rwi_result_text(client, fault->message.value),
        };
    }
    return refusals;
}

static void read_overview(rw_client *client, const wire_args *result, void *out) {
    const wire_overview *overview = &result->overview;
    *(rw_overview *)out = (rw_overview){
        .frame = overview->frame.value,
        .time = overview->time.value,
        .nodes = overview->nodes.value,
        .bytes_in = overview->bytes_in.value,
        .tree_revision = overview->tree_revision.value,
        .controls = lend_controls(client, overview->controls.value),
        .control_count = overview->controls.value.count,
        .worlds = lend_worlds(client, overview->worlds.value),
        .world_count = overview->worlds.value.count,
        .clients = lend_clients(client, overview->clients.value),
        .client_count = overview->clients.value.count,
        .unlisted_clients = overview->unlisted_clients.value,
        .refusals = lend_refusals(client, overview->refusals.value),
        .refusal_count = overview->refusals.value.count,
    };
}

rw_status rw_query_overview(rw_client *client, rw_overview *overview) {
    return rwi_query(client, RW_OK, WIRE_OVERVIEW, NULL, read_overview, overview);
}
