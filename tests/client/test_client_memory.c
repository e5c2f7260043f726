/* When the library allocates, and what it does if it cannot. */
#include "tests/client/stage.h"
#include "tests/support/scarcity.h"

static const int64_t PLENTY = INT64_MAX;

TEST(a_steady_frame_allocates_nothing) {
    stage *s = *state;
    rw_node node = stage_add(s, (rw_node_desc){0});
    for (int frame = 0; frame < 50; frame++) {
        if (frame == 3) scarcity_begin(PLENTY, false);
        for (int i = 0; i < 5000; i++)
            rw_node_pose(s->client, node, (rw_vec3){frame % 3, 0, 0}, NO_TURN);
        stage_look(s);
        assert_int_equal(color_at(s, frame % 3, 0), WHITE);

        const rw_picture *pair;
        rw_render_desc views[2] = {{.width = 4}, {.width = 8}};
        assert_ok(s->client,
                  rw_render(s->client,
                            &(rw_render_desc){.height = 4, .views = views, .view_count = 2},
                            &pair));
        rw_picture_release(s->client, pair);
        rw_objects objects;
        assert_ok(s->client, rw_query_frustum(s->client, NULL, &objects));
    }
    assert_int_equal(PLENTY - scarcity_end(), 0);
}

TEST(large_columns_are_not_copied) {
    stage *s = *state;
    enum { COUNT = 1000 * 1000 };
    static float position[COUNT][3];
    scarcity_begin(PLENTY, false);
    rw_instances_create(s->client, &(rw_instances_desc){COUNT, .position = position[0]});
    assert_ok(s->client, rw_commit_wait(s->client, NULL));
    assert_true(rw_client_traffic(s->client)->bytes_sent > sizeof position);
    scarcity_end();
    assert_in_range(scarcity_bytes_asked(), 0, 16 << 10);
}

/* True if it drew the right picture; otherwise `error` says why not. */
static bool draw_a_square(rw_error *error) {
    rw_client *client =
        rw_connect(&(rw_client_desc){stage_server.address, .private_world = true}, error);
    if (!client) return false;
    stage s = stage_of(client);
    rw_node_pose(client, stage_add(&s, (rw_node_desc){0}), (rw_vec3){2, 0, 0}, NO_TURN);
    rw_render_desc shot = STAGE_SHOT;
    rw_render_desc two_views = {.views = (rw_render_desc[]){shot, shot}, .view_count = 2};
    rw_bytes table;
    rw_tree tree;
    rw_report report;
    bool drawn = !rw_commit_wait(client, NULL) && !rw_describe(client, &table) &&
                 !rw_render(client, &two_views, &s.picture) &&
                 !rw_node_tree(client, RW_WORLD, RW_ANY_DEPTH, &tree) &&
                 !rw_query_stats(client, RW_THIS_WORLD, &report) &&
                 !rw_render(client, &shot, &s.picture);
    if (drawn) assert_int_equal(color_at(&s, 2, 0), WHITE);
    *error = *rw_last_error(client);
    rw_disconnect(client, NULL);
    return drawn;
}

TEST(any_allocation_may_fail_and_is_reported) {
    rw_error error;
    int64_t successes = 0;
    for (;; successes++) {
        scarcity_begin(successes, false);
        if (draw_a_square(&error)) break;
        assert_status(error.code, RW_ERR_MEMORY);
    }
    assert_int_equal(scarcity_end(), 0); /* so no failure went unreported */
    assert_true(successes > 10);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        stage_test(a_steady_frame_allocates_nothing),
        stage_test(large_columns_are_not_copied),
        cmocka_unit_test(any_allocation_may_fail_and_is_reported),
    };
    return stage_run(tests);
}
