/* Chance that depends on place alone, so that a scene is the same on every run. */
#pragma once

#include <math.h>
#include <stdint.h>

static inline float mix(float from, float to, float share) {
    return from + share * (to - from);
}

/* 0 until `from`, 1 past `to`, and a smooth curve between. */
static inline float smooth_step(float from, float to, float value) {
    float share = fminf(1, fmaxf(0, (value - from) / (to - from)));
    return share * share * (3 - 2 * share);
}

/* From 0 to just under 1, with no likeness between neighbours. */
static inline float chance_at(int x, int y, int seed) {
    uint32_t bits =
        (uint32_t)x * 0x9E3779B1u + (uint32_t)y * 0x85EBCA77u + (uint32_t)seed * 0xC2B2AE3Du;
    bits = (bits ^ bits >> 16) * 0x7FEB352Du;
    bits = (bits ^ bits >> 15) * 0x846CA68Bu;
    return (float)(bits >> 8) / (1 << 24);
}

/* From -1 to 1, smoothed between the whole numbers. */
static inline float noise_at(float x, float y, int seed) {
    int column = (int)floorf(x), row = (int)floorf(y);
    float across = smooth_step(0, 1, x - column), along = smooth_step(0, 1, y - row);
    float near = mix(chance_at(column, row, seed), chance_at(column + 1, row, seed), across);
    float far = mix(chance_at(column, row + 1, seed), chance_at(column + 1, row + 1, seed), across);
    return 2 * mix(near, far, along) - 1;
}
