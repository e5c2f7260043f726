/* A small mesh as an occluder: its triangles, and which of them meet along each edge. */
#pragma once

#include "server/scene/mesh.h"

enum { OUTLINE_MOST_TRIANGLES = 1024, OUTLINE_OPEN = UINT16_MAX };

typedef struct {
    vector corners[3];
    uint16_t neighbours[3]; /* across the edge opposite each corner, or OUTLINE_OPEN */
} outline_triangle;

struct outline {
    uint32_t size, triangle_count; /* the first in bytes */
    outline_triangle triangles[];
};

/* Made on first use. The mesh must be small enough. NULL if there is no room for it. */
const outline *mesh_outline(mesh *of);
void mesh_forget_outline(mesh *of);
