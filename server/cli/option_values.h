/* The numbers and places that options take. */
#pragma once

#include <renderwire.h>

/* CLI_KEEP_GOING, or `cli_misuse` for the value that getopt_long has just found. */
int cli_require(char **argv, bool valid, const char *option, const char *rule);

/* Reads a finite number, and returns what follows it; NULL if there is none. */
const char *cli_parse_real(const char *text, double *number);

/* Reads all of a text, as so many numbers with commas between them. */
bool cli_parse_reals(const char *text, size_t count, double *const *numbers);

/* Reads a frame, such as 120, or a time, such as 2.5s. */
bool cli_parse_place(const char *text, rw_mark *place);

/* Reads a whole number above 0, and returns what follows it; NULL if there is none. */
const char *cli_parse_count(const char *text, uint32_t *count);

/* `cli_require` for an option whose value is one of those. */
int cli_take_place(char **argv, const char *option, rw_mark *place);
int cli_take_count(char **argv, const char *option, uint32_t *count);
int cli_take_tolerance(char **argv, const char *option, double *amount);
