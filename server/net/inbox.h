/* A connection's received bytes. Each message ends up whole in one block, and a large one is
 * received straight into a block of its own. */
#pragma once

#include "protocol/message.h"
#include "server/block.h"
#include "server/libuv.h"

typedef struct {
    block *current;
    size_t start, filled; /* of the message being received, and of all that has arrived */
    size_t usual_size;    /* of this client's large messages */
    wire_scanner scanner;
} inbox;

void inbox_init(inbox *received, uint64_t most_bytes);
void inbox_deinit(inbox *received);

/* Where the next read should go; empty if memory ran out. Add what is read to `filled`. */
uv_buf_t inbox_room(inbox *received, block_pool *pool);

/* What has arrived beyond the last whole message. */
wire_span inbox_rest(const inbox *received);

/* How many more bytes that message is known to have. */
uint64_t inbox_missing(const inbox *received);

/* The next whole message, which lies in `current`. */
wire_scan_status inbox_next(inbox *received, wire_message *message, wire_error *error);
