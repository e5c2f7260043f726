/* Text for people to read. */
#pragma once

#include <stdint.h>

typedef struct {
    char text[1024];
} cli_phrase;

/* As much of a text as fits, made safe for a terminal. */
cli_phrase cli_printable(const char *text);

/* Such as "1 frame" or "2 frames". */
cli_phrase cli_counted(uint64_t count, const char *noun);

/* Such as "1.5 MiB". */
cli_phrase cli_size(double bytes);

/* Adds to a list with commas, which ends in "..." once it is full. */
void cli_list_add(cli_phrase *list, const char *item);

/* Prints indented lines, broken between words. */
void cli_print_paragraph(int indent, const char *text);
