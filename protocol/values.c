#include "protocol/values.h"

#include "protocol/columns.h"
#include "protocol/limits.h"
#include "protocol/shared_memory.h"
#include "protocol/text.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>

/* ---- Wording a refusal ---- */

typedef struct {
    char text[256];
} phrase;

PRINTF_LIKE(2, 3) static void append(phrase *to, const char *format, ...) {
    size_t used = strlen(to->text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(to->text + used, sizeof to->text - used, format, arguments);
    va_end(arguments);
}

static phrase place_phrase(const wire_place *place) {
    if (!place) return (phrase){"the command"};
    phrase words = place->outer ? place_phrase(place->outer) : (phrase){""};
    if (place->index >= 0)
        append(&words, "[%d]", place->index);
    else
        append(&words, "%s%s", place->outer ? "." : "", place->key);
    return words;
}

static void append_value(phrase *to, const msgpack_object *value) {
    switch (value->type) {
    case MSGPACK_OBJECT_NIL: append(to, "nil"); break;
    case MSGPACK_OBJECT_BOOLEAN: append(to, value->via.boolean ? "true" : "false"); break;
    case MSGPACK_OBJECT_POSITIVE_INTEGER: append(to, "%" PRIu64, value->via.u64); break;
    case MSGPACK_OBJECT_NEGATIVE_INTEGER: append(to, "%" PRId64, value->via.i64); break;
    case MSGPACK_OBJECT_FLOAT32:
    case MSGPACK_OBJECT_FLOAT64: append(to, "%g", value->via.f64); break;
    case MSGPACK_OBJECT_STR: append(to, "\"%s\"", wire_excerpt_of(wire_string(value)).text); break;
    case MSGPACK_OBJECT_BIN: append(to, "%" PRIu32 " bytes", value->via.bin.size); break;
    case MSGPACK_OBJECT_MAP: append(to, "a map"); break;
    case MSGPACK_OBJECT_EXT: append(to, "an extension value"); break;
    case MSGPACK_OBJECT_ARRAY:
        if (value->via.array.size > 4) {
            append(to, "an array of %" PRIu32, value->via.array.size);
            break;
        }
        append(to, "[");
        for (uint32_t i = 0; i < value->via.array.size; i++) {
            if (i) append(to, ", ");
            append_value(to, &value->via.array.ptr[i]);
        }
        append(to, "]");
    }
}

/* Fails with "PLACE is VALUE; it must RULE". */
PRINTF_LIKE(3, 4)
__attribute__((cold)) static bool refuse(wire_reading *reading, const msgpack_object *value,
                                         const char *rule_format, ...) {
    phrase shown = {""}, rule;
    append_value(&shown, value);
    va_list arguments;
    va_start(arguments, rule_format);
    vsnprintf(rule.text, sizeof rule.text, rule_format, arguments);
    va_end(arguments);
    return wire_fail(reading->error, WIRE_BAD_ARGUMENT, "%s is %s; it must %s",
                     place_phrase(reading->place).text, shown.text, rule.text);
}

/* ---- Numbers ---- */

static bool read_unsigned(wire_reading *reading, const wire_field *field,
                          const msgpack_object *value, uint64_t max, uint64_t *out) {
    uint64_t min = field->positive || (field->type == WIRE_TYPE_ID && field->required);
    if (wire_field_has_range(field)) max = (uint64_t)field->max;
    *out = value->via.u64;
    if (value->type == MSGPACK_OBJECT_POSITIVE_INTEGER && *out >= min && *out <= max) return true;
    if (max == UINT64_MAX) return refuse(reading, value, "be an integer, %" PRIu64 " or more", min);
    return refuse(reading, value, "be an integer from %" PRIu64 " to %" PRIu64, min, max);
}

static bool read_u32(wire_reading *reading, const wire_field *field, const msgpack_object *value,
                     uint32_t *out) {
    uint64_t wide;
    if (!read_unsigned(reading, field, value, UINT32_MAX, &wide)) return false;
    *out = (uint32_t)wide;
    return true;
}

static bool read_i32(wire_reading *reading, const msgpack_object *value, int32_t *out) {
    bool fits = (value->type == MSGPACK_OBJECT_POSITIVE_INTEGER && value->via.u64 <= INT32_MAX) ||
                (value->type == MSGPACK_OBJECT_NEGATIVE_INTEGER && value->via.i64 >= INT32_MIN);
    if (!fits) return refuse(reading, value, "be a signed 32-bit integer");
    *out = (int32_t)value->via.i64;
    return true;
}

static bool as_real(const msgpack_object *value, double *out) {
    switch (value->type) {
    case MSGPACK_OBJECT_POSITIVE_INTEGER: *out = (double)value->via.u64; return true;
    case MSGPACK_OBJECT_NEGATIVE_INTEGER: *out = (double)value->via.i64; return true;
    case MSGPACK_OBJECT_FLOAT32:
    case MSGPACK_OBJECT_FLOAT64: *out = value->via.f64; return true;
    default: return false;
    }
}

static bool read_real(wire_reading *reading, const wire_field *field, const msgpack_object *value,
                      double *out) {
    double min = wire_field_has_range(field) ? field->min : -WIRE_HUGE_NARROWED;
    double max =
        wire_field_has_range(field) && field->max != WIRE_HUGE ? field->max : WIRE_HUGE_NARROWED;
    if (field->type == WIRE_TYPE_COLOR) min = 0, max = 1;

    if (!as_real(value, out)) return refuse(reading, value, "be a number");
    if (field->positive && !(*out > 0)) return refuse(reading, value, "be above 0");
    if (*out >= min && *out <= max) return true;
    if (!isfinite(*out)) return refuse(reading, value, "be a finite number");
    return refuse(reading, value, "be from %g to %g", min, max);
}

static bool read_vector(wire_reading *reading, const wire_field *field, const msgpack_object *value,
                        double *out) {
    size_t most = wire_real_count(field->type);
    size_t least = field->type == WIRE_TYPE_COLOR ? 3 : field->at_least ? field->at_least : most;
    if (field->spreads && as_real(value, out)) {
        for (size_t i = 1; i < most; i++) out[i] = out[0];
        return read_real(reading, field, value, out);
    }
    const msgpack_object_array *numbers = &value->via.array;
    if (value->type != MSGPACK_OBJECT_ARRAY || numbers->size < least || numbers->size > most)
        return least == most
                   ? refuse(reading, value, "be an array of %zu numbers", most)
                   : refuse(reading, value, "be an array of %zu to %zu numbers", least, most);

    wire_place place = {.outer = reading->place};
    wire_reading inner = *reading;
    inner.place = &place;
    for (; place.index < (int)numbers->size; place.index++)
        if (!read_real(&inner, field, &numbers->ptr[place.index], &out[place.index])) return false;
    return true;
}

static bool read_quaternion(wire_reading *reading, const wire_field *field,
                            const msgpack_object *value, double *q) {
    if (!read_vector(reading, field, value, q)) return false;
    double length = sqrt(q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3]);
    if (length * length < 1 / WIRE_HUGE) return refuse(reading, value, "not be a zero quaternion");
    for (int i = 0; i < 4; i++) q[i] /= length;
    return true;
}

/* ---- Names and bytes ---- */

static bool find_choice(const wire_field *field, const msgpack_object *value, uint32_t *out) {
    for (*out = 0; value->type == MSGPACK_OBJECT_STR && field->choices[*out]; ++*out)
        if (wire_text_is(wire_string(value), field->choices[*out])) return true;
    return false;
}

static bool read_choice(wire_reading *reading, const wire_field *field, const msgpack_object *value,
                        uint32_t *out) {
    if (find_choice(field, value, out)) return true;
    if (reading->from_server && value->type == MSGPACK_OBJECT_STR) return true; /* a newer one */
    phrase names = {""};
    for (size_t i = 0; field->choices[i]; i++)
        append(&names, "%s%s", i ? ", " : "", field->choices[i]);
    return refuse(reading, value, "be one of: %s", names.text);
}

static bool read_choices(wire_reading *reading, const wire_field *field,
                         const msgpack_object *value, uint32_t *bits) {
    if (value->type != MSGPACK_OBJECT_ARRAY) return refuse(reading, value, "be an array of names");
    *bits = 0;
    for (uint32_t i = 0, choice; i < value->via.array.size; i++) {
        const msgpack_object *name = &value->via.array.ptr[i];
        if (reading->from_server && !find_choice(field, name, &choice)) continue;
        if (!read_choice(reading, field, name, &choice)) return false;
        *bits |= 1u << choice;
    }
    return true;
}

static bool read_text(wire_reading *reading, const wire_field *field, const msgpack_object *value,
                      wire_span *out) {
    if (value->type != MSGPACK_OBJECT_STR) return refuse(reading, value, "be a string");
    *out = wire_string(value);
    if (out->size > WIRE_MAX_TEXT_BYTES && !reading->from_server) /* a path can be longer */
        return wire_fail(reading->error, WIRE_LIMIT, "%s is %zu bytes long, over the limit of %d",
                         field->key, out->size, WIRE_MAX_TEXT_BYTES);
    return wire_text_valid(*out) || refuse(reading, value, "be UTF-8 with no NUL");
}

static bool is_stand_in(const msgpack_object *value) {
    return value->type == MSGPACK_OBJECT_EXT && value->via.ext.type == WIRE_STAND_IN_TYPE &&
           value->via.ext.size == sizeof(wire_range);
}

/* Those that name shared memory have been replaced with its bytes by now. */
static bool refuse_stand_in(wire_reading *reading, const msgpack_object *value) {
    wire_range range;
    memcpy(&range, value->via.ext.ptr, sizeof range);
    return wire_fail(reading->error, WIRE_OUT_OF_RANGE,
                     "%s is %" PRIu64 " bytes at offset %" PRIu64
                     "; they must lie in shared memory that hello has agreed",
                     place_phrase(reading->place).text, range.size, range.offset);
}

static bool read_bytes(wire_reading *reading, const msgpack_object *value, wire_span *out) {
    if (is_stand_in(value)) return refuse_stand_in(reading, value);
    if (value->type != MSGPACK_OBJECT_BIN) return refuse(reading, value, "be packed bytes (bin)");
    *out = (wire_span){value->via.bin.size ? value->via.bin.ptr : "", value->via.bin.size};
    return true;
}

static bool read_column(wire_reading *reading, const wire_field *field, const msgpack_object *value,
                        wire_rows *out) {
    wire_span bytes = {0};
    size_t row_size = wire_row_size(field);
    if (!read_bytes(reading, value, &bytes)) return false;
    if (bytes.size % row_size)
        return refuse(reading, value, "be a whole number of %zu-byte rows", row_size);
    *out = (wire_rows){bytes.data, bytes.size / row_size};
    return reading->from_server || wire_check_column(field, *out, reading->error);
}

/* ---- Records ---- */

static bool read_nested(wire_reading *reading, const wire_field *field, const msgpack_object *value,
                        const void **out) {
    const wire_record *record = field->record();
    void *fields = msgpack_zone_malloc(reading->zone, record->size);
    if (!fields) return wire_out_of_memory(reading->error);
    *out = fields;
    return wire_read_record(reading, record, WIRE_USE_INLINE, value, fields);
}

static bool read_list(wire_reading *reading, const wire_field *field, const msgpack_object *value,
                      wire_rows *out) {
    if (value->type != MSGPACK_OBJECT_ARRAY) return refuse(reading, value, "be an array of maps");
    uint32_t count = value->via.array.size;
    if (count > field->at_most)
        return wire_fail(reading->error, WIRE_BAD_ARGUMENT,
                         "%s has %" PRIu32 " entries; it must have at most %u", field->key, count,
                         field->at_most);
    const wire_record *record = field->record();
    char *records = msgpack_zone_malloc(reading->zone, count * record->size);
    if (!records) return wire_out_of_memory(reading->error);
    *out = (wire_rows){records, count};

    wire_place place = {.outer = reading->place};
    wire_reading inner = *reading;
    inner.place = &place;
    for (; place.index < (int)count; place.index++, records += record->size)
        if (!wire_read_record(&inner, record, WIRE_USE_INLINE, &value->via.array.ptr[place.index],
                              records))
            return false;
    return true;
}

static bool read_reference(wire_reading *reading, const wire_field *field,
                           const msgpack_object *value, wire_target *out) {
    if (value->type == MSGPACK_OBJECT_POSITIVE_INTEGER && value->via.u64 >= WIRE_LEAST_KEY) {
        out->key = value->via.u64;
        return true;
    }
    if (value->type == MSGPACK_OBJECT_POSITIVE_INTEGER)
        return read_u32(reading, field, value, &out->id);
    if (value->type == MSGPACK_OBJECT_STR) return read_text(reading, field, value, &out->path);
    if (!field->record) return refuse(reading, value, "be an id or a path");
    if (value->type == MSGPACK_OBJECT_MAP) return read_nested(reading, field, value, &out->fields);
    return refuse(reading, value, "be an id, a path or a map of fields");
}

#define VALUE(type) (&((wire_##type##_slot *)slot)->value)

static bool read_value(wire_reading *reading, const wire_field *field, const msgpack_object *value,
                       wire_presence *slot) {
    switch (field->type) {
    case WIRE_TYPE_FLAG:
        if (value->type != MSGPACK_OBJECT_BOOLEAN) return refuse(reading, value, "be a boolean");
        *VALUE(flag) = value->via.boolean;
        return true;
    case WIRE_TYPE_ID: return read_u32(reading, field, value, VALUE(id));
    case WIRE_TYPE_U32: return read_u32(reading, field, value, VALUE(u32));
    case WIRE_TYPE_I32: return read_i32(reading, value, VALUE(i32));
    case WIRE_TYPE_SIZE: return read_unsigned(reading, field, value, UINT64_MAX, VALUE(size));
    case WIRE_TYPE_REAL: return read_real(reading, field, value, VALUE(real));
    case WIRE_TYPE_VEC2:
    case WIRE_TYPE_VEC3:
    case WIRE_TYPE_VEC4:
    case WIRE_TYPE_COLOR:
    case WIRE_TYPE_COEFFICIENTS:
    case WIRE_TYPE_MATRIX: return read_vector(reading, field, value, wire_reals_of(slot));
    case WIRE_TYPE_QUATERNION: return read_quaternion(reading, field, value, *VALUE(quaternion));
    case WIRE_TYPE_CHOICE: return read_choice(reading, field, value, VALUE(choice));
    case WIRE_TYPE_CHOICES: return read_choices(reading, field, value, VALUE(choices));
    case WIRE_TYPE_TEXT: return read_text(reading, field, value, VALUE(text));
    case WIRE_TYPE_BYTES: return read_bytes(reading, value, VALUE(bytes));
    case WIRE_TYPE_COLUMN: return read_column(reading, field, value, VALUE(column));
    case WIRE_TYPE_RECORD: return read_nested(reading, field, value, VALUE(record));
    case WIRE_TYPE_LIST: return read_list(reading, field, value, VALUE(list));
    case WIRE_TYPE_REFERENCE: return read_reference(reading, field, value, VALUE(reference));
    }
    return false;
}

static bool refuse_key(wire_reading *reading, const wire_record *record, wire_use use,
                       const msgpack_object *key) {
    phrase shown = {""}, keys = {""};
    append_value(&shown, key);
    for (size_t i = 0; i < record->field_count; i++)
        if (wire_field_used(&record->fields[i], use))
            append(&keys, "%s%s", *keys.text ? ", " : "", record->fields[i].key);
    return wire_fail(reading->error, WIRE_BAD_ARGUMENT, "%s has no field %s; it has %s",
                     place_phrase(reading->place).text, shown.text,
                     *keys.text ? keys.text : "none");
}

static bool read_entry(wire_reading *reading, const wire_record *record, wire_use use,
                       const msgpack_object_kv *entry, void *out) {
    const wire_field *field = entry->key.type == MSGPACK_OBJECT_STR
                                  ? wire_find_field(record, wire_string(&entry->key))
                                  : NULL;
    if (!field || !wire_field_used(field, use))
        return reading->from_server || refuse_key(reading, record, use, &entry->key);

    wire_place place = {reading->place, field->key, -1};
    wire_reading inner = *reading;
    inner.place = &place;
    wire_presence *slot = wire_slot_of(field, out);
    if (slot->given)
        return wire_fail(reading->error, WIRE_BAD_ARGUMENT, "%s is given twice",
                         place_phrase(&place).text);
    slot->given = true;
    slot->nil = entry->val.type == MSGPACK_OBJECT_NIL;
    return slot->nil || read_value(&inner, field, &entry->val, slot);
}

/* The rules that span a record: what is required, and columns of one length. */
static bool check_record(wire_reading *reading, const wire_record *record, wire_use use,
                         const void *fields) {
    const wire_field *first_column = NULL;
    size_t rows = 0;
    for (size_t i = 0; i < record->field_count; i++) {
        const wire_field *field = &record->fields[i];
        wire_presence *slot = wire_slot_of(field, fields);
        if (field->required && wire_field_used(field, use) && !wire_has(*slot))
            return wire_fail(reading->error, WIRE_BAD_ARGUMENT, "%s is required",
                             place_phrase(&(wire_place){reading->place, field->key, -1}).text);
        if (field->type != WIRE_TYPE_COLUMN || !wire_has(*slot)) continue;
        if (!first_column) first_column = field, rows = VALUE(column)->count;
        if (VALUE(column)->count != rows)
            return wire_fail(reading->error, WIRE_BAD_ARGUMENT,
                             "%s has %zu rows and %s has %zu; columns must be equally long",
                             first_column->key, rows, field->key, VALUE(column)->count);
    }
    return true;
}

bool wire_read_record(wire_reading *reading, const wire_record *record, wire_use use,
                      const msgpack_object *map, void *out) {
    if (map->type != MSGPACK_OBJECT_MAP) return refuse(reading, map, "be a map");
    wire_record_init(record, out);
    for (uint32_t i = 0; i < map->via.map.size; i++)
        if (!read_entry(reading, record, use, &map->via.map.ptr[i], out)) return false;
    return check_record(reading, record, use, out);
}
