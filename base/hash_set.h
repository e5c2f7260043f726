/* A hash table whose members carry their own links, for finding things by their contents. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct hash_link {
    struct hash_link *next;
    uint64_t hash;
} hash_link;

/* A zeroed one is empty. */
typedef struct {
    hash_link **chains; /* `capacity` of them */
    size_t count, capacity;
} hash_set;

#define hash_member(link, type, member) ((type *)((char *)(link)-offsetof(type, member)))

/* For a key of a few hundred bytes at most, and a multiple of 8. */
uint64_t hash_words(const void *key, size_t size);

/* The chain that holds any members with this hash. */
static inline hash_link *hash_set_chain(const hash_set *set, uint64_t hash) {
    return set->capacity ? set->chains[hash & (set->capacity - 1)] : NULL;
}

/* False if memory ran out. */
bool hash_set_add(hash_set *set, hash_link *link, uint64_t hash);
void hash_set_remove(hash_set *set, hash_link *link);
void hash_set_deinit(hash_set *set);
