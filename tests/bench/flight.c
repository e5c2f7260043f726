#include "tests/bench/flight.h"

#include "base/array.h"

static rw_ticket submit(flight *run, size_t steps_left) {
    run->change(run, steps_left);
    bench_check(run->client, rw_commit(run->client));
    run->frame++;
    rw_ticket ticket = rw_render_submit(run->client, &run->shot);
    if (!ticket.id) bench_fail("%s", rw_last_error(run->client)->message);
    return ticket;
}

static void collect(flight *run, rw_ticket ticket, uint64_t frame) {
    rw_picture_release(run->client, run->latest);
    bench_check(run->client, rw_render_wait(run->client, ticket, &run->latest));
    if (run->latest->frame != frame) bench_fail("a picture shows the wrong frame");
    if (run->check) run->check(run->latest);
}

void flight_run(void *state, size_t steps) {
    flight *run = state;
    rw_ticket tickets[MOST_IN_FLIGHT] = {0};
    uint64_t first_frame = run->frame + 1;
    for (size_t sent = 0, received = 0; received < steps; received++) {
        for (; sent < MIN(steps, received + run->in_flight); sent++)
            tickets[sent % MOST_IN_FLIGHT] = submit(run, steps - 1 - sent);
        collect(run, tickets[received % MOST_IN_FLIGHT], first_frame + received);
    }
}
