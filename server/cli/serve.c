/* `renderwire serve` */
#include "server/cli/cli.h"
#include "server/cli/options.h"
#include "server/cli/serve_options.h"

#include <stdio.h>
#include <sys/stat.h>

static const char HELP[] =
    "Usage: renderwire serve [OPTION]...\n"
    "\n"
    "Runs a render server until Ctrl-C or SIGTERM. When it is ready it prints\n"
    "`listening on ADDRESS` for each address, and with --web, `viewer on URL`.\n"
    "\n"
    "  --listen ADDRESS  tcp://HOST:PORT (port 0 picks a free one), tls://HOST:PORT or\n"
    "                    unix://PATH; may be repeated.\n"
    "                    Default: $RENDERWIRE_ADDRESS, else this user's socket.\n"
    "                    Windows has no unix://, and its default is tcp://127.0.0.1:7420\n"
    "  --window          watch in a window; closing it ends the server\n"
    "  --web HOST:PORT   watch in a browser, at the address that is printed. That carries a\n"
    "                    token, which is random unless $RENDERWIRE_WEB_TOKEN is set, or for the\n"
    "                    view-only address, $RENDERWIRE_WEB_VIEW_TOKEN\n"
    "  --renderer gl|d3d9|null\n"
    "                    what draws: gl on Linux, d3d9 on Windows, or null to draw nothing\n"
    "  --device DEVICE   a number, or part of a name. Default: a real GPU if there is one\n"
    "  --draw-path auto|plain|indirect|compute\n"
    "                    the way to draw every batch that can take it: indirect culls on the\n"
    "                    GPU, and compute also rasterises by compute shaders.\n"
    "                    Default: $RENDERWIRE_DRAW_PATH, else auto\n"
    "  --allow-shaders   let clients run their own GLSL, which can hang the GPU for everybody\n"
    "  --record FILE     record every client and world, as MCAP\n"
    "  --record-dir DIR  let clients record their worlds into this folder, with record.start\n"
    "  --force           let a recording overwrite a file\n"
    "  -h, --help        print this help\n";

static const char EXAMPLES[] = "\n"
                               "Examples:\n"
                               "  renderwire serve\n"
                               "  renderwire serve --window\n"
                               "  renderwire serve --web 127.0.0.1:8080\n"
                               "  renderwire serve --listen tcp://127.0.0.1:7420 --device nvidia\n";

enum { MOST_ADDRESSES = 16, MOST_OPTIONS = 64 };

static bool is_folder(const char *path) {
    struct stat status;
    return !stat(path, &status) && S_ISDIR(status.st_mode);
}

static bool announce(const server_desc *desc) {
    for (size_t i = 0; i < desc->address_count; i++)
        printf("listening on %s\n", wire_format_address(&desc->addresses[i]).text);
    return !cli_flush();
}

static int report_end(bool whole, const wire_error *error) {
    return whole ? 0 : cli_fail("the recording is not complete: %s", error->message);
}

static int serve_unwatched(const server_desc *desc) {
    wire_error error;
    server *running = server_open(desc, &error);
    if (!running) return cli_fail("%s", error.message);
    if (!announce(desc)) {
        server_close(running);
        return CLI_FAILED;
    }
    bool whole = server_run(running, &error);
    server_close(running);
    return report_end(whole, &error);
}

/* A window needs the main thread. */
static int serve_watched(const server_desc *desc, const watch_desc *fronts) {
    server_thread own;
    if (!server_thread_begin(&own, desc) || !server_thread_await_opening(&own)) {
        server_thread_stop(&own);
        return cli_fail("%s", own.error.message);
    }
    wire_address_text texts[MOST_ADDRESSES];
    const char *listening[MOST_ADDRESSES];
    for (size_t i = 0; i < desc->address_count; i++) {
        texts[i] = wire_format_address(&desc->addresses[i]);
        listening[i] = texts[i].text;
    }
    viewer_source source = {.listening = listening, .listening_count = desc->address_count};
    bool watched = announce(desc) && watch(fronts, &own, source);
    int status = report_end(server_thread_stop(&own), &own.error);
    return watched ? status : CLI_FAILED;
}

static int serve(const server_desc *desc, const watch_desc *fronts) {
    const char *folder = desc->recording.folder;
    if (folder && !is_folder(folder))
        return cli_fail("--record-dir %s is not a folder; create it first", folder);
    int status = watch_check(fronts);
    if (status != CLI_KEEP_GOING) return status;
    return fronts->window || fronts->web ? serve_watched(desc, fronts) : serve_unwatched(desc);
}

static int add_address(server_desc *desc, const char *text) {
    wire_error error;
    if (desc->address_count == MOST_ADDRESSES)
        return cli_misuse("serve", "--listen can be given at most %d times", MOST_ADDRESSES);
    if (wire_parse_address(text, &desc->addresses[desc->address_count++], &error))
        return CLI_KEEP_GOING;
    return cli_misuse("serve", "%s", error.message);
}

static int take_general(serve_plan *plan, int option, const char *value) {
    server_desc *desc = &plan->server;
    switch (option) {
    case 'l': return add_address(desc, value);
    case 'W': plan->fronts.window = true; break;
    case 'w': plan->fronts.web = value; break;
    case 'r': return cli_choose_renderer("serve", value, &desc->renderer);
    case 'd': desc->device = value; break;
    case 'p': return cli_choose_draw_path("serve", value, &desc->draw_path);
    case 's': desc->allows_shaders = true; break;
    case 'R': desc->recording.path = value; break;
    case 'D': desc->recording.folder = value; break;
    default: desc->recording.overwrites = true;
    }
    return CLI_KEEP_GOING;
}

static int finish_general(serve_plan *plan) {
    return plan->server.address_count ? CLI_KEEP_GOING : add_address(&plan->server, NULL);
}

static const struct option GENERAL_OPTIONS[] = {{"listen", required_argument, NULL, 'l'},
                                                {"window", no_argument, NULL, 'W'},
                                                {"web", required_argument, NULL, 'w'},
                                                {"renderer", required_argument, NULL, 'r'},
                                                {"device", required_argument, NULL, 'd'},
                                                {"draw-path", required_argument, NULL, 'p'},
                                                {"allow-shaders", no_argument, NULL, 's'},
                                                {"record", required_argument, NULL, 'R'},
                                                {"record-dir", required_argument, NULL, 'D'},
                                                {"force", no_argument, NULL, 'f'},
                                                {0}};
static const serve_topic GENERAL = {HELP, GENERAL_OPTIONS, take_general, finish_general};
static const serve_topic *const TOPICS[] = {&GENERAL, &SERVE_ACCESS, &SERVE_LIMITS, &SERVE_LOGGING};

/* Each `val` gets its topic's number, from 1, above its own byte. */
static void gather_options(struct option all[MOST_OPTIONS]) {
    *all++ = (struct option){"help", no_argument, NULL, 'h'};
    for (size_t i = 0; i < COUNT_OF(TOPICS); i++)
        for (const struct option *each = TOPICS[i]->options; each->name; each++)
            *all++ =
                (struct option){each->name, each->has_arg, NULL, (int)(i + 1) << 8 | each->val};
}

static int print_help(void) {
    for (size_t i = 0; i < COUNT_OF(TOPICS); i++) fputs(TOPICS[i]->help, stdout);
    fputs(EXAMPLES, stdout);
    return 0;
}

int cli_serve(int argc, char **argv) {
    struct option options[MOST_OPTIONS] = {0};
    gather_options(options);
    wire_address addresses[MOST_ADDRESSES];
    serve_plan plan = {.server = {.addresses = addresses, .stops_on_signals = true}};
    for (int option; (option = cli_next_option(argc, argv, options, NULL)) != -1;) {
        if (option < 1 << 8) return option == 'h' ? print_help() : cli_bad_option(argv, option);
        int status = TOPICS[(option >> 8) - 1]->take(&plan, option & 0xFF, optarg);
        if (status != CLI_KEEP_GOING) return status;
    }
    if (optind < argc) return cli_misuse("serve", "\"%s\" is not an option", argv[optind]);
    for (size_t i = 0; i < COUNT_OF(TOPICS); i++) {
        int status = TOPICS[i]->finish ? TOPICS[i]->finish(&plan) : CLI_KEEP_GOING;
        if (status != CLI_KEEP_GOING) return status;
    }
    return serve(&plan.server, &plan.fronts);
}
