#include "client/platform.h"

#include "base/loopback.h"

#include <errno.h>
#include <math.h>
#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <time.h>
#include <unistd.h>

double rwi_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

void rwi_sleep(double seconds) {
    double whole = floor(seconds);
    nanosleep(&(struct timespec){(time_t)whole, (long)(1e9 * (seconds - whole))}, NULL);
}

const char *rwi_program_name(void) {
    return program_invocation_short_name;
}

const char *rwi_io_reason(void) {
    return strerror(errno);
}

static int milliseconds_until(double deadline) {
    return (int)fmin(fmax(ceil(1000 * (deadline - rwi_now())), 0), INT32_MAX);
}

void rwi_socket_wait(rwi_socket socket, bool sending, double deadline) {
    struct pollfd wanted = {.fd = socket, .events = sending ? POLLIN | POLLOUT : POLLIN};
    poll(&wanted, 1, milliseconds_until(deadline));
}

/* Asking again is how a connection in progress reports its outcome. */
static rwi_io connect_by(rwi_socket socket, const struct addrinfo *peer, double deadline) {
    if (loopback_holds(peer->ai_addr)) loopback_send_unpaced(socket);
    while (connect(socket, peer->ai_addr, peer->ai_addrlen) && errno != EISCONN) {
        bool queue_full = errno == EAGAIN; /* a Unix socket's, which poll cannot watch */
        if (!queue_full && errno != EINPROGRESS && errno != EALREADY) return RWI_IO_FAILED;
        if (rwi_now() >= deadline) return RWI_IO_NOT_YET;
        if (queue_full)
            poll(NULL, 0, 1);
        else
            rwi_socket_wait(socket, true, deadline);
    }
    return RWI_IO_DONE;
}

static rwi_io open_first(const struct addrinfo *peers, double deadline, rwi_socket *opened,
                         const char **reason) {
    rwi_io outcome = RWI_IO_FAILED;
    for (const struct addrinfo *peer = peers; peer && outcome == RWI_IO_FAILED;
         peer = peer->ai_next) {
        rwi_socket attempt = socket(peer->ai_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
        if (attempt != RWI_NO_SOCKET) outcome = connect_by(attempt, peer, deadline);
        *reason = rwi_io_reason();
        if (outcome == RWI_IO_DONE)
            *opened = attempt;
        else
            rwi_socket_close(attempt);
    }
    return outcome;
}

static void tune(rwi_socket socket) {
    setsockopt(socket, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    setsockopt(socket, IPPROTO_TCP, TCP_KEEPIDLE, &(int){RWI_PROBE_AFTER_SECONDS}, sizeof(int));
    setsockopt(socket, IPPROTO_TCP, TCP_KEEPINTVL, &(int){RWI_PROBE_EVERY_SECONDS}, sizeof(int));
    setsockopt(socket, SOL_SOCKET, SO_KEEPALIVE, &(int){1}, sizeof(int));
}

rwi_io rwi_socket_open(const wire_address *address, double deadline, rwi_socket *opened,
                       const char **reason) {
    if (address->transport == WIRE_UNIX) {
        struct sockaddr_un path = {.sun_family = AF_UNIX};
        memcpy(path.sun_path, address->path, sizeof path.sun_path);
        struct addrinfo peer = {
            .ai_family = AF_UNIX, .ai_addr = (struct sockaddr *)&path, .ai_addrlen = sizeof path};
        return open_first(&peer, deadline, opened, reason);
    }

    char port[8];
    snprintf(port, sizeof port, "%u", address->port);
    struct addrinfo *peers, wanted = {.ai_flags = AI_NUMERICSERV, .ai_socktype = SOCK_STREAM};
    int failure = getaddrinfo(address->host, port, &wanted, &peers);
    if (failure) {
        *reason = gai_strerror(failure);
        return RWI_IO_FAILED;
    }
    rwi_io outcome = open_first(peers, deadline, opened, reason);
    freeaddrinfo(peers);
    if (outcome == RWI_IO_DONE) tune(*opened);
    return outcome;
}

void rwi_socket_close(rwi_socket socket) {
    if (socket != RWI_NO_SOCKET) close(socket);
}

bool rwi_socket_peer_is_own(rwi_socket socket) {
    struct ucred peer;
    return !getsockopt(socket, SOL_SOCKET, SO_PEERCRED, &peer, &(socklen_t){sizeof peer}) &&
           peer.uid == geteuid();
}

static rwi_io outcome_of(ssize_t result, size_t *moved) {
    *moved = result > 0 ? (size_t)result : 0;
    if (result >= 0) return RWI_IO_DONE;
    if (errno == EAGAIN || errno == EINTR) return RWI_IO_NOT_YET;
    return errno == EPIPE ? RWI_IO_CLOSED : RWI_IO_FAILED;
}

rwi_io rwi_socket_send(rwi_socket socket, const wire_span *pieces, size_t count, size_t *sent) {
    struct iovec vectors[RWI_MAX_PIECES];
    for (size_t i = 0; i < count; i++)
        vectors[i] = (struct iovec){(void *)pieces[i].data, pieces[i].size};
    struct msghdr message = {.msg_iov = vectors, .msg_iovlen = count};
    return outcome_of(sendmsg(socket, &message, MSG_NOSIGNAL), sent);
}

rwi_io rwi_socket_receive(rwi_socket socket, void *room, size_t capacity, size_t *received,
                          int *descriptor) {
    _Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof *descriptor)];
    bool wanted = descriptor && *descriptor < 0;
    struct msghdr message = {.msg_iov = &(struct iovec){room, capacity},
                             .msg_iovlen = 1,
                             .msg_control = wanted ? control : NULL,
                             .msg_controllen = wanted ? CMSG_LEN(sizeof *descriptor) : 0};
    rwi_io outcome = outcome_of(recvmsg(socket, &message, MSG_CMSG_CLOEXEC), received);
    const struct cmsghdr *rights = wanted && *received ? CMSG_FIRSTHDR(&message) : NULL;
    if (rights && rights->cmsg_type == SCM_RIGHTS &&
        rights->cmsg_len == CMSG_LEN(sizeof *descriptor))
        memcpy(descriptor, CMSG_DATA(rights), sizeof *descriptor);
    return outcome == RWI_IO_DONE && !*received ? RWI_IO_CLOSED : outcome;
}

void rwi_socket_finish(rwi_socket socket) {
    shutdown(socket, SHUT_WR);
}

rwi_socket rwi_bell_create(void) {
    return eventfd(0, EFD_NONBLOCK | EFD_CLOEXEC);
}

void rwi_bell_ring(rwi_socket bell) {
    eventfd_write(bell, 1);
}

void rwi_bell_silence(rwi_socket bell) {
    eventfd_read(bell, &(eventfd_t){0});
}

bool rwi_bell_wait(rwi_socket bell, rwi_socket socket, double deadline) {
    struct pollfd wanted[] = {{.fd = bell, .events = POLLIN}, {.fd = socket, .events = POLLIN}};
    return poll(wanted, 2, milliseconds_until(deadline)) > 0 && wanted[0].revents;
}

void rwi_thread_demote(pthread_t thread) {
    pthread_setschedparam(thread, SCHED_BATCH, &(struct sched_param){0});
}

void rwi_lock_init(pthread_mutex_t *lock) {
    pthread_mutexattr_t attributes;
    pthread_mutexattr_init(&attributes);
    pthread_mutexattr_setprotocol(&attributes, PTHREAD_PRIO_INHERIT);
    pthread_mutex_init(lock, &attributes);
    pthread_mutexattr_destroy(&attributes);
}

uint8_t *rwi_memory_map(int descriptor, size_t size) {
    struct stat file;
    if (fstat(descriptor, &file) || file.st_size != (off_t)size) return NULL;
    void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
    return memory == MAP_FAILED ? NULL : memory;
}

void rwi_memory_unmap(uint8_t *memory, size_t size) {
    munmap(memory, size);
}

void rwi_memory_discard(uint8_t *pages, size_t size) {
    madvise(pages, size, MADV_REMOVE);
}
