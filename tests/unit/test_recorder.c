/* What the recorder writes, and how it takes a disk that is slow, full or gone. */
#include "tests/unit/tapes.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

static const recording_entry FRAME = {ENTRY_FRAME, "lab", .client = 1};
static const recording_entry KEYFRAME = {ENTRY_KEYFRAME, .world = "lab"};

static recording_item next_item(recording *from, recording_view view) {
    recording_item item;
    wire_error error;
    assert_int_equal(recording_next(from, view, &item, &error), RECORDING_ENTRY);
    return item;
}

TAPE_TEST(every_kind_of_entry_reads_back_with_requests_as_notifications) {
    static const uint32_t GONE[] = {3, 70000};
    tape_start(the);
    tape_add(the, (recording_entry){ENTRY_KEYFRAME, "lab", .time = 2, .jump = true}, "a", 9, 1);
    tape_add(the,
             (recording_entry){ENTRY_FRAME, "private-1", true, 7, "bras \xC3\xA9", 0.1, GONE, 2,
                               .new_episode = true},
             "b", 3 << 20, 2);
    tape_add(the, (recording_entry){ENTRY_RENDER, "", .client = 2}, "render", 0, 3);
    tape_add(the, (recording_entry){ENTRY_REMOVAL, "lab", .removed = GONE, 1}, "c", 1, 4);
    tape_finish(the);

    recording *in = must_open(the->path);
    assert_reads(in, the, 0, 4);
    const recording_summary *summary = recording_summary_of(in);
    assert_true(summary->format == 1 && summary->frames == 1 && summary->renders == 1);
    assert_true(summary->jumps == 1 && !summary->keyframes && !summary->cut);
    assert_int_equal(summary->world_count, 2);
    assert_true(summary->worlds[0].first.frame == 0 && summary->worlds[0].first.time == 2);
    assert_true(summary->worlds[1].private_world && summary->worlds[1].frames == 1);
    recording_close(in);
}

TAPE_TEST(log_times_rise_even_if_the_clock_steps_back) {
    static const uint64_t GIVEN[] = {500, 500, 100, 900, 0}, KEPT[] = {500, 501, 502, 900, 901};
    the->out = recorder_open(&(recorder_desc){the->path, .first_log_time = 7}, &the->error);
    for (size_t i = 0; i < COUNT_OF(GIVEN); i++)
        tape_add(the, (recording_entry){.world = "", .stamped = GIVEN[i], GIVEN[i]}, "a", 0, 0);
    tape_finish(the);
    recording *in = must_open(the->path);
    for (size_t i = 0; i < COUNT_OF(KEPT); i++)
        assert_int_equal(next_item(in, RECORDING_IN_FULL).entry.log_time, KEPT[i]);
    recording_close(in);
}

static uint64_t frames_by_now(recording *growing) {
    require(recording_refresh(growing, &(wire_error){0}));
    return recording_summary_of(growing)->frames;
}

TAPE_TEST(a_frame_reaches_the_file_though_nothing_follows_it) {
    the->out = recorder_open(&(recorder_desc){.path = the->path}, &the->error);
    require(the->out);
    recording *in = must_open(the->path);
    assert_reads(in, the, 0, 0);
    for (size_t frames = 1; frames <= 2; frames++) {
        tape_add_frame(the, "lab", 0, 10);
        wait_for(frames_by_now(in) >= frames);
        assert_reads(in, the, frames - 1, frames);
    }
    assert_true(recording_summary_of(in)->cut);
    tape_finish(the);
    assert_true(recording_refresh(in, &the->error) && !recording_summary_of(in)->cut);
    recording_close(in);
}

TAPE_TEST(a_pause_does_not_end_an_unhurried_chunk) {
    tape_start(the);
    tape_add_frame(the, "lab", 0, 10);
    usleep(400000);
    tape_add_frame(the, "lab", 1, 10);
    tape_finish(the);
    recording *in = must_open(the->path);
    assert_int_equal(recording_summary_of(in)->chunks, 1);
    recording_close(in);
}

static void add_keyframe(tape *to, size_t size, uint64_t bin_seed) {
    recorder_begin_keyframes(to->out, 1);
    tape_add(to, KEYFRAME, "buffer.create", size, bin_seed);
}

TAPE_TEST(keyframes_recall_what_was_created_or_kept_by_the_last_ones) {
    enum { SIZE = 5000 };
    tape_start(the);
    tape_add(the, FRAME, "buffer.create", SIZE, 1);
    tape_add(the, FRAME, "buffer.update", SIZE, 2);
    static const struct {
        uint64_t bin_seed;
        bool recalled;
    } STEPS[] = {{1, true}, {1, true}, {2, false}, {2, true}, {1, false}};
    for (size_t i = 0; i < COUNT_OF(STEPS); i++) add_keyframe(the, SIZE, STEPS[i].bin_seed);
    tape_finish(the);

    recording *in = must_open(the->path);
    next_item(in, RECORDING_AS_STORED);
    next_item(in, RECORDING_AS_STORED);
    for (size_t i = 0; i < COUNT_OF(STEPS); i++)
        assert_int_equal(next_item(in, RECORDING_AS_STORED).commands.size < SIZE,
                         STEPS[i].recalled);
    require(recording_seek(in, 0, NULL, &the->error));
    assert_reads(in, the, 0, the->entries.count);
    recording_close(in);
}

TAPE_TEST(bins_that_lie_in_too_many_chunks_are_gathered_into_the_keyframes) {
    enum { BINS = 20, SIZE = 4096 };
    tape_start(the);
    for (uint64_t i = 0; i < BINS; i++) {
        tape_add(the, FRAME, "buffer.create", SIZE, i);
        tape_sync(the);
    }
    recorder_begin_keyframes(the->out, BINS);
    for (uint64_t i = 0; i < BINS; i++) tape_add(the, KEYFRAME, "buffer.create", SIZE, i);
    tape_finish(the);

    recording *in = must_open(the->path);
    size_t stored = 0;
    for (size_t i = 0; i < 2 * BINS; i++)
        stored += next_item(in, RECORDING_AS_STORED).commands.size > SIZE;
    assert_int_equal(stored, BINS + BINS - 16);
    recording_close(in);
}

static size_t frames_until_keyframes(tape *the, size_t size) {
    size_t count = 0;
    for (; !recorder_wants_keyframes(the->out); count++) tape_add_frame(the, "lab", 0, size);
    return count;
}

TAPE_TEST(keyframes_are_spaced_by_their_cost_and_by_the_work_between_them) {
    tape_start(the);
    assert_in_range(frames_until_keyframes(the, 100000), 40, 44);
    add_keyframe(the, 300000, 1); /* stored once, so far */
    assert_in_range(frames_until_keyframes(the, 100000), 40, 44);
    add_keyframe(the, 300000, 2); /* as much again */
    assert_in_range(frames_until_keyframes(the, 100000), 70, 74);
    add_keyframe(the, 300000, 2); /* which is recalled */
    assert_in_range(frames_until_keyframes(the, 0), 2000, 10000);
}

TAPE_TEST(there_may_be_more_worlds_than_channel_ids) {
    enum { WORLDS = 66000 };
    char name[32];
    tape_start(the);
    for (int i = 0; i < WORLDS; i++) {
        snprintf(name, sizeof name, "private-%d", i);
        recorder_add(the->out, &(recording_entry){ENTRY_FRAME, name, true, .time = i}, NULL, 0);
        if (recorder_wants_keyframes(the->out)) add_keyframe(the, 0, 0);
    }
    tape_finish(the);

    recording *in = must_open(the->path);
    const recording_summary *summary = recording_summary_of(in);
    assert_true(summary->frames == WORLDS && summary->more_worlds);
    recording_moment found;
    require(recording_find_time(in, name, 1, 0, &found, &the->error));
    assert_true(found.frame == WORLDS && found.time == WORLDS - 1);
    recording_close(in);
}

TAPE_TEST(a_file_is_overwritten_only_when_asked_and_never_while_it_is_recorded) {
    write_whole(the->path, (wire_span){"precious", 8});
    assert_null(recorder_open(&(recorder_desc){.path = the->path}, &the->error));
    assert_contains(the->error.message, "--force");
    struct stat status;
    assert_true(!stat(the->path, &status) && status.st_size == 8);

    recorder_desc forced = {the->path, .overwrites = true};
    require(the->out = recorder_open(&forced, &the->error));
    assert_null(recorder_open(&forced, &the->error));
    assert_contains(the->error.message, "being recorded");
    tape_add_frame(the, "lab", 0, 1);
    tape_finish(the);
    recording *in = must_open(the->path);
    assert_reads(in, the, 0, 1);
    recording_close(in);
}

static void count_failure(const wire_error *error, void *count) {
    *(int *)count += error->code == WIRE_LIMIT;
}

TAPE_TEST(a_full_disk_fails_once_and_leaves_the_whole_chunks) {
    assert_null(recorder_open(&(recorder_desc){.path = "/dev/full"}, &the->error));
    assert_contains(the->error.message, "No space left");

    int failures = 0;
    struct rlimit before;
    require(!getrlimit(RLIMIT_FSIZE, &before));
    the->out = recorder_open(&(recorder_desc){the->path, .on_failure = count_failure, &failures},
                             &the->error);
    require(!setrlimit(RLIMIT_FSIZE, &(struct rlimit){35000, before.rlim_max}));
    for (int i = 0; i < 6; i++) {
        tape_add_frame(the, "lab", i, 10000);
        tape_sync(the);
    }
    require(!setrlimit(RLIMIT_FSIZE, &before));
    assert_false(recorder_is_behind(the->out));
    assert_false(recorder_close(the->out, &the->error));
    the->out = NULL;
    assert_contains(the->error.message, the->path);
    assert_int_equal(failures, 1);

    recording *in = must_open(the->path);
    assert_reads(in, the, 0, 3);
    assert_true(recording_summary_of(in)->cut);
    recording_close(in);
}

TAPE_TEST(a_stalled_pipe_pushes_back_and_a_closed_one_fails) {
    require(!mkfifo(the->path, 0600));
    int pipe_end = open(the->path, O_RDONLY | O_NONBLOCK);
    tape_start(the);
    assert_false(recorder_is_behind(the->out));
    while (!recorder_is_behind(the->out)) {
        require(the->frames < 20);
        tape_add_frame(the, "lab", 0, 1 << 20);
    }
    close(pipe_end);
    recorder_catch_up(the->out);
    assert_int_equal(recorder_poll(the->out, 0, &the->error), RECORDER_FAILED);
    assert_contains(the->error.message, "Broken pipe");
}

TAPE_TEST(an_abandoned_recording_keeps_what_came_before) {
    tape_start(the);
    tape_add_frame(the, "lab", 0, 1);
    recorder_abandon(the->out, &(wire_error){WIRE_LIMIT, .message = "the cause"});
    tape_add_frame(the, "lab", 1, 1);
    assert_false(recorder_close(the->out, &the->error));
    the->out = NULL;
    assert_string_equal(the->error.message, "the cause");
    recording *in = must_open(the->path);
    assert_reads(in, the, 0, 1);
    recording_close(in);
}

static bool is_cached(int file, off_t offset) {
    void *page = mmap(NULL, 1, PROT_READ, MAP_SHARED, file, offset);
    unsigned char found;
    require(page != MAP_FAILED && !mincore(page, 1, &found));
    munmap(page, 1);
    return found & 1;
}

TAPE_TEST(a_long_recording_does_not_fill_the_systems_cache) {
    tape_start(the);
    for (int i = 0; i < 6; i++) tape_add_frame(the, "lab", i, 8 << 20), tape_sync(the);
    tape_finish(the);
    int file = open(the->path, O_RDONLY);
    require(file >= 0);
    bool kept = is_cached(file, 4 << 20);
    posix_fadvise(file, 0, 0, POSIX_FADV_DONTNEED);
    bool always_kept = is_cached(file, 4 << 20);
    close(file);
    if (always_kept) {
        print_message("the scratch folder's files live in memory\n");
        skip();
    }
    assert_false(kept);
    recording *in = must_open(the->path);
    assert_reads(in, the, 0, 6);
    recording_close(in);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        tape_test(every_kind_of_entry_reads_back_with_requests_as_notifications),
        tape_test(log_times_rise_even_if_the_clock_steps_back),
        tape_test(a_frame_reaches_the_file_though_nothing_follows_it),
        tape_test(a_pause_does_not_end_an_unhurried_chunk),
        tape_test(keyframes_recall_what_was_created_or_kept_by_the_last_ones),
        tape_test(bins_that_lie_in_too_many_chunks_are_gathered_into_the_keyframes),
        tape_test(keyframes_are_spaced_by_their_cost_and_by_the_work_between_them),
        tape_test(there_may_be_more_worlds_than_channel_ids),
        tape_test(a_file_is_overwritten_only_when_asked_and_never_while_it_is_recorded),
        tape_test(a_full_disk_fails_once_and_leaves_the_whole_chunks),
        tape_test(a_stalled_pipe_pushes_back_and_a_closed_one_fails),
        tape_test(an_abandoned_recording_keeps_what_came_before),
        tape_test(a_long_recording_does_not_fill_the_systems_cache),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
