#include "tests/bench/menagerie.h"

#include <stdio.h>
#include <stdlib.h>

static uint32_t keep(menagerie *scene, uint32_t id) {
    if (!id) bench_fail("%s", rw_last_error(scene->client)->message);
    bench_need_memory(array_push(&scene->ids, id));
    return id;
}

/* Creates an object of that kind from the fields of its descriptor. */
#define MAKE(kind, ...)                                                                            \
    (rw_##kind) {                                                                                  \
        keep(scene, rw_##kind##_create(scene->client, &(rw_##kind##_desc){__VA_ARGS__}).id)        \
    }

/* Within a metre of the origin. */
static float *scatter(size_t count, size_t serial) {
    float *points = bench_allocate(count, 3 * sizeof(float));
    unsigned short seed[3] = {0, (unsigned short)serial, (unsigned short)(serial >> 16)};
    for (size_t i = 0; i < 3 * count; i++) points[i] = (float)(2 * erand48(seed) - 1);
    return points;
}

static void add_geometry(menagerie *scene, rw_node root, const float *points, size_t count) {
    static const uint32_t CORNERS[] = {0, 1, 2, 2, 1, 3};
    rw_bytes bytes = {points, count * 3 * sizeof *points};
    rw_buffer fixed = MAKE(buffer, .data = bytes);
    rw_buffer trail = MAKE(buffer, .data = {points, 48}, .dynamic = true);
    rw_buffer corners = MAKE(buffer, .kind = RW_INDEX_BUFFER, .data = RW_BYTES(CORNERS));
    rw_mesh meshes[] = {MAKE(mesh, .primitive = RW_POINTS, .position = {fixed}),
                        MAKE(mesh, .primitive = RW_LINE_STRIP, .position = {trail}),
                        MAKE(mesh, .position = {fixed}, .indices = corners)};
    for (size_t i = 0; i < COUNT_OF(meshes); i++)
        rw_node_create(scene->client, &(rw_node_desc){.parent = root, .mesh = meshes[i]});
    rw_buffer_append(scene->client, trail, (rw_bytes){points, 120}, 0);

    rw_mesh speck = MAKE(mesh, .shape = RW_SHAPE_PYRAMID, .size = {0.05, 0.05, 0.05});
    rw_instances set = MAKE(instances, .count = count / 16, .position = points);
    rw_lod lod = MAKE(lod, .levels = {{.distance = 9, .keep = 0.5}});
    (void)MAKE(node, .mesh = speck, .instances = set, .lod = lod);
    rw_instances_remove(scene->client, set, 1, 2);
    rw_draw(scene->client, &(rw_node_desc){.mesh = speck});
}

static void add_skins(menagerie *scene, rw_node root, const float *noise, size_t serial) {
    uint32_t side = 8 + 8 * (uint32_t)scene->variant;
    rw_texture texture = MAKE(texture, side, side, .data = {noise, (size_t)4 * side * side});
    rw_shader shader = {0};
    if (!scene->variant)
        shader = MAKE(shader, .surface = "void surface(inout Surface s) { s.color.g = 0.5; }");
    rw_skin skins[] = {MAKE(skin, .stages = {{texture}}, .power = 1.0 + serial, .sway = 0.1),
                       MAKE(skin, .blend = RW_BLEND_ALPHA, .shader = shader)};
    rw_mesh ball = MAKE(mesh, .shape = RW_SHAPE_SPHERE, .segments = 8 + (uint32_t)scene->variant);
    for (size_t i = 0; i < COUNT_OF(skins); i++)
        rw_node_create(scene->client,
                       &(rw_node_desc){.parent = root, .mesh = ball, .skin = skins[i]});
    rw_wind_update(scene->client, RW_WIND_STRENGTH, &(rw_wind_desc){.strength = 1});
    (void)MAKE(light, .kind = RW_DIRECTIONAL_LIGHT, .shadow_resolution = 64 << scene->variant % 2);
    (void)MAKE(light, .kind = RW_POINT_LIGHT, .position = {0, 0, 3});
}

static void add_writing(menagerie *scene, size_t serial) {
    char words[32];
    snprintf(words, sizeof words, "%08zu", serial);
    rw_text_desc text = {.text = words, .size = 0.3, .size_unit = RW_METRES};
    (void)MAKE(node, .name = words, .mesh = {keep(scene, rw_text_create(scene->client, &text).id)});
    rw_colorbar_desc bar = {.colormap = {RW_PALETTE_TURBO, 0, 1}, .title = words, .height = 20};
    (void)MAKE(node, .mesh = {keep(scene, rw_colorbar_create(scene->client, &bar).id)});
    snprintf(scene->control, sizeof scene->control, "%s", words);
    rw_control_declare(scene->client, &(rw_control_desc){.name = scene->control});
}

/* A triangle on one bone, which has a joint and a clip. */
static void add_figure(menagerie *scene, const float *points) {
    static const uint8_t BONES[3][4], WEIGHTS[3][4] = {{255}, {255}, {255}};
    static const float TIMES[] = {0, 1};
    rw_client *draft = rw_draft_create(NULL);
    bench_need_memory(draft);
    rw_mesh_desc triangle = {
        .position = {rw_buffer_create(draft, &(rw_buffer_desc){.data = {points, 36}})},
        .bones = {rw_buffer_create(draft, &(rw_buffer_desc){.data = RW_BYTES(BONES)}),
                  RW_FORMAT_U8X4},
        .weights = {rw_buffer_create(draft, &(rw_buffer_desc){.data = RW_BYTES(WEIGHTS)}),
                    RW_FORMAT_U8X4}};
    rw_node bone =
        rw_node_create(draft, &(rw_node_desc){"bone", .joint = &(rw_joint){.name = "hinge"}});
    rw_node_create(draft, &(rw_node_desc){.mesh = rw_mesh_create(draft, &triangle),
                                          .skeleton = &(rw_skeleton){1, .bones = &bone}});
    rw_channel drift = {bone, .key_count = COUNT_OF(TIMES), TIMES, points};
    rw_clip_create(draft, &(rw_clip_desc){.channels = &drift, .channel_count = 1});
    rw_bytes data;
    bench_check(draft, rw_draft_view(draft, &data));
    rw_node copy = MAKE(node, .prefab = {keep(scene, rw_prefab_create(scene->client, data).id)});
    rw_draft_destroy(draft);

    rw_animation_play(scene->client, copy, &(rw_animation_desc){0});
    drift.node = rw_node_bind(scene->client, copy, "bone");
    (void)MAKE(clip, .channels = &drift, .channel_count = 1);
}

menagerie menagerie_create(rw_client *client, size_t variant, size_t serial) {
    menagerie made = {client, .variant = variant}, *scene = &made;
    size_t count = 2000 + 3000 * variant;
    float *points = scatter(count, serial);
    rw_node root = MAKE(node, .name = "root");
    add_geometry(scene, root, points, count);
    add_skins(scene, root, points, serial);
    add_writing(scene, serial);
    add_figure(scene, points);
    free(points);
    made.marker = MAKE(node, .position = {0, 0, 4}, .mesh = MAKE(mesh, .shape = RW_SHAPE_BOX));
    made.camera = MAKE(camera, .position = {0, 0, 10}, .target = {0, 0, 4});
    bench_commit_wait(client);
    return made;
}

static void expect_marker(const menagerie *scene, uint32_t label) {
    if (label != scene->marker.id)
        bench_fail("wrong picture: it shows node %u, not node %u", label, scene->marker.id);
}

void menagerie_look(const menagerie *scene) {
    rw_client *client = scene->client;
    uint32_t variant = (uint32_t)scene->variant;
    rw_render_desc shot = {scene->camera, .width = 64 + 40 * variant, .height = 48 + 24 * variant,
                           .planes = RW_PLANE_COLOR | RW_PLANE_LABEL | RW_PLANE_DEPTH,
                           .samples = variant % 4 == 1 ? 4 : 1};
    const rw_picture *picture = bench_render(client, &shot);
    expect_marker(scene, picture->label[shot.height / 2 * shot.width + shot.width / 2]);
    rw_picture_release(client, picture);

    rw_render_desc views[2] = {{.width = 16, .height = 16}, {.width = 16, .height = 16}};
    shot = (rw_render_desc){scene->camera, .planes = RW_PLANE_LABEL, .views = views,
                            .view_count = COUNT_OF(views)};
    picture = bench_render(client, &shot);
    expect_marker(scene, picture->views[1]->label[8 * 16 + 8]);
    rw_picture_release(client, picture);

    rw_hit hit;
    rw_ray_desc down = {.origin = {0, 0, 10}, .direction = {0, 0, -1}};
    bench_check(client, rw_raycast(client, &down, &hit));
    expect_marker(scene, hit.label);
}

void menagerie_empty(menagerie *scene) {
    array_each(id, &scene->ids) rw_destroy(scene->client, *id);
    rw_control_remove(scene->client, scene->control);
    bench_commit_wait(scene->client);
    menagerie_deinit(scene);
}

void menagerie_deinit(menagerie *scene) {
    array_deinit(&scene->ids);
}
