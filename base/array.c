#include "base/array.h"

#include <stdint.h>
#include <string.h>

enum { SMALLEST_CAPACITY = 8 };

bool array_grow(void *items, size_t *capacity, size_t wanted, size_t item_size) {
    size_t grown = MAX(MAX(wanted, *capacity * 2), SMALLEST_CAPACITY);
    if (grown > SIZE_MAX / 2 / item_size) return false;

    void *memory;
    memcpy(&memory, items, sizeof memory);
    memory = realloc(memory, grown * item_size);
    if (!memory) return false;
    memcpy(items, &memory, sizeof memory);
    *capacity = grown;
    return true;
}
