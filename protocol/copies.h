/* Copies into and out of shared memory, gathered so that threads can share them. */
#pragma once

#include "base/array.h"
#include "protocol/field.h"

typedef struct {
    void *to;
    wire_span from;
} wire_copy;

/* A zeroed one is empty. */
typedef struct {
    ARRAY(wire_copy) list;
    size_t size;
} wire_copies;

/* The list must have room. */
void wire_copies_add(wire_copies *copies, void *to, wire_span from);

/* Makes them all, on several threads if together they are large, and empties the list. */
void wire_copies_make(wire_copies *copies);
