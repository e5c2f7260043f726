#include "server/scene/ids.h"

#include "base/unaligned.h"

#include <string.h>

static const char *const KIND_NAMES[] = {
    [KIND_NODE] = "a node",       [KIND_CAMERA] = "a camera", [KIND_BUFFER] = "a buffer",
    [KIND_MESH] = "a mesh",       [KIND_SKIN] = "a skin",     [KIND_INSTANCES] = "an instance set",
    [KIND_TEXTURE] = "a texture", [KIND_LOD] = "a lod",       [KIND_LIGHT] = "a light",
    [KIND_SHADER] = "a shader",   [KIND_PREFAB] = "a prefab", [KIND_CLIP] = "a clip",
};

bool ids_claim(ids *table, uint32_t id, wire_error *error) {
    uint32_t entry = id_map_get(&table->map, id);
    if (entry)
        return wire_fail(error, WIRE_ID_IN_USE, "id %u already names %s; destroy that first", id,
                         KIND_NAMES[ids_kind(entry)]);
    if (!wire_within_limit("the count of objects", table->map.count + 1, ID_MOST_INDEX, error))
        return false;
    return (id_map_reserve(&table->map) &&
            array_reserve(&table->resources, table->resources.count + 1)) ||
           wire_out_of_memory(error);
}

static void set_entry(ids *table, uint32_t id, object_kind kind, size_t index) {
    id_map_set(&table->map, id, (uint32_t)kind << ID_INDEX_BITS | (uint32_t)index);
}

void ids_bind_node(ids *table, uint32_t id, object_kind kind, uint32_t index) {
    set_entry(table, id, kind, index);
}

void ids_bind_resource(ids *table, uint32_t id, object_kind kind, resource *bound) {
    bound->id = id;
    set_entry(table, id, kind, table->resources.count);
    table->resources.items[table->resources.count++] = bound;
}

void ids_unbind(ids *table, uint32_t id) {
    uint32_t entry = id_map_get(&table->map, id), index = ids_index(entry);
    if (entry && !ids_is_node(entry)) {
        resource *unbound = table->resources.items[index], *moved = array_last(&table->resources);
        table->resources.items[index] = moved;
        table->resources.count--;
        set_entry(table, moved->id, ids_kind(id_map_get(&table->map, moved->id)), index);
        resource_release(unbound);
    }
    if (ids_is_node(entry)) table->column.count = 0;
    id_map_remove(&table->map, id);
}

bool ids_find_index(const ids *table, const char *field, uint32_t id, object_kind kind,
                    uint32_t *index, wire_error *error) {
    uint32_t entry = id_map_get(&table->map, id);
    *index = ids_index(entry);
    if (!entry)
        return wire_fail(error, WIRE_UNKNOWN_ID,
                         "%s %u names nothing; it must be %s of this client", field, id,
                         KIND_NAMES[kind]);
    return ids_kind(entry) == kind ||
           wire_fail(error, WIRE_BAD_ARGUMENT, "%s %u is %s; it must be %s", field, id,
                     KIND_NAMES[ids_kind(entry)], KIND_NAMES[kind]);
}

bool ids_find(const ids *table, const char *field, uint32_t id, object_kind kind, void *found,
              wire_error *error) {
    uint32_t index = 0;
    if (id && !ids_find_index(table, field, id, kind, &index, error)) return false;
    void *object = id ? table->resources.items[index] : NULL;
    memcpy(found, &object, sizeof object);
    return true;
}

/* A column with more rows than there are ids is not kept, which bounds the memory. */
static void remember_column(ids *table, wire_rows wanted, const uint32_t *indices) {
    size_t count = wanted.count;
    if (!count || count > table->map.count || !array_reserve(&table->column, 2 * count)) return;
    memcpy(table->column.items, wanted.data, count * sizeof *indices);
    memcpy(table->column.items + count, indices, count * sizeof *indices);
    table->column.count = 2 * count;
}

bool ids_find_nodes(ids *table, wire_rows wanted, uint32_t *indices, wire_error *error) {
    enum { AHEAD = 192 }; /* a lookup is so quick that it takes many to cover a wait for memory */
    const id_map map = table->map;
    const unaligned_u32 *numbers = wanted.data;
    for (size_t i = 0; i < wanted.count; i++) {
        if (i + AHEAD < wanted.count) id_map_fetch(&map, numbers[i + AHEAD]);
        uint32_t entry = id_map_get(&map, numbers[i]);
        indices[i] = ids_index(entry);
        if (ids_kind(entry) == KIND_NODE) continue;
        error->id = numbers[i];
        return ids_find_index(table, "in ids,", numbers[i], KIND_NODE, &indices[i], error);
    }
    remember_column(table, wanted, indices);
    return true;
}

const uint32_t *ids_recall_nodes(const ids *table, wire_rows wanted) {
    bool same = wanted.count && table->column.count == 2 * wanted.count &&
                !memcmp(table->column.items, wanted.data, wanted.count * sizeof(uint32_t));
    return same ? table->column.items + wanted.count : NULL;
}

void ids_trim(ids *table) {
    array_deinit(&table->column);
}

bool ids_names(const ids *table, uint32_t id, const resource *candidate) {
    uint32_t entry = id_map_get(&table->map, id);
    return entry && !ids_is_node(entry) && table->resources.items[ids_index(entry)] == candidate;
}

void ids_deinit(ids *table) {
    array_each(held, &table->resources) resource_release(*held);
    array_deinit(&table->resources);
    ids_trim(table);
    id_map_deinit(&table->map);
}
