/* Asynchronous readback. Planes are copied by the device into mapped memory, from which they are
 * sent with no further copy. */
#pragma once

#include "renderer/renderer.h"

#include <glad/gl.h>

typedef struct {
    gpu_picture base;
    GLuint buffer;
    const uint8_t *mapped;
    size_t capacity;
    GLsync fence; /* NULL once it has passed */
    uint64_t frame;
} gl_picture;

enum { GL_SPARE_PICTURES = 16 };

typedef struct {
    gl_picture *spare[GL_SPARE_PICTURES]; /* the longest unused first */
    size_t spare_count;
} gl_pictures;

/* Queues the copy of the view's planes out of a framebuffer. NULL if memory ran out. */
gl_picture *gl_picture_read(gl_pictures *pictures, GLuint framebuffer, const gpu_view *view);
bool gl_picture_poll(gl_picture *picture, uint64_t timeout_ns);
void gl_picture_release(gl_pictures *pictures, gl_picture *picture);

/* Frees the spare ones. */
void gl_pictures_trim(gl_pictures *pictures);
