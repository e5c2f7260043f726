/* One client's ids. */
#pragma once

#include "base/id_map.h"
#include "protocol/error.h"
#include "server/scene/resource.h"

/* An id maps to a kind and an index: of a node in the graph, or else in `resources`. */
enum { ID_INDEX_BITS = 28, ID_MOST_INDEX = (1 << ID_INDEX_BITS) - 1 };

/* A zeroed one is empty. */
typedef struct {
    id_map map;
    ARRAY(resource *) resources;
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

/* Whether `id` still names this resource. */
bool ids_names(const ids *table, uint32_t id, const resource *candidate);

void ids_deinit(ids *table);
