// The header is C++11 too, and the library links with it.
#include <renderwire.h>

extern "C" {
#include "tests/support/server_process.h"
}

#include <cstdio>
#include <cstring>

static bool draws_a_red_box(const char *address) {
    rw_client_desc connection = {};
    connection.address = address;
    rw_client *client = rw_connect(&connection, nullptr);
    if (!client) return false;

    rw_mesh_desc box = {};
    box.shape = RW_SHAPE_BOX;
    rw_skin_desc red = {};
    red.color = rw_rgb(1, 0, 0);
    red.unlit = true;
    rw_node_desc node = {};
    node.mesh = rw_mesh_create(client, &box);
    node.skin = rw_skin_create(client, &red);
    rw_node_pose(client, rw_node_create(client, &node), {1, 2, 3}, {0, 0, 0, 1});
    rw_commit(client);

    const rw_picture *picture;
    bool drawn = rw_render(client, nullptr, &picture) == RW_OK &&
                 !std::memcmp(picture->color + 4 * (240 * 640 + 320), "\xFF\0\0\xFF", 4);
    return rw_disconnect(client, nullptr) == RW_OK && drawn;
}

int main() {
    server_process server;
    if (!server_process_start(&server, nullptr)) return 1;
    bool drawn = draws_a_red_box(server.address);
    if (!drawn) std::fprintf(stderr, "the picture's centre is not red\n");
    return server_process_stop(&server) && drawn ? 0 : 1;
}
