/* Paths: the names of a node and its named ancestors, joined by "/". */
#pragma once

#include "server/scene/graph.h"

/* The node at this path, or 0. Among several, `asker`'s own come first, and then the oldest. */
uint32_t paths_find(const graph *tree, wire_span path, const scene_client *asker);
