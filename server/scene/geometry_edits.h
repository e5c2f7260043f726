/* Updates to buffers and meshes wait here until the end of their frame. Then every mesh that they
 * affect is judged as it would be; if it fails, the updates to it and to its buffers are dropped
 * together. Nothing has been written by then, so there is nothing to undo. */
#pragma once

#include "server/scene/mesh.h"

typedef struct {
    buffer *target;
    wire_command_id command;
    size_t offset; /* once it waits, from where the buffer began before the frame */
    size_t drops;  /* bytes that then leave the start of the buffer */
    wire_span bytes;
    block *source;
    bool whole;
    uint32_t sequence;
    uint32_t next; /* the target's next write, from 1 */
} buffer_write;

typedef struct {
    uint32_t sequence;
    uint32_t previous; /* the same mesh's, from 1 */
} range_update;

/* Holds a reference to each buffer and mesh that it lists. A zeroed one is empty. */
typedef struct {
    ARRAY(buffer_write) writes;
    ARRAY(range_update) updates;
    ARRAY(mesh *) meshes; /* all that the frame affects */
    ARRAY(uint8_t) preview;
} geometry_edits;

/* These return false if memory ran out. */
bool geometry_edits_add_write(geometry_edits *edits, buffer_write write);
bool geometry_edits_add_update(geometry_edits *edits, mesh *target, uint32_t sequence);
bool geometry_edits_enrol(geometry_edits *edits, mesh *affected);

/* Whether a waiting write may change any of these bytes. */
bool geometry_edits_touch(const geometry_edits *edits, buffer *target, gpu_range bytes);

/* Those bytes as the frame will leave them, valid until the next call. NULL if memory ran out. */
const uint8_t *geometry_edits_preview(geometry_edits *edits, buffer *target, gpu_range bytes);

/* Judges the meshes, reports what is refused, makes the rest of the edits, and is left empty. */
void geometry_edits_finish(geometry_edits *edits, edit *change);

void geometry_edits_deinit(geometry_edits *edits);
