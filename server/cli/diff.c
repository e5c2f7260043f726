/* `renderwire diff`: where two recordings first show different things. */
#include "protocol/text.h"
#include "server/cli/cli.h"
#include "server/cli/input_file.h"
#include "server/cli/offline_scene.h"
#include "server/cli/option_values.h"
#include "server/cli/options.h"
#include "server/cli/wording.h"
#include "server/scene/compare.h"

#include <inttypes.h>
#include <stdio.h>

static const char HELP[] =
    "Usage: renderwire diff A.mcap B.mcap [OPTION]...\n"
    "Plays two recordings side by side, and names the first frame and object that differ. It goes\n"
    "by world, client name and node path, so ids and wall times do not count. It needs no server.\n"
    "\n"
    "      --tolerance N         how far apart two reals may be (1e-6)\n"
    "      --world NAME          only this world's frames, however others' fell between them\n"
    "  -h, --help                print this help\n"
    "\n"
    "It exits with 0 if they agree, 1 if they differ, and 2 if either cannot be read.\n"
    "\n"
    "Examples:\n"
    "  renderwire diff kept.mcap today.mcap\n"
    "  renderwire diff cpu.mcap gpu.mcap --tolerance 0.001 --world arm\n";

typedef struct {
    const char *path;
    recording *file;
    offline_scene *played;
    recording_item next; /* a frame that is yet to be played, unless it has ended */
    bool ended;
    uint64_t frame; /* the latest one played, as its file numbers it */
} track;

typedef struct {
    track tracks[2];
    const char *world;
    double tolerance;
    comparer *comparison;
    ARRAY(char *) touched; /* the worlds that have changed since they were compared */
    bool jumped;
    uint64_t frames;
} diffing;

/* The functions that return an int give CLI_KEEP_GOING, or the status to exit with. */

static int out_of_memory(void) {
    cli_out_of_memory();
    return CLI_NOT_COMPARED;
}

static bool touch(diffing *job, const char *world) {
    array_each(each, &job->touched)
        if (!strcmp(*each, world)) return true;
    char *copied = wire_text_duplicate(wire_text(world));
    if (copied && array_push(&job->touched, copied)) return true;
    free(copied);
    return false;
}

static int play_next(diffing *job, track *on) {
    wire_error error;
    const recording_entry *entry = &on->next.entry;
    if (!touch(job, entry->world)) return out_of_memory();
    job->jumped |= entry->jump;
    if (entry->kind == ENTRY_FRAME) on->frame = entry->frame;
    if (offline_scene_play(on->played, &on->next, &error)) return CLI_KEEP_GOING;
    cli_fail("%s: %s", on->path, error.message);
    return CLI_NOT_COMPARED;
}

/* Plays what comes before the next frame, if `playing`. */
static int approach_frame(diffing *job, track *on, bool playing) {
    int status = CLI_KEEP_GOING;
    while (status == CLI_KEEP_GOING && !on->ended) {
        wire_error error;
        recording_status read = recording_next(on->file, RECORDING_TO_PLAY, &on->next, &error);
        on->ended = read == RECORDING_END;
        if (on->ended) break;
        if (read != RECORDING_ENTRY) return cli_fail("%s", error.message), CLI_NOT_COMPARED;
        const recording_entry *entry = &on->next.entry;
        if (entry->kind == ENTRY_RENDER || (job->world && strcmp(entry->world, job->world) != 0))
            continue;
        if (entry->kind == ENTRY_FRAME) break;
        if (playing) status = play_next(job, on);
    }
    return status;
}

static void print_difference(const diffing *job, const char *world, const scene_difference *found) {
    const track *tracks = job->tracks;
    printf("frame %" PRIu64, tracks[0].frame);
    if (tracks[1].frame != tracks[0].frame) printf(" (%" PRIu64 " of the second)", tracks[1].frame);
    printf(" differs in world \"%s\"", cli_printable(world).text);
    if (*found->object) printf(", client \"%s\", node \"%s\"", found->client, found->object);
    printf(": %s\n", found->field);
    for (int i = 0; i < 2; i++)
        printf("  %s: %s\n", cli_printable(tracks[i].path).text, found->values[i]);
}

static int compare_touched(diffing *job) {
    job->jumped = false;
    for (; job->touched.count; job->touched.count--) {
        char *world = array_last(&job->touched);
        scene_difference found;
        scene_verdict verdict = comparer_run(job->comparison, world, &found);
        if (verdict == SCENES_OUT_OF_MEMORY) return out_of_memory();
        if (verdict == SCENES_DIFFER) return print_difference(job, world, &found), CLI_DIFFERENT;
        free(world);
    }
    return CLI_KEEP_GOING;
}

static int compare_lengths(diffing *job) {
    track *tracks = job->tracks, *longer = &tracks[tracks[0].ended];
    uint64_t first_extra = longer->next.entry.frame, extra = 0;
    for (; !longer->ended; extra++)
        if (approach_frame(job, longer, false) == CLI_NOT_COMPARED) return CLI_NOT_COMPARED;
    if (!extra && job->frames == 1) return puts("the same in their one frame"), 0;
    if (!extra) return printf("the same in all %" PRIu64 " frames\n", job->frames), 0;
    printf("frame %" PRIu64 " is in only one, and those before it agree: frames\n", first_extra);
    for (int i = 0; i < 2; i++)
        printf("  %s: %" PRIu64 "\n", cli_printable(tracks[i].path).text,
               job->frames + (&tracks[i] == longer ? extra : 0));
    return CLI_DIFFERENT;
}

static int compare_frames(diffing *job) {
    track *tracks = job->tracks;
    int status = CLI_KEEP_GOING;
    for (;; job->frames++) {
        for (int i = 0; i < 2 && status == CLI_KEEP_GOING; i++)
            status = approach_frame(job, &tracks[i], true);
        /* Removals show in the frame that follows them, as do jumps, but for the first and last. */
        bool last = tracks[0].ended || tracks[1].ended;
        if (status == CLI_KEEP_GOING && job->jumped && (last || !job->frames))
            status = compare_touched(job);
        if (status != CLI_KEEP_GOING) return status;
        if (last) return compare_lengths(job);
        for (int i = 0; i < 2 && status == CLI_KEEP_GOING; i++) status = play_next(job, &tracks[i]);
        if (status == CLI_KEEP_GOING) status = compare_touched(job);
    }
}

static bool may_hold(const recording *file, const char *world) {
    return !world || recording_find_world(file, world) || recording_summary_of(file)->more_worlds;
}

static int open_tracks(diffing *job) {
    track *tracks = job->tracks;
    for (int i = 0; i < 2; i++) {
        tracks[i].file = cli_open_recording(tracks[i].path);
        if (!tracks[i].file) return CLI_NOT_COMPARED;
        tracks[i].played = offline_scene_create();
        if (!tracks[i].played) return out_of_memory();
    }
    if (!may_hold(tracks[0].file, job->world) && !may_hold(tracks[1].file, job->world))
        return cli_misuse("diff", "neither recording has a world \"%s\"", job->world);
    job->comparison = comparer_create(tracks[0].played->all, tracks[1].played->all, job->tolerance);
    return job->comparison ? CLI_KEEP_GOING : out_of_memory();
}

static void close_track(track *done) {
    const offline_scene *played = done->played;
    if (played && played->refused_in_frame)
        cli_warn("%s has refused commands, which change nothing; the first is in frame %" PRIu64
                 ": %s: %s",
                 done->path, played->refused_in_frame, played->refusal.command,
                 played->refusal.message);
    offline_scene_destroy(done->played);
    recording_close(done->file);
}

static int parse_arguments(int argc, char **argv, diffing *job) {
    static const struct option OPTIONS[] = {{"tolerance", required_argument, NULL, 't'},
                                            {"world", required_argument, NULL, 'w'},
                                            {"help", no_argument, NULL, 'h'},
                                            {0}};
    for (int option; (option = cli_next_option(argc, argv, OPTIONS, NULL)) != -1;) {
        int status = CLI_KEEP_GOING;
        switch (option) {
        case 't': status = cli_take_tolerance(argv, "--tolerance", &job->tolerance); break;
        case 'w': job->world = optarg; break;
        case 'h': fputs(HELP, stdout); return 0;
        default: status = cli_bad_option(argv, option);
        }
        if (status != CLI_KEEP_GOING) return status;
    }
    if (argc - optind != 2) return cli_misuse("diff", "name two recordings");
    for (int i = 0; i < 2; i++) job->tracks[i].path = argv[optind + i];
    return CLI_KEEP_GOING;
}

int cli_diff(int argc, char **argv) {
    diffing job = {.tolerance = 1e-6};
    int status = parse_arguments(argc, argv, &job);
    if (status == CLI_KEEP_GOING) status = open_tracks(&job);
    if (status == CLI_KEEP_GOING) status = compare_frames(&job);
    if (cli_flush()) status = CLI_NOT_COMPARED;
    comparer_destroy(job.comparison);
    for (int i = 0; i < 2; i++) close_track(&job.tracks[i]);
    array_each(world, &job.touched) free(*world);
    array_deinit(&job.touched);
    return status;
}
