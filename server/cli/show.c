/* `renderwire show`: a file in the viewer, on a server of its own. */
#include "server/cli/cli.h"
#include "server/cli/input_file.h"
#include "server/cli/interruption.h"
#include "server/cli/options.h"
#include "server/cli/private_server.h"
#include "server/cli/watch.h"

#ifdef RENDERWIRE_IMPORT
#include "server/cli/model_options.h"
#include "server/cli/show_model.h"
#else
#define MODEL_OPTIONS_HELP ""
#endif

#include <stdio.h>
#include <string.h>

static const char HELP[] =
    "Usage: renderwire show FILE [OPTION]...\n"
    "\n"
    "Opens a model file or a recording in a window, until that is closed. Where there is no\n"
    "display it prints `viewer on URL` for a browser instead, and runs until Ctrl-C. A model\n"
    "plays its first animation. Press ? in the viewer for the keys.\n"
    "\n"
    "      --web HOST:PORT       use a browser even if there is a display; port 0 picks "
    "one\n" PRIVATE_SERVER_HELP "  -h, --help                print this help\n" MODEL_OPTIONS_HELP
    "\n"
    "Examples:\n"
    "  renderwire show robot.urdf\n"
    "  renderwire show run.mcap --web 127.0.0.1:8080\n";

typedef struct {
    const char *path;
    watch_desc fronts;
    private_server_desc server;
    const char *model_option; /* the name of one that was given */
#ifdef RENDERWIRE_IMPORT
    rw_model_desc model;
#endif
} show_job;

static const char *without_folders(const char *path) {
    for (const char *at = path; *at; at++)
        if (*at == '/' || *at == '\\') path = at + 1;
    return path;
}

/* Until the server takes over the signals they are only noted, so that its folder is removed. */
static private_server *start_server(const show_job *job) {
    cli_catch_interruption();
    return private_server_start(&job->server);
}

static bool watch_file(const show_job *job, private_server *host, const char *recording) {
    viewer_source source = {.recording = recording, .title = without_folders(job->path)};
    return cli_interrupted() || watch(&job->fronts, private_server_thread(host), source);
}

/* Each viewer opens the file for itself. This finds out at once if none could. */
static bool check_recording(const char *path) {
    rw_recording *opened = cli_open_to_play(path);
    if (!opened) return false;
    bool has_frames = rw_recording_describe(opened)->world_count;
    rw_recording_close(opened);
    return has_frames || !cli_fail("%s holds no frames to show", path);
}

static int show_recording(const show_job *job) {
    if (job->model_option)
        return cli_misuse("show", "--%s is for models, and %s is a recording", job->model_option,
                          job->path);
    private_server *host = check_recording(job->path) ? start_server(job) : NULL;
    bool shown = host && watch_file(job, host, job->path);
    private_server_stop(host);
    return shown ? 0 : CLI_FAILED;
}

#ifdef RENDERWIRE_IMPORT
static int show_model(show_job *job) {
    job->model.path = job->path;
    rw_model *model = model_load(job->model);
    private_server *host = model ? start_server(job) : NULL;
    if (!host) {
        rw_model_destroy(model);
        return CLI_FAILED;
    }
    shown_model placed = {0};
    rw_error error;
    bool shown = shown_model_init(&placed, host, model, &error)
                     ? watch_file(job, host, NULL)
                     : server_thread_has_ended(private_server_thread(host)) ||
                           !cli_fail("cannot show %s: %s", job->path, error.message);
    shown_model_deinit(&placed);
    private_server_stop(host);
    return shown ? 0 : CLI_FAILED;
}
#endif

static int parse(int argc, char **argv, show_job *job) {
    static const struct option OPTIONS[] = {{"web", required_argument, NULL, 'w'},
                                            {"help", no_argument, NULL, 'h'},
                                            PRIVATE_SERVER_OPTIONS,
#ifdef RENDERWIRE_IMPORT
                                            MODEL_OPTIONS,
#endif
                                            {0}};
    for (int option, row = 0; (option = cli_next_option(argc, argv, OPTIONS, &row)) != -1;) {
        if (option == 'h') return fputs(HELP, stdout), 0;
        if (option == 'w') {
            job->fronts = (watch_desc){.web = optarg};
        } else if (private_server_has_option(option)) {
            int status = private_server_take_option(argv, option, &job->server);
            if (status != CLI_KEEP_GOING) return status;
        } else {
#ifdef RENDERWIRE_IMPORT
            int status = model_option_parse(argv, option, &job->model);
#else
            int status = cli_bad_option(argv, option);
#endif
            if (status != CLI_KEEP_GOING) return status;
            job->model_option = OPTIONS[row].name;
        }
    }
    if (optind != argc - 1) return cli_misuse("show", "give one model file or recording");
    return watch_check(&job->fronts);
}

int cli_show(int argc, char **argv) {
    show_job job = {.fronts = {.window = true, .falls_back = true},
                    .server.stops_on_signals = true};
    int status = parse(argc, argv, &job);
    if (status != CLI_KEEP_GOING) return status;
    job.path = argv[optind];
#ifdef RENDERWIRE_IMPORT
    if (!cli_is_recording(job.path)) return show_model(&job);
#endif
    return show_recording(&job);
}
