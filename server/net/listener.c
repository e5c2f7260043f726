#include "server/net/listener.h"

#include "base/loopback.h"
#include "server/log.h"
#include "server/net/arrival.h"
#include "server/net/gate.h"
#include "server/platform.h"

#include <stdio.h>

enum { BACKLOG = 1024, RETRY_MS = 100, BREATHER_MS = 10 };

/* libuv reports no other connection until this one has been accepted. */
static void accept_waiting(uv_timer_t *retry) {
    listener *by = retry->data;
    if (!arrival_accept(retry->loop->data, by)) uv_timer_start(retry, accept_waiting, RETRY_MS, 0);
}

/* libuv sheds the connections that it has no descriptor for. Where even that fails it tries again
 * at once, so something must be freed, or at least some time pass. */
static void relieve(network *net, int status) {
    incident_note(&net->strangers_log, "cannot accept a connection", "unknown",
                  uv_strerror(status));
    array_each(each, &net->connections)
        if (gate_is_stranger(*each)) {
            connection_drop(*each);
            return;
        }
    uv_sleep(BREATHER_MS);
}

static void on_connection(uv_stream_t *listening, int status) {
    listener *by = listening->data;
    if (status)
        relieve(listening->loop->data, status);
    else
        accept_waiting(&by->retry);
}

/* No status of libuv's. */
enum { NEEDS_TOKEN = 1 };

static int bind_if_guarded(network *net, uv_tcp_t *socket, const wire_address *address,
                           const struct sockaddr *resolved) {
    bool exposed = !loopback_holds(resolved);
    if (exposed && !access_needs_token(&net->access)) return NEEDS_TOKEN;
    if (exposed && address->transport == WIRE_TCP)
        log_event(LOG_WARNING, "tokens and scenes cross the network unencrypted; consider tls://",
                  {"host", .text = address->host});
    uv_tcp_init(&net->loop, socket);
    int status = uv_tcp_bind(socket, resolved, 0);
    if (!status && !exposed) platform_send_unpaced(socket);
    return status;
}

static int listen_tcp(network *net, uv_tcp_t *socket, wire_address *address) {
    char port[8];
    snprintf(port, sizeof port, "%u", address->port);
    uv_getaddrinfo_t lookup;
    int status = uv_getaddrinfo(&net->loop, &lookup, NULL, address->host, port,
                                &(struct addrinfo){.ai_socktype = SOCK_STREAM});
    if (status) return status;
    status = bind_if_guarded(net, socket, address, lookup.addrinfo->ai_addr);
    uv_freeaddrinfo(lookup.addrinfo);
    if (!status) status = uv_listen((uv_stream_t *)socket, BACKLOG, on_connection);

    struct sockaddr_in6 bound; /* an IPv4 address has its port in the same place */
    int size = sizeof bound;
    if (!status) status = uv_tcp_getsockname(socket, (struct sockaddr *)&bound, &size);
    if (!status) address->port = ntohs(bound.sin6_port);
    return status;
}

static int listen_unix(network *net, uv_pipe_t *socket, const wire_address *address) {
    uv_pipe_init(&net->loop, socket, 0);
    int status = platform_bind_unix(socket, address);
    return status ? status : uv_listen((uv_stream_t *)socket, BACKLOG, on_connection);
}

static const char *advice(const wire_address *address, int status) {
    if (status == UV_EADDRINUSE)
        return "stop whatever is using it, or choose another address with --listen";
    if (address->transport == WIRE_UNIX) return "check that its folder exists and is yours";
    return status == UV_EACCES ? "choose a port above 1023"
                               : "the host must be an address of this machine";
}

static bool ready_tls(network *net, const wire_address *address, wire_error *error) {
    wire_error cause;
    return net->tls || (net->tls = tls_context_create(&net->access, &cause)) ||
           wire_fail(error, cause.code, "cannot listen on %s: %s",
                     wire_format_address(address).text, cause.message);
}

bool network_listen(network *net, wire_address *address, wire_error *error) {
    listener *made = calloc(1, sizeof *made);
    if (!made || !array_push(&net->listeners, made)) {
        free(made);
        return wire_out_of_memory(error);
    }
    made->encrypts = address->transport == WIRE_TLS;
    if (made->encrypts && !ready_tls(net, address, error)) return false;
    uv_timer_init(&net->loop, &made->retry);
    made->socket.handle.data = made->retry.data = made;
    int status = address->transport == WIRE_UNIX ? listen_unix(net, &made->socket.pipe, address)
                                                 : listen_tcp(net, &made->socket.tcp, address);
    if (status == NEEDS_TOKEN)
        return wire_fail(
            error, WIRE_DENIED,
            "%s can be reached from other machines, so it needs a token; " ACCESS_RECIPE
            " and give --token-file token, or set $RENDERWIRE_TOKEN",
            wire_format_address(address).text);
    return !status || wire_fail(error, WIRE_BAD_ARGUMENT, "cannot listen on %s: %s; %s",
                                wire_format_address(address).text, uv_strerror(status),
                                advice(address, status));
}

bool network_listen_for_viewers(network *net, wire_error *error) {
    wire_address *address = net->access.own_address;
    return !address ||
           (platform_private_address_create(address, error) && network_listen(net, address, error));
}
