/* The server's side of the memory that it shares with one client. The client can write to all of it
 * at any time. So bytes are only ever copied out of it unread, or into it, and the few words that
 * are read can mislead the server about nothing but that client's own data. */
#pragma once

#include "protocol/copies.h"
#include "protocol/encode.h"
#include "protocol/message.h"
#include "server/block.h"
#include "server/libuv.h"
#include "server/limits.h"

typedef struct {
    uint8_t *memory;
    wire_shared_header *header;
    int descriptor; /* until it has been handed over; then -1 */

    /* A message with stand-ins, being made into the one that a socket would have brought. */
    block *expanded;
    size_t expanded_size;
    wire_copies copies_in;
    uint64_t seen; /* stand-ins, that message's included */

    wire_part pictures;
    wire_copies copies_out;

    bool used;                              /* since the last look for what is idle */
    bool staging_touched, pictures_touched; /* since they were last given back */
    bool empties_staging, empties_pictures; /* which are being given back */
} sharing;

/* NULL if the system has none to give. */
sharing *sharing_create(void);
/* Accepts NULL. */
void sharing_destroy(sharing *doomed);

/* Sends the reply's first byte with the memory's descriptor, if the socket can take it at once.
 * Returns how many bytes have gone. */
size_t sharing_hand_over(sharing *shared, uv_stream_t *socket, const wire_writer *reply);

/* Starts `expanded`, which is whole once `copies_in` have been made. A stand-in that reaches
 * outside the memory stays, for the decoder to refuse. Fails with `limit`. */
bool sharing_expand(sharing *shared, const wire_message *message, block_pool *pool,
                    const server_limits *limits, wire_error *error);

/* Lets go of `expanded`, and tells the client that it may write again. */
void sharing_acknowledge(sharing *shared, uv_stream_t *socket);

/* If there is room, puts stand-ins for the reply's planes, which `copies_out` then makes good. */
void sharing_place(sharing *shared, wire_writer *reply);

/* Whether there are pages for `sharing_give_back`, having been unused since the last call.
 * `all_read` is whether every stand-in that has reached `socket` has been acknowledged. */
bool sharing_find_idle(sharing *shared, const uv_handle_t *socket, bool all_read);

/* On any thread; nothing may be placed meanwhile. */
void sharing_give_back(sharing *shared);
