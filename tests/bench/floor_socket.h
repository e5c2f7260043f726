/* The floor for the wire: a step's bytes through a bare socket, to a thread that drops them. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    int sender, receiver;
    char *sent, *received;
    size_t step_bytes, steps;
} floor_socket;

/* On loopback TCP, or on a Unix socket. */
floor_socket floor_socket_create(bool use_unix, size_t step_bytes);
void floor_socket_destroy(floor_socket *floor);

/* `state` is a floor_socket. */
void floor_socket_run(void *state, size_t steps);
