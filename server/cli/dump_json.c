#include "server/cli/dump_json.h"

#include "base/portable.h"
#include "base/utf8.h"
#include "protocol/text.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static uint32_t take_character(const uint8_t **at, const uint8_t *end) {
    uint32_t character;
    size_t length = utf8_read(*at, end - *at, &character);
    *at += MAX(length, 1);
    return length ? character : UTF8_REPLACEMENT;
}

void print_json_text(wire_span text) {
    putchar('"');
    for (const uint8_t *at = text.data, *end = at + text.size; at < end;) {
        uint32_t character = take_character(&at, end);
        if (character == '"' || character == '\\')
            printf("\\%c", (int)character);
        else if (character >= ' ' && character <= '~')
            putchar((int)character);
        else if (character <= 0xFFFF)
            printf("\\u%04x", character);
        else
            printf("\\u%04x\\u%04x", 0xD7C0 + (character >> 10), 0xDC00 + (character & 0x3FF));
    }
    putchar('"');
}

static void print_real(double number, bool narrow) {
    if (!isfinite(number)) {
        fputs(isnan(number) ? "\"NaN\"" : number > 0 ? "\"Infinity\"" : "\"-Infinity\"", stdout);
        return;
    }
    char text[32];
    for (int digits = narrow ? FLT_DIG : DBL_DIG; digits <= DBL_DECIMAL_DIG; digits++) {
        snprintf(text, sizeof text, "%.*g", digits, number);
        if ((narrow ? strtof(text, NULL) : strtod(text, NULL)) == number) break;
    }
    fputs(text, stdout);
}

void print_json_double(double number) {
    print_real(number, false);
}

void print_json_float(float number) {
    print_real(number, true);
}

void print_json_base64(wire_span bytes) {
    static const char DIGITS[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    putchar('"');
    for (size_t at = 0; at < bytes.size; at += 3) {
        uint8_t three[3] = {0};
        size_t count = MIN(bytes.size - at, 3);
        memcpy(three, (const uint8_t *)bytes.data + at, count);
        uint32_t bits = (uint32_t)three[0] << 16 | (uint32_t)three[1] << 8 | three[2];
        char four[4];
        for (size_t i = 0; i < 4; i++)
            four[i] = i <= count ? DIGITS[bits >> (18 - 6 * i) & 63] : '=';
        fwrite(four, 1, sizeof four, stdout);
    }
    putchar('"');
}
