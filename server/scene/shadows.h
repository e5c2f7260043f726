/* Fits shadow maps to a view, and lists what casts into each.
 *
 * Each map covers a sphere, whose size does not change as the camera turns, and moves in whole
 * texels of a grid fixed in the world. So shadows do not crawl, and nothing is kept between frames.
 */
#pragma once

#include "server/scene/draw_list.h"

/* Working memory. A zeroed one is ready. */
typedef struct {
    draw_builder cascades[GPU_MAX_CASCADES];
} shadow_builder;

/* Adds the cascades to `lighting`, which then borrows from the builder. `sight` is used up. False
 * if memory or work ran out. */
bool shadows_build(shadow_builder *builder, culler *sight, graph *tree, const node *sun,
                   const viewpoint *from, wire_culling mode, gpu_lighting *lighting);
void shadow_builder_deinit(shadow_builder *builder, gpu_renderer *renderer);
