#include "tests/client/stage.h"

server_process stage_server;

/* The field of view is 2 atan(4 / 10). */
const rw_camera_desc STAGE_VIEW = {.position = {0, 0, 10}, .fov_y_degrees = 43.60281897270362};
const rw_render_desc STAGE_SHOT = {
    .inline_camera = &STAGE_VIEW, .width = STAGE_SIDE, .height = STAGE_SIDE};

int stage_start_server(void **state) {
    (void)state;
    server_process_desc desc = {.arguments = (const char *[]){"--allow-shaders", NULL}};
    return !server_process_start(&stage_server, &desc);
}

int stage_stop_server(void **state) {
    (void)state;
    return !server_process_stop(&stage_server);
}

int stage_finish(int failures) {
    return failures + stage_stop_server(NULL);
}

rw_client *stage_connect(rw_client_desc desc) {
    desc.address = stage_server.address;
    return must_connect(desc);
}

stage stage_of(rw_client *client) {
    stage s = {.client = client};
    s.square = rw_mesh_create(client, &(rw_mesh_desc){.shape = RW_SHAPE_PLANE});
    s.unlit = rw_skin_create(client, &(rw_skin_desc){.unlit = true});
    return s;
}

int stage_open(void **state) {
    static stage current;
    current = stage_of(stage_connect((rw_client_desc){.private_world = true}));
    *state = &current;
    return 0;
}

int stage_close(void **state) {
    must_disconnect(((stage *)*state)->client);
    return 0;
}

rw_node stage_add(stage *s, rw_node_desc desc) {
    if (!desc.mesh.id) desc.mesh = s->square;
    if (!desc.skin.id) desc.skin = s->unlit;
    return rw_node_create(s->client, &desc);
}

rw_buffer stage_buffer(stage *s, rw_bytes data) {
    return rw_buffer_create(s->client, &(rw_buffer_desc){.data = data});
}

rw_key stage_key(stage *s, const char *path) {
    rw_node_info info;
    assert_ok(s->client, rw_node_find(s->client, path, &info));
    assert_true(info.found);
    return info.key;
}

void stage_commit(stage *s) {
    assert_ok(s->client, rw_commit_wait(s->client, NULL));
}

void stage_look_with(stage *s, rw_render_desc desc) {
    desc.width = desc.height = STAGE_SIDE;
    desc.planes = RW_PLANE_COLOR | RW_PLANE_DEPTH | RW_PLANE_LABEL | RW_PLANE_INSTANCE;
    rw_picture_release(s->client, s->picture);
    stage_commit(s);
    assert_ok(s->client, rw_render(s->client, &desc, &s->picture));
}

void stage_look(stage *s) {
    stage_look_with(s, (rw_render_desc){.inline_camera = &STAGE_VIEW});
}

size_t pixel_at(double x, double y) {
    return (size_t)floor(32 - 8 * y) * STAGE_SIDE + (size_t)floor(32 + 8 * x);
}

uint32_t color_of(const rw_picture *picture, size_t pixel) {
    const uint8_t *rgba = picture->color + 4 * pixel;
    return (uint32_t)(rgba[0] << 16 | rgba[1] << 8 | rgba[2]);
}

uint32_t color_at(const stage *s, double x, double y) {
    return color_of(s->picture, pixel_at(x, y));
}

uint32_t label_at(const stage *s, double x, double y) {
    return s->picture->label[pixel_at(x, y)];
}

size_t count_color(const rw_picture *picture, uint32_t color) {
    size_t count = 0;
    for (size_t i = 0; i < (size_t)picture->width * picture->height; i++)
        count += color_of(picture, i) == color;
    return count;
}

size_t covered(const stage *s) {
    return (size_t)STAGE_SIDE * STAGE_SIDE - count_color(s->picture, BLACK);
}
