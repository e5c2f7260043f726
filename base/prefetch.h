/* Asking for memory before it is needed. */
#pragma once

#include <stddef.h>

enum { CACHE_LINE = 64 };

/* Starts to bring in every line of these bytes. For a constant size, it is a few instructions. */
static inline void prefetch_bytes(const void *start, const void *end) {
    size_t size = (size_t)((const char *)end - (const char *)start);
    for (size_t at = 0; at < size - 1; at += CACHE_LINE)
        __builtin_prefetch((const char *)start + at);
    __builtin_prefetch((const char *)end - 1);
}
