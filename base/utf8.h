/* Reading UTF-8. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* The character that stands for bytes that are not well-formed. */
enum { UTF8_REPLACEMENT = 0xFFFD };

/* Reads the character that a text, which is not empty, starts with, and returns its length. That is
 * 0 if it is not well-formed. */
size_t utf8_read(const void *text, size_t size, uint32_t *code);
