#include "protocol/text.h"

#include <stdlib.h>

size_t wire_text_character(wire_span text, uint32_t *code) {
    static const uint32_t SMALLEST[] = {0, 0, 0x80, 0x800, 0x10000};
    const uint8_t *at = text.data;
    *code = *at;
    if (*at < 0x80) return 1;
    size_t length = *at >= 0xF8 ? 0 : *at >= 0xF0 ? 4 : *at >= 0xE0 ? 3 : *at >= 0xC0 ? 2 : 0;
    if (!length || length > text.size) return 0;

    *code &= 0x7Fu >> length;
    for (size_t i = 1; i < length; i++) {
        if ((at[i] & 0xC0) != 0x80) return 0;
        *code = *code << 6 | (at[i] & 0x3F);
    }
    bool surrogate = *code >= 0xD800 && *code < 0xE000;
    return *code >= SMALLEST[length] && *code <= 0x10FFFF && !surrogate ? length : 0;
}

bool wire_text_valid(wire_span text) {
    for (size_t at = 0; at < text.size;) {
        uint32_t code;
        size_t length =
            wire_text_character((wire_span){(const char *)text.data + at, text.size - at}, &code);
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
        size_t length = wire_text_character((wire_span){character, text.size - at}, &code);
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
