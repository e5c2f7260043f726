/* A coarse depth buffer on the CPU, which says only what is certain. A cell takes a depth from an
 * occluder only if all of the cell lies inside its silhouette, and then the farthest that the
 * occluder gets there. Seams between an occluder's own triangles leave no gaps. */
#pragma once

#include "server/scene/outline.h"
#include "server/scene/viewpoint.h"

enum { OCCLUSION_SIDE = 128, OCCLUSION_CELLS = OCCLUSION_SIDE * OCCLUSION_SIDE };

/* Cells from `left` to `right` and from `top` to `bottom`, the last ones left out. */
typedef struct {
    int left, top, right, bottom;
} cell_rectangle;

/* Depths are held as nearness, which is linear across the picture: one over the depth, or its
 * negative in an orthographic view. */
typedef struct {
    const viewpoint *from;
    int width, height;
    double fx, fy, cx, cy; /* in cells */
    float cells_per_pixel;
    float slack; /* how far a device's floats may misplace the occluders, in metres */
    size_t work; /* spent on drawing, in cells */
    float nearness[OCCLUSION_CELLS];

    /* The occluder being drawn. */
    cell_rectangle touched;
    float farthest[OCCLUSION_CELLS];
    int32_t covered[OCCLUSION_CELLS];
} occlusion_buffer;

void occlusion_begin(occlusion_buffer *grid, const viewpoint *from);

/* `magnitude` is the largest number that a device meets in placing the occluder, in metres. */
void occlusion_draw(occlusion_buffer *grid, const outline *shape, const affine *to_view,
                    gpu_cull cull, double magnitude);

typedef enum {
    BOX_HIDDEN,
    BOX_SEEN,
    BOX_SEEN_AND_SMALL, /* its parts would hardly fare otherwise */
} box_sighting;

box_sighting occlusion_test(const occlusion_buffer *grid, const float_box *bounds,
                            const affine *to_view);
