#include "client/query.h"

typedef struct {
    rwi_query_reader *read;
    void *out;
} query;

static bool read_result(rw_client *client, const wire_message *response, const wire_args *result) {
    const query *asked = client->awaited.context;
    client->lent[client->awaited.command].used = 0;
    if (!wire_result_is_nil(response)) asked->read(client, result, asked->out);
    return true;
}

rw_status rwi_query_sized(rw_client *client, rw_status status, wire_command_id command,
                          const void *args, rwi_query_reader *read, void *out, size_t size) {
    memset(out, 0, size);
    if (status) return status;
    client->awaited.context = &(query){read, out};
    status = rwi_call(client, command, args, read_result);
    client->awaited.context = NULL;
    if (status) memset(out, 0, size);
    return status;
}

void *rwi_result_room(rw_client *client, size_t size) {
    rwi_block *block = rwi_blocks_add(&client->lent[client->awaited.command], size);
    if (block) return block->items;
    rwi_fail(client, RW_ERR_MEMORY, "there is not enough memory for the server's answer");
    return NULL;
}

const char *rwi_result_text(rw_client *client, wire_span text) {
    char *copy = rwi_result_room(client, text.size + 1);
    if (!copy) return NULL;
    if (text.size) memcpy(copy, text.data, text.size);
    copy[text.size] = '\0';
    return copy;
}

const void *rwi_result_column(rw_client *client, wire_column_slot column, size_t rows,
                              size_t row_size) {
    if (column.value.count != rows) {
        rwi_fail(client, RW_ERR_MALFORMED, "%s answered %s with a column of %zu rows, not %zu",
                 client->address.text, wire_commands[client->awaited.command].name,
                 column.value.count, rows);
        return NULL;
    }
    void *copy = rwi_result_room(client, rows * row_size);
    if (copy && rows) memcpy(copy, column.value.data, rows * row_size);
    return copy;
}

rw_status rwi_reference_of(rw_client *client, wire_command_id command, rw_ref ref,
                           wire_reference_slot *slot) {
    *slot =
        (wire_reference_slot)GIVEN_IF(ref.id || ref.path || ref.key, target_of(ref.id, ref.path));
    slot->value.key = ref.key;
    if (ref.key && (ref.id || ref.path))
        return rwi_refuse(client, RW_ERR_BAD_ARGUMENT, command, 0,
                          "node is given by key and by id or path; give only one");
    if (check_key(client, command, "node", ref.key)) return RW_ERR_BAD_ARGUMENT;
    return check_target(client, command, "node", ref.id, ref.path);
}
