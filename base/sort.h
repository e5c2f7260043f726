/* A stable radix sort of 32-bit values by 64-bit keys. */
#pragma once

#include "base/array.h"

#include <stdint.h>

typedef struct {
    uint64_t key;
    uint32_t value;
} sort_pair;

typedef ARRAY(sort_pair) sort_pairs;

/* `scratch` is working memory that the caller keeps for next time. False if memory ran out. */
bool sort_by_key(sort_pairs *pairs, sort_pairs *scratch);
