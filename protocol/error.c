#include "protocol/error.h"

#include "protocol/text.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

static const char *const CODE_NAMES[WIRE_CODE_COUNT] = {"ok",
#define X(constant, name) name,
                                                        WIRE_CODES(X)
#undef X
};

void wire_error_set(wire_error *error, wire_code code, const char *format, ...) {
    /* Formatted with room to spare, so that the copy can cut it between characters. */
    char message[2 * sizeof error->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    wire_text_copy(error->message, sizeof error->message, wire_text(message));
    error->code = code;
}

bool wire_within_limit(const char *field, uint64_t value, uint64_t limit, wire_error *error) {
    return value <= limit ||
           wire_fail(error, WIRE_LIMIT, "%s %" PRIu64 " is over the limit of %" PRIu64, field,
                     value, limit);
}

const char *wire_code_name(wire_code code) {
    return CODE_NAMES[code];
}

wire_fault wire_fault_view(const wire_error *error) {
    return (wire_fault){
        .code = WIRE_GIVEN(wire_text(wire_code_name(error->code))),
        .message = WIRE_GIVEN(wire_text(error->message)),
        .command = WIRE_GIVEN(wire_text(error->command)),
        .id = {.given = error->id != 0, .value = error->id},
    };
}

void wire_error_from_fault(wire_error *error, const wire_fault *fault) {
    error->code = WIRE_UNSUPPORTED;
    for (wire_code code = WIRE_OK + 1; code < WIRE_CODE_COUNT; code++)
        if (wire_text_is(fault->code.value, CODE_NAMES[code])) error->code = code;
    error->id = fault->id.value;
    wire_text_copy(error->command, sizeof error->command, fault->command.value);
    wire_text_copy(error->message, sizeof error->message, fault->message.value);
}
