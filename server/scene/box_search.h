/* The two ways to search a box tree: by a convex region, and along a ray. */
#pragma once

#include "server/scene/box_tree.h"
#include "server/scene/region.h"

typedef enum {
    SEARCH_SKIP, /* nothing in this box is wanted */
    SEARCH_OPEN, /* ask about what is inside it */
    SEARCH_TAKE, /* all that is in both the box and the region is wanted */
} search_verdict;

typedef struct {
    const region *within;
    /* Optional. Asked about boxes that touch the region: an item's, or a group's of `slots`. */
    search_verdict (*judge)(void *context, const float_box *bounds, uint32_t slots);
    void (*take)(void *context, uint32_t item);
    void *context;
    /* Optional: a quicker `take` for a whole branch. */
    void (*take_all)(void *context, const uint32_t *items, uint32_t count);
} box_search;

void box_tree_search(const box_tree *tree, const box_search *search);

/* Points are `origin + t * direction`, so `t` means the same in every frame. */
typedef struct {
    vector origin, direction;
} ray;

static inline ray ray_transform(const ray *of, const affine *by) {
    return (ray){affine_point(by, of->origin), affine_direction(by, of->direction)};
}

typedef void (*box_visitor)(void *context, uint32_t item);

/* Calls `visit` for the items whose boxes the ray enters by `*limit`, roughly the nearest first.
 * `visit` may lower the limit. */
void box_tree_cast(const box_tree *tree, const ray *along, const double *limit, box_visitor visit,
                   void *context);

/* Some lanes of a pack, or at level -1 a slot, and how far a ray goes before it can meet them. */
typedef struct {
    float entry;
    uint32_t index;
    int16_t level;
    uint16_t lanes;
} crossing;

enum { MOST_SURROUNDING = 16 };

/* A tree as seen from one point. Every ray from there would first descend through the boxes that
 * hold the point. This lists what lies beside those, so that a ray starts at the bottom and climbs
 * only as far as it reaches: the cost of a short ray does not depend on the size of the tree. */
typedef struct {
    crossing packs[MOST_SURROUNDING]; /* the farthest first */
    size_t count;
} surroundings;

/* They hold until the tree changes. */
void box_tree_surround(const box_tree *tree, vector origin, surroundings *found);

/* As `box_tree_cast`, for a ray from the point of those surroundings. */
void box_tree_cast_within(const box_tree *tree, const surroundings *around, const ray *along,
                          const double *limit, box_visitor visit, void *context);
