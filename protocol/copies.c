#include "protocol/copies.h"

#include "base/parallel.h"

#include <string.h>

void wire_copies_add(wire_copies *copies, void *to, wire_span from) {
    copies->list.items[copies->list.count++] = (wire_copy){to, from};
    copies->size += from.size;
}

/* `first` and `end` count bytes, as if the copies lay end to end. */
static void copy_stretch(void *context, size_t first, size_t end) {
    const wire_copies *copies = context;
    size_t passed = 0;
    array_each(copy, &copies->list) {
        size_t start = MAX(first, passed), stop = MIN(end, passed + copy->from.size);
        if (start < stop)
            memcpy((char *)copy->to + (start - passed),
                   (const char *)copy->from.data + (start - passed), stop - start);
        passed += copy->from.size;
    }
}

void wire_copies_make(wire_copies *copies) {
    enum { LEAST_WORTH_THREADS = 1 << 20, LEAST_STRETCH = 128 << 10 };
    if (copies->size < LEAST_WORTH_THREADS)
        copy_stretch(copies, 0, copies->size);
    else
        parallel_for(copies->size, LEAST_STRETCH, copy_stretch, copies);
    copies->list.count = copies->size = 0;
}
