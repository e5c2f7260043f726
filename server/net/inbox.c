#include "server/net/inbox.h"

#include "base/array.h"

#include <string.h>

enum {
    SMALL_BLOCK = 64 << 10,
    LEAST_READ = 1 << 10,
    /* A large message is read with this much of what follows, which usually takes in its commit. */
    READ_AHEAD = 4 << 10,
};

void inbox_init(inbox *received, uint64_t most_bytes) {
    *received = (inbox){0};
    wire_scanner_init(&received->scanner, most_bytes);
}

void inbox_deinit(inbox *received) {
    block_release(received->current);
    received->current = NULL;
}

static bool is_large(const block *of) {
    return of->capacity >= (size_t)2 * SMALL_BLOCK;
}

/* A message shows its size one column at a time. Guessing that it is like the last ones saves
 * moving the first column when the second is announced. */
static size_t block_size_for(const inbox *received, size_t needed) {
    if (needed <= SMALL_BLOCK / 2) return SMALL_BLOCK;
    size_t size = MAX(needed, 2 * (received->filled - received->start));
    if (needed <= received->usual_size && needed >= received->usual_size / 16)
        size = received->usual_size;
    return size + READ_AHEAD;
}

static bool move_to_new_block(inbox *received, block_pool *pool, size_t needed) {
    block *fresh = block_create(pool, block_size_for(received, needed));
    if (!fresh) return false;
    size_t partial = received->filled - received->start;
    if (received->current)
        memcpy(fresh->bytes, received->current->bytes + received->start, partial);
    block_release(received->current);
    received->current = fresh;
    received->start = 0;
    received->filled = partial;
    return true;
}

uv_buf_t inbox_room(inbox *received, block_pool *pool) {
    const block *current = received->current;
    size_t needed = MAX(received->scanner.length, received->filled - received->start + LEAST_READ);
    if ((!current || received->start + needed > current->capacity ||
         (received->start && is_large(current))) &&
        !move_to_new_block(received, pool, needed))
        return uv_buf_init(NULL, 0);

    size_t end = received->current->capacity;
    if (is_large(received->current)) end = MIN(end, needed + READ_AHEAD);
    return uv_buf_init((char *)received->current->bytes + received->filled,
                       (unsigned)(end - received->filled));
}

wire_span inbox_rest(const inbox *received) {
    if (!received->current) return (wire_span){"", 0};
    return (wire_span){received->current->bytes + received->start,
                       received->filled - received->start};
}

uint64_t inbox_missing(const inbox *received) {
    size_t partial = received->filled - received->start;
    return MAX(received->scanner.length, partial) - partial;
}

wire_scan_status inbox_next(inbox *received, wire_message *message, wire_error *error) {
    wire_span rest = inbox_rest(received);
    wire_scan_status status =
        wire_scan_message(&received->scanner, rest.data, rest.size, message, error);
    if (status != WIRE_SCAN_COMPLETE) return status;
    size_t size = message->bytes.size;
    received->start += size;
    if (size > SMALL_BLOCK / 2)
        received->usual_size = MAX(size, received->usual_size - received->usual_size / 16);
    return status;
}
