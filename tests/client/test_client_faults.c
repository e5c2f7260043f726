/* Servers that stall, vanish or talk nonsense. SIGPIPE keeps its default action, so a client that
 * raised it would end this program. */
#include "base/array.h"
#include "tests/client/mock_server.h"
#include "tests/support/scratch.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#define SHORT_WAIT 0.05
#define LITERAL(text) ((rw_bytes){text, sizeof(text) - 1})

/* The answer to request 2: 2 x 1 pixels, an empty bin and a key from some later release. */
#define PICTURE                                                                                    \
    "\x94\x01\x02\xC0\x86\xA5width\x02\xA6height\x01\xA5later\x92\xC4\0\xA2hi"                     \
    "\xA5"                                                                                         \
    "frame\xCD\x01\x02\xA5"                                                                        \
    "color\xC4\x08"                                                                                \
    "ABCDEFGH"                                                                                     \
    "\xA5"                                                                                         \
    "depth\xC6\0\0\0\x08\0\0\x80\x3F\0\0\0\x40"
#define COMPLAINT                                                                                  \
    "\x93\x02\xA5"                                                                                 \
    "error\x91\x82\xA4"                                                                            \
    "code\xA5limit\xA7message\xA7too big"

static const rw_render_desc TWO_PLANES = {.planes = RW_PLANE_COLOR | RW_PLANE_DEPTH};
static char megabyte[1000 * 1000];
static mock_server mock;

static void greet_and_freeze(mock_server *m) {
    mock_greet(m);
    mock_freeze(m);
}

/* Answers the first message after `hello` with the context's bytes. */
static void answer_and_hang_up(mock_server *m) {
    const rw_bytes *answer = m->context;
    mock_greet(m);
    mock_read(m);
    mock_write(m, answer->data, answer->size);
}

static rw_error failure_of_render(rw_bytes answer) {
    rw_client *client = mock_connect(&mock, answer_and_hang_up, &answer, 0);
    const rw_picture *picture;
    rw_status status = rw_render(client, &TWO_PLANES, &picture);
    assert_null(picture);
    rw_error error;
    assert_status(rw_disconnect(client, &error), status);
    mock_deinit(&mock);
    return error;
}

/* Bounded, but more than any socket holds. */
static rw_status send_until_failure(rw_client *client) {
    rw_status status = RW_OK;
    for (int i = 0; i < 256 && !status; i++)
        status = rw_buffer_replace(client, (rw_buffer){1}, RW_BYTES(megabyte));
    return status;
}

TEST(connecting_gives_up_on_a_silent_server) {
    rw_error error;
    mock_start(&mock, mock_freeze, NULL);
    assert_null(rw_connect(&(rw_client_desc){mock.address, .timeout = SHORT_WAIT}, &error));
    assert_status(error.code, RW_ERR_TIMEOUT);
    assert_contains(error.message, mock.address);
    mock_deinit(&mock);
}

static rw_status commit_and_wait(rw_client *client) {
    return rw_commit_wait(client, NULL);
}

static rw_status render(rw_client *client) {
    const rw_picture *picture;
    return rw_render(client, NULL, &picture);
}

TEST(every_wait_has_a_deadline) {
    rw_status (*waits[])(rw_client *) = {commit_and_wait, render, send_until_failure, NULL};
    for (size_t i = 0; i < 4; i++) {
        rw_client *client = mock_connect(&mock, greet_and_freeze, NULL, SHORT_WAIT);
        if (waits[i]) assert_status(waits[i](client), RW_ERR_TIMEOUT);
        assert_status(rw_disconnect(client, NULL), RW_ERR_TIMEOUT);
        mock_deinit(&mock);
    }
}

static void chatter(mock_server *m) {
    mock_greet(m);
    for (int i = 0; i < 100000 && send(m->socket, "\x93\x02\xA1x\x90", 5, MSG_NOSIGNAL) > 0; i++)
        usleep(100);
}

TEST(chatter_does_not_put_off_a_deadline) {
    rw_client *client = mock_connect(&mock, chatter, NULL, SHORT_WAIT);
    assert_status(render(client), RW_ERR_TIMEOUT);
    rw_disconnect(client, NULL);
    mock_deinit(&mock);
}

TEST(creating_and_updating_need_no_answer) {
    rw_client *client = mock_connect(&mock, greet_and_freeze, NULL, 0);
    rw_node node = rw_node_create(client, NULL);
    assert_ok(client, rw_node_pose(client, node, (rw_vec3){0}, NO_TURN));
    assert_ok(client, rw_commit(client));
    rw_ticket ticket = rw_render_submit(client, NULL);
    assert_int_not_equal(ticket.id, 0);
    assert_false(rw_render_ready(client, ticket));
    assert_ok(client, rw_take_errors(client, NULL));
    mock_deinit(&mock);
    rw_disconnect(client, NULL);
}

TEST(after_a_hang_up_every_call_returns_that_error) {
    rw_client *client = mock_connect(&mock, mock_greet, NULL, 0);
    rw_node node = rw_node_create(client, NULL);
    mock_deinit(&mock);
    assert_status(send_until_failure(client), RW_ERR_CONNECTION);
    rw_error first = *rw_last_error(client), last;

    rw_bytes table;
    const rw_picture *picture;
    rw_status results[] = {rw_node_pose(client, node, (rw_vec3){0}, NO_TURN),
                           rw_node_update(client, node, ~0u, NULL),
                           rw_destroy(client, 0),
                           rw_set_time(client, 1),
                           rw_set_timeout(client, 1),
                           rw_flush(client),
                           rw_commit(client),
                           rw_commit_wait(client, NULL),
                           rw_take_errors(client, NULL),
                           rw_describe(client, &table),
                           rw_render(client, NULL, &picture),
                           rw_render_wait(client, (rw_ticket){5}, &picture)};
    for (size_t i = 0; i < COUNT_OF(results); i++) assert_status(results[i], RW_ERR_CONNECTION);
    assert_int_equal(rw_node_create(client, NULL).id, 0);
    assert_true(rw_render_ready(client, (rw_ticket){5}));
    assert_status(rw_disconnect(client, &last), RW_ERR_CONNECTION);
    assert_string_equal(last.message, first.message);
}

TEST(a_hang_up_quotes_the_servers_last_error) {
    rw_error error = failure_of_render(LITERAL(COMPLAINT));
    assert_status(error.code, RW_ERR_CONNECTION);
    assert_contains(error.message, "too big");
}

static void read_all_and_answer_none(mock_server *m) {
    mock_greet(m);
    mock_read(m);
    shutdown(m->socket, SHUT_WR);
    while (mock_read(m)) continue;
}

TEST(closing_notices_a_server_that_died_before_the_last_commit) {
    rw_client *client = mock_connect(&mock, read_all_and_answer_none, NULL, 0);
    rw_commit(client);
    assert_status(rw_disconnect(client, NULL), RW_ERR_CONNECTION);
    mock_deinit(&mock);
}

TEST(a_picture_cut_at_any_byte_is_a_lost_connection) {
    for (size_t size = 0; size < sizeof PICTURE - 1; size++)
        assert_status(failure_of_render((rw_bytes){PICTURE, size}).code, RW_ERR_CONNECTION);
}

static void answer_in_two_parts(mock_server *m) {
    size_t cut = *(const size_t *)m->context;
    mock_greet(m);
    mock_read(m);
    mock_write(m, PICTURE, cut);
    mock_read(m);
    mock_write(m, &PICTURE[cut], sizeof PICTURE - 1 - cut);
    mock_read(m);
}

TEST(a_picture_split_at_any_byte_reads_the_same) {
    for (size_t cut = 0; cut < sizeof PICTURE - 1; cut++) {
        rw_client *client = mock_connect(&mock, answer_in_two_parts, &cut, 0);
        const rw_traffic *traffic = rw_client_traffic(client);
        uint64_t first_part_end = traffic->bytes_received + cut;
        rw_ticket ticket = rw_render_submit(client, &TWO_PLANES);
        while (traffic->bytes_received < first_part_end)
            assert_false(rw_render_ready(client, ticket));
        rw_draw(client, NULL); /* the cue for the second part */
        rw_flush(client);

        const rw_picture *picture;
        assert_ok(client, rw_render_wait(client, ticket, &picture));
        assert_int_equal(picture->frame, 258);
        assert_memory_equal(picture->color, "ABCDEFGH", 8);
        assert_int_equal((uintptr_t)picture->depth % _Alignof(float), 0);
        assert_true(picture->depth[0] == 1 && picture->depth[1] == 2);
        assert_null(picture->label);
        must_disconnect(client);
        mock_deinit(&mock);
    }
}

TEST(nonsense_ends_the_connection_and_says_why) {
    const struct {
        rw_bytes answer;
        rw_status code;
        const char *words;
    } cases[] = {
        {LITERAL("HTTP/1.1 400 Bad Request\r\n"), RW_ERR_MALFORMED, "not MessagePack-RPC"},
        {LITERAL("\x94\x01\x02\xC1"), RW_ERR_MALFORMED, "0xc1"},
        {LITERAL("\x94\x01\x09\xC0\xC0"), RW_ERR_MALFORMED, "request 9 out of turn"},
        {LITERAL("\x94\x01\x02\xC0\xC6\xFF\xFF\xFF\xFF"), RW_ERR_LIMIT, "4294967295"},
        {LITERAL("\x94\x01\x02\xC0\xDB\xFF\xFF\xFF\xFF"), RW_ERR_LIMIT, "over the limit"},
        {LITERAL("\x94\x01\x02\xC0\xDD\xFF\xFF\xFF\xFF"), RW_ERR_LIMIT, "over the limit"},
        {LITERAL("\x94\x01\x02\xC0\xC0"), RW_ERR_MALFORMED, "0 bytes for the color plane"},
        {LITERAL("\x94\x01\x02\xC0\x83\xA5width\x02\xA6height\x01\xA5"
                 "color\xC4\x04"
                 "ABCD"),
         RW_ERR_MALFORMED, "4 bytes for the color plane of 2x1"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        rw_error error = failure_of_render(cases[i].answer);
        assert_status(error.code, cases[i].code);
        assert_contains(error.message, cases[i].words);
    }
}

static rw_status list_tree(rw_client *client) {
    rw_tree tree;
    rw_status status = rw_node_tree(client, RW_WORLD, RW_ANY_DEPTH, &tree);
    assert_int_equal(tree.count, 0);
    return status;
}

static rw_status cast_one_ray(rw_client *client) {
    rw_hits hits;
    return rw_raycast_batch(client, &(rw_rays_desc){1, .directions = (float[]){0, 0, 1}}, &hits);
}

static rw_status render_one_view(rw_client *client) {
    const rw_picture *picture;
    return rw_render(client, &(rw_render_desc){.views = &TWO_PLANES, .view_count = 1}, &picture);
}

TEST(a_choice_that_only_a_later_server_knows_is_no_error) {
    rw_bytes answer = LITERAL("\x94\x01\x02\xC0\x82\xA9primitive\xA5quads\xA8vertices\x04");
    rw_client *client = mock_connect(&mock, answer_and_hang_up, &answer, 0);
    rw_node_details details;
    assert_ok(client, rw_node_describe(client, rw_ref_id(1), &details));
    assert_string_equal(details.primitive, "other");
    assert_int_equal(details.vertices, 4);
    rw_disconnect(client, NULL);
    mock_deinit(&mock);
}

#define ONE_ID "\xA3ids\xC4\x04\1\0\0\0"

TEST(an_answer_with_rows_missing_is_never_lent) {
    const struct {
        rw_status (*ask)(rw_client *client);
        rw_bytes answer;
        const char *words;
    } cases[] = {
        {list_tree, LITERAL("\x94\x01\x02\xC0\x81" ONE_ID), "column of 0 rows, not 1"},
        {list_tree,
         LITERAL("\x94\x01\x02\xC0\x84" ONE_ID "\xA6parent\xC4\x04....\xA5label\xC4\x04....\xA5"
                 "flags\xC4\x01."),
         "0 names for 1 nodes"},
        {cast_one_ray, LITERAL("\x94\x01\x02\xC0\x80"), "0 hits for 1 rays"},
        {render_one_view, LITERAL("\x94\x01\x02\xC0\x80"), "0 pictures for 1 views"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        rw_client *client = mock_connect(&mock, answer_and_hang_up, &cases[i].answer, 0);
        assert_status(cases[i].ask(client), RW_ERR_MALFORMED);
        assert_contains(rw_last_error(client)->message, cases[i].words);
        rw_disconnect(client, NULL);
        mock_deinit(&mock);
    }
}

TEST(a_damaged_picture_is_refused_or_whole) {
    unsigned seed = 7, refused = 0;
    for (int round = 0; round < 500; round++) {
        char damaged[] = PICTURE;
        damaged[rand_r(&seed) % (sizeof damaged - 1)] = (char)rand_r(&seed);
        rw_client *client = mock_connect(&mock, answer_and_hang_up, &LITERAL(damaged), 0);
        const rw_picture *picture;
        if (rw_render(client, &TWO_PLANES, &picture)) {
            refused++;
        } else {
            assert_int_equal(picture->width * picture->height, 2);
            assert_non_null(memmem(damaged, sizeof damaged, picture->color, 8));
            assert_non_null(memmem(damaged, sizeof damaged, picture->depth, 8));
        }
        rw_disconnect(client, NULL);
        mock_deinit(&mock);
    }
    assert_in_range(refused, 100, 499);
}

enum { BURST = 1000, BURSTS = 400 };

/* Reads nothing until it has written more than the sockets hold. */
static void complain_before_listening(mock_server *m) {
    static char burst[BURST][sizeof COMPLAINT - 1];
    for (size_t i = 0; i < BURST; i++) memcpy(burst[i], COMPLAINT, sizeof burst[i]);
    mock_greet(m);
    for (int i = 0; i < BURSTS; i++) mock_write(m, burst, sizeof burst);
    while (mock_read(m))
        if (m->messages[m->count - 1].data.via.array.size == 4) mock_say(m, "\x94\x01\x02\xC0\xC0");
}

TEST(the_client_reads_while_it_writes_and_counts_every_error) {
    rw_client *client = mock_connect(&mock, complain_before_listening, NULL, 0);
    for (int i = 0; i < 32; i++)
        assert_ok(client, rw_buffer_replace(client, (rw_buffer){1}, RW_BYTES(megabyte)));
    rw_commit_result result;
    assert_status(rw_commit_wait(client, &result), RW_ERR_LIMIT);
    assert_int_equal(result.errors.count, 256);
    assert_int_equal(result.errors.omitted, BURST * BURSTS - 256);
    must_disconnect(client);
    mock_deinit(&mock);
}

/* The default address is moved to a folder of the test's own. A socket's peer is whoever called
 * `listen`, and only root can do that as somebody else. */
TEST(the_default_socket_must_be_this_users) {
    if (geteuid() != 0) {
        print_message("skipped: it takes root to listen as another user\n");
        skip();
    }
    setenv("XDG_RUNTIME_DIR", scratch_folder(), 1);
    unsetenv("RENDERWIRE_ADDRESS");
    struct sockaddr_un place = {.sun_family = AF_UNIX};
    snprintf(place.sun_path, sizeof place.sun_path, "%s", scratch_path("renderwire.sock"));
    const char *address = scratch_address("unix", place.sun_path);
    int listener = socket(AF_UNIX, SOCK_STREAM, 0);
    assert_int_equal(bind(listener, (struct sockaddr *)&place, sizeof place), 0);
    assert_int_equal(seteuid(65534), 0);
    int listened = listen(listener, 4);
    assert_int_equal(seteuid(0), 0);
    assert_int_equal(listened, 0);

    rw_error error;
    assert_null(rw_connect(&(rw_client_desc){.token = "secret", .timeout = SHORT_WAIT}, &error));
    assert_status(error.code, RW_ERR_DENIED);
    assert_contains(error.message, "another user");
    int accepted = accept(listener, NULL, NULL);
    assert_int_equal(read(accepted, &(char){0}, 1), 0);

    /* Named outright, it is tried, and merely does not answer. */
    assert_null(rw_connect(&(rw_client_desc){address, .timeout = SHORT_WAIT}, &error));
    assert_status(error.code, RW_ERR_TIMEOUT);
    close(accepted);
    close(listener);
}

int main(void) {
    signal(SIGPIPE, SIG_DFL);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(connecting_gives_up_on_a_silent_server),
        cmocka_unit_test(every_wait_has_a_deadline),
        cmocka_unit_test(chatter_does_not_put_off_a_deadline),
        cmocka_unit_test(creating_and_updating_need_no_answer),
        cmocka_unit_test(after_a_hang_up_every_call_returns_that_error),
        cmocka_unit_test(a_hang_up_quotes_the_servers_last_error),
        cmocka_unit_test(closing_notices_a_server_that_died_before_the_last_commit),
        cmocka_unit_test(a_picture_cut_at_any_byte_is_a_lost_connection),
        cmocka_unit_test(a_picture_split_at_any_byte_reads_the_same),
        cmocka_unit_test(nonsense_ends_the_connection_and_says_why),
        cmocka_unit_test(a_choice_that_only_a_later_server_knows_is_no_error),
        cmocka_unit_test(an_answer_with_rows_missing_is_never_lent),
        cmocka_unit_test(a_damaged_picture_is_refused_or_whole),
        cmocka_unit_test(the_client_reads_while_it_writes_and_counts_every_error),
        cmocka_unit_test(the_default_socket_must_be_this_users),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
