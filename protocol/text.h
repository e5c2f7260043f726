/* Text that came from a peer. */
#pragma once

#include "protocol/field.h"

#include <string.h>

static inline wire_span wire_text(const char *terminated) {
    return (wire_span){terminated, strlen(terminated)};
}

static inline bool wire_text_is(wire_span text, const char *terminated) {
    return text.size == strlen(terminated) && !memcmp(text.data, terminated, text.size);
}

/* Whether it is well-formed UTF-8 with no NUL. */
bool wire_text_valid(wire_span text);

/* Copies as many whole characters as fit, and a terminator. Control characters and invalid bytes
 * become '?', so the copy is safe in a message, a log or a terminal. */
void wire_text_copy(char *out, size_t capacity, wire_span text);

typedef struct {
    char text[64];
} wire_excerpt;

/* The start of a text, for a message: `wire_fail(..., "%s", wire_excerpt_of(name).text)`. */
wire_excerpt wire_excerpt_of(wire_span text);

/* With a terminator, for the caller to free. NULL if memory ran out. */
char *wire_text_duplicate(wire_span text);
