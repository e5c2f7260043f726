/* One client's ids. */
#pragma once

#include "base/id_map.h"
#include "protocol/error.h"
#include "protocol/field.h"
#include "server/scene/resource.h"

/* An id maps to a kind and an index: of a node in the graph, or else in `resources`. */
enum { ID_INDEX_BITS = 28, ID_MOST_INDEX = (1 << ID_INDEX_BITS) - 1 };

/* A zeroed one is empty. */
typedef struct {
    id_map map;
    ARRAY(resource *) resources;
    /* The latest column of nodes' ids that was looked up, and then their indices. A simulation
     * sends the same one at every step, and comparing it is far quicker than hashing. */
    ARRAY(uint32_t) column;
} ids;

static inline object_kind ids_kind(uint32_t entry) {
    return entry >> ID_INDEX_BITS;
}

static inline uint32_t ids_index(uint32_t entry) {
    return entry & ID_MOST_INDEX;
}

static inline bool ids_is_node(uint32_t entry) {
    return ids_kind(entry) == KIND_NODE || ids_kind(entry) == KIND_CAMERA ||
           ids_kind(entry) == KIND_LIGHT;
}

/* Checks that the id is free, and makes sure that binding it cannot fail. */
bool ids_claim(ids *table, uint32_t id, wire_error *error);
void ids_bind_node(ids *table, uint32_t id, object_kind kind, uint32_t index);
/* Takes over the caller's reference. */
void ids_bind_resource(ids *table, uint32_t id, object_kind kind, resource *bound);

/* Frees the id, and releases its resource if it has one. */
void ids_unbind(ids *table, uint32_t id);

/* The index of the object that `field` names, which must be of this kind. */
bool ids_find_index(const ids *table, const char *field, uint32_t id, object_kind kind,
                    uint32_t *index, wire_error *error);

/* Likewise for a resource. `found` is the address of a pointer to its struct; id 0 gives NULL. */
bool ids_find(const ids *table, const char *field, uint32_t id, object_kind kind, void *found,
              wire_error *error);

/* The indices of a column of ids, which must all be nodes'. */
bool ids_find_nodes(ids *table, wire_rows wanted, uint32_t *indices, wire_error *error);
/* Those indices again, if this is the latest such column and they still hold; or else NULL. */
const uint32_t *ids_recall_nodes(const ids *table, wire_rows wanted);

/* Gives back the memory of that column. */
void ids_trim(ids *table);

/* Whether `id` still names this resource. */
bool ids_names(const ids *table, uint32_t id, const resource *candidate);

void ids_deinit(ids *table);
