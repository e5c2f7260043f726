/* `renderwire check`: reruns a recording's renders against kept images. */
#include "base/array.h"
#include "server/cli/check_compare.h"
#include "server/cli/check_golden.h"
#include "server/cli/cli.h"
#include "server/cli/input_file.h"
#include "server/cli/option_values.h"
#include "server/cli/options.h"
#include "server/cli/private_player.h"
#include "server/cli/wording.h"
#include "server/libuv.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

static const char HELP[] =
    "Usage: renderwire check RECORDING --golden DIR [OPTION]...\n"
    "Draws every `render` request in a recording again, with all its planes and views, and "
    "compares\n"
    "the result with the images kept in DIR. It needs no server and no display.\n"
    "\n"
    "      --golden DIR          the kept images\n"
    "      --update              make DIR hold what is drawn now\n"
    "      --diffs DIR           where difference images go (default: diff, inside "
    "--golden)\n" PRIVATE_SERVER_HELP "  -h, --help                print this help\n"
    "\n"
    "Every value must be equal, unless these allow for another driver:\n"
    "      --tolerance N         levels of 255, in each channel of colour\n"
    "      --depth-tolerance N   metres\n"
    "      --normal-tolerance N  in each component\n"
    "      --max-pixels N        pixels of an image that may be off by more; or a share, as 0.5%\n"
    "\n"
    "The exit status is 0 if all is the same; 1 if an image differs, is missing or is surplus; "
    "and\n"
    "2 if something cannot be read or written, or the recording has no renders.\n"
    "\n"
    "Examples:\n"
    "  renderwire check run.mcap --golden tests/run --update\n"
    "  renderwire check run.mcap --golden tests/run --tolerance 2 --max-pixels 0.5%\n";

typedef struct {
    const char *input, *golden, *diffs;
    file_name usual_diffs;
    bool updates;
    tolerance allowed;
    private_server_desc server;

    private_player run;
    rw_entry request; /* the latest */
    uint64_t renders;
    ARRAY(golden_stem) expected; /* names, with their endings */
    size_t differing, missing, surplus, refused;
    bool in_trouble;
} checking;

/* ---- One image ---- */

/* Starts a line about the latest request. */
static void report(const checking *check, const char *what) {
    printf("%s (frame %" PRIu64 ", world \"%s\"", what, check->request.frame,
           cli_printable(check->request.world).text);
    if (*check->request.name) printf(", client \"%s\"", cli_printable(check->request.name).text);
    printf("): ");
}

static void give_up(checking *check, const char *verb, const char *path, const char *cause) {
    check->in_trouble = cli_fail("cannot %s %s: %s", verb, path, cause);
}

static void report_difference(checking *check, const char *stem, difference found,
                              const plane_image *kept, const plane_image *drawn) {
    static const char *const UNITS[PLANE_COUNT] = {" levels", " m", [WIRE_PLANE_NORMAL] = ""};
    file_name path = golden_path(check->diffs, stem, GOLDEN_DIFFERENCE_ENDING);
    report(check, stem);
    printf("%zu of %zu pixels differ", found.pixels, plane_pixel_count(kept));
    if (isfinite(found.worst)) printf(", by up to %g%s", found.worst, UNITS[kept->plane]);
    printf(", from (%" PRIu32 ", %" PRIu32 ") to (%" PRIu32 ", %" PRIu32 "); see %s\n", found.left,
           found.top, found.right, found.bottom, cli_printable(path.text).text);
    name_make_folders(path.text);
    int failure = check_write_difference(path.text, kept, drawn, &check->allowed);
    if (failure) give_up(check, "write", path.text, strerror(failure));
}

/* Reports a difference, unless it is about to be mended. */
static bool matches(checking *check, const char *stem, const plane_image *kept,
                    const plane_image *drawn) {
    if (kept->width != drawn->width || kept->height != drawn->height) {
        if (check->updates) return false;
        report(check, stem);
        printf("it is %" PRIu32 "x%" PRIu32 ", but the kept image is %" PRIu32 "x%" PRIu32 "\n",
               drawn->width, drawn->height, kept->width, kept->height);
        return false;
    }
    const tolerance *allowed = &check->allowed;
    difference found = check_compare(kept, drawn, allowed);
    if (found.pixels <= allowed->pixels + allowed->share_of_pixels * plane_pixel_count(kept))
        return true;
    if (!check->updates) report_difference(check, stem, found, kept, drawn);
    return false;
}

static bool matches_file(checking *check, const char *stem, const char *path,
                         const plane_image *drawn) {
    if (stat(path, &(struct stat){0}) && errno == ENOENT) {
        check->missing++;
        if (!check->updates) report(check, stem), puts("the kept image is missing");
        return false;
    }
    const char *cause;
    plane_image kept = {.plane = drawn->plane};
    void *values = golden_read(path, &kept, &cause);
    if (!values && !check->updates) give_up(check, "read", path, cause);
    bool same = values && matches(check, stem, &kept, drawn);
    check->differing += !same;
    free(values);
    return same;
}

static void check_image(checking *check, size_t view, const plane_image *drawn) {
    golden_stem stem = golden_stem_of(check->renders, view, drawn->plane), name = stem;
    size_t length = strlen(name.text);
    snprintf(name.text + length, sizeof name.text - length, "%s", golden_ending(drawn->plane));
    file_name path = golden_path(check->golden, name.text, "");
    int failure = array_push(&check->expected, name) ? 0 : ENOMEM;
    if (!failure && !matches_file(check, stem.text, path.text, drawn) && check->updates)
        failure = golden_write(path.text, drawn);
    if (failure) give_up(check, "write", path.text, strerror(failure));
}

/* ---- The recording ---- */

static void check_planes(checking *check, size_t view, const rw_picture *picture) {
    for (int plane = 0; plane < PLANE_COUNT && !check->in_trouble; plane++) {
        plane_image drawn = plane_of_picture(picture, plane);
        if (drawn.values) check_image(check, view, &drawn);
    }
}

static bool check_request(checking *check) {
    const rw_picture *picture;
    check->renders++;
    rw_status status = rw_player_render(check->run.player, &picture);
    if (status >= RW_ERR_CONNECTION) return private_player_succeeded(&check->run, status);
    if (status) {
        char what[32];
        snprintf(what, sizeof what, "render%05" PRIu64, check->renders);
        report(check, what);
        printf("it is refused: %s\n",
               cli_printable(rw_last_error(check->run.client)->message).text);
        check->refused++;
    }
    bool reviewed = private_player_review_refusals(&check->run);
    if (status) return reviewed;
    if (reviewed) check_planes(check, 0, picture);
    for (size_t i = 0; reviewed && i < picture->view_count; i++)
        check_planes(check, i + 1, picture->views[i]);
    rw_picture_release(check->run.client, picture);
    return reviewed && !check->in_trouble;
}

static bool check_requests(checking *check) {
    do {
        if (!private_player_succeeded(&check->run,
                                      rw_player_step(check->run.player, &check->request)) ||
            (check->request.kind == RW_ENTRY_RENDER && !check_request(check)))
            return false;
    } while (check->request.kind != RW_ENTRY_END);
    return check->expected.count || check->refused ||
           !cli_fail("%s has no renders, so there is nothing to check", check->input);
}

/* ---- The folders ---- */

static void remove_file(checking *check, const char *folder, const char *name) {
    file_name path = golden_path(folder, name, "");
    if (remove(path.text)) give_up(check, "remove", path.text, strerror(errno));
}

static void remove_old_difference(const char *name, void *context) {
    checking *check = context;
    if (name_ends_with(name, GOLDEN_DIFFERENCE_ENDING)) remove_file(check, check->diffs, name);
}

static int compare_names(const void *left, const void *right) {
    return strcmp(left, right);
}

/* A refused request's images would seem surplus, so then none is removed. */
static void note_if_surplus(const char *name, void *context) {
    checking *check = context;
    if (check->refused || name_ends_with(name, GOLDEN_DIFFERENCE_ENDING) ||
        bsearch(name, check->expected.items, check->expected.count, sizeof(golden_stem),
                compare_names))
        return;
    check->surplus++;
    if (check->updates)
        remove_file(check, check->golden, name);
    else
        printf("%s: the kept image is surplus: no request draws it\n", name);
}

static bool visit_folder(checking *check, const char *folder, void (*visit)(const char *, void *)) {
    int status = golden_each(folder, visit, check);
    if (status) give_up(check, "read", folder, uv_strerror(status));
    return !check->in_trouble;
}

static int run_check(checking *check) {
    if (!private_player_init(&check->run, check->input, &check->server, NULL) ||
        !visit_folder(check, check->diffs, remove_old_difference) || !check_requests(check))
        return CLI_NOT_COMPARED;
    if (check->expected.count)
        qsort(check->expected.items, check->expected.count, sizeof(golden_stem), compare_names);
    if (!visit_folder(check, check->golden, note_if_surplus)) return CLI_NOT_COMPARED;

    size_t images = check->expected.count;
    printf("%s, %s: ", cli_counted(check->renders, "render").text,
           cli_counted(images, "image").text);
    printf(check->updates ? "%zu kept, %zu replaced, %zu added, %zu removed"
                          : "%zu same, %zu different, %zu missing, %zu surplus",
           images - check->differing - check->missing, check->differing, check->missing,
           check->surplus);
    if (check->refused) printf("; %zu of the renders refused", check->refused);
    putchar('\n');
    if (cli_flush()) return CLI_NOT_COMPARED;
    bool unlike = check->differing || check->missing || check->surplus;
    return check->refused || (unlike && !check->updates) ? CLI_DIFFERENT : 0;
}

/* ---- The command line ---- */

/* These return CLI_KEEP_GOING, or the status to exit with. */

static int take_pixels(char **argv, tolerance *allowed) {
    double amount;
    const char *unit = cli_parse_real(optarg, &amount);
    bool is_share = unit && !strcmp(unit, "%");
    allowed->pixels = is_share ? 0 : amount;
    allowed->share_of_pixels = is_share ? amount / 100 : 0;
    return cli_require(argv, unit && (is_share || !*unit) && amount >= 0, "--max-pixels",
                       "a count, such as 20, or a share, such as 0.5%");
}

static int take_folder(char **argv, const char *option, const char **folder) {
    *folder = optarg;
    return cli_require(argv, *optarg && strlen(optarg) < GOLDEN_LONGEST_FOLDER, option,
                       "a folder's name");
}

static int take_option(char **argv, int option, checking *check) {
    double *of_plane = check->allowed.of_plane;
    if (private_server_has_option(option))
        return private_server_take_option(argv, option, &check->server);
    switch (option) {
    case 'g': return take_folder(argv, "--golden", &check->golden);
    case 'd': return take_folder(argv, "--diffs", &check->diffs);
    case 'u': check->updates = true; return CLI_KEEP_GOING;
    case 'c': return cli_take_tolerance(argv, "--tolerance", &of_plane[WIRE_PLANE_COLOR]);
    case 'z': return cli_take_tolerance(argv, "--depth-tolerance", &of_plane[WIRE_PLANE_DEPTH]);
    case 'n': return cli_take_tolerance(argv, "--normal-tolerance", &of_plane[WIRE_PLANE_NORMAL]);
    case 'p': return take_pixels(argv, &check->allowed);
    case 'h': fputs(HELP, stdout); return 0;
    default: return cli_bad_option(argv, option);
    }
}

static int take_arguments(int argc, char **argv, checking *check) {
    static const struct option OPTIONS[] = {{"golden", required_argument, NULL, 'g'},
                                            {"diffs", required_argument, NULL, 'd'},
                                            {"update", no_argument, NULL, 'u'},
                                            {"tolerance", required_argument, NULL, 'c'},
                                            {"depth-tolerance", required_argument, NULL, 'z'},
                                            {"normal-tolerance", required_argument, NULL, 'n'},
                                            {"max-pixels", required_argument, NULL, 'p'},
                                            {"help", no_argument, NULL, 'h'},
                                            PRIVATE_SERVER_OPTIONS,
                                            {0}};
    for (int option; (option = cli_next_option(argc, argv, OPTIONS, NULL)) != -1;) {
        int status = take_option(argv, option, check);
        if (status != CLI_KEEP_GOING) return status;
    }
    int status = cli_take_input(argc, argv, INPUT_RECORDING, &check->input);
    if (status != CLI_KEEP_GOING) return status;
    if (!check->golden) return cli_misuse("check", "name the kept images, with --golden DIR");
    check->usual_diffs = golden_path(check->golden, "diff", "");
    if (!check->diffs) check->diffs = check->usual_diffs.text;
    return CLI_KEEP_GOING;
}

int cli_check(int argc, char **argv) {
    checking check = {0};
    int status = take_arguments(argc, argv, &check);
    if (status == CLI_KEEP_GOING) status = run_check(&check);
    private_player_deinit(&check.run);
    array_deinit(&check.expected);
    return status;
}
