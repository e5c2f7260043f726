#include "server/net/answer.h"

#include "protocol/describe.h"
#include "protocol/text.h"
#include "server/net/attendance.h"
#include "server/net/lockstep.h"
#include "server/scene/suspension.h"

#include <inttypes.h>

answerer *answerer_create(gpu_renderer *renderer, const server_limits *limits,
                          bool allows_shaders) {
    answerer *made = calloc(1, sizeof *made);
    if (!made) return NULL;
    made->renderer = renderer;
    made->all = scene_create(renderer, limits, allows_shaders);
    if (allows_shaders && renderer->capabilities & GPU_SHADERS)
        made->capabilities |= 1 << WIRE_CAN_SHADERS;
    if (made->all && wire_decoder_init(&made->decoder)) return made;
    scene_destroy(made->all);
    free(made);
    return NULL;
}

void answerer_destroy(answerer *doomed) {
    if (!doomed) return;
    scene_destroy(doomed->all);
    wire_decoder_deinit(&doomed->decoder);
    array_deinit(&doomed->errors.refused);
    array_deinit(&doomed->errors_cutting_in.refused);
    free(doomed);
}

static bool is_request(const job *task) {
    return task->message.type == WIRE_REQUEST;
}

static void succeed(job *task, const void *result) {
    if (is_request(task))
        wire_write_result(&task->reply, task->message.msgid, task->message.command, result);
}

static void refuse(job *task, wire_error *error) {
    /* The bytes of one that has waited for the device or the disk are gone by now. */
    wire_span method = task->unfinished ? wire_text(wire_commands[task->message.command].name)
                                        : task->message.method;
    wire_text_copy(error->command, sizeof error->command, method);
    if (task->from->client && !task->from->is_viewer) scene_note_error(task->from->client, error);
    job_write_error(task, error);
}

static bool pass_on(void *listener, const wire_event *event) {
    return exchange_tell(listener, event);
}

static bool welcome(const answerer *with, job *task, wire_error *error) {
    const gpu_renderer *renderer = with->renderer;
    wire_limits limits = {
        .buffer_bytes = WIRE_GIVEN(WIRE_MAX_BUFFER_BYTES),
        .instances = WIRE_GIVEN(WIRE_MAX_INSTANCES),
        .segments = WIRE_GIVEN(WIRE_MAX_SEGMENTS),
        .texture_side = WIRE_GIVEN(renderer->max_texture_side),
        .image_side = WIRE_GIVEN(renderer->max_image_side),
        .samples = WIRE_GIVEN(renderer->max_samples),
        .lights = WIRE_GIVEN(WIRE_MAX_LIGHTS),
        .bones = WIRE_GIVEN(WIRE_MAX_BONES),
        .morphs = WIRE_GIVEN(WIRE_MAX_MORPHS),
    };
    limits_report(scene_limits(with->all), &limits);
    wire_welcome result = {.version = WIRE_GIVEN(WIRE_VERSION),
                           .server = WIRE_GIVEN(wire_text(RENDERWIRE_VERSION)),
                           .renderer = WIRE_GIVEN(wire_text(renderer->name)),
                           .device = WIRE_GIVEN(wire_text(renderer->device)),
                           .software = WIRE_GIVEN(renderer->in_software),
                           .capabilities = WIRE_GIVEN(with->capabilities),
                           .limits = WIRE_GIVEN(&limits),
                           .shared_memory = task->hello.shared_memory,
                           .compression = task->hello.compression,
                           .view_only = WIRE_GIVEN(task->from->view_only)};
    if (!attendance_begin(with->all, task->from, &task->hello, &result, error)) return false;
    scene_listen(task->from->client, (scene_listener){pass_on, task->from});
    succeed(task, &result);
    return true;
}

/* It takes the last place if there is no other. */
static void add_group_notice(frame_errors *errors, session *member) {
    wire_error notice = {.command = "commit"};
    if (!lockstep_take_notice(member, &notice)) return;
    scene_note_error(member->client, &notice);
    errors->count = MIN(errors->count + 1, WIRE_MAX_FRAME_ERRORS);
    errors->items[errors->count - 1] = notice;
}

/* Returns the frame's number. */
static uint64_t apply_once(job *task, frame_errors *errors) {
    scene_client *client = task->from->client;
    const wire_commit *args = &task->commit;
    errors->count = 0;
    if (commit_is_repeat(client, args)) return scene_latest_commit(client)->frame;
    uint64_t number = scene_commit(client, &task->commands, args, errors);
    if (wire_has(args->sequence))
        *scene_latest_commit(client) = (commit_mark){args->sequence.value, number};
    if (wire_has(args->step)) add_group_notice(errors, task->from);
    return number;
}

static void commit(answerer *with, job *task, frame_errors *errors) {
    uint64_t number = apply_once(task, errors);
    for (size_t i = 0; i < errors->count; i++) {
        with->faults[i] = wire_fault_view(&errors->items[i]);
        if (!is_request(task)) wire_write_error_notification(&task->reply, &errors->items[i]);
    }
    succeed(task, &(wire_committed){.frame = WIRE_GIVEN(number),
                                    .errors = WIRE_GIVEN({with->faults, errors->count})});
}

bool answer_pictures(job *task, uint64_t timeout_ns) {
    const wire_picture *result = exposure_poll(task->picture, timeout_ns);
    if (!result) return false;
    const char *failure = exposure_failure(task->picture);
    if (failure) {
        wire_error error = {0};
        wire_error_set(&error, WIRE_RENDERER, "%s", failure);
        refuse(task, &error);
    } else {
        const wire_stats *stats = result->stats.value;
        task->from->served_ns +=
            (uint64_t)(stats->gpu_ms.value * 1e6); /* the device is shared too */
        task->reply.borrow_from = 1;
        succeed(task, result);
        task->reply.borrow_from = 0;
    }
    task->unfinished = false;
    return true;
}

bool answer_disk(job *task) {
    wire_recording result;
    wire_error error = {0};
    recorder_progress progress = disk_wait_poll(&task->writing, &result, &error);
    if (progress == RECORDER_BUSY) return false;
    if (progress == RECORDER_DONE)
        succeed(task, &result);
    else
        refuse(task, &error);
    disk_wait_release(&task->writing);
    task->unfinished = false;
    return true;
}

static bool control(job *task, const wire_args *args, wire_error *error) {
    scene_client *client = task->from->client;
    wire_command_id command = task->message.command;
    switch (command) {
    case WIRE_RECORD_START:
    case WIRE_RECORD_SYNC:
    case WIRE_RECORD_STOP:
        return task->unfinished =
                   scene_record(scene_acting(client), command, args, &task->writing, error);
    case WIRE_GROUP_JOIN:
        if (!lockstep_join(task->from, &args->group, error)) return false;
        break;
    case WIRE_GROUP_LEAVE:
        if (!lockstep_leave(task->from))
            return wire_fail(error, WIRE_BAD_ARGUMENT, "this client is in no group");
        break;
    case WIRE_GOODBYE: attendance_announce_end(task->from); break;
    case WIRE_CLEAR: {
        wire_cleared result;
        scene_clear(client, &args->clear, &result);
        succeed(task, &result);
        return true;
    }
    case WIRE_SOURCE_REMOVE: scene_remove_sources(client, &args->source); break;
    case WIRE_SOURCE_SELECT:
        if (!scene_select_source(client, &args->source, error)) return false;
        break;
    default:
        if (!scene_interact(client, command, args, error)) return false;
    }
    succeed(task, NULL);
    return true;
}

static bool refuse_as_unread(const answerer *with, size_t bytes, wire_error *error) {
    const uint64_t *most = scene_limits(with->all)->most;
    return wire_fail(error, WIRE_LIMIT,
                     "%zu bytes of replies, over the limit of %" PRIu64
                     " (unread_bytes; serve --max-unread-bytes), have been unread for %" PRIu64
                     " s (unread_seconds; serve --max-unread-seconds)",
                     bytes, most[LIMIT_UNREAD_BYTES], most[LIMIT_UNREAD_SECONDS]);
}

static bool call(answerer *with, const turn *current, wire_error *error) {
    job *task = current->next;
    wire_args args;
    if (!wire_decode_call(&with->decoder, &task->message, &args, error)) return false;
    wire_command_id command = task->message.command;
    if (wire_commands[command].kind == WIRE_KIND_CONTROL) return control(task, &args, error);
    if (!is_request(task) || current->unheard) return true;
    if (current->unread_bytes && wire_commands[command].kind == WIRE_KIND_QUERY)
        return refuse_as_unread(with, current->unread_bytes, error);
    scene_client *asker = scene_acting(task->from->client);
    if (command == WIRE_DESCRIBE) {
        wire_write_description(&task->reply, task->message.msgid);
        return true;
    }
    if (command == WIRE_RENDER) {
        task->picture = scene_render(asker, &args.render, error);
        if (task->picture) scene_note_render(asker, task->message.bytes);
        return task->unfinished = task->picture != NULL;
    }
    const void *result = NULL; /* a scene command takes effect with its frame */
    if (wire_commands[command].kind == WIRE_KIND_QUERY &&
        !scene_query(asker, command, &args, &result, error))
        return false;
    succeed(task, result);
    return true;
}

static bool run(answerer *with, const turn *current, wire_error *error) {
    job *task = current->next;
    if (task->kind == JOB_HELLO) return welcome(with, task, error);
    if (!task->from->client) {
        attendance_explain_absence(task->from, error);
        return false;
    }
    if (task->kind != JOB_COMMIT) return call(with, current, error);
    commit(with, task, current->cuts_in ? &with->errors_cutting_in : &with->errors);
    return true;
}

void answer_job(answerer *with, const turn *current) {
    job *task = current->next;
    wire_error error = {0};
    if (task->kind == JOB_LEAVE)
        attendance_end(task->from);
    else if (task->kind == JOB_REFUSAL)
        refuse(task, &task->error);
    else if (!run(with, current, &error))
        refuse(task, &error);
}
