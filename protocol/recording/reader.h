/* Reads a recording that is finished, cut short or still growing, in memory that does not depend on
 * its length. Call it from one thread at a time. Its errors name the file. */
#pragma once

#include "protocol/recording/entry.h"

typedef struct recording recording;

/* Fails with `unsupported` for a newer format, and `malformed` for what is no recording. */
recording *recording_open(const char *path, wire_error *error);
void recording_close(recording *doomed); /* which may be NULL */

/* ---- What it holds ---- */

/* A frame of a world. It is frame 0 for a jump that the file opens with. */
typedef struct {
    uint64_t frame;
    uint32_t episode;
    double time; /* the world's: see `world_time` */
} recording_moment;

typedef struct {
    const char *name;
    bool private_world;
    uint64_t frames;
    recording_moment first, last; /* so it has `last.episode` episodes */
} recording_world;

enum { RECORDING_MOST_WORLDS_LISTED = 1 << 16 };

typedef struct {
    uint32_t format;
    char library[64]; /* what wrote it */
    uint64_t file_bytes, chunks;
    uint64_t frames, renders;
    uint64_t keyframes; /* complete sets of them; jumps are not counted */
    uint64_t jumps;
    uint64_t first_log_time, last_log_time; /* 0 if it is empty */

    const recording_world *worlds; /* in the order of their first frames */
    size_t world_count;
    bool more_worlds; /* than are listed; the rest can still be played and searched by name */

    bool cut;        /* it was never finished, or has lost its end, or is still being written */
    uint64_t cut_at; /* if so, the offset at which its whole chunks end */
    /* Where damage was seen in opening it, or 0. Only reading every entry finds all damage. */
    uint64_t damaged_at;
} recording_summary;

/* It lasts until the recording is refreshed or closed. */
const recording_summary *recording_summary_of(const recording *of);

/* NULL if none of that name is listed. */
const recording_world *recording_find_world(const recording *in, const char *name);

/* The world that is meant when none is named: the only one, or else "default". */
const char *recording_usual_world(const recording *of);

/* Takes in what has been written since it was opened. Reading goes on from where it was. */
bool recording_refresh(recording *of, wire_error *error);

/* ---- Entries, in order ---- */

typedef enum {
    RECORDING_TO_PLAY,  /* of keyframes, only jumps and those that a seek has just landed on */
    RECORDING_IN_FULL,  /* every entry */
    RECORDING_AS_STORED /* every entry; a keyframe keeps the exts that stand for recalled bins */
} recording_view;

/* All that it points at lasts until the next call of `recording_next`. */
typedef struct {
    recording_entry entry; /* `stamped`; its texts are valid UTF-8, and never NULL */
    wire_span commands;    /* whole scanned notifications, for `wire_next_message` */
    size_t command_count;
} recording_item;

typedef enum {
    RECORDING_ENTRY,
    RECORDING_END,    /* the summary says whether that is a cut */
    RECORDING_DAMAGE, /* the error names the offset and the frames lost; reading can go on after */
    RECORDING_FAILED, /* memory ran out, or the disk failed */
} recording_status;

recording_status recording_next(recording *from, recording_view view, recording_item *item,
                                wire_error *error);

/* ---- Seeking ---- */

/* Goes to the last complete set of keyframes at or before the frame, or failing that to the start,
 * as frame 0 always does. `landed`, if not NULL, gets the count of frames before that place. */
bool recording_seek(recording *in, uint64_t frame, uint64_t *landed, wire_error *error);

/* For looking back from a frame: each call lands about twice as far before it as the last, and in
 * the end on 0. `landed` starts as the frame. */
bool recording_seek_further_back(recording *in, uint64_t frame, uint64_t *landed,
                                 wire_error *error);

/* The rest leave the place of reading, and the last item, as they are. */

/* Where `recording_seek` would land, for deciding whether to play on instead. */
bool recording_landing(recording *in, uint64_t frame, uint64_t *landed, wire_error *error);

/* An episode's first and last frames. Episodes count from 1. Fails with `out_of_range`, and a
 * message for the user, if there is no such world or episode. */
bool recording_find_episode(recording *in, const char *world, uint32_t episode,
                            recording_moment *first, recording_moment *last, wire_error *error);

/* The last frame of the episode at which the world's time is at most `time`, or its first frame if
 * all are later. Fails as above. To go there, seek to that frame. */
bool recording_find_time(recording *in, const char *world, uint32_t episode, double time,
                         recording_moment *found, wire_error *error);
