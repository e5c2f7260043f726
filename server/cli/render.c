/* `renderwire render`: reads the command line, for a model or for a recording. */
#include "server/cli/cli.h"
#include "server/cli/input_file.h"
#include "server/cli/option_values.h"
#include "server/cli/options.h"
#include "server/cli/render_job.h"

#ifdef RENDERWIRE_IMPORT
#include "server/cli/model_options.h"
#else
#define MODEL_OPTIONS_HELP "\nThis build reads no models.\n"
#endif

#include <ctype.h>
#include <stdio.h>
#include <string.h>

static const char HELP[] =
    "Usage: renderwire render MODEL -o OUT.png [OPTION]...\n"
    "       renderwire render RECORDING -o OUT [OPTION]...\n"
    "Draws a model, framed and lit automatically, or films a recording. It needs no server and no\n"
    "display.\n"
    "\n"
    "  -o, --output FILE         a PNG. For a recording also .npy; numbered pictures, such as\n"
    "                            out/%05d.png; or, with ffmpeg, .mp4, .mov, .webm, .mkv or .gif\n"
    "      --size WxH            in pixels (a model: 1024x768; else as recorded, or 640x480)\n"
    "      --samples N           to a pixel, for smooth edges (a model: 4; else as recorded, or "
    "1)\n"
    "      --background COLOR    transparent, black, white, or hexadecimal RRGGBB or RRGGBBAA\n"
    "                            (a model: 20242c; else as recorded, or black)\n"
    "      --view SIDE           front, back, left, right, top, bottom, or AZIMUTH,ELEVATION in\n"
    "                            degrees from the front (default about 36,25)\n"
    "      --position X,Y,Z      where a new camera stands\n"
    "      --target X,Y,Z        where it looks (default: at the middle of the scene)\n"
    "      --fov DEGREES         the vertical field of view of a new or a framing camera\n"
    "      --time SECONDS        how far into a model's animation, or a recording's "
    "episode\n" PRIVATE_SERVER_HELP "  -h, --help                print this help\n";

static const char RECORDING_HELP[] =
    "\n"
    "Filming a recording:\n"
    "      --frame N             one picture of this frame (default: the last that shows "
    "anything)\n"
    "      --world NAME          the one to film (default: the only one, or else \"default\")\n"
    "      --episode N           from 1 (default: each in turn, or with --time the first)\n"
    "      --from PLACE          a film's start: a frame, such as 120, or a time, such as 2.5s\n"
    "      --until PLACE         its end\n"
    "      --fps N               pictures to a second of film (default 30)\n"
    "      --speed N             simulation seconds to a second of film (default 1)\n"
    "      --shard I/N           write only part I, from 1 to N, of the numbered pictures\n"
    "      --plane color|depth|label|instance|normal\n"
    "                            what to draw. A .npy file holds the exact values; the other\n"
    "                            formats show them in colours\n"
    "      --depth-range A,B     the depths at the ends of those colours (default: measured)\n"
    "      --camera PATH         a camera in the recording (default: that of its `render`\n"
    "                            requests, or else one that frames the whole film)\n"
    "      --camera-path FILE    a moving camera, as JSON: {\"keys\": [{\"time\": 0, "
    "\"position\":\n"
    "                            [9, 0, 2], \"target\": [0, 0, 0], \"fov_y_degrees\": 45}, ...]}\n"
    "\n"
    "Posing a model:\n"
    "      --animation NAME      play this one, the one at this index, or all\n"
    "      --joint NAME=VALUE    in radians or metres, or such as 90deg; may be "
    "repeated\n" MODEL_OPTIONS_HELP "\n"
    "Examples:\n"
    "  renderwire render fox.glb -o fox.png --animation Run --time 0.4\n"
    "  renderwire render run.mcap -o run.mp4 --size 1920x1080 --samples 4 --speed 0.25\n"
    "  renderwire render run.mcap -o depth.npy --plane depth --time 2.5 --camera robot/head\n"
    "  renderwire render run.mcap -o out/%05d.png --shard 1/4\n";

/* ---- Values ---- */

static bool parse_pair(const char *text, uint32_t *first, char between, uint32_t *second) {
    text = cli_parse_count(text, first);
    if (!text || tolower((unsigned char)*text) != between) return false;
    text = cli_parse_count(text + 1, second);
    return text && !*text;
}

/* The result is premultiplied, so that smooth edges against it are too. */
static bool parse_background(const char *text, rw_color *color) {
    static const char *const named[][2] = {
        {"transparent", "00000000"}, {"black", "000000"}, {"white", "ffffff"}};
    for (size_t i = 0; i < COUNT_OF(named); i++)
        if (!strcmp(text, named[i][0])) text = named[i][1];
    text += *text == '#';
    size_t digits = strspn(text, "0123456789abcdefABCDEF");
    if (text[digits] || (digits != 6 && digits != 8)) return false;

    uint32_t rgba = strtoul(text, NULL, 16);
    if (digits == 6) rgba = rgba << 8 | 0xFF;
    float alpha = (rgba & 0xFF) / 255.0f, scale = alpha / 255;
    *color = rw_rgba((rgba >> 24) * scale, (rgba >> 16 & 0xFF) * scale, (rgba >> 8 & 0xFF) * scale,
                     alpha);
    return true;
}

/* ---- Options ---- */

/* These return CLI_KEEP_GOING, or the status to exit with. */

static int take_rate(char **argv, const char *option, double *rate) {
    return cli_require(argv, cli_parse_reals(optarg, 1, &rate) && *rate >= 1e-9 && *rate <= 1e9,
                       option, "a number above 0, and at most 1e9");
}

static int take_point(char **argv, const char *option, rw_vec3 *point, bool *given) {
    *given = cli_parse_reals(optarg, 3, (double *[]){&point->x, &point->y, &point->z});
    return cli_require(argv, *given, option, "X,Y,Z, such as 4,-2.5,1");
}

static int take_plane(char **argv, wire_plane *plane) {
    int chosen = 0, status = cli_choose(argv[0], "--plane", optarg, wire_plane_names, &chosen);
    *plane = chosen;
    return status;
}

static int take_recording_option(char **argv, int option, render_job *job) {
    depth_span *depths = &job->depths;
    switch (option) {
    case 'W': job->world = optarg; return CLI_KEEP_GOING;
    case 'C': job->camera_name = optarg; return CLI_KEEP_GOING;
    case 'K': job->camera_path_file = optarg; return CLI_KEEP_GOING;
    case 'E': return cli_take_count(argv, "--episode", &job->span.episode);
    case 'A': return cli_take_place(argv, "--from", &job->span.from);
    case 'U': return cli_take_place(argv, "--until", &job->span.until);
    case 'R': return take_rate(argv, "--fps", &job->span.fps);
    case 'X': return take_rate(argv, "--speed", &job->span.speed);
    case 'N':
        return cli_require(argv,
                           cli_parse_place(optarg, &job->frame) && job->frame.kind == RW_MARK_FRAME,
                           "--frame", "a whole number");
    case 'S':
        return cli_require(argv,
                           parse_pair(optarg, &job->shard, '/', &job->shard_count) &&
                               job->shard <= job->shard_count,
                           "--shard", "I/N, with I from 1 to N");
    case 'L': return take_plane(argv, &job->plane);
    default:
        return cli_require(
            argv,
            cli_parse_reals(optarg, 2, (double *[]){&depths->nearest, &depths->farthest}) &&
                depths->nearest > 0 && depths->farthest > depths->nearest,
            "--depth-range", "NEAR,FAR in metres, rising from above 0");
    }
}

static int take_model_option(char **argv, int option, render_job *job) {
#ifdef RENDERWIRE_IMPORT
    if (option == 'a') return job->pose.animation = optarg, CLI_KEEP_GOING;
    if (option != 'j') return model_option_parse(argv, option, job->model);
    joint_setting setting;
    int status = cli_require(argv, render_pose_parse_joint(optarg, &setting), "--joint",
                             "NAME=VALUE, such as elbow=0.5 or elbow=30deg");
    if (status != CLI_KEEP_GOING || array_push(&job->pose.joints, setting)) return status;
    return cli_out_of_memory();
#else
    (void)job;
    return cli_bad_option(argv, option);
#endif
}

/* The latest options given that suit only one kind of file. */
typedef struct {
    const char *model, *recording;
} particular_options;

static int take_option(char **argv, int option, const char *name, render_job *job,
                       particular_options *seen) {
    if (private_server_has_option(option))
        return private_server_take_option(argv, option, &job->server);
    if (option >= 'A' && option <= 'Z')
        return seen->recording = name, take_recording_option(argv, option, job);
    render_view *view = &job->view;
    double *fov = &view->fov_y_degrees;
    switch (option) {
    case 'o': job->output = optarg; return CLI_KEEP_GOING;
    case 'n': return cli_take_count(argv, "--samples", &job->picture.samples);
    case 's':
        return cli_require(argv, parse_pair(optarg, &job->picture.width, 'x', &job->picture.height),
                           "--size", "WIDTHxHEIGHT, such as 800x600");
    case 'b':
        return cli_require(argv, parse_background(optarg, &job->picture.background), "--background",
                           "transparent, black, white, RRGGBB or RRGGBBAA");
    case 'v':
        return cli_require(argv, render_view_parse(optarg, view), "--view",
                           "front, back, left, right, top, bottom, or AZIMUTH,ELEVATION in "
                           "degrees, with an elevation within 90");
    case 'p': return take_point(argv, "--position", &view->position, &view->has_position);
    case 'g': return take_point(argv, "--target", &view->target, &view->has_target);
    case 'f':
        return cli_require(argv, cli_parse_reals(optarg, 1, &fov) && *fov > 0 && *fov < 180,
                           "--fov", "between 0 and 180 degrees");
    case 't':
        job->timed = cli_parse_reals(optarg, 1, (double *[]){&job->time});
        return cli_require(argv, job->timed, "--time", "a number of seconds");
    case 'h': fputs(HELP, stdout), fputs(RECORDING_HELP, stdout); return 0;
    default: return seen->model = name, take_model_option(argv, option, job);
    }
}

/* Capitals stand for those that suit only recordings. */
static const struct option OPTIONS[] = {
    {"output", required_argument, NULL, 'o'},
    {"size", required_argument, NULL, 's'},
    {"samples", required_argument, NULL, 'n'},
    {"background", required_argument, NULL, 'b'},
    {"view", required_argument, NULL, 'v'},
    {"position", required_argument, NULL, 'p'},
    {"target", required_argument, NULL, 'g'},
    {"fov", required_argument, NULL, 'f'},
    {"time", required_argument, NULL, 't'},
    {"help", no_argument, NULL, 'h'},
    PRIVATE_SERVER_OPTIONS,
    {"frame", required_argument, NULL, 'N'},
    {"world", required_argument, NULL, 'W'},
    {"episode", required_argument, NULL, 'E'},
    {"from", required_argument, NULL, 'A'},
    {"until", required_argument, NULL, 'U'},
    {"fps", required_argument, NULL, 'R'},
    {"speed", required_argument, NULL, 'X'},
    {"shard", required_argument, NULL, 'S'},
    {"plane", required_argument, NULL, 'L'},
    {"depth-range", required_argument, NULL, 'Z'},
    {"camera", required_argument, NULL, 'C'},
    {"camera-path", required_argument, NULL, 'K'},
#ifdef RENDERWIRE_IMPORT
    {"animation", required_argument, NULL, 'a'},
    {"joint", required_argument, NULL, 'j'},
    MODEL_OPTIONS,
#endif
    {0},
};

static int take_arguments(int argc, char **argv, render_job *job, particular_options *seen) {
    for (int option, row = 0; (option = cli_next_option(argc, argv, OPTIONS, &row)) != -1;) {
        int status = take_option(argv, option, OPTIONS[row].name, job, seen);
        if (status != CLI_KEEP_GOING) return status;
    }
    int status = cli_take_input(argc, argv, INPUT_EITHER, &job->input);
    if (status != CLI_KEEP_GOING) return status;
    if (job->view.has_target && !job->view.has_position)
        return cli_misuse("render", "--target needs --position");
    return job->output ? CLI_KEEP_GOING
                       : cli_misuse("render", "name the picture to write, with -o OUT.png");
}

static int render(render_job *job, particular_options seen) {
    if (cli_same_file(job->input, job->output))
        return cli_misuse("render", "-o would overwrite %s itself", job->input);
    if (cli_is_recording(job->input))
        return seen.model ? cli_misuse("render", "--%s is for models, and %s is a recording",
                                       seen.model, job->input)
                          : render_recording(job);
#ifdef RENDERWIRE_IMPORT
    return seen.recording ? cli_misuse("render", "--%s is for recordings, and %s is not one",
                                       seen.recording, job->input)
                          : render_model(job);
#else
    return render_recording(job); /* which says what is wrong with the file */
#endif
}

int cli_render(int argc, char **argv) {
    render_job job = {.span = {.fps = 30, .speed = 1}};
#ifdef RENDERWIRE_IMPORT
    job.model = &(rw_model_desc){0};
#endif
    particular_options seen = {0};
    int status = take_arguments(argc, argv, &job, &seen);
    if (status == CLI_KEEP_GOING) status = render(&job, seen);
    array_deinit(&job.pose.joints);
    return status;
}
