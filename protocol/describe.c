#include "protocol/describe.h"

static const char *const TYPE_NAMES[] = {
#define X(name, constant, value) #name,
    WIRE_TYPES(X)
#undef X
};

static const char *const KIND_NAMES[] = {"control", "scene", "query"};

static void pack_fields(msgpack_packer *packer, const wire_record *record, wire_use use);

static void pack_pair(msgpack_packer *packer, const char *key, const char *text) {
    wire_pack_string(packer, key);
    wire_pack_string(packer, text);
}

static void pack_choices(msgpack_packer *packer, const char *const *choices) {
    size_t count = 0;
    while (choices[count]) count++;
    wire_pack_string(packer, "choices");
    msgpack_pack_array(packer, count);
    for (size_t i = 0; i < count; i++) wire_pack_string(packer, choices[i]);
}

/* Zero and emptiness go without saying. */
static bool states_default(const wire_field *field) {
    if (field->required) return false;
    return field->initial_text || field->initial[0] != 0 || field->initial[3] != 0 ||
           field->type == WIRE_TYPE_FLAG;
}

static void pack_field(msgpack_packer *packer, const wire_field *field, const void *defaults) {
    bool ranged = wire_field_has_range(field);
    int optional_keys = states_default(field) + !!field->choices + !!field->at_most +
                        2 * (ranged + !!field->width + !!field->record);
    msgpack_pack_map(packer, 4 + (size_t)optional_keys);
    pack_pair(packer, "name", field->key);
    pack_pair(packer, "type", TYPE_NAMES[field->type]);
    pack_pair(packer, "summary", field->summary);
    wire_pack_string(packer, "required");
    (field->required ? msgpack_pack_true : msgpack_pack_false)(packer);
    if (states_default(field)) {
        wire_pack_string(packer, "default");
        wire_pack_value(packer, field, wire_slot_of(field, defaults));
    }
    if (field->choices) pack_choices(packer, field->choices);
    if (field->at_most) {
        wire_pack_string(packer, "at_most");
        msgpack_pack_uint32(packer, field->at_most);
    }
    if (ranged) {
        wire_pack_string(packer, "min");
        msgpack_pack_double(packer, field->min);
        wire_pack_string(packer, "max");
        msgpack_pack_double(packer, field->max);
    }
    if (field->width) {
        pack_pair(packer, "scalar", wire_scalar_name(field->scalar));
        wire_pack_string(packer, "width");
        msgpack_pack_uint32(packer, field->width);
    }
    if (field->record) {
        pack_pair(packer, "record", field->record()->name);
        wire_pack_string(packer, "fields");
        pack_fields(packer, field->record(), WIRE_USE_INLINE);
    }
}

static void pack_fields(msgpack_packer *packer, const wire_record *record, wire_use use) {
    wire_args defaults;
    wire_record_init(record, &defaults);
    size_t count = 0;
    for (size_t i = 0; i < record->field_count; i++)
        count += wire_field_used(&record->fields[i], use);
    msgpack_pack_array(packer, count);
    for (size_t i = 0; i < record->field_count; i++)
        if (wire_field_used(&record->fields[i], use))
            pack_field(packer, &record->fields[i], &defaults);
}

static void pack_command(msgpack_packer *packer, const wire_command *command) {
    msgpack_pack_map(packer, 5);
    pack_pair(packer, "name", command->name);
    pack_pair(packer, "kind", KIND_NAMES[command->kind]);
    pack_pair(packer, "summary", command->summary);
    wire_pack_string(packer, "fields");
    pack_fields(packer, command->args(), command->use);
    wire_pack_string(packer, "result");
    pack_fields(packer, command->result(), WIRE_USE_CREATE);
}

void wire_write_description(wire_writer *writer, uint32_t msgid) {
    msgpack_packer packer = wire_begin_result(writer, msgid);
    msgpack_pack_map(&packer, 3);
    wire_pack_string(&packer, "version");
    msgpack_pack_uint32(&packer, WIRE_VERSION);
    wire_pack_string(&packer, "errors");
    msgpack_pack_array(&packer, WIRE_CODE_COUNT - 1);
    for (wire_code code = WIRE_OK + 1; code < WIRE_CODE_COUNT; code++)
        wire_pack_string(&packer, wire_code_name(code));
    wire_pack_string(&packer, "commands");
    msgpack_pack_array(&packer, WIRE_COMMAND_COUNT);
    for (size_t i = 0; i < WIRE_COMMAND_COUNT; i++) pack_command(&packer, &wire_commands[i]);
}
