#include "server/scene/shadows.h"

#include "server/scene/lights.h"
#include "server/scene/reach.h"

#include <string.h>

typedef struct {
    vector center; /* in the world */
    double radius;
} sphere;

/* Measures of the scene go in steps, so that small moves within it change no map. */
static double step_up(double value, double steps_an_octave) {
    return exp2(ceil(log2(value) * steps_an_octave) / steps_an_octave);
}

/* Around the frustum up to this depth. */
static sphere frustum_sphere(const viewpoint *from, double depth) {
    const imaging *image = &from->image;
    double spread = from->orthographic ? 1 : depth;
    double across = MAX(fabs(image->cx), fabs(image->width - image->cx)) / image->fx;
    double down = MAX(fabs(image->cy), fabs(image->height - image->cy)) / image->fy;
    double corner = hypot(across, down) * spread;
    double middle = from->orthographic
                        ? depth / 2
                        : MIN(depth, (depth * depth + corner * corner) / (2 * depth));
    return (sphere){affine_point(&from->to_world, (vector){0, 0, -middle}),
                    hypot(corner, depth - middle)};
}

/* A long lens or a distant orthographic camera sees only a thin slab of the scene, far from itself.
 * Then this gives the one sphere around that, and its far depth. */
static bool find_slab(const viewpoint *from, const light *lamp, const box *shown, sphere *around,
                      double *far) {
    region sides = viewpoint_frustum(from, 0);
    sides.side_count = 4;
    box seen = region_clip_surface(&sides, shown, &from->to_view),
        eye = {from->to_world.origin, from->to_world.origin};
    box_merge(&eye, *shown);
    bool outside = vector_length(box_half_size(&eye)) > vector_length(box_half_size(shown));
    double near = -seen.max.z;
    *far = -seen.min.z;
    if (box_is_empty(&seen) || !(near > 0.8 * *far) || *far > lamp->shadow_distance ||
        (!outside && !from->orthographic))
        return false;

    /* The size goes in steps, and the place is then snapped to texels like any other. */
    *around = (sphere){affine_point(&from->to_world, box_center(&seen)),
                       step_up(vector_length(box_half_size(&seen)), 2)};
    *far += around->radius;
    return true;
}

/* The far depth of each cascade, the nearest first. Returns how many there are. */
static size_t split_depths(const viewpoint *from, const light *lamp, const box *shown,
                           double *depths) {
    box seen = box_transform(shown, &from->to_view);
    if (!(-seen.min.z > from->near)) return 0;
    double far = fmin(fmin(from->far, lamp->shadow_distance), step_up(-seen.min.z * 1.25, 1));
    /* Closer than a metre or so, a finer map would seldom have anything in it. */
    double near = fmax(-seen.max.z > 0 ? step_up(-seen.max.z, 1) : 0, fmin(1, far / 4));
    double ratio = fmax(3, pow(far / near, 1.0 / GPU_MAX_CASCADES));
    size_t count = 1;
    while (count < GPU_MAX_CASCADES && far / pow(ratio, (double)count) > near) count++;
    for (size_t i = 0; i < count; i++) depths[i] = far / pow(ratio, (double)(count - 1 - i));
    return count;
}

static viewpoint light_view(const viewpoint *from, const light *lamp, vector direction,
                            sphere covered, const box *shown) {
    viewpoint view = {.orthographic = true,
                      .layers = from->layers,
                      .least_left = from->least_left,
                      .most_left = from->most_left,
                      .casters_only = true,
                      .detail_scale = from->detail_scale,
                      .detail_flat = from->detail_flat};
    vector up = fabs(direction.z) < 0.9 ? (vector){0, 0, 1} : (vector){0, 1, 0};
    viewpoint_place(&view, (vector){0, 0, 0}, direction, up);

    /* The rim has room for the blur and for the move onto the grid. */
    uint32_t side = lamp->shadow_resolution;
    double texel = 2 * covered.radius / fmax(side - 2 * (lamp->shadow_softness + 4), side / 2.0);
    vector center = affine_point(&view.to_view, covered.center);
    center = (vector){round(center.x / texel) * texel, round(center.y / texel) * texel,
                      round(center.z / texel) * texel};
    /* Anything between the sphere and the light can cast into it. */
    double above = step_up(
        fmax(box_transform(shown, &view.to_view).max.z - center.z, covered.radius) * 1.25, 1);
    center.z += above;

    viewpoint_place(&view, affine_point(&view.to_world, center), direction, up);
    view.image = (imaging){side, side, 1 / texel, 1 / texel, side / 2.0, .cy = side / 2.0};
    view.far = above + 2 * covered.radius;
    view.detail_eye = affine_point(&view.to_view, from->to_world.origin);
    return view;
}

/* What the light sees of the camera's frustum between two depths: a prism on the outline of its
 * corners. */
static region slice_outline(const viewpoint *from, const viewpoint *view, double near, double far) {
    const imaging *image = &from->image;
    box picture = {{-image->cx / image->fx, (image->cy - image->height) / image->fy, near},
                   {(image->width - image->cx) / image->fx, image->cy / image->fy, far}};
    affine to_light = affine_combine(&view->to_view, &from->to_world);
    vector corners[8];
    int start = 0;
    for (int i = 0; i < 8; i++) {
        vector corner = box_corner(&picture, i);
        double spread = from->orthographic ? 1 : corner.z;
        corners[i] =
            affine_point(&to_light, (vector){corner.x * spread, corner.y * spread, -corner.z});
        corners[i].z = 0;
        if (corners[i].x < corners[start].x) start = i;
    }
    /* Wraps the corners. Each side is then pushed out to hold them all, whatever rounding did. */
    region prism = {0};
    for (int at = start; prism.side_count < 8 && (at != start || !prism.side_count);) {
        int next = (at + 1) % 8;
        for (int i = 0; i < 8; i++) {
            vector way = vector_subtract(corners[next], corners[at]),
                   other = vector_subtract(corners[i], corners[at]);
            double turn = vector_cross(way, other).z;
            if (turn < 0 || (turn == 0 && vector_dot(other, other) > vector_dot(way, way)))
                next = i;
        }
        half_space side = {{corners[at].y - corners[next].y, corners[next].x - corners[at].x, 0},
                           -INFINITY};
        for (int i = 0; i < 8; i++)
            side.offset = fmax(side.offset, -vector_dot(side.normal, corners[i]));
        prism.sides[prism.side_count++] = side;
        at = next;
    }
    return prism;
}

static bool add_cascade(draw_builder *casters, culler *sight, const graph *tree,
                        const viewpoint *view, wire_culling mode) {
    wire_stats uncounted = {0};
    casters->list.view = (gpu_view){.samples = 1};
    viewpoint_project(view, &casters->list.view);
    casters->list.view.pixel_scale = 1;
    return culler_run(sight, tree, view, mode == WIRE_CULLING_NONE ? mode : WIRE_CULLING_FRUSTUM) &&
           draw_builder_run(casters, tree, sight, view, &uncounted);
}

bool shadows_build(shadow_builder *builder, culler *sight, graph *tree, const node *sun,
                   const viewpoint *from, wire_culling mode, gpu_lighting *lighting) {
    const light *lamp = ties_of(tree, sun)->lamp;
    vector direction = light_direction(tree, sun);
    box shown = graph_reach(tree);
    sphere whole = {box_center(&shown), step_up(vector_length(box_half_size(&shown)), 2)};
    if (box_is_empty(&shown) || !(vector_length(direction) > 0) || !(whole.radius > 1e-12))
        return true;

    double depths[GPU_MAX_CASCADES];
    sphere slab;
    bool thin = find_slab(from, lamp, &shown, &slab, &depths[0]);
    size_t count = thin ? 1 : split_depths(from, lamp, &shown, depths);
    lighting->shadow_softness = (float)lamp->shadow_softness;
    for (size_t i = 0; i < count; i++) {
        sphere covered = thin ? slab : frustum_sphere(from, depths[i]);
        if (whole.radius <= covered.radius) { /* then one map does for all the rest */
            covered = whole;
            depths[i] = depths[count - 1];
            count = i + 1;
        }
        viewpoint view = light_view(from, lamp, direction, covered, &shown);
        /* A map gives way to the next over a tenth of its depth, and its blur reads past its share.
         */
        region slice = slice_outline(from, &view, i ? 0.89 * depths[i - 1] : 0, 1.11 * depths[i]);
        view.of_use = region_grown(&slice, (1.5 * lamp->shadow_softness + 6) / view.image.fx);
        if (!add_cascade(&builder->cascades[i], sight, tree, &view, mode)) return false;

        gpu_cascade *cascade = &lighting->cascades[lighting->cascade_count++];
        *cascade = (gpu_cascade){&builder->cascades[i].list, .far_depth = (float)depths[i],
                                 .texel = (float)(1 / view.image.fx)};
        affine from_camera = affine_combine(&view.to_view, &from->to_world);
        affine_to_rows(&from_camera, cascade->from_camera);
    }
    return true;
}

void shadow_builder_deinit(shadow_builder *builder, gpu_renderer *renderer) {
    for (size_t i = 0; i < GPU_MAX_CASCADES; i++)
        draw_builder_deinit(&builder->cascades[i], renderer);
}
