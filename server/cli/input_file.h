/* The model or the recording that a subcommand is given. */
#pragma once

#include <renderwire.h>

typedef enum { INPUT_MODEL, INPUT_RECORDING, INPUT_EITHER } input_kind;

/* Takes the one argument that follows the options. Returns CLI_KEEP_GOING, or the status to exit
 * with. */
int cli_take_input(int argc, char **argv, input_kind kind, const char **path);

/* Whether both paths lead to one file that exists. */
bool cli_same_file(const char *one, const char *other);

/* By its first bytes; or by its name, so that a broken one gets the right complaint. */
bool cli_is_recording(const char *path);

/* Each warns if it is cut. On failure it prints why and returns NULL. */
struct recording *cli_open_recording(const char *path);
rw_recording *cli_open_to_play(const char *path);
