/* Lights: nodes that shine. */
#pragma once

#include "server/scene/graph.h"

struct light {
    wire_light_kind kind;
    vector direction; /* in its node's frame */
    double color[3], intensity, range;
    double inner_degrees, outer_degrees;
    bool shadows;
    double shadow_distance, shadow_softness;
    uint32_t shadow_resolution;
};

bool light_create(edit *change, const wire_light *args);
bool light_update(edit *change, const wire_light *args);

/* Fills in all but the shadows, for a resolved graph. Returns the node of the light that casts
 * them, which then comes first, or NULL. */
const node *lights_gather(const graph *tree, const viewpoint *from, gpu_lighting *out);

/* The unit way that its light goes, in the world; zero if its node is flattened. */
vector light_direction(const graph *tree, const node *of);
