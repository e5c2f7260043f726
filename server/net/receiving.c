#include "server/net/receiving.h"

#include "server/counters.h"
#include "server/net/hang_up.h"
#include "server/net/intake.h"
#include "server/net/sending.h"
#include "server/net/tidying.h"
#include "server/platform.h"

enum { LEAST_AWAITED = 256 << 10, MOST_AWAITED = 2 << 20 };

/* Where the peer's next bytes go, once any encryption is off them. Empty if it has left. */
static uv_buf_t plain_room(connection *client) {
    if (client->compression) {
        size_t capacity;
        char *bytes = wire_compression_room(client->compression, &capacity);
        return uv_buf_init(bytes, (unsigned)capacity);
    }
    uv_buf_t room = inbox_room(&client->received, client->net->blocks);
    if (room.base) return room;
    wire_error error = {0};
    (void)block_pool_refuse(client->net->blocks, &error);
    intake_cut_off(client, &error);
    connection_leave(client);
    return room;
}

static void plain_received(connection *client, size_t size) {
    if (client->compression)
        wire_compression_received(client->compression, size);
    else
        client->received.filled += size;
}

static void on_alloc(uv_handle_t *socket, size_t suggested, uv_buf_t *room) {
    static _Thread_local char ignored[64 << 10];
    (void)suggested;
    connection *client = socket->data;
    if (!connection_has_left(client) && client->encryption) {
        size_t capacity;
        char *bytes = tls_input_room(client->encryption->stream, &capacity);
        *room = uv_buf_init(bytes, (unsigned)capacity);
    } else if (!connection_has_left(client)) {
        *room = plain_room(client);
    }
    if (connection_has_left(client)) *room = uv_buf_init(ignored, sizeof ignored);
}

void receiving_shake_hands(connection *client) {
    client->encryption->handshake = tls_shake_hands(client->encryption->stream);
}

/* Returns whether any more came of it. */
static bool decrypt(connection *client) {
    encryption *tls = client->encryption;
    if (tls->handshake_chore.busy) return false;
    tls_status status = tls->handshake;
    if (status == TLS_WAITING && !client->writes && tls_has_input(tls->stream))
        chore_run(&tls->handshake_chore, SIZE_MAX);
    if (status == TLS_DONE) {
        size_t size;
        uv_buf_t room = plain_room(client);
        status = room.base ? tls_read(tls->stream, room.base, room.len, &size) : TLS_WAITING;
        if (status == TLS_DONE) plain_received(client, size);
    }
    if (status == TLS_FAILED) connection_note(client, "TLS failed", tls_failure(tls->stream));
    if (status == TLS_FAILED || status == TLS_ENDED) connection_leave(client);
    return status == TLS_DONE;
}

/* Returns whether all that has arrived is sorted, and there is room for more. */
static bool sort_received(connection *client) {
    while (!connection_has_left(client) && !client->intake_chore.busy && !client->pushed_back) {
        if (!intake_received(client)) {
            connection_leave(client);
            break;
        }
        if (client->sorted.first)
            client->pushed_back =
                exchange_post(client->net->shared, &client->state, &client->sorted);
        if (client->pushed_back) break;
        size_t cost = intake_next_chore(client);
        if (cost) {
            tidying_note_use(client);
            chore_run(&client->intake_chore, cost);
        } else if (!client->encryption || !decrypt(client)) {
            break;
        }
    }
    return !client->intake_chore.busy && !client->pushed_back &&
           (connection_has_left(client) || !client->encryption ||
            !encryption_is_full(client->encryption));
}

/* It is answered in plain, which is all that it could read. */
static void refuse_plain(connection *client) {
    encryption_destroy(client->encryption, &(job_queue){0});
    client->encryption = NULL;
    connection_cut_off(
        client, &(wire_error){WIRE_UNSUPPORTED,
                              .message = "this port speaks TLS; use tls:// in place of tcp://"});
}

/* Waking this thread for each packet of a large message takes a quarter of a local sender's time.
 * Only bytes that must come are waited for, so this is called after every read. */
static void await_bulk(connection *client, bool sorted) {
    bool is_plain =
        client->socket.handle.type == UV_TCP && !client->encryption && !client->compression;
    uint64_t missing =
        sorted && is_plain && !connection_has_left(client) ? inbox_missing(&client->received) : 0;
    int awaited = missing < LEAST_AWAITED ? 0 : (int)MIN(missing, MOST_AWAITED);
    if (awaited != client->awaited_bytes)
        platform_await_bytes(&client->socket.handle, MAX(awaited, 1));
    client->awaited_bytes = awaited;
}

static void on_read(uv_stream_t *socket, ssize_t size, const uv_buf_t *room) {
    connection *client = socket->data;
    if (size > 0) counters.bytes_received += (uint64_t)size;
    if (size < 0) {
        client->peer_done = true;
        uv_read_stop(socket);
        connection_leave(client);
    } else if (size && !connection_has_left(client)) {
        if (!client->encryption)
            plain_received(client, (size_t)size);
        else if (!encryption_receive(client->encryption, (wire_span){room->base, (size_t)size}))
            refuse_plain(client);
        bool sorted = sort_received(client);
        if (!sorted) uv_read_stop(socket);
        await_bulk(client, sorted);
        hang_up_review(client);
    }
    sending_resume(client);
}

/* With no room, libuv reports UV_ENOBUFS and comes back to the socket after the others. */
static void on_paced_alloc(uv_handle_t *socket, size_t suggested, uv_buf_t *room) {
    connection *client = socket->data;
    on_alloc(socket, suggested, room);
    if (client->net->connections.count > 1)
        room->len = pacing_begin_read(&client->reads, room->len);
}

static void on_paced_read(uv_stream_t *socket, ssize_t size, const uv_buf_t *room) {
    connection *client = socket->data;
    if (size == UV_ENOBUFS && !room->len) return;
    on_read(socket, size, room);
    pacing_end_read(&client->reads, (size_t)MAX(size, 0));
}

void receiving_start(connection *client) {
    int status = uv_read_start(&client->socket.stream, on_paced_alloc, on_paced_read);
    if (status < 0 && status != UV_EALREADY)
        on_read(&client->socket.stream, status, &(uv_buf_t){0});
}

void receiving_resume(connection *client) {
    if (sort_received(client) && !client->peer_done) receiving_start(client);
    sending_resume(client);
}
