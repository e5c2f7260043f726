/* Having the server record. */
#include "client/query.h"

static void read_recording(rw_client *client, const wire_args *result, void *out) {
    *(rw_record_result *)out = (rw_record_result){
        .name = rwi_result_text(client, result->recording.name.value),
        .frames = result->recording.frames.value,
        .bytes = result->recording.bytes.value,
    };
}

static rw_status ask(rw_client *client, wire_command_id command, const void *args,
                     rw_record_result *result) {
    rw_record_result unwanted;
    if (!result) result = &unwanted;
    if (command != WIRE_RECORD_SYNC || !client->tape)
        return rwi_query(client, RW_OK, command, args, read_recording, result);
    *result = (rw_record_result){0};
    return rwi_tape_sync(client, result);
}

rw_status rw_record_start(rw_client *client, const char *name, rw_record_result *result) {
    return ask(client, WIRE_RECORD_START, &(wire_record_start){WIRE_GIVEN(text_of(name))}, result);
}

rw_status rw_record_sync(rw_client *client, rw_record_result *result) {
    return ask(client, WIRE_RECORD_SYNC, NULL, result);
}

rw_status rw_record_stop(rw_client *client, rw_record_result *result) {
    return ask(client, WIRE_RECORD_STOP, NULL, result);
}
