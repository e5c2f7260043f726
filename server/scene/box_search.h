/* The two ways to search a box tree: by a convex region, and along a ray. */
#pragma once

#include "server/scene/box_tree.h"

/* The points where `normal . p + offset` is not negative. */
typedef struct {
    vector normal;
    double offset;
} half_space;

enum { REGION_MOST_SIDES = 14 };

typedef struct {
    half_space sides[REGION_MOST_SIDES];
    int side_count;
} region;

/* The same region, in the frame that `into_region` takes points from. */
region region_seen_from(const region *of, const affine *into_region);

/* With each side moved outwards by this much. */
region region_grown(const region *of, double by);

/* Around the part of a transformed box's surface that lies in the region. */
box region_clip_surface(const region *of, const box *bounds, const affine *into_region);

/* Whether no side has the whole box outside it; or, for `holds`, any of the box. */
bool region_touches(const region *of, const box *bounds);
bool region_holds(const region *of, const box *bounds);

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

/* Calls `visit` for the items whose boxes the ray enters by `*limit`, roughly the nearest first.
 * `visit` may lower the limit. */
void box_tree_cast(const box_tree *tree, const ray *along, const double *limit,
                   void (*visit)(void *context, uint32_t item), void *context);
