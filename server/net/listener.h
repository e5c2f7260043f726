/* A listening socket. `network_listen` makes them. */
#pragma once

#include "server/net/network.h"

struct listener {
    any_socket socket;
};
