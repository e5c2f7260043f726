/* Turns a draw list into OpenGL state and draw calls. */
#pragma once

#include "renderer/gl/calls.h"
#include "renderer/gl/programs.h"
#include "renderer/gl/resources.h"

/* How an input is laid out, as last told to OpenGL. */
typedef struct {
    GLint components; /* 0 while the input is off */
    GLenum type;
    GLuint divisor;
} gl_input_format;

typedef struct {
    gl_resources resources;
    gl_programs programs;
    bool is_llvmpipe;
    GLuint vertex_array;
    gl_input_format formats[GL_INPUT_COUNT];
    size_t uniform_stride;
    ARRAY(uint8_t) uniforms; /* a gl_uniforms for each draw */
    gl_commands commands;
    gl_staged staged_uniforms, staged_placements;
} gl_drawer;

void gl_drawer_init(gl_drawer *drawer);
void gl_drawer_deinit(gl_drawer *drawer);

/* Starts a frame, and uploads what its passes share. */
bool gl_drawer_prepare(gl_drawer *drawer, const gpu_draw_list *list, gpu_error *error);

/* Draws the list into the bound framebuffer, writing these planes. */
bool gl_drawer_pass(gl_drawer *drawer, const gpu_draw_list *list, uint32_t planes,
                    gpu_error *error);
