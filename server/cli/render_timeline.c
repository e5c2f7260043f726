#include "server/cli/render_timeline.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

static const double MOST_PICTURES = 1e12;

static double step_of(const timeline *film) {
    return film->desc.speed / film->desc.fps;
}

/* A clock that adds up 1/30 drifts from k/30 by rounding, which must not cost a picture its frame.
 */
static double slack_of(const timeline *film) {
    return fmin(1e-6, step_of(film) / 1000);
}

/* Reads on to the world's next frame or jump. At the end, `found` is beyond every frame. */
static bool next_moment(const timeline *film, recording_moment *found, wire_error *error) {
    recording_item item;
    recording_status status;
    while ((status = recording_next(film->source, RECORDING_AS_STORED, &item, error)) ==
           RECORDING_ENTRY) {
        const recording_entry *entry = &item.entry;
        if ((entry->kind != ENTRY_FRAME && entry->kind != ENTRY_KEYFRAME) ||
            strcmp(entry->world, film->world->name) != 0)
            continue;
        *found = (recording_moment){entry->frame, entry->episode, entry->world_time};
        if (entry->kind == ENTRY_FRAME || entry->jump) return true;
    }
    *found = (recording_moment){.frame = UINT64_MAX};
    return status == RECORDING_END;
}

/* It is the world's first if there is none so early. */
static bool moment_at(const timeline *film, uint64_t frame, recording_moment *found,
                      wire_error *error) {
    *found = frame < film->world->last.frame ? film->world->first : film->world->last;
    if (frame <= found->frame || frame >= film->world->last.frame) return true;
    /* Keyframes lie after their frame, and the world may have had none for a while. */
    for (uint64_t landed = frame; found->frame == film->world->first.frame && landed;) {
        if (!recording_seek_further_back(film->source, frame, &landed, error)) return false;
        recording_moment next = *found;
        while (next.frame < frame) {
            if (!next_moment(film, &next, error)) return false;
            if (next.frame <= frame) *found = next;
        }
    }
    return true;
}

bool timeline_find_frame(const timeline *film, uint64_t frame, recording_moment *found,
                         wire_error *error) {
    recording_moment first = film->world->first, last = film->world->last;
    uint32_t episode = film->desc.episode;
    if (episode &&
        !recording_find_episode(film->source, film->world->name, episode, &first, &last, error))
        return false;
    if (!episode) last.frame = recording_summary_of(film->source)->frames;
    if (frame < first.frame || frame > last.frame)
        return wire_fail(error, WIRE_OUT_OF_RANGE,
                         "there is no frame %" PRIu64 "; those of %s are %" PRIu64 " to %" PRIu64,
                         frame, episode ? "that episode" : "the world", first.frame, last.frame);
    return moment_at(film, frame, found, error);
}

bool timeline_find_time(const timeline *film, uint32_t episode, double time,
                        recording_moment *found, wire_error *error) {
    if (!recording_find_time(film->source, film->world->name, episode, time + slack_of(film), found,
                             error))
        return false;
    found->time = time;
    return true;
}

/* ---- Planning ---- */

static bool is_alone(const timeline *film) {
    return recording_summary_of(film->source)->frames == film->world->frames;
}

static bool list_frames(timeline *film, timeline_stretch *stretch, wire_error *error) {
    stretch->frames = stretch->last.frame - stretch->first.frame + 1;
    if (is_alone(film)) return true;
    stretch->first_listed = film->listed_frames.count;
    if (!recording_seek(film->source, stretch->first.frame, NULL, error)) return false;
    for (recording_moment next = stretch->first; next.frame <= stretch->last.frame;) {
        if (!array_push(&film->listed_frames, next.frame)) return wire_out_of_memory(error);
        while (next.frame <= array_last(&film->listed_frames))
            if (!next_moment(film, &next, error)) return false;
    }
    stretch->frames = film->listed_frames.count - stretch->first_listed;
    return true;
}

/* Narrows it to the frames that --from and --until name. It may end up with its last before its
 * first. */
static bool keep_within_frames(const timeline *film, timeline_stretch *stretch, wire_error *error) {
    rw_mark from = film->desc.from, until = film->desc.until;
    if (from.kind == RW_MARK_FRAME && from.frame > stretch->last.frame)
        stretch->first.frame = UINT64_MAX;
    else if (from.kind == RW_MARK_FRAME && from.frame > stretch->first.frame &&
             !moment_at(film, from.frame, &stretch->first, error))
        return false;
    if (until.kind != RW_MARK_FRAME || until.frame >= stretch->last.frame) return true;
    if (until.frame >= stretch->first.frame)
        return moment_at(film, until.frame, &stretch->last, error);
    stretch->first.frame = UINT64_MAX;
    return true;
}

static double end_of(const timeline *film, const timeline_stretch *stretch) {
    const timeline_desc *desc = &film->desc;
    double end = stretch->frames ? stretch->first.time + (stretch->frames - 1) / desc->fps
                                 : stretch->last.time;
    if (desc->until.kind == RW_MARK_TIME)
        return desc->outlasts ? desc->until.time : fmin(end, desc->until.time);
    return desc->outlasts && !desc->until.kind ? fmax(end, desc->held_until) : end;
}

static bool plan_episode(timeline *film, uint32_t episode, wire_error *error) {
    timeline_stretch stretch = {.first_picture = film->picture_count};
    if (!recording_find_episode(film->source, film->world->name, episode, &stretch.first,
                                &stretch.last, error))
        return false;
    bool clock_moves = stretch.last.time > stretch.first.time;
    if (!keep_within_frames(film, &stretch, error)) return false;
    if (stretch.first.frame > stretch.last.frame) return true;
    if (!clock_moves && !list_frames(film, &stretch, error)) return false;

    rw_mark from = film->desc.from;
    stretch.start = fmax(stretch.first.time, from.kind == RW_MARK_TIME ? from.time : -INFINITY);
    double steps = floor((end_of(film, &stretch) - stretch.start + slack_of(film)) / step_of(film));
    if (steps < 0) return true;
    if (!(steps < MOST_PICTURES))
        return wire_fail(error, WIRE_LIMIT, "that would be %g pictures; raise --speed", steps);
    stretch.count = (uint64_t)steps + 1;
    film->picture_count += stretch.count;
    return array_push(&film->stretches, stretch) || wire_out_of_memory(error);
}

bool timeline_plan(timeline *film, wire_error *error) {
    const recording_world *world = film->world;
    uint32_t only = film->desc.episode;
    for (uint64_t episode = only ? only : world->first.episode;
         episode <= (only ? only : world->last.episode); episode++)
        if (!plan_episode(film, episode, error)) return false;
    return film->picture_count ||
           wire_fail(error, WIRE_OUT_OF_RANGE,
                     "nothing lies between --from and --until; the world runs from frame %" PRIu64
                     " at %gs to frame %" PRIu64 " at %gs",
                     world->first.frame, world->first.time, world->last.frame, world->last.time);
}

void timeline_deinit(timeline *film) {
    array_deinit(&film->stretches);
    array_deinit(&film->listed_frames);
}

/* ---- Sampling ---- */

static int compare_with_stretch(const void *key, const void *item) {
    uint64_t picture = *(const uint64_t *)key;
    const timeline_stretch *stretch = item;
    return picture < stretch->first_picture ? -1
                                            : picture - stretch->first_picture >= stretch->count;
}

bool timeline_moment(const timeline *film, uint64_t picture, recording_moment *found,
                     wire_error *error) {
    const timeline_stretch *stretch =
        bsearch(&picture, film->stretches.items, film->stretches.count, sizeof *stretch,
                compare_with_stretch);
    double time = stretch->start + (picture - stretch->first_picture) * step_of(film);
    if (!stretch->frames) {
        if (!timeline_find_time(film, stretch->first.episode, time, found, error)) return false;
        found->frame = MIN(found->frame, stretch->last.frame);
        return true;
    }
    size_t index =
        fmin((time - stretch->first.time + slack_of(film)) * film->desc.fps, stretch->frames - 1);
    *found = (recording_moment){is_alone(film)
                                    ? stretch->first.frame + index
                                    : film->listed_frames.items[stretch->first_listed + index],
                                stretch->first.episode, time};
    return true;
}
