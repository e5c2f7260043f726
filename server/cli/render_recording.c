/* `renderwire render RECORDING`: a frame, numbered pictures or a video. */
#include "server/cli/cli.h"
#include "server/cli/file_names.h"
#include "server/cli/interruption.h"
#include "server/cli/render_camera.h"
#include "server/cli/render_progress.h"
#include "server/cli/render_sink.h"
#include "server/cli/render_video.h"
#include "server/cli/wording.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

typedef struct {
    render_job *job;
    bool is_still;
    timeline plan;
    recording *request_source; /* the same file, read at another place */
    camera_path *path;
    private_player run;
    film_camera camera;
} filming;

/* These steps print why they fail. */

static bool succeeded(bool done, const wire_error *error) {
    if (!done) cli_fail("%s", error->message);
    return done;
}

/* ---- What to show ---- */

static bool choose_world(filming *film) {
    const recording_summary *summary = recording_summary_of(film->plan.source);
    if (!summary->world_count) return cli_fail("%s has no frames", film->job->input), false;
    const char *wanted = film->job->world;
    if (!wanted) wanted = recording_usual_world(film->plan.source);
    film->plan.world = recording_find_world(film->plan.source, wanted);
    if (film->plan.world) return true;

    cli_phrase names = {""}, quoted;
    for (size_t i = 0; i < summary->world_count; i++) {
        snprintf(quoted.text, sizeof quoted.text, "\"%s\"", summary->worlds[i].name);
        cli_list_add(&names, quoted.text);
    }
    cli_fail("%s has no world \"%s\"; give --world one of %s", film->job->input, wanted,
             names.text);
    return false;
}

/* Looks back through ever longer runs of frames, since playing forwards is the cheap way. */
static bool find_last_shown(filming *film, uint64_t first, uint64_t *last) {
    for (uint64_t end = *last + 1, length = 1; end > first; end -= length, length *= 2) {
        length = MIN(length, end - first);
        bool shown = false;
        for (uint64_t frame = end - length; frame < end; frame++) {
            rw_bounds bounds;
            if (!private_player_measure(&film->run, frame, &bounds)) return false;
            if (bounds.found) shown = true, *last = frame;
        }
        if (shown) return true;
    }
    cli_warn("%s: the world shows nothing in any frame", film->job->input);
    return true;
}

static bool choose_still(filming *film, recording_moment *at) {
    const render_job *job = film->job;
    const timeline *plan = &film->plan;
    uint32_t episode = job->span.episode;
    wire_error error;
    if (job->timed)
        return succeeded(timeline_find_time(plan, MAX(episode, 1), job->time, at, &error), &error);
    recording_moment first = plan->world->first, last = plan->world->last;
    if (job->frame.kind)
        last.frame = job->frame.frame;
    else if ((episode && !succeeded(recording_find_episode(plan->source, plan->world->name, episode,
                                                           &first, &last, &error),
                                    &error)) ||
             !find_last_shown(film, first.frame, &last.frame))
        return false;
    return succeeded(timeline_find_frame(plan, last.frame, at, &error), &error);
}

static bool moment_of(const filming *film, uint64_t picture, recording_moment *at) {
    wire_error error;
    *at = film->camera.survey.moments[0];
    return film->is_still || succeeded(timeline_moment(&film->plan, picture, at, &error), &error);
}

static bool plan_pictures(filming *film) {
    film_survey *survey = &film->camera.survey;
    if (film->is_still) {
        film->plan.picture_count = survey->count = 1;
        return choose_still(film, survey->moments);
    }
    wire_error error;
    if (!succeeded(timeline_plan(&film->plan, &error), &error)) return false;
    uint64_t count = film->plan.picture_count;
    survey->count = MIN(count, COUNT_OF(survey->moments));
    for (size_t i = 0; i < survey->count; i++)
        if (!moment_of(film, i ? i * (count - 1) / (survey->count - 1) : 0, &survey->moments[i]))
            return false;
    return true;
}

/* ---- Drawing ---- */

/* A picture that has been asked for. */
typedef struct {
    rw_ticket ticket;
    uint64_t frame;
} pending_picture;

static bool ask(filming *film, recording_moment at, pending_picture *asked) {
    rw_client *client = film->run.client;
    rw_render_desc desc;
    if (!film_camera_go(&film->camera, at, &desc)) return false;
    *asked = (pending_picture){rw_render_submit(client, &desc), at.frame};
    return asked->ticket.id || private_player_succeeded(&film->run, rw_last_error(client)->code);
}

static bool collect(filming *film, pending_picture asked, const rw_picture **picture) {
    if (!rw_render_wait(film->run.client, asked.ticket, picture))
        return private_player_review_refusals(&film->run);
    return !cli_fail("cannot draw frame %" PRIu64 " of %s: %s", asked.frame, film->job->input,
                     rw_last_error(film->run.client)->message);
}

static bool draw_sample(filming *film, size_t index, const rw_picture **picture) {
    pending_picture asked;
    return ask(film, film->camera.survey.moments[index], &asked) && collect(film, asked, picture);
}

/* A video keeps the size of its first picture, and depth keeps its colours all through a film. */
static bool settle_output(filming *film, sink_desc *out) {
    render_job *job = film->job;
    sink_format format = sink_format_of(job->output);
    const rw_picture *picture;
    if (format == SINK_VIDEO) {
        if (!draw_sample(film, 0, &picture)) return false;
        out->width = job->picture.width = picture->width;
        out->height = job->picture.height = picture->height;
        rw_picture_release(film->run.client, picture);
    }
    if (job->plane != WIRE_PLANE_DEPTH || format == SINK_NPY || job->depths.farthest > 0)
        return true;
    for (size_t i = 0; i < film->camera.survey.count; i++) {
        if (!draw_sample(film, i, &picture)) return false;
        plane_image depths = plane_of_picture(picture, WIRE_PLANE_DEPTH);
        depth_span_include(&out->depths, &depths);
        rw_picture_release(film->run.client, picture);
    }
    return true;
}

/* The next picture is asked for before this one is awaited, so the server is never idle. */
static bool draw_pictures(filming *film, uint64_t begin, uint64_t end, sink *out) {
    progress_bar bar = progress_begin(end - begin);
    pending_picture next = {0};
    bool going = true;
    for (uint64_t i = begin; going && i <= end; i++) {
        pending_picture awaited = next;
        recording_moment at;
        const rw_picture *picture;
        going =
            !cli_interrupted() && (i == end || (moment_of(film, i, &at) && ask(film, at, &next)));
        if (!going || i == begin) continue;
        going = collect(film, awaited, &picture) && sink_add_take(out, i, picture);
        if (going) progress_advance(&bar);
    }
    progress_hide(&bar);
    if (cli_interrupted()) cli_fail("interrupted");
    return going;
}

static png_alpha alpha_of(const render_job *job) {
    if (job->plane != WIRE_PLANE_COLOR) return PNG_OPAQUE;
    return job->picture.background.exact ? PNG_PREMULTIPLIED : PNG_EXACT;
}

/* How many pictures come before a shard. The first ones take what is left over. */
static uint64_t pictures_before(const filming *film, uint64_t shard) {
    uint64_t count = film->plan.picture_count, shards = MAX(film->job->shard_count, 1);
    return count / shards * shard + MIN(shard, count % shards);
}

static bool write_film(filming *film) {
    const render_job *job = film->job;
    sink_desc desc = {job->output, film->run.client, job->plane,
                      job->depths, alpha_of(job),    .fps = job->span.fps};
    if (!settle_output(film, &desc)) return false;
    cli_catch_interruption();
    sink *out = sink_open(&desc);
    uint64_t shard = MAX(job->shard, 1);
    return out && sink_close(out, draw_pictures(film, pictures_before(film, shard - 1),
                                                pictures_before(film, shard), out));
}

/* ---- Setting up ---- */

static bool open_sources(filming *film) {
    const render_job *job = film->job;
    wire_error error;
    if (job->camera_path_file) {
        if (!(film->path = camera_path_load(job->camera_path_file))) return false;
        film->plan.desc.outlasts = true;
        film->plan.desc.held_until = camera_path_end(film->path);
    }
    return succeeded((film->plan.source = recording_open(job->input, &error)) &&
                         (film->request_source = recording_open(job->input, &error)),
                     &error);
}

static bool set_up(filming *film) {
    const render_job *job = film->job;
    if (!open_sources(film) || !choose_world(film)) return false;
    const char *world = film->plan.world->name;
    film->camera = (film_camera){
        job, &film->run, request_finder_create(film->request_source, world), .path = film->path};
    if (!film->camera.requests) return !cli_out_of_memory();
    return private_player_init(&film->run, job->input, &job->server,
                               &(rw_player_desc){.world = world, .into_own_world = true}) &&
           plan_pictures(film) && film_camera_prepare(&film->camera);
}

/* Returns what is wrong with the options taken together, or NULL. */
static const char *find_conflict(const render_job *job, bool is_still) {
    bool is_video = sink_format_of(job->output) == SINK_VIDEO;
    int numbers = name_count_numbers(job->output);
    if (!sink_format_of(job->output)) return "-o must end in .png, .npy, " VIDEO_ENDINGS;
    if (numbers > !is_video) return "-o can have one place for a number, and a video's none";
    if (job->shard && !numbers) return "--shard needs numbered pictures, such as -o out/%05d.png";
    if (job->timed && job->frame.kind) return "give --frame or --time, not both";
    if (!is_still && (job->timed || job->frame.kind))
        return "--frame and --time are for one picture; a film takes --from and --until";
    if (is_still && (job->span.from.kind || job->span.until.kind))
        return "--from and --until are for a video, or numbered pictures such as -o out/%05d.png";
    if (!!job->camera_name + !!job->camera_path_file + job->view.has_position + job->view.given > 1)
        return "give only one of --camera, --camera-path, --position and --view";
    if (job->view.fov_y_degrees > 0 && (job->camera_name || job->camera_path_file))
        return "--fov is for a new camera; --camera and --camera-path bring their own";
    return NULL;
}

int render_recording(render_job *job) {
    filming film = {.job = job,
                    .is_still = sink_format_of(job->output) != SINK_VIDEO &&
                                !name_count_numbers(job->output),
                    .plan.desc = job->span};
    const char *conflict = find_conflict(job, film.is_still);
    if (conflict) return cli_misuse("render", "%s", conflict);

    bool done = set_up(&film) && write_film(&film);
    private_player_deinit(&film.run);
    request_finder_destroy(film.camera.requests);
    camera_path_destroy(film.path);
    timeline_deinit(&film.plan);
    recording_close(film.request_source);
    recording_close(film.plan.source);
    return done ? 0 : CLI_FAILED;
}
