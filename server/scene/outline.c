#include "server/scene/outline.h"

#include "server/scene/mesh_reading.h"

#include <stdatomic.h>

/* Anybody's picture makes outlines, so no client pays for them, and the process has a bound. */
enum { MOST_OUTLINE_BYTES = 128 << 20 };
static atomic_size_t outline_bytes;

/* Edges are matched by position, because a hard edge's two sides share no vertices. */
typedef struct {
    vector from, to;
    uint16_t triangle;
} edge;

static int compare_points(vector a, vector b) {
    if (a.x != b.x) return a.x < b.x ? -1 : 1;
    if (a.y != b.y) return a.y < b.y ? -1 : 1;
    return (a.z > b.z) - (a.z < b.z);
}

static int compare_edges(const void *left, const void *right) {
    const edge *a = left, *b = right;
    int order = compare_points(a->from, b->from);
    return order ? order : compare_points(a->to, b->to);
}

static void link_neighbours(outline *made, edge *edges) {
    size_t count = (size_t)made->triangle_count * 3;
    for (size_t i = 0; i < count; i++) {
        const vector *corners = made->triangles[i / 3].corners;
        edges[i] = (edge){corners[(i + 1) % 3], corners[(i + 2) % 3], (uint16_t)(i / 3)};
    }
    qsort(edges, count, sizeof *edges, compare_edges);
    for (size_t i = 0; i < count; i++) {
        outline_triangle *triangle = &made->triangles[i / 3];
        edge reversed = {triangle->corners[(i + 2) % 3], triangle->corners[(i + 1) % 3], 0};
        const edge *across = bsearch(&reversed, edges, count, sizeof *edges, compare_edges);
        triangle->neighbours[i % 3] = across ? across->triangle : OUTLINE_OPEN;
    }
}

const outline *mesh_outline(mesh *of) {
    if (of->as_occluder) return of->as_occluder;
    size_t count = mesh_triangle_count(of);
    size_t size = sizeof(outline) + count * sizeof(outline_triangle);
    if (outline_bytes + size > MOST_OUTLINE_BYTES) return NULL;
    outline *made = calloc(1, size);
    edge *edges = malloc(3 * count * sizeof *edges);
    if (made && edges) {
        for (uint32_t i = 0; i < count; i++)
            made->triangle_count +=
                mesh_triangle(of, i, made->triangles[made->triangle_count].corners);
        link_neighbours(made, edges);
        made->size = (uint32_t)size;
        outline_bytes += size;
        of->as_occluder = made;
    } else {
        free(made);
    }
    free(edges);
    return of->as_occluder;
}

void mesh_forget_outline(mesh *of) {
    if (of->as_occluder) outline_bytes -= of->as_occluder->size;
    free(of->as_occluder);
    of->as_occluder = NULL;
}
