/* The commands that make, change and remove nodes. */
#pragma once

#include "server/scene/graph.h"

bool node_create(edit *change, const wire_node *args);
bool node_update(edit *change, const wire_node *args);
bool node_draw(edit *change, const wire_node *args);
bool node_bind(edit *change, const wire_bind *args);
bool node_poses(edit *change, const wire_poses *args);

void node_set_owner(graph *tree, uint32_t place, scene_client *owner);

/* A node's name and parent, which cameras and lights have too: checked first, and set once nothing
 * can fail. */
typedef struct {
    bool renames, reparents;
    node_name *name;
    uint32_t parent;
} node_links;

/* `place` is 0 for a node that is yet to be made. On success, `node_links_set` must follow. */
bool node_links_prepare(edit *change, uint32_t place, const wire_text_slot *name,
                        const wire_reference_slot *parent, node_links *links);
/* Returns the node, which is made if `place` is 0, and given `id` unless that is 0. */
uint32_t node_links_set(edit *change, uint32_t place, const node_links *links, uint32_t id,
                        object_kind kind);

/* The node, camera or light that a field names by id, path or key; the root if it names none. */
bool nodes_find(scene_client *client, const char *field, wire_target wanted, uint32_t *place,
                wire_error *error);

/* Fails if the node or an ancestor has lost its parent, and so is nowhere to look from. */
bool nodes_check_placed(const graph *tree, const char *field, uint32_t place, wire_error *error);

/* Removes a node and its subtree, and frees their ids. Other clients' nodes in it are orphaned. */
void nodes_remove(scene_client *client, uint32_t place);
void nodes_remove_draws(scene_client *client);
void nodes_remove_all(scene_client *client);
