#include "server/scene/batch.h"

#include "server/scene/batch_bounds.h"
#include "server/scene/mesh_reading.h"

#include <string.h>

static uint32_t hash_of(batch_key key) {
    const uint64_t odd = UINT64_C(0x9E3779B97F4A7C15);
    uint64_t mixed = (uintptr_t)key.geometry * odd;
    mixed = (mixed ^ mixed >> 32 ^ (uintptr_t)key.surface) * odd;
    mixed = (mixed ^ mixed >> 32 ^ (uintptr_t)key.instances) * odd;
    mixed = (mixed ^ mixed >> 32 ^ (uintptr_t)key.detail) * odd;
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
    if (doomed->overlay_at) *doomed->overlay_at = doomed->next_overlay;
    if (doomed->next_overlay) doomed->next_overlay->overlay_at = doomed->overlay_at;
    batch_unlist(doomed);
    array_deinit(&doomed->changed_rows);
    array_deinit(&doomed->instance_clusters);
    box_tree_destroy(doomed->instance_tree);
    for (size_t i = 0; i < COUNT_OF(doomed->uses); i++) resource_use_end(&doomed->uses[i]);
}

static void on_change(resource *base, gpu_range rows) {
    batch_note_change((batch *)base, rows);
}

static void list_overlay(batch *look) {
    look->overlay_at = &look->table->first_overlay;
    look->next_overlay = *look->overlay_at;
    if (look->next_overlay) look->next_overlay->overlay_at = &look->next_overlay;
    *look->overlay_at = look;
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
    resource_use_begin(&made->uses[3], &made->base, (resource *)key.detail);
    made->base.on_change = on_change;
    batch_note_change(made, ALL_ROWS);
    if (batch_is_overlay(made)) list_overlay(made);
    return made;
}

void batch_table_deinit(batch_table *table) {
    array_deinit(&table->heads);
    id_map_deinit(&table->places);
}

int batch_choose_level(const batch *look, const viewpoint *from, const affine *to_view,
                       uint32_t instance) {
    if (!look->key.detail) return 0;
    return lod_choose(look->key.detail, from, mesh_bounds(look->key.geometry), to_view, instance);
}
