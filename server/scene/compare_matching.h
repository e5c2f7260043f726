/* Finds each node's partner in another graph: a child of its parent's partner, with the same name,
 * from a client of the same name. Where several qualify, those with the same names beneath them are
 * paired first, and then it goes by order of creation. */
#pragma once

#include "server/scene/graph.h"

typedef struct {
    uint32_t place;     /* in the second graph */
    uint64_t orders[2]; /* of both nodes, when they were paired */
} partner;

/* By place in the first graph. A zeroed one is empty. */
typedef ARRAY(partner) matching;

typedef struct {
    int side;       /* 0 for the first graph */
    uint32_t place; /* 0 if every node has a partner */
} lone_node;

/* Brings the matching up to date, as far as the first node that has no partner. False if memory ran
 * out. Both graphs must have their roots. */
bool matching_update(matching *pairs, const graph *first, const graph *second, lone_node *lone);

/* The one node of `tree` that has the name, sort and client's name of the one at `place` in `home`;
 * 0 unless there is just one. */
uint32_t node_find_namesake(const graph *tree, const graph *home, uint32_t place);

/* The names of the node and its ancestors, joined by "/". One with no name is "#N", or "draw#N", by
 * its place among such siblings; namesakes after the first have a "#N" too. */
void node_write_path(const graph *tree, uint32_t place, char *text, size_t size);
