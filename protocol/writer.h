/* A stream of bytes on its way out, whose large bins stay where they are until it is sent. */
#pragma once

#include "base/array.h"
#include "protocol/shared_memory.h"

#include <msgpack.h>

/* Bytes that belong in the stream before `bytes.items[position]`, and have not been copied. */
typedef struct {
    size_t position;
    wire_span bytes;
    uint8_t head_size; /* if they are a whole bin, of its head, which ends at `position` */
    bool replaced;     /* the stream has `stand_in` for both */
    wire_stand_in stand_in;
} wire_loan;

/* How many bytes a stand-in could take the place of. */
static inline size_t wire_loan_bin_size(const wire_loan *loan) {
    return loan->head_size && !loan->replaced ? loan->bytes.size : 0;
}

/* For a bin that is, or will be, at this offset in shared memory. */
void wire_loan_replace(wire_loan *loan, size_t offset);

typedef struct {
    uint8_t bytes[5], size;
} wire_bin_head;

/* The shortest, as a writer has it. */
wire_bin_head wire_bin_head_for(size_t size);

/* A stream of messages being written. A zeroed one is empty, and copies everything. */
typedef struct {
    ARRAY(uint8_t) bytes;
    /* If not 0, a bin at least this long is borrowed: it must stay until the stream is sent. */
    size_t borrow_from;
    ARRAY(wire_loan) loans;
    /* If not NULL, this may pack something else in a bin's place, and then returns true. */
    bool (*pack_stand_in)(void *context, msgpack_packer *packer, wire_span bin);
    void *context;
    bool failed; /* memory ran out, and the stream is unusable until it is cleared */
} wire_writer;

/* Empties the stream, keeping its memory. */
void wire_writer_clear(wire_writer *writer);
void wire_writer_deinit(wire_writer *writer);

/* The stream is these pieces in order, some of them empty. */
size_t wire_writer_piece_count(const wire_writer *writer);
wire_span wire_writer_piece(const wire_writer *writer, size_t index);
size_t wire_writer_size(const wire_writer *writer);

/* Writes the whole stream, for which there must be room, and returns its size. */
size_t wire_writer_copy(const wire_writer *writer, void *to);

/* Gives up to `most` pieces, none empty, of what follows the first `skip` bytes. */
size_t wire_writer_rest(const wire_writer *writer, size_t skip, wire_span *pieces, size_t most);

/* Appends to the stream. Its `data` is the writer. */
msgpack_packer wire_writer_packer(wire_writer *writer);
