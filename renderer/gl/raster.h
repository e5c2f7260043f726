/* OpenGL's fixed state: culling, filling, depth, blending, and which planes are written. */
#pragma once

#include "renderer/gl/variant.h"

/* As last told to OpenGL. It is all bytes, so it can be compared as bytes. */
typedef struct {
    bool known;
    uint8_t cull, blend; /* gpu_cull and gpu_blend */
    bool mirrored, wireframe, depth_test, depth_write;
} gl_raster;

void gl_raster_begin_pass(gl_raster *raster, const gl_pass *pass);
void gl_raster_set(gl_raster *raster, const gl_pass *pass, const gpu_draw *draw);
