/* A live client behind a frozen link must end with the scene of a plain one that did the same. */
#include "base/array.h"
#include "tests/client/relay.h"
#include "tests/client/stage.h"

#include <stdlib.h>

enum { NODES = 12, MOST_ROWS = 8, MOST_TRIANGLES = 4, TEXTURE_SIDE = 4 };

/* One of two clients that are given the same choices. */
typedef struct {
    stage s;
    unsigned seed;
    double time;
    rw_node nodes[NODES], player, played, hinge;
    rw_instances set;
    rw_buffer corners;
    rw_texture texture;
    rw_camera camera;
    rw_clip clip;
} actor;

static unsigned below(actor *a, unsigned bound) {
    return (unsigned)rand_r(&a->seed) / 16 % bound;
}

static float coordinate(actor *a) {
    return below(a, 600) / 100.0f - 3;
}

static rw_vec3 place(actor *a) {
    rw_vec3 p;
    p.x = coordinate(a), p.y = coordinate(a), p.z = coordinate(a) / 4;
    return p;
}

static rw_quat turn(actor *a) {
    return (rw_quat){0, 0, coordinate(a), 1};
}

/* Now and then with a number that the server will refuse. */
static void fill(actor *a, float *values, size_t count) {
    for (size_t i = 0; i < count; i++) values[i] = coordinate(a);
    if (count && !below(a, 12)) values[below(a, count)] = NAN;
}

static void fill_bytes(actor *a, uint8_t *bytes, size_t count) {
    for (size_t i = 0; i < count; i++) bytes[i] = i % 4 == 3 ? 255 : below(a, 256);
}

static rw_node any_node(actor *a) {
    return a->nodes[below(a, NODES)];
}

static void pose_some(actor *a) {
    rw_node nodes[MOST_ROWS];
    float position[3 * MOST_ROWS], rotation[4 * MOST_ROWS] = {0};
    size_t count = below(a, MOST_ROWS + 1);
    unsigned fields = 1 + below(a, 3), in_order = below(a, 2);
    for (size_t i = 0; i < count; i++) {
        nodes[i] = in_order ? a->nodes[i] : any_node(a);
        rotation[4 * i + 2] = coordinate(a), rotation[4 * i + 3] = 1;
    }
    if (count && !below(a, 12)) nodes[0].id = a->set.id;
    fill(a, position, 3 * count);
    rw_node_poses(a->s.client, &(rw_poses_desc){count, nodes, fields & 1 ? position : NULL,
                                                .rotation_xyzw = fields & 2 ? rotation : NULL});
}

static void pose_one(actor *a) {
    rw_node node = any_node(a);
    rw_vec3 position = place(a);
    rw_node_update(a->s.client, node, RW_NODE_POSITION | RW_NODE_ROTATION,
                   &(rw_node_desc){.position = position, .rotation = turn(a)});
}

static void update_node(actor *a) {
    static const uint32_t FIELDS[] = {RW_NODE_POSITION, RW_NODE_ROTATION, RW_NODE_SCALE,
                                      RW_NODE_MATRIX,   RW_NODE_COLOR,    RW_NODE_HIDDEN,
                                      RW_NODE_LABEL};
    uint32_t fields = FIELDS[below(a, COUNT_OF(FIELDS))];
    fields |= FIELDS[below(a, COUNT_OF(FIELDS))];
    double matrix[16] = {[0] = 1, [10] = 1, [15] = 1};
    matrix[4] = coordinate(a), matrix[5] = below(a, 3), matrix[12] = coordinate(a);
    rw_node_desc desc = {.matrix = matrix};
    desc.position = place(a), desc.rotation = turn(a), desc.scale = (rw_vec3){1, below(a, 3), 1};
    desc.color = rw_rgb(1, below(a, 5) / 4.0f, 0), desc.hidden = !below(a, 4);
    desc.label = below(a, 100);
    rw_node node = any_node(a);
    if (below(a, 8))
        rw_node_update(a->s.client, node, fields, &desc);
    else
        rw_node_reset(a->s.client, node, fields);
}

/* Odd nodes hang from the one before, and go with it. Their handles stay in use for a while. */
static void remake_node(actor *a) {
    size_t i = below(a, NODES);
    rw_node pair[] = {a->nodes[(i + 2) % NODES], a->nodes[i | 1]};
    float position[6];
    for (int destroyed = 0; destroyed < 2; destroyed++) {
        if (destroyed) rw_node_destroy(a->s.client, a->nodes[i]);
        fill(a, position, COUNT_OF(position));
        rw_node_poses(a->s.client, &(rw_poses_desc){1 + destroyed, pair, .position = position});
    }
    for (size_t last = i | 1; i <= last; i++)
        a->nodes[i] =
            stage_add(&a->s, (rw_node_desc){.parent = i % 2 ? a->nodes[i - 1] : (rw_node){0},
                                            .position = place(a)});
}

static void update_instances(actor *a) {
    float position[3 * MOST_ROWS];
    uint8_t color[4 * MOST_ROWS];
    uint32_t index[MOST_ROWS];
    rw_instances_desc desc = {.count = below(a, MOST_ROWS + 1)};
    unsigned columns = 1 + below(a, 3), way = below(a, 4);
    for (size_t i = 0; i < desc.count; i++) index[i] = below(a, 6);
    fill_bytes(a, color, sizeof color);
    for (size_t i = 0; i < COUNT_OF(position); i++) position[i] = coordinate(a);
    if (way) fill(a, position, 3 * desc.count);
    desc.position = columns & 1 ? position : NULL;
    desc.color = columns & 2 ? color : NULL;
    desc.resize = way == 0;
    desc.index = way == 1 ? index : NULL;
    desc.first = way != 1 && !below(a, 4) ? below(a, 3) : 0;
    rw_instances_update(a->s.client, a->set, &desc);
}

/* The second is refused whole, and so must not replace the first. */
static void overreach_instances(actor *a) {
    float position[6];
    uint32_t index[] = {below(a, 3), 2 * MOST_ROWS};
    for (size_t count = 1; count <= 2; count++) {
        fill(a, position, COUNT_OF(position));
        rw_instances_update(a->s.client, a->set,
                            &(rw_instances_desc){count, position, .index = index});
    }
}

static void reshape_instances(actor *a) {
    switch (below(a, 4)) {
    case 0: rw_instances_remove(a->s.client, a->set, below(a, 4), 1); break;
    case 1: rw_instances_reset(a->s.client, a->set, RW_INSTANCES_COLOR); break;
    default: rw_instances_resize(a->s.client, a->set, below(a, MOST_ROWS + 1));
    }
}

static void update_buffer(actor *a) {
    float corners[9 * MOST_TRIANGLES];
    for (size_t i = 0; i < COUNT_OF(corners); i++) corners[i] = coordinate(a) / 2;
    rw_bytes data = {corners, (1 + below(a, MOST_TRIANGLES)) * sizeof(float[9])};
    switch (below(a, 4)) {
    case 0: rw_buffer_replace(a->s.client, a->corners, data); break;
    case 1: rw_buffer_append(a->s.client, a->corners, data, sizeof corners); break;
    default: rw_buffer_update(a->s.client, a->corners, below(a, 2) * sizeof(float[9]), data);
    }
}

/* The mesh is refused if the buffer is too short in this frame, and a square then is too. */
static void borrow_buffer(actor *a) {
    rw_mesh mesh =
        rw_mesh_create(a->s.client, &(rw_mesh_desc){.position.buffer = a->corners, .count = 9});
    rw_node witness = rw_node_create(a->s.client, &(rw_node_desc){.mesh = mesh});
    stage_add(&a->s, (rw_node_desc){.parent = witness, .position = place(a)});
    rw_node_reset(a->s.client, witness, RW_NODE_MESH);
    rw_commit(a->s.client);
    rw_mesh_destroy(a->s.client, mesh);
}

static void update_texture(actor *a) {
    uint8_t texels[4 * TEXTURE_SIDE * TEXTURE_SIDE];
    fill_bytes(a, texels, sizeof texels);
    unsigned x = below(a, 4);
    if (below(a, 2))
        rw_texture_update(a->s.client, a->texture, NULL, rw_bytes_view(texels, x ? 64 : 60));
    else
        rw_texture_update(a->s.client, a->texture, &(rw_rectangle){x, 1, 2, 2},
                          rw_bytes_view(texels, 16));
}

static void draw(actor *a) {
    rw_draw(a->s.client, &(rw_node_desc){.mesh = a->s.square, .position = place(a), .label = 7});
}

static void move_camera(actor *a) {
    rw_camera_update(a->s.client, a->camera, RW_CAMERA_POSITION,
                     &(rw_camera_desc){.position = {coordinate(a) / 8, 0, 12}});
}

static void bend(actor *a) {
    rw_joints_update(
        a->s.client,
        &(rw_joints_desc){.count = 1, .nodes = &a->hinge, .value = &(double){coordinate(a)}});
}

static void play(actor *a) {
    rw_animation_play(a->s.client, a->player, &(rw_animation_desc){.clip = a->clip});
}

static void act(actor *a) {
    static void (*const USUAL[])(actor *) = {pose_some,        pose_some,
                                             pose_one,         update_node,
                                             update_node,      update_instances,
                                             update_instances, update_instances,
                                             update_buffer,    update_buffer,
                                             update_texture,   draw,
                                             move_camera,      bend};
    static void (*const RARE[])(actor *) = {remake_node,        remake_node,   reshape_instances,
                                            reshape_instances,  borrow_buffer, play,
                                            overreach_instances};
    if (below(a, 12))
        USUAL[below(a, COUNT_OF(USUAL))](a);
    else
        RARE[below(a, COUNT_OF(RARE))](a);
}

static actor enter(rw_client *client, unsigned seed) {
    actor a = {stage_of(client), .seed = seed};
    for (size_t i = 0; i < NODES; i++)
        a.nodes[i] =
            stage_add(&a.s, (rw_node_desc){.parent = i % 2 ? a.nodes[i - 1] : (rw_node){0}});
    a.set = rw_instances_create(client, &(rw_instances_desc){.count = 6});
    stage_add(&a.s,
              (rw_node_desc){.instances = a.set, .position = {0, 0, 2}, .scale = {0.5, 0.5, 1}});

    a.corners = rw_buffer_create(client, &(rw_buffer_desc){.size = sizeof(float[18])});
    rw_mesh shards = rw_mesh_create(client, &(rw_mesh_desc){.position.buffer = a.corners});
    rw_skin both_sides = rw_skin_create(client, &(rw_skin_desc){.cull = RW_CULL_NONE});
    stage_add(&a.s, (rw_node_desc){.mesh = shards, .skin = both_sides, .position = {-2, 2, 3}});

    a.texture = rw_texture_create(client, &(rw_texture_desc){TEXTURE_SIDE, .height = TEXTURE_SIDE});
    rw_skin pictured =
        rw_skin_create(client, &(rw_skin_desc){.unlit = true, .stages = {{.texture = a.texture}}});
    stage_add(&a.s, (rw_node_desc){.skin = pictured, .position = {2, -2, 5}});

    a.hinge = stage_add(&a.s, (rw_node_desc){.position = {2, 2, 5}, .joint = &(rw_joint){0}});
    a.player = rw_node_create(client, NULL);
    a.played = stage_add(&a.s, (rw_node_desc){.parent = a.player});
    rw_channel slide = {.node = a.played,
                        .property = RW_PROPERTY_POSITION,
                        .key_count = 2,
                        .times = (float[]){0, 10},
                        .values = (float[]){-2, -2, 5, 0, -2, 5}};
    a.clip = rw_clip_create(client, &(rw_clip_desc){.channels = &slide, .channel_count = 1});
    a.camera = rw_camera_create(client, &(rw_camera_desc){.position = {0, 0, 12}});
    stage_commit(&a.s);
    return a;
}

static void run_frames(actor *a) {
    for (unsigned frames = 3 + below(a, 40); frames--;) {
        for (unsigned commands = below(a, 5); commands--;) act(a);
        if (below(a, 2)) rw_set_time(a->s.client, a->time += 0.25);
        assert_ok(a->s.client, rw_commit(a->s.client));
    }
}

static void look(actor *a) {
    rw_render_desc shot = {.camera = a->camera, .width = STAGE_SIDE, .height = STAGE_SIDE};
    shot.planes = RW_PLANE_COLOR | RW_PLANE_DEPTH | RW_PLANE_LABEL | RW_PLANE_INSTANCE;
    rw_picture_release(a->s.client, a->s.picture);
    assert_ok(a->s.client, rw_render(a->s.client, &shot, &a->s.picture));
    rw_take_errors(a->s.client, NULL);
}

static bool look_alike(actor *plain, actor *live) {
    look(plain), look(live);
    const rw_picture *a = plain->s.picture, *b = live->s.picture;
    size_t size = 4 * STAGE_SIDE * STAGE_SIDE;
    bool same = a->time == b->time && !memcmp(a->color, b->color, size) &&
                !memcmp((const char *)a->depth, b->depth, size) &&
                !memcmp(a->label, b->label, size) && !memcmp(a->instance, b->instance, size);
    for (size_t i = 0; i < NODES; i++) {
        rw_transform x, y;
        rw_node_transform(plain->s.client, rw_ref_id(plain->nodes[i].id), &x);
        rw_node_transform(live->s.client, rw_ref_id(live->nodes[i].id), &y);
        for (size_t k = 0; k < 16; k++) same &= x.matrix[k] == y.matrix[k];
        same &= x.shown == y.shown;
    }
    return same;
}

static relay cable;

static int start_relay(void **state) {
    (void)state;
    relay_start(&cable, stage_server.address, 0);
    return 0;
}

static int stop_relay(void **state) {
    (void)state;
    relay_stop(&cable);
    return 0;
}

static rw_client *connect_live(size_t queue_bytes) {
    return must_connect((rw_client_desc){cable.address, .private_world = true, .live = true,
                                         .queue_bytes = queue_bytes});
}

TEST(merged_frames_leave_the_scene_that_all_would) {
    for (unsigned seed = 1; seed <= (getenv("RENDERWIRE_THOROUGH") ? 150 : 8); seed++) {
        actor plain = enter(stage_connect((rw_client_desc){.private_world = true}), seed);
        actor live = enter(connect_live(0), seed);
        for (unsigned round = 0; round < 20; round++) {
            run_frames(&plain);
            cable.frozen = true;
            run_frames(&live);
            cable.frozen = false;
            if (!look_alike(&plain, &live)) fail_msg("seed %u differs in round %u", seed, round);
        }
        assert_true(covered(&live.s) > PIXELS_A_SQUARE_METRE);
        assert_true(rw_client_link(live.s.client).merged_frames > 200);
        assert_true(live.s.picture->frame + rw_client_link(live.s.client).merged_frames ==
                    plain.s.picture->frame);
        must_disconnect(plain.s.client);
        must_disconnect(live.s.client);
    }
}

static void steady_step(actor *a) {
    static const uint8_t TEXELS[4 * TEXTURE_SIDE * TEXTURE_SIDE];
    static const float FLOATS[9 * MOST_TRIANGLES];
    rw_client *client = a->s.client;
    for (size_t i = 0; i < NODES; i++)
        if (below(a, 2)) rw_node_pose(client, a->nodes[i], place(a), NO_TURN);
    size_t count = 1 + below(a, MOST_ROWS);
    rw_instances_resize(client, a->set, count);
    rw_instances_update(client, a->set, &(rw_instances_desc){count, .position = FLOATS});
    rw_instances_update(client, a->set, &(rw_instances_desc){count, .color = TEXELS});
    rw_buffer_replace(client, a->corners, rw_bytes_view(FLOATS, below(a, 4) * sizeof(float[9])));
    rw_texture_update(client, a->texture, NULL, RW_BYTES(TEXELS));
    pose_one(a), draw(a), move_camera(a), bend(a);
    rw_set_time(client, a->time += 0.001);
    assert_ok(client, rw_commit(client));
}

TEST(a_steady_stream_never_fills_a_small_queue) {
    enum { STEPS = 20000 };
    actor live = enter(connect_live(16 << 10), 1);
    cable.frozen = true;
    for (int step = 0; step < STEPS; step++) steady_step(&live);
    assert_in_range(rw_client_link(live.s.client).merged_frames, STEPS - 3, STEPS - 1);
    cable.frozen = false;
    must_disconnect(live.s.client);
}

#define relay_test(test) cmocka_unit_test_setup_teardown(test, start_relay, stop_relay)

int main(void) {
    const struct CMUnitTest tests[] = {
        relay_test(merged_frames_leave_the_scene_that_all_would),
        relay_test(a_steady_stream_never_fills_a_small_queue),
    };
    return stage_run(tests);
}
