/* Fails each of a whole server's allocations in turn, on any of its threads, while a client talks
 * to it through a socket and it records. Under AddressSanitizer that also finds leaks. */
#include "tests/support/scarcity.h"
#include "tests/support/scratch.h"
#include "tests/support/sockets.h"
#include "tests/unit/inner_server.h"
#include "tests/unit/scenario.h"

#include <poll.h>
#include <stdio.h>
#include <sys/socket.h>
#include <unistd.h>

enum { LULL_MS = 50 };

static char trial_name[64];

static const char *socket_path, *whole_recording;

static bool is_readable(int peer, int within_ms) {
    return poll(&(struct pollfd){.fd = peer, .events = POLLIN}, 1, within_ms) == 1;
}

/* Sends everything, hangs up, and reads to the end. Returns the count of replies that are not
 * errors. It allocates nothing. */
static size_t converse(const scenario *steps) {
    int peer = unix_connect(socket_path);
    require(peer >= 0);
    static uint8_t bytes[1 << 20];
    size_t size = 0;
    array_each(step, steps) {
        memcpy(bytes + size, step->bytes.data, step->bytes.size);
        size += step->bytes.size;
    }
    (void)send(peer, bytes, size, MSG_NOSIGNAL); /* the server may have hung up already */
    shutdown(peer, SHUT_WR);

    size = 0;
    for (ssize_t got = 1; got > 0; size += (size_t)MAX(got, 0)) {
        /* A server may wait for memory to come back, as it does to accept a connection. */
        if (!is_readable(peer, LULL_MS)) scarcity_relent();
        if (!is_readable(peer, PATIENCE_MS)) fail_msg("the server hangs after %s", trial_name);
        got = recv(peer, bytes + size, sizeof bytes - size, 0);
    }
    close(peer);
    size_t answers = 0;
    static const uint8_t SUCCESS[] = {0x94, 1, 1, 0xC0}; /* [1, 1, nil, ...] */
    wire_span rest = {bytes, size};
    for (wire_message reply; wire_next_message(&rest, &reply);)
        answers += !memcmp(reply.bytes.data, SUCCESS, sizeof SUCCESS);
    return answers;
}

static size_t requests_in(const scenario *steps) {
    size_t count = 0;
    array_each(step, steps) count += step->type == WIRE_REQUEST;
    return count;
}

/* False if the conversation needs no more allocations than that. */
static bool try_failing(const scenario *steps, const scenario *afterwards, int64_t successes,
                        bool lasting) {
    snprintf(trial_name, sizeof trial_name, "allocation %lld%s fails", (long long)successes,
             lasting ? " on" : "");
    inner_server own;
    inner_server_start(&own, scratch_address("unix", socket_path),
                       (server_desc){.recording = {whole_recording, scratch_folder(), true}});
    scarcity_begin(successes, lasting);
    size_t answers = converse(steps);
    bool failed = scarcity_end() < 0;
    if (!failed) assert_int_equal(answers, requests_in(steps));
    if (converse(afterwards) != requests_in(afterwards))
        fail_msg("the server does not work after %s", trial_name);
    assert_true(server_thread_stop(&own.thread) || failed);
    return failed;
}

TEST(a_server_that_runs_out_of_memory_anywhere_serves_the_next_client) {
    socket_path = scratch_path("socket");
    whole_recording = scratch_path("whole.mcap");

    scenario steps = {0}, afterwards = {0};
    scenario_add(&steps, "[0, 1, 'hello', [{'name': 'first'}]]");
    scenario_add(&steps, "[0, 1, 'subscribe', [{'events': ['change']}]]");
    scenario_add(&steps, "[0, 1, 'control.declare', [{'name': 'gravity'}]]");
    scenario_add_playing(&steps);
    scenario_add(&steps, "[0, 1, 'record.start', [{'name': 'own'}]]"); /* with a keyframe */
    scenario_add(&steps, "[2, 'destroy', [{'id': 999}]]");
    scenario_add(&steps, "[2, 'commit', [{}]]");
    scenario_add(&steps, "[0, 1, 'record.stop', [{}]]");
    scenario_add(&steps, "[0, 1, 'describe', [{}]]");
    scenario_add(&afterwards, "[0, 1, 'hello', [{'name': 'first'}]]");
    scenario_add_playing(&afterwards);

    int64_t successes = 0;
    for (; try_failing(&steps, &afterwards, successes, false); successes += scenario_stride(7))
        if (successes % scenario_stride(3) == 0) try_failing(&steps, &afterwards, successes, true);
    print_message("%lld allocations\n", (long long)successes);
    assert_true(successes > 300);

    scenario_deinit(&steps);
    scenario_deinit(&afterwards);
    remove(whole_recording);
    remove(scratch_path("own.mcap"));
    assert_int_equal(rmdir(scratch_folder()), 0); /* so nothing else was left behind */
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_server_that_runs_out_of_memory_anywhere_serves_the_next_client)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
