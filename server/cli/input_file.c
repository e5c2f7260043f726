#include "server/cli/input_file.h"

#include "protocol/recording/mcap.h"
#include "protocol/recording/reader.h"
#include "server/cli/cli.h"
#include "server/cli/file_names.h"
#include "server/libuv.h"

#include <getopt.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

int cli_take_input(int argc, char **argv, input_kind kind, const char **path) {
    static const struct {
        const char *wanted, *noun;
    } WORDS[] = {[INPUT_MODEL] = {"a model file", "model"},
                 [INPUT_RECORDING] = {"a recording", "recording"},
                 [INPUT_EITHER] = {"a model file or a recording", "file"}};
    *path = argv[optind];
    if (optind == argc) return cli_misuse(argv[0], "name %s", WORDS[kind].wanted);
    if (optind + 1 < argc)
        return cli_misuse(argv[0], "it takes one %s, but \"%s\" is a second", WORDS[kind].noun,
                          argv[optind + 1]);
    return CLI_KEEP_GOING;
}

/* Through libuv, because the `stat` of Windows gives every file the same number. */
bool cli_same_file(const char *one, const char *other) {
    uv_fs_t a = {0}, b = {0};
    bool same = !uv_fs_stat(uv_default_loop(), &a, one, NULL) &&
                !uv_fs_stat(uv_default_loop(), &b, other, NULL) &&
                a.statbuf.st_dev == b.statbuf.st_dev && a.statbuf.st_ino == b.statbuf.st_ino;
    uv_fs_req_cleanup(&a);
    uv_fs_req_cleanup(&b);
    return same;
}

bool cli_is_recording(const char *path) {
    if (name_ends_with(path, ".mcap")) return true;
    uv_fs_t request = {0};
    bool plain = !uv_fs_stat(uv_default_loop(), &request, path, NULL) &&
                 (request.statbuf.st_mode & S_IFMT) == S_IFREG;
    uv_fs_req_cleanup(&request);
    FILE *file = plain ? fopen(path, "rb") : NULL; /* opening a pipe could wait for ever */
    if (!file) return false;
    char start[sizeof MCAP_MAGIC - 1];
    bool marked = fread(start, sizeof start, 1, file) && !memcmp(start, MCAP_MAGIC, sizeof start);
    fclose(file);
    return marked;
}

static void warn_of_cut(const char *path, uint64_t last_frame) {
    cli_warn("%s is cut short; its last whole chunk ends with frame %" PRIu64, path, last_frame);
}

recording *cli_open_recording(const char *path) {
    wire_error error;
    recording *opened = recording_open(path, &error);
    if (!opened) return cli_fail("%s", error.message), NULL;
    const recording_summary *summary = recording_summary_of(opened);
    if (summary->cut) warn_of_cut(path, summary->frames);
    return opened;
}

rw_recording *cli_open_to_play(const char *path) {
    rw_error error;
    rw_recording *opened = rw_recording_open(path, &error);
    if (!opened) return cli_fail("%s", error.message), NULL;
    const rw_recording_info *info = rw_recording_describe(opened);
    if (info->cut) warn_of_cut(path, info->frames);
    return opened;
}
