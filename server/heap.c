#include "server/heap.h"

#include <malloc.h>

void heap_keep_freed_memory(void) {
    mallopt(M_TRIM_THRESHOLD, 256 << 20);
    mallopt(M_MMAP_THRESHOLD, 4 << 20);
}

void heap_trim(void) {
    malloc_trim(0);
}
