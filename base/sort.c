#include "base/sort.h"

enum { DIGIT_BITS = 8, DIGITS = 1 << DIGIT_BITS };

bool sort_by_key(sort_pairs *pairs, sort_pairs *scratch) {
    size_t count = pairs->count;
    uint64_t varying = 0;
    bool sorted = true;
    for (size_t i = 1; i < count; i++) {
        varying |= pairs->items[i].key ^ pairs->items[0].key;
        sorted &= pairs->items[i - 1].key <= pairs->items[i].key;
    }
    if (sorted) return true;
    if (!array_reserve(scratch, count)) return false;

    for (int shift = 0; shift < 64; shift += DIGIT_BITS) {
        if (!(varying >> shift & (DIGITS - 1))) continue;
        size_t starts[DIGITS + 1] = {0};
        const sort_pair *from = pairs->items;
        for (size_t i = 0; i < count; i++) starts[(from[i].key >> shift & (DIGITS - 1)) + 1]++;
        for (size_t digit = 1; digit < DIGITS; digit++) starts[digit] += starts[digit - 1];
        for (size_t i = 0; i < count; i++)
            scratch->items[starts[from[i].key >> shift & (DIGITS - 1)]++] = from[i];

        sort_pairs emptied = *pairs;
        *pairs = *scratch;
        *scratch = emptied;
        pairs->count = count;
    }
    return true;
}
