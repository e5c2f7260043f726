#include "server/scene/shapes.h"

#include "base/array.h"
#include "protocol/limits.h"

enum { ROUND_SEGMENTS = 32, GRID_SEGMENTS = 10 };

/* Shapes are made to fill the cube from -1 to 1, and stretched as their vertices are added. With
 * no arrays to fill, the builder only counts. */
typedef struct {
    vector half_size;
    uint32_t segments;
    shape_vertex *vertices;
    uint32_t *indices;
    shape_parts parts;
} builder;

static uint32_t add_vertex(builder *to, vector at, vector normal, double u, double v) {
    if (to->vertices) {
        vector s = to->half_size;
        vector n = {normal.x * s.y * s.z, normal.y * s.z * s.x, normal.z * s.x * s.y};
        n = vector_unit(vector_length(n) > 0 ? n : normal);
        to->vertices[to->parts.vertex_count] =
            (shape_vertex){{(float)(at.x * s.x), (float)(at.y * s.y), (float)(at.z * s.z)},
                           {(float)n.x, (float)n.y, (float)n.z},
                           {(float)u, (float)v}};
    }
    return (uint32_t)to->parts.vertex_count++;
}

static void add_triangle(builder *to, uint32_t a, uint32_t b, uint32_t c) {
    if (to->indices) {
        uint32_t *next = to->indices + to->parts.index_count;
        next[0] = a, next[1] = b, next[2] = c;
    }
    to->parts.index_count += 3;
}

/* ---- Flat faces ---- */

/* A square whose picture is upright when `up` is. */
static void add_square(builder *to, vector center, vector right, vector up, uint32_t divisions) {
    uint32_t first = (uint32_t)to->parts.vertex_count, side = divisions + 1;
    for (uint32_t row = 0; row < side; row++)
        for (uint32_t column = 0; column < side; column++) {
            double u = (double)column / divisions, v = (double)row / divisions;
            vector offset = vector_add(vector_scale(right, 2 * u - 1), vector_scale(up, 1 - 2 * v));
            add_vertex(to, vector_add(center, offset), vector_cross(right, up), u, v);
        }
    for (uint32_t row = 0; row < divisions; row++)
        for (uint32_t at = first + row * side, end = at + divisions; at < end; at++) {
            add_triangle(to, at, at + side, at + 1);
            add_triangle(to, at + 1, at + side, at + side + 1);
        }
}

static const vector X = {1, 0, 0}, Y = {0, 1, 0}, Z = {0, 0, 1};
static const vector SIDES[] = {{1, 0, 0}, {0, 1, 0}, {-1, 0, 0}, {0, -1, 0}};

static void add_floor(builder *to) {
    add_square(to, vector_scale(Z, -1), X, vector_scale(Y, -1), 1);
}

static void add_box(builder *to) {
    for (size_t i = 0; i < COUNT_OF(SIDES); i++)
        add_square(to, SIDES[i], vector_cross(Z, SIDES[i]), Z, 1);
    add_square(to, Z, X, Y, 1);
    add_floor(to);
}

static void add_pyramid(builder *to) {
    for (size_t i = 0; i < COUNT_OF(SIDES); i++) {
        vector foot = vector_subtract(SIDES[i], Z), right = vector_cross(Z, SIDES[i]);
        vector normal = vector_add(vector_scale(SIDES[i], 2), Z);
        uint32_t apex = add_vertex(to, Z, normal, 0.5, 0);
        add_vertex(to, vector_subtract(foot, right), normal, 0, 1);
        add_vertex(to, vector_add(foot, right), normal, 1, 1);
        add_triangle(to, apex, apex + 1, apex + 2);
    }
    add_floor(to);
}

/* ---- Shapes turned about Z, from the top down ---- */

typedef struct {
    double radius, z;
    double outward, upward; /* the normal */
    double v;
    bool level; /* part of a flat face, which is textured as seen from outside */
} ring;

/* Adds a ring of vertices, and the band that joins it to the `above` ring just added, if any. */
static void add_ring(builder *to, ring here, const ring *above) {
    uint32_t first = (uint32_t)to->parts.vertex_count, around = to->segments + 1;
    for (uint32_t i = 0; i < around; i++) {
        double angle = 2 * M_PI * (i % to->segments) / to->segments, c = cos(angle), s = sin(angle);
        vector at = {here.radius * c, here.radius * s, here.z};
        add_vertex(to, at, (vector){here.outward * c, here.outward * s, here.upward},
                   here.level ? (1 + at.x) / 2 : (double)i / to->segments,
                   here.level ? (1 - at.y * here.upward) / 2 : here.v);
    }
    for (uint32_t at = first; above && at < first + to->segments; at++) {
        if (above->radius > 0) add_triangle(to, at - around, at, at - around + 1);
        if (here.radius > 0) add_triangle(to, at - around + 1, at, at + 1);
    }
}

/* A straight run of the outline, with sharp edges at both ends. */
static void add_band(builder *to, double top_radius, double top, double radius, double bottom) {
    double outward = top - bottom, upward = radius - top_radius;
    bool level = top == bottom;
    if (level) upward = copysign(1, upward);
    ring upper = {top_radius, top, outward, upward, (1 - top) / 2, level};
    add_ring(to, upper, NULL);
    add_ring(to, (ring){radius, bottom, outward, upward, (1 - bottom) / 2, level}, &upper);
}

/* Two half spheres, each `cap` high, joined by a tube. With caps of 1 that is a sphere. */
static void add_capsule(builder *to, double cap) {
    uint32_t steps = MAX((to->segments + 3) / 4, 1);
    double quarter = cap * M_PI / 2, length = 2 * quarter + 2 * (1 - cap);
    ring above = {0};
    for (uint32_t i = 0; i <= 2 * steps + 1; i++) {
        bool lower = i > steps;
        if (i == steps + 1 && cap == 1) continue;
        double from_pole = (double)(lower ? 2 * steps + 1 - i : i) / steps, side = lower ? -1 : 1;
        double radius = sin(from_pole * M_PI / 2), rise = cos(from_pole * M_PI / 2);
        double v = from_pole * quarter / length;
        ring here = {
            radius, side * (1 - cap + cap * rise), radius * cap, side * rise, lower ? 1 - v : v,
            false};
        add_ring(to, here, i ? &above : NULL);
        above = here;
    }
}

static void add_arrow(builder *to) {
    const double shaft = 0.4, neck = 0.4;
    add_band(to, 0, 1, 1, neck);
    add_band(to, 1, neck, shaft, neck);
    add_band(to, shaft, neck, shaft, -1);
    add_band(to, shaft, -1, 0, -1);
}

static shape_parts run_builder(const shape *wanted, shape_vertex *vertices, uint32_t *indices) {
    builder to = {vector_scale(wanted->size, 0.5), wanted->segments, vertices, indices, {0}};
    double width = MIN(wanted->size.x, wanted->size.y);
    switch (wanted->kind) {
    case WIRE_BOX: add_box(&to); break;
    case WIRE_PYRAMID: add_pyramid(&to); break;
    case WIRE_PLANE: add_square(&to, (vector){0, 0, 0}, X, Y, wanted->segments); break;
    case WIRE_SPHERE: add_capsule(&to, 1); break;
    case WIRE_CAPSULE:
        add_capsule(&to, width > 0 && width < wanted->size.z ? width / wanted->size.z : 1);
        break;
    case WIRE_ARROW: add_arrow(&to); break;
    case WIRE_CYLINDER:
        add_band(&to, 0, 1, 1, 1);
        add_band(&to, 1, 1, 1, -1);
        add_band(&to, 1, -1, 0, -1);
        break;
    case WIRE_CONE:
        add_band(&to, 0, 1, 1, -1);
        add_band(&to, 1, -1, 0, -1);
        break;
    default: break;
    }
    return to.parts;
}

shape_parts shape_measure(const shape *wanted) {
    return run_builder(wanted, NULL, NULL);
}

void shape_build(const shape *wanted, shape_vertex *vertices, uint32_t *indices) {
    run_builder(wanted, vertices, indices);
}

bool shape_from_args(const wire_mesh *args, shape *out, wire_error *error) {
    wire_shape kind = args->shape.value;
    bool round =
        kind != WIRE_PLANE && kind != WIRE_BOX && kind != WIRE_PYRAMID && !shape_is_lines(kind);
    uint64_t segments = round ? ROUND_SEGMENTS : kind == WIRE_GRID ? GRID_SEGMENTS : 1;
    if (wire_has(args->segments)) segments = args->segments.value;
    if (!wire_within_limit("segments", segments, WIRE_MAX_SEGMENTS, error)) return false;

    unsigned fewest = round ? 3 : 1;
    if (segments < fewest)
        return wire_fail(error, WIRE_BAD_ARGUMENT, "segments is %u; a %s needs at least %u",
                         (unsigned)segments, wire_shape_names[kind], fewest);
    *out = (shape){kind, vector_from(args->size.value), (uint32_t)segments};
    return true;
}
