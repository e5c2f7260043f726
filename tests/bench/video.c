/* A texture that is replaced and drawn at each step, against its bytes through a bare socket. */
#include "tests/bench/flight.h"
#include "tests/bench/floor_socket.h"
#include "tests/bench/measure.h"
#include "tests/bench/server.h"
#include "tests/bench/workloads.h"
#include "tests/support/random.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The picture is this many times smaller. It is odd, so that a pixel's centre is a texel's. */
enum { SHRINK = 5 };
enum { ROW_STEP = 9 * SHRINK }; /* a multiple of this shrinks exactly, at 16:9 */

typedef struct {
    uint32_t width, height;
    size_t bytes;
    uint8_t *frames[2]; /* at even and at odd steps */
    rw_texture texture;
} video;

static uint8_t *opaque_noise(size_t bytes, uint64_t seed) {
    uint8_t *texels = bench_allocate(bytes, 1);
    for (size_t i = 0; i < bytes; i++) texels[i] = i % 4 == 3 ? 255 : random_below(&seed, 256);
    return texels;
}

static uint8_t *texel_under(const video *clip, uint8_t *frame, size_t column, size_t row) {
    return frame + 4 * ((SHRINK * row + SHRINK / 2) * clip->width + SHRINK * column + SHRINK / 2);
}

/* The first pixel spells the frame's number, so that no step can be left out. */
static void replace(const flight *run, size_t steps_left) {
    const video *clip = run->scene;
    uint8_t *frame = clip->frames[steps_left % 2];
    memcpy(texel_under(clip, frame, 0, 0), &(uint16_t){run->frame + 1}, sizeof(uint16_t));
    rw_bytes texels = rw_bytes_view(frame, clip->bytes);
    bench_check(run->client, rw_texture_update(run->client, clip->texture, NULL, texels));
}

static void check_number(const rw_picture *picture) {
    uint16_t shown;
    memcpy(&shown, picture->color, sizeof shown);
    if (shown != (uint16_t)picture->frame)
        bench_fail("wrong picture: frame %zu shows another's texture", (size_t)picture->frame);
}

static void verify(const video *clip, const rw_picture *picture) {
    const uint8_t *pixel = picture->color;
    for (size_t row = 0; row < picture->height; row++)
        for (size_t column = 0; column < picture->width; column++, pixel += 4)
            if (memcmp(pixel, texel_under(clip, clip->frames[0], column, row), 4) != 0)
                bench_fail("wrong picture: pixel (%zu, %zu) is not its texel", column, row);
}

static flight begin(rw_client *client, video *clip) {
    rw_texture_desc blank = {clip->width, clip->height, .no_mipmaps = true};
    clip->texture = rw_texture_create(client, &blank);
    rw_skin_desc skin = {.unlit = true, .stages = {{clip->texture, .filter = RW_FILTER_NEAREST}}};
    rw_mesh_desc screen = {.shape = RW_SHAPE_PLANE, .size = {16, 9, 1}};
    rw_node_create(client, &(rw_node_desc){.mesh = rw_mesh_create(client, &screen),
                                           .skin = rw_skin_create(client, &skin)});
    rw_camera_desc above = {.position = {0, 0, 1}, .ortho_height = screen.size.y};
    rw_render_desc shot = {rw_camera_create(client, &above), .width = clip->width / SHRINK,
                           .height = clip->height / SHRINK};
    flight run = {client, shot, MOST_IN_FLIGHT, clip, replace, .check = check_number};
    run.frame = bench_commit_wait(client);
    return run;
}

bench_result bench_video(const bench_options *options, size_t size) {
    if (size % ROW_STEP) bench_fail("the video's height must be a multiple of %d", ROW_STEP);
    video clip = {.width = size / 9 * 16, .height = size, .bytes = 4 * (size / 9 * 16) * size};
    bench_server server = bench_server_start(options);
    flight run = begin(server.client, &clip);
    for (int step = 0; step < 2; step++) clip.frames[step] = opaque_noise(clip.bytes, step);
    floor_socket floor = floor_socket_create(options->unix_socket, clip.bytes);

    bench_result result = measure_rates(options, (contender){flight_run, &run},
                                        (contender){floor_socket_run, &floor}, 1);
    verify(&clip, run.latest);
    snprintf(result.note, sizeof result.note, "%ux%u; %.2f GB/s", clip.width, clip.height,
             result.server * clip.bytes / 1e9);

    floor_socket_destroy(&floor);
    bench_server_stop(&server);
    for (int step = 0; step < 2; step++) free(clip.frames[step]);
    return result;
}
