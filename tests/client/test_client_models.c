/* Drafts, prefabs, skeletons, morphs, clips and joints, through a real server. */
#include "tests/client/stage.h"

static const double CLOSE = 1e-5;

static rw_node add(rw_client *client, rw_node_desc desc) {
    return rw_node_create(client, &desc);
}

static rw_prefab finish(rw_client *client, rw_client *draft) {
    rw_bytes data;
    assert_ok(draft, rw_draft_view(draft, &data));
    rw_prefab prefab = rw_prefab_create(client, data);
    rw_draft_destroy(draft);
    assert_int_not_equal(prefab.id, 0);
    return prefab;
}

/* It moves the node from the origin to `end` in 2 s. */
static rw_clip slide(rw_client *client, const char *name, rw_node node, rw_vec3 end) {
    rw_channel channel = {.node = node,
                          .key_count = 2,
                          .times = (float[]){0, 2},
                          .values = (float[]){0, 0, 0, (float)end.x, (float)end.y, (float)end.z}};
    return rw_clip_create(client,
                          &(rw_clip_desc){.name = name, .channels = &channel, .channel_count = 1});
}

/* Unlit squares: "base" (label 0), and "tip" (label 5) 2 m along X from a "hinge". A "rail" slides
 * along Y by twice the hinge's angle, plus 1. The clips "east" and "north" move a "cart" by 4 m. */
static rw_prefab create_arm(rw_client *client) {
    rw_client *draft = rw_draft_create(NULL);
    stage parts = stage_of(draft);
    rw_joint turns = {.name = "elbow", .limited = true, .min = 0, .max = 3};
    rw_node base = stage_add(&parts, (rw_node_desc){.name = "base"});
    rw_node hinge = add(draft, (rw_node_desc){.name = "hinge", .parent = base, .joint = &turns});
    rw_node tip = stage_add(
        &parts, (rw_node_desc){.name = "tip", .parent = hinge, .position = {2, 0, 0}, .label = 2});
    rw_node_update(draft, tip, RW_NODE_LABEL, &(rw_node_desc){.label = 5});
    rw_joint follows = {.kind = RW_JOINT_PRISMATIC,
                        .axis = {0, 1, 0},
                        .mimics = hinge,
                        .multiplier = 2,
                        .offset = 1};
    add(draft, (rw_node_desc){.name = "rail", .joint = &follows});
    rw_node cart = add(draft, (rw_node_desc){.name = "cart"});
    slide(draft, "east", cart, (rw_vec3){4, 0, 0});
    slide(draft, "north", cart, (rw_vec3){0, 4, 0});
    return finish(client, draft);
}

/* Commits at a time, and checks where a node then is. */
#define assert_at(s, time, node, expected_x, expected_y)                                           \
    do {                                                                                           \
        rw_transform at_;                                                                          \
        rw_set_time((s)->client, time);                                                            \
        stage_commit(s);                                                                           \
        assert_ok((s)->client, rw_node_transform((s)->client, rw_ref_id((node).id), &at_));        \
        assert_near(at_.position.x, expected_x, CLOSE);                                            \
        assert_near(at_.position.y, expected_y, CLOSE);                                            \
    } while (0)

static rw_bounds bounds_of(stage *s, rw_node node) {
    rw_bounds bounds;
    stage_commit(s);
    assert_ok(s->client, rw_node_bounds(s->client, rw_ref_id(node.id), &bounds));
    assert_true(bounds.found);
    return bounds;
}

/* ---- Prefabs ---- */

TEST(a_prefab_lists_its_clips_and_the_joints_that_mimic_none) {
    stage *s = *state;
    rw_prefab arm = create_arm(s->client);
    stage_commit(s);
    rw_prefab_info info;
    assert_ok(s->client, rw_prefab_describe(s->client, arm, &info));
    assert_int_equal(info.nodes, 5);
    assert_int_equal(info.labels, 5);
    assert_int_equal(info.clip_count, 2);
    assert_string_equal(info.clips[1].name, "north");
    assert_near(info.clips[1].duration, 2, 0);
    assert_int_equal(info.joint_count, 1);
    assert_string_equal(info.joints[0].name, "elbow");
    assert_true(info.joints[0].limited);
    assert_near(info.joints[0].max, 3, 0);
    assert_near(info.joints[0].axis.z, 1, 0);
    assert_true(rw_server(s->client)->limits.bones >= 256);
    assert_true(rw_server(s->client)->limits.morphs > 0);
}

TEST(copies_and_the_nodes_after_them_share_no_label) {
    stage *s = *state;
    rw_prefab arm = create_arm(s->client);
    rw_node first = add(s->client, (rw_node_desc){.prefab = arm, .position = {0, 2, 0}});
    rw_node second = add(s->client, (rw_node_desc){.prefab = arm});
    rw_node after = stage_add(s, (rw_node_desc){.position = {0, -2, 0}});
    stage_look(s);
    assert_int_equal(label_at(s, 0, 2), first.id);
    assert_int_equal(label_at(s, 2, 2), first.id + 5);
    assert_int_equal(label_at(s, 0, 0), first.id + 6);
    assert_int_equal(label_at(s, 2, 0), second.id + 5);
    assert_int_equal(label_at(s, 0, -2), second.id + 6);
    assert_ok(s->client, rw_node_pose(s->client, after, (rw_vec3){0}, NO_TURN));
}

TEST(a_copy_may_have_one_label_and_a_tint_or_be_drawn_for_a_frame) {
    stage *s = *state;
    rw_prefab arm = create_arm(s->client);
    rw_node whole = add(
        s->client, (rw_node_desc){.prefab = arm, .no_part_labels = true, .color = rw_rgb(1, 0, 0)});
    rw_draw(s->client, &(rw_node_desc){.prefab = arm, .position = {0, 2, 0}, .label = 100});
    stage_look(s);
    assert_int_equal(label_at(s, 2, 0), whole.id);
    assert_int_equal(color_at(s, 2, 0), RED);
    assert_int_equal(label_at(s, 2, 2), 105);
    stage_look(s);
    assert_int_equal(label_at(s, 2, 2), 0);
}

TEST(labels_that_would_use_up_the_ids_need_a_label_on_the_copy) {
    stage *s = *state;
    rw_client *draft = rw_draft_create(NULL);
    add(draft, (rw_node_desc){.label = UINT32_MAX - 2});
    rw_prefab prefab = finish(s->client, draft);
    assert_int_equal(add(s->client, (rw_node_desc){.prefab = prefab}).id, 0);
    assert_status(rw_take_errors(s->client, NULL), RW_ERR_LIMIT);
    assert_int_equal(add(s->client, (rw_node_desc){.prefab = prefab, .label = 1}).id,
                     prefab.id + 1);
}

TEST(a_bound_node_is_posed_in_its_own_copy_alone) {
    stage *s = *state;
    rw_prefab arm = create_arm(s->client);
    rw_node copy = add(s->client, (rw_node_desc){.prefab = arm});
    add(s->client, (rw_node_desc){.prefab = arm, .position = {0, -2, 0}});
    rw_node tip = rw_node_bind(s->client, copy, "hinge/tip");
    assert_ok(s->client, rw_node_pose(s->client, tip, (rw_vec3){-2, 2, 0}, NO_TURN));
    stage_look(s);
    assert_int_equal(color_at(s, -2, 2), WHITE);
    assert_int_equal(color_at(s, 2, 0), BLACK);
    assert_int_equal(color_at(s, 2, -2), WHITE);
}

TEST(a_draft_has_no_server_and_gives_no_data_while_it_holds_an_error) {
    stage *s = *state;
    rw_client *draft = rw_draft_create(NULL);
    const rw_picture *picture;
    rw_bytes data;
    add(draft, (rw_node_desc){0});
    assert_status(rw_commit(draft), RW_ERR_UNSUPPORTED);
    assert_status(rw_render(draft, NULL, &picture), RW_ERR_UNSUPPORTED);
    assert_ok(draft, rw_flush(draft));
    assert_ok(draft, rw_draft_view(draft, &data));
    size_t size = data.size;

    rw_buffer_create(draft, &(rw_buffer_desc){.data = {NULL, 4}});
    assert_status(rw_draft_view(draft, &data), RW_ERR_BAD_ARGUMENT);
    assert_int_equal(data.size, 0);
    assert_status(rw_take_errors(draft, NULL), RW_ERR_BAD_ARGUMENT);
    assert_ok(draft, rw_draft_view(draft, &data));
    assert_int_equal(data.size, size);
    rw_draft_destroy(draft);
    assert_status(rw_draft_view(s->client, &data), RW_ERR_BAD_ARGUMENT);
}

TEST(bytes_that_are_no_prefab_are_refused_and_the_connection_lives) {
    stage *s = *state;
    rw_prefab prefab = rw_prefab_create(s->client, RW_BYTES("glTF, not converted"));
    assert_int_not_equal(rw_commit_wait(s->client, NULL), RW_OK);
    assert_int_equal(rw_last_error(s->client)->id, prefab.id);
    assert_string_equal(rw_last_error(s->client)->command, "prefab.create");
    stage_commit(s);
}

/* ---- Joints ---- */

TEST(joints_are_set_by_order_by_index_or_by_node_and_mimics_follow) {
    stage *s = *state;
    rw_node copy = add(s->client, (rw_node_desc){.prefab = create_arm(s->client)});
    rw_node tip = rw_node_bind(s->client, copy, "tip"),
            rail = rw_node_bind(s->client, copy, "rail");
    rw_node hinge = rw_node_bind(s->client, copy, "hinge");
    rw_joints_update(s->client, &(rw_joints_desc){1, (double[]){M_PI / 2}, .node = copy});
    assert_at(s, 0, tip, 0, 2);
    assert_at(s, 0, rail, 0, M_PI + 1);
    rw_joints_update(s->client,
                     &(rw_joints_desc){1, (double[]){M_PI}, &copy, .index = (uint32_t[]){0}});
    assert_at(s, 0, tip, -2, 0);
    rw_joints_update(s->client, &(rw_joints_desc){1, (double[]){-M_PI / 2}, .nodes = &hinge});
    assert_at(s, 0, tip, 0, -2);
    rw_node_reset(s->client, hinge, RW_NODE_JOINT);
    assert_at(s, 0, tip, 2, 0);
}

/* ---- Animation ---- */

TEST(a_copy_plays_clips_by_name_or_index_on_the_clients_clock) {
    stage *s = *state;
    rw_node copy = add(s->client, (rw_node_desc){.prefab = create_arm(s->client)});
    rw_node cart = rw_node_bind(s->client, copy, "cart");
    rw_animation_play(s->client, copy, NULL);
    assert_at(s, 10, cart, 0, 0);
    assert_at(s, 12.5, cart, 1, 0);
    rw_animation_play(
        s->client, copy,
        &(rw_animation_desc){.name = "north", .time = 1, .speed = 0.5, .no_loop = true});
    assert_at(s, 20, cart, 0, 2);
    assert_at(s, 21, cart, 0, 3);
    assert_at(s, 30, cart, 0, 4);
    rw_animation_play(s->client, copy, &(rw_animation_desc){.time = 1, .paused = true, .fade = 2});
    assert_at(s, 40, cart, 0, 4);
    assert_at(s, 41, cart, 1, 2);
    rw_animation_play(s->client, copy,
                      &(rw_animation_desc){
                          .index = 1, .layer = 1, .time = 1, .paused = true, .weightless = true});
    assert_at(s, 50, cart, 2, 0);
    rw_animation_update(s->client, copy, RW_ANIMATION_WEIGHT,
                        &(rw_animation_desc){.layer = 1, .weight = 0.25});
    assert_at(s, 51, cart, 1.5, 0.5);
    rw_animation_stop(s->client, copy, 0, 0);
    assert_at(s, 52, cart, 0, 0.5);
    rw_animation_stop(s->client, copy, RW_ALL_ANIMATIONS, 0);
    assert_at(s, 53, cart, 0, 0);
}

TEST(a_clip_with_an_id_moves_plain_nodes_unless_they_are_not_animated) {
    stage *s = *state;
    rw_node node = add(s->client, (rw_node_desc){.position = {0, 7, 0}});
    rw_clip clip = slide(s->client, NULL, node, (rw_vec3){4, 0, 0});
    rw_animation_play(s->client, node, &(rw_animation_desc){.clip = clip, .time = 1});
    rw_clip_destroy(s->client, clip);
    assert_at(s, 0, node, 2, 0);
    rw_animation_update(s->client, node, RW_ANIMATION_TIME | RW_ANIMATION_SPEED, NULL);
    assert_at(s, 0.5, node, 0, 0);
    assert_at(s, 1.5, node, 0, 0);
    rw_node_update(s->client, node, RW_NODE_NOT_ANIMATED, &(rw_node_desc){.not_animated = true});
    assert_at(s, 2, node, 0, 7);
}

/* ---- Deforming ---- */

static rw_attribute attribute_of(stage *s, rw_bytes data) {
    return (rw_attribute){.buffer = stage_buffer(s, data)};
}

static const float TRIANGLE[] = {0, 0, 0, 1, 0, 0, 0, 1, 0};

TEST(bones_move_vertices_by_their_weights) {
    stage *s = *state;
    static const uint16_t BONES[3][4] = {{0}, {0, 1}, {0}};
    static const float WEIGHTS[3][4] = {{1}, {0.75f, 0.25f}, {1}};
    static const float INVERSE_BIND[2][12] = {{1, 0, 0, 0, 1, 0, 0, 0, 1},
                                              {1, 0, 0, 0, 1, 0, 0, 0, 1, -1}};
    rw_mesh_desc mesh = {.position = attribute_of(s, RW_BYTES(TRIANGLE)),
                         .bones = attribute_of(s, RW_BYTES(BONES)),
                         .weights = attribute_of(s, RW_BYTES(WEIGHTS))};
    rw_node bones[] = {add(s->client, (rw_node_desc){0}),
                       add(s->client, (rw_node_desc){.position = {9, 0, 0}})};
    rw_skeleton skeleton = {.count = 2, .bones = bones, .inverse_bind = INVERSE_BIND[0]};
    rw_node node = stage_add(
        s, (rw_node_desc){.mesh = rw_mesh_create(s->client, &mesh), .skeleton = &skeleton});

    /* The second corner goes to 0.75 * 1 + 0.25 * 9. */
    stage_look(s);
    assert_int_equal(color_at(s, 2.2, 0.1), WHITE);
    assert_int_equal(color_at(s, 3.1, 0.1), BLACK);
    rw_node_update(s->client, node, RW_NODE_SKELETON, NULL);
    assert_near(bounds_of(s, node).max.x, 1, CLOSE);
}

TEST(morph_weights_come_from_the_node_or_from_a_clip) {
    stage *s = *state;
    static const float TARGETS[3][2][3] = {[1][0] = {2, 0, 0}, [2][1] = {0, 4, 0}};
    rw_mesh_desc mesh = {.position = attribute_of(s, RW_BYTES(TRIANGLE)),
                         .morph_position = attribute_of(s, RW_BYTES(TARGETS)),
                         .morphs = 2};
    rw_node node = stage_add(s, (rw_node_desc){.mesh = rw_mesh_create(s->client, &mesh),
                                               .morph_weights = (float[]){1},
                                               .morph_count = 1});
    stage_look(s);
    assert_int_equal(color_at(s, 2.2, 0.1), WHITE);
    assert_int_equal(color_at(s, 0.1, 2.2), BLACK);

    /* With flat slopes, a cubic is half way at half time. */
    rw_channel channel = {.node = node,
                          .property = RW_PROPERTY_MORPH_WEIGHTS,
                          .interpolation = RW_KEYS_CUBIC,
                          .key_count = 2,
                          .times = (float[]){0, 1},
                          .values = (float[12]){[9] = 1},
                          .morph_count = 2};
    rw_clip clip =
        rw_clip_create(s->client, &(rw_clip_desc){.channels = &channel, .channel_count = 1});
    rw_animation_play(s->client, node, &(rw_animation_desc){.clip = clip, .time = 0.5});
    stage_look(s);
    assert_int_equal(color_at(s, 2.2, 0.1), BLACK);
    assert_int_equal(color_at(s, 0.1, 2.2), WHITE);
    assert_int_equal(color_at(s, 0.1, 3.1), BLACK);
}

static void assert_refused(rw_client *client, rw_status code, const char *cause) {
    assert_status(rw_take_errors(client, NULL), code);
    assert_contains(rw_last_error(client)->message, cause);
}

TEST(calls_that_could_not_be_sent_are_refused_at_once) {
    stage *s = *state;
    rw_client *client = s->client;
    rw_node node = add(client, (rw_node_desc){0});
    add(client, (rw_node_desc){.skeleton = &(rw_skeleton){.count = 2}});
    assert_refused(client, RW_ERR_BAD_ARGUMENT, "bones is NULL");
    add(client, (rw_node_desc){.joint = &(rw_joint){.reserved = {1}}});
    assert_refused(client, RW_ERR_UNSUPPORTED, "reserved");
    rw_channel channel = {node, .key_count = 1, .times = (float[]){0}};
    rw_clip_create(client, &(rw_clip_desc){.channels = &channel, .channel_count = 1});
    assert_refused(client, RW_ERR_BAD_ARGUMENT, "values is NULL");
    rw_clip_create(client,
                   &(rw_clip_desc){.channels = &channel, .channel_count = RW_MAX_CHANNELS + 1});
    assert_refused(client, RW_ERR_LIMIT, "16385 channels");
    rw_animation_play(client, node, &(rw_animation_desc){.name = "walk", .index = 1});
    assert_refused(client, RW_ERR_BAD_ARGUMENT, "only one");
    rw_prefab_create(client, rw_bytes_view(NULL, 9));
    assert_refused(client, RW_ERR_BAD_ARGUMENT, "data is NULL");
    stage_commit(s);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        stage_test(a_prefab_lists_its_clips_and_the_joints_that_mimic_none),
        stage_test(copies_and_the_nodes_after_them_share_no_label),
        stage_test(a_copy_may_have_one_label_and_a_tint_or_be_drawn_for_a_frame),
        stage_test(labels_that_would_use_up_the_ids_need_a_label_on_the_copy),
        stage_test(a_bound_node_is_posed_in_its_own_copy_alone),
        stage_test(a_draft_has_no_server_and_gives_no_data_while_it_holds_an_error),
        stage_test(bytes_that_are_no_prefab_are_refused_and_the_connection_lives),
        stage_test(joints_are_set_by_order_by_index_or_by_node_and_mimics_follow),
        stage_test(a_copy_plays_clips_by_name_or_index_on_the_clients_clock),
        stage_test(a_clip_with_an_id_moves_plain_nodes_unless_they_are_not_animated),
        stage_test(bones_move_vertices_by_their_weights),
        stage_test(morph_weights_come_from_the_node_or_from_a_clip),
        stage_test(calls_that_could_not_be_sent_are_refused_at_once),
    };
    return stage_run(tests);
}
