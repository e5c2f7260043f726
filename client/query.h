/* What the queries share: asking, and copying an answer to aligned memory that can be lent. */
#pragma once

#include "client/fields.h"

/* Fills the caller's struct from a result that is not nil. It reports a failure by `rwi_fail`. */
typedef void rwi_query_reader(rw_client *client, const wire_args *result, void *out);

/* Asks and waits, unless `status` is already a failure. `*out` is zeroed unless there is a result.
 */
#define rwi_query(client, status, command, args, read, out)                                        \
    rwi_query_sized(client, status, command, args, read, out, sizeof *(out))

rw_status rwi_query_sized(rw_client *client, rw_status status, wire_command_id command,
                          const void *args, rwi_query_reader *read, void *out, size_t size);

/* For readers. What these return lasts until the same command is next answered. They return NULL
 * after ending the connection, if memory ran out or the column does not have `rows` rows. */
void *rwi_result_room(rw_client *client, size_t size);
const char *rwi_result_text(rw_client *client, wire_span text);
const void *rwi_result_column(rw_client *client, wire_column_slot column, size_t rows,
                              size_t row_size);

/* Fills `slot` with the node that `ref` names, if any. */
rw_status rwi_reference_of(rw_client *client, wire_command_id command, rw_ref ref,
                           wire_reference_slot *slot);

static inline rw_vec3 vec3_of(wire_vec3_slot slot) {
    return (rw_vec3){slot.value[0], slot.value[1], slot.value[2]};
}
