/* Textures, skins, shaders, marks, lights and wind, as a real server draws them. */
#include "tests/client/stage.h"

static const rw_vec3 FILLS_THE_VIEW = {8, 8, 1};

static rw_texture plain_texture(stage *s, uint8_t r, uint8_t g, uint8_t b) {
    uint8_t rgb[] = {r, g, b};
    return rw_texture_create(s->client,
                             &(rw_texture_desc){1, 1, RW_TEXTURE_RGB8, .data = RW_BYTES(rgb)});
}

/* Covers the view with a square in a new skin. */
static rw_skin cover(stage *s, const rw_skin_desc *desc) {
    rw_skin skin = rw_skin_create(s->client, desc);
    stage_add(s, (rw_node_desc){.skin = skin, .scale = FILLS_THE_VIEW});
    return skin;
}

static uint32_t look_at(stage *s, double x, double y) {
    stage_look(s);
    return color_at(s, x, y);
}

/* The light that leaves a point of a grey surface. */
static double linear_at(stage *s, double x, double y) {
    double level = (look_at(s, x, y) & 0xFF) / 255.0;
    return level <= 0.04045 ? level / 12.92 : pow((level + 0.055) / 1.055, 2.4);
}

TEST(a_texture_is_rewritten_whole_or_by_rectangle) {
    stage *s = *state;
    rw_texture texture = rw_texture_create(
        s->client, &(rw_texture_desc){.width = 4, .height = 2, .format = RW_TEXTURE_GREY8});
    cover(s, &(rw_skin_desc){.unlit = true, .stages = {{texture, .filter = RW_FILTER_NEAREST}}});
    assert_int_equal(look_at(s, 0, 0), BLACK);

    uint8_t all[8] = {1, 2, 3, 4, 5, 6, 7, 8}, part[2] = {255, 255};
    rw_texture_update(s->client, texture, NULL, RW_BYTES(all));
    rw_texture_update(s->client, texture, &(rw_rectangle){1, 1, 2, 1}, RW_BYTES(part));
    assert_int_equal(look_at(s, -1, -2), WHITE);
    assert_int_equal(color_at(s, 3, -2), 0x080808);
    assert_int_equal(count_color(s->picture, WHITE), 16 * PIXELS_A_SQUARE_METRE);
}

TEST(a_skin_changes_in_just_the_fields_named) {
    stage *s = *state;
    rw_skin_desc desc = {.color = rw_rgb(1, 0, 1),
                         .unlit = true,
                         .stages[0] = {plain_texture(s, 0x40, 0x40, 0x80)},
                         .stages[7] = {plain_texture(s, 0, 0x20, 0), RW_MODE_GLOW}};
    rw_skin skin = cover(s, &desc);
    assert_int_equal(look_at(s, 0, 0), 0x402080);

    desc.stages[0].transparent = true;
    desc.color = rw_rgb(0, 0, 0);
    rw_skin_update(s->client, skin, RW_SKIN_STAGES, &desc);
    assert_int_equal(look_at(s, 0, 0), 0xFF20FF);

    rw_skin_update(s->client, skin, RW_SKIN_BLEND | RW_SKIN_COLOR | RW_SKIN_STAGES,
                   &(rw_skin_desc){.color = rw_rgba(1, 0, 0, 0.2f), .blend = RW_BLEND_ALPHA});
    assert_int_equal(look_at(s, 0, 0), 0x330000);

    rw_skin_reset(s->client, skin, RW_SKIN_COLOR);
    assert_int_equal(look_at(s, 0, 0), WHITE);
}

TEST(scalars_on_instances_vertices_and_texels_go_through_the_colour_map) {
    stage *s = *state;
    rw_skin_desc desc = {
        .unlit = true, .size = 8, .colormap = {RW_PALETTE_GREY, -1, 0, rw_rgb(1, 0, 0)}};
    rw_skin skin = rw_skin_create(s->client, &desc);
    rw_instances_desc rows = {
        .count = 2, .position = (float[]){-3, 3, 0, -1, 3, 0}, .scalar = (float[]){0, NAN}};
    stage_add(s, (rw_node_desc){.skin = skin, .instances = rw_instances_create(s->client, &rows)});

    float position[] = {2, 2, 0}, scalar[] = {-0.8f};
    rw_mesh_desc point = {.primitive = RW_POINTS,
                          .position.buffer = stage_buffer(s, RW_BYTES(position)),
                          .scalar.buffer = stage_buffer(s, RW_BYTES(scalar))};
    stage_add(s, (rw_node_desc){.skin = skin, .mesh = rw_mesh_create(s->client, &point)});

    desc.stages[0].texture = rw_texture_create(
        s->client, &(rw_texture_desc){1, 1, RW_TEXTURE_F32, .data = RW_BYTES(scalar)});
    stage_add(s, (rw_node_desc){.skin = rw_skin_create(s->client, &desc)});

    assert_int_equal(look_at(s, -3, 3), WHITE);
    assert_int_equal(color_at(s, -1, 3), RED);
    assert_int_equal(color_at(s, 2, 2), 0x333333);
    assert_int_equal(color_at(s, 0, 0), 0x333333);
    assert_int_equal(covered(s), 4 * PIXELS_A_SQUARE_METRE);
}

TEST(a_trail_keeps_its_latest_points) {
    stage *s = *state;
    rw_buffer trail = rw_buffer_create(s->client, NULL);
    rw_skin_desc squares = {.size = 1, .size_unit = RW_METRES};
    rw_mesh_desc points = {.primitive = RW_POINTS, .position.buffer = trail};
    stage_add(s, (rw_node_desc){.mesh = rw_mesh_create(s->client, &points),
                                .skin = rw_skin_create(s->client, &squares)});
    for (int x = -3; x <= 3; x += 2) {
        float point[] = {x, 0, 0};
        rw_buffer_append(s->client, trail, RW_BYTES(point), 2 * sizeof point);
    }
    assert_int_equal(look_at(s, 1, 0), WHITE);
    assert_int_equal(color_at(s, 3, 0), WHITE);
    assert_int_equal(covered(s), 2 * PIXELS_A_SQUARE_METRE);
}

TEST(a_frustum_takes_a_cameras_lens) {
    stage *s = *state;
    rw_camera camera = rw_camera_create(s->client, &(rw_camera_desc){.fov_y_degrees = 90});
    rw_mesh_desc frustum = {.shape = RW_SHAPE_FRUSTUM, .size = {1, 1, 2}, .camera = camera};
    rw_node node = stage_add(s, (rw_node_desc){.mesh = rw_mesh_create(s->client, &frustum)});
    stage_look(s);
    assert_true(covered(s) > 0);
    rw_bounds bounds;
    assert_ok(s->client, rw_node_bounds(s->client, rw_ref_id(node.id), &bounds));
    assert_near(bounds.min.y, -2, 1e-4);
    assert_near(bounds.min.z, -2, 1e-4);
}

TEST(text_is_shown_changed_and_reset) {
    stage *s = *state;
    rw_text_desc desc = {.text = "é", .anchor = RW_ANCHOR_TOP_LEFT, .background = rw_rgb(0, 0, 1)};
    rw_mesh text = rw_text_create(s->client, &desc);
    rw_node_create(s->client, &(rw_node_desc){.mesh = text});
    assert_int_equal(look_at(s, 0.1, -0.1), BLUE);
    assert_int_equal(color_at(s, -0.1, 0.1), BLACK);
    size_t plate = covered(s);
    assert_true(count_color(s->picture, BLUE) < plate);

    rw_text_update(s->client, text, RW_TEXT_TEXT, &(rw_text_desc){.text = "ééé"});
    stage_look(s);
    assert_in_range(covered(s), plate + 1, 3 * plate);

    rw_text_reset(s->client, text, RW_TEXT_BACKGROUND);
    stage_look(s);
    assert_true(covered(s) > 0);
    assert_int_equal(count_color(s->picture, BLUE), 0);
}

TEST(a_colour_bar_shows_its_palette_with_writing) {
    stage *s = *state;
    rw_colorbar_desc desc = {
        .colormap.palette = RW_PALETTE_TURBO, .height = 30, .color = rw_rgb(1, 0, 1)};
    rw_draw(s->client, &(rw_node_desc){.mesh = rw_colorbar_create(s->client, &desc),
                                       .position = {0.5, 0.5, 0}});
    stage_look(s);
    size_t green = 0, magenta = 0;
    for (size_t i = 0; i < (size_t)STAGE_SIDE * STAGE_SIDE; i++) {
        const uint8_t *rgb = s->picture->color + 4 * i;
        green += rgb[1] > 245 && rgb[0] < 200;
        magenta += rgb[0] > 100 && rgb[0] == rgb[2] && !rgb[1];
    }
    assert_true(green > 0 && magenta > 0);
}

TEST(lights_are_created_changed_and_destroyed) {
    stage *s = *state;
    cover(s, NULL);
    rw_light sun =
        rw_light_create(s->client, &(rw_light_desc){.direction = {3, 0, -4}, .intensity = 0.5});
    assert_near(linear_at(s, 0, 0), 0.4, 0.01);
    rw_light_reset(s->client, sun, RW_LIGHT_DIRECTION);
    assert_near(linear_at(s, 0, 0), 0.5, 0.01);
    rw_light_update(s->client, sun, RW_LIGHT_INTENSITY, NULL);
    assert_int_equal(look_at(s, 0, 0), BLACK);

    rw_node arm = rw_node_create(s->client, &(rw_node_desc){.position = {2, 0, 0}});
    rw_light_desc spot = {.kind = RW_SPOT_LIGHT,
                          .parent = arm,
                          .position = {0, 0, 2},
                          .inner_degrees = 20,
                          .outer_degrees = 30};
    rw_light lamp = rw_light_create(s->client, &spot);
    assert_near(linear_at(s, 2, 0), 0.25, 0.01);
    assert_int_equal(color_at(s, 0.5, 0), BLACK);

    rw_light_destroy(s->client, sun);
    rw_light_destroy(s->client, lamp);
    assert_int_equal(look_at(s, 0, 0), WHITE); /* the headlight */
}

TEST(a_shadow_falls_until_it_is_turned_off) {
    stage *s = *state;
    cover(s, NULL);
    stage_add(s, (rw_node_desc){.position = {0, 0, 2}});
    rw_light sun = rw_light_create(s->client, &(rw_light_desc){.direction = {1, 0, -1}});
    assert_int_equal(look_at(s, 2, 0), BLACK);
    rw_light_update(s->client, sun, RW_LIGHT_NO_SHADOWS, &(rw_light_desc){.no_shadows = true});
    assert_near(linear_at(s, 2, 0), sqrt(0.5), 0.01);
}

TEST(the_wind_bends_a_swaying_skin) {
    stage *s = *state;
    float tip[] = {0, 0, 1};
    rw_mesh_desc point = {.primitive = RW_POINTS,
                          .position.buffer = stage_buffer(s, RW_BYTES(tip))};
    stage_add(
        s, (rw_node_desc){.mesh = rw_mesh_create(s->client, &point),
                          .skin = rw_skin_create(s->client, &(rw_skin_desc){.size = 4, .sway = 1}),
                          .position = {0, 0, -1}});
    rw_wind_update(s->client, RW_WIND_STRENGTH | RW_WIND_DIRECTION | RW_WIND_FREQUENCY,
                   &(rw_wind_desc){.strength = 2, .direction = {0, 5, 0}, .frequency = 0.25});
    rw_set_time(s->client, 1);
    assert_int_equal(look_at(s, 0, 2), WHITE);
    rw_wind_reset(s->client, RW_WIND_DIRECTION);
    assert_int_equal(look_at(s, 2, 0), WHITE);
    rw_wind_update(s->client, RW_WIND_STRENGTH, NULL);
    assert_int_equal(look_at(s, 0, 0), WHITE);
}

TEST(a_shader_reads_its_uniforms) {
    stage *s = *state;
    assert_true(rw_server(s->client)->capabilities & RW_CAN_SHADERS);
    rw_shader_desc desc = {
        .vertex = "void vertex(inout Vertex v) { v.position.x += shift; }",
        .surface = "void surface(inout Surface s) { s.color.rgb = tint; }",
        .uniforms = {{"shift", RW_UNIFORM_FLOAT, {2}}, {"tint", RW_UNIFORM_VEC3, {1, 0, 0}}},
        .reach = 2,
    };
    rw_shader shader = rw_shader_create(s->client, &desc);
    rw_skin skin = rw_skin_create(s->client, &(rw_skin_desc){.unlit = true, .shader = shader});
    rw_shader_destroy(s->client, shader);
    stage_add(s, (rw_node_desc){.skin = skin});
    assert_int_equal(look_at(s, 2, 0), RED);

    rw_skin_update(s->client, skin, RW_SKIN_UNIFORMS,
                   &(rw_skin_desc){.uniforms = {{"tint", .value = {0, 1, 0}}}});
    assert_int_equal(look_at(s, 2, 0), GREEN);
}

TEST(a_shader_that_does_not_compile_gives_the_log) {
    stage *s = *state;
    rw_shader_create(
        s->client,
        &(rw_shader_desc){
            .surface =
                "void surface(inout Surface s) {\n s.color = first;\n s.color = second;\n}"});
    assert_status(rw_commit_wait(s->client, NULL), RW_ERR_RENDERER);
    assert_contains(rw_last_error(s->client)->message, "first");
    assert_contains(rw_last_error(s->client)->message, "second");
}

TEST(the_report_counts_equal_textures_once) {
    stage *s = *state;
    rw_report before, after;
    stage_look(s);
    assert_ok(s->client, rw_query_stats(s->client, RW_ALL_WORLDS, &before));
    for (int i = 0; i < 3; i++) plain_texture(s, 9, 8, 7);
    stage_look(s);
    assert_ok(s->client, rw_query_stats(s->client, RW_ALL_WORLDS, &after));
    assert_int_equal(after.stored_textures - before.stored_textures, 1);
    assert_int_equal(after.shared_bytes - before.shared_bytes, 6);
    assert_int_equal(rw_server(s->client)->limits.lights, 16);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        stage_test(the_report_counts_equal_textures_once),
        stage_test(a_texture_is_rewritten_whole_or_by_rectangle),
        stage_test(a_skin_changes_in_just_the_fields_named),
        stage_test(scalars_on_instances_vertices_and_texels_go_through_the_colour_map),
        stage_test(a_trail_keeps_its_latest_points),
        stage_test(a_frustum_takes_a_cameras_lens),
        stage_test(text_is_shown_changed_and_reset),
        stage_test(a_colour_bar_shows_its_palette_with_writing),
        stage_test(lights_are_created_changed_and_destroyed),
        stage_test(a_shadow_falls_until_it_is_turned_off),
        stage_test(the_wind_bends_a_swaying_skin),
        stage_test(a_shader_reads_its_uniforms),
        stage_test(a_shader_that_does_not_compile_gives_the_log),
    };
    return stage_run(tests);
}
