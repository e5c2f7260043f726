/* The scanner and the decoder against every encoding in msgpack-test-suite. */
#include "protocol/text.h"
#include "tests/unit/messages.h"

#include <jansson.h>
#include <stdio.h>

/* `example` says what the value is; `hex` is one way to write it. Returns whether it applied. */
typedef bool encoding_check(decoding *out, json_t *example, const char *hex);

static void check_encodings(decoding *out, encoding_check *check, size_t at_least) {
    const char *corpus = getenv("RENDERWIRE_CORPUS"), *name;
    char path[4096];
    snprintf(path, sizeof path, "%s/msgpack/msgpack-test-suite.json", corpus ? corpus : "");
    json_t *suite = json_load_file(path, 0, NULL), *group;
    if (!suite) {
        print_message("skipping: $RENDERWIRE_CORPUS has no msgpack-test-suite.json\n");
        skip();
    }
    size_t checked = 0;
    json_object_foreach(suite, name, group) {
        for (size_t i = 0; i < json_array_size(group); i++) {
            json_t *example = json_array_get(group, i);
            json_t *encodings = json_object_get(example, "msgpack");
            for (size_t j = 0; j < json_array_size(encodings); j++)
                checked += check(out, example, json_string_value(json_array_get(encodings, j)));
        }
    }
    json_decref(suite);
    assert_in_range(checked, at_least, SIZE_MAX);
}

static bool ends_where_it_should(decoding *out, __attribute__((unused)) json_t *example,
                                 const char *hex) {
    char followed[512];
    snprintf(followed, sizeof followed, "%s-c1", hex);
    wire_span bytes = from_hex(followed);
    size_t size = bytes.size - 1;

    wire_scanner scanner;
    wire_scanner_init(&scanner, size);
    for (size_t cut = 0; cut < size; cut++)
        assert_int_equal(scan_copy(&scanner, (wire_span){bytes.data, cut}, &out->error),
                         WIRE_SCAN_INCOMPLETE);
    assert_int_equal(scan_copy(&scanner, bytes, &out->error), WIRE_SCAN_COMPLETE);
    assert_int_equal(scanner.length, size);
    return true;
}

TEST(the_scanner_finds_the_end_of_every_encoding) {
    check_encodings(*state, ends_where_it_should, 230);
}

static bool is_float(const char *hex) {
    return !strncmp(hex, "ca", 2) || !strncmp(hex, "cb", 2);
}

static bool reads_as_its_number(decoding *out, json_t *example, const char *hex) {
    json_t *number = json_object_get(example, "number");
    const char *digits = json_string_value(json_object_get(example, "bignum"));
    if (!number && !digits) return false;
    double value = digits ? strtod(digits, NULL) : json_number_value(number);
    assert_true(decode(out, "commit", "'time': '#%s'", hex));
    assert_true(out->args.commit.time.value == value);

    bool is_size = value >= 0 && !is_float(hex);
    assert_int_equal(decode(out, "buffer.create", "'id': 1, 'size': '#%s'", hex), is_size);
    if (is_size)
        assert_int_equal(out->args.buffer_create.size.value,
                         digits ? strtoull(digits, NULL, 10) : (uint64_t)value);

    bool is_i32 = value >= INT32_MIN && value <= INT32_MAX && !is_float(hex);
    assert_int_equal(decode(out, "mesh.update", "'id': 1, 'base_vertex': '#%s'", hex), is_i32);
    if (is_i32) assert_true(out->args.mesh.base_vertex.value == value);
    return true;
}

TEST(every_number_is_a_real_and_every_integer_that_fits_is_an_integer) {
    check_encodings(*state, reads_as_its_number, 120);
}

static bool is_a_msgid_if_it_fits(decoding *out, json_t *example, const char *hex) {
    json_t *number = json_object_get(example, "number");
    if (!number) return false;
    char request[256];
    snprintf(request, sizeof request, "94-00-%s-a1-78-90", hex);
    wire_span bytes = from_hex(request);
    wire_scanner scanner;
    wire_message message;
    wire_scanner_init(&scanner, bytes.size);

    double value = json_number_value(number);
    bool fits = value >= 0 && value <= UINT32_MAX && !is_float(hex);
    assert_int_equal(wire_scan_message(&scanner, bytes.data, bytes.size, &message, &out->error),
                     fits ? WIRE_SCAN_COMPLETE : WIRE_SCAN_FAILED);
    if (fits) assert_true(message.msgid == value);
    return true;
}

TEST(a_msgid_may_be_written_in_any_integer_form) {
    check_encodings(*state, is_a_msgid_if_it_fits, 110);
}

static bool suits_only_its_own_type(decoding *out, json_t *example, const char *hex) {
    if (json_object_get(example, "nil")) {
        assert_true(decode(out, "hello", "'name': '#%s'", hex));
        assert_true(out->args.hello.name.nil);
        return true;
    }
    const char *text = json_string_value(json_object_get(example, "string"));
    assert_int_equal(decode(out, "hello", "'name': '#%s'", hex), text != NULL);
    if (text) assert_true(wire_text_is(out->args.hello.name.value, text));

    json_t *flag = json_object_get(example, "bool");
    assert_int_equal(decode(out, "hello", "'private': '#%s'", hex), flag != NULL);
    if (flag) assert_int_equal(out->args.hello.private.value, json_is_true(flag));

    const char *binary = json_string_value(json_object_get(example, "binary"));
    assert_int_equal(decode(out, "buffer.update", "'id': 1, 'data': '#%s'", hex), binary != NULL);
    if (binary) {
        wire_span data = out->args.buffer_update.data.value, expected = from_hex(binary);
        assert_int_equal(data.size, expected.size);
        assert_memory_equal(data.data, expected.data, data.size);
    } else {
        assert_int_equal(out->error.code, WIRE_BAD_ARGUMENT);
    }
    return true;
}

TEST(text_flags_and_bytes_accept_their_own_encodings_and_no_others) {
    check_encodings(*state, suits_only_its_own_type, 230);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_scanner_finds_the_end_of_every_encoding),
        cmocka_unit_test(every_number_is_a_real_and_every_integer_that_fits_is_an_integer),
        cmocka_unit_test(a_msgid_may_be_written_in_any_integer_form),
        cmocka_unit_test(text_flags_and_bytes_accept_their_own_encodings_and_no_others),
    };
    return cmocka_run_group_tests(tests, decoding_create, decoding_destroy);
}
