/* Blocking sockets on this machine. Each call returns -1 if it fails. Over TCP, small writes are
 * sent at once and nothing is paced, as with renderwire's own. */
#pragma once

/* On a free port of 127.0.0.1. */
int loopback_listen(int *port);
int loopback_accept(int listener);
int loopback_connect(int port);

int unix_listen(const char *path);
int unix_connect(const char *path);
