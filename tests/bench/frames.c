/* Workloads that move every cube and get a picture back at each step, against plain GL. */
#include "tests/bench/flight.h"
#include "tests/bench/grid_client.h"
#include "tests/bench/measure.h"
#include "tests/bench/verify.h"

#include <stdio.h>

static void move(const flight *run, size_t steps_left) {
    const grid_client *remote = run->scene;
    grid_client_move(remote, grid_poses_at(remote->scene, steps_left));
}

static bench_result measure_frames(const bench_options *options, size_t count, grid_view view) {
    grid scene = grid_create(count);
    bench_server server = bench_server_start(options);
    grid_client remote = grid_client_create_instances(server.client, &scene);
    flight run = {server.client, grid_client_shot(&remote, view),          view.in_flight, &remote,
                  move,          .frame = bench_commit_wait(server.client)};
    floor_gl *floor = floor_gl_create(options->gl_renderer, &scene, view);

    bench_result result =
        measure_rates(options, (contender){flight_run, &run}, (contender){floor_gl_run, floor}, 1);
    snprintf(result.note, sizeof result.note, "%zu pixels covered",
             verify_against(run.latest, &scene, floor));

    floor_gl_destroy(floor);
    grid_client_destroy(&remote);
    bench_server_stop(&server);
    grid_destroy(&scene);
    return result;
}

bench_result bench_camera(const bench_options *options, size_t size) {
    return measure_frames(options, size, GRID_SENSOR_VIEW);
}

bench_result bench_flood(const bench_options *options, size_t size) {
    return measure_frames(options, size, (grid_view){1920, 1080, 1, MOST_IN_FLIGHT});
}
