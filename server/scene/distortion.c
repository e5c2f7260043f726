#include "server/scene/distortion.h"

#include <string.h>

/* About 83 degrees off the axis. A pinhole picture cannot usefully reach much farther. */
static const double STEEPEST_SLOPE = 8;
static const double MOST_PINHOLE_PIXELS = 1 << 24;

bool is_distorted(const imaging *image) {
    for (int i = 0; i < DISTORTION_TERMS; i++)
        if (image->distortion[i] != 0) return true;
    return false;
}

static slope distort(const double *k, slope p) {
    double r2 = p.x * p.x + p.y * p.y, p1 = k[2], p2 = k[3];
    double radial =
        (1 + r2 * (k[0] + r2 * (k[1] + r2 * k[4]))) / (1 + r2 * (k[5] + r2 * (k[6] + r2 * k[7])));
    return (slope){p.x * radial + 2 * p1 * p.x * p.y + p2 * (r2 + 2 * p.x * p.x),
                   p.y * radial + p1 * (r2 + 2 * p.y * p.y) + 2 * p2 * p.x * p.y};
}

/* Newton's method, from the centre outwards, so that it stays on this side of any fold. */
bool undistort(const imaging *image, double x, double y, slope *out) {
    const double step = 1e-7, longest_stride = 0.5;
    slope wanted = *out = (slope){(x - image->cx) / image->fx, (y - image->cy) / image->fy};
    if (!is_distorted(image)) return true;

    slope p = {0, 0};
    for (int round = 0; round < 40 && hypot(p.x, p.y) < STEEPEST_SLOPE; round++) {
        slope at = distort(image->distortion, p);
        slope by_x = distort(image->distortion, (slope){p.x + step, p.y});
        slope by_y = distort(image->distortion, (slope){p.x, p.y + step});
        double a = by_x.x - at.x, b = by_y.x - at.x, c = by_x.y - at.y, d = by_y.y - at.y;
        double determinant = a * d - b * c;
        if (!(determinant > 0 && a + d > 0)) return false;

        slope miss = {wanted.x - at.x, wanted.y - at.y};
        slope stride = {(d * miss.x - b * miss.y) * step / determinant,
                        (a * miss.y - c * miss.x) * step / determinant};
        double length = sqrt(stride.x * stride.x + stride.y * stride.y);
        double share = length > longest_stride ? longest_stride / length : 1;
        *out = p = (slope){p.x + stride.x * share, p.y + stride.y * share};
        if (length < 1e-7) return true;
    }
    return false;
}

/* Finds every pixel's direction, NaN where it has none, and returns the box around them. */
static box find_directions(const imaging *image, slope *directions) {
    box reach = BOX_EMPTY;
    for (uint32_t row = 0; row < image->height; row++)
        for (uint32_t column = 0; column < image->width; column++, directions++) {
            if (!undistort(image, column + 0.5, row + 0.5, directions))
                *directions = (slope){NAN, NAN};
            box_merge_point(&reach, (vector){directions->x, directions->y, 0});
        }
    return box_is_empty(&reach) ? (box){{0, 0, 0}, {0, 0, 0}} : reach;
}

/* Lays out one axis so that, where the lens does not distort, samples fall on pixel centres. */
static uint32_t fit_axis(double low, double high, double focal, double scale, double *center) {
    double phase = 0.5 + scale * (*center - 0.5);
    *center = phase - floor(phase + low * focal);
    return (uint32_t)(*center + high * focal) + 1;
}

static imaging fit_pinhole(const imaging *image, const box *reach, uint32_t longest_side) {
    double across = (reach->max.x - reach->min.x) * image->fx + 1;
    double down = (reach->max.y - reach->min.y) * image->fy + 1;
    double scale = fmin(fmin(2, (longest_side - 2) / fmax(across, down)),
                        sqrt(MOST_PINHOLE_PIXELS / (across * down)));
    imaging pinhole = {
        .fx = image->fx * scale, .fy = image->fy * scale, .cx = image->cx, .cy = image->cy};
    pinhole.width = fit_axis(reach->min.x, reach->max.x, pinhole.fx, scale, &pinhole.cx);
    pinhole.height = fit_axis(reach->min.y, reach->max.y, pinhole.fy, scale, &pinhole.cy);
    return pinhole;
}

static warp *create_warp(const imaging *image, uint32_t longest_side) {
    size_t count = (size_t)image->width * image->height;
    slope *directions = calloc(count, sizeof *directions);
    warp *made = directions
                     ? resource_create(sizeof *made + count * sizeof *made->sources, NULL, NULL)
                     : NULL;
    if (made) {
        box reach = find_directions(image, directions);
        made->distorted = *image;
        const imaging pinhole = made->pinhole = fit_pinhole(image, &reach, longest_side);
        for (size_t i = 0; i < count; i++) {
            double x = pinhole.cx + directions[i].x * pinhole.fx;
            double y = pinhole.cy + directions[i].y * pinhole.fy;
            bool drawn = x > -1 && x < pinhole.width && y > -1 && y < pinhole.height;
            made->sources[i] = drawn ? (uint32_t)y * pinhole.width + (uint32_t)x : UINT32_MAX;
        }
    }
    free(directions);
    return made;
}

static bool same_imaging(const imaging *a, const imaging *b) {
    bool same = a->width == b->width && a->height == b->height && a->fx == b->fx &&
                a->fy == b->fy && a->cx == b->cx && a->cy == b->cy;
    for (int i = 0; i < DISTORTION_TERMS; i++) same &= a->distortion[i] == b->distortion[i];
    return same;
}

warp *warp_obtain(warp_cache *cache, const imaging *distorted, uint32_t longest_side) {
    size_t at = 0;
    while (at + 1 < WARPS_KEPT && cache->items[at] &&
           !same_imaging(&cache->items[at]->distorted, distorted))
        at++;
    warp *found = cache->items[at];
    if (!found || !same_imaging(&found->distorted, distorted)) {
        found = create_warp(distorted, longest_side);
        if (!found) return NULL;
        resource_release((resource *)cache->items[at]);
    }
    for (; at; at--) cache->items[at] = cache->items[at - 1];
    resource_retain(&found->base);
    cache->items[0] = found;
    size_t pixels = 0;
    for (size_t i = 1; i < WARPS_KEPT && cache->items[i]; i++) {
        pixels += (size_t)cache->items[i]->distorted.width * cache->items[i]->distorted.height;
        if (pixels <= WARP_PIXELS_KEPT) continue;
        resource_release(&cache->items[i]->base);
        cache->items[i] = NULL;
    }
    return found;
}

void warp_cache_deinit(warp_cache *cache) {
    for (size_t i = 0; i < WARPS_KEPT; i++) resource_release((resource *)cache->items[i]);
    *cache = (warp_cache){0};
}

void warp_plane(const warp *by, const gpu_view *drawn, gpu_plane plane, const void *from,
                void *to) {
    size_t words = gpu_pixel_size(plane) / sizeof(uint32_t);
    uint32_t empty = gpu_empty_word(drawn, plane), *next = to;
    for (size_t i = 0; i < (size_t)by->distorted.width * by->distorted.height; i++)
        for (size_t word = 0; word < words; word++)
            *next++ = by->sources[i] == UINT32_MAX
                          ? empty
                          : ((const uint32_t *)from)[by->sources[i] * words + word];
}
