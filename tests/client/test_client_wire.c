/* What each call puts on the wire. */
#include "tests/client/mock_server.h"

static mock_server mock;

static int open_client(void **state) {
    *state = mock_connect(&mock, mock_agree, NULL, 0);
    return 0;
}

static int close_mock(void **state) {
    (void)state;
    mock_deinit(&mock);
    return 0;
}

/* Disconnects, and compares what followed `hello`. */
static void check_sent(rw_client *client, const char *const *expected, size_t count) {
    must_disconnect(client);
    mock_join(&mock);
    for (size_t i = 0; i < count; i++) assert_string_equal(mock_text(&mock, i + 1), expected[i]);
    assert_int_equal(mock.count, count + 1);
}

#define assert_sent(client, ...)                                                                   \
    check_sent(client, (const char *[]){__VA_ARGS__},                                              \
               sizeof((const char *[]){__VA_ARGS__}) / sizeof(char *))

TEST(a_client_is_named_after_its_program) {
    check_sent(*state, NULL, 0);
    assert_string_equal(mock_text(&mock, 0), "hello {version: 1, name: test_client_wire}");
}

TEST(hello_carries_every_option) {
    mock_start(&mock, mock_agree, NULL);
    rw_client_desc desc = {mock.address,      .name = "",        .world = "lab",
                           .token = "secret", .transient = true, .private_world = true};
    check_sent(rw_connect(&desc, NULL), NULL, 0);
    assert_string_equal(
        mock_text(&mock, 0),
        "hello {version: 1, world: lab, token: secret, transient: true, private: true}");
}

/* So a test that fails is torn down, and does not hang. */
TEST(the_mock_ends_though_its_client_stays_or_never_comes) {
    mock_deinit(&mock);
    rw_disconnect(*state, NULL);
    mock_start(&mock, mock_agree, NULL);
    mock_join(&mock);
    assert_int_equal(mock.count, 0);
}

TEST(defaults_are_left_to_the_server) {
    rw_client *client = *state;
    rw_skin_create(client, NULL);
    rw_node_create(client, &(rw_node_desc){0});
    rw_camera_create(client, NULL);
    rw_instances_create(client, NULL);
    rw_buffer_create(client, NULL);
    assert_sent(client, "skin.create {id: 1}", "node.create {id: 2}", "camera.create {id: 3}",
                "instances.create {id: 4, count: 0}",
                "buffer.create {id: 5, kind: vertex, size: 0}");
}

TEST(any_colour_can_be_said) {
    rw_client *client = *state;
    rw_color colors[] = {rw_rgb(0, 0, 0), rw_rgba(0, 0, 0, 0), rw_rgb(1, 1, 1),
                         {.r = 1},        {.g = 1, .a = 0.5f}, {.a = 1}};
    for (size_t i = 0; i < 6; i++) rw_draw(client, &(rw_node_desc){.color = colors[i]});
    assert_sent(client, "draw {color: [0 0 0 1]}", "draw {color: [0 0 0 0]}",
                "draw {color: [1 1 1 1]}", "draw {color: [1 0 0 1]}", "draw {color: [0 1 0 0.5]}",
                "draw {color: [0 0 0 1]}");
}

TEST(buffers_and_meshes_carry_every_field) {
    rw_client *client = *state;
    char data[6] = "";
    rw_buffer b = rw_buffer_create(
        client, &(rw_buffer_desc){
                    .kind = RW_INDEX_BUFFER, .data = RW_BYTES(data), .size = 9, .dynamic = true});
    rw_buffer_update(client, b, 2, RW_BYTES(data));
    rw_buffer_replace(client, b, (rw_bytes){0});
    rw_mesh_desc desc = {.primitive = RW_LINE_STRIP,
                         .position = {b, RW_FORMAT_I16X4, 4, 20},
                         .normal.buffer = b,
                         .color.buffer = b,
                         .uv[0].buffer = b,
                         .uv[7] = {b, .format = RW_FORMAT_U8X2},
                         .indices = b,
                         .index_format = RW_INDEX_U16,
                         .first = 1,
                         .count = 2,
                         .base_vertex = -3};
    rw_mesh mesh = rw_mesh_create(client, &desc);
    rw_mesh_create(client,
                   &(rw_mesh_desc){.shape = RW_SHAPE_CAPSULE, .size = {1, 2, 3}, .segments = 7});
    rw_mesh_update(client, mesh, RW_MESH_COUNT, &(rw_mesh_desc){.first = 5});
    rw_mesh_reset(client, mesh, RW_MESH_FIRST | RW_MESH_BASE_VERTEX);
    assert_sent(
        client, "buffer.create {id: 1, kind: index, data: <6>, size: 9, dynamic: true}",
        "buffer.update {id: 1, offset: 2, data: <6>}",
        "buffer.update {id: 1, data: <0>, discard: true}",
        ("mesh.create {id: 2, primitive: line_strip, vertices: {position: {buffer: 1, format: "
         "i16x4, offset: 4, stride: 20}, normal: {buffer: 1, format: f32x3}, color: {buffer: 1, "
         "format: u8x4}, uv0: {buffer: 1, format: f32x2}, uv7: {buffer: 1, format: u8x2}}, "
         "indices: {buffer: 1, format: u16}, first: 1, count: 2, base_vertex: -3}"),
        "mesh.create {id: 3, shape: capsule, size: [1 2 3], segments: 7}",
        "mesh.update {id: 2, count: 0}", "mesh.update {id: 2, first: nil, base_vertex: nil}");
}

TEST(textures_and_skins_carry_every_field) {
    rw_client *client = *state;
    char data[4] = "";
    rw_texture texture =
        rw_texture_create(client, &(rw_texture_desc){2, 1, RW_TEXTURE_GREY_ALPHA8, RW_BYTES(data),
                                                     .no_mipmaps = true});
    rw_skin_desc skin = {
        .color = rw_rgb(1, 0.5f, 0),
        .unlit = true,
        .cull = RW_CULL_FRONT,
        .no_depth_test = true,
        .no_depth_write = true,
        .stages[2] = {texture, .uv = 3, .filter = RW_FILTER_NEAREST, .wrap = RW_WRAP_MIRROR}};
    rw_skin_create(client, &skin);
    assert_sent(
        client,
        "texture.create {id: 1, width: 2, height: 1, format: grey_alpha8, data: <4>, mipmaps: "
        "false}",
        ("skin.create {id: 2, color: [1 0.5 0 1], lit: false, cull: front, depth_test: false, "
         "depth_write: false, stages: [{texture: 1, uv: 3, filter: nearest, wrap: mirror}]}"));
}

TEST(materials_and_stages_carry_every_field) {
    rw_client *client = *state;
    rw_skin_desc desc = {
        .ambient = rw_rgb(1, 0, 0),
        .specular = rw_rgb(0, 1, 0),
        .power = 2,
        .emissive = rw_rgb(0, 0, 1),
        .translucency = 0.5,
        .blend = RW_BLEND_ADDITIVE,
        .cutoff = 0.25,
        .wireframe = true,
        .casts_no_shadows = true,
        .receives_no_shadows = true,
        .size = 3,
        .size_unit = RW_METRES,
        .round = true,
        .sway = 4,
        .colormap.max = 5,
        .stages[0] = {{9},
                      RW_MODE_HEIGHT,
                      .uv_scale = {1, 2},
                      .uv_rotation = 3,
                      .uv_offset = {0, 4},
                      .opacity = 0.5,
                      .anisotropy = 6,
                      .period = 7,
                      .depth = 8},
        .shader = {8},
        .uniforms[3] = {"a", RW_UNIFORM_VEC2, {1, 2}},
    };
    rw_skin skin = rw_skin_create(client, &desc);
    rw_skin_update(client, skin, RW_SKIN_SWAY | RW_SKIN_COLORMAP | RW_SKIN_STAGES | RW_SKIN_SHADER,
                   NULL);
    assert_sent(
        client,
        ("skin.create {id: 1, ambient: [1 0 0 1], specular: [0 1 0 1], power: 2, emissive: [0 0 1 "
         "1], translucency: 0.5, blend: additive, cutoff: 0.25, wireframe: true, casts_shadows: "
         "false, receives_shadows: false, size: 3, size_unit: metres, round: true, sway: 4, "
         "colormap: {min: 0, max: 5}, stages: [{texture: 9, mode: height, uv_scale: [1 2], "
         "uv_rotation: 3, uv_offset: [0 4], opacity: 0.5, anisotropy: 6, period: 7, depth: 8}], "
         "shader: 8, uniforms: [{name: a, value: [1 2 0 0]}]}"),
        "skin.update {id: 1, sway: 0, colormap: nil, stages: [], shader: nil}");
}

TEST(lights_and_marks_carry_every_field) {
    rw_client *client = *state;
    rw_light_desc light = {RW_POINT_LIGHT,       "a",
                           .parent_path = "b",   .color = rw_rgb(1, 0, 0),
                           .range = 2,           .shadow_distance = 3,
                           .hard_shadows = true, .shadow_resolution = 4,
                           .hidden = true};
    rw_light_create(client, &light);
    rw_text_create(client, &(rw_text_desc){"c", 2, RW_METRES, .color = rw_rgb(0, 1, 0),
                                           .on_screen = true, .no_depth_test = true});
    rw_colorbar_create(client, &(rw_colorbar_desc){.title = "d", .anchor = RW_ANCHOR_BOTTOM});
    rw_mesh_create(client, &(rw_mesh_desc){.tangent.buffer = {9}});
    assert_sent(
        client,
        ("light.create {id: 1, name: a, parent: b, kind: point, color: [1 0 0 1], range: 2, "
         "shadow_distance: 3, shadow_softness: 0, shadow_resolution: 4, visible: false}"),
        ("text.create {id: 2, text: c, size: 2, size_unit: metres, color: [0 1 0 1], on_screen: "
         "true, depth_test: false}"),
        "colorbar.create {id: 3, colormap: {}, title: d, anchor: bottom}",
        "mesh.create {id: 4, vertices: {tangent: {buffer: 9, format: f32x4}}}");
}

TEST(instance_sets_carry_every_column) {
    rw_client *client = *state;
    float f[24] = {0};
    uint8_t b[8] = {0};
    uint32_t u[2] = {0};
    rw_instances_desc all = {.count = 2,
                             .position = f,
                             .rotation_xyzw = f,
                             .scale = f,
                             .matrix = f,
                             .color = b,
                             .uv_offset = f,
                             .visible = b,
                             .label = u,
                             .parameters = f,
                             .scalar = f};
    rw_instances set = rw_instances_create(client, &all);
    rw_instances_update(client, set,
                        &(rw_instances_desc){.count = 2, .first = 5, .resize = true, .scale = f});
    rw_instances_update(client, set, &(rw_instances_desc){.count = 1, .index = u, .visible = b});
    rw_instances_reset(client, set, 2 * RW_INSTANCES_SCALAR - 1);
    rw_instances_resize(client, set, 0);
    rw_instances_remove(client, set, 3, 4);
    rw_instances_remove_listed(client, set, u, 2);
    assert_sent(
        client,
        ("instances.create {id: 1, count: 2, position: <24>, rotation_xyzw: <32>, scale: <24>, "
         "matrix: <96>, color: <8>, uv_offset: <16>, visible: <2>, label: <8>, parameters: <32>, "
         "scalar: <8>}"),
        "instances.update {id: 1, count: 7, first: 5, scale: <24>}",
        "instances.update {id: 1, index: <4>, visible: <1>}",
        ("instances.update {id: 1, position: nil, rotation_xyzw: nil, scale: nil, matrix: nil, "
         "color: nil, uv_offset: nil, visible: nil, label: nil, parameters: nil, scalar: nil}"),
        "instances.update {id: 1, count: 0}", "instances.remove {id: 1, first: 3, count: 4}",
        "instances.remove {id: 1, index: <8>}");
}

TEST(a_node_update_sends_just_the_fields_named) {
    rw_client *client = *state;
    rw_node_desc all = {.name = "arm",
                        .parent = {9},
                        .position = {6378137.001, 2, 3},
                        .rotation = {0, 0, 1, 0},
                        .scale = {4, 5, 6},
                        .mesh = {8},
                        .skin = {7},
                        .instances = {6},
                        .color = rw_rgb(0, 1, 0),
                        .label = 5,
                        .hidden = true};
    rw_node node = rw_node_create(client, &all);
    rw_node_update(client, node, RW_NODE_LABEL, &all);
    rw_node_update(client, node, 2 * RW_NODE_HIDDEN - 1, NULL);
    rw_node_reset(client, node, RW_NODE_SCALE | RW_NODE_LABEL | RW_NODE_HIDDEN);
    assert_sent(
        client,
        ("node.create {id: 1, name: arm, parent: 9, position: [6378137.001 2 3], rotation_xyzw: "
         "[0 0 1 0], scale: [4 5 6], mesh: 8, skin: 7, instances: 6, color: [0 1 0 1], label: 5, "
         "visible: false}"),
        "node.update {id: 1, label: 5}",
        ("node.update {id: 1, name: nil, parent: nil, position: [0 0 0], rotation_xyzw: [0 0 0 0], "
         "scale: [0 0 0], matrix: nil, mesh: nil, skin: nil, instances: nil, color: nil, label: 0, "
         "visible: true}"),
        "node.update {id: 1, scale: nil, label: nil, visible: nil}");
}

TEST(a_camera_looks_at_the_origin_unless_it_is_rotated) {
    rw_client *client = *state;
    rw_camera_desc aimed = {.name = "eye",
                            .parent = {9},
                            .position = {1, 2, 3},
                            .up = {0, 1, 0},
                            .fov_y_degrees = 60,
                            .near_clip = 0.5,
                            .far_clip = 99};
    rw_camera camera = rw_camera_create(client, &aimed);
    rw_camera_create(client, &(rw_camera_desc){.position = {1, 2, 3}, .rotation = {1, 0, 0, 0}});
    rw_camera_create(client, &(rw_camera_desc){.position = {1, 2, 3}, .axes = RW_AXES_OPENCV});
    rw_camera_update(client, camera, RW_CAMERA_PARENT | RW_CAMERA_POSITION | RW_CAMERA_AXES, NULL);
    rw_camera_reset(client, camera, RW_CAMERA_FAR_CLIP);
    assert_sent(
        client,
        ("camera.create {id: 1, name: eye, parent: 9, position: [1 2 3], target: [0 0 0], up: "
         "[0 1 0], fov_y_degrees: 60, near: 0.5, far: 99}"),
        "camera.create {id: 2, position: [1 2 3], rotation_xyzw: [1 0 0 0]}",
        "camera.create {id: 3, position: [1 2 3], axes: opencv}",
        "camera.update {id: 1, parent: nil, position: [0 0 0], axes: opengl}",
        "camera.update {id: 1, far: nil}");
}

TEST(single_poses_gather_into_columns_in_order) {
    rw_client *client = *state;
    rw_node a = rw_node_create(client, NULL), b = rw_node_create(client, NULL);
    rw_node_pose(client, b, (rw_vec3){1, 2, 3}, (rw_quat){4, 5, 6, 7});
    rw_node_pose(client, a, (rw_vec3){8, 9, 10}, NO_TURN);
    rw_node_destroy(client, b);
    rw_node_pose(client, a, (rw_vec3){0}, NO_TURN);
    rw_set_time(client, 0.25);
    rw_commit_wait(client, NULL);
    assert_sent(client, "node.create {id: 1}", "node.create {id: 2}",
                "node.poses {ids: <8>, position: <24>, rotation_xyzw: <32>}", "destroy {id: 2}",
                "node.poses {ids: <4>, position: <12>, rotation_xyzw: <16>}",
                "commit {time: 0.25}");
    assert_memory_equal(mock_bin(&mock, 3, "ids").ptr, ((uint32_t[]){2, 1}), 8);
    assert_memory_equal(mock_bin(&mock, 3, "position").ptr, ((float[]){1, 2, 3, 8, 9, 10}), 24);
    assert_memory_equal(mock_bin(&mock, 3, "rotation_xyzw").ptr,
                        ((float[]){4, 5, 6, 7, 0, 0, 0, 1}), 32);
}

/* Between 4096 and 8192, floats lie 0.49 mm apart. */
TEST(positions_widen_only_when_floats_would_lose_a_tenth_of_a_millimetre) {
    rw_client *client = *state;
    rw_node node = rw_node_create(client, NULL);
    rw_node_pose(client, node, (rw_vec3){5000.00009, 0, 0}, NO_TURN);
    rw_flush(client);
    rw_node_pose(client, node, (rw_vec3){1, 2, 3}, NO_TURN);
    rw_node_pose(client, node, (rw_vec3){0, 5000.00011, 0}, NO_TURN);
    rw_flush(client);
    rw_node_pose(client, node, (rw_vec3){1e7, 0, 0}, NO_TURN);
    assert_sent(client, "node.create {id: 1}",
                "node.poses {ids: <4>, position: <12>, rotation_xyzw: <16>}",
                "node.poses {ids: <8>, position_f64: <48>, rotation_xyzw: <32>}",
                "node.poses {ids: <4>, position: <12>, rotation_xyzw: <16>}");
    assert_memory_equal(mock_bin(&mock, 3, "position_f64").ptr,
                        ((double[]){1, 2, 3, 0, 5000.00011, 0}), 48);
}

TEST(a_pose_costs_little_over_32_bytes) {
    rw_client *client = *state;
    rw_node node = rw_node_create(client, NULL);
    rw_flush(client);
    uint64_t before = rw_client_traffic(client)->bytes_sent;
    for (int i = 0; i < 10000; i++) rw_node_pose(client, node, (rw_vec3){0.01 * i, 0, 0}, NO_TURN);
    rw_commit(client);
    assert_in_range(rw_client_traffic(client)->bytes_sent - before, 320000, 320500);
    must_disconnect(client);
}

TEST(large_data_may_be_reused_as_soon_as_the_call_returns) {
    static uint8_t data[900000], expected[sizeof data];
    for (size_t i = 0; i < sizeof data; i++) data[i] = expected[i] = (uint8_t)(i % 251);
    rw_buffer_replace(*state, (rw_buffer){1}, RW_BYTES(data));
    memset(data, 0, sizeof data);
    assert_sent(*state, "buffer.update {id: 1, data: <900000>, discard: true}");
    assert_memory_equal(mock_bin(&mock, 1, "data").ptr, expected, sizeof expected);
}

TEST(a_call_that_the_library_refuses_sends_nothing_and_is_kept) {
    rw_client *client = *state;
    static char too_long[1 << 20];
    rw_node node = rw_node_create(client, NULL);
    assert_status(rw_buffer_replace(client, (rw_buffer){7}, RW_BYTES(too_long)), RW_ERR_LIMIT);
    assert_contains(rw_last_error(client)->message, "limit of 1048576 bytes");
    assert_int_equal(rw_last_error(client)->id, 7);
    assert_status(
        rw_node_poses(client, &(rw_poses_desc){.count = SIZE_MAX / 4 + 2, .nodes = &node}),
        RW_ERR_LIMIT);
    assert_int_equal(rw_buffer_create(client, &(rw_buffer_desc){.data.size = 4}).id, 0);
    assert_contains(rw_last_error(client)->message, "data is NULL");
    assert_int_equal(rw_mesh_create(client, &(rw_mesh_desc){.uv[7].reserved[0] = 1}).id, 0);
    assert_int_equal(rw_skin_create(client, &(rw_skin_desc){.colormap.reserved[1] = 1}).id, 0);
    assert_int_equal(rw_shader_create(client, &(rw_shader_desc){.uniforms[3].reserved[0] = 1}).id,
                     0);
    assert_int_equal(rw_camera_create(client, &(rw_camera_desc){.intrinsics.reserved[0] = 1}).id,
                     0);
    assert_int_equal(rw_node_create(client, &(rw_node_desc){.reserved[9] = 1}).id, 0);
    assert_status(rw_last_error(client)->code, RW_ERR_UNSUPPORTED);
    assert_status(rw_node_update(client, node, 1u << 20, NULL), RW_ERR_BAD_ARGUMENT);
    assert_status(rw_set_time(client, NAN), RW_ERR_BAD_ARGUMENT);
    assert_status(rw_destroy(client, 0), RW_OK);

    rw_errors errors;
    assert_status(rw_take_errors(client, &errors), RW_ERR_LIMIT);
    assert_int_equal(errors.count, 9);
    assert_string_equal(errors.items[8].command, "node.update");
    rw_commit_wait(client, NULL);
    assert_sent(client, "node.create {id: 1}", "commit {}");
}

#define wire_test(test) cmocka_unit_test_setup_teardown(test, open_client, close_mock)

int main(void) {
    const struct CMUnitTest tests[] = {
        wire_test(a_client_is_named_after_its_program),
        cmocka_unit_test_teardown(hello_carries_every_option, close_mock),
        wire_test(the_mock_ends_though_its_client_stays_or_never_comes),
        wire_test(defaults_are_left_to_the_server),
        wire_test(any_colour_can_be_said),
        wire_test(buffers_and_meshes_carry_every_field),
        wire_test(textures_and_skins_carry_every_field),
        wire_test(materials_and_stages_carry_every_field),
        wire_test(lights_and_marks_carry_every_field),
        wire_test(instance_sets_carry_every_column),
        wire_test(a_node_update_sends_just_the_fields_named),
        wire_test(a_camera_looks_at_the_origin_unless_it_is_rotated),
        wire_test(single_poses_gather_into_columns_in_order),
        wire_test(positions_widen_only_when_floats_would_lose_a_tenth_of_a_millimetre),
        wire_test(a_pose_costs_little_over_32_bytes),
        wire_test(large_data_may_be_reused_as_soon_as_the_call_returns),
        wire_test(a_call_that_the_library_refuses_sends_nothing_and_is_kept),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
