#include "renderer/gl/staging.h"

#include <string.h>

enum { SMALLEST_CHUNK = 1 << 20, ALIGNMENT = 256, IDLE_FRAMES = 64 };

void gl_staging_begin_frame(gl_staging *staging) {
    staging->frame++;
    if (staging->frame > IDLE_FRAMES) gl_staging_trim(staging, staging->frame - IDLE_FRAMES);
    array_each(chunk, &staging->chunks)
        if (chunk->frame <= staging->finished) chunk->used = 0;
}

static gl_chunk *add_chunk(gl_staging *staging, size_t size) {
    const GLbitfield access = GL_MAP_WRITE_BIT | GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT;
    /* Slack lets data that grows a little each frame keep its chunk. */
    gl_chunk chunk = {.capacity = MAX(size + size / 8, SMALLEST_CHUNK)};
    glCreateBuffers(1, &chunk.name);
    glNamedBufferStorage(chunk.name, (GLsizeiptr)chunk.capacity, NULL, access);
    chunk.mapped = glMapNamedBufferRange(chunk.name, 0, (GLsizeiptr)chunk.capacity, access);
    if (chunk.mapped && array_push(&staging->chunks, chunk)) return &array_last(&staging->chunks);
    glDeleteBuffers(1, &chunk.name);
    return NULL;
}

gl_staged gl_stage_room(gl_staging *staging, size_t size) {
    gl_chunk *best = NULL;
    array_each(chunk, &staging->chunks) {
        if (chunk->used + size <= chunk->capacity && (!best || chunk->capacity < best->capacity))
            best = chunk;
    }
    if (!best) best = add_chunk(staging, size);
    if (!best) return (gl_staged){0};

    gl_staged staged = {best->name, best->used, best->mapped + best->used};
    best->used += (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    best->frame = staging->frame;
    return staged;
}

gl_staged gl_stage(gl_staging *staging, const void *bytes, size_t size) {
    gl_staged staged = gl_stage_room(staging, size);
    if (staged.name) memcpy(staged.mapped, bytes, size);
    return staged;
}

/* OpenGL keeps a deleted buffer until the device has finished with it. */
void gl_staging_trim(gl_staging *staging, uint64_t frame) {
    size_t kept = 0;
    array_each(chunk, &staging->chunks) {
        if (chunk->frame > frame)
            staging->chunks.items[kept++] = *chunk;
        else
            glDeleteBuffers(1, &chunk->name);
    }
    staging->chunks.count = kept;
}

void gl_staging_deinit(gl_staging *staging) {
    gl_staging_trim(staging, UINT64_MAX);
    array_deinit(&staging->chunks);
}
