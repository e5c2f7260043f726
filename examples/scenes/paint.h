/* Colours, and the afternoon sun that the scenes bake into their vertices. */
#pragma once

#include "noise.h"

#include <renderwire.h>

/* sRGB, from 0 to 255. */
typedef struct {
    float r, g, b;
} paint;

typedef struct {
    uint8_t r, g, b, a;
} rgba8;

/* The unit vector towards the sun. */
static const rw_vec3 SUN = {-0.852, -0.284, 0.44};

static inline paint paint_mix(paint from, paint to, float share) {
    return (paint){mix(from.r, to.r, share), mix(from.g, to.g, share), mix(from.b, to.b, share)};
}

static inline paint paint_scale(paint color, float by) {
    return (paint){color.r * by, color.g * by, color.b * by};
}

static inline rgba8 paint_bytes(paint color) {
    return (rgba8){(uint8_t)fminf(color.r, 255), (uint8_t)fminf(color.g, 255),
                   (uint8_t)fminf(color.b, 255), 255};
}

/* Lit by a blue sky, and by a warm sun of which `sunshine` arrives: 0 in shadow, 1 in the open. */
static inline paint paint_sunlit(paint color, rw_vec3 normal, float sunshine) {
    float sun = sunshine * fmaxf(0, normal.x * SUN.x + normal.y * SUN.y + normal.z * SUN.z);
    float sky = 0.75f + 0.25f * normal.z;
    return (paint){color.r * sqrtf(0.22f * sky + 1.10f * sun),
                   color.g * sqrtf(0.29f * sky + 0.92f * sun),
                   color.b * sqrtf(0.46f * sky + 0.62f * sun)};
}

static inline rw_vec3 unit_vector(double x, double y, double z) {
    double length = sqrt(x * x + y * y + z * z);
    return (rw_vec3){x / length, y / length, z / length};
}
