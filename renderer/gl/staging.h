/* Mapped memory through which data reaches the device. A chunk is reused only once the frame that
 * read it has finished, and otherwise another is made, so writing never waits for the GPU. */
#pragma once

#include "base/array.h"

#include <glad/gl.h>

typedef struct {
    GLuint name;
    uint8_t *mapped;
    size_t capacity, used;
    uint64_t frame; /* the last to use it */
} gl_chunk;

typedef struct {
    ARRAY(gl_chunk) chunks;
    uint64_t frame;    /* the one being submitted, from 1 */
    uint64_t finished; /* the device is done with every frame up to this one */
    size_t uploaded;   /* bytes that `gl_staging_upload` has staged in this frame */
} gl_staging;

typedef struct {
    GLuint name; /* 0 if memory ran out */
    size_t offset;
    uint8_t *mapped; /* only to be written */
} gl_staged;

void gl_staging_begin_frame(gl_staging *staging);

/* Memory for the caller to fill, which the device can read during this frame. */
gl_staged gl_stage_room(gl_staging *staging, size_t size);
/* Likewise, filled with a copy of these bytes. */
gl_staged gl_stage(gl_staging *staging, const void *bytes, size_t size);

/* Copies bytes into a buffer, behind earlier draws, which still see the old contents. Hundreds of
 * megabytes go in pieces, and do wait. False if memory ran out. */
bool gl_staging_upload(gl_staging *staging, GLuint target, size_t offset, const void *bytes,
                       size_t size);

/* Frees its memory; it can be used again afterwards. */
void gl_staging_trim(gl_staging *staging);
