/* Workloads that move every cube and get a picture back at each step, against plain GL. */
#include "base/array.h"
#include "tests/bench/grid_client.h"
#include "tests/bench/measure.h"
#include "tests/bench/verify.h"

#include <stdio.h>

typedef struct {
    grid_client remote;
    grid_view view;
    uint64_t frame;
    const rw_picture *latest;
} frame_loop;

static rw_ticket submit(const frame_loop *loop, size_t steps_left) {
    grid_client_move(&loop->remote, grid_poses_at(loop->remote.scene, steps_left));
    bench_check(loop->remote.client, rw_commit(loop->remote.client));
    return grid_client_submit(&loop->remote, loop->view);
}

static void collect(frame_loop *loop, rw_ticket ticket) {
    rw_picture_release(loop->remote.client, loop->latest);
    loop->latest = grid_client_wait(&loop->remote, ticket);
    if (loop->latest->frame != ++loop->frame) bench_fail("a picture shows the wrong frame");
}

static void draw_steps(void *state, size_t steps) {
    frame_loop *loop = state;
    rw_ticket tickets[GRID_MOST_IN_FLIGHT] = {0};
    size_t slots = loop->view.in_flight;
    for (size_t sent = 0, received = 0; received < steps; received++) {
        for (; sent < MIN(steps, received + slots); sent++)
            tickets[sent % slots] = submit(loop, steps - 1 - sent);
        collect(loop, tickets[received % slots]);
    }
}

static bench_result measure_frames(const bench_options *options, size_t count, grid_view view) {
    grid scene = grid_create(count);
    bench_server server = bench_server_start(options);
    frame_loop loop = {grid_client_create_instances(server.client, &scene), .view = view};
    loop.frame = bench_commit_wait(server.client);
    floor_gl *floor = floor_gl_create(options->gl_renderer, &scene, view);

    bench_result result =
        measure_rates(options, (contender){draw_steps, &loop}, (contender){floor_gl_run, floor}, 1);
    snprintf(result.note, sizeof result.note, "%zu pixels covered",
             verify_against(loop.latest, &scene, floor));

    floor_gl_destroy(floor);
    grid_client_destroy(&loop.remote);
    bench_server_stop(&server);
    grid_destroy(&scene);
    return result;
}

bench_result bench_camera(const bench_options *options, size_t size) {
    return measure_frames(options, size, GRID_SENSOR_VIEW);
}

bench_result bench_flood(const bench_options *options, size_t size) {
    return measure_frames(options, size, (grid_view){1920, 1080, 1, GRID_MOST_IN_FLIGHT});
}
