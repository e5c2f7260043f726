/* Text from a peer, and the errors that quote it. */
#include "base/array.h"
#include "protocol/text.h"
#include "tests/unit/messages.h"

TEST(the_edges_of_each_utf8_length_are_valid) {
    const char *valid[] = {"",       "01",     "7f",     "c280",     "dfbf",    "e0a080",
                           "ed9fbf", "ee8080", "efbfbf", "f0908080", "f48fbfbf"};
    for (size_t i = 0; i < COUNT_OF(valid); i++) assert_true(wire_text_valid(from_hex(valid[i])));
}

TEST(nul_surrogates_and_overlong_or_cut_characters_are_invalid) {
    const char *invalid[] = {"00",         "610062", "80",     "c080",     "c1bf",
                             "e09fbf",     "eda080", "edbfbf", "f08fbfbf", "f4908080",
                             "f888808080", "ff",     "c3",     "e298",     "c328"};
    for (size_t i = 0; i < COUNT_OF(invalid); i++)
        if (wire_text_valid(from_hex(invalid[i]))) fail_msg("%s", invalid[i]);
}

TEST(a_copy_is_cut_between_characters) {
    const char *expected[] = {"", "a", "a", "aé", "aé", "aé", "aé☃"};
    for (size_t i = 0; i < COUNT_OF(expected); i++) {
        char copy[8];
        wire_text_copy(copy, i + 1, wire_text("aé☃"));
        assert_string_equal(copy, expected[i]);
    }
}

TEST(a_copy_is_safe_to_print) {
    wire_excerpt excerpt = wire_excerpt_of(BYTES("\x1b[2J\n\0\x7f\xff ok"));
    assert_string_equal(excerpt.text, "?[2J???? ok");
}

TEST(a_long_error_message_is_cut_between_characters) {
    wire_error error;
    int filling = sizeof error.message - 3;
    wire_error_set(&error, WIRE_LIMIT, "%*s☃", filling, "");
    assert_int_equal(strlen(error.message), filling);
}

TEST(a_value_over_its_limit_is_named_with_the_limit) {
    wire_error error;
    assert_true(wire_within_limit("width", 16, 16, &error));
    assert_false(wire_within_limit("width", 17, 16, &error));
    assert_int_equal(error.code, WIRE_LIMIT);
    assert_string_equal(error.message, "width 17 is over the limit of 16");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_edges_of_each_utf8_length_are_valid),
        cmocka_unit_test(nul_surrogates_and_overlong_or_cut_characters_are_invalid),
        cmocka_unit_test(a_copy_is_cut_between_characters),
        cmocka_unit_test(a_copy_is_safe_to_print),
        cmocka_unit_test(a_long_error_message_is_cut_between_characters),
        cmocka_unit_test(a_value_over_its_limit_is_named_with_the_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
