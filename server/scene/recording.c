#include "server/scene/recording.h"

#include "protocol/text.h"
#include "server/log.h"

#include <stdio.h>
#include <string.h>

enum { MOST_NAME_BYTES = 200 };

static void close_recording(resource *base) {
    wire_error reported_already;
    if (((open_recording *)base)->out)
        recorder_close(((open_recording *)base)->out, &reported_already);
}

static void report_failure(const wire_error *error, void *context) {
    (void)context;
    log_event(LOG_ERROR, "RECORDING STOPPED", {"error", .text = error->message});
}

static open_recording *create_recording(const char *path, const char *name, bool overwrites,
                                        wire_error *error) {
    open_recording *made = resource_create(sizeof *made + strlen(name) + 1, NULL, close_recording);
    if (!made) return (void)wire_out_of_memory(error), NULL;
    memcpy(made->name, name, strlen(name) + 1);
    made->out =
        recorder_open(&(recorder_desc){path, overwrites, .on_failure = report_failure}, error);
    if (made->out) return made;
    resource_release(&made->base);
    return NULL;
}

static bool has_failed(const open_recording *of) {
    wire_error cause;
    return recorder_poll(of->out, 0, &cause) == RECORDER_FAILED;
}

world_recordings recordings_of(const scene *all, const world *home) {
    world_recordings found = {0};
    if (all->whole_recording) found.items[found.count++] = all->whole_recording;
    if (home->own_recording) found.items[found.count++] = home->own_recording;
    return found;
}

bool scene_set_up_recording(scene *all, const recording_options *options, wire_error *error) {
    all->recording = *options;
    if (options->path)
        all->whole_recording = create_recording(options->path, "", options->overwrites, error);
    return all->whole_recording || !options->path;
}

/* A stopped one is kept until its file is finished, since closing it sooner would wait. */
static void forget_finished(scene *all) {
    size_t kept = 0;
    wire_error cause;
    array_each(each, &all->stopped_recordings)
        if (recorder_poll((*each)->out, (*each)->finishing, &cause) == RECORDER_BUSY)
            all->stopped_recordings.items[kept++] = *each;
        else
            resource_release(&(*each)->base);
    all->stopped_recordings.count = kept;
}

void record_stop_world(scene *all, world *doomed) {
    open_recording *stopped = doomed->own_recording;
    if (!stopped) return;
    forget_finished(all);
    doomed->own_recording = NULL;
    stopped->finishing = recorder_start_finish(stopped->out);
    if (!array_push(&all->stopped_recordings, stopped)) resource_release(&stopped->base);
}

bool scene_end_recording(scene *all, wire_error *error) {
    array_each(each, &all->worlds) record_stop_world(all, *each);
    array_each(each, &all->stopped_recordings) resource_release(&(*each)->base);
    array_deinit(&all->stopped_recordings);
    open_recording *whole = all->whole_recording;
    all->whole_recording = NULL;
    if (!whole) return true;
    bool complete = recorder_close(whole->out, error);
    whole->out = NULL;
    resource_release(&whole->base);
    return complete;
}

/* The server opens no path that a client names: this is only a name within its own folder. */
static bool choose_name(wire_span given, char *name, size_t size, wire_error *error) {
    static const char ALLOWED[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-.";
    static const char ENDING[] = ".mcap";
    wire_text_copy(name, MOST_NAME_BYTES + 1, given);
    if (strspn(name, ALLOWED) != given.size || !given.size || *name == '.' || *name == '-')
        return wire_fail(error, WIRE_BAD_ARGUMENT,
                         "name is \"%s\"; it must be up to %d letters, digits, \"_\", \"-\" and "
                         "\".\", and start with neither of the last two",
                         wire_excerpt_of(given).text, MOST_NAME_BYTES);
    if (given.size < strlen(ENDING) || strcmp(name + given.size - strlen(ENDING), ENDING) != 0)
        snprintf(name + given.size, size - given.size, ENDING);
    return true;
}

static bool start(scene_client *client, const wire_record_start *args, wire_error *error) {
    const recording_options *options = &client->all->recording;
    world *home = client->home;
    char name[MOST_NAME_BYTES + 8], path[4096 + sizeof name];
    if (!options->folder)
        return wire_fail(error, WIRE_DENIED, "recording needs a server started with --record-dir");
    if (home->own_recording && has_failed(home->own_recording))
        record_stop_world(client->all, home);
    if (home->own_recording)
        return wire_fail(error, WIRE_BAD_ARGUMENT,
                         "this world is being recorded to %s already; stop that first",
                         home->own_recording->name);
    if (!choose_name(args->name.value, name, sizeof name, error)) return false;
    snprintf(path, sizeof path, "%s/%s", options->folder, name);
    home->own_recording = create_recording(path, name, options->overwrites, error);
    if (home->own_recording && home->past.commits)
        scene_write_jump(client, home->own_recording->out);
    return home->own_recording;
}

bool scene_record(scene_client *client, wire_command_id command, const wire_args *args,
                  disk_wait *wait, wire_error *error) {
    scene *all = client->all;
    world *home = client->home;
    if (command == WIRE_RECORD_START && !start(client, &args->record_start, error)) return false;
    world_recordings awaited =
        command == WIRE_RECORD_SYNC
            ? recordings_of(all, home)
            : (world_recordings){home->own_recording != NULL, {home->own_recording}};
    if (!awaited.count)
        return wire_fail(
            error, WIRE_BAD_ARGUMENT, "this world is not being recorded%s",
            all->whole_recording ? ", other than by --record, which ends with the server" : "");
    *wait = (disk_wait){.count = awaited.count};
    for (size_t i = 0; i < awaited.count; i++) {
        open_recording *each = wait->recordings[i] = awaited.items[i];
        resource_retain(&each->base);
        if (command == WIRE_RECORD_STOP) record_stop_world(all, home);
        wait->tickets[i] = each->finishing ? each->finishing : recorder_start_sync(each->out);
    }
    return true;
}

recorder_progress disk_wait_poll(const disk_wait *wait, wire_recording *result, wire_error *error) {
    for (size_t i = 0; i < wait->count; i++) {
        recorder_progress progress =
            recorder_poll(wait->recordings[i]->out, wait->tickets[i], error);
        if (progress != RECORDER_DONE) return progress;
    }
    const open_recording *reported = wait->recordings[wait->count - 1];
    recorder_totals totals = recorder_totals_of(reported->out);
    *result = (wire_recording){{*reported->name != 0, .value = wire_text(reported->name)},
                               WIRE_GIVEN(totals.frames),
                               WIRE_GIVEN(totals.file_bytes)};
    return RECORDER_DONE;
}

void disk_wait_release(disk_wait *wait) {
    while (wait->count) resource_release(&wait->recordings[--wait->count]->base);
}
