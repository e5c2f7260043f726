#include "server/scene/batch.h"

#include <string.h>

static uint32_t hash_of(batch_key key) {
    const uint64_t odd = UINT64_C(0x9E3779B97F4A7C15);
    uint64_t mixed = (uintptr_t)key.geometry * odd;
    mixed = (mixed ^ mixed >> 32 ^ (uintptr_t)key.surface) * odd;
    mixed = (mixed ^ mixed >> 32 ^ (uintptr_t)key.instances) * odd;
    return (uint32_t)(mixed >> 32) | 1;
}

static void batch_deinit(resource *base) {
    batch *doomed = (batch *)base;
    batch_table *table = doomed->table;
    uint32_t hash = hash_of(doomed->key), place = id_map_get(&table->places, hash);
    batch **head = &table->heads.items[place - 1], **link = head;
    while (*link != doomed) link = &(*link)->same_hash;
    *link = doomed->same_hash;
    if (!*head) {
        *head = array_last(&table->heads);
        if (place < table->heads.count--) id_map_set(&table->places, hash_of((*head)->key), place);
        id_map_remove(&table->places, hash);
    }
    for (size_t i = 0; i < COUNT_OF(doomed->uses); i++) resource_use_end(&doomed->uses[i]);
}

batch *batch_obtain(batch_table *table, batch_key key) {
    uint32_t hash = hash_of(key), place = id_map_get(&table->places, hash);
    for (batch *found = place ? table->heads.items[place - 1] : NULL; found;
         found = found->same_hash)
        if (!memcmp(&found->key, &key, sizeof key)) {
            resource_retain(&found->base);
            return found;
        }

    if (!id_map_reserve(&table->places) || !array_reserve(&table->heads, table->heads.count + 1))
        return NULL;
    batch *made = resource_create(sizeof *made, NULL, batch_deinit);
    if (!made) return NULL;
    if (!place) {
        table->heads.items[table->heads.count] = NULL;
        place = (uint32_t)++table->heads.count;
        id_map_set(&table->places, hash, place);
    }
    made->key = key;
    made->table = table;
    made->same_hash = table->heads.items[place - 1];
    table->heads.items[place - 1] = made;
    resource_use_begin(&made->uses[0], &made->base, (resource *)key.geometry);
    resource_use_begin(&made->uses[1], &made->base, (resource *)key.surface);
    resource_use_begin(&made->uses[2], &made->base, (resource *)key.instances);
    return made;
}

void batch_table_deinit(batch_table *table) {
    array_deinit(&table->heads);
    id_map_deinit(&table->places);
}
