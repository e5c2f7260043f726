#include "base/id_map.h"

#include <stdlib.h>
#include <string.h>

enum { SMALLEST_CAPACITY = 16 };

bool id_map_reserve(id_map *map) {
    if (map->count < map->capacity / 3 * 2) return true;
    if (map->capacity > UINT32_MAX / 2) return false;

    id_map grown = {.count = map->count};
    grown.capacity = map->capacity ? map->capacity * 2 : SMALLEST_CAPACITY;
    grown.entries = calloc(grown.capacity, sizeof *grown.entries);
    if (!grown.entries) return false;
    for (uint32_t i = 0; i < map->capacity; i++) {
        id_map_entry entry = map->entries[i];
        if (entry.key) grown.entries[id_map_position(&grown, entry.key)] = entry;
    }
    free(map->entries);
    *map = grown;
    return true;
}

bool id_map_set(id_map *map, uint32_t key, uint32_t value) {
    if (!id_map_get(map, key)) {
        if (!id_map_reserve(map)) return false;
        map->count++;
    }
    map->entries[id_map_position(map, key)] = (id_map_entry){key, value};
    return true;
}

void id_map_remove(id_map *map, uint32_t key) {
    if (!id_map_get(map, key)) return;
    uint32_t mask = map->capacity - 1, hole = id_map_position(map, key);
    /* Later entries of the run move back into the hole, so lookups need no tombstones. */
    for (uint32_t at = (hole + 1) & mask; map->entries[at].key; at = (at + 1) & mask) {
        uint32_t displacement = (at - id_map_home(map, map->entries[at].key)) & mask;
        if (displacement < ((at - hole) & mask)) continue;
        map->entries[hole] = map->entries[at];
        hole = at;
    }
    map->entries[hole] = (id_map_entry){0};
    map->count--;
}

void id_map_clear(id_map *map) {
    if (map->count) memset(map->entries, 0, map->capacity * sizeof *map->entries);
    map->count = 0;
}

void id_map_deinit(id_map *map) {
    free(map->entries);
    *map = (id_map){0};
}
