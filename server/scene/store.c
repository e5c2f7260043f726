#include "server/scene/store.h"

#include <string.h>

enum { SMALLEST_ADOPTION = 32 << 10, MOST_WASTE = 8 };

static void drop_bytes(store *data) {
    if (data->adopted)
        block_release(data->adopted);
    else
        free(data->gpu.bytes);
    data->adopted = NULL;
    data->gpu.bytes = NULL;
    data->capacity = 0;
}

bool store_reserve(store *data, size_t size) {
    if (data->capacity && size <= data->capacity) return true;
    size_t capacity = MAX(MAX(size, data->gpu.size), data->capacity + data->capacity / 2 + 1);
    uint8_t *bytes = realloc(data->adopted ? NULL : data->gpu.bytes, capacity);
    if (!bytes) return false;
    if (data->adopted) {
        memcpy(bytes, data->gpu.bytes, data->gpu.size);
        drop_bytes(data);
    }
    data->gpu.bytes = bytes;
    data->capacity = capacity;
    return true;
}

/* A small column must not keep a large block alive. */
static bool worth_adopting(wire_span bytes, const block *source) {
    return bytes.size >= SMALLEST_ADOPTION && bytes.size >= source->capacity / MOST_WASTE;
}

bool store_prepare_replace(store *data, wire_span bytes, const block *source) {
    return worth_adopting(bytes, source) || store_reserve(data, bytes.size);
}

void store_replace(store *data, wire_span bytes, block *source) {
    if (worth_adopting(bytes, source)) {
        block_retain(source);
        drop_bytes(data);
        data->adopted = source;
        data->gpu.bytes = (uint8_t *)bytes.data;
    } else {
        memcpy(data->gpu.bytes, bytes.data, bytes.size);
    }
    data->gpu.size = bytes.size;
    data->gpu.all_changed = true;
}

void store_write(store *data, size_t offset, wire_span bytes) {
    memcpy(data->gpu.bytes + offset, bytes.data, bytes.size);
    gpu_buffer_touch(&data->gpu, offset, offset + bytes.size);
}

void store_deinit(store *data, gpu_renderer *renderer) {
    renderer->forget_buffer(renderer, &data->gpu);
    drop_bytes(data);
    array_deinit(&data->gpu.changed);
    *data = (store){0};
}
