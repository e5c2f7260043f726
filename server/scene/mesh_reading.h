/* Reading a mesh's primitives back from the server's copy of its buffers. */
#pragma once

#include "server/scene/mesh.h"

/* At place `at` of the drawn range, after indexing. For a colour, the mesh must have them. */
vector mesh_position(const mesh *of, uint32_t at);
double mesh_color(const mesh *of, uint32_t at, int channel);

uint32_t mesh_triangle_count(const mesh *of);

/* Around the vertices in use, less any that are not finite. */
const box *mesh_bounds(mesh *of);

/* Gives a triangle's corners, counter-clockwise from its front. False if one is not finite. */
bool mesh_triangle(const mesh *of, uint32_t index, vector corners[3]);

/* Over its triangles. NULL if memory ran out. */
const box_tree *mesh_triangle_tree(mesh *of);
