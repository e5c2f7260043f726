/* renderwire-bench: the command line, and the table of results. */
#include "tests/bench/model_list.h"
#include "tests/bench/server.h"
#include "tests/bench/tenfold.h"

#include <getopt.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

static const char HELP[] =
    "Usage: renderwire-bench [OPTION]... [WORKLOAD[:SIZE]]...\n"
    "Times the `renderwire` beside this program, through the C client, against floors that do the\n"
    "same work with a bare socket or plain OpenGL, or against an easier case of the same task.\n"
    "Each row has a fresh server, whose results are checked. A higher ratio is better for a rate,\n"
    "and a lower one for a time. With no workload it runs them all, at sizes that suit the "
    "device.\n"
    "\n"
    "  --seconds S      about how long to sample each row (default 6); below 0.1, slow rows\n"
    "                   are checked, and timed only as they warm up\n"
    "  --tenfold        run each workload five times at its size and at ten times it, and compare\n"
    "                   the time of a step, a bare socket's, and the server's peak memory; `net`\n"
    "                   leaves out an empty server's\n"
    "  --unix           use a Unix socket and shared memory in place of loopback TCP\n"
    "  --socket-only    use a Unix socket, without shared memory\n"
    "  --lend           keep the poses of bodies, swarm, camera, flood and cameras in lent "
    "memory;\n"
    "                   with or without it, they are written before the timing starts\n"
    "  --device DEVICE  the graphics device, as for `renderwire serve`\n"
    "  --draw-path PATH auto, plain, indirect or compute, likewise\n"
    "  --model PATH     the model of `crowd`, or a model or a folder of them for `load`; by "
    "default\n"
    "                   they come from $RENDERWIRE_CORPUS, and without that are skipped\n"
    "  --exe PATH       the renderwire.exe of `camera-d3d9`, which is skipped without it; run "
    "this\n"
    "                   program through scripts/under-wine\n"
    "  -h, --help       print this help\n"
    "\n"
    "A step of each workload:\n";

enum { GREATEST_SIZE = 100 * 1000 * 1000 };

typedef struct {
    const workload *kind;
    size_t size; /* 0 for the default sizes */
} row;

__attribute__((noreturn)) static void print_help(void) {
    fputs(HELP, stdout);
    for (const workload *kind = workloads; kind->name; kind++)
        printf("  %-15s %s\n", kind->name, kind->summary);
    exit(0);
}

static bench_options parse_options(int argc, char **argv) {
    static const struct option known[] = {
        {"seconds", required_argument, NULL, 's'},
        {"unix", no_argument, NULL, 'u'},
        {"socket-only", no_argument, NULL, 'o'},
        {"lend", no_argument, NULL, 'l'},
        {"device", required_argument, NULL, 'd'},
        {"draw-path", required_argument, NULL, 'p'},
        {"model", required_argument, NULL, 'm'},
        {"exe", required_argument, NULL, 'e'},
        {"tenfold", no_argument, NULL, 't'},
        {"help", no_argument, NULL, 'h'},
        {0},
    };
    bench_options options = {.seconds = 6};
    char *end;
    for (int option; (option = getopt_long(argc, argv, "h", known, NULL)) != -1;) {
        switch (option) {
        case 's':
            options.seconds = strtod(optarg, &end);
            if (*end || !(options.seconds > 0 && options.seconds <= 3600))
                bench_fail("--seconds is \"%s\", but must be above 0 and at most 3600", optarg);
            break;
        case 'u': options.unix_socket = true; break;
        case 'o': options.unix_socket = options.socket_only = true; break;
        case 't': options.tenfold = true; break;
        case 'l': options.lend = true; break;
        case 'd': options.device = optarg; break;
        case 'p': setenv("RENDERWIRE_DRAW_PATH", optarg, true); break;
        case 'm': options.model = optarg; break;
        case 'e': options.exe = optarg; break;
        case 'h': print_help();
        default: bench_fail("see --help");
        }
    }
    if (options.unix_socket && options.exe)
        bench_fail("--exe cannot go with --unix: Windows has only TCP");
    if (options.exe) unsetenv("RENDERWIRE_SERVER_EXE"); /* or it would be its own floor */
    return options;
}

static row parse_row(const char *text) {
    size_t length = strcspn(text, ":");
    const workload *kind = workloads;
    while (kind->name && (strlen(kind->name) != length || strncmp(kind->name, text, length) != 0))
        kind++;
    if (!kind->name) bench_fail("there is no workload \"%.*s\"; see --help", (int)length, text);
    if (!text[length]) return (row){kind, 0};

    if (!kind->gpu_sizes[0]) bench_fail("%s takes its sizes from its files", kind->name);

    char *end;
    size_t size = strtoull(text + length + 1, &end, 10);
    if (*end || !size || size > GREATEST_SIZE)
        bench_fail("the size in \"%s\" must be a whole number from 1 to %d", text, GREATEST_SIZE);
    return (row){kind, size};
}

/* The floors must use the device that the server chooses. Returns how the client reaches it. */
static const char *meet_server(bench_options *options) {
    bench_server server = bench_server_start(options);
    const rw_server_info *info = rw_server(server.client);
    snprintf(options->gl_renderer, sizeof options->gl_renderer, "%s", info->device);
    const char *wire = info->shared_memory    ? "Unix socket and shared memory"
                       : options->unix_socket ? "Unix socket alone"
                                              : "loopback TCP";
    bench_server_stop(&server);
    return wire;
}

typedef struct {
    char text[24];
} figure;

static figure figure_of(double value) {
    figure result;
    bool millions = value >= 1e6;
    if (millions) value /= 1e6;
    int decimals = value >= 100 ? 0 : value >= 10 ? 1 : value >= 1 ? 2 : 3;
    snprintf(result.text, sizeof result.text, "%.*f%s", decimals, value, millions ? " M" : "");
    return result;
}

static void print_heading(const bench_options *options, const char *wire) {
    const char *path = getenv("RENDERWIRE_DRAW_PATH");
    printf("Device: %s\nPath:   %s\nWire:   %s%s\n\n", options->gl_renderer,
           path && *path ? path : "auto", wire,
           options->lend ? "; the poses lie ready in lent memory" : "");
    if (options->tenfold) {
        tenfold_print_heading();
        return;
    }
    printf("%-15s %9s %11s %-8s %6s %9s %-8s %6s\n", "workload", "size", "renderwire", "", "spread",
           "floor", "", "ratio");
}

static void run_row(const bench_options *options, const workload *kind, size_t size) {
    fflush(stdout);
    if (options->tenfold) {
        tenfold_run_row(options, kind, size);
        return;
    }
    bench_result result = kind->run(options, size);
    printf("%-15s %9zu %11s %-8s %5.0f%% %9s %-8s %5.2fx  %s\n", kind->name, size,
           figure_of(result.server).text, kind->unit, 100 * result.spread,
           figure_of(result.floor).text, kind->floor, result.server / result.floor, result.note);
}

static void run_sizes(const bench_options *options, row chosen) {
    bool software = strstr(options->gl_renderer, "llvmpipe");
    const size_t *sizes = software ? chosen.kind->software_sizes : chosen.kind->gpu_sizes;
    if (chosen.size) run_row(options, chosen.kind, chosen.size);
    for (int i = 0; !chosen.size && i < MOST_DEFAULT_SIZES && sizes[i]; i++)
        run_row(options, chosen.kind, sizes[i]);
}

static void run_models(bench_options options, row chosen) {
    char path[PATH_MAX] = "";
    const char *corpus = getenv("RENDERWIRE_CORPUS");
    if (corpus && *corpus) snprintf(path, sizeof path, "%s/%s", corpus, chosen.kind->models);
    model_list files = model_list_create(options.model ? options.model : path);
    if (!files.count && options.model) bench_fail("there is no model at %s", options.model);
    if (!files.count)
        printf("%-15s skipped: give --model, or set $RENDERWIRE_CORPUS\n", chosen.kind->name);
    array_each(file, &files) {
        options.model = file->path;
        run_sizes(&options, chosen.kind->gpu_sizes[0] ? chosen : (row){chosen.kind, file->size});
    }
    model_list_destroy(&files);
}

static void run_rows(const bench_options *options, row chosen) {
    if (chosen.kind->needs_exe && !options->exe)
        printf("%-15s skipped: give --exe\n", chosen.kind->name);
    else if (chosen.kind->models)
        run_models(*options, chosen);
    else
        run_sizes(options, chosen);
}

static bool run_as_child(const char *flag, const char *text, size_t number) {
    bool socket_only = !strcmp(flag, SOCKET_ONLY_CLIENT_FLAG);
    if (!strcmp(flag, START_FLOOR_FLAG))
        bench_start_floor(text, number);
    else if (socket_only || !strcmp(flag, WORLD_CLIENT_FLAG))
        bench_world_client(text, number, socket_only);
    else
        return false;
    return true;
}

/* Thousands of clients need more than the usual 1,024. */
static void allow_many_sockets(void) {
    struct rlimit files;
    if (getrlimit(RLIMIT_NOFILE, &files)) return;
    files.rlim_cur = files.rlim_max;
    setrlimit(RLIMIT_NOFILE, &files);
}

int main(int argc, char **argv) {
    if (argc == 4 && run_as_child(argv[1], argv[2], strtoull(argv[3], NULL, 10))) return 0;
    bench_options options = parse_options(argc, argv);
    /* A slip in the last row should not come to light only after the others have run. */
    for (int i = optind; i < argc; i++) parse_row(argv[i]);

    allow_many_sockets();
    print_heading(&options, meet_server(&options));
    for (const workload *kind = workloads; optind == argc && kind->name; kind++)
        if (kind->scales || !options.tenfold) run_rows(&options, (row){kind, 0});
    for (int i = optind; i < argc; i++) run_rows(&options, parse_row(argv[i]));
    return 0;
}
