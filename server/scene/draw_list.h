/* Turns the nodes that are seen into a renderer's draw list. */
#pragma once

#include "base/sort.h"
#include "server/scene/graph.h"

/* Its memory is kept from one picture to the next. A zeroed one is ready. */
typedef struct {
    sort_pairs nodes;   /* to draw: each one's `order` and place */
    sort_pairs batches; /* each one's rank, and the place of one of its nodes */
    sort_pairs scratch;
    gpu_draw_list list;
    uint64_t triangles, objects;
} draw_builder;

/* Fills `list` from `nodes`, moving them into the camera's frame. False if memory ran out. */
bool draw_builder_run(draw_builder *builder, const graph *tree, const affine *to_view);
void draw_builder_deinit(draw_builder *builder);
