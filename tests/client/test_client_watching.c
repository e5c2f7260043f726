/* Keys, aids, controls, events and the overview. */
#include "tests/client/stage.h"

#include <poll.h>

TEST(keys_name_nodes_for_queries_cameras_and_aids) {
    stage *s = *state;
    rw_node far = stage_add(s, (rw_node_desc){.name = "far", .position.x = 100});
    stage_add(s, (rw_node_desc){.name = "beside", .position.x = 102});
    stage_commit(s);
    rw_key key = stage_key(s, "far"), beside = stage_key(s, "beside");
    rw_tree tree;
    assert_ok(s->client, rw_node_tree(s->client, RW_WORLD, RW_ANY_DEPTH, &tree));
    assert_int_equal(tree.key[1], beside);
    rw_node_details details;
    assert_ok(s->client, rw_node_describe(s->client, rw_ref_key(key), &details));
    assert_int_equal(details.id, far.id);
    assert_string_equal(details.primitive, "triangles");
    assert_int_equal(details.triangles, 2);

    rw_camera_desc view = STAGE_VIEW;
    view.follow = key;
    stage_look_with(s, (rw_render_desc){.inline_camera = &view});
    assert_int_equal(color_at(s, 2, 0), WHITE);
    rw_aids aids = {.hidden = &beside, .hidden_count = 1};
    rw_render_desc hiding = {
        .inline_camera = &view, .width = STAGE_SIDE, .height = STAGE_SIDE, .aids = &aids};
    stage_look_with(s, hiding);
    assert_int_equal(covered(s), PIXELS_A_SQUARE_METRE);
    rw_hit hit;
    assert_ok(s->client, rw_pick(s->client, &hiding, 48, 32, &hit));
    assert_false(hit.found);
    assert_ok(s->client, rw_pick(s->client, &hiding, 32, 32, &hit));
    assert_int_equal(hit.key, key);

    assert_status(rw_node_describe(s->client, rw_ref_key(far.id), &details), RW_ERR_BAD_ARGUMENT);
}

TEST(a_slider_and_a_click_reach_the_simulation) {
    rw_client *simulation = stage_connect((rw_client_desc){.name = "orbit", .world = "events"});
    rw_client *viewer = stage_connect((rw_client_desc){.world = "events", .viewer = true});
    rw_node ball = rw_node_create(simulation, &(rw_node_desc){.name = "ball"});
    rw_commit(simulation);
    rw_control_declare(simulation, &(rw_control_desc){.name = "gravity", .max = 20, .value = 9});
    assert_ok(simulation, rw_subscribe(simulation, RW_EVENT_CLICK));
    rw_event event;
    assert_false(rw_event_next(simulation, 0.01, &event));

    rw_overview overview;
    assert_ok(viewer, rw_query_overview(viewer, &overview));
    assert_int_equal(overview.control_count, 1);
    assert_true(overview.controls->control.value == 9 && overview.controls->control.max == 20);
    assert_ok(viewer, rw_event_send(viewer, &(rw_event){RW_EVENT_CONTROL, "gravity", 1.5,
                                                        .client = overview.controls->client}));
    assert_ok(viewer,
              rw_event_send(
                  viewer, &(rw_event){RW_EVENT_CLICK, .hit = true, .position = {1, 2, 3},
                                      .node_key = stage_key(&(stage){.client = viewer}, "ball")}));

    struct pollfd readable = {(int)rw_client_socket(simulation), .events = POLLIN};
    assert_int_equal(poll(&readable, 1, PATIENCE_MS), 1);
    assert_true(rw_event_next(simulation, PATIENCE_SECONDS, &event));
    assert_true(event.kind == RW_EVENT_CONTROL && event.value == 1.5);
    assert_string_equal(event.name, "gravity");
    assert_true(rw_event_next(simulation, PATIENCE_SECONDS, &event));
    assert_true(event.hit && event.own && event.id == ball.id && event.position.z == 3);
    assert_int_equal(event.instance, RW_NO_INSTANCE);
    assert_string_equal(event.path, "ball");

    rw_control_remove(simulation, "none");
    assert_status(rw_commit_wait(simulation, NULL), RW_ERR_UNKNOWN_ID);
    assert_ok(viewer, rw_query_overview(viewer, &overview));
    const rw_refusal *latest = &overview.refusals[overview.refusal_count - 1];
    assert_string_equal(latest->name, "orbit");
    assert_string_equal(latest->command, "control.remove");
    must_disconnect(viewer);
    must_disconnect(simulation);
}

TEST(events_that_are_never_taken_are_bounded_and_counted) {
    rw_client *client = ((stage *)*state)->client;
    enum { SENT = 5000, KEPT = 4096 };
    assert_ok(client, rw_subscribe(client, RW_EVENT_KEY));
    for (int i = 0; i < SENT; i++)
        assert_ok(client, rw_event_send(client, &(rw_event){RW_EVENT_KEY, .name = "a"}));
    size_t taken = 0, missed = 0;
    for (rw_event event; rw_event_next(client, 0, &event); taken++) missed += event.missed;
    assert_int_equal(taken, KEPT);
    assert_int_equal(missed, SENT - KEPT);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        stage_test(keys_name_nodes_for_queries_cameras_and_aids),
        cmocka_unit_test(a_slider_and_a_click_reach_the_simulation),
        stage_test(events_that_are_never_taken_are_bounded_and_counted),
    };
    return stage_run(tests);
}
