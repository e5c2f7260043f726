#include "server/scene/events.h"

#include "protocol/text.h"
#include "server/scene/paths.h"
#include "server/scene/resolve.h"
#include "server/scene/world.h"

#include <inttypes.h>

enum { MOST_CONTROLS = 256, MOST_NAME_BYTES = 256 };

static bool wants(const scene_client *client, wire_event_kind kind) {
    return client->events.kinds >> kind & 1;
}

static void inform(scene_client *client, wire_event event) {
    event_state *events = &client->events;
    event.missed = (wire_size_slot){.given = events->missed, .value = events->missed};
    bool told = events->listener.tell && events->listener.tell(events->listener.context, &event);
    events->missed = told ? 0 : events->missed + 1;
}

void scene_listen(scene_client *client, scene_listener listener) {
    client->events.listener = listener;
}

void events_forget(scene_client *client) {
    array_each(each, &client->events.controls) free(each->name);
    array_deinit(&client->events.controls);
    client->events = (event_state){0};
}

/* ---- Changes ---- */

void events_note_change(world *home) {
    if (!home->change_awaited) return;
    home->change_awaited = false;
    array_each(member, &home->clients) {
        if ((*member)->events.awaits_change)
            inform(*member, (wire_event){.kind = WIRE_GIVEN(WIRE_EVENT_CHANGE)});
        (*member)->events.awaits_change = false;
    }
}

void events_note_picture(scene_client *client) {
    client->events.awaits_change = wants(client, WIRE_EVENT_CHANGE);
    client->home->change_awaited |= client->events.awaits_change;
}

/* ---- Controls ---- */

static control *find_control(const scene_client *owner, wire_span name) {
    array_each(each, &owner->events.controls)
        if (wire_text_is(name, each->name)) return each;
    return NULL;
}

static double nearest_value(const control *of, double wanted) {
    if (of->kind != WIRE_CONTROL_SLIDER) return of->kind == WIRE_CONTROL_TOGGLE && wanted != 0;
    double steps = of->step > 0 ? (wanted - of->min) / of->step : 0;
    /* One that is already on a step keeps its own digits: 0.3, and not 3 * 0.1. */
    if (fabs(steps - round(steps)) > 1e-9) wanted = of->min + round(steps) * of->step;
    return fmin(fmax(wanted, of->min), of->max);
}

static bool declare_control(scene_client *owner, const wire_control *args, wire_error *error) {
    event_state *events = &owner->events;
    wire_span name = args->name.value;
    if (!name.size) return wire_fail(error, WIRE_BAD_ARGUMENT, "name is empty; viewers show it");
    if (args->kind.value == WIRE_CONTROL_SLIDER && !(args->min.value < args->max.value))
        return wire_fail(error, WIRE_BAD_ARGUMENT, "min is %g; it must be less than max, %g",
                         args->min.value, args->max.value);
    control *known = find_control(owner, name);
    if (!known) {
        if (!wire_within_limit("the length of name", name.size, MOST_NAME_BYTES, error) ||
            !wire_within_limit("the count of controls", events->controls.count + 1, MOST_CONTROLS,
                               error))
            return false;
        control fresh = {wire_text_duplicate(name), .value = args->min.value};
        if (!fresh.name || !array_push(&events->controls, fresh)) {
            free(fresh.name);
            return wire_out_of_memory(error);
        }
        known = &array_last(&events->controls);
    }
    *known = (control){known->name,     args->kind.value, known->value,
                       args->min.value, args->max.value,  args->step.value};
    known->value = nearest_value(known, wire_has(args->value) ? args->value.value : known->value);
    return true;
}

static bool remove_control(scene_client *owner, wire_span name, wire_error *error) {
    control *doomed = find_control(owner, name);
    if (!doomed)
        return wire_fail(error, WIRE_UNKNOWN_ID, "name \"%s\" is not one of this client's controls",
                         wire_excerpt_of(name).text);
    free(doomed->name);
    for (; doomed < &array_last(&owner->events.controls); doomed++) doomed[0] = doomed[1];
    owner->events.controls.count--;
    return true;
}

/* ---- What a person did ---- */

static bool send_control(world *home, const wire_event *args, wire_error *error) {
    control *moved = NULL;
    array_each(member, &home->clients)
        if ((*member)->number == args->client.value)
            moved = find_control(*member, args->name.value);
    if (!moved)
        return wire_fail(error, WIRE_UNKNOWN_ID,
                         "client %" PRIu32 " has no control \"%s\" in this world; it may have left",
                         args->client.value, wire_excerpt_of(args->name.value).text);
    moved->value = nearest_value(moved, args->value.value);
    wire_event event = {args->kind, args->name,
                        WIRE_GIVEN(moved->kind == WIRE_CONTROL_BUTTON ? 1 : moved->value),
                        .client = args->client};
    array_each(member, &home->clients)
        if ((*member)->number == args->client.value || wants(*member, WIRE_EVENT_CONTROL))
            inform(*member, event);
    return true;
}

static bool send_key(world *home, const wire_event *args, wire_error *error) {
    if (!args->name.value.size) return wire_fail(error, WIRE_BAD_ARGUMENT, "name is required");
    if (!wire_within_limit("the length of name", args->name.value.size, MOST_NAME_BYTES, error))
        return false;
    wire_event event = {args->kind, args->name, .value = WIRE_GIVEN(args->value.value != 0)};
    array_each(member, &home->clients)
        if (wants(*member, WIRE_EVENT_KEY)) inform(*member, event);
    return true;
}

/* If the node has gone since it was picked, the point is still of use. */
static bool send_click(world *home, const wire_event *args, wire_error *error) {
    graph *tree = &home->nodes;
    uint32_t place = node_key_find(home, args->node_key.value), instance = args->instance.value;
    char *path = graph_resolve(tree, true) ? paths_create_text(tree, place) : NULL;
    if (!path) return wire_out_of_memory(error);
    const node *clicked = graph_node(tree, place);
    wire_event event = {args->kind, .position = args->position, .normal = args->normal,
                        .button = WIRE_GIVEN(args->button.value)};
    if (place) {
        const instance_set *set = clicked->look ? clicked->look->key.instances : NULL;
        if (!set || instance >= set->gpu.count) instance = NO_INSTANCE;
        event.node_key = args->node_key;
        event.instance = (wire_u32_slot)WIRE_GIVEN(instance);
        event.id = (wire_id_slot)WIRE_GIVEN(graph_known_id(tree, clicked));
        event.label = (wire_u32_slot)WIRE_GIVEN(node_label(clicked, instance));
        event.path = (wire_text_slot)WIRE_GIVEN(wire_text(path));
    }
    array_each(member, &home->clients) {
        event.own =
            (wire_flag_slot){.given = place, .value = graph_ties(tree, place)->owner == *member};
        if (wants(*member, WIRE_EVENT_CLICK)) inform(*member, event);
    }
    free(path);
    return true;
}

static bool send_event(world *home, const wire_event *args, wire_error *error) {
    switch ((wire_event_kind)args->kind.value) {
    case WIRE_EVENT_CLICK: return send_click(home, args, error);
    case WIRE_EVENT_KEY: return send_key(home, args, error);
    case WIRE_EVENT_CONTROL: return send_control(home, args, error);
    default:
        return wire_fail(error, WIRE_BAD_ARGUMENT, "kind is change, which only the server sends");
    }
}

bool scene_interact(scene_client *client, wire_command_id command, const wire_args *args,
                    wire_error *error) {
    switch (command) {
    case WIRE_CONTROL_DECLARE: return declare_control(client, &args->control, error);
    case WIRE_CONTROL_REMOVE: return remove_control(client, args->control.name.value, error);
    case WIRE_EVENT: return send_event(client->home, &args->event, error);
    default:
        client->events.kinds = args->subscription.events.value;
        events_note_picture(client);
        return true;
    }
}
