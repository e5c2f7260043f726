#include "server/platform.h"

#include <fcntl.h>
#include <io.h>
#include <malloc.h>
#include <stdio.h>

#define far /* as this header expects */
#include <timeapi.h>

const int PLATFORM_STOP_SIGNAL = SIGBREAK;

void platform_prepare_process(void) {
    /* The same bytes as on any other system, without "\r". */
    _setmode(_fileno(stdout), _O_BINARY);
    _setmode(_fileno(stderr), _O_BINARY);
    timeBeginPeriod(1); /* otherwise the shortest wait for the device lasts 16 ms */
}

void platform_keep_freed_memory(void) {
    /* The Windows heap has no such setting. */
}

void platform_trim_memory(void) {
    _heapmin();
}

void platform_await_bytes(const uv_handle_t *socket, int bytes) {
    (void)socket, (void)bytes;
}

void platform_send_unpaced(const uv_tcp_t *socket) {
    (void)socket;
}

/* Winsock's POLLHUP is Linux's POLLRDHUP. */
socket_state platform_socket_state(const uv_handle_t *socket) {
    uv_os_fd_t handle;
    if (uv_fileno(socket, &handle)) return SOCKET_QUIET;
    WSAPOLLFD query = {.fd = (SOCKET)handle, .events = POLLRDNORM};
    if (WSAPoll(&query, 1, 0) < 1) return SOCKET_QUIET;
    if (query.revents & (POLLERR | POLLNVAL)) return SOCKET_BROKEN;
    return query.revents & POLLHUP ? SOCKET_HUNG_UP : SOCKET_READABLE;
}

int platform_bind_unix(uv_pipe_t *socket, const wire_address *address) {
    (void)socket, (void)address;
    return UV_EAFNOSUPPORT;
}

unix_peer platform_unix_peer(const uv_handle_t *socket) {
    (void)socket;
    return (unix_peer){false, -1, -1};
}

/* A file's mode says nothing about other users here. */
bool platform_anybody_may_read(const char *path) {
    (void)path;
    return false;
}

uint64_t platform_open_descriptors(void) {
    DWORD handles;
    return GetProcessHandleCount(GetCurrentProcess(), &handles) ? handles : 0;
}

/* Sockets count against no such limit. */
uint64_t platform_descriptor_limit(void) {
    return 0;
}

uint64_t platform_allow_descriptors(uint64_t wanted) {
    return wanted;
}

bool platform_private_address_create(wire_address *address, wire_error *error) {
    return wire_parse_address("tcp://127.0.0.1:0", address, error);
}

void platform_private_address_destroy(wire_address *address) {
    (void)address;
}

/* With no Unix socket, there is no way to pass memory on. */
uint8_t *platform_shared_create(size_t size, int *descriptor) {
    (void)size;
    *descriptor = -1;
    return NULL;
}

void platform_shared_destroy(uint8_t *memory, size_t size) {
    (void)memory, (void)size;
}

void platform_shared_discard(uint8_t *pages, size_t size) {
    (void)pages, (void)size;
}

bool platform_send_descriptor(uv_stream_t *socket, int descriptor, uint8_t byte) {
    (void)socket, (void)descriptor, (void)byte;
    return false;
}
