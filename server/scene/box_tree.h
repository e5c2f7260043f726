/* A bounding volume hierarchy over numbered items: nodes, instances or triangles.
 *
 * It has no pointers. Items lie in slots, eight to a pack; each pack's own box is a lane of a pack
 * one level up, so one SIMD pass tests eight children. Moving an item refits only the packs above
 * it, and the slots are sorted afresh once the boxes have grown loose. Its shape depends on its
 * history, so searches only ever narrow down what an exact test then decides. */
#pragma once

#include "base/array.h"
#include "base/simd.h"
#include "server/scene/box.h"

#include <stdint.h>

enum { BOX_LANES = 8, BOX_TREE_MOST_LEVELS = 11 };

typedef struct {
    float min[3], max[3];
} float_box;

/* Finite, so that arithmetic on an empty box gives no NaN. */
#define FLOAT_BOX_FAR 1e30f

static const float_box FLOAT_BOX_EMPTY = {{FLOAT_BOX_FAR, FLOAT_BOX_FAR, FLOAT_BOX_FAR},
                                          {-FLOAT_BOX_FAR, -FLOAT_BOX_FAR, -FLOAT_BOX_FAR}};

/* The box with room for all that floats can lose at its coordinates, here or on a device. */
static inline float_box float_box_around(float4 center, float4 half_size) {
    float4 farthest = float4_abs(center) + half_size;
    float magnitude = farthest[0] + farthest[1] + farthest[2];
    float4 reach = half_size + (magnitude * 1e-6f + 1e-30f), min = center - reach,
           max = center + reach;
    const float far = FLOAT_BOX_FAR / 2;
    if (!(magnitude < far / 2)) return (float_box){{-far, -far, -far}, {far, far, far}};
    return (float_box){{min[0], min[1], min[2]}, {max[0], max[1], max[2]}};
}

static inline float4 float4_from(vector v) {
    return (float4){(float)v.x, (float)v.y, (float)v.z, 0};
}

static inline float_box float_box_from(const box *exact) {
    if (box_is_empty(exact)) return FLOAT_BOX_EMPTY;
    return float_box_around(float4_from(box_center(exact)), float4_from(box_half_size(exact)));
}

/* A transform for placing boxes, where floats are enough. */
typedef struct {
    float4 axes[3], origin;
} float_affine;

static inline float4 float_affine_direction(const float_affine *by, float4 v) {
    return by->axes[0] * v[0] + by->axes[1] * v[1] + by->axes[2] * v[2];
}

/* From a quaternion of any length but zero, and that length squared. */
static inline float_affine float_affine_rotation(float x, float y, float z, float w, float norm) {
    float k = 2 / norm;
    return (float_affine){
        {(float4){1, 0, 0} + k * (float4){-y * y - z * z, x * y + z * w, x * z - y * w},
         (float4){0, 1, 0} + k * (float4){x * y - z * w, -x * x - z * z, y * z + x * w},
         (float4){0, 0, 1} + k * (float4){x * z + y * w, y * z - x * w, -x * x - y * y}},
        {0}};
}

/* Around a transformed box, which must have room for rounding already. */
static inline float_box float_box_placed(float4 center, float4 half_size, const float_affine *by) {
    float_affine reach = {
        {float4_abs(by->axes[0]), float4_abs(by->axes[1]), float4_abs(by->axes[2])}, {0}};
    return float_box_around(float_affine_direction(by, center) + by->origin,
                            float_affine_direction(&reach, half_size));
}

static inline box box_from_floats(const float_box *bounds) {
    return (box){{bounds->min[0], bounds->min[1], bounds->min[2]},
                 {bounds->max[0], bounds->max[1], bounds->max[2]}};
}

typedef struct {
    float min[3][BOX_LANES], max[3][BOX_LANES];
} box_pack;

static inline float_box box_pack_lane(const box_pack *pack, size_t lane) {
    return (float_box){{pack->min[0][lane], pack->min[1][lane], pack->min[2][lane]},
                       {pack->max[0][lane], pack->max[1][lane], pack->max[2][lane]}};
}

/* A zeroed one is empty. */
typedef struct {
    box_pack *packs; /* level by level, the items' own first */
    uint32_t level_starts[BOX_TREE_MOST_LEVELS + 1];
    int height;
    uint32_t capacity;   /* in items, and so in slots */
    uint32_t *items;     /* of each slot */
    uint32_t *slots;     /* of each item, from 1; 0 if it is absent */
    uint32_t slot_count; /* in use, or freed and chained through `items` from `first_free` */
    uint32_t first_free, free_count;
    bool *marks;     /* of each pack: the lane above it is out of date */
    uint32_t *stale; /* the marked packs of the lowest level */
    uint32_t stale_count;
    float_box bounds;         /* of everything, once refreshed */
    uint32_t unsorted, moves; /* slots added since sorting, and moves since the last check */
    double sorted_looseness;
} box_tree;

/* Makes room for the items below `count`. False if memory ran out. */
bool box_tree_reserve(box_tree *tree, size_t count);
void box_tree_deinit(box_tree *tree);
/* For one on the heap. Accepts NULL. */
void box_tree_destroy(box_tree *tree);

/* Adds or moves an item, or removes it if the box is empty. */
void box_tree_set(box_tree *tree, uint32_t item, const float_box *bounds);

/* Call after changes and before searching. */
void box_tree_refresh(box_tree *tree);

/* Sorts a refreshed tree now if it has grown loose at all, for many searches that will repay that.
 */
void box_tree_tighten(box_tree *tree);

static inline bool box_tree_is_empty(const box_tree *tree) {
    return tree->slot_count == tree->free_count;
}

static inline box box_tree_bounds(const box_tree *tree) {
    return box_tree_is_empty(tree) ? BOX_EMPTY : box_from_floats(&tree->bounds);
}
