/* An entry as the data of an MCAP message: one MessagePack map, which ends with its commands. */
#pragma once

#include "protocol/recording/mcap.h"
#include "protocol/recording/reader.h"

/* Returns the count of commands. Fails the buffer if one of them is not a whole message. */
size_t payload_put(mcap_buffer *to, const recording_entry *entry, const wire_span *commands,
                   size_t run_count, size_t *commands_at);

/* Holds what an item points at. A zeroed one is ready. */
typedef struct {
    ARRAY(char) world, name;
    ARRAY(uint32_t) removed;
} payload_parser;

typedef enum {
    PAYLOAD_ENTRY,
    PAYLOAD_UNKNOWN, /* a later release's, or another program's */
    PAYLOAD_MALFORMED,
    PAYLOAD_NO_MEMORY,
} payload_status;

/* It does not look into the commands. */
payload_status payload_parse(payload_parser *parser, const mcap_message *message,
                             recording_item *item);
bool payload_commands_are_whole(const recording_item *item);
void payload_parser_deinit(payload_parser *parser);

/* ---- Bins, and the exts that recall them ---- */

typedef struct {
    uint64_t log_time;     /* of the message that has the bytes */
    uint64_t offset, size; /* in its data */
    recording_digest digest;
} recalled_bin;

enum { RECALL_EXT_TYPE = 1 };

_Static_assert(sizeof(recalled_bin) == 40, "it is the ext's body as it stands");

/* Each takes values off `rest`, containers' heads among them, up to and with the next of its kind.
 * `bin` gets the contents, and `ext` the whole value. */
bool payload_next_bin(wire_span *rest, wire_span *bin);
bool payload_next_recall(wire_span *rest, wire_span *ext, recalled_bin *recalled);
