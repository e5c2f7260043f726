#include "server/scene/buffer.h"

#include "server/scene/world.h"

#include <inttypes.h>

static void buffer_deinit(resource *base) {
    buffer *doomed = (buffer *)base;
    holding_end(&doomed->held);
    store_deinit(&doomed->data, base->renderer);
}

static buffer *create_filled(gpu_renderer *renderer, wire_buffer_kind kind, size_t size,
                             wire_span start, block *source) {
    buffer *created = resource_create(sizeof *created, renderer, buffer_deinit);
    if (!created) return NULL;
    created->kind = kind;
    created->finished_size = size;
    if (store_init(&created->data, size, start, source)) return created;
    resource_release(&created->base);
    return NULL;
}

buffer *buffer_create_zeroed(gpu_renderer *renderer, wire_buffer_kind kind, size_t size) {
    return create_filled(renderer, kind, size, (wire_span){0}, NULL);
}

static void count_as_static(edit *change, buffer *created) {
    holding_begin(&created->held, &change->client->all->stored, &created->data, NULL);
}

void buffer_share(edit *change, buffer *filled) {
    count_as_static(change, filled);
    holding_share(&filled->held, filled->kind);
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
    if (!budget_admit(change->client, (budget_usage){0, size, size}, error)) return false;

    buffer *created =
        create_filled(change->renderer, args->kind.value, size, data, change->reader.source);
    if (!created) return wire_out_of_memory(error);
    if (args->dynamic.value)
        created->data.gpu.dynamic = true;
    else if (data.size == size)
        buffer_share(change, created);
    else /* the rest is about to be written, so sharing would save nothing */
        count_as_static(change, created);
    ids_bind_resource(change->objects, args->id.value, KIND_BUFFER, &created->base);
    return true;
}

static bool admit_write(edit *change, const buffer_write *write) {
    const buffer *target = write->target;
    size_t old = target->finished_size, size = old;
    if (write->whole || write->command == WIRE_BUFFER_APPEND)
        size = write->offset + write->bytes.size - write->drops;
    if (size < old) return true;
    if (!target->first_write && holding_is_shared(&target->held) &&
        !budget_admit_copy(change->client, size, &change->error))
        return false;
    return size == old ||
           budget_admit(change->client, (budget_usage){0, size - old, size - old}, &change->error);
}

static bool add_write(edit *change, buffer_write write) {
    if (!admit_write(change, &write)) return false;
    write.source = change->reader.source;
    write.sequence = change->reader.sequence;
    return geometry_edits_add_write(&change->client->all->geometry, write) ||
           wire_out_of_memory(&change->error);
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

    return add_write(change, (buffer_write){.target = target,
                                            .command = WIRE_BUFFER_UPDATE,
                                            .offset = offset,
                                            .bytes = args->data.value,
                                            .whole = args->discard.value || length == size});
}

bool buffer_append(edit *change, const wire_buffer_append *args) {
    wire_error *error = &change->error;
    buffer *target;
    if (!ids_find(change->objects, "id", args->id.value, KIND_BUFFER, &target, error)) return false;

    wire_span data = args->data.value;
    uint64_t joined = target->finished_size + data.size;
    uint64_t kept = wire_has(args->keep) ? MIN(args->keep.value, joined) : joined;
    if (!wire_within_limit("the buffer's size", kept, WIRE_MAX_BUFFER_BYTES, error)) return false;

    buffer_write write = {.target = target, .command = WIRE_BUFFER_APPEND, .bytes = data};
    if (kept <= data.size) {
        write.whole = true;
        write.bytes = (wire_span){(const uint8_t *)data.data + (data.size - kept), kept};
    } else {
        write.offset = target->finished_size;
        write.drops = joined - kept;
    }
    return add_write(change, write);
}
