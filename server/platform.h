/* What the server needs of the operating system and libuv does not offer. */
#pragma once

#include "protocol/address.h"
#include "server/libuv.h"

/* Sets signals, standard streams and timers as the `renderwire` command needs them. */
void platform_prepare_process(void);

/* The signal that stops a server, beside SIGINT. */
extern const int PLATFORM_STOP_SIGNAL;

/* llvmpipe allocates and frees many megabytes in every frame. By default glibc returns them each
 * time, and a third of the frame then goes on page faults. */
void platform_keep_freed_memory(void);
/* Gives back what has been kept. */
void platform_trim_memory(void);

/* Each implies those before it. */
typedef enum {
    SOCKET_QUIET,
    SOCKET_READABLE,
    SOCKET_HUNG_UP, /* the peer will send no more, though some may be left to read */
    SOCKET_BROKEN,  /* or closed both ways */
} socket_state;

socket_state platform_socket_state(const uv_handle_t *socket);

/* From now on a TCP socket counts as readable only with so many bytes, or at its end. A system may
 * ignore this. */
void platform_await_bytes(const uv_handle_t *socket, int bytes);

/* For a socket that is about to listen on loopback, and the connections that it will accept. */
void platform_send_unpaced(const uv_tcp_t *socket);

/* Binds a Unix socket that only this user can reach. Returns a libuv status. */
int platform_bind_unix(uv_pipe_t *socket, const wire_address *address);

typedef struct {
    bool is_own_user;
    long user, process; /* -1 if they are not known */
} unix_peer;

unix_peer platform_unix_peer(const uv_handle_t *socket);

/* Whether a file's mode lets every user read it. */
bool platform_anybody_may_read(const char *path);

/* How many this process has, and may have. Each is 0 where the system does not say. */
uint64_t platform_open_descriptors(void);
uint64_t platform_descriptor_limit(void);
/* Raises the limit on open files towards `wanted`, and returns what it then is. */
uint64_t platform_allow_descriptors(uint64_t wanted);

/* Makes an address for a server that serves only this process. It is as private as the system
 * allows, which on Windows is not at all. */
bool platform_private_address_create(wire_address *address, wire_error *error);
/* Accepts a zeroed one. */
void platform_private_address_destroy(wire_address *address);

/* Zeroed memory for another process to map by `descriptor`, which the caller closes. Nobody can
 * change its size, so touching it never raises SIGBUS. NULL if there is none to be had. */
uint8_t *platform_shared_create(size_t size, int *descriptor);
void platform_shared_destroy(uint8_t *memory, size_t size);
/* Gives whole pages of it back to the system. They then read as zeros. */
void platform_shared_discard(uint8_t *pages, size_t size);

/* Sends one byte with a descriptor, past libuv's queue. False if the socket cannot take it now. */
bool platform_send_descriptor(uv_stream_t *socket, int descriptor, uint8_t byte);
