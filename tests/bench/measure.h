/* Times the server against its floor. Their samples alternate, so that noise falls on both. */
#pragma once

#include "tests/bench/bench.h"

enum { SAMPLES = 5 };

typedef struct {
    /* Does an even number of steps, and returns once the last has finished. */
    void (*run)(void *state, size_t steps);
    void *state;
} contender;

/* Whether the run is too short to measure anything, and only shows that the rows work. */
bool measure_is_only_check(const bench_options *options);

/* In seconds. */
double measure_now(void);
void measure_sleep_until(double time);

/* The rates of the two, where one step counts as `units_per_step`. */
bench_result measure_rates(const bench_options *options, contender server, contender floor,
                           double units_per_step);

/* The same, as milliseconds a step. */
bench_result measure_times(const bench_options *options, contender server, contender floor);

/* These sort the samples. */
void measure_sort(double *samples, size_t count);
double measure_median_of(double *samples, size_t count);
double measure_median(double samples[SAMPLES]);
double measure_spread(double samples[SAMPLES]);
bench_result measure_summary(double server[SAMPLES], double floor[SAMPLES]);
