/* Commits, and the clock that they carry. */
#include "client/client.h"

#include <math.h>

rw_status rw_set_time(rw_client *client, double seconds) {
    if (!(fabs(seconds) <= WIRE_HUGE_NARROWED))
        return rwi_refuse(client, RW_ERR_BAD_ARGUMENT, WIRE_COMMIT, 0,
                          "time is %g; it must be finite and within %g", seconds, WIRE_HUGE);
    client->next_commit.time = (wire_real_slot)WIRE_GIVEN(seconds);
    return client->failure.code;
}

rw_status rw_commit(rw_client *client) {
    rw_status status = rwi_notify(client, WIRE_COMMIT, &client->next_commit);
    if (status) return status;
    client->next_commit.step.given = false;
    if (client->serverless)
        client->frame++;
    else
        client->unconfirmed = true;
    rwi_send(client);
    /* A client that only ever commits must not leave the server holding its errors. */
    return rwi_receive(client);
}

static bool read_committed(rw_client *client, const wire_message *response,
                           const wire_args *result) {
    (void)response;
    client->frame = result->committed.frame.value;
    client->unconfirmed = false;
    wire_rows faults = result->committed.errors.value;
    for (size_t i = 0; i < faults.count; i++) {
        wire_error refusal;
        wire_error_from_fault(&refusal, (const wire_fault *)faults.data + i);
        rwi_keep_refusal(client, &refusal);
    }
    return true;
}

static rw_status commit_and_wait(rw_client *client) {
    if (client->serverless) return rw_commit(client);
    rw_status status = rwi_call(client, WIRE_COMMIT, &client->next_commit, read_committed);
    if (status != RW_ERR_QUEUE_FULL) client->next_commit.step.given = false;
    if (status == RW_ERR_CONNECTION && client->post && rwi_post_tell_loss(client))
        return client->last_error.code;
    return status;
}

rw_status rw_commit_wait(rw_client *client, rw_commit_result *result) {
    rw_commit_result outcome = {0};
    rw_status status = commit_and_wait(client);
    if (!status) {
        outcome.frame = client->frame;
        status = rwi_take_errors(client, &outcome.errors);
    }
    if (result) *result = outcome;
    return status;
}
