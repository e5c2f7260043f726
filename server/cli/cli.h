/* What the subcommands share. Results go to stdout and messages to stderr. */
#pragma once

enum { CLI_FAILED = 1, CLI_MISUSED = 2 };

/* Each takes the arguments from its own name on, and returns the exit code. */
int cli_serve(int argc, char **argv);
int cli_render(int argc, char **argv);
int cli_stats(int argc, char **argv);

/* Prints one line, and returns CLI_FAILED. */
__attribute__((format(printf, 1, 2))) int cli_fail(const char *format, ...);

/* Prints one line that points at the command's help, and returns CLI_MISUSED. */
__attribute__((format(printf, 2, 3))) int cli_misuse(const char *command, const char *format, ...);

/* `cli_misuse` for the ':' or '?' that getopt_long has just returned. */
int cli_bad_option(char **argv, int returned);
