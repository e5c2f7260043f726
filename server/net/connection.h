/* One client's socket, from its opening until it has closed in good order. Its bytes go:
 *
 *   socket -> receiving -> inbox -> intake -> exchange -> outlet -> sending -> socket
 */
#pragma once

#include "protocol/compression.h"
#include "server/net/chore.h"
#include "server/net/encryption.h"
#include "server/net/inbox.h"
#include "server/net/pacing.h"
#include "server/net/sharing.h"

struct connection {
    any_socket socket;
    network *net;
    session state;
    uint64_t number;                 /* in the order of their coming */
    bool foreign;                    /* another user's, on a Unix socket */
    unsigned refusals, wrong_tokens; /* before `hello` */
    bool dismissed;                  /* it has been told why it cannot go on */
    encryption *encryption;          /* NULL without TLS */
    inbox received;
    bool greeted, welcomed; /* `hello` has been taken, and answered */
    char *name;
    bool presumed_gone; /* see `hang_up_check` */
    frame pending;      /* since the last commit */
    /* Bytes of other messages: in blocks that `pending` keeps, and in the current one if not. */
    uint64_t pinned_bytes, loose_bytes;
    const block *loose_in;
    job_queue sorted;   /* from the current read, to be posted together */
    job *leave_job;     /* made in advance, so that leaving cannot fail; NULL once posted */
    bool peer_done;     /* nothing more will arrive */
    bool scene_done;    /* the last reply has been collected */
    bool pushed_back;   /* too much of what it has committed is waiting */
    job_queue outgoing; /* replies that the outlet has yet to ready */
    unsigned writes;    /* under way */
    uv_shutdown_t shutdown;
    bool lingering;   /* it has been sent the end of the stream */
    uv_timer_t timer; /* for that; before it, for `hello` and for whether the peer has gone */
    bool closed;      /* its socket is */

    /* At most one of these two, as `hello` agreed. */
    sharing *sharing;
    wire_compression *compression;
    wire_error unpacking; /* why that has failed, if it has */
    wire_writer packed;   /* the first of `outgoing`, so far */
    size_t packed_from;   /* this many of its bytes */

    chore intake_chore, outlet_chore, tidying_chore;
    pacing reads;
    int awaited_bytes; /* before the socket counts as readable; 0 for any */
};

/* With a socket to accept into. NULL if memory ran out. */
connection *connection_create(network *net, bool is_tcp, bool encrypts);

/* Whether what it sends is no longer taken. */
static inline bool connection_has_left(const connection *client) {
    return !client->leave_job;
}

/* Takes no more from it. The frame in progress is dropped whole; what was committed still applies
 * and is answered. */
void connection_leave(connection *client);

/* Takes the next step in closing, if it has left and nothing is under way for it. */
void connection_close_if_done(connection *client);

/* Tells it why, makes it leave, and closes it in good order. */
void connection_cut_off(connection *client, const wire_error *error);

/* Closes its socket now, whatever is unsent. What it has committed still applies. */
void connection_drop(connection *client);

/* Logs something that it was refused. */
void connection_note(const connection *client, const char *what, const char *reason);

/* Acts on what the scene thread has done since the last call. */
void connection_catch_up(connection *client);

/* Its handles must be closed. Jobs still in its queues are added to `leftovers`. */
void connection_destroy(connection *client, job_queue *leftovers);
