/* Rays against the scene's triangles. The graph must be resolved. */
#pragma once

#include "server/scene/box_search.h"
#include "server/scene/graph.h"
#include "server/scene/work.h"

typedef struct {
    ray path;            /* in the world */
    double start, limit; /* of its `t` */
    uint32_t layers;
    /* If not NULL, only what this camera draws can be hit: its levels of detail, and no face that a
     * skin culls. */
    const viewpoint *seen_from;
} ray_request;

typedef struct {
    uint32_t place; /* 0 for a miss */
    uint32_t instance, triangle;
    double t;
    vector normal; /* of unit length, facing the ray */
} ray_hit;

/* What is kept of one tree, if the rays share their origin. */
typedef struct {
    unsigned casts;
    surroundings around; /* from the second cast on */
} met_tree;

typedef struct {
    uint32_t place;
    bool invertible;
    affine to_world, to_node;
    met_tree own; /* of its instances, or else of its triangles */
} met_node;

/* The transforms of the nodes met lately, which the next rays are likely to meet too. Give each
 * batch of rays a new one, zeroed but for `work` and its flags. */
typedef struct {
    work_meter *work;
    met_node nodes[64];
    met_tree index;
    bool many;       /* the batch is large enough to tighten the trees that it meets */
    bool one_origin; /* and no `seen_from`, whose levels of detail have trees of their own */
} ray_memo;

/* False if memory or work ran out. */
bool raycast(const graph *tree, ray_memo *memo, const ray_request *request, ray_hit *hit);
