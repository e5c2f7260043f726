/* `renderwire replay`: streams a recording into a server. */
#include "protocol/address.h"
#include "server/cli/cli.h"
#include "server/cli/input_file.h"
#include "server/cli/interruption.h"
#include "server/cli/option_values.h"
#include "server/cli/options.h"
#include "server/cli/wording.h"

#include <inttypes.h>
#include <renderwire.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char HELP[] =
    "Usage: renderwire replay RECORDING [--to ADDRESS] [OPTION]...\n"
    "\n"
    "Streams a recording into a server, under its worlds' names. It ends once the server has\n"
    "applied it, and leaves the scene there. Frames are the file's commits, from 1. A PLACE is a\n"
    "frame, such as 120, or a simulation time in seconds, such as 2.5s.\n"
    "\n"
    "  --to ADDRESS    tcp://HOST:PORT, tls://HOST:PORT or unix://PATH.\n"
    "                  Default: $RENDERWIRE_ADDRESS, else this user's socket\n"
    "  --from PLACE    the first frame to show. Default: the start\n"
    "  --until PLACE   the last frame to show. Default: the end\n"
    "  --speed N|max   N times the recorded pace, or as fast as the server goes. Default: 1\n"
    "  --loop          start again at the end, until Ctrl-C\n"
    "  --world NAME    play only this world. Default: all\n"
    "  --episode N     play only this episode, from 1. Default: all\n"
    "  --as NAME       play one world under this name\n"
    "  --compress      send it compressed with zstd, for a slow link\n"
    "  -h, --help      print this help\n"
    "\n"
    "Times, --episode and --as concern the --world, or else the only one, or else \"default\". A\n"
    "time is in the --episode, or else the first.\n"
    "\n"
    "A file that was cut short plays to its last whole chunk. Damage stops the replay. Commands\n"
    "that the server refuses are listed and the rest still play. The exit code is 1 after damage,\n"
    "or if this server lacks something that the recording needs, such as --allow-shaders.\n"
    "\n"
    "Examples:\n"
    "  renderwire replay run.mcap --to tcp://127.0.0.1:7420\n"
    "  renderwire replay run.mcap --until 120 --speed max\n"
    "  renderwire replay run.mcap --from 2s --until 2.5s --speed 0.1 --loop\n"
    "  renderwire replay run.mcap --world lab --episode 3 --as review\n";

enum { MOST_REFUSALS_LISTED = 20 };

/* ---- Playing ---- */

typedef struct {
    rw_client *client;
    uint64_t refusals, frame;
    bool lacking; /* the server has refused what another would take */
} replaying;

/* Any server refuses the rest, so the recorded run went without them too. */
static bool depends_on_server(rw_status code) {
    return code == RW_ERR_UNKNOWN_COMMAND || code == RW_ERR_LIMIT || code == RW_ERR_DENIED ||
           code == RW_ERR_UNSUPPORTED || code == RW_ERR_RENDERER;
}

static void take_refusals(replaying *seen) {
    rw_errors errors;
    rw_take_errors(seen->client, &errors);
    for (size_t i = 0; i < errors.count; i++) {
        const rw_error *each = &errors.items[i];
        seen->lacking |= depends_on_server(each->code);
        if (seen->refusals++ < MOST_REFUSALS_LISTED)
            cli_fail("%s (%s: %s)", each->message, each->command, rw_status_name(each->code));
    }
    seen->refusals += errors.omitted;
}

/* Looking for errors takes a system call, which is too much for each of many small frames. */
static bool go_on(const rw_replay_progress *progress, void *context) {
    enum { FRAMES_A_LOOK = 32 };
    replaying *seen = context;
    if (progress->frame == seen->frame || progress->frame % FRAMES_A_LOOK == 1) take_refusals(seen);
    seen->frame = progress->frame;
    return !cli_interrupted();
}

static int play(rw_client *client, rw_recording *recording, rw_replay_desc desc) {
    replaying seen = {.client = client};
    desc.progress = go_on;
    desc.context = &seen;
    cli_catch_interruption();
    bool failed = rw_replay(client, recording, &desc);
    rw_error failure = *rw_last_error(client);
    take_refusals(&seen);
    if (seen.refusals)
        cli_fail("the server refused %s", cli_counted(seen.refusals, "command").text);
    if (failed) return cli_fail("%s", failure.message);
    if (cli_interrupted() && !desc.loop)
        return cli_fail("interrupted at frame %" PRIu64, seen.frame);
    return seen.lacking ? CLI_FAILED : 0;
}

static int connect_and_play(const rw_client_desc *link, rw_recording *recording,
                            rw_replay_desc desc) {
    rw_error error;
    rw_client *client = rw_connect(link, &error);
    if (!client) return cli_fail("%s", error.message);
    int status = play(client, recording, desc);
    return rw_disconnect(client, &error) && !status ? cli_fail("%s", error.message) : status;
}

static int replay(const char *path, const rw_client_desc *link, rw_replay_desc desc) {
    wire_error unusable;
    if (!wire_parse_address(link->address, &(wire_address){0}, &unusable))
        return cli_misuse("replay", "%s", unusable.message);
    rw_recording *recording = cli_open_to_play(path);
    if (!recording) return CLI_FAILED;
    int status = connect_and_play(link, recording, desc);
    rw_recording_close(recording);
    return status;
}

/* ---- The command line ---- */

static bool parse_speed(const char *text, rw_replay_desc *desc) {
    desc->flat_out = !strcmp(text, "max");
    bool is_number = cli_parse_reals(text, 1, (double *[]){&desc->speed});
    return desc->flat_out || (is_number && desc->speed > 0);
}

static int take_option(char **argv, int option, rw_client_desc *link, rw_replay_desc *desc) {
    switch (option) {
    case 't': link->address = optarg; break;
    case 'c': link->compress = true; break;
    case 'f': return cli_take_place(argv, "--from", &desc->from);
    case 'u': return cli_take_place(argv, "--until", &desc->until);
    case 's':
        return cli_require(argv, parse_speed(optarg, desc), "--speed", "a number above 0, or max");
    case 'l': desc->loop = true; break;
    case 'w': desc->play.world = optarg; break;
    case 'e': return cli_take_count(argv, "--episode", &desc->play.episode);
    case 'a': desc->play.as_world = optarg; break;
    case 'h': fputs(HELP, stdout); return 0;
    default: return cli_bad_option(argv, option);
    }
    return CLI_KEEP_GOING;
}

int cli_replay(int argc, char **argv) {
    static const struct option OPTIONS[] = {{"to", required_argument, NULL, 't'},
                                            {"from", required_argument, NULL, 'f'},
                                            {"until", required_argument, NULL, 'u'},
                                            {"speed", required_argument, NULL, 's'},
                                            {"loop", no_argument, NULL, 'l'},
                                            {"world", required_argument, NULL, 'w'},
                                            {"episode", required_argument, NULL, 'e'},
                                            {"as", required_argument, NULL, 'a'},
                                            {"compress", no_argument, NULL, 'c'},
                                            {"help", no_argument, NULL, 'h'},
                                            {0}};
    /* Not private, or what it plays would leave with it. It never commits to its own world. */
    rw_client_desc link = {.name = ""};
    rw_replay_desc desc = {0};
    for (int option; (option = cli_next_option(argc, argv, OPTIONS, NULL)) != -1;) {
        int status = take_option(argv, option, &link, &desc);
        if (status != CLI_KEEP_GOING) return status;
    }
    if (optind == argc) return cli_misuse("replay", "give the recording to play");
    if (optind + 1 < argc)
        return cli_misuse("replay",
                          "\"%s\" is a second file; give only one, and the server by --to",
                          argv[optind + 1]);
    return replay(argv[optind], &link, desc);
}
