#include "tests/unit/messages.h"

#include <ctype.h>
#include <jansson.h>
#include <stdio.h>

enum { LONGEST = 1 << 17 };

wire_span from_hex(const char *hex) {
    static uint8_t bytes[LONGEST];
    size_t size = 0;
    for (; *hex; hex += 2) {
        if (!isxdigit((unsigned char)*hex)) hex++;
        require(size < sizeof bytes);
        bytes[size++] = (uint8_t)strtoul((char[]){hex[0], hex[1], '\0'}, NULL, 16);
    }
    return (wire_span){bytes, size};
}

wire_scan_status scan_copy(wire_scanner *scanner, wire_span bytes, wire_error *error) {
    uint8_t *copy = malloc(bytes.size ? bytes.size : 1);
    require(copy);
    memcpy(copy, bytes.data, bytes.size);
    wire_scan_status status = wire_scan(scanner, copy, bytes.size, error);
    free(copy);
    return status;
}

wire_message whole_message(wire_span bytes) {
    wire_message message;
    require(wire_next_message(&bytes, &message));
    assert_int_equal(bytes.size, 0);
    return message;
}

int decoding_create(void **state) {
    decoding *created = calloc(1, sizeof *created);
    *state = created;
    return created && wire_decoder_init(&created->decoder) ? 0 : -1;
}

int decoding_destroy(void **state) {
    decoding *done = *state;
    msgpack_sbuffer_destroy(&done->bytes);
    wire_decoder_deinit(&done->decoder);
    free(done);
    return 0;
}

static void pack_string(msgpack_packer *packer, const char *text) {
    if (*text == '#') {
        wire_span raw = from_hex(text + 1);
        msgpack_sbuffer_write(packer->data, raw.data, raw.size);
    } else {
        msgpack_pack_str_with_body(packer, text, strlen(text));
    }
}

static void pack_json(msgpack_packer *packer, json_t *value) {
    const char *key;
    json_t *member;
    switch (json_typeof(value)) {
    case JSON_NULL: msgpack_pack_nil(packer); break;
    case JSON_TRUE: msgpack_pack_true(packer); break;
    case JSON_FALSE: msgpack_pack_false(packer); break;
    case JSON_INTEGER: msgpack_pack_int64(packer, json_integer_value(value)); break;
    case JSON_REAL: msgpack_pack_double(packer, json_real_value(value)); break;
    case JSON_STRING: pack_string(packer, json_string_value(value)); break;
    case JSON_ARRAY:
        msgpack_pack_array(packer, json_array_size(value));
        for (size_t i = 0; i < json_array_size(value); i++)
            pack_json(packer, json_array_get(value, i));
        break;
    case JSON_OBJECT:
        msgpack_pack_map(packer, json_object_size(value));
        json_object_foreach(value, key, member) {
            pack_string(packer, key);
            pack_json(packer, member);
        }
    }
}

wire_message message_from_json(decoding *into, const char *json) {
    char *quoted = strdup(json);
    require(quoted);
    for (char *quote = quoted; (quote = strchr(quote, '\''));) *quote = '"';
    json_t *value = json_loads(quoted, 0, NULL);
    free(quoted);
    require(value);

    msgpack_packer packer;
    msgpack_sbuffer_clear(&into->bytes);
    msgpack_packer_init(&packer, &into->bytes, msgpack_sbuffer_write);
    pack_json(&packer, value);
    json_decref(value);
    return whole_message((wire_span){into->bytes.data, into->bytes.size});
}

bool decode(decoding *into, const char *command, const char *fields_format, ...) {
    static char fields[LONGEST], json[2 * LONGEST];
    va_list arguments;
    va_start(arguments, fields_format);
    vsnprintf(fields, sizeof fields, fields_format, arguments);
    va_end(arguments);
    snprintf(json, sizeof json, "[2, '%s', [{%s}]]", command, fields);
    wire_message message = message_from_json(into, json);
    into->error = (wire_error){0};
    return wire_decode_call(&into->decoder, &message, &into->args, &into->error);
}
