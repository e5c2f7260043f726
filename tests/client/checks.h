/* cmocka, and checks on the client's results. */
#pragma once

#include <math.h>
#include <renderwire.h>
#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

#define assert_contains(text, part)                                                                \
    do {                                                                                           \
        if (!strstr(text, part)) fail_msg("\"%s\" does not contain \"%s\"", text, part);           \
    } while (0)

#define assert_status(call, expected)                                                              \
    assert_string_equal(rw_status_name(call), rw_status_name(expected))

#define assert_ok(client, call)                                                                    \
    do {                                                                                           \
        if ((call) != RW_OK)                                                                       \
            fail_msg("%s: %s", rw_last_error(client)->command, rw_last_error(client)->message);    \
    } while (0)

/* In doubles, unlike cmocka's own check, and NaN fails. */
#define assert_near(value, expected, tolerance)                                                    \
    do {                                                                                           \
        double actual_ = (value), expected_ = (expected);                                          \
        if (!(fabs(actual_ - expected_) <= (tolerance)))                                           \
            fail_msg("%s is %.12g, not %.12g", #value, actual_, expected_);                        \
    } while (0)

/* The array starts with these values. */
#define assert_items(array, type, ...)                                                             \
    assert_memory_equal(array, ((type[]){__VA_ARGS__}), sizeof((type[]){__VA_ARGS__}))

#define NO_TURN ((rw_quat){0, 0, 0, 1})
