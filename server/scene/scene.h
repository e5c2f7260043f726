/* Everything that clients have made, in all worlds. It knows no socket, and is used from one
 * thread. The server drives it through this header, suspension.h, interlude.h and census.h. */
#pragma once

#include "protocol/recording/recorder.h"
#include "renderer/renderer.h"
#include "server/limits.h"
#include "server/scene/frame.h"

typedef struct scene scene;
typedef struct scene_client scene_client;
typedef struct exposure exposure;
typedef struct open_recording open_recording;

/* NULL if memory ran out. */
scene *scene_create(gpu_renderer *renderer, const server_limits *limits, bool allows_shaders);
void scene_destroy(scene *all);
/* Those that are in force. */
const server_limits *scene_limits(const scene *all);
/* Has what is received into this pool, which must outlive the scene, count towards its memory. */
void scene_count_blocks(scene *all, block_pool *blocks);

/* NULL if memory ran out. */
scene_client *scene_join(scene *all, const wire_hello *hello);
/* The client's objects stay or go, as its `hello` asked. */
void scene_leave(scene_client *client);

typedef struct {
    uint32_t number;
    const char *name, *world; /* the world is NULL if it is private */
} client_identity;

client_identity scene_identify(const scene_client *client);

/* `clear` */
void scene_clear(scene_client *asker, const wire_clear *args, wire_cleared *result);

/* `source.select` and `source.remove`. */
bool scene_select_source(scene_client *client, const wire_source *args, wire_error *error);
void scene_remove_sources(scene_client *client, const wire_source *args);
/* The source that it has selected, or else itself: the one to query and to render for. */
scene_client *scene_acting(scene_client *client);

/* Applies a frame as the acting client's, less the commands that `errors` reports. Returns the
 * world's count of commits. The caller frees `errors->refused` in the end. */
uint64_t scene_commit(scene_client *sender, const frame *commands, const wire_commit *commit,
                      frame_errors *errors);

/* Answers a query other than `render`. `result` points at the command's result, which lasts until
 * the next query, or is NULL for nil. */
bool scene_query(scene_client *client, wire_command_id command, const wire_args *args,
                 const void **result, wire_error *error);

/* Submits the client's world to the renderer, once for each view. NULL on failure. */
exposure *scene_render(scene_client *client, const wire_render *request, wire_error *error);

/* Waits about this long for the pictures. Once they are finished it returns the result, which
 * lasts until the exposure is released, and must not be called again. */
const wire_picture *exposure_poll(exposure *of, uint64_t timeout_ns);
/* Why a finished one is no good after all, or NULL. */
const char *exposure_failure(const exposure *of);
/* The memory that it holds, in bytes. */
size_t exposure_size(const exposure *of);
void exposure_release(exposure *done);

/* Frees memory that is only being kept for reuse, the renderer's too. */
void scene_trim(scene *all);

/* ---- Watching ---- */

typedef struct {
    /* False if the event had to be dropped. */
    bool (*tell)(void *context, const wire_event *event);
    void *context;
} scene_listener;

/* Where the client's events go, until it leaves. */
void scene_listen(scene_client *client, scene_listener listener);

/* `subscribe`, `control.declare`, `control.remove` and `event`. */
bool scene_interact(scene_client *client, wire_command_id command, const wire_args *args,
                    wire_error *error);

/* Keeps an error that the client has been sent, for `overview`. A commit keeps its own. */
void scene_note_error(scene_client *client, const wire_error *error);

/* ---- Recording ---- */

/* Its texts must outlive the scene. */
typedef struct {
    const char *path;   /* of the recording of all worlds, or NULL */
    const char *folder; /* for `record.start`, or NULL */
    bool overwrites;
} recording_options;

/* Comes before any client. */
bool scene_set_up_recording(scene *all, const recording_options *options, wire_error *error);
/* Finishes every file. False if the recording of all worlds is not complete. */
bool scene_end_recording(scene *all, wire_error *error);

/* False while a recording of the client's world needs time to catch up. */
bool scene_may_commit(scene_client *client);

/* Records a `render` message that has been accepted. */
void scene_note_render(scene_client *client, wire_span request);

typedef struct {
    size_t count;
    open_recording *recordings[2];
    uint64_t tickets[2];
} disk_wait;

/* Begins `record.start`, `record.sync` or `record.stop`. If that succeeds, `wait` is polled for the
 * answer, and must be released. The result lasts until then. */
bool scene_record(scene_client *client, wire_command_id command, const wire_args *args,
                  disk_wait *wait, wire_error *error);
recorder_progress disk_wait_poll(const disk_wait *wait, wire_recording *result, wire_error *error);
void disk_wait_release(disk_wait *wait);

/* For a tool that plays one recording into a scene of its own and writes another. The first makes
 * keyframes number clients by their ids as sources. The others write those of all worlds, or a
 * jump to the state of one. */
void scene_number_by_source(scene *all);
void scene_write_keyframes(scene *all, recorder *target);
void scene_write_jump(scene_client *member, recorder *target);
/* One for each world. If the `next` entry begins an episode, its world's jump takes its time, so
 * that the two can be of one episode. */
void scene_write_jumps(scene *all, recorder *target, const recording_entry *next);
/* Has its world recorded as private, and end with its last client, although it has a name. */
void scene_stand_for_private(scene_client *member);
/* What a recording keeps of the frame just committed, until the next. False if memory ran out. */
bool scene_list_accepted(scene *all, const frame *commands, frame_errors *errors,
                         const wire_span **runs, size_t *run_count);
