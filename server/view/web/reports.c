#include "server/view/web/reports.h"

#include "base/array.h"
#include "server/view/clock.h"
#include "server/view/web/json.h"
#include "server/view/web/page.h"

#include <math.h>
#include <string.h>

static const double STATE_SECONDS = 0.016, INSPECT_SECONDS = 0.1, OVERVIEW_SECONDS = 0.25,
                    TREE_SECONDS = 1;
/* No report takes more than this share of the server's time, or of the link's. */
static const double SHARE = 0.1;

void web_reports_deinit(web_reports *reports) {
    json_decref(reports->state.sent);
    json_decref(reports->overview.sent);
    json_decref(reports->inspect.sent);
}

void web_reports_change_world(web_reports *reports) {
    reports->has_tree = false;
    reports->overview.due = reports->tree_due = 0;
}

static void send_json(web_page *page, json_t *content) {
    web_mailbox_send(page->box, web_text_message_create(content));
}

/* Takes the content. */
static void send_if_changed(web_page *page, web_report *report, json_t *content) {
    if (!json_equal(content, report->sent)) send_json(page, json_incref(content));
    json_decref(report->sent);
    report->sent = content;
}

void web_report_welcome(web_page *page, const viewer_source *source) {
    const rw_server_info *server = rw_server(viewer_client(page->viewer));
    json_t *listening = json_array();
    for (size_t i = 0; i < source->listening_count; i++)
        web_append(&listening, web_text(source->listening[i]));
    send_json(page, json_pack("{ss so so so so so sb sb}", "type", "welcome", "release",
                              web_text(server->server), "renderer", web_text(server->renderer),
                              "device", web_text(server->device), "title", web_text(source->title),
                              "listening", listening, "recording", source->recording != NULL,
                              "view_only", server->view_only));
}

/* ---- The viewer ---- */

static json_t *style_json(const viewer_style *style) {
    const rw_color *color = &style->background;
    json_t *object = json_pack("{ss so}", "plane", web_plane_names[style->plane], "background",
                               web_vector((rw_vec3){color->r, color->g, color->b}));
    for (size_t i = 0; i < COUNT_OF(web_guides); i++)
        json_object_set_new(object, web_guides[i].name,
                            json_boolean(style->guides & web_guides[i].bit));
    return object;
}

static json_t *camera_json(const viewer_camera *camera) {
    return json_pack("{so so so so so}", "position", web_vector(camera->position), "target",
                     web_vector(camera->target), "fov_y_degrees", web_real(camera->fov_y_degrees),
                     "following", web_key(camera->following), "through", web_key(camera->through));
}

static json_t *timeline_json(const viewer_timeline *timeline) {
    if (!timeline) return json_null();
    return json_pack("{so so so so so so sb so}", "first_frame", web_count(timeline->first_frame),
                     "last_frame", web_count(timeline->last_frame), "frame",
                     web_count(timeline->frame), "time", web_real(timeline->time), "episode",
                     web_count(timeline->episode), "episodes", web_count(timeline->episodes),
                     "playing", timeline->playing, "speed", web_real(timeline->speed));
}

static json_t *state_json(const web_page *page) {
    const viewer_state *state = viewer_state_of(page->viewer);
    return json_pack("{ss so so so so sb so so so}", "type", "state", "seq", web_count(page->seq),
                     "world", web_text(state->world), "style", style_json(&state->style), "camera",
                     camera_json(&state->camera), "camera_moved", state->camera_moved, "selection",
                     web_key(state->selection.found ? state->selection.key : 0), "depth_range",
                     web_reals((double[]){state->nearest, state->farthest}, 2), "timeline",
                     timeline_json(state->timeline));
}

double web_report_state(web_page *page) {
    web_report *report = &page->reports.state;
    json_t *content = state_json(page);
    bool changed = !json_equal(content, report->sent);
    double now = clock_seconds();
    if (changed && now >= report->due) {
        bool backed_up = web_mailbox_backed_up(page->box);
        report->due = now + (backed_up ? OVERVIEW_SECONDS : STATE_SECONDS);
        if (!backed_up) {
            send_if_changed(page, report, content);
            return INFINITY;
        }
    }
    json_decref(content);
    return changed ? report->due : INFINITY;
}

void web_report_waypoint(web_page *page) {
    const viewer_state *state = viewer_state_of(page->viewer);
    viewer_camera camera = viewer_camera_in_world(page->viewer);
    rw_client *client = viewer_client(page->viewer);
    rw_node_details lens;
    bool through = state->camera.through &&
                   !rw_node_describe(client, rw_ref_key(state->camera.through), &lens);
    viewer_timeline place = {0};
    rw_overview overview;
    if (state->timeline)
        place = *state->timeline;
    else if (!rw_query_overview(client, &overview))
        place = (viewer_timeline){.frame = overview.frame, .time = overview.time};
    send_json(page, json_pack("{ss so so so so so so so}", "type", "waypoint", "frame",
                              web_count(place.frame), "time", web_real(place.time), "episode",
                              web_count(place.episode), "position", web_vector(camera.position),
                              "target", web_vector(camera.target), "up",
                              web_vector(through ? lens.up : (rw_vec3){0, 0, 1}), "fov_y_degrees",
                              web_real(camera.fov_y_degrees)));
}

/* ---- The server ---- */

static json_t *world_json(const char *name, uint64_t nodes, uint64_t frame) {
    return json_pack("{so so so}", "name", web_text(name), "nodes", web_count(nodes), "frame",
                     web_count(frame));
}

static json_t *worlds_json(const rw_overview *overview, const viewer_state *state) {
    json_t *worlds = json_array();
    for (size_t i = 0; state->recording && i < state->recording->world_count; i++) {
        const rw_recorded_world *world = &state->recording->worlds[i];
        uint64_t nodes = strcmp(world->name, state->world) ? 0 : overview->nodes;
        web_append(&worlds, world_json(world->name, nodes, world->frames));
    }
    for (size_t i = 0; !state->recording && i < overview->world_count; i++) {
        const rw_world_summary *world = &overview->worlds[i];
        web_append(&worlds, world_json(world->name, world->nodes, world->frame));
    }
    return worlds;
}

static json_t *client_json(const rw_client_summary *client) {
    return json_pack("{so so so sb sb so so so so so}", "number", web_count(client->number), "name",
                     web_text(client->name), "world", web_text(client->world), "connected",
                     client->connected, "viewer", client->viewer, "nodes", web_count(client->nodes),
                     "commits", web_count(client->commits), "bytes_in", web_count(client->bytes_in),
                     "errors", web_count(client->errors), "time", web_real(client->time));
}

static json_t *control_json(const rw_control_summary *summary) {
    const rw_control_desc *control = &summary->control;
    const char *kind = control->kind == RW_CONTROL_SLIDER   ? "slider"
                       : control->kind == RW_CONTROL_TOGGLE ? "toggle"
                                                            : "button";
    return json_pack("{so so ss so so so so}", "client", web_count(summary->client), "name",
                     web_text(control->name), "kind", kind, "value", web_real(control->value),
                     "min", web_real(control->min), "max", web_real(control->max), "step",
                     web_real(control->step));
}

static json_t *refusal_json(const rw_refusal *refusal) {
    return json_pack("{so so so so so so}", "number", web_count(refusal->number), "client",
                     web_count(refusal->client), "name", web_text(refusal->name), "code",
                     web_text(refusal->code), "command", web_text(refusal->command), "message",
                     web_text(refusal->message));
}

static json_t *overview_json(const rw_overview *overview, const viewer_state *state) {
    json_t *clients = json_array(), *controls = json_array(), *refusals = json_array();
    for (size_t i = 0; i < overview->client_count; i++)
        web_append(&clients, client_json(&overview->clients[i]));
    for (size_t i = 0; i < overview->control_count; i++)
        web_append(&controls, control_json(&overview->controls[i]));
    for (size_t i = 0; i < overview->refusal_count; i++)
        web_append(&refusals, refusal_json(&overview->refusals[i]));
    return json_pack("{ss so so so so so so so so}", "type", "overview", "frame",
                     web_count(overview->frame), "time", web_real(overview->time), "nodes",
                     web_count(overview->nodes), "bytes_in", web_count(overview->bytes_in),
                     "worlds", worlds_json(overview, state), "clients", clients, "controls",
                     controls, "refusals", refusals);
}

/* ---- Nodes ---- */

static uint8_t *put(uint8_t *at, const void *bytes, size_t size) {
    return size ? (uint8_t *)memcpy(at, bytes, size) + size : at;
}

static web_message *tree_message_create(const rw_tree *tree) {
    size_t rows = tree->count;
    size_t size =
        rows * (sizeof *tree->key + sizeof *tree->parent + sizeof *tree->id + sizeof *tree->flags);
    for (size_t i = 0; i < rows; i++) size += strlen(tree->name[i]) + 1;
    web_message *message = web_binary_message_create(
        WEB_BINARY, json_pack("{ss so}", "type", "tree", "count", web_count(rows)), size);
    if (!message) return NULL;
    uint8_t *at = message->bytes + message->size - size;
    at = put(at, tree->key, rows * sizeof *tree->key);
    at = put(at, tree->parent, rows * sizeof *tree->parent);
    at = put(at, tree->id, rows * sizeof *tree->id);
    at = put(at, tree->flags, rows * sizeof *tree->flags);
    for (size_t i = 0; i < rows; i++) at = put(at, tree->name[i], strlen(tree->name[i]) + 1);
    return message;
}

static void report_tree(web_page *page, uint64_t revision) {
    web_reports *reports = &page->reports;
    double began = clock_seconds();
    if (began < reports->tree_due || (reports->has_tree && revision == reports->tree_revision))
        return;
    reports->has_tree = true;
    reports->tree_revision = revision;
    rw_client *client = viewer_client(page->viewer);
    rw_tree tree;
    if (rw_node_tree(client, RW_WORLD, RW_ANY_DEPTH, &tree)) {
        web_mailbox_send(page->box, web_notice_create(rw_last_error(client)->message));
        reports->tree_due = began + TREE_SECONDS / SHARE;
        return;
    }
    web_message *message = tree_message_create(&tree);
    double crossing = message ? (double)message->size / web_mailbox_link(page->box).bandwidth : 0;
    /* A small tree's time is nearly all spent waiting for a turn, and costs nobody. */
    double cost = crossing + fmin(clock_seconds() - began, 1e-5 * (double)tree.count);
    reports->tree_due = began + fmax(TREE_SECONDS, cost / SHARE);
    web_mailbox_send(page->box, message);
}

static json_t *node_json(rw_client *client, const rw_hit *selection) {
    rw_ref ref = rw_ref_key(selection->key);
    rw_node_details node;
    rw_transform pose;
    rw_bounds box;
    if (!selection->found || !selection->key || rw_node_describe(client, ref, &node) ||
        rw_node_transform(client, ref, &pose) || rw_node_bounds(client, ref, &box))
        return json_null();
    const rw_color *color = &node.color;
    const rw_quat *turn = &pose.rotation;
    bool clicked = selection->distance > 0;
    return json_pack(
        "{so so so so so so so so so so so so so so so so so so so sb so so so}", "key",
        web_key(node.key), "id", web_count(node.id), "path", web_text(node.path), "name",
        web_text(node.name), "client", web_text(node.client), "kind", web_text(node.kind), "label",
        web_count(node.label), "layers", web_count(node.layers), "color",
        web_reals((double[]){color->r, color->g, color->b, color->a}, 4), "children",
        web_count(node.children), "primitive", web_text(node.primitive), "vertices",
        web_count(node.vertices), "triangles", web_count(node.triangles), "instances",
        web_count(node.instances), "textures", web_count(node.textures), "fov_y_degrees",
        web_real(node.fov_y_degrees), "position", web_vector(pose.position), "rotation_xyzw",
        web_reals((double[]){turn->x, turn->y, turn->z, turn->w}, 4), "scale",
        web_vector(pose.scale), "shown", pose.shown, "bounds",
        box.found ? json_pack("{so so}", "min", web_vector(box.min), "max", web_vector(box.max))
                  : json_null(),
        "instance",
        clicked && selection->instance != RW_NO_INSTANCE ? web_count(selection->instance)
                                                         : json_null(),
        "point", clicked ? web_vector(selection->position) : json_null());
}

double web_report_scene(web_page *page) {
    web_reports *reports = &page->reports;
    const viewer_state *state = viewer_state_of(page->viewer);
    rw_client *client = viewer_client(page->viewer);
    double now = clock_seconds();
    if (web_mailbox_backed_up(page->box)) return now + INSPECT_SECONDS;
    /* A query is answered after the pictures asked for, so it would hold up input meanwhile. It
     * waits for a gap between two, unless it has waited a whole turn. */
    if (viewer_asked(page->viewer) && now < reports->overview.due + OVERVIEW_SECONDS)
        return reports->overview.due + OVERVIEW_SECONDS;

    rw_overview overview;
    if (now >= reports->overview.due) {
        if (!rw_query_overview(client, &overview)) {
            send_if_changed(page, &reports->overview, overview_json(&overview, state));
            report_tree(page, overview.tree_revision);
        }
        reports->overview.due = clock_seconds() + OVERVIEW_SECONDS;
    }
    rw_key selected = state->selection.found ? state->selection.key : 0;
    if (now >= reports->inspect.due || selected != reports->inspected) {
        send_if_changed(
            page, &reports->inspect,
            json_pack("{ss so}", "type", "inspect", "node", node_json(client, &state->selection)));
        reports->inspected = selected;
        reports->inspect.due = selected ? clock_seconds() + INSPECT_SECONDS : INFINITY;
    }
    return fmin(reports->overview.due, reports->inspect.due);
}
