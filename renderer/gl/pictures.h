/* Asynchronous readback. Planes are copied by the device into mapped memory, from which they are
 * sent with no further copy. */
#pragma once

#include "renderer/renderer.h"

#include <glad/gl.h>

typedef struct {
    gpu_picture base;
    GLuint buffer, timer;
    const uint8_t *mapped;
    size_t capacity;
    GLsync fence; /* NULL once it has passed */
    uint64_t frame;
    uint64_t obtained_ns;
} gl_picture;

/* Enough for a few requests of many small views. */
enum { GL_SPARE_PICTURES = 2048, GL_SPARE_PICTURE_BYTES = 256 << 20 };

typedef struct {
    gl_picture *spare[GL_SPARE_PICTURES]; /* the longest unused first */
    size_t spare_count, spare_bytes;
} gl_pictures;

/* One with room for the view's planes. NULL if memory ran out. */
gl_picture *gl_picture_obtain(gl_pictures *pictures, const gpu_view *view);
/* Queues the copy of those planes out of a framebuffer. */
void gl_picture_read(gl_picture *picture, GLuint framebuffer, const gpu_view *view);
bool gl_picture_poll(gl_picture *picture, uint64_t timeout_ns);
void gl_picture_release(gl_pictures *pictures, gl_picture *picture);

/* Frees the spare ones. */
void gl_pictures_trim(gl_pictures *pictures);
