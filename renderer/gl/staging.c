#include "renderer/gl/staging.h"

#include "base/parallel.h"

enum {
    SMALLEST_CHUNK = 1 << 20,
    ALIGNMENT = 256,
    IDLE_FRAMES = 64,
    /* Large chunks are kept only while they are in steady use. */
    LARGE_CHUNK = 32 << 20,
    LARGE_IDLE_FRAMES = 8,
    /* A frame's uploads beyond this wait for the device, rather than take more memory. */
    MOST_STAGED_UPLOADS = 320 << 20,
    RELAYED_PIECE = 8 << 20,
};

/* Frees the chunks of at least this size that no frame since `frame` has used. OpenGL keeps a
 * deleted buffer until the device has finished with it. */
static void free_chunks(gl_staging *staging, size_t size, uint64_t frame) {
    size_t kept = 0;
    array_each(chunk, &staging->chunks) {
        if (chunk->frame > frame || chunk->capacity < size)
            staging->chunks.items[kept++] = *chunk;
        else
            glDeleteBuffers(1, &chunk->name);
    }
    staging->chunks.count = kept;
}

void gl_staging_begin_frame(gl_staging *staging) {
    uint64_t frame = ++staging->frame;
    staging->uploaded = 0;
    free_chunks(staging, 0, frame - MIN(frame, IDLE_FRAMES));
    free_chunks(staging, LARGE_CHUNK, frame - MIN(frame, LARGE_IDLE_FRAMES));
    array_each(chunk, &staging->chunks)
        if (chunk->frame <= staging->finished) chunk->used = 0;
}

/* It is not mapped if memory ran out, but must be deleted all the same. */
static gl_chunk create_chunk(size_t capacity) {
    const GLbitfield access = GL_MAP_WRITE_BIT | GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT;
    gl_chunk chunk = {.capacity = capacity};
    glCreateBuffers(1, &chunk.name);
    glNamedBufferStorage(chunk.name, (GLsizeiptr)capacity, NULL, access);
    chunk.mapped = glMapNamedBufferRange(chunk.name, 0, (GLsizeiptr)capacity, access);
    return chunk;
}

static gl_chunk *add_chunk(gl_staging *staging, size_t size) {
    /* Slack lets data that grows a little each frame keep its chunk. */
    gl_chunk chunk = create_chunk(MAX(size + size / 8, SMALLEST_CHUNK));
    if (chunk.mapped && array_push(&staging->chunks, chunk)) return &array_last(&staging->chunks);
    glDeleteBuffers(1, &chunk.name);
    return NULL;
}

/* Small data must not keep a large chunk alive. */
static bool suits(const gl_chunk *chunk, size_t size) {
    return chunk->used + size <= chunk->capacity &&
           (chunk->capacity < LARGE_CHUNK || size >= chunk->capacity / 8);
}

gl_staged gl_stage_room(gl_staging *staging, size_t size) {
    gl_chunk *best = NULL;
    array_each(chunk, &staging->chunks) {
        if (suits(chunk, size) && (!best || chunk->capacity < best->capacity)) best = chunk;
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
    if (staged.name) parallel_copy(staged.mapped, bytes, size);
    return staged;
}

/* Through the two halves of a chunk, one of which is filled while the device reads the other. */
static bool relay(GLuint target, size_t offset, const uint8_t *bytes, size_t size) {
    gl_chunk chunk = create_chunk(2 * RELAYED_PIECE);
    GLsync read[2] = {0};
    for (size_t done = 0, half = 0; chunk.mapped && done < size; done += RELAYED_PIECE, half ^= 1) {
        size_t piece = MIN(size - done, RELAYED_PIECE), at = half * RELAYED_PIECE;
        if (read[half]) glClientWaitSync(read[half], GL_SYNC_FLUSH_COMMANDS_BIT, UINT64_MAX);
        glDeleteSync(read[half]);
        parallel_copy(chunk.mapped + at, bytes + done, piece);
        glCopyNamedBufferSubData(chunk.name, target, (GLintptr)at, (GLintptr)(offset + done),
                                 (GLsizeiptr)piece);
        read[half] = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
        glFlush();
    }
    glDeleteSync(read[0]);
    glDeleteSync(read[1]);
    glDeleteBuffers(1, &chunk.name);
    return chunk.mapped;
}

bool gl_staging_upload(gl_staging *staging, GLuint target, size_t offset, const void *bytes,
                       size_t size) {
    if (size > 2 * RELAYED_PIECE && staging->uploaded + size > MOST_STAGED_UPLOADS)
        return relay(target, offset, bytes, size);
    staging->uploaded += size;
    gl_staged staged = gl_stage(staging, bytes, size);
    if (staged.name)
        glCopyNamedBufferSubData(staged.name, target, (GLintptr)staged.offset, (GLintptr)offset,
                                 (GLsizeiptr)size);
    return staged.name;
}

void gl_staging_trim(gl_staging *staging) {
    free_chunks(staging, 0, UINT64_MAX);
    array_deinit(&staging->chunks);
}
