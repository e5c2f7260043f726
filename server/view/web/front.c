/* The web port: one thread serves every connection, and never waits for any of them. */
#include "server/view/fronts.h"

#include "base/loopback.h"
#include "server/view/web/assets.h"
#include "server/view/web/library_log.h"
#include "server/view/web/routes.h"
#include "server/view/web/session.h"
#include "server/view/web/socket.h"

#include <jansson.h>
#include <libwebsockets.h>
#include <stdio.h>
#include <string.h>

/* A caller is a connection that has not become a page's socket. */
enum { MOST_PAGES = 32, MOST_CALLERS = 128, CALLER_SECONDS = 10 };

/* The page as one token gives it. */
typedef struct {
    viewer_source source;
    web_site site; /* its `index` is NULL if this door is not offered */
    char url[WEB_HOST_SIZE + WEB_TOKEN_SIZE + 32];
} door;

struct web_front {
    door full, view_only;
    char address[INET6_ADDRSTRLEN]; /* listened on */

    struct lws_context *context;
    uv_thread_t thread;
    bool serving;
    atomic_bool stopping;

    struct {
        web_session *session; /* NULL for a free place */
        web_socket *socket;   /* NULL once that has closed */
    } pages[MOST_PAGES];
    struct lws *callers[MOST_CALLERS]; /* a ring, with gaps */
    size_t next_caller;
};

/* ---- Connections ---- */

/* Newcomers displace the oldest, so that connections that say nothing keep nobody out. */
static void admit_caller(web_front *front, struct lws *connection) {
    struct lws **place = &front->callers[front->next_caller++ % MOST_CALLERS];
    if (*place) lws_set_timeout(*place, PENDING_TIMEOUT_USER_OK, LWS_TO_KILL_ASYNC);
    *place = connection;
}

static void forget_caller(web_front *front, const struct lws *connection) {
    for (size_t i = 0; i < MOST_CALLERS; i++)
        if (front->callers[i] == connection) front->callers[i] = NULL;
}

/* The door's own routes then judge the request. */
static const door *door_for(const web_front *front, struct lws *connection) {
    bool view_only = web_request_names_token(&front->view_only.site.guards, connection);
    return view_only ? &front->view_only : &front->full;
}

static void open_page(web_front *front, struct lws *connection, web_socket *socket) {
    size_t place = 0;
    while (place < MOST_PAGES && front->pages[place].session) place++;
    web_session *session =
        place < MOST_PAGES
            ? web_session_create(&door_for(front, connection)->source, front->context)
            : NULL;
    web_socket_init(socket, connection, session ? web_session_mailbox(session) : NULL);
    if (!session) {
        web_socket_dismiss(socket, LWS_CLOSE_STATUS_POLICY_VIOLATION,
                           place < MOST_PAGES
                               ? "The server has no memory or thread for another viewer."
                               : "The server already has its limit of 32 viewers.");
        return;
    }
    forget_caller(front, connection);
    front->pages[place].session = session;
    front->pages[place].socket = socket;
}

static void close_page(web_front *front, web_socket *socket) {
    for (size_t i = 0; i < MOST_PAGES; i++)
        if (front->pages[i].socket == socket) front->pages[i].socket = NULL;
    web_socket_deinit(socket);
}

/* Some session has something to send, or has ended. */
static void attend_to_pages(web_front *front) {
    for (size_t i = 0; i < MOST_PAGES; i++) {
        web_session **session = &front->pages[i].session;
        if (front->pages[i].socket) {
            lws_callback_on_writable(front->pages[i].socket->connection);
        } else if (*session && web_session_ended(*session)) {
            web_session_destroy(*session);
            *session = NULL;
        }
    }
}

static int on_event(struct lws *connection, enum lws_callback_reasons reason, void *socket,
                    void *data, size_t size) {
    web_front *front = lws_context_user(lws_get_context(connection));
    switch (reason) {
    case LWS_CALLBACK_SERVER_NEW_CLIENT_INSTANTIATED: admit_caller(front, connection); break;
    case LWS_CALLBACK_WSI_DESTROY: forget_caller(front, connection); break;
    case LWS_CALLBACK_HTTP:
        return web_answer_request(&door_for(front, connection)->site, connection);
    case LWS_CALLBACK_HTTP_CONFIRM_UPGRADE:
        return web_answer_upgrade(&door_for(front, connection)->site, connection, data);
    case LWS_CALLBACK_ESTABLISHED: open_page(front, connection, socket); break;
    case LWS_CALLBACK_CLOSED: close_page(front, socket); break;
    case LWS_CALLBACK_RECEIVE: web_socket_receive(socket, data, size); break;
    case LWS_CALLBACK_RECEIVE_PONG: web_socket_receive_pong(socket, data, size); break;
    case LWS_CALLBACK_SERVER_WRITEABLE: return web_socket_write(socket) ? 0 : -1;
    case LWS_CALLBACK_EVENT_WAIT_CANCELLED: attend_to_pages(front); break;
    default: break;
    }
    return 0;
}

static void serve(void *argument) {
    web_front *front = argument;
    while (!front->stopping && lws_service(front->context, 0) >= 0) continue;
}

/* ---- Opening and closing ---- */

/* IPv4 if the name has both kinds. Returns libuv's error. */
static int resolve(const char *host, char address[INET6_ADDRSTRLEN], bool *is_loopback) {
    uv_loop_t loop;
    int status = uv_loop_init(&loop);
    if (status) return status;
    uv_getaddrinfo_t lookup;
    status = uv_getaddrinfo(&loop, &lookup, NULL, host, NULL, NULL);
    if (!status) {
        const struct addrinfo *chosen = lookup.addrinfo;
        while (chosen->ai_family != AF_INET && chosen->ai_next) chosen = chosen->ai_next;
        status = uv_ip_name(chosen->ai_addr, address, INET6_ADDRSTRLEN);
        *is_loopback = loopback_holds(chosen->ai_addr);
        uv_freeaddrinfo(lookup.addrinfo);
    }
    uv_loop_close(&loop);
    return status;
}

static bool is_guessable(const char *token) {
    return *token && strlen(token) < ACCESS_LEAST_TOKEN;
}

static void write_url(door *to, const char *host, int port) {
    const web_guards *guards = &to->site.guards;
    bool bracketed = strchr(host, ':');
    if (to->site.index)
        snprintf(to->url, sizeof to->url, "%s://%s%s%s:%d/?token=%s",
                 guards->access->certificate ? "https" : "http", bracketed ? "[" : "", host,
                 bracketed ? "]" : "", port, guards->token);
}

static bool open_doors(web_front *front, const viewer_source *source) {
    door *full = &front->full, *view_only = &front->view_only;
    const web_guards *guards = &full->site.guards;
    full->source = *source;
    if (*guards->other_token) {
        *view_only = *full;
        view_only->source.token = guards->access->own_view_token;
        memcpy(view_only->site.guards.token, guards->other_token, WEB_TOKEN_SIZE);
        memcpy(view_only->site.guards.other_token, guards->token, WEB_TOKEN_SIZE);
        if (!(view_only->site.index = web_index_create(guards->other_token))) return false;
    }
    return (full->site.index = web_index_create(guards->token));
}

/* These two return what went wrong, or NULL. */
static const char *listen_on(web_front *front, const web_authority *where) {
    static const struct lws_protocols protocols[] = {
        {.name = "viewer",
         .callback = on_event,
         .per_session_data_size = sizeof(web_socket),
         .tx_packet_size = 1 << 20},
        {0},
    };
    const web_guards *guards = &front->full.site.guards;
    bool is_loopback = false;
    int status = resolve(*where->host ? where->host : "0.0.0.0", front->address, &is_loopback);
    if (status) return uv_strerror(status);
    if (!is_loopback && (is_guessable(guards->token) || is_guessable(guards->other_token)))
        return "off loopback, RENDERWIRE_WEB_TOKEN and RENDERWIRE_WEB_VIEW_TOKEN need 16 "
               "letters or more";
    bool everywhere = !strcmp(front->address, "0.0.0.0") || !strcmp(front->address, "::");

    struct lws_context_creation_info info = {
        .iface = everywhere ? NULL : front->address,
        .port = where->port,
        .protocols = protocols,
        .user = front,
        .uid = -1,
        .gid = -1,
        .options = LWS_SERVER_OPTION_EXPLICIT_VHOSTS | LWS_SERVER_OPTION_FAIL_UPON_UNABLE_TO_BIND |
                   (strchr(front->address, ':') ? 0 : LWS_SERVER_OPTION_DISABLE_IPV6),
        .fd_limit_per_thread = MOST_PAGES + 2 * MOST_CALLERS,
        .timeout_secs = CALLER_SECONDS,
        /* Browsers send the cookies of every other program on this host. */
        .max_http_header_data = 32 << 10,
    };
    if (guards->access->certificate) {
        info.options |= LWS_SERVER_OPTION_DO_SSL_GLOBAL_INIT;
        info.ssl_cert_filepath = guards->access->certificate;
        info.ssl_private_key_filepath = guards->access->key;
        info.ssl_options_set = SSL_OP_NO_TLSv1 | SSL_OP_NO_TLSv1_1 | SSL_OP_NO_RENEGOTIATION;
        info.alpn = "http/1.1"; /* pacing counts on each page having a connection of its own */
    }
    web_adopt_library_log();
    front->context = lws_create_context(&info);
    if (!front->context) return "there is not enough memory";
    struct lws_vhost *listener = lws_create_vhost(front->context, &info);
    if (!listener) return "the port is in use or not permitted, or the host is not this machine";

    const char *host = everywhere ? guards->own_host : where->host;
    write_url(&front->full, host, lws_get_vhost_listen_port(listener));
    write_url(&front->view_only, host, lws_get_vhost_listen_port(listener));
    return NULL;
}

static const char *start(web_front *front, const char *where, const viewer_source *source,
                         const access_desc *access) {
    web_authority parsed;
    if (!web_authority_parse(where, &parsed) || parsed.port < 0)
        return "it must be HOST:PORT, such as 127.0.0.1:8080 or [::1]:0";
    const char *problem = web_guards_init(&front->full.site.guards, parsed.host, access);
    if (problem) return problem;
    if (!open_doors(front, source)) return "there is not enough memory";
    if ((problem = listen_on(front, &parsed))) return problem;

    json_object_seed(0); /* before there are threads to race for it */
    int status = uv_thread_create(&front->thread, serve, front);
    front->serving = !status;
    return status ? uv_strerror(status) : NULL;
}

web_front *web_front_open(const char *where, const viewer_source *source, const access_desc *access,
                          rw_error *error) {
    web_front *front = calloc(1, sizeof *front);
    const char *problem =
        front ? start(front, where, source, access) : "there is not enough memory";
    if (!problem) return front;
    *error = (rw_error){.code = RW_ERR_CONNECTION};
    snprintf(error->message, sizeof error->message, "cannot serve the viewer on %s: %s", where,
             problem);
    web_front_close(front);
    return NULL;
}

const char *web_front_url(const web_front *of, bool view_only) {
    return view_only ? of->view_only.url : of->full.url;
}

void web_front_close(web_front *doomed) {
    if (!doomed) return;
    if (doomed->serving) {
        doomed->stopping = true;
        lws_cancel_service(doomed->context);
        uv_thread_join(&doomed->thread);
    }
    /* Sessions wake the context, so they must end first. */
    for (size_t i = 0; i < MOST_PAGES; i++)
        if (doomed->pages[i].socket) close_page(doomed, doomed->pages[i].socket);
    for (size_t i = 0; i < MOST_PAGES; i++) {
        web_session_destroy(doomed->pages[i].session);
        doomed->pages[i].session = NULL;
    }
    if (doomed->context) lws_context_destroy(doomed->context);
    free(doomed->full.site.index);
    free(doomed->view_only.site.index);
    free(doomed);
}
