/* The parts of the vertex shader. */
#pragma once

#include "renderer/d3d9/shaders/common.h"

/* A vertex of the mesh, at one placement or instance. */
typedef struct {
    const d3d_variant *variant;
    d3d_shaders *shaders; /* where its inputs are listed */
    val address;          /* in the mesh's table, if it has one */
} vertex;

typedef struct {
    val position, normal, tangent;
    val up;         /* the mesh's Z axis */
    val handedness; /* -1 once mirrored */
} placed;

typedef struct {
    val clip;
    val varyings[VARYING_COUNT];
} shaded_vertex;

/* vertex.c */
val d3d_input_of(const vertex *of, unsigned input);
/* `item` is its place in the table, if there is one. */
shaded_vertex d3d_shade_vertex(vertex of, val item);

/* placing.c */
placed d3d_transform_by_rows(placed v, const val rows[3]);
placed d3d_place(const vertex *of, placed v);
placed d3d_bend_in_wind(const vertex *of, placed v, val mesh_z);
/* The clip position of an offset in pixels from a billboard's origin. */
val d3d_pinned(const vertex *of, val origin, val offset);

/* posing.c: the vertex in the mesh's frame. */
placed d3d_pose(const vertex *of);

/* marks.c */
shaded_vertex d3d_shade_point_corner(vertex of, val corner);
shaded_vertex d3d_shade_segment_corner(vertex of, val corner);

static inline val column_of(const vertex *of, gpu_column column) {
    return d3d_input_of(of, D3D_INSTANCE_COLUMN + column);
}

static inline val projected(val position) {
    const val columns[] = {projection_column(0), projection_column(1), projection_column(2)};
    return add(through_columns(columns, position), projection_column(3));
}

/* The clip position, or one that is not drawn if `test` stands in that relation to 0. */
static inline val hidden_when(val clip, val test, sm_test relation) {
    val result = variable(clip);
    WHEN(test, relation, 0) assign(result, vec(2, 2, 2, 1));
    return result;
}
