#include "tests/bench/floor_socket.h"

#include "tests/bench/bench.h"

#include <arpa/inet.h>
#include <errno.h>
#include <netinet/tcp.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static int checked(int result) {
    if (result < 0) bench_fail("the socket floor failed: %s", strerror(errno));
    return result;
}

static void connect_tcp(int ends[2]) {
    struct sockaddr_in place = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    struct sockaddr *address = (struct sockaddr *)&place;
    int listener = checked(socket(AF_INET, SOCK_STREAM, 0));
    checked(bind(listener, address, sizeof place));
    checked(listen(listener, 1));
    checked(getsockname(listener, address, &(socklen_t){sizeof place}));
    ends[0] = checked(socket(AF_INET, SOCK_STREAM, 0));
    checked(setsockopt(ends[0], IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int)));
    checked(connect(ends[0], address, sizeof place));
    ends[1] = checked(accept(listener, NULL, NULL));
    close(listener);
}

floor_socket floor_socket_create(bool use_unix, size_t step_bytes) {
    int ends[2];
    if (use_unix)
        checked(socketpair(AF_UNIX, SOCK_STREAM, 0, ends));
    else
        connect_tcp(ends);
    /* Memory that was never written is all one shared page, which is unfairly quick to read. */
    char *sent = memset(bench_allocate(step_bytes, 1), 1, step_bytes);
    return (floor_socket){ends[0], ends[1], sent, bench_allocate(step_bytes, 1), step_bytes, 0};
}

void floor_socket_destroy(floor_socket *floor) {
    close(floor->sender);
    close(floor->receiver);
    free(floor->sent);
    free(floor->received);
}

static void *receive_steps(void *state) {
    const floor_socket *floor = state;
    size_t size = floor->step_bytes;
    for (size_t step = 0; step < floor->steps; step++)
        for (size_t at = 0; at < size;)
            at += checked(recv(floor->receiver, floor->received + at, size - at, MSG_WAITALL));
    return NULL;
}

void floor_socket_run(void *state, size_t steps) {
    floor_socket *floor = state;
    floor->steps = steps;
    pthread_t receiver;
    if (pthread_create(&receiver, NULL, receive_steps, floor))
        bench_fail("the socket floor cannot start its thread");
    size_t size = floor->step_bytes;
    for (size_t step = 0; step < steps; step++)
        for (size_t at = 0; at < size;)
            at += checked(send(floor->sender, floor->sent + at, size - at, MSG_NOSIGNAL));
    pthread_join(receiver, NULL);
}
