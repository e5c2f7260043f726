/* For the tests in tests/e2e: round-trip ADDRESS plain|compressed
 *
 * It sends noise as textures, several ahead of their pictures, and says whether those are the same.
 * Then it goes on sending until the connection fails, and says why. SIGPIPE would kill it. */
#include "tests/support/random.h"

#include <renderwire.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>

enum { SIDE = 1024, PICTURES = 3 };

static uint32_t noise[PICTURES][SIDE * SIDE];

static void make_noise(void) {
    uint64_t seed = 1;
    for (size_t i = 0; i < PICTURES; i++)
        for (size_t j = 0; j < (size_t)SIDE * SIDE; j++)
            noise[i][j] = (uint32_t)random_bits(&seed) | 0xFF000000U;
}

static bool comes_back(rw_client *client, rw_texture texture) {
    rw_camera_desc view = {.position = {0, 0, 1}, .up = {0, 1, 0}, .fov_y_degrees = 90};
    rw_render_desc desc = {.inline_camera = &view, .width = SIDE, .height = SIDE};
    rw_ticket tickets[PICTURES];
    for (size_t i = 0; i < PICTURES; i++) {
        rw_texture_update(client, texture, NULL, rw_bytes_view(noise[i], sizeof noise[i]));
        rw_commit(client);
        tickets[i] = rw_render_submit(client, &desc);
    }
    for (size_t i = 0; i < PICTURES; i++) {
        const rw_picture *picture;
        if (rw_render_wait(client, tickets[i], &picture) ||
            memcmp(picture->color, noise[i], sizeof noise[i]) != 0)
            return false;
    }
    return true;
}

int main(int argc, char **argv) {
    if (argc != 3) return 2;
    signal(SIGPIPE, SIG_DFL);
    make_noise();
    rw_error error;
    rw_client *client = rw_connect(
        &(rw_client_desc){.address = argv[1], .compress = !strcmp(argv[2], "compressed")}, &error);
    if (!client) return puts(error.message), 1;

    rw_texture texture =
        rw_texture_create(client, &(rw_texture_desc){.width = SIDE, .height = SIDE});
    rw_skin_desc skin = {.unlit = true,
                         .stages = {{.texture = texture, .filter = RW_FILTER_NEAREST}}};
    rw_mesh_desc square = {.shape = RW_SHAPE_PLANE, .size = {2, 2, 1}};
    rw_node_create(client, &(rw_node_desc){.mesh = rw_mesh_create(client, &square),
                                           .skin = rw_skin_create(client, &skin)});
    puts(comes_back(client, texture) ? "the same" : "different");
    fflush(stdout);

    do rw_texture_update(client, texture, NULL, rw_bytes_view(noise[0], sizeof noise[0]));
    while (!rw_commit(client));
    rw_disconnect(client, &error);
    puts(error.message);
    return 0;
}
