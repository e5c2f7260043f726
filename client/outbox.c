/* Turns calls into messages, in order, and decides when they leave. */
#include "client/client.h"

#include <inttypes.h>

/* Small commands gather until they are worth a system call. */
enum { SEND_FROM_BYTES = 128 << 10 };

static rw_status refuse_length(rw_client *client, wire_command_id command, const void *args) {
    return rwi_refuse(client, RW_ERR_LIMIT, command, wire_id_of(command, args),
                      "the command is longer than the limit of %" PRIu64
                      " bytes; send its data in parts",
                      client->server.limits.message_bytes);
}

/* The faults that would crash the encoder, rather than reach the server. */
static rw_status check_bins(rw_client *client, wire_command_id command, const void *args) {
    const wire_record *record = wire_commands[command].args();
    for (size_t i = 0; i < record->field_count; i++) {
        const wire_field *field = &record->fields[i];
        const wire_presence *slot = wire_slot_of(field, args);
        if (!wire_has(*slot)) continue;
        wire_rows rows = {0};
        if (field->type == WIRE_TYPE_COLUMN) rows = ((const wire_column_slot *)slot)->value;
        if (field->type == WIRE_TYPE_BYTES) {
            wire_span bytes = ((const wire_bytes_slot *)slot)->value;
            rows = (wire_rows){bytes.data, bytes.size};
        }
        if (rows.count > UINT32_MAX) return refuse_length(client, command, args);
        if (rows.count && !rows.data)
            return rwi_refuse(client, RW_ERR_BAD_ARGUMENT, command, wire_id_of(command, args),
                              "%s is NULL, but its length is %zu", field->key, rows.count);
    }
    return RW_OK;
}

/* Adds a request, or with no `msgid` a notification. A message that is refused leaves no trace: the
 * server would end the connection over one that is too long. */
static rw_status write_call(rw_client *client, uint32_t msgid, wire_command_id command,
                            const void *args) {
    rwi_poses_flush(client);
    rw_status status = client->failure.code;
    if (!status) status = check_bins(client, command, args);
    if (status) return status;

    wire_writer *outbox = &client->outbox;
    size_t before = outbox->bytes.count;
    if (msgid)
        wire_write_request(outbox, msgid, command, args);
    else
        wire_write_notification(outbox, command, args);

    if (outbox->failed)
        status = rwi_refuse(client, RW_ERR_MEMORY, command, wire_id_of(command, args),
                            "there is not enough memory to queue the command");
    else if (wire_writer_size(outbox) - before > client->server.limits.message_bytes)
        status = refuse_length(client, command, args);
    if (status) {
        wire_writer_clear(outbox);
        outbox->bytes.count = before;
    }
    return status;
}

rw_status rwi_notify(rw_client *client, wire_command_id command, const void *args) {
    rw_status status = write_call(client, 0, command, args);
    bool due = client->outbox.loans.count || client->outbox.bytes.count >= SEND_FROM_BYTES;
    return !status && due ? rwi_send(client) : status;
}

uint32_t rwi_create(rw_client *client, wire_command_id command, const void *args,
                    wire_id_slot *id) {
    if (client->last_id == UINT32_MAX) {
        rwi_refuse(client, RW_ERR_LIMIT, command, 0,
                   "this connection has used all of its %" PRIu32 " ids; connect again",
                   UINT32_MAX);
        return 0;
    }
    *id = (wire_id_slot)WIRE_GIVEN(++client->last_id);
    return rwi_notify(client, command, args) ? 0 : id->value;
}

rw_status rwi_ask(rw_client *client, wire_command_id command, const void *args) {
    uint32_t msgid = rwi_msgid_after(client->last_asked);
    rw_status status = write_call(client, msgid, command, args);
    if (status) return status;
    /* Only now, since an answer to a request that is still being sent is out of turn. */
    if (!rwi_send(client)) client->last_asked = msgid;
    return client->failure.code;
}

rw_status rwi_call(rw_client *client, wire_command_id command, const void *args,
                   rwi_result_reader *read) {
    client->awaited.command = command;
    client->awaited.read = read;
    rw_status status = rwi_ask(client, command, args);
    if (!status) status = rwi_await(client, client->last_asked);
    if (status || !client->awaited.refusal.code) return status;
    return rwi_pass_on(client, &client->awaited.refusal);
}

rw_status rw_flush(rw_client *client) {
    rw_status status = rwi_poses_flush(client);
    return status ? status : rwi_send(client);
}
