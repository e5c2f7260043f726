#include "server/scene/buffer.h"

#include "server/scene/world.h"

#include <inttypes.h>

static void buffer_deinit(resource *base) {
    store_deinit(&((buffer *)base)->data, base->renderer);
}

buffer *buffer_create_zeroed(gpu_renderer *renderer, wire_buffer_kind kind, size_t size) {
    buffer *created = resource_create(sizeof *created, renderer, buffer_deinit);
    if (!created) return NULL;
    created->kind = kind;
    created->data.gpu.size = created->finished_size = size;
    created->data.capacity = size + 1;
    created->data.gpu.bytes = calloc(created->data.capacity, 1);
    if (created->data.gpu.bytes) return created;
    resource_release(&created->base);
    return NULL;
}

static buffer *create_filled(edit *change, wire_buffer_kind kind, wire_span data, size_t size) {
    bool whole = size && data.size == size;
    buffer *created = buffer_create_zeroed(change->renderer, kind, whole ? 0 : size);
    if (!created) return NULL;
    if (whole && !store_prepare_replace(&created->data, data, change->reader.source)) {
        resource_release(&created->base);
        return NULL;
    }
    if (whole)
        store_replace(&created->data, data, change->reader.source);
    else if (data.size)
        store_write(&created->data, 0, data);
    created->finished_size = size;
    return created;
}

bool buffer_create(edit *change, const wire_buffer_create *args) {
    wire_error *error = &change->error;
    wire_span data = args->data.value;
    uint64_t size = wire_has(args->size) ? args->size.value : data.size;
    if (!ids_claim(change->objects, args->id.value, error)) return false;
    if (!wire_has(args->data) && !wire_has(args->size))
        return wire_fail(error, WIRE_BAD_ARGUMENT, "a buffer needs data or size");
    if (!wire_within_limit("size", size, WIRE_MAX_BUFFER_BYTES, error)) return false;
    if (data.size > size)
        return wire_fail(error, WIRE_OUT_OF_RANGE, "data is %zu bytes, more than size %" PRIu64,
                         data.size, size);

    buffer *created = create_filled(change, args->kind.value, data, size);
    if (!created) return wire_out_of_memory(error);
    created->data.gpu.dynamic = args->dynamic.value;
    ids_bind_resource(change->objects, args->id.value, KIND_BUFFER, &created->base);
    return true;
}

bool buffer_update(edit *change, const wire_buffer_update *args) {
    wire_error *error = &change->error;
    buffer *target;
    if (!ids_find(change->objects, "id", args->id.value, KIND_BUFFER, &target, error)) return false;

    uint64_t offset = args->offset.value;
    size_t size = target->finished_size, length = args->data.value.size;
    if (args->discard.value && offset)
        return wire_fail(error, WIRE_BAD_ARGUMENT,
                         "offset is %" PRIu64 "; with discard it must be 0", offset);
    if (!args->discard.value && (offset > size || length > size - offset))
        return wire_fail(error, WIRE_OUT_OF_RANGE,
                         "offset %" PRIu64 " with %zu bytes of data runs past the buffer's %zu; "
                         "use discard to resize it",
                         offset, length, size);

    buffer_write write = {.target = target,
                          .offset = offset,
                          .bytes = args->data.value,
                          .source = change->reader.source,
                          .whole = args->discard.value || length == size,
                          .sequence = change->reader.sequence};
    return geometry_edits_add_write(&change->client->all->geometry, write) ||
           wire_out_of_memory(error);
}
