#include "protocol/encode.h"

#include "protocol/message.h"

#include <string.h>

void wire_pack_string(msgpack_packer *packer, const char *text) {
    msgpack_pack_str_with_body(packer, text, strlen(text));
}

static void pack_text(msgpack_packer *packer, wire_span text) {
    msgpack_pack_str_with_body(packer, text.data, text.size);
}

static void pack_bin(msgpack_packer *packer, wire_span bytes) {
    wire_writer *writer = packer->data;
    if (writer->pack_stand_in && writer->pack_stand_in(writer->context, packer, bytes)) return;
    msgpack_pack_bin(packer, bytes.size);
    if (!writer->borrow_from || bytes.size < writer->borrow_from)
        msgpack_pack_bin_body(packer, bytes.data, bytes.size);
    else if (!array_push(&writer->loans,
                         (wire_loan){writer->bytes.count, bytes,
                                     .head_size = wire_bin_head_for(bytes.size).size}))
        writer->failed = true;
}

/* In the shorter form when that loses nothing. */
static void pack_real(msgpack_packer *packer, double value) {
    if ((float)value == value)
        msgpack_pack_float(packer, (float)value);
    else
        msgpack_pack_double(packer, value);
}

static void pack_record(msgpack_packer *packer, const wire_record *record, const void *fields) {
    size_t given = 0;
    for (size_t i = 0; i < record->field_count; i++)
        given += wire_slot_of(&record->fields[i], fields)->given;
    msgpack_pack_map(packer, given);

    for (size_t i = 0; i < record->field_count; i++) {
        const wire_field *field = &record->fields[i];
        const wire_presence *slot = wire_slot_of(field, fields);
        if (!slot->given) continue;
        msgpack_pack_str_with_body(packer, field->key, field->key_length);
        if (slot->nil)
            msgpack_pack_nil(packer);
        else
            wire_pack_value(packer, field, slot);
    }
}

/* A constant outside the set goes as its number, for the receiver to refuse by name. */
static void pack_choice(msgpack_packer *packer, const wire_field *field, uint32_t choice) {
    for (uint32_t i = 0; field->choices[i]; i++)
        if (i == choice) {
            wire_pack_string(packer, field->choices[i]);
            return;
        }
    msgpack_pack_uint32(packer, choice);
}

static void pack_choices(msgpack_packer *packer, const wire_field *field, uint32_t bits) {
    msgpack_pack_array(packer, (size_t)__builtin_popcount(bits));
    for (uint32_t choice = 0; choice < 32; choice++)
        if (bits >> choice & 1) pack_choice(packer, field, choice);
}

static void pack_list(msgpack_packer *packer, const wire_record *record, wire_rows list) {
    msgpack_pack_array(packer, list.count);
    for (size_t i = 0; i < list.count; i++)
        pack_record(packer, record, (const char *)list.data + i * record->size);
}

static void pack_reference(msgpack_packer *packer, const wire_field *field, wire_target target) {
    if (target.fields)
        pack_record(packer, field->record(), target.fields);
    else if (target.path.data)
        pack_text(packer, target.path);
    else
        msgpack_pack_uint64(packer, target.key ? target.key : target.id);
}

#define VALUE(type) (((const wire_##type##_slot *)slot)->value)

void wire_pack_value(msgpack_packer *packer, const wire_field *field, const wire_presence *slot) {
    switch (field->type) {
    case WIRE_TYPE_FLAG: (VALUE(flag) ? msgpack_pack_true : msgpack_pack_false)(packer); break;
    case WIRE_TYPE_ID: msgpack_pack_uint32(packer, VALUE(id)); break;
    case WIRE_TYPE_U32: msgpack_pack_uint32(packer, VALUE(u32)); break;
    case WIRE_TYPE_I32: msgpack_pack_int32(packer, VALUE(i32)); break;
    case WIRE_TYPE_SIZE: msgpack_pack_uint64(packer, VALUE(size)); break;
    case WIRE_TYPE_REAL: pack_real(packer, VALUE(real)); break;
    case WIRE_TYPE_VEC2:
    case WIRE_TYPE_VEC3:
    case WIRE_TYPE_VEC4:
    case WIRE_TYPE_QUATERNION:
    case WIRE_TYPE_COLOR:
    case WIRE_TYPE_COEFFICIENTS:
    case WIRE_TYPE_MATRIX:
        msgpack_pack_array(packer, wire_real_count(field->type));
        for (size_t i = 0; i < wire_real_count(field->type); i++)
            pack_real(packer, wire_reals_of(slot)[i]);
        break;
    case WIRE_TYPE_CHOICE: pack_choice(packer, field, VALUE(choice)); break;
    case WIRE_TYPE_CHOICES: pack_choices(packer, field, VALUE(choices)); break;
    case WIRE_TYPE_TEXT: pack_text(packer, VALUE(text)); break;
    case WIRE_TYPE_BYTES: pack_bin(packer, VALUE(bytes)); break;
    case WIRE_TYPE_COLUMN:
        pack_bin(packer,
                 (wire_span){VALUE(column).data, VALUE(column).count * wire_row_size(field)});
        break;
    case WIRE_TYPE_RECORD: pack_record(packer, field->record(), VALUE(record)); break;
    case WIRE_TYPE_LIST: pack_list(packer, field->record(), VALUE(list)); break;
    case WIRE_TYPE_REFERENCE: pack_reference(packer, field, VALUE(reference)); break;
    }
}

static msgpack_packer begin(wire_writer *writer, wire_message_type type, uint32_t msgid) {
    msgpack_packer packer = wire_writer_packer(writer);
    msgpack_pack_array(&packer, type == WIRE_NOTIFICATION ? 3 : 4);
    msgpack_pack_uint8(&packer, (uint8_t)type);
    if (type != WIRE_NOTIFICATION) msgpack_pack_uint32(&packer, msgid);
    return packer;
}

static void pack_call(msgpack_packer packer, const char *method, const wire_record *record,
                      const void *args) {
    wire_pack_string(&packer, method);
    msgpack_pack_array(&packer, 1);
    pack_record(&packer, record, args);
}

void wire_write_notification(wire_writer *writer, wire_command_id command, const void *args) {
    const wire_command *row = &wire_commands[command];
    pack_call(begin(writer, WIRE_NOTIFICATION, 0), row->name, row->args(), args);
}

void wire_write_request(wire_writer *writer, uint32_t msgid, wire_command_id command,
                        const void *args) {
    const wire_command *row = &wire_commands[command];
    pack_call(begin(writer, WIRE_REQUEST, msgid), row->name, row->args(), args);
}

void wire_begin_request(wire_writer *writer, uint32_t msgid, wire_command_id command) {
    msgpack_packer packer = begin(writer, WIRE_REQUEST, msgid);
    wire_pack_string(&packer, wire_commands[command].name);
}

msgpack_packer wire_begin_result(wire_writer *writer, uint32_t msgid) {
    msgpack_packer packer = begin(writer, WIRE_RESPONSE, msgid);
    msgpack_pack_nil(&packer);
    return packer;
}

void wire_write_result(wire_writer *writer, uint32_t msgid, wire_command_id command,
                       const void *result) {
    msgpack_packer packer = wire_begin_result(writer, msgid);
    if (result)
        pack_record(&packer, wire_commands[command].result(), result);
    else
        msgpack_pack_nil(&packer);
}

void wire_write_error_response(wire_writer *writer, uint32_t msgid, const wire_error *error) {
    msgpack_packer packer = begin(writer, WIRE_RESPONSE, msgid);
    wire_fault fault = wire_fault_view(error);
    pack_record(&packer, wire_fault_record(), &fault);
    msgpack_pack_nil(&packer);
}

void wire_write_error_notification(wire_writer *writer, const wire_error *error) {
    wire_fault fault = wire_fault_view(error);
    pack_call(begin(writer, WIRE_NOTIFICATION, 0), "error", wire_fault_record(), &fault);
}
