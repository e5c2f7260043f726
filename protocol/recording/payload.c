#include "protocol/recording/payload.h"

#include "protocol/encode.h"
#include "protocol/message.h"
#include "protocol/text.h"

#include <math.h>

/* First bytes of MessagePack values. */
enum {
    FIXMAP = 0x80,
    FALSE_VALUE = 0xC2,
    TRUE_VALUE = 0xC3,
    BIN_8 = 0xC4,
    BIN_32 = 0xC6,
    EXT_8 = 0xC7,
    FLOAT_32 = 0xCA,
    FLOAT_64 = 0xCB,
    ARRAY_32 = 0xDD,
};

/* ---- Writing ---- */

static int append(void *buffer, const char *bytes, size_t size) {
    mcap_put_bytes(buffer, (wire_span){bytes, size});
    return 0;
}

typedef struct {
    msgpack_packer packer;
    uint8_t keys;
} map_writer;

static msgpack_packer *key(map_writer *map, const char *name) {
    map->keys++;
    wire_pack_string(&map->packer, name);
    return &map->packer;
}

static void put_fields(map_writer *map, const recording_entry *entry) {
    wire_pack_string(key(map, "kind"), ENTRY_KIND_NAMES[entry->kind]);
    wire_pack_string(key(map, "world"), entry->world);
    if (entry->private_world) msgpack_pack_true(key(map, "private"));
    msgpack_pack_uint64(key(map, "frame"), entry->frame);
    msgpack_pack_uint32(key(map, "episode"), entry->episode);
    if (entry->new_episode) msgpack_pack_true(key(map, "new_episode"));
    if (entry->client) msgpack_pack_uint32(key(map, "client"), entry->client);
    if (entry->name && *entry->name) wire_pack_string(key(map, "name"), entry->name);
    msgpack_pack_double(key(map, "time"), entry->time);
    if (entry->world_time != entry->time)
        msgpack_pack_double(key(map, "world_time"), entry->world_time);
    if (entry->removed_count) msgpack_pack_array(key(map, "removed"), entry->removed_count);
    for (size_t i = 0; i < entry->removed_count; i++)
        msgpack_pack_uint32(&map->packer, entry->removed[i]);
    if (entry->jump) {
        msgpack_pack_true(key(map, "jump"));
    } else if (entry->parts) {
        msgpack_pack_uint32(key(map, "part"), entry->part);
        msgpack_pack_uint32(key(map, "parts"), entry->parts);
    }
}

static void put_notification(msgpack_packer *packer, const wire_message *message) {
    wire_span bytes = message->bytes;
    if (message->type == WIRE_REQUEST) {
        msgpack_pack_array(packer, 3);
        msgpack_pack_int(packer, WIRE_NOTIFICATION);
        msgpack_pack_str_with_body(packer, message->method.data, message->method.size);
        bytes = (wire_span){(const uint8_t *)bytes.data + message->body_offset,
                            bytes.size - message->body_offset};
    }
    mcap_put_bytes(packer->data, bytes);
}

size_t payload_put(mcap_buffer *to, const recording_entry *entry, const wire_span *commands,
                   size_t run_count, size_t *commands_at) {
    map_writer map = {.packer = {to, append}};
    size_t start = to->bytes.count, count = 0;
    mcap_put(to, FIXMAP, 1);
    put_fields(&map, entry);
    key(&map, "commands");
    mcap_patch(to, start, FIXMAP | map.keys, 1);

    mcap_put(to, ARRAY_32, 5);
    *commands_at = to->bytes.count;
    for (size_t i = 0; i < run_count; i++) {
        wire_span rest = commands[i];
        for (wire_message message; wire_next_message(&rest, &message); count++)
            put_notification(&map.packer, &message);
        to->failed |= rest.size != 0;
    }
    mcap_patch(to, *commands_at - 4, __builtin_bswap32((uint32_t)count), 4);
    return count;
}

/* ---- Reading ---- */

/* A value, without what it contains if it is an array or a map. */
typedef struct {
    wire_token token;
    uint8_t first;
    wire_span body;
} value;

static value take(mcap_cursor *from) {
    value taken = {.token.type = WIRE_TOKEN_INVALID, .body = {"", 0}};
    if (from->overrun || !wire_read_token(from->rest.data, from->rest.size, &taken.token)) {
        from->overrun = true;
        return taken;
    }
    taken.first = *(const uint8_t *)mcap_take_bytes(from, taken.token.head_size).data;
    taken.body = mcap_take_bytes(from, taken.token.body_size);
    return taken;
}

static value take_typed(mcap_cursor *from, wire_token_type type) {
    value taken = take(from);
    from->overrun |= taken.token.type != type;
    return taken;
}

static void skip(mcap_cursor *from, uint64_t count) {
    for (; count && !from->overrun; count--) {
        wire_token token = take(from).token;
        if (token.type == WIRE_TOKEN_ARRAY || token.type == WIRE_TOKEN_MAP) count += token.number;
        from->overrun |= token.type == WIRE_TOKEN_INVALID || count - 1 > from->rest.size;
    }
}

static uint32_t take_u32(mcap_cursor *from) {
    uint64_t number = take_typed(from, WIRE_TOKEN_UNSIGNED).token.number;
    from->overrun |= number > UINT32_MAX;
    return (uint32_t)number;
}

static bool take_flag(mcap_cursor *from) {
    uint8_t first = take(from).first;
    from->overrun |= first != TRUE_VALUE && first != FALSE_VALUE;
    return first == TRUE_VALUE;
}

static double take_real(mcap_cursor *from) {
    value taken = take(from);
    uint64_t bits = mcap_take(&(mcap_cursor){.rest = taken.body}, MIN(taken.body.size, 8));
    union {
        uint64_t bits;
        double wide;
        float narrow;
    } real = {taken.first == FLOAT_32 ? __builtin_bswap32((uint32_t)bits)
                                      : __builtin_bswap64(bits)};
    double number = taken.first == FLOAT_64                   ? real.wide
                    : taken.first == FLOAT_32                 ? real.narrow
                    : taken.token.type == WIRE_TOKEN_UNSIGNED ? (double)taken.token.number
                                                              : NAN;
    from->overrun |= !isfinite(number);
    return number;
}

static wire_span take_text(mcap_cursor *from) {
    wire_span text = take_typed(from, WIRE_TOKEN_STRING).body;
    from->overrun |= text.size > WIRE_MAX_TEXT_BYTES || !wire_text_valid(text);
    return text;
}

/* The last value of the map is all that is left, which spares reading through it. */
static wire_span take_array(mcap_cursor *from, size_t *count, bool is_last) {
    *count = take_typed(from, WIRE_TOKEN_ARRAY).token.number;
    wire_span items = from->rest;
    if (is_last) return items;
    skip(from, *count);
    items.size -= from->rest.size;
    return items;
}

/* What has yet to be copied out of the message. */
typedef struct {
    wire_span world, name, removed;
} borrowed_fields;

static void take_field(mcap_cursor *from, bool is_last, recording_item *item,
                       borrowed_fields *borrowed) {
    recording_entry *entry = &item->entry;
    wire_span name = take_typed(from, WIRE_TOKEN_STRING).body;
    if (wire_text_is(name, "world"))
        borrowed->world = take_text(from);
    else if (wire_text_is(name, "private"))
        entry->private_world = take_flag(from);
    else if (wire_text_is(name, "frame"))
        entry->frame = take_typed(from, WIRE_TOKEN_UNSIGNED).token.number;
    else if (wire_text_is(name, "episode"))
        entry->episode = take_u32(from);
    else if (wire_text_is(name, "new_episode"))
        entry->new_episode = take_flag(from);
    else if (wire_text_is(name, "client"))
        entry->client = take_u32(from);
    else if (wire_text_is(name, "name"))
        borrowed->name = take_text(from);
    else if (wire_text_is(name, "time"))
        entry->time = take_real(from);
    else if (wire_text_is(name, "world_time"))
        entry->world_time = take_real(from);
    else if (wire_text_is(name, "removed"))
        borrowed->removed = take_array(from, &entry->removed_count, false);
    else if (wire_text_is(name, "jump"))
        entry->jump = take_flag(from);
    else if (wire_text_is(name, "part"))
        entry->part = take_u32(from);
    else if (wire_text_is(name, "parts"))
        entry->parts = take_u32(from);
    else if (wire_text_is(name, "commands"))
        item->commands = take_array(from, &item->command_count, is_last);
    else
        skip(from, 1);
}

static bool find_kind(mcap_cursor fields, uint64_t count, entry_kind *kind) {
    for (; count && !fields.overrun; count--) {
        if (wire_text_is(take_typed(&fields, WIRE_TOKEN_STRING).body, "kind")) break;
        skip(&fields, 1);
    }
    wire_span name = take_typed(&fields, WIRE_TOKEN_STRING).body;
    for (*kind = 0; *kind < COUNT_OF(ENTRY_KIND_NAMES); ++*kind)
        if (wire_text_is(name, ENTRY_KIND_NAMES[*kind])) return count && !fields.overrun;
    return false;
}

static const char *terminate(char *room, wire_span text) {
    room[text.size] = '\0';
    return memcpy(room, text.data, text.size);
}

static payload_status copy_out(payload_parser *parser, const borrowed_fields *borrowed,
                               recording_entry *entry) {
    if (!array_reserve(&parser->world, borrowed->world.size + 1) ||
        !array_reserve(&parser->name, borrowed->name.size + 1) ||
        !array_reserve(&parser->removed, entry->removed_count))
        return PAYLOAD_NO_MEMORY;
    entry->world = terminate(parser->world.items, borrowed->world);
    entry->name = terminate(parser->name.items, borrowed->name);
    entry->removed = parser->removed.items;
    mcap_cursor removed = {.rest = borrowed->removed};
    for (size_t i = 0; i < entry->removed_count; i++) parser->removed.items[i] = take_u32(&removed);
    return removed.overrun ? PAYLOAD_MALFORMED : PAYLOAD_ENTRY;
}

payload_status payload_parse(payload_parser *parser, const mcap_message *message,
                             recording_item *item) {
    *item = (recording_item){{.stamped = true, .log_time = message->log_time, .world_time = NAN},
                             .commands = {"", 0}};
    recording_entry *entry = &item->entry;
    mcap_cursor fields = {.rest = message->data};
    uint64_t count = take_typed(&fields, WIRE_TOKEN_MAP).token.number / 2;
    if (!find_kind(fields, count, &entry->kind)) return PAYLOAD_UNKNOWN;

    borrowed_fields borrowed = {.world = {"", 0}, .name = {"", 0}};
    for (; count && !fields.overrun; count--) take_field(&fields, count == 1, item, &borrowed);
    if (isnan(entry->world_time)) entry->world_time = entry->time;
    bool in_set = entry->part && entry->part <= entry->parts;
    bool placed = entry->kind == ENTRY_KEYFRAME ? entry->jump != in_set
                                                : !entry->jump && !entry->part && !entry->parts;
    if (fields.overrun || !entry->episode || !placed) return PAYLOAD_MALFORMED;
    return copy_out(parser, &borrowed, entry);
}

bool payload_commands_are_whole(const recording_item *item) {
    wire_span rest = item->commands;
    size_t count = 0;
    for (wire_message message; wire_next_message(&rest, &message); count++)
        if (message.type != WIRE_NOTIFICATION) return false;
    return !rest.size && count == item->command_count;
}

void payload_parser_deinit(payload_parser *parser) {
    array_deinit(&parser->world);
    array_deinit(&parser->name);
    array_deinit(&parser->removed);
}

/* ---- Bins ---- */

static bool next_between(wire_span *rest, uint8_t least, uint8_t most, value *found) {
    mcap_cursor from = {.rest = *rest};
    do *found = take(&from);
    while (!from.overrun && (found->first < least || found->first > most));
    *rest = from.rest;
    return !from.overrun;
}

bool payload_next_bin(wire_span *rest, wire_span *bin) {
    value found;
    if (!next_between(rest, BIN_8, BIN_32, &found)) return false;
    *bin = found.body;
    return true;
}

bool payload_next_recall(wire_span *rest, wire_span *ext, recalled_bin *recalled) {
    for (value found; next_between(rest, EXT_8, EXT_8, &found);) {
        const uint8_t *type = found.body.data;
        if (found.body.size != 1 + sizeof *recalled || *type != RECALL_EXT_TYPE) continue;
        memcpy(recalled, type + 1, sizeof *recalled);
        *ext = (wire_span){type - found.token.head_size, found.token.head_size + found.body.size};
        return true;
    }
    return false;
}
