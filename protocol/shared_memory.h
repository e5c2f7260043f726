/* The memory that a client shares with a server on the same machine, and the stand-ins that name
 * parts of it in a message. docs/transport.md gives the rules. */
#pragma once

#include "base/array.h"
#include "protocol/field.h"

#include <stdatomic.h>

/* A header, and then three parts. Only pages that are in use cost anything. */
enum {
    WIRE_PART_BYTES = 256 << 20,
    WIRE_STAGING_START = 64 << 10,                             /* the client's copies of its data */
    WIRE_LENDING_START = WIRE_STAGING_START + WIRE_PART_BYTES, /* what its caller fills */
    WIRE_PICTURES_START = WIRE_LENDING_START + WIRE_PART_BYTES,
    WIRE_SHARED_BYTES = WIRE_PICTURES_START + WIRE_PART_BYTES,

    WIRE_SHARED_ALIGNMENT = 64,
};

typedef enum { WIRE_STAGING_IN_USE, WIRE_STAGING_AT_REST, WIRE_STAGING_EMPTYING } wire_staging;

typedef struct {
    _Atomic uint64_t taken;   /* how many of the client's stand-ins the server is done with */
    _Atomic uint32_t waiting; /* the client wants a notification when that grows */
    _Atomic uint32_t wants_pictures; /* the client has mapped the memory */
    _Atomic uint32_t staging;        /* a wire_staging */
} wire_shared_header;

/* Not 0 while the client holds the picture whose first plane starts at `offset`. */
static inline _Atomic uint32_t *wire_picture_hold(uint8_t *memory, size_t offset) {
    return (_Atomic uint32_t *)(memory + offset - WIRE_SHARED_ALIGNMENT);
}

static inline size_t wire_shared_aligned(size_t size) {
    return (size + WIRE_SHARED_ALIGNMENT - 1) / WIRE_SHARED_ALIGNMENT * WIRE_SHARED_ALIGNMENT;
}

/* ---- Stand-ins: a MessagePack fixext 16, of this type, that holds a range ---- */

enum { WIRE_FIXEXT16 = 0xD8, WIRE_STAND_IN_TYPE = 1, WIRE_STAND_IN_BYTES = 18 };

typedef struct {
    uint64_t offset, size;
} wire_range;

typedef struct {
    uint8_t bytes[WIRE_STAND_IN_BYTES];
} wire_stand_in;

wire_stand_in wire_stand_in_for(wire_range range);

/* False if the whole value at `value` is no stand-in. */
bool wire_read_stand_in(const uint8_t *value, wire_range *range);

bool wire_range_is_shared(wire_range range);

/* The pages that lie wholly in a range, on any machine. */
wire_range wire_whole_pages(wire_range range);

/* ---- Sharing out a part ---- */

typedef struct {
    size_t offset, size;
    uint64_t tag; /* the claimant's own */
} wire_claim;

/* The ranges in use, by offset. Set only `start` to begin. */
typedef struct {
    size_t start;
    ARRAY(wire_claim) claims;
} wire_part;

/* Claims the lowest free range, so that few pages are ever touched. Returns its offset, or 0. */
size_t wire_part_claim(wire_part *part, size_t size, uint64_t tag);
void wire_part_free(wire_part *part, size_t index);

/* What is free before a claim, or with the count of claims, after the last. */
wire_range wire_part_gap(const wire_part *part, size_t index);
