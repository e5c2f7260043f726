/* A server on a thread of this process, for commands that need no other. It is reached like any
 * server, through a socket in a folder of its own. */
#pragma once

typedef struct private_server private_server;

/* `device` may be NULL. On failure it prints why and returns NULL. */
private_server *private_server_start(const char *device);
const char *private_server_address(const private_server *of);
/* Accepts NULL. */
void private_server_stop(private_server *doomed);
