/* Figures on recent pictures, and the advice that they suggest. */
#pragma once

#include "base/array.h"
#include "server/scene/scene.h"

enum { RENDERS_REMEMBERED = 100 };

/* For a world, or for the server. A zeroed one is empty. */
typedef struct {
    ARRAY(wire_stats) recent; /* grows into a ring, since most passing worlds draw only a few */
    uint64_t renders, commits, bytes_in;
} history;

/* Without the memory to keep them, the figures are simply not kept. */
void history_add(history *to, const wire_stats *render);
void history_deinit(history *doomed);

/* Every figure given, and zero. */
wire_stats stats_zeroed(void);
/* Adds one view's figures to a request's. */
void stats_add(wire_stats *sum, const wire_stats *view);

enum { MOST_ADVICE = 3 };

/* The memory behind a report. */
typedef struct {
    wire_report result;
    wire_figure figures[sizeof(wire_stats) / sizeof(wire_size_slot)];
    wire_advice advice[MOST_ADVICE];
    char messages[MOST_ADVICE][256];
} report_memory;

/* Valid until the next one. */
const wire_report *statistics_report(scene_client *asker, bool all_worlds);
