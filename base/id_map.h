/* A hash table from non-zero 32-bit keys to non-zero 32-bit values. A zeroed one is empty. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint32_t key, value;
} id_map_entry;

typedef struct {
    id_map_entry *entries; /* `capacity` of them; key 0 marks a free one */
    uint32_t count, capacity;
} id_map;

/* Multiplying by the golden ratio spreads consecutive ids without collisions. */
static inline uint32_t id_map_home(const id_map *map, uint32_t key) {
    return (uint32_t)((uint64_t)(key * 2654435769u) * map->capacity >> 32);
}

/* Where the key is, or else the free entry where it belongs. The map must have entries. */
static inline uint32_t id_map_position(const id_map *map, uint32_t key) {
    uint32_t at = id_map_home(map, key);
    while (map->entries[at].key && map->entries[at].key != key) at = (at + 1) & (map->capacity - 1);
    return at;
}

/* The key's value, or 0. */
static inline uint32_t id_map_get(const id_map *map, uint32_t key) {
    return map->count ? map->entries[id_map_position(map, key)].value : 0;
}

/* Starts to bring the key's entry into the cache, for a lookup soon after. */
static inline void id_map_fetch(const id_map *map, uint32_t key) {
    if (map->count) __builtin_prefetch(&map->entries[id_map_home(map, key)]);
}

/* Makes sure that the next `id_map_set` cannot fail. False if memory ran out. */
bool id_map_reserve(id_map *map);

/* Adds or replaces. False if memory ran out. */
bool id_map_set(id_map *map, uint32_t key, uint32_t value);

void id_map_remove(id_map *map, uint32_t key);
/* Keeps its memory. */
void id_map_clear(id_map *map);
void id_map_deinit(id_map *map);
