#include "protocol/recording/recall.h"

#include "protocol/encode.h"

#include <inttypes.h>
#include <string.h>

/* Goes through the file's messages, forwards only. */
typedef struct {
    const survey *known;
    file_reader *file;
    chunk_place chunk;
    mcap_cursor rest;
    mcap_message message;
} message_finder;

/* This and the next two end with RECORDING_END if what is recalled is not there. */
static recording_status load_chunk_at(message_finder *in, uint64_t log_time, wire_error *error) {
    file_walk walk = survey_landmark(in->known, UINT64_MAX, log_time - 1);
    recording_status status;
    bool in_doubt = false;
    do {
        status = survey_step(in->known, in->file, &walk, &in->chunk, error);
        if (status == RECORDING_FAILED) return status;
        if (status == RECORDING_END ||
            (status == RECORDING_ENTRY && in->chunk.first_log_time > log_time))
            return in_doubt ? RECORDING_DAMAGE : RECORDING_END;
        in_doubt = status == RECORDING_DAMAGE;
    } while (in_doubt || in->chunk.last_log_time < log_time);
    status = file_reader_load(in->file, &in->chunk, &in->file->aside, error);
    in->rest = (mcap_cursor){.rest = mcap_view(&in->file->aside.records)};
    return status;
}

static recording_status find_message(message_finder *in, uint64_t log_time, wire_error *error) {
    if (log_time > in->chunk.last_log_time) {
        recording_status status = load_chunk_at(in, log_time, error);
        if (status != RECORDING_ENTRY) return status;
    }
    mcap_cursor fields;
    for (uint8_t opcode; in->message.log_time != log_time;) {
        if (!mcap_take_record(&in->rest, &opcode, &fields)) return RECORDING_END;
        if (opcode == MCAP_MESSAGE) in->message = mcap_take_message(&fields);
    }
    return RECORDING_ENTRY;
}

static recording_status fetch(message_finder *from, recall *wanted, mcap_buffer *into,
                              wire_error *error) {
    const recalled_bin *source = &wanted->source;
    recording_status status = find_message(from, source->log_time, error);
    if (status != RECORDING_ENTRY) return status;
    mcap_cursor data = {.rest = from->message.data};
    mcap_take_bytes(&data, source->offset);
    wire_span bytes = mcap_take_bytes(&data, source->size);
    recording_digest digest = recording_digest_of(bytes);
    if (data.overrun || memcmp(&digest, &source->digest, sizeof digest) != 0) return RECORDING_END;
    wanted->fetched_at = into->bytes.count;
    mcap_put_bytes(into, bytes);
    return RECORDING_ENTRY;
}

static recording_status list_recalls(recaller *with, const recording_item *keyframe,
                                     wire_error *error) {
    with->recalls.count = with->order.count = 0;
    wire_span rest = keyframe->commands;
    uint64_t size = rest.size;
    for (recall next = {0}; payload_next_recall(&rest, &next.ext, &next.source);) {
        uint64_t log_time = next.source.log_time;
        size += next.source.size;
        if (next.source.size > UINT32_MAX || size > RECORDING_MOST_BYTES || !log_time ||
            log_time >= keyframe->entry.log_time)
            return RECORDING_END;
        if (!array_push(&with->order, (sort_pair){log_time, (uint32_t)with->recalls.count}) ||
            !array_push(&with->recalls, next))
            return recording_out_of_memory(error);
    }
    return sort_by_key(&with->order, &with->scratch) ? RECORDING_ENTRY
                                                     : recording_out_of_memory(error);
}

static void splice(recaller *with, wire_span commands) {
    const uint8_t *done = commands.data, *end = done + commands.size;
    array_each(each, &with->recalls) {
        const uint8_t *ext = each->ext.data;
        mcap_put_bytes(&with->commands, (wire_span){done, ext - done});
        wire_bin_head head = wire_bin_head_for(each->source.size);
        mcap_put_bytes(&with->commands, (wire_span){head.bytes, head.size});
        mcap_put_bytes(&with->commands, (wire_span){with->fetched.bytes.items + each->fetched_at,
                                                    each->source.size});
        done = ext + each->ext.size;
    }
    mcap_put_bytes(&with->commands, (wire_span){done, end - done});
}

/* All is fetched first, in the file's order: each chunk is then read once, and no memory is taken
 * on the word of an ext alone. */
recording_status recaller_expand(recaller *with, const survey *known, file_reader *file,
                                 recording_item *keyframe, wire_error *error) {
    mcap_recycle(&with->fetched);
    mcap_recycle(&with->commands);
    message_finder finder = {known, .file = file};
    recording_status status = list_recalls(with, keyframe, error);
    for (size_t i = 0; i < with->order.count && status == RECORDING_ENTRY; i++)
        status =
            fetch(&finder, &with->recalls.items[with->order.items[i].value], &with->fetched, error);
    if (status == RECORDING_END) {
        wire_error_set(error, WIRE_MALFORMED,
                       "%s is damaged: the keyframe at frame %" PRIu64
                       " recalls bytes that the file does not have",
                       file->path, keyframe->entry.frame);
        return RECORDING_DAMAGE;
    }
    if (status != RECORDING_ENTRY || !with->recalls.count) return status;
    if (!with->fetched.failed) splice(with, keyframe->commands);
    if (with->fetched.failed || with->commands.failed) return recording_out_of_memory(error);
    keyframe->commands = mcap_view(&with->commands);
    return status;
}

void recaller_deinit(recaller *doomed) {
    array_deinit(&doomed->recalls);
    array_deinit(&doomed->order);
    array_deinit(&doomed->scratch);
    array_deinit(&doomed->fetched.bytes);
    array_deinit(&doomed->commands.bytes);
}
