/* The device's copies of the scene's buffers and textures. */
#pragma once

#include "renderer/draw_list.h"
#include "renderer/gl/staging.h"

typedef struct {
    gl_staging staging;
    GLuint samplers[GPU_FILTER_COUNT][GPU_WRAP_COUNT];
    uint64_t *resident_bytes; /* the renderer's count */
    uint64_t uploaded_bytes;  /* in this frame */
    bool exhausted;           /* memory ran out in this frame */
} gl_resources;

void gl_resources_init(gl_resources *resources);
void gl_resources_deinit(gl_resources *resources);
void gl_resources_begin_frame(gl_resources *resources);

/* These bring the copy up to date and return its name. On failure they set `exhausted`. */
GLuint gl_current_buffer(gl_resources *resources, gpu_buffer *buffer);
GLuint gl_current_texture(gl_resources *resources, gpu_texture *texture);

void gl_forget_buffer(gl_resources *resources, gpu_buffer *buffer);
void gl_forget_texture(gl_resources *resources, gpu_texture *texture);
