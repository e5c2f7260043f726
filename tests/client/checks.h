/* cmocka, and checks on the client's results. */
#pragma once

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

#define NO_TURN ((rw_quat){0, 0, 0, 1})
