/* TCP that does not leave this machine. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#ifdef _WIN32
#include <ws2tcpip.h>
#else
#include <netinet/in.h>
#include <netinet/tcp.h>
#endif

/* A wildcard, such as 0.0.0.0, is not. */
static inline bool loopback_holds(const struct sockaddr *address) {
    static const uint8_t IPV6[16] = {[15] = 1}, MAPPED_IPV4[13] = {[10] = 0xFF, 0xFF, 127};
    if (address->sa_family == AF_INET)
        return ntohl(((const struct sockaddr_in *)address)->sin_addr.s_addr) >> 24 == 127;
    if (address->sa_family != AF_INET6) return false;
    const void *bytes = &((const struct sockaddr_in6 *)address)->sin6_addr;
    return !memcmp(bytes, IPV6, sizeof IPV6) || !memcmp(bytes, MAPPED_IPV4, sizeof MAPPED_IPV4);
}

#ifndef _WIN32
/* Where BBR is the default, it spaces packets by timers, which take a third of a sender's time and
 * protect no network here. Reno sets none, and every user may choose it. Call this before `connect`
 * or `listen`, since pacing outlasts a later change. */
static inline void loopback_send_unpaced(int socket) {
    setsockopt(socket, IPPROTO_TCP, TCP_CONGESTION, "reno", strlen("reno"));
}
#endif
