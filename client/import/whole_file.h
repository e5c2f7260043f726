/* Reads a file into memory at once. */
#pragma once

#include <stddef.h>

/* Its bytes, with a zero after them, for the caller to free. NULL, with `errno` set, on failure. */
char *whole_file_read(const char *path, size_t *size);
