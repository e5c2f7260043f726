/* Decides what a picture draws: which nodes and instances, and at what level of detail. */
#pragma once

#include "server/scene/occluders.h"
#include "server/scene/work.h"

/* A node at one level; for an instance set, the runs of its instances that are at that level. */
typedef struct {
    uint32_t place, level;
    uint32_t first_run, run_count, copies;
    bool left; /* the whole set, for the renderer to select from */
} sighted;

/* The result, and working memory that is kept from one picture to the next. Zeroed, it is ready. */
typedef struct {
    ARRAY(sighted) seen; /* in no particular order */
    gpu_runs runs;
    wire_culling mode;
    work_meter *work; /* must be set */
    uint64_t occluded, thinned;
    occluder_set occluders;
    ARRAY(uint32_t) found; /* the nodes whose boxes are in view */
    /* A bit for each node, or for each instance at each level. It is zero between uses. */
    ARRAY(uint64_t) chosen;
} culler;

/* The graph must be resolved. False if memory or work ran out. */
bool culler_run(culler *out, const graph *tree, const viewpoint *from, wire_culling mode);
void culler_deinit(culler *out);
