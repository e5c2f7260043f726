/* Vertex and index buffers. */
#pragma once

#include "server/scene/contents.h"
#include "server/scene/edit.h"

typedef struct {
    resource base;
    wire_buffer_kind kind;
    store data;
    holding held; /* none if it was made dynamic */
    /* The writes that wait for the end of the frame, as places in `geometry_edits` counted from 1,
     * the size that they will leave, and how many bytes they will drop from the start. */
    uint32_t first_write, last_write;
    size_t finished_size, dropped;
    /* Once searching those writes has cost as much as copying the buffer would, they are made to a
     * copy too, and that is read in their place. */
    size_t search_steps;
    uint8_t *draft;
} buffer;

/* A buffer of zeros with no id. NULL if memory ran out. */
buffer *buffer_create_zeroed(gpu_renderer *renderer, wire_buffer_kind kind, size_t size);

/* For a new buffer that is filled and not dynamic: has it stored once with those that equal it. */
void buffer_share(edit *change, buffer *filled);

bool buffer_create(edit *change, const wire_buffer_create *args);
bool buffer_update(edit *change, const wire_buffer_update *args);
bool buffer_append(edit *change, const wire_buffer_append *args);
