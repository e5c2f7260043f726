#include "server/scene/prefab.h"

#include "base/sort.h"
#include "server/scene/commit.h"
#include "server/scene/costs.h"
#include "server/scene/joints.h"
#include "server/scene/nodes.h"

static void prefab_deinit(resource *base) {
    prefab *doomed = (prefab *)base;
    nodes_remove_all(&doomed->maker);
    ids_deinit(&doomed->maker.objects);
    graph_deinit(&doomed->home.nodes);
    array_each(held, &doomed->clips) resource_release(&(*held)->base);
    array_deinit(&doomed->clips);
    array_deinit(&doomed->joints);
}

bool prefab_check_command(edit *change, wire_command_id command, const wire_args *args) {
    switch (command) {
    case WIRE_DESTROY:
        return !ids_is_node(id_map_get(&change->objects->map, args->destroy.id.value)) ||
               wire_fail(&change->error, WIRE_BAD_ARGUMENT, "a prefab's nodes cannot be destroyed");
    case WIRE_PREFAB_CREATE:
    case WIRE_CAMERA_CREATE:
    case WIRE_LIGHT_CREATE:
    case WIRE_WIND_UPDATE:
    case WIRE_ANIMATION_PLAY:
    case WIRE_RESTORE_WORLD:
    case WIRE_RESTORE_PLAYBACK:
    case WIRE_RESTORE_CLIENT:
    case WIRE_DRAW:
        return wire_fail(&change->error, WIRE_BAD_ARGUMENT, "a prefab cannot hold this");
    default: return true;
    }
}

bool prefab_note_clip(prefab *making, clip *made) {
    if (!making) return true;
    if (!array_push(&making->clips, made)) return false;
    resource_retain(&made->base);
    return true;
}

/* Nothing has looked inside the bytes so far. */
static bool scan(wire_span data, wire_error *error) {
    for (size_t at = 0; at < data.size;) {
        wire_scanner scanner;
        wire_message message;
        wire_error cause = {.message = "it is cut short"};
        wire_scanner_init(&scanner, WIRE_MAX_MESSAGE_BYTES);
        if (wire_scan_message(&scanner, (const uint8_t *)data.data + at, data.size - at, &message,
                              &cause) != WIRE_SCAN_COMPLETE)
            return wire_fail(error, WIRE_BAD_ARGUMENT, "in data, the message at byte %zu: %.900s",
                             at, cause.message);
        if (message.type != WIRE_NOTIFICATION)
            return wire_fail(error, WIRE_BAD_ARGUMENT,
                             "in data, the message at byte %zu is not a notification", at);
        at += message.bytes.size;
    }
    return true;
}

static bool apply_data(edit *change, prefab *made, wire_span data) {
    frame_errors *errors = calloc(1, sizeof *errors);
    if (!errors) return wire_out_of_memory(&change->error);
    frame_piece piece = {change->reader.source, data};
    /* The frame around this one has edits waiting too. */
    geometry_edits *edits = &change->client->all->geometry, waiting = *edits;
    *edits = (geometry_edits){0};
    made->outer_objects = change->objects;
    frame_apply(&made->maker, &(frame){{&piece, 1, 1}, .size = data.size}, errors);
    made->outer_objects = NULL;
    ids_trim(&made->maker.objects);
    geometry_edits_deinit(edits);
    *edits = waiting;

    bool applied =
        !errors->count ||
        wire_fail(&change->error, errors->items->code, "in data, command %u (%s): %.900s",
                  errors->sequences[0], errors->items->command, errors->items->message);
    array_deinit(&errors->refused);
    free(errors);
    return applied;
}

static bool check_order(const graph *tree, wire_error *error) {
    for (uint32_t place = 1; place < tree->nodes.count; place++)
        if (!(graph_node(tree, place)->flags & NODE_ALIVE) ||
            graph_node(tree, place)->parent > place)
            return wire_fail(error, WIRE_BAD_ARGUMENT,
                             "in data, node %u is created before its parent",
                             graph_node(tree, place)->id);
    return true;
}

static bool list_joints(prefab *made) {
    const graph *tree = &made->home.nodes;
    sort_pairs given = {0}, scratch = {0};
    bool listed = true;
    for (uint32_t place = 1; listed && place < tree->nodes.count; place++) {
        const node_extras *more = graph_node(tree, place)->more;
        if (more && more->hinge && !joint_leader(tree, more->hinge))
            listed = array_push(&given, (sort_pair){more->hinge->sequence, place});
    }
    listed = listed && sort_by_key(&given, &scratch);
    array_each(each, &given) listed = listed && array_push(&made->joints, each->value);
    array_deinit(&given);
    array_deinit(&scratch);
    return listed;
}

bool prefab_create(edit *change, const wire_prefab *args) {
    wire_error *error = &change->error;
    uint32_t id = args->id.value;
    if (!ids_claim(change->objects, id, error) || !scan(args->data.value, error)) return false;
    prefab *made = resource_create(sizeof *made, NULL, prefab_deinit);
    if (!made) return wire_out_of_memory(error);
    made->maker = (scene_client){.all = change->client->all,
                                 .home = &made->home,
                                 .making = made,
                                 .payer = change->client->payer};
    costs_count_resource(&made->base, KIND_PREFAB, made->maker.payer); /* which keeps that open */
    if ((graph_ready(&made->home.nodes) || wire_out_of_memory(error)) &&
        apply_data(change, made, args->data.value) && check_order(&made->home.nodes, error) &&
        (list_joints(made) || wire_out_of_memory(error))) {
        made->copy_cost = costs_of_nodes(&made->home.nodes);
        ids_bind_resource(change->objects, id, KIND_PREFAB, &made->base);
        return true;
    }
    resource_release(&made->base);
    return false;
}
