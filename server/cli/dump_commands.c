#include "server/cli/dump_commands.h"

#include "base/unaligned.h"
#include "protocol/message.h"
#include "protocol/recording/entry.h"
#include "protocol/text.h"
#include "protocol/values.h"
#include "server/cli/dump_json.h"

#include <inttypes.h>
#include <stdio.h>

typedef struct {
    dump_detail detail;
    bool in_prefab, out_of_memory;
} dumper;

static void print_run(dumper *by, wire_span commands);

static void print_scalar(wire_scalar scalar, const uint8_t *column, size_t index) {
    switch (scalar) {
    case WIRE_SCALAR_U8: printf("%u", column[index]); break;
    case WIRE_SCALAR_U16: printf("%u", ((const unaligned_u16 *)column)[index]); break;
    case WIRE_SCALAR_U32: printf("%" PRIu32, ((const unaligned_u32 *)column)[index]); break;
    case WIRE_SCALAR_U64: printf("%" PRIu64, ((const unaligned_u64 *)column)[index]); break;
    case WIRE_SCALAR_F32: print_json_float(((const unaligned_f32 *)column)[index]); break;
    case WIRE_SCALAR_F64: print_json_double(((const unaligned_f64 *)column)[index]); break;
    }
}

static void print_column(const dumper *by, const wire_field *field, wire_span bytes) {
    size_t rows = bytes.size / wire_row_size(field), width = field->width;
    if (!by->detail.columns) {
        printf("{\"rows\":%zu,\"type\":\"%s\",\"width\":%zu}", rows,
               wire_scalar_name(field->scalar), width);
        return;
    }
    putchar('[');
    for (size_t row = 0; row < rows && !ferror(stdout); row++) {
        if (row) putchar(',');
        for (size_t i = 0; i < width; i++) {
            if (width > 1) putchar(i ? ',' : '[');
            print_scalar(field->scalar, bytes.data, row * width + i);
        }
        if (width > 1) putchar(']');
    }
    putchar(']');
}

static void print_bytes(const dumper *by, wire_span bytes) {
    printf("{\"bytes\":%zu,", bytes.size);
    if (by->detail.bytes) {
        fputs("\"base64\":", stdout);
        print_json_base64(bytes);
    } else {
        printf("\"digest\":\"%016" PRIx64 "\"", recording_digest_of(bytes).low);
    }
    putchar('}');
}

static bool holds_commands(const wire_field *field, wire_span bytes) {
    if (field != wire_find_field(wire_prefab_record(), wire_text("data"))) return false;
    for (wire_message message; wire_next_message(&bytes, &message);)
        if (message.type == WIRE_RESPONSE) return false;
    return !bytes.size;
}

static void print_bin(dumper *by, const wire_field *field, wire_span bytes) {
    if (field && field->type == WIRE_TYPE_COLUMN && bytes.size % wire_row_size(field) == 0) {
        print_column(by, field, bytes);
    } else if (!by->in_prefab && holds_commands(field, bytes)) {
        by->in_prefab = true;
        print_run(by, bytes);
        by->in_prefab = false;
    } else {
        print_bytes(by, bytes);
    }
}

static void print_value(dumper *by, const wire_field *field, const msgpack_object *value);

static void print_map(dumper *by, const wire_record *record, const msgpack_object_map *map) {
    putchar('{');
    for (uint32_t i = 0; i < map->size; i++) {
        const msgpack_object_kv *pair = &map->ptr[i];
        wire_span key =
            pair->key.type == MSGPACK_OBJECT_STR ? wire_string(&pair->key) : wire_text("?");
        if (i) putchar(',');
        print_json_text(key);
        putchar(':');
        print_value(by, record ? wire_find_field(record, key) : NULL, &pair->val);
    }
    putchar('}');
}

static void print_array(dumper *by, const wire_field *field, const msgpack_object_array *array) {
    putchar('[');
    for (uint32_t i = 0; i < array->size; i++) {
        if (i) putchar(',');
        print_value(by, field, &array->ptr[i]);
    }
    putchar(']');
}

/* `field` is NULL for what the table does not know. */
static void print_value(dumper *by, const wire_field *field, const msgpack_object *value) {
    const msgpack_object_union *via = &value->via;
    switch (value->type) {
    case MSGPACK_OBJECT_NIL: fputs("null", stdout); break;
    case MSGPACK_OBJECT_BOOLEAN: fputs(via->boolean ? "true" : "false", stdout); break;
    case MSGPACK_OBJECT_POSITIVE_INTEGER: printf("%" PRIu64, via->u64); break;
    case MSGPACK_OBJECT_NEGATIVE_INTEGER: printf("%" PRId64, via->i64); break;
    case MSGPACK_OBJECT_FLOAT32: print_json_float((float)via->f64); break;
    case MSGPACK_OBJECT_FLOAT64: print_json_double(via->f64); break;
    case MSGPACK_OBJECT_STR: print_json_text(wire_string(value)); break;
    case MSGPACK_OBJECT_ARRAY: print_array(by, field, &via->array); break;
    case MSGPACK_OBJECT_MAP:
        print_map(by, field && field->record ? field->record() : NULL, &via->map);
        break;
    case MSGPACK_OBJECT_BIN: print_bin(by, field, (wire_span){via->bin.ptr, via->bin.size}); break;
    case MSGPACK_OBJECT_EXT: print_bytes(by, (wire_span){via->ext.ptr, via->ext.size}); break;
    }
}

static void print_fields(dumper *by, const wire_message *message, const msgpack_object *params) {
    wire_field whole = {.type = WIRE_TYPE_RECORD};
    if (message->command != WIRE_NO_COMMAND) whole.record = wire_commands[message->command].args;
    bool listed = params->type == MSGPACK_OBJECT_ARRAY;
    if (listed && !params->via.array.size)
        fputs("{}", stdout);
    else
        print_value(by, &whole,
                    listed && params->via.array.size == 1 ? params->via.array.ptr : params);
}

static void print_run(dumper *by, wire_span commands) {
    msgpack_zone zone;
    if (!msgpack_zone_init(&zone, MSGPACK_ZONE_CHUNK_SIZE)) {
        by->out_of_memory = true;
        return;
    }
    putchar('[');
    wire_message message;
    for (size_t count = 0; !by->out_of_memory && wire_next_message(&commands, &message); count++) {
        msgpack_object params;
        size_t offset = message.body_offset;
        msgpack_zone_clear(&zone);
        by->out_of_memory = msgpack_unpack(message.bytes.data, message.bytes.size, &offset, &zone,
                                           &params) <= MSGPACK_UNPACK_CONTINUE;
        if (by->out_of_memory) break;
        printf("%s{\"command\":", count ? "," : "");
        print_json_text(message.method);
        fputs(",\"fields\":", stdout);
        print_fields(by, &message, &params);
        putchar('}');
    }
    putchar(']');
    msgpack_zone_destroy(&zone);
}

bool dump_commands(wire_span commands, dump_detail detail) {
    dumper by = {.detail = detail};
    print_run(&by, commands);
    return !by.out_of_memory;
}
