/* The depth textures into which a light's cascades are drawn, kept from frame to frame. */
#pragma once

#include "renderer/draw_list.h"

#include <glad/gl.h>

/* A zeroed one has none. */
typedef struct {
    uint32_t width, height, count;
    GLuint texture; /* with a layer for each cascade */
    GLuint framebuffers[GPU_MAX_CASCADES];
} gl_shadow_maps;

/* Makes sure of at least `count` maps of the view's size. False if the device cannot. */
bool gl_shadow_maps_fit(gl_shadow_maps *maps, const gpu_view *view, uint32_t count);

/* Frees them; more can be made afterwards. */
void gl_shadow_maps_trim(gl_shadow_maps *maps);
