#include "base/hash_set.h"

#include <stdlib.h>
#include <string.h>

uint64_t hash_words(const void *key, size_t size) {
    uint64_t hash = 0;
    for (size_t at = 0; at < size; at += sizeof hash) {
        uint64_t word;
        memcpy(&word, (const char *)key + at, sizeof word);
        hash = (hash ^ word) * UINT64_C(0x9E3779B97F4A7C15);
        hash ^= hash >> 32;
    }
    return hash;
}

static void link_in(hash_set *set, hash_link *link) {
    hash_link **chain = &set->chains[link->hash & (set->capacity - 1)];
    link->next = *chain;
    *chain = link;
}

static bool grow(hash_set *set) {
    hash_set grown = {.count = set->count, .capacity = set->capacity ? 2 * set->capacity : 16};
    grown.chains = calloc(grown.capacity, sizeof(hash_link *));
    if (!grown.chains) return false;
    for (size_t i = 0; i < set->capacity; i++)
        for (hash_link *moved; (moved = set->chains[i]);) {
            set->chains[i] = moved->next;
            link_in(&grown, moved);
        }
    free(set->chains);
    *set = grown;
    return true;
}

bool hash_set_add(hash_set *set, hash_link *link, uint64_t hash) {
    if (set->count == set->capacity && !grow(set)) return false;
    link->hash = hash;
    link_in(set, link);
    set->count++;
    return true;
}

void hash_set_remove(hash_set *set, hash_link *link) {
    hash_link **at = &set->chains[link->hash & (set->capacity - 1)];
    while (*at != link) at = &(*at)->next;
    *at = link->next;
    set->count--;
}

void hash_set_deinit(hash_set *set) {
    free(set->chains);
    *set = (hash_set){0};
}
