/* Turns what is seen into a renderer's draw list. */
#pragma once

#include "server/scene/culling.h"
#include "server/scene/strokes.h"

/* The nodes of one batch at one level. */
typedef struct {
    batch *look;
    uint32_t level, first, count;
} draw_group;

typedef struct {
    uint32_t placement, instance;
} blended_object;

/* Its memory is kept from one picture to the next. A zeroed one is ready. */
typedef struct {
    sort_pairs by_age;   /* of what is seen, and then of its placements */
    sort_pairs by_rank;  /* of the groups */
    sort_pairs by_depth; /* of `blended` */
    sort_pairs scratch;
    ARRAY(draw_group) groups;
    ARRAY(const sighted *) placed; /* for each placement */
    ARRAY(blended_object) blended;
    stroke_merger strokes;
    gpu_draw_list list;
} draw_builder;

/* Fills in the list but for its view and its lighting, and adds what it draws to `stats`.
 * False if memory or work ran out. */
bool draw_builder_run(draw_builder *builder, const graph *tree, const culler *sight,
                      const viewpoint *from, wire_stats *stats);
void draw_builder_deinit(draw_builder *builder, gpu_renderer *renderer);
