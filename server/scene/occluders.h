/* Chooses the objects that are worth drawing into the occlusion buffer, and draws them. */
#pragma once

#include "base/sort.h"
#include "server/scene/graph.h"
#include "server/scene/occlusion.h"

typedef struct {
    uint32_t place, instance;
    float_box bounds; /* in its tree */
} occluder;

/* Working memory. A zeroed one is ready. */
typedef struct {
    ARRAY(occluder) candidates;
    sort_pairs ranking, scratch;
    occlusion_buffer buffer;
} occluder_set;

/* The buffer with the largest things in view drawn into it, or NULL if nothing is large enough. */
const occlusion_buffer *occluders_draw(occluder_set *set, const graph *tree, const viewpoint *from,
                                       const region *frustum);
void occluders_deinit(occluder_set *set);
