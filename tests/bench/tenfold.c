#include "tests/bench/tenfold.h"

#include "tests/bench/measure.h"
#include "tests/bench/server.h"

#include <stdio.h>
#include <string.h>

/* Of a workload at one size, in each round. */
typedef struct {
    double step_ms[SAMPLES], socket_ms[SAMPLES], megabytes[SAMPLES];
} costs;

static void run_round(const bench_options *options, const workload *kind, size_t size, costs *noted,
                      size_t round) {
    bench_take_server_peak();
    bench_result result = kind->run(options, size);
    if (!result.step_ms) bench_fail("%s has no steps for --tenfold to time", kind->name);
    noted->step_ms[round] = result.step_ms;
    noted->socket_ms[round] = result.step_ms * result.server / result.floor;
    noted->megabytes[round] = bench_take_server_peak() / 1e6;
}

/* Each round's own ratio is taken first, since the machine's speed drifts between them. */
static double median_growth(const double *usual, const double *large, size_t rounds) {
    double ratios[SAMPLES];
    for (size_t i = 0; i < rounds; i++) ratios[i] = large[i] / usual[i];
    return measure_median_of(ratios, rounds);
}

/* Of a server that has drawn one box: the driver and its compiler, for the most part. */
static double least_megabytes(const bench_options *options) {
    bench_take_server_peak();
    bench_server server = bench_server_start(options);
    rw_mesh box = rw_mesh_create(server.client, &(rw_mesh_desc){.shape = RW_SHAPE_BOX});
    rw_node_create(server.client, &(rw_node_desc){.mesh = box});
    bench_commit_wait(server.client);
    rw_camera_desc view = {.position.x = 3};
    bench_render(server.client, &(rw_render_desc){.inline_camera = &view, .width = 8, .height = 8});
    bench_server_stop(&server);
    return bench_take_server_peak() / 1e6;
}

void tenfold_print_heading(void) {
    printf("%-15s %9s %10s %10s %7s %7s %9s %9s %7s %8s\n", "workload", "size", "ms a step",
           "at 10x", "ratio", "socket", "peak MB", "at 10x", "ratio", "net");
}

static void print_times(const workload *kind, costs *usual, costs *large, size_t rounds) {
    double growth = median_growth(usual->step_ms, large->step_ms, rounds);
    printf(" %10.3f %10.3f %6.1fx", measure_median_of(usual->step_ms, rounds),
           measure_median_of(large->step_ms, rounds), growth);
    if (strcmp(kind->floor, "socket") == 0)
        printf(" %6.1fx", median_growth(usual->socket_ms, large->socket_ms, rounds));
    else
        printf(" %7s", "");
}

/* The net ratio leaves out what any server holds, and is noise if little else is left. */
static void print_memory(const bench_options *options, double usual, double large) {
    static const double LEAST_NET_MEGABYTES = 5;
    static double least;
    if (!least) least = least_megabytes(options);
    printf(" %9.0f %9.0f %6.1fx", usual, large, large / usual);
    if (usual - least >= LEAST_NET_MEGABYTES) printf(" %7.1fx", (large - least) / (usual - least));
}

void tenfold_run_row(const bench_options *options, const workload *kind, size_t size) {
    size_t rounds = measure_is_only_check(options) ? 1 : SAMPLES;
    costs usual, large;
    for (size_t round = 0; round < rounds; round++) {
        run_round(options, kind, size, &usual, round);
        run_round(options, kind, 10 * size, &large, round);
    }
    printf("%-15s %9zu", kind->name, size);
    print_times(kind, &usual, &large, rounds);
    print_memory(options, measure_median_of(usual.megabytes, rounds),
                 measure_median_of(large.megabytes, rounds));
    putchar('\n');
}
