#include "tests/bench/measure.h"

#include <math.h>
#include <stdlib.h>
#include <time.h>

bool measure_is_only_check(const bench_options *options) {
    return options->seconds < 0.1;
}

double measure_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec + now.tv_nsec * 1e-9;
}

void measure_sleep_until(double time) {
    struct timespec until = {(time_t)time, (long)(1e9 * (time - floor(time)))};
    clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &until, NULL);
}

static double time_steps(contender timed, size_t steps) {
    double start = measure_now();
    timed.run(timed.state, steps);
    return measure_now() - start;
}

/* Warms up, and estimates a step's seconds from a run that lasts a good part of a sample. */
static double calibrate(contender timed, double sample_seconds) {
    size_t steps = 2;
    time_steps(timed, steps);
    double taken;
    while ((taken = time_steps(timed, steps)) < sample_seconds / 4) steps *= 2;
    return taken / steps;
}

static double sample_rate(contender timed, double step_seconds, double sample_seconds) {
    size_t steps = 2 * (size_t)ceil(sample_seconds / step_seconds / 2);
    return steps / time_steps(timed, steps);
}

bench_result measure_rates(const bench_options *options, contender server, contender floor,
                           double units_per_step) {
    double seconds = options->seconds / (2 * SAMPLES), server_rates[SAMPLES], floor_rates[SAMPLES];
    double server_step = calibrate(server, seconds), floor_step = calibrate(floor, seconds);
    /* In a run that is only a check, samples of slow steps would take far longer than was asked. */
    bool estimates = measure_is_only_check(options) && server_step + floor_step > options->seconds;
    for (int i = 0; i < SAMPLES; i++) {
        floor_rates[i] =
            units_per_step * (estimates ? 1 / floor_step : sample_rate(floor, floor_step, seconds));
        server_rates[i] = units_per_step *
                          (estimates ? 1 / server_step : sample_rate(server, server_step, seconds));
    }
    bench_result result = measure_summary(server_rates, floor_rates);
    result.step_ms = 1000 * units_per_step / result.server;
    return result;
}

bench_result measure_times(const bench_options *options, contender server, contender floor) {
    bench_result result = measure_rates(options, server, floor, 1);
    result.server = 1000 / result.server;
    result.floor = 1000 / result.floor;
    return result;
}

static int ascending(const void *left, const void *right) {
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

void measure_sort(double *samples, size_t count) {
    qsort(samples, count, sizeof *samples, ascending);
}

double measure_median_of(double *samples, size_t count) {
    measure_sort(samples, count);
    return samples[count / 2];
}

double measure_median(double samples[SAMPLES]) {
    return measure_median_of(samples, SAMPLES);
}

double measure_spread(double samples[SAMPLES]) {
    double median = measure_median(samples);
    return (samples[SAMPLES - 1] - samples[0]) / median;
}

bench_result measure_summary(double server[SAMPLES], double floor[SAMPLES]) {
    bench_result result = {.spread = measure_spread(server)};
    result.server = measure_median(server);
    result.floor = measure_median(floor);
    return result;
}
