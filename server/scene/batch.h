/* A batch is what nodes have in common when they can be drawn in one call. It holds their
 * resources, so that a node needs only one pointer. */
#pragma once

#include "base/id_map.h"
#include "server/scene/instances.h"
#include "server/scene/mesh.h"
#include "server/scene/skin.h"

/* Any may be NULL. */
typedef struct {
    mesh *geometry;
    skin *surface;
    instance_set *instances;
} batch_key;

typedef struct batch_table batch_table;

typedef struct batch {
    resource base; /* each of its nodes holds a reference */
    batch_key key;
    resource_use uses[3];
    batch_table *table;
    struct batch *same_hash; /* the next one */

    /* Its nodes, as a list that the graph keeps. */
    uint32_t first_node, last_node;
    bool out_of_order; /* they are not listed by age */
    uint64_t oldest;   /* the least `order` among them, or 0 if it must be looked for */

    /* For the draw list being built. */
    uint32_t drawn_count, next_placement;
} batch;

/* A zeroed one is empty. */
struct batch_table {
    ARRAY(batch *) heads; /* of each chain of equal hashes */
    id_map places;        /* from hash to place in `heads`, counted from 1 */
};

/* The batch with this key, with a reference for the caller. NULL if memory ran out. */
batch *batch_obtain(batch_table *table, batch_key key);

void batch_table_deinit(batch_table *table);
