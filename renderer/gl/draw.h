/* Sets OpenGL up for one draw: its program, uniforms, textures, inputs and fixed state. */
#pragma once

#include "renderer/gl/calls.h"
#include "renderer/gl/inputs.h"
#include "renderer/gl/posing.h"
#include "renderer/gl/programs.h"
#include "renderer/gl/raster.h"
#include "renderer/gl/textures.h"

/* A draw as one view has it. */
typedef struct {
    const gpu_pass *pass;
    gpu_draw draw; /* from `gpu_draw_in` */
    gpu_variant variant;
} gl_part;

/* What earlier draws of a pass have left bound. */
typedef struct {
    const gpu_pass *pass;
    gpu_variant variant;
    const gpu_shader *shader;
    GLuint program;
    const gpu_material *material;
    double time;
    gl_raster raster;
} gl_bindings;

typedef struct {
    gl_resources resources;
    gl_samplers samplers;
    gl_programs programs;
    gl_inputs inputs;
    gl_poses poses;
    gl_commands commands;
    gl_bindings bound;
    bool is_llvmpipe;
    uint64_t draw_calls, spared_triangles; /* in this frame */
} gl_drawer;

void gl_drawer_init(gl_drawer *drawer);
/* Frees the memory that is only being kept for reuse. */
void gl_drawer_trim(gl_drawer *drawer);
void gl_drawer_deinit(gl_drawer *drawer);

void gl_drawer_begin_frame(gl_drawer *drawer);
void gl_drawer_begin_pass(gl_drawer *drawer, const gpu_pass *pass, bool may_compute);

gl_part gl_drawer_part(const gl_drawer *drawer, const gpu_pass *pass, const gpu_draw *draw);

/* Dispatches the compute shader of a step that reads nothing of a draw. */
bool gl_drawer_run_step(gl_drawer *drawer, gpu_features step, uint32_t groups, gpu_error *error);

/* Binds all that this variant of the part reads. */
bool gl_drawer_bind(gl_drawer *drawer, const gl_part *part, const gpu_variant *variant,
                    gpu_error *error);

/* Draws it into the bound framebuffer, the plain way. */
bool gl_drawer_draw(gl_drawer *drawer, const gl_part *part, gpu_error *error);
