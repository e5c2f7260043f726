/* Shared memory, lent memory and compression change nothing that the caller can see. */
#include "tests/client/stage.h"
#include "tests/support/scratch.h"

#include <stdlib.h>

enum { MIB = 1 << 20, ROWS = 20000, FRAMES = 21 };

static int start_server(void **state) {
    (void)state;
    const char *address = scratch_address("unix", scratch_path("socket"));
    return !server_process_start(&stage_server, &(server_process_desc){.listen = address});
}

static stage open_with(rw_client_desc desc) {
    desc.private_world = true;
    return stage_of(stage_connect(desc));
}

static rw_instances add_set(stage *s) {
    rw_instances set = rw_instances_create(s->client, &(rw_instances_desc){.count = ROWS});
    stage_add(s, (rw_node_desc){.instances = set});
    return set;
}

/* Only the last row is in view. The rows are spoilt as soon as the call returns. */
static void move_to(stage *s, rw_instances set, float *position, float x) {
    for (size_t i = 0; i < 3 * ROWS; i++) position[i] = 100;
    memcpy(position + 3 * (ROWS - 1), (float[]){x, 0, 0}, sizeof(float[3]));
    assert_ok(s->client, rw_instances_update(s->client, set,
                                             &(rw_instances_desc){ROWS, .position = position}));
    for (size_t i = 3 * ROWS; i-- > 0;) position[i] = NAN;
    assert_ok(s->client, rw_commit(s->client));
}

static rw_ticket submit(stage *s) {
    return rw_render_submit(s->client,
                            &(rw_render_desc){.inline_camera = &STAGE_VIEW,
                                              .width = STAGE_SIDE,
                                              .height = STAGE_SIDE,
                                              .planes = RW_PLANE_COLOR | RW_PLANE_INSTANCE});
}

/* Streams frames well ahead of their pictures, holds those all, and returns the traffic. */
static rw_traffic stream(rw_client_desc desc, bool lends) {
    static float own[3 * ROWS];
    stage s = open_with(desc);
    assert_int_equal(rw_server(s.client)->shared_memory, !desc.socket_only && !desc.compress);
    assert_int_equal(rw_server(s.client)->compressed, desc.compress);
    float *position = lends ? rw_lend(s.client, sizeof own) : own;
    rw_instances set = add_set(&s);
    rw_ticket tickets[FRAMES];
    for (int i = 0; i < FRAMES; i++) {
        move_to(&s, set, position, (float)(i % 7 - 3));
        tickets[i] = submit(&s);
    }
    const rw_picture *pictures[FRAMES];
    for (int i = 0; i < FRAMES; i++)
        assert_ok(s.client, rw_render_wait(s.client, tickets[i], &pictures[i]));
    for (int i = 0; i < FRAMES; i++) {
        assert_int_equal(count_color(pictures[i], WHITE), PIXELS_A_SQUARE_METRE);
        assert_int_equal(pictures[i]->instance[pixel_at(i % 7 - 3, 0)], ROWS - 1);
    }
    rw_traffic traffic = *rw_client_traffic(s.client);
    must_disconnect(s.client);
    return traffic;
}

static const uint64_t COLUMN_BYTES = (uint64_t)FRAMES * 12 * ROWS;
static const uint64_t PLANE_BYTES = (uint64_t)FRAMES * 8 * STAGE_SIDE * STAGE_SIDE;

TEST(columns_and_pictures_bypass_a_unix_socket_whether_lent_or_not) {
    for (int lends = 0; lends < 2; lends++) {
        rw_traffic traffic = stream((rw_client_desc){0}, lends);
        assert_int_equal(traffic.shared_sent, COLUMN_BYTES);
        assert_int_equal(traffic.shared_received, PLANE_BYTES);
        assert_in_range(traffic.bytes_sent + traffic.bytes_received, 1, 20000);
    }
}

TEST(socket_only_sends_everything_and_lends_ordinary_memory) {
    rw_traffic traffic = stream((rw_client_desc){.socket_only = true}, true);
    assert_int_equal(traffic.shared_sent + traffic.shared_received, 0);
    assert_true(traffic.bytes_sent > COLUMN_BYTES && traffic.bytes_received > PLANE_BYTES);
}

TEST(compression_shrinks_both_directions) {
    rw_traffic traffic = stream((rw_client_desc){.compress = true}, false);
    assert_in_range(traffic.bytes_sent, 1, COLUMN_BYTES / 50);
    assert_in_range(traffic.bytes_received, 1, PLANE_BYTES / 50);
}

TEST(a_query_may_be_asked_from_lent_memory) {
    stage *s = *state;
    stage_add(s, (rw_node_desc){0});
    stage_commit(s);
    float(*directions)[3] = rw_lend(s->client, ROWS * sizeof *directions);
    for (size_t i = 0; i < ROWS; i++)
        memcpy(directions[i], (float[]){0, 0, i % 2 ? 1 : -1}, sizeof *directions);
    rw_rays_desc rays = {.count = ROWS, .origin = {0.1, 0.2, 2}, .directions = *directions};
    rw_hits hits;
    assert_ok(s->client, rw_raycast_batch(s->client, &rays, &hits));
    assert_true(hits.distance[ROWS - 2] == 2 && isinf(hits.distance[ROWS - 1]));
}

TEST(loans_keep_apart_and_outgrow_the_shared_memory) {
    rw_client *client = ((stage *)*state)->client;
    size_t sizes[] = {100, MIB, 100, 300 * MIB, 0};
    uint8_t *loans[5];
    for (int i = 0; i < 5; i++) {
        loans[i] = rw_lend(client, sizes[i]);
        assert_non_null(loans[i]);
        memset(loans[i], i + 1, sizes[i] < MIB ? sizes[i] : MIB);
    }
    rw_lend_release(client, loans[1]);
    rw_lend_release(client, loans[3]);
    rw_lend_release(client, NULL);
    assert_true(loans[0][99] == 1 && loans[2][0] == 3);
    assert_ptr_equal(rw_lend(client, MIB), loans[1]);
}

TEST(data_larger_than_the_memory_goes_by_the_socket) {
    stage *s = *state;
    size_t size = 257 * MIB;
    void *zeros = calloc(size, 1);
    rw_buffer_create(s->client, &(rw_buffer_desc){.data = {zeros, size}, .dynamic = true});
    free(zeros);
    stage_commit(s);
    assert_true(rw_client_traffic(s->client)->bytes_sent > size);
}

TEST(pictures_come_by_the_socket_while_the_caller_holds_all_the_memory) {
    stage *s = *state;
    const rw_traffic *traffic = rw_client_traffic(s->client);
    enum { SIDE = 1024, SIZE = 4 * SIDE * SIDE, FITTING = 63 };
    const rw_picture *pictures[FITTING + 1];
    rw_render_desc shot = {.inline_camera = &STAGE_VIEW, .width = SIDE, .height = SIDE};
    for (int i = 0; i <= FITTING; i++) {
        shot.background = rw_rgb((float)i / 255, 0, 0);
        assert_ok(s->client, rw_render(s->client, &shot, &pictures[i]));
    }
    for (int i = 0; i <= FITTING; i++)
        assert_true(pictures[i]->color[0] == i && pictures[i]->color[SIZE - 4] == i);
    assert_int_equal(traffic->shared_received, (uint64_t)FITTING * SIZE);

    rw_picture_release(s->client, pictures[7]);
    assert_ok(s->client, rw_render(s->client, &shot, &pictures[7]));
    assert_int_equal(traffic->shared_received, (uint64_t)(FITTING + 1) * SIZE);
}

TEST(many_views_share_one_place_and_give_it_up_together) {
    stage *s = *state;
    enum { VIEWS = 200 };
    static rw_render_desc views[VIEWS];
    for (int i = 0; i < VIEWS; i++)
        views[i] = (rw_render_desc){.inline_camera = &STAGE_VIEW,
                                    .background = rw_rgb(0, (float)i / 255, 0)};
    rw_render_desc all = {.inline_camera = &STAGE_VIEW,
                          .width = 41,
                          .height = 41,
                          .views = views,
                          .view_count = VIEWS};
    const uint8_t *place = NULL;
    for (int round = 0; round < 2; round++) {
        const rw_picture *picture;
        assert_ok(s->client, rw_render(s->client, &all, &picture));
        for (uint32_t i = 0; i < VIEWS; i++)
            assert_int_equal(count_color(picture->views[i], i << 8), 41 * 41);
        if (round) assert_ptr_equal(picture->views[0]->color, place);
        place = picture->views[0]->color;
        rw_picture_release(s->client, picture);
    }
    assert_int_equal(rw_client_traffic(s->client)->shared_received, 2 * VIEWS * 4 * 41 * 41);
}

TEST(the_clients_own_recording_holds_the_data) {
    const char *path = scratch_path("run.mcap");
    stage s = open_with((rw_client_desc){.record_to = path});
    move_to(&s, add_set(&s), rw_lend(s.client, sizeof(float[3 * ROWS])), 2);
    must_disconnect(s.client);

    s = (stage){.client = stage_connect((rw_client_desc){.name = "", .world = "again"})};
    rw_recording *recording = rw_recording_open(path, NULL);
    rw_replay_desc desc = {
        .flat_out = true, .until = {RW_MARK_FRAME, .frame = 1}, .play.as_world = "again"};
    assert_ok(s.client, rw_replay(s.client, recording, &desc));
    rw_recording_close(recording);
    must_disconnect(s.client);

    s = (stage){.client = stage_connect((rw_client_desc){.name = "", .world = "again"})};
    stage_look(&s);
    assert_int_equal(s.picture->instance[pixel_at(2, 0)], ROWS - 1);
    must_disconnect(s.client);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(columns_and_pictures_bypass_a_unix_socket_whether_lent_or_not),
        cmocka_unit_test(socket_only_sends_everything_and_lends_ordinary_memory),
        cmocka_unit_test(compression_shrinks_both_directions),
        stage_test(a_query_may_be_asked_from_lent_memory),
        stage_test(loans_keep_apart_and_outgrow_the_shared_memory),
        stage_test(data_larger_than_the_memory_goes_by_the_socket),
        stage_test(pictures_come_by_the_socket_while_the_caller_holds_all_the_memory),
        stage_test(many_views_share_one_place_and_give_it_up_together),
        cmocka_unit_test(the_clients_own_recording_holds_the_data),
    };
    /* Windows has no Unix sockets. */
    if (getenv("RENDERWIRE_SERVER_EXE")) return 0;
    return stage_run_with(tests, start_server);
}
