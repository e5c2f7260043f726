/* Nodes, poses and cameras, as pixels. */
#include "tests/client/stage.h"

#define QUARTER_TURN ((rw_quat){0, 0, M_SQRT1_2, M_SQRT1_2})

TEST(a_child_is_placed_in_its_parents_frame) {
    stage *s = *state;
    rw_node_desc frame = {
        .position = {1, 0, 0}, .rotation = QUARTER_TURN, .scale = {2, 1, 1}, .label = 40};
    rw_node parent = rw_node_create(s->client, &frame);
    stage_add(s, (rw_node_desc){.parent = parent, .position = {1, 0, 0}});
    stage_look(s);
    assert_int_equal(covered(s), 2 * PIXELS_A_SQUARE_METRE);
    assert_int_equal(label_at(s, 1, 2.9), 40);

    rw_node_destroy(s->client, parent);
    stage_look(s);
    assert_int_equal(covered(s), 0);
}

TEST(updates_change_named_fields_and_resets_restore_defaults) {
    stage *s = *state;
    rw_node node =
        stage_add(s, (rw_node_desc){.position = {2, 0, 0}, .color = rw_rgb(1, 0, 0), .label = 5});
    rw_node_update(s->client, node, RW_NODE_POSITION, &(rw_node_desc){.hidden = true});
    stage_look(s);
    assert_int_equal(color_at(s, 0, 0), RED);

    rw_node_reset(s->client, node, RW_NODE_COLOR | RW_NODE_LABEL);
    stage_look(s);
    assert_int_equal(color_at(s, 0, 0), WHITE);
    assert_int_equal(label_at(s, 0, 0), node.id);

    double matrix[16] = {3, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -2, 0, 1};
    rw_node_update(s->client, node, RW_NODE_MATRIX, &(rw_node_desc){.matrix = matrix});
    stage_look(s);
    assert_true(covered(s) == 3 * PIXELS_A_SQUARE_METRE && color_at(s, 1.4, -2) == WHITE);

    rw_node_update(s->client, node, RW_NODE_HIDDEN, &(rw_node_desc){.hidden = true});
    stage_look(s);
    assert_int_equal(covered(s), 0);
}

TEST(a_draw_lasts_one_frame) {
    stage *s = *state;
    rw_draw(s->client, &(rw_node_desc){.name = "unused", .mesh = s->square, .skin = s->unlit});
    stage_look(s);
    assert_int_equal(count_color(s->picture, WHITE), PIXELS_A_SQUARE_METRE);
    stage_look(s);
    assert_int_equal(covered(s), 0);
}

TEST(poses_and_updates_take_effect_in_order) {
    stage *s = *state;
    rw_node a = stage_add(s, (rw_node_desc){.scale = {2, 1, 1}}),
            b = stage_add(s, (rw_node_desc){0});
    rw_node_update(s->client, a, RW_NODE_POSITION, &(rw_node_desc){.position = {3, 3, 0}});
    rw_node_pose(s->client, a, (rw_vec3){-2, 0, 0}, QUARTER_TURN);
    rw_node_pose(s->client, b, (rw_vec3){-3, -3, 0}, NO_TURN);
    rw_node_update(s->client, b, RW_NODE_POSITION, &(rw_node_desc){.position = {2, 0, 0}});
    stage_look(s);
    assert_int_equal(label_at(s, -2, 0.9), a.id);
    assert_int_equal(label_at(s, 2, 0), b.id);
}

/* More nodes than one batch holds; each covers one pixel, or lies out of sight. */
TEST(both_pose_calls_put_every_node_on_its_pixel) {
    stage *s = *state;
    enum { PIXELS = STAGE_SIDE * STAGE_SIDE, COUNT = PIXELS + 1000 };
    static rw_node nodes[COUNT];
    static float position[COUNT][3];
    for (int i = 0; i < COUNT; i++) {
        nodes[i] = stage_add(s, (rw_node_desc){.scale = {0.1, 0.1, 0.1}});
        int column = i % STAGE_SIDE, row = i / STAGE_SIDE;
        position[i][0] = (column - 31.5f) / 8;
        position[i][1] = (31.5f - row) / 8;
    }
    rw_node_poses(s->client, &(rw_poses_desc){COUNT, nodes, .position = position[0]});
    stage_look(s);
    for (int i = 0; i < PIXELS; i++) assert_int_equal(s->picture->label[i], nodes[i].id);

    for (int i = COUNT - 1; i >= 0; i--)
        rw_node_pose(s->client, nodes[COUNT - 1 - i], (rw_vec3){position[i][0], position[i][1], 0},
                     NO_TURN);
    stage_look(s);
    for (int i = 0; i < PIXELS; i++)
        assert_int_equal(s->picture->label[i], nodes[COUNT - 1 - i].id);
}

/* At 1e9, floats lie 64 m apart. */
TEST(far_poses_keep_their_precision) {
    stage *s = *state;
    rw_node a = stage_add(s, (rw_node_desc){0}), b = stage_add(s, (rw_node_desc){0});
    rw_node_pose(s->client, a, (rw_vec3){1e9 + 2, 0, 0}, NO_TURN);
    rw_node_poses(s->client, &(rw_poses_desc){1, &b, .position_f64 = (double[]){1e9 - 2, 0, 0}});
    rw_camera_desc view = STAGE_VIEW;
    view.position.x = view.target.x = 1e9;
    stage_look_with(s, (rw_render_desc){.inline_camera = &view});
    assert_int_equal(label_at(s, 2, 0), a.id);
    assert_int_equal(label_at(s, -2, 0), b.id);
}

TEST(a_bad_pose_is_refused_alone) {
    stage *s = *state;
    rw_client *client = s->client;
    rw_node a = stage_add(s, (rw_node_desc){0}), b = stage_add(s, (rw_node_desc){0});
    rw_node gone = stage_add(s, (rw_node_desc){0});
    rw_node_destroy(client, gone);

    rw_node_pose(client, a, (rw_vec3){-2, 0, 0}, NO_TURN);
    rw_vec3 bad_positions[] = {{NAN, 0, 0}, {0, INFINITY, 0}, {0, 0, -1e31}};
    rw_quat bad_rotations[] = {{0, 0, 0, 0}, {0, 0, NAN, 1}, {1e-30, 0, 0, 0}, {0, 1e20, 0, 0}};
    rw_node bad_nodes[] = {{0}, gone, {s->square.id}, {UINT32_MAX}};
    for (size_t i = 0; i < 3; i++)
        assert_status(rw_node_pose(client, a, bad_positions[i], NO_TURN), RW_ERR_BAD_ARGUMENT);
    for (size_t i = 0; i < 4; i++) {
        assert_status(rw_node_pose(client, a, (rw_vec3){0}, bad_rotations[i]), RW_ERR_BAD_ARGUMENT);
        assert_status(rw_node_pose(client, bad_nodes[i], (rw_vec3){0}, NO_TURN), RW_ERR_UNKNOWN_ID);
    }
    rw_node_pose(client, b, (rw_vec3){2, 0, 0}, NO_TURN);

    rw_commit_result result;
    assert_status(rw_commit_wait(client, &result), RW_ERR_BAD_ARGUMENT);
    assert_int_equal(result.errors.count, 11);
    stage_look(s);
    assert_int_equal(label_at(s, -2, 0), a.id);
    assert_int_equal(label_at(s, 2, 0), b.id);
}

TEST(the_largest_position_may_have_been_a_float) {
    stage *s = *state;
    rw_node far = stage_add(s, (rw_node_desc){0});
    assert_status(rw_node_pose(s->client, far, (rw_vec3){0, -1e30F, 0}, NO_TURN), RW_OK);
    assert_status(rw_set_time(s->client, 1e30F), RW_OK);
    assert_status(rw_commit_wait(s->client, NULL), RW_OK);
}

TEST(a_node_gone_with_its_parent_is_reported_then_refused_alone) {
    stage *s = *state;
    rw_node parent = rw_node_create(s->client, NULL), neighbour = stage_add(s, (rw_node_desc){0});
    rw_node child = stage_add(s, (rw_node_desc){.parent = parent});
    rw_node_destroy(s->client, parent);
    for (int frame = 0; frame < 2; frame++) {
        rw_node_pose(s->client, neighbour, (rw_vec3){2, 0, 0}, NO_TURN);
        rw_node_pose(s->client, child, (rw_vec3){0}, NO_TURN);
        assert_status(rw_commit_wait(s->client, NULL), RW_ERR_UNKNOWN_ID);
        assert_int_equal(rw_last_error(s->client)->id, child.id);
    }
    stage_look(s);
    assert_int_equal(label_at(s, 2, 0), neighbour.id);
}

TEST(a_camera_is_used_by_id_or_path_and_follows_updates) {
    stage *s = *state;
    stage_add(s, (rw_node_desc){.position = {2, 0, 0}});
    rw_camera_desc desc = STAGE_VIEW;
    desc.name = "eye";
    rw_camera camera = rw_camera_create(s->client, &desc);
    stage_look_with(s, (rw_render_desc){.camera_path = "eye"});
    assert_true(covered(s) == PIXELS_A_SQUARE_METRE && color_at(s, 2, 0) == WHITE);

    rw_camera_update(s->client, camera, RW_CAMERA_UP, &(rw_camera_desc){.up = {1, 0, 0}});
    stage_look_with(s, (rw_render_desc){.camera = camera});
    assert_int_equal(color_at(s, 0, 2), WHITE);

    rw_camera_update(s->client, camera, RW_CAMERA_FAR_CLIP, &(rw_camera_desc){.far_clip = 9});
    stage_look_with(s, (rw_render_desc){.camera = camera});
    assert_int_equal(covered(s), 0);

    rw_camera_reset(s->client, camera, RW_CAMERA_FAR_CLIP | RW_CAMERA_UP);
    stage_look_with(s, (rw_render_desc){.camera = camera});
    assert_int_equal(color_at(s, 2, 0), WHITE);

    rw_camera_destroy(s->client, camera);
    rw_commit(s->client);
    const rw_picture *picture;
    assert_status(rw_render(s->client, &(rw_render_desc){.camera = camera}, &picture),
                  RW_ERR_UNKNOWN_ID);
}

TEST(a_camera_rides_on_a_node_with_either_axes) {
    stage *s = *state;
    stage_add(s, (rw_node_desc){.position = {2, 1, 0}});
    rw_node mount = rw_node_create(s->client, &(rw_node_desc){.position = {0, 0, 10}});
    rw_camera_desc views[] = {
        {.parent = mount},
        {.parent = mount, .rotation = {1, 0, 0, 0}, .axes = RW_AXES_OPENCV},
    };
    for (size_t i = 0; i < 2; i++) {
        views[i].fov_y_degrees = STAGE_VIEW.fov_y_degrees;
        stage_look_with(s, (rw_render_desc){.inline_camera = &views[i]});
        assert_true(covered(s) == PIXELS_A_SQUARE_METRE && color_at(s, 2, 1) == WHITE);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        stage_test(a_child_is_placed_in_its_parents_frame),
        stage_test(updates_change_named_fields_and_resets_restore_defaults),
        stage_test(a_draw_lasts_one_frame),
        stage_test(poses_and_updates_take_effect_in_order),
        stage_test(both_pose_calls_put_every_node_on_its_pixel),
        stage_test(far_poses_keep_their_precision),
        stage_test(a_bad_pose_is_refused_alone),
        stage_test(the_largest_position_may_have_been_a_float),
        stage_test(a_node_gone_with_its_parent_is_reported_then_refused_alone),
        stage_test(a_camera_is_used_by_id_or_path_and_follows_updates),
        stage_test(a_camera_rides_on_a_node_with_either_axes),
    };
    return stage_run(tests);
}
