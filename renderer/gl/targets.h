/* Framebuffers to draw into, kept for the last few sizes asked for. */
#pragma once

#include "renderer/draw_list.h"

#include <glad/gl.h>

typedef struct {
    GLenum stored, layout, type;
} gl_plane_format;

extern const gl_plane_format GL_PLANE_FORMATS[GPU_PLANE_COUNT];

/* Plane `p` is colour attachment `p`. */
typedef struct {
    uint32_t width, height, samples, planes;
    GLuint framebuffer;
    GLuint renderbuffers[GPU_PLANE_COUNT + 1]; /* the last is the depth buffer */
    uint64_t last_use;
} gl_target;

enum { GL_KEPT_TARGETS = 8 };

typedef struct {
    gl_target items[GL_KEPT_TARGETS];
    uint64_t uses;
} gl_targets;

/* A framebuffer of the view's size, or 0 if the device cannot make it. */
GLuint gl_target_for(gl_targets *targets, const gpu_view *view, uint32_t planes, uint32_t samples);

/* Binds the framebuffer and empties its planes. */
void gl_target_begin(GLuint framebuffer, const gpu_view *view, uint32_t planes);

/* Averages a multisampled framebuffer's colour into the colour plane of `result`. */
void gl_target_resolve_color(GLuint sampled, GLuint result, const gpu_view *view);

/* Frees them all; more can be made afterwards. */
void gl_targets_trim(gl_targets *targets);
