/* Axis-aligned boxes. */
#pragma once

#include "server/scene/affine.h"

typedef struct {
    vector min, max;
} box;

static const box BOX_EMPTY = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};

static inline bool box_is_empty(const box *bounds) {
    return !(bounds->min.x <= bounds->max.x && bounds->min.y <= bounds->max.y &&
             bounds->min.z <= bounds->max.z);
}

/* Coordinates of `other` that are NaN are passed over. */
static inline void box_merge(box *bounds, box other) {
    vector *min = &bounds->min, *max = &bounds->max;
    min->x = other.min.x < min->x ? other.min.x : min->x;
    min->y = other.min.y < min->y ? other.min.y : min->y;
    min->z = other.min.z < min->z ? other.min.z : min->z;
    max->x = other.max.x > max->x ? other.max.x : max->x;
    max->y = other.max.y > max->y ? other.max.y : max->y;
    max->z = other.max.z > max->z ? other.max.z : max->z;
}

static inline void box_merge_point(box *bounds, vector point) {
    box_merge(bounds, (box){point, point});
}

static inline vector box_center(const box *bounds) {
    return vector_scale(vector_add(bounds->min, bounds->max), 0.5);
}

static inline vector box_half_size(const box *bounds) {
    return vector_scale(vector_subtract(bounds->max, bounds->min), 0.5);
}

static inline box box_grown(const box *bounds, double by) {
    vector margin = {by, by, by};
    return (box){vector_subtract(bounds->min, margin), vector_add(bounds->max, margin)};
}

/* Bits 0, 1 and 2 of `index` choose the greater X, Y and Z. */
static inline vector box_corner(const box *bounds, int index) {
    return (vector){index & 1 ? bounds->max.x : bounds->min.x,
                    index & 2 ? bounds->max.y : bounds->min.y,
                    index & 4 ? bounds->max.z : bounds->min.z};
}

/* The half size of the box around a transformed one. */
static inline vector box_reach(vector half, const affine *by) {
    const vector *a = by->axes;
    return (vector){fabs(a[0].x) * half.x + fabs(a[1].x) * half.y + fabs(a[2].x) * half.z,
                    fabs(a[0].y) * half.x + fabs(a[1].y) * half.y + fabs(a[2].y) * half.z,
                    fabs(a[0].z) * half.x + fabs(a[1].z) * half.y + fabs(a[2].z) * half.z};
}

/* The box around the transformed box. */
static inline box box_transform(const box *bounds, const affine *by) {
    if (box_is_empty(bounds)) return BOX_EMPTY;
    vector center = affine_point(by, box_center(bounds)),
           reach = box_reach(box_half_size(bounds), by);
    return (box){vector_subtract(center, reach), vector_add(center, reach)};
}
