#include "base/sort.h"

#include <string.h>

/* Wider digits save passes, which matters once the pairs outgrow the cache. */
enum { NARROW_BITS = 8, WIDE_BITS = 11, LEAST_FOR_WIDE = 1 << 15 };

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

    int bits = count < LEAST_FOR_WIDE ? NARROW_BITS : WIDE_BITS;
    size_t digits = (size_t)1 << bits, starts[(1 << WIDE_BITS) + 1];
    for (int shift = 0; shift < 64; shift += bits) {
        if (!(varying >> shift & (digits - 1))) continue;
        memset(starts, 0, (digits + 1) * sizeof *starts);
        const sort_pair *from = pairs->items;
        for (size_t i = 0; i < count; i++) starts[(from[i].key >> shift & (digits - 1)) + 1]++;
        for (size_t digit = 1; digit < digits; digit++) starts[digit] += starts[digit - 1];
        for (size_t i = 0; i < count; i++)
            scratch->items[starts[from[i].key >> shift & (digits - 1)]++] = from[i];

        sort_pairs emptied = *pairs;
        *pairs = *scratch;
        *scratch = emptied;
        pairs->count = count;
    }
    return true;
}
