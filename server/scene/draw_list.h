/* Turns what is seen into a renderer's draw list. */
#pragma once

#include "server/scene/culling.h"

/* The nodes of one batch at one level. */
typedef struct {
    batch *look;
    uint32_t level, first, count;
} draw_group;

/* Its memory is kept from one picture to the next. A zeroed one is ready. */
typedef struct {
    sort_pairs by_age, by_rank, scratch; /* of what is seen, and of the groups */
    ARRAY(draw_group) groups;
    ARRAY(const sighted *) placed; /* for each placement */
    gpu_draw_list list;
} draw_builder;

/* Fills in the list but for its view, and adds what it draws to `stats`. The list borrows the
 * culler's runs. False if memory ran out. */
bool draw_builder_run(draw_builder *builder, const graph *tree, const culler *sight,
                      const viewpoint *from, wire_stats *stats);
void draw_builder_deinit(draw_builder *builder);
