/* Turns the table's structs into messages. Only fields that are `given` are written. */
#pragma once

#include "protocol/error.h"
#include "protocol/writer.h"

/* `args` and `result` point at the struct of the command's record. */
void wire_write_notification(wire_writer *writer, wire_command_id command, const void *args);
void wire_write_request(wire_writer *writer, uint32_t msgid, wire_command_id command,
                        const void *args);
/* A NULL `result` is sent as nil. */
void wire_write_result(wire_writer *writer, uint32_t msgid, wire_command_id command,
                       const void *result);
void wire_write_error_response(wire_writer *writer, uint32_t msgid, const wire_error *error);
void wire_write_error_notification(wire_writer *writer, const wire_error *error);

/* Starts a request; its params must follow. */
void wire_begin_request(wire_writer *writer, uint32_t msgid, wire_command_id command);

/* Starts a successful response; the caller packs its one result. */
msgpack_packer wire_begin_result(wire_writer *writer, uint32_t msgid);

/* Packs the value in a slot of `field`'s type. */
void wire_pack_value(msgpack_packer *packer, const wire_field *field, const wire_presence *slot);
void wire_pack_string(msgpack_packer *packer, const char *text);
