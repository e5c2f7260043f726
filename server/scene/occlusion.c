#include "server/scene/occlusion.h"

#include <float.h>

/* A device snaps vertices to a fraction of a pixel, and lines and points spill over their ends. */
static const float SNAP_PIXELS = 0.125f, SPILL_PIXELS = 1.5f;
static const float DEPTH_MARGIN = 1e-4f;
static const cell_rectangle NO_CELLS = {OCCLUSION_SIDE, OCCLUSION_SIDE, 0, 0};
enum { WORK_PER_TRIANGLE = 40 };

void occlusion_begin(occlusion_buffer *grid, const viewpoint *from) {
    const imaging *image = &from->image;
    double scale = fmin(1, (double)OCCLUSION_SIDE / MAX(image->width, image->height));
    grid->from = from;
    grid->width = MIN((int)ceil(image->width * scale), OCCLUSION_SIDE);
    grid->height = MIN((int)ceil(image->height * scale), OCCLUSION_SIDE);
    grid->fx = image->fx * scale, grid->fy = image->fy * scale;
    grid->cx = image->cx * scale, grid->cy = image->cy * scale;
    grid->cells_per_pixel = (float)scale;
    grid->slack = from->orthographic ? (float)(from->far * 1e-6) : 0;
    grid->work = 0;
    grid->touched = NO_CELLS;
    for (int i = 0; i < grid->height * OCCLUSION_SIDE; i++) {
        grid->nearness[i] = -FLT_MAX;
        grid->farthest[i] = FLT_MAX;
        grid->covered[i] = 0;
    }
}

static int clamp_cell(float at, int count) {
    return at > 0 ? (int)MIN(at, (float)count) : 0;
}

static cell_rectangle cells_around(const occlusion_buffer *grid, const float low[2],
                                   const float high[2], float pixels) {
    float margin = pixels * grid->cells_per_pixel;
    return (cell_rectangle){clamp_cell(low[0] - margin, grid->width),
                            clamp_cell(low[1] - margin, grid->height),
                            clamp_cell(high[0] + margin + 1, grid->width),
                            clamp_cell(high[1] + margin + 1, grid->height)};
}

/* ---- Drawing occluders ---- */

/* Corners stay homogeneous, as (x w, y w, w), so a triangle that passes the camera needs no
 * clipping: the cross product of two corners is the line through them. */
typedef struct {
    vector corners[3];
    double depths[3];
    double determinant; /* its sign is the triangle's winding */
} projected_triangle;

static projected_triangle project(const occlusion_buffer *grid, const outline_triangle *triangle,
                                  const affine *to_view) {
    projected_triangle out;
    for (int i = 0; i < 3; i++) {
        vector p = affine_point(to_view, triangle->corners[i]);
        double w = grid->from->orthographic ? 1 : -p.z;
        out.corners[i] = (vector){grid->cx * w + grid->fx * p.x, grid->cy * w - grid->fy * p.y, w};
        out.depths[i] = -p.z;
    }
    out.determinant = vector_dot(out.corners[0], vector_cross(out.corners[1], out.corners[2]));
    return out;
}

/* a x + b y + c, for the cell in column x and row y. */
typedef struct {
    float a, b, c;
} ramp;

static ramp ramp_at_centers(vector line) {
    return (ramp){(float)line.x, (float)line.y, (float)(line.z + (line.x + line.y) / 2)};
}

/* Edges are scaled so that they change by at most 1/2 between a cell's centre and its corners. */
typedef struct {
    ramp edges[3];
    float touches[3]; /* an edge is at least this in the cells that the triangle may touch, */
    float clears[3];  /* and at least this in those that it leaves inside the silhouette */
    ramp nearness;
    float nearness_spread; /* within a cell */
    float farthest_corner, near_plane;
    cell_rectangle cells;
} triangle_setup;

static float nearness_at(const occlusion_buffer *grid, double depth) {
    return (float)(grid->from->orthographic ? -depth : 1 / depth);
}

static void bound_triangle(const occlusion_buffer *grid, const projected_triangle *triangle,
                           triangle_setup *setup) {
    const double *depths = triangle->depths;
    double near = grid->from->near * (1 + DEPTH_MARGIN) + grid->slack;
    double nearest = MIN(MIN(depths[0], depths[1]), depths[2]);
    double farthest = MAX(MAX(depths[0], depths[1]), depths[2]);
    setup->farthest_corner = farthest > near ? nearness_at(grid, farthest) : -FLT_MAX;
    setup->near_plane = nearest > near ? FLT_MAX : nearness_at(grid, near);
    setup->cells = (cell_rectangle){0, 0, grid->width, grid->height};
    if (!grid->from->orthographic && farthest <= 0) setup->cells = NO_CELLS;
    if (!grid->from->orthographic && nearest <= near) return;

    float low[2] = {FLT_MAX, FLT_MAX}, high[2] = {-FLT_MAX, -FLT_MAX};
    for (const vector *p = triangle->corners; p < triangle->corners + 3; p++) {
        const float at[2] = {(float)(p->x / p->z), (float)(p->y / p->z)};
        for (int i = 0; i < 2; i++) low[i] = MIN(low[i], at[i]), high[i] = MAX(high[i], at[i]);
    }
    setup->cells = cells_around(grid, low, high, SNAP_PIXELS + 1 / grid->cells_per_pixel);
}

/* How much a line through this corner and another can change, if the other moves by `slack`. */
static double leverage(const occlusion_buffer *grid, vector corner, double slack) {
    double scale = MAX(grid->fx, grid->fy);
    if (!grid->from->orthographic) scale += OCCLUSION_SIDE + fabs(grid->cx) + fabs(grid->cy);
    return slack * scale * (fabs(corner.x) + fabs(corner.y) + OCCLUSION_SIDE * fabs(corner.z));
}

static triangle_setup set_up(const occlusion_buffer *grid, const projected_triangle *triangle,
                             const bool on_silhouette[3], double slack) {
    triangle_setup setup;
    float half_cell = 0.5f + SNAP_PIXELS * grid->cells_per_pixel;
    vector plane = {0, 0, 0};
    for (int i = 0; i < 3; i++) {
        vector from = triangle->corners[(i + 1) % 3], to = triangle->corners[(i + 2) % 3];
        vector weight = vector_scale(vector_cross(from, to), 1 / triangle->determinant);
        double corner_nearness = grid->from->orthographic ? -triangle->depths[i] : 1;
        plane = vector_add(plane, vector_scale(weight, corner_nearness));

        double shrink = 1 / MAX(fabs(weight.x) + fabs(weight.y), fabs(weight.z) * 1e-9);
        double doubt = (leverage(grid, from, slack) + leverage(grid, to, slack)) * shrink /
                       fabs(triangle->determinant);
        setup.edges[i] = ramp_at_centers(vector_scale(weight, shrink));
        setup.touches[i] = -half_cell - (float)MIN(doubt, 1);
        setup.clears[i] = on_silhouette[i] ? half_cell + (float)doubt : -FLT_MAX;
    }
    double steepness = fabs(plane.x) + fabs(plane.y);
    setup.nearness = ramp_at_centers(plane);
    setup.nearness_spread =
        (float)(steepness * half_cell + (steepness * OCCLUSION_SIDE + fabs(plane.z)) * 5e-7);
    bound_triangle(grid, triangle, &setup);
    return setup;
}

/* Free of branches, so that the compiler makes it SIMD. */
static void draw_row(triangle_setup s, float y, float *restrict farthest,
                     int32_t *restrict covered) {
    const float seam = -1e-3f; /* a centre on a shared edge must count for one of its sides */
    for (int column = s.cells.left; column < s.cells.right; column++) {
        float x = (float)column;
        int touches = 1, holds_center = 1, clear = 1;
        for (int i = 0; i < 3; i++) {
            float edge = s.edges[i].a * x + (s.edges[i].b * y + s.edges[i].c);
            touches &= edge >= s.touches[i];
            holds_center &= edge >= seam;
            clear &= edge >= s.clears[i];
        }
        float center = s.nearness.a * x + (s.nearness.b * y + s.nearness.c);
        float least = MAX(center - s.nearness_spread, s.farthest_corner);
        clear &= center + s.nearness_spread <= s.near_plane;
        least = clear ? least : -FLT_MAX;
        least = touches ? least : FLT_MAX;
        farthest[column] = MIN(farthest[column], least);
        covered[column] |= holds_center;
    }
}

static void draw_triangle(occlusion_buffer *grid, const triangle_setup *setup) {
    cell_rectangle cells = setup->cells, *touched = &grid->touched;
    if (cells.left >= cells.right || cells.top >= cells.bottom) return;
    for (int row = cells.top; row < cells.bottom; row++)
        draw_row(*setup, (float)row, &grid->farthest[(size_t)row * OCCLUSION_SIDE],
                 &grid->covered[(size_t)row * OCCLUSION_SIDE]);
    grid->work += (size_t)(cells.right - cells.left) * (size_t)(cells.bottom - cells.top);
    *touched =
        (cell_rectangle){MIN(touched->left, cells.left), MIN(touched->top, cells.top),
                         MAX(touched->right, cells.right), MAX(touched->bottom, cells.bottom)};
}

/* A cell whose centre is covered, and that no edge of the silhouette crosses, is wholly covered. */
static void merge_occluder(occlusion_buffer *grid) {
    cell_rectangle cells = grid->touched;
    for (int row = cells.top * OCCLUSION_SIDE; row < cells.bottom * OCCLUSION_SIDE;
         row += OCCLUSION_SIDE)
        for (int i = row + cells.left; i < row + cells.right; i++) {
            float farthest = grid->farthest[i], certain = grid->covered[i] ? farthest : -FLT_MAX;
            grid->nearness[i] = MAX(grid->nearness[i], certain);
            grid->farthest[i] = FLT_MAX;
            grid->covered[i] = 0;
        }
    grid->touched = NO_CELLS;
}

/* Draws the triangles that wind this way, and returns whether there were any. */
static bool draw_side(occlusion_buffer *grid, const outline *shape, const affine *to_view,
                      double winding, double slack) {
    bool facing[OUTLINE_MOST_TRIANGLES], any = false;
    for (uint32_t i = 0; i < shape->triangle_count; i++) {
        double signed_area = winding * project(grid, &shape->triangles[i], to_view).determinant;
        any |= facing[i] = signed_area > 1e-30 && signed_area < 1e30;
    }
    for (uint32_t i = 0; i < shape->triangle_count; i++) {
        if (!facing[i]) continue;
        const uint16_t *neighbours = shape->triangles[i].neighbours;
        bool on_silhouette[3];
        for (int edge = 0; edge < 3; edge++)
            on_silhouette[edge] = neighbours[edge] == OUTLINE_OPEN || !facing[neighbours[edge]];
        projected_triangle triangle = project(grid, &shape->triangles[i], to_view);
        triangle_setup setup = set_up(grid, &triangle, on_silhouette, slack);
        draw_triangle(grid, &setup);
    }
    grid->work += (size_t)shape->triangle_count * WORK_PER_TRIANGLE;
    merge_occluder(grid);
    return any;
}

HOT_LOOP void occlusion_draw(occlusion_buffer *grid, const outline *shape, const affine *to_view,
                             gpu_cull cull, double magnitude) {
    /* A flattened object's sides cannot be told apart with certainty. */
    if (affine_singular(to_view) && cull != GPU_CULL_NONE) return;
    double slack = magnitude * 4e-7;
    grid->slack = MAX(grid->slack, (float)slack);
    /* Rows run downwards, so front faces wind negatively. */
    double winding = (affine_determinant(to_view) < 0) == (cull == GPU_CULL_FRONT) ? -1 : 1;
    if (!draw_side(grid, shape, to_view, winding, slack) && cull == GPU_CULL_NONE)
        draw_side(grid, shape, to_view, -winding, slack);
}

/* ---- Testing boxes ---- */

/* False if the box reaches the camera. */
static bool project_box(const occlusion_buffer *grid, const float_box *bounds,
                        const affine *to_view, float low[2], float high[2], double *nearest) {
    box wide = box_from_floats(bounds);
    vector center = affine_point(to_view, box_center(&wide)), half = box_half_size(&wide);
    const vector x = vector_scale(to_view->axes[0], half.x),
                 y = vector_scale(to_view->axes[1], half.y),
                 z = vector_scale(to_view->axes[2], half.z);
    *nearest = -center.z - fabs(x.z) - fabs(y.z) - fabs(z.z);
    if (!(*nearest > grid->from->near + 4 * grid->slack)) return false;

    static const double X[] = {-1, 1, -1, 1, -1, 1, -1, 1}, Y[] = {-1, -1, 1, 1, -1, -1, 1, 1},
                        Z[] = {-1, -1, -1, -1, 1, 1, 1, 1};
    double flat = grid->from->orthographic, deep = 1 - flat;
    float across[8], down[8];
    for (int i = 0; i < 8; i++) {
        double shrink = 1 / (flat - deep * (center.z + X[i] * x.z + Y[i] * y.z + Z[i] * z.z));
        across[i] = (float)(grid->cx +
                            grid->fx * shrink * (center.x + X[i] * x.x + Y[i] * y.x + Z[i] * z.x));
        down[i] = (float)(grid->cy -
                          grid->fy * shrink * (center.y + X[i] * x.y + Y[i] * y.y + Z[i] * z.y));
    }
    low[0] = high[0] = across[0], low[1] = high[1] = down[0];
    for (int i = 1; i < 8; i++) {
        low[0] = MIN(low[0], across[i]), high[0] = MAX(high[0], across[i]);
        low[1] = MIN(low[1], down[i]), high[1] = MAX(high[1], down[i]);
    }
    return true;
}

HOT_LOOP box_sighting occlusion_test(const occlusion_buffer *grid, const float_box *bounds,
                                     const affine *to_view) {
    float low[2], high[2];
    double nearest;
    if (!project_box(grid, bounds, to_view, low, high, &nearest)) return BOX_SEEN;
    float nearness = nearness_at(grid, nearest * (1 - DEPTH_MARGIN) - 4 * grid->slack);

    cell_rectangle cells = cells_around(grid, low, high, SPILL_PIXELS);
    for (int row = cells.top; row < cells.bottom; row++) {
        const float *occluders = &grid->nearness[(size_t)row * OCCLUSION_SIDE];
        int open = 0;
        for (int column = cells.left; column < cells.right; column++)
            open |= occluders[column] <= nearness;
        if (open)
            return high[0] - low[0] < 2 && high[1] - low[1] < 2 ? BOX_SEEN_AND_SMALL : BOX_SEEN;
    }
    return BOX_HIDDEN;
}
