/* Files' names: their endings, and patterns for numbered pictures. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    char text[4096];
} file_name;

/* In either case of letters. */
bool name_ends_with(const char *name, const char *ending);

/* How many of %d and %0Nd the name holds. Every other character stands for itself. */
int name_count_numbers(const char *pattern);

/* With `number` in place of the first of them. False if that is too long. */
bool name_with_number(const char *pattern, uint64_t number, file_name *name);

/* Makes the folders that lead to a file. If that fails, so will writing it, which then says why. */
void name_make_folders(const char *path);
