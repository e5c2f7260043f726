#include "protocol/text.h"

#include "base/utf8.h"

#include <stdlib.h>

bool wire_text_valid(wire_span text) {
    for (size_t at = 0; at < text.size;) {
        uint32_t code;
        size_t length = utf8_read((const char *)text.data + at, text.size - at, &code);
        if (!length || !code) return false;
        at += length;
    }
    return true;
}

void wire_text_copy(char *out, size_t capacity, wire_span text) {
    size_t at = 0;
    while (at < text.size) {
        const char *character = (const char *)text.data + at;
        uint32_t code;
        size_t length = utf8_read(character, text.size - at, &code);
        bool printable = length && code >= ' ' && (code < 0x7F || code >= 0xA0);
        if (!printable) length = 1;
        if (at + length >= capacity) break;
        memcpy(out + at, printable ? character : "?", length);
        at += length;
    }
    out[at] = '\0';
}

wire_excerpt wire_excerpt_of(wire_span text) {
    wire_excerpt excerpt;
    wire_text_copy(excerpt.text, sizeof excerpt.text, text);
    return excerpt;
}

char *wire_text_duplicate(wire_span text) {
    char *copy = calloc(text.size + 1, 1);
    return copy && text.size ? memcpy(copy, text.data, text.size) : copy;
}
