/* The built-in shapes, and the solid ones as indexed triangles with normals and texture
 * coordinates. */
#pragma once

#include "protocol/error.h"
#include "server/scene/affine.h"

typedef struct {
    wire_shape kind;
    vector size;
    uint32_t segments;
} shape;

typedef struct {
    float position[3], normal[3], uv[2];
} shape_vertex;

typedef struct {
    size_t vertex_count, index_count;
} shape_parts;

/* Those that line_shapes.h builds. */
static inline bool shape_is_lines(wire_shape kind) {
    return kind == WIRE_AXES || kind == WIRE_GRID || kind == WIRE_BOX_EDGES || kind == WIRE_FRUSTUM;
}

bool shape_from_args(const wire_mesh *args, shape *out, wire_error *error);
shape_parts shape_measure(const shape *wanted);
void shape_build(const shape *wanted, shape_vertex *vertices, uint32_t *indices);
