/* Recordings, made by a server or by the client, and played into a real server. */
#include "base/array.h"
#include "client/platform.h"
#include "protocol/recording/recorder.h"
#include "tests/client/stage.h"
#include "tests/support/scratch.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

static const char *path_of(const char *name) {
    return scratch_path("%s.mcap", name);
}

static rw_client *try_file(const char *name, rw_client_desc desc, rw_error *error) {
    desc.address = scratch_address("file", path_of(name));
    return rw_connect(&desc, error);
}

static stage file_stage(const char *name) {
    rw_error error;
    rw_client *client = try_file(name, (rw_client_desc){.name = "sim", .world = name}, &error);
    if (!client) fail_msg("%s", error.message);
    return stage_of(client);
}

static rw_recording *open_recording(const char *name) {
    rw_error error;
    rw_recording *opened = rw_recording_open(path_of(name), &error);
    if (!opened) fail_msg("%s", error.message);
    return opened;
}

/* In frame N of every walk, a red square is at x = N / 8, and the clock says N / 10. */
static rw_node start_walk(stage *s) {
    return stage_add(s, (rw_node_desc){"walker", .color = rw_rgb(1, 0, 0)});
}

static void walk(stage *s, rw_node walker, int frame, double time) {
    rw_node_pose(s->client, walker, (rw_vec3){frame / 8.0, 0, 0}, NO_TURN);
    rw_set_time(s->client, time);
    assert_ok(s->client, rw_commit(s->client));
}

static void write_walk(const char *name, int frames) {
    stage s = file_stage(name);
    rw_node walker = start_walk(&s);
    for (int frame = 1; frame <= frames; frame++) walk(&s, walker, frame, frame / 10.0);
    must_disconnect(s.client);
}

/* The frame of the walk that the client sees, or 0 if there is no walker. */
static int walked(rw_client *client) {
    rw_transform found;
    rw_status status = rw_node_transform(client, rw_ref_path("walker"), &found);
    if (status) assert_status(status, RW_ERR_UNKNOWN_ID);
    return (int)(8 * found.position.x);
}

static int walked_in(const char *world) {
    rw_client *looker = stage_connect((rw_client_desc){.name = "", .world = world});
    int frame = walked(looker);
    must_disconnect(looker);
    return frame;
}

/* A player in a private world. */
typedef struct {
    rw_client *client;
    rw_recording *recording;
    rw_player *player;
} viewer;

static viewer view(const char *name, rw_player_desc desc) {
    viewer made = {stage_connect((rw_client_desc){.private_world = true}),
                   .recording = open_recording(name)};
    desc.into_own_world = true;
    made.player = rw_player_create(made.client, made.recording, &desc);
    if (!made.player) fail_msg("%s", rw_last_error(made.client)->message);
    return made;
}

static void close_view(viewer *v) {
    rw_player_destroy(v->player);
    rw_recording_close(v->recording);
    must_disconnect(v->client);
}

static rw_entry step(viewer *v, rw_entry_kind expected) {
    rw_entry entry;
    assert_ok(v->client, rw_player_step(v->player, &entry));
    assert_int_equal(entry.kind, expected);
    return entry;
}

static rw_status replay(const char *name, rw_replay_desc desc, rw_error *error) {
    rw_client *client = stage_connect((rw_client_desc){.name = ""});
    rw_recording *recording = open_recording(name);
    rw_status status = rw_replay(client, recording, &desc);
    if (error) *error = *rw_last_error(client);
    rw_recording_close(recording);
    must_disconnect(client);
    return status;
}

/* ---- Files that a client writes ---- */

TEST(a_file_address_records_commits_and_drops_what_was_never_committed) {
    stage s = file_stage("alone");
    rw_node walker = start_walk(&s);
    walk(&s, walker, 16, 0.5);
    rw_commit_result committed;
    assert_ok(s.client, rw_commit_wait(s.client, &committed));
    assert_int_equal(committed.frame, 2);
    rw_node_destroy(s.client, walker);
    must_disconnect(s.client);

    viewer v = view("alone", (rw_player_desc){0});
    const rw_recording_info *summary = rw_recording_describe(v.recording);
    assert_true(summary->frames == 2 && !summary->cut && summary->world_count == 1);
    assert_string_equal(summary->worlds[0].name, "alone");
    assert_ok(v.client, rw_player_seek(v.player, 2));
    const rw_picture *picture;
    rw_render_desc shot = STAGE_SHOT;
    assert_ok(v.client, rw_render(v.client, &shot, &picture));
    assert_int_equal(color_of(picture, pixel_at(2, 0)), RED);
    assert_int_equal(count_color(picture, RED), PIXELS_A_SQUARE_METRE);
    assert_near(picture->time, 0.5, 0);
    close_view(&v);
}

TEST(a_file_refuses_questions_but_keeps_the_render_for_later) {
    stage s = file_stage("asked");
    rw_node walker = start_walk(&s);
    rw_camera camera = rw_camera_create(s.client, &STAGE_VIEW);
    walk(&s, walker, 8, 0);
    rw_node_pose(s.client, walker, (rw_vec3){3, 0, 0}, NO_TURN); /* part of the next frame */
    rw_render_desc views[] = {{.planes = RW_PLANE_COLOR}, {.width = 8, .height = 4}};
    rw_render_desc shot = {
        camera,         .width = STAGE_SIDE, .height = STAGE_SIDE, .planes = RW_PLANE_DEPTH,
        .views = views, .view_count = 2};
    const rw_picture *picture;
    assert_status(rw_render(s.client, &shot, &picture), RW_ERR_UNSUPPORTED);
    assert_contains(rw_last_error(s.client)->message, "asked.mcap is a file, with no server");
    assert_status(rw_node_bounds(s.client, RW_WORLD, &(rw_bounds){0}), RW_ERR_UNSUPPORTED);
    assert_status(rw_record_start(s.client, "other", NULL), RW_ERR_UNSUPPORTED);
    stage_commit(&s);
    must_disconnect(s.client);

    viewer v = view("asked", (rw_player_desc){0});
    step(&v, RW_ENTRY_FRAME);
    assert_status(rw_player_render(v.player, &picture), RW_ERR_BAD_ARGUMENT);
    rw_entry entry = step(&v, RW_ENTRY_RENDER);
    assert_true(entry.frame == 1 && entry.client == 1 && entry.episode == 1);
    assert_string_equal(entry.name, "sim");
    assert_ok(v.client, rw_player_render(v.player, &picture));
    assert_int_equal(color_of(picture->views[0], pixel_at(1, 0)), RED);
    assert_true(picture->views[1]->width == 8 && picture->views[1]->depth);
    assert_null(picture->views[1]->color);
    step(&v, RW_ENTRY_FRAME);
    assert_int_equal(walked(v.client), 24);
    step(&v, RW_ENTRY_END);
    close_view(&v);
}

TEST(an_existing_file_is_replaced_only_if_asked) {
    write_walk("kept", 3);
    rw_error error;
    assert_null(try_file("kept", (rw_client_desc){0}, &error));
    assert_contains(error.message, "kept.mcap: it exists already; remove it, or set overwrite");
    for (int frames = 3; frames >= 0; frames -= 3) {
        rw_recording *recording = open_recording("kept");
        assert_int_equal(rw_recording_describe(recording)->frames, frames);
        rw_recording_close(recording);
        must_disconnect(try_file("kept", (rw_client_desc){.overwrite = true}, NULL));
    }
}

TEST(a_file_beside_a_connection_holds_what_was_synced_while_it_is_open) {
    const char *beside = path_of("beside");
    stage s = stage_of(stage_connect((rw_client_desc){.private_world = true, .record_to = beside}));
    walk(&s, start_walk(&s), 4, 0);
    stage_look(&s);
    rw_record_result synced;
    assert_ok(s.client, rw_record_sync(s.client, &synced));
    assert_int_equal(synced.frames, 2);

    viewer v = view("beside", (rw_player_desc){0});
    assert_true(rw_recording_describe(v.recording)->cut);
    assert_ok(v.client, rw_player_seek(v.player, 2));
    step(&v, RW_ENTRY_RENDER);
    const rw_picture *again;
    assert_ok(v.client, rw_player_render(v.player, &again));
    assert_int_equal(count_color(again, RED), PIXELS_A_SQUARE_METRE);
    assert_memory_equal(again->color, s.picture->color, (size_t)4 * STAGE_SIDE * STAGE_SIDE);
    close_view(&v);
    must_disconnect(s.client);
}

/* A limit on the size of files stands in for the disk. */
static rw_status overfill(rw_client *client) {
    static unsigned short noise[1 << 16], seed[3];
    for (size_t i = 0; i < COUNT_OF(noise); i++) noise[i] = nrand48(seed);
    struct rlimit before;
    getrlimit(RLIMIT_FSIZE, &before);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){sizeof noise / 2, before.rlim_max});
    rw_buffer_create(client, &(rw_buffer_desc){.data = RW_BYTES(noise)});
    rw_commit(client);
    rw_status status = rw_record_sync(client, NULL);
    setrlimit(RLIMIT_FSIZE, &before);
    return status;
}

TEST(a_full_disk_ends_a_file_client_but_not_a_live_one) {
    rw_error error;
    rw_client *alone = file_stage("full").client;
    assert_int_not_equal(overfill(alone), RW_OK);
    assert_int_not_equal(rw_commit(alone), RW_OK);
    assert_int_not_equal(rw_disconnect(alone, &error), RW_OK);
    assert_contains(error.message, "full.mcap");

    const char *beside = path_of("full-beside");
    stage s = stage_of(stage_connect((rw_client_desc){.private_world = true, .record_to = beside}));
    assert_int_not_equal(overfill(s.client), RW_OK);
    rw_errors errors;
    rw_take_errors(s.client, &errors);
    assert_int_equal(errors.count, 1);
    assert_contains(errors.items[0].message, "full-beside.mcap");
    walk(&s, start_walk(&s), 5, 0);
    assert_int_equal(walked(s.client), 5);
    must_disconnect(s.client);
}

/* ---- Players ---- */

enum { LONG_WALK = 24, PADDING_BYTES = 2 << 20 };

static uint64_t bytes_to_seek(viewer *v, int frame) {
    uint64_t before = rw_client_traffic(v->client)->bytes_sent;
    assert_ok(v->client, rw_player_seek(v->player, frame));
    uint64_t sent = rw_client_traffic(v->client)->bytes_sent - before;
    assert_int_equal(rw_player_frame(v->player), frame);
    assert_int_equal(walked(v->client), frame ? frame : -8);
    return sent;
}

TEST(seeking_reaches_every_frame_by_a_short_way) {
    static const uint8_t padding[PADDING_BYTES]; /* to bring on keyframes */
    stage s = stage_of(stage_connect((rw_client_desc){.private_world = true}));
    rw_node walker = start_walk(&s);
    walk(&s, walker, -8, 0);
    assert_ok(s.client, rw_record_start(s.client, "long", NULL));
    for (int frame = 1; frame <= LONG_WALK; frame++) {
        rw_buffer_destroy(s.client,
                          rw_buffer_create(s.client, &(rw_buffer_desc){.data = RW_BYTES(padding)}));
        walk(&s, walker, frame, frame / 10.0);
    }
    rw_record_result stopped;
    assert_ok(s.client, rw_record_stop(s.client, &stopped));
    assert_string_equal(stopped.name, "long.mcap");
    assert_int_equal(stopped.frames, LONG_WALK);
    must_disconnect(s.client);

    viewer v = view("long", (rw_player_desc){0});
    assert_int_equal(rw_recording_describe(v.recording)->bytes, stopped.bytes);
    for (int frame = LONG_WALK; frame >= 0; frame -= 3)
        assert_in_range(bytes_to_seek(&v, frame), 1, LONG_WALK / 2 * PADDING_BYTES);
    for (int frame = 1; frame <= LONG_WALK; frame++)
        assert_in_range(bytes_to_seek(&v, frame), PADDING_BYTES, PADDING_BYTES + 400);
    assert_in_range(bytes_to_seek(&v, LONG_WALK), 0, 100);
    assert_status(rw_player_seek(v.player, LONG_WALK + 1), RW_ERR_OUT_OF_RANGE);

    assert_ok(v.client, rw_player_seek(v.player, LONG_WALK - 1));
    rw_transform found;
    assert_status(rw_node_transform(v.client, rw_ref_id(walker.id), &found), RW_ERR_UNKNOWN_ID);
    rw_entry entry = step(&v, RW_ENTRY_FRAME);
    assert_status(rw_player_act_as(v.player, entry.client + 1), RW_ERR_UNKNOWN_ID);
    assert_ok(v.client, rw_player_act_as(v.player, entry.client));
    assert_ok(v.client, rw_node_transform(v.client, rw_ref_id(walker.id), &found));
    assert_near(found.position.x, LONG_WALK / 8.0, 0);
    close_view(&v);
}

TEST(frame_0_of_a_whole_run_is_empty) {
    write_walk("whole", 3);
    viewer v = view("whole", (rw_player_desc){0});
    for (int frame = 3; frame >= 0; frame--) {
        assert_ok(v.client, rw_player_seek(v.player, frame));
        assert_int_equal(walked(v.client), frame);
    }
    assert_int_equal(step(&v, RW_ENTRY_FRAME).frame, 1);
    assert_null(rw_player_create(v.client, v.recording, NULL));
    assert_contains(rw_last_error(v.client)->message, "has a player already");
    close_view(&v);
}

TEST(times_and_steps_keep_to_an_episode) {
    stage s = file_stage("episodes");
    rw_node walker = start_walk(&s);
    for (int frame = 1; frame <= 12; frame++) walk(&s, walker, frame, (frame - 1) % 4);
    must_disconnect(s.client);

    viewer v = view("episodes", (rw_player_desc){.episode = 2});
    rw_episode third;
    assert_status(rw_recording_episode(v.recording, NULL, 3, &third, NULL), RW_OK);
    assert_true(third.first_frame == 9 && third.last_frame == 12 && third.last_time == 3);
    assert_status(rw_recording_episode(v.recording, NULL, 4, &third, NULL), RW_ERR_OUT_OF_RANGE);
    for (int frame = 5; frame <= 8; frame++) {
        rw_entry entry = step(&v, RW_ENTRY_FRAME);
        assert_true(entry.episode == 2 && entry.time == frame - 5);
        assert_int_equal(walked(v.client), frame);
    }
    step(&v, RW_ENTRY_END);
    static const double TIMES[] = {1.5, -1, 99, 2}, FRAMES[] = {6, 5, 8, 7};
    for (size_t i = 0; i < 4; i++) {
        assert_ok(v.client, rw_player_seek_time(v.player, NULL, 0, TIMES[i]));
        assert_int_equal(walked(v.client), FRAMES[i]);
    }
    assert_status(rw_player_seek(v.player, 4), RW_ERR_OUT_OF_RANGE);
    close_view(&v);
}

TEST(a_refused_command_is_reported_with_its_frame) {
    stage s = file_stage("faulty");
    rw_node walker = start_walk(&s);
    for (int frame = 1; frame <= 3000; frame++) {
        if (frame % 1234 == 0) rw_destroy(s.client, 999);
        walk(&s, walker, frame, 0);
    }
    must_disconnect(s.client);

    viewer v = view("faulty", (rw_player_desc){0});
    assert_ok(v.client, rw_player_seek(v.player, 3000));
    assert_ok(v.client, rw_player_wait(v.player));
    rw_errors errors;
    assert_status(rw_take_errors(v.client, &errors), RW_ERR_UNKNOWN_ID);
    assert_int_equal(errors.count, 2);
    assert_string_equal(errors.items[0].message, "frame 1234: id 999 names nothing");
    assert_string_equal(errors.items[1].message, "frame 2468: id 999 names nothing");
    assert_int_equal(walked(v.client), 3000);
    close_view(&v);
}

TEST(a_frame_cannot_smuggle_in_a_command_for_the_server) {
    wire_error error;
    const char *file = path_of("smuggler");
    recorder *out = recorder_open(&(recorder_desc){.path = file}, &error);
    wire_writer commands = {0};
    wire_write_notification(&commands, WIRE_RECORD_START,
                            &(wire_record_start){WIRE_GIVEN({"smuggled", 8})});
    recorder_add(out, &(recording_entry){ENTRY_FRAME, "smuggler", .client = 1, .name = ""},
                 &(wire_span){commands.bytes.items, commands.bytes.count}, 1);
    assert_true(recorder_close(out, &error));
    wire_writer_deinit(&commands);

    viewer v = view("smuggler", (rw_player_desc){0});
    assert_status(rw_player_seek(v.player, 1), RW_ERR_MALFORMED);
    assert_contains(rw_last_error(v.client)->message, "frame 1 holds record.start");
    assert_status(rw_player_step(v.player, &(rw_entry){0}), RW_ERR_BAD_ARGUMENT);
    assert_ok(v.client, rw_player_seek(v.player, 0));
    close_view(&v);
    assert_int_not_equal(access(path_of("smuggled"), F_OK), 0);
}

/* ---- Replaying ---- */

TEST(a_replay_leaves_its_last_frame_in_the_world_that_it_names) {
    write_walk("named", 9);
    rw_replay_desc desc = {.flat_out = true};
    assert_status(replay("named", desc, NULL), RW_OK);
    desc.play.as_world = "renamed";
    desc.until = (rw_mark){RW_MARK_TIME, .time = 0.45};
    assert_status(replay("named", desc, NULL), RW_OK);
    assert_int_equal(walked_in("named"), 9);
    assert_int_equal(walked_in("renamed"), 4);

    rw_error error;
    desc.from = (rw_mark){RW_MARK_FRAME, .frame = 5};
    assert_status(replay("named", desc, &error), RW_ERR_BAD_ARGUMENT);
    assert_contains(error.message, "from is frame 5, which comes after until, frame 4");
}

/* Notes each frame that it sees in turn, as a digit. */
static bool note_frame(const rw_replay_progress *progress, void *context) {
    char *seen = context;
    size_t count = strlen(seen);
    if (!count || seen[count - 1] != (char)('0' + progress->frame))
        seen[count++] = (char)('0' + progress->frame);
    return count < 8;
}

TEST(a_loop_repeats_its_frames_until_it_is_cancelled) {
    write_walk("looped", 9);
    char seen[16] = "";
    rw_replay_desc desc = {.from = {RW_MARK_FRAME, .frame = 3},
                           .until = {RW_MARK_FRAME, .frame = 5},
                           .loop = true,
                           .progress = note_frame,
                           .context = seen};
    assert_status(replay("looped", desc, NULL), RW_OK);
    assert_string_equal(seen, "34534534");
    assert_int_equal(walked_in("looped"), 4);
}

/* A busy machine can only make it later. */
TEST(a_replay_is_never_ahead_of_its_pace) {
    stage s = file_stage("paced");
    rw_node walker = start_walk(&s);
    walk(&s, walker, 1, 0);
    usleep(20000);
    walk(&s, walker, 2, 0);
    must_disconnect(s.client);
    double start = rwi_now();
    assert_status(replay("paced", (rw_replay_desc){.speed = 0.2}, NULL), RW_OK);
    assert_true(rwi_now() - start >= 0.099);
}

static int start_server(void **state) {
    (void)state;
    server_process_desc desc = {.arguments =
                                    (const char *[]){"--record-dir", scratch_folder(), NULL}};
    return !server_process_start(&stage_server, &desc);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_file_address_records_commits_and_drops_what_was_never_committed),
        cmocka_unit_test(a_file_refuses_questions_but_keeps_the_render_for_later),
        cmocka_unit_test(an_existing_file_is_replaced_only_if_asked),
        cmocka_unit_test(a_file_beside_a_connection_holds_what_was_synced_while_it_is_open),
        cmocka_unit_test(a_full_disk_ends_a_file_client_but_not_a_live_one),
        cmocka_unit_test(seeking_reaches_every_frame_by_a_short_way),
        cmocka_unit_test(frame_0_of_a_whole_run_is_empty),
        cmocka_unit_test(times_and_steps_keep_to_an_episode),
        cmocka_unit_test(a_refused_command_is_reported_with_its_frame),
        cmocka_unit_test(a_frame_cannot_smuggle_in_a_command_for_the_server),
        cmocka_unit_test(a_replay_leaves_its_last_frame_in_the_world_that_it_names),
        cmocka_unit_test(a_loop_repeats_its_frames_until_it_is_cancelled),
        cmocka_unit_test(a_replay_is_never_ahead_of_its_pace),
    };
    return stage_run_with(tests, start_server);
}
