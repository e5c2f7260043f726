#include "tests/support/sockets.h"

#include "base/loopback.h"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

enum { BACKLOG = 8 };

static int discard(int doomed) {
    close(doomed);
    return -1;
}

static int socket_for(const struct sockaddr *place) {
    int made = socket(place->sa_family, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (made >= 0 && loopback_holds(place)) loopback_send_unpaced(made);
    return made;
}

static int listen_at(const struct sockaddr *place, socklen_t size) {
    int made = socket_for(place);
    if (made < 0) return -1;
    return bind(made, place, size) || listen(made, BACKLOG) ? discard(made) : made;
}

static int connect_to(const struct sockaddr *place, socklen_t size) {
    int made = socket_for(place);
    if (made < 0) return -1;
    return connect(made, place, size) ? discard(made) : made;
}

static int without_delay(int made) {
    if (made < 0) return -1;
    return setsockopt(made, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int)) ? discard(made)
                                                                              : made;
}

static struct sockaddr_in loopback_place(int port) {
    return (struct sockaddr_in){AF_INET, htons(port), .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
}

int loopback_listen(int *port) {
    struct sockaddr_in place = loopback_place(0);
    int made = listen_at((struct sockaddr *)&place, sizeof place);
    if (made < 0) return -1;
    if (getsockname(made, (struct sockaddr *)&place, &(socklen_t){sizeof place}))
        return discard(made);
    *port = ntohs(place.sin_port);
    return made;
}

int loopback_accept(int listener) {
    return without_delay(accept4(listener, NULL, NULL, SOCK_CLOEXEC));
}

int loopback_connect(int port) {
    struct sockaddr_in place = loopback_place(port);
    return without_delay(connect_to((struct sockaddr *)&place, sizeof place));
}

static struct sockaddr_un unix_place(const char *path) {
    struct sockaddr_un place = {.sun_family = AF_UNIX};
    snprintf(place.sun_path, sizeof place.sun_path, "%s", path);
    return place;
}

int unix_listen(const char *path) {
    struct sockaddr_un place = unix_place(path);
    return listen_at((struct sockaddr *)&place, sizeof place);
}

int unix_connect(const char *path) {
    struct sockaddr_un place = unix_place(path);
    return connect_to((struct sockaddr *)&place, sizeof place);
}
