/* OpenCV's lens distortion. A distorted picture is drawn as a pinhole one at twice the resolution,
 * and each pixel then takes its nearest sample, so no plane is ever blended. */
#pragma once

#include "server/scene/resource.h"
#include "server/scene/viewpoint.h"

/* A direction from the camera, over its depth: X right and Y down. */
typedef struct {
    double x, y;
} slope;

bool is_distorted(const imaging *image);

/* The direction seen at a point of the picture. False where the lens shows nothing. */
bool undistort(const imaging *image, double x, double y, slope *out);

typedef struct {
    resource base;
    imaging distorted, pinhole;
    uint32_t sources[]; /* for each distorted pixel: the pinhole's, or UINT32_MAX */
} warp;

enum { WARPS_KEPT = 256, WARP_PIXELS_KEPT = 1 << 26 };

/* The latest few, the newest first. A zeroed one is empty. */
typedef struct {
    warp *items[WARPS_KEPT];
} warp_cache;

/* With a reference for the caller. NULL if memory ran out. */
warp *warp_obtain(warp_cache *cache, const imaging *distorted, uint32_t longest_side);
void warp_cache_deinit(warp_cache *cache);

/* Makes a distorted plane from the pinhole's. */
void warp_plane(const warp *by, const gpu_view *drawn, gpu_plane plane, const void *from, void *to);
