/* Reading a mesh's primitives back from the server's copy of its buffers. */
#pragma once

#include "server/scene/mesh.h"

/* The position at place `at` of the drawn range, after indexing. */
vector mesh_position(const mesh *of, uint32_t at);

uint32_t mesh_triangle_count(const mesh *of);

/* Around the vertices in use, less any that are not finite. */
const box *mesh_bounds(mesh *of);
