/* Transforms in doubles. cglm has only floats, which are a metre apart at the Earth's radius. */
#pragma once

#include <math.h>
#include <stdbool.h>

typedef struct {
    double x, y, z;
} vector;

static inline vector vector_from(const double *v) {
    return (vector){v[0], v[1], v[2]};
}

static inline void vector_to_floats(vector v, float *to) {
    to[0] = (float)v.x, to[1] = (float)v.y, to[2] = (float)v.z;
}

static inline bool vector_is_finite(vector v) {
    return isfinite(v.x + v.y + v.z);
}

static inline vector vector_add(vector a, vector b) {
    return (vector){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline vector vector_subtract(vector a, vector b) {
    return (vector){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline vector vector_scale(vector v, double by) {
    return (vector){v.x * by, v.y * by, v.z * by};
}

/* This share of the way from `a` to `b`. */
static inline vector vector_mix(vector a, vector b, double share) {
    return vector_add(a, vector_scale(vector_subtract(b, a), share));
}

static inline double vector_dot(vector a, vector b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline vector vector_cross(vector a, vector b) {
    return (vector){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline double vector_length(vector v) {
    return sqrt(vector_dot(v, v));
}

static inline vector vector_unit(vector v) {
    return vector_scale(v, 1 / vector_length(v));
}

/* Where a frame's axes point and where its origin is. */
typedef struct {
    vector axes[3], origin;
} affine;

static const affine AFFINE_IDENTITY = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, {0, 0, 0}};

static inline vector affine_direction(const affine *by, vector v) {
    return vector_add(vector_add(vector_scale(by->axes[0], v.x), vector_scale(by->axes[1], v.y)),
                      vector_scale(by->axes[2], v.z));
}

static inline vector affine_point(const affine *by, vector v) {
    return vector_add(affine_direction(by, v), by->origin);
}

/* `inner` and then `outer`. */
static inline affine affine_combine(const affine *outer, const affine *inner) {
    return (affine){{affine_direction(outer, inner->axes[0]),
                     affine_direction(outer, inner->axes[1]),
                     affine_direction(outer, inner->axes[2])},
                    affine_point(outer, inner->origin)};
}

/* The transform that measures a point from `center` along each of three rows. */
static inline affine affine_from_rows(vector x, vector y, vector z, vector center) {
    return (affine){{{x.x, y.x, z.x}, {x.y, y.y, z.y}, {x.z, y.z, z.z}},
                    {-vector_dot(x, center), -vector_dot(y, center), -vector_dot(z, center)}};
}

static inline double affine_determinant(const affine *of) {
    return vector_dot(of->axes[0], vector_cross(of->axes[1], of->axes[2]));
}

static inline void affine_to_rows(const affine *of, float rows[3][4]) {
    for (int i = 0; i < 4; i++) {
        vector column = i < 3 ? of->axes[i] : of->origin;
        rows[0][i] = (float)column.x, rows[1][i] = (float)column.y, rows[2][i] = (float)column.z;
    }
}

/* The reverse of `affine_to_rows`. */
static inline affine affine_from_float_rows(const float x[4], const float y[4], const float z[4]) {
    return (affine){{{x[0], y[0], z[0]}, {x[1], y[1], z[1]}, {x[2], y[2], z[2]}},
                    {x[3], y[3], z[3]}};
}

/* No length is stretched by more than this. It is exact unless the transform shears. */
double affine_stretch(const affine *of);

/* Whether the axes lie in a plane, whatever their lengths. */
bool affine_singular(const affine *transform);

/* One that flattens space to a plane is first given the least thickness, so that rays can still hit
 * what it shows. False if it leaves less than a plane. */
bool affine_invert(const affine *transform, affine *inverse);

/* A transform in parts that can be set one at a time: shear and scale, then rotation, then
 * position. Any matrix that is not singular has such parts. */
typedef struct {
    vector position;
    double rotation[4]; /* a unit quaternion, xyzw */
    vector scale;
    double shear[3]; /* Y along X, Z along X, Z along Y */
} pose;

static const pose POSE_IDENTITY = {.rotation = {0, 0, 0, 1}, .scale = {1, 1, 1}};

/* What a quaternion of any length but zero is multiplied by to make it a unit one. */
static inline double rotation_shrink(double x, double y, double z, double w) {
    return 1 / sqrt(x * x + y * y + z * z + w * w);
}

static inline void pose_set_rotation(pose *parts, double x, double y, double z, double w) {
    double shrink = rotation_shrink(x, y, z, w);
    parts->rotation[0] = x * shrink, parts->rotation[1] = y * shrink;
    parts->rotation[2] = z * shrink, parts->rotation[3] = w * shrink;
}

/* False, with the quaternion unchanged, if it is zero. */
bool rotation_normalise(double *xyzw);

/* Turns a unit quaternion this share of the shorter way to another, at a steady rate. */
void rotation_mix(double *xyzw, const double *towards, double share);

static inline affine affine_from_rotation(const double *xyzw) {
    double x = xyzw[0], y = xyzw[1], z = xyzw[2], w = xyzw[3];
    return (affine){{{1 - 2 * (y * y + z * z), 2 * (x * y + z * w), 2 * (x * z - y * w)},
                     {2 * (x * y - z * w), 1 - 2 * (x * x + z * z), 2 * (y * z + x * w)},
                     {2 * (x * z + y * w), 2 * (y * z - x * w), 1 - 2 * (x * x + y * y)}},
                    {0, 0, 0}};
}

static inline affine affine_from_pose(const pose *parts) {
    affine turn = affine_from_rotation(parts->rotation);
    turn.origin = parts->position;
    turn.axes[2] =
        affine_direction(&turn, (vector){parts->shear[1], parts->shear[2], parts->scale.z});
    turn.axes[1] = vector_add(vector_scale(turn.axes[0], parts->shear[0]),
                              vector_scale(turn.axes[1], parts->scale.y));
    turn.axes[0] = vector_scale(turn.axes[0], parts->scale.x);
    return turn;
}

/* The transform must not be singular. */
pose pose_from_affine(const affine *transform);
