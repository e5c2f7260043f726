/* Names and paths. A path is the names of a node and its named ancestors, joined by "/". */
#pragma once

#include "server/scene/graph.h"

/* Nodes whose names end alike are chained, so a lookup tries only those. */
struct node_name {
    uint32_t previous, next;
    char text[];
};

/* Empty if it has no name. */
static inline const char *node_name_text(const node_ties *of) {
    return of->name ? of->name->text : "";
}

/* Makes sure that `paths_rename` cannot fail with it. NULL if memory ran out. */
node_name *paths_create_name(graph *tree, wire_span text);

/* Takes the name, which may be NULL. */
void paths_rename(graph *tree, uint32_t place, node_name *name);

/* The node at this path, or 0. Among several, `asker`'s own come first, and then the oldest. */
uint32_t paths_find(const graph *tree, wire_span path, const scene_client *asker);

/* A node whose path ends as this one does, or 0. */
uint32_t paths_find_alike(const graph *tree, wire_span path);

/* For the caller to free. NULL if memory ran out. */
char *paths_create_text(const graph *tree, uint32_t place);

/* Whether these are the last steps of a named node's path. */
bool paths_ends_with(const graph *tree, uint32_t place, wire_span steps);
