#include "protocol/recording/file_writer.h"

#include "base/sort.h"
#include "protocol/recording/disk.h"
#include "protocol/recording/guide.h"
#include "protocol/text.h"

#include <errno.h>
#include <unistd.h>
#include <zstd.h>

enum {
    ZSTD_LEVEL = 1,
    MOST_HELD_BYTES = 1 << 16,
    MOST_WRITTEN_AT_ONCE = 1 << 30,
    PASSED_ON_AT_ONCE = 8 << 20,
};

/* Records of one opcode that wait for the summary, all but the latest in a temporary file. */
typedef struct {
    mcap_buffer held;
    FILE *spilled;
    bool lost;
} summary_group;

struct file_writer {
    int file;
    bool is_new, folder_synced;
    uint64_t size, passed_on;
    uint32_t crc; /* of the section so far */
    mcap_buffer out;

    /* For the chunk at hand. */
    ZSTD_CCtx *compressor;
    mcap_buffer chunk;
    payload_parser parser;
    chunk_guide guide;
    sort_pairs messages, scratch; /* keyed by channel, and then by offset */

    summary_group channels, chunk_indexes, guides;
    ARRAY(uint64_t) message_counts; /* of each channel, from channel 1 */
    uint64_t metadata_at, metadata_length, chunk_count, first_log_time;
    char path[];
};

static bool fail(const file_writer *of, const char *action, wire_error *error) {
    int cause = errno;
    bool full = cause == ENOSPC || cause == EFBIG;
    wire_code code = full ? WIRE_LIMIT : cause == ENOENT ? WIRE_BAD_ARGUMENT : WIRE_DENIED;
    return wire_fail(error, code, "cannot %s %s: %s", action, of->path,
                     cause == EEXIST  ? "it exists already; --force overwrites it"
                     : cause == EBUSY ? "it is being recorded to already"
                     : cause == ENXIO ? "nothing is reading from it"
                                      : strerror(cause));
}

file_writer *file_writer_create(const char *path, bool overwrites, wire_error *error) {
    file_writer *made = calloc(1, sizeof *made + strlen(path) + 1);
    if (!made) return (void)wire_out_of_memory(error), NULL;
    memcpy(made->path, path, strlen(path) + 1);
    made->compressor = ZSTD_createCCtx();
    errno = ENOMEM;
    made->file = made->compressor ? disk_create(path, overwrites, &made->is_new) : -1;
    if (made->file >= 0) return made;
    fail(made, "create", error);
    file_writer_destroy(made);
    return NULL;
}

static void group_deinit(summary_group *group) {
    array_deinit(&group->held.bytes);
    if (group->spilled) fclose(group->spilled);
}

void file_writer_destroy(file_writer *doomed) {
    if (doomed->file >= 0) {
        close(doomed->file);
        if (doomed->is_new && !doomed->metadata_length) unlink(doomed->path);
    }
    ZSTD_freeCCtx(doomed->compressor);
    array_deinit(&doomed->out.bytes);
    array_deinit(&doomed->chunk.bytes);
    payload_parser_deinit(&doomed->parser);
    world_tally_deinit(&doomed->guide.worlds);
    array_deinit(&doomed->messages);
    array_deinit(&doomed->scratch);
    group_deinit(&doomed->channels);
    group_deinit(&doomed->chunk_indexes);
    group_deinit(&doomed->guides);
    array_deinit(&doomed->message_counts);
    free(doomed);
}

uint64_t file_writer_size(const file_writer *of) {
    return of->size;
}

/* Writes the buffer and empties it. */
static bool flush(file_writer *to, mcap_buffer *buffer, wire_error *error) {
    if (buffer->failed) return wire_out_of_memory(error);
    to->crc = mcap_crc(to->crc, mcap_view(buffer));
    for (size_t done = 0; done < buffer->bytes.count;) {
        int64_t written = write(to->file, buffer->bytes.items + done,
                                MIN(buffer->bytes.count - done, MOST_WRITTEN_AT_ONCE));
        if (written < 0 && errno == EINTR) continue;
        if (written < 0) return fail(to, "write", error);
        done += written;
        to->size += written;
    }
    if (to->size - to->passed_on >= PASSED_ON_AT_ONCE) {
        disk_pass_on(to->file, to->size);
        to->passed_on = to->size;
    }
    mcap_recycle(buffer);
    return true;
}

bool file_writer_sync(file_writer *of, wire_error *error) {
    of->folder_synced = disk_sync(of->file) && (of->folder_synced || disk_sync_folder_of(of->path));
    return of->folder_synced || fail(of, "write", error);
}

bool file_writer_begin(file_writer *to, wire_error *error) {
    mcap_buffer *out = &to->out;
    mcap_put_bytes(out, wire_text(MCAP_MAGIC));
    mcap_length record = mcap_begin_record(out, MCAP_HEADER);
    mcap_put_string(out, RECORDING_PROFILE);
    mcap_put_string(out, "renderwire " RENDERWIRE_VERSION);
    mcap_end(out, record);

    char format[16];
    snprintf(format, sizeof format, "%d", RECORDING_FORMAT);
    to->metadata_at = out->bytes.count;
    record = mcap_begin_record(out, MCAP_METADATA);
    mcap_put_string(out, RECORDING_PROFILE);
    mcap_length pairs = mcap_begin_list(out);
    mcap_put_string(out, "format");
    mcap_put_string(out, format);
    mcap_end(out, pairs);
    mcap_end(out, record);
    if (!flush(to, out, error)) return false;
    to->metadata_length = to->size - to->metadata_at;
    return true;
}

/* ---- Chunks ---- */

/* A summary is optional, so the recording goes on without it if this fails. */
static void spill(summary_group *group) {
    wire_span held = mcap_view(&group->held);
    if (held.size < MOST_HELD_BYTES && !group->held.failed) return;
    if (!group->spilled && !group->lost) group->spilled = disk_create_temporary();
    group->lost = group->lost || group->held.failed || !group->spilled ||
                  fwrite(held.data, held.size, 1, group->spilled) != 1 || fflush(group->spilled);
    mcap_clear(&group->held);
}

enum { CHANNEL_SHIFT = 48 };

static bool list_records(file_writer *to, wire_span records) {
    to->messages.count = 0;
    mcap_cursor rest = {.rest = records}, fields;
    uint8_t opcode;
    for (size_t at = 0; mcap_take_record(&rest, &opcode, &fields);
         at = records.size - rest.rest.size) {
        if (opcode == MCAP_CHANNEL) {
            mcap_put_bytes(&to->channels.held, (wire_span){(const uint8_t *)records.data + at,
                                                           MCAP_RECORD_HEAD + fields.rest.size});
            if (!array_push(&to->message_counts, 0)) return false;
        } else {
            uint64_t channel = mcap_take_message(&fields).channel;
            to->message_counts.items[channel - 1]++;
            if (!array_push(&to->messages, (sort_pair){.key = channel << CHANNEL_SHIFT | at}))
                return false;
        }
    }
    return sort_by_key(&to->messages, &to->scratch);
}

/* Returns the compressed size. */
static size_t put_chunk(file_writer *to, wire_span records) {
    mcap_buffer *out = &to->chunk;
    mcap_length record = mcap_begin_record(out, MCAP_CHUNK);
    mcap_put(out, to->guide.first_log_time, 8);
    mcap_put(out, to->guide.last_log_time, 8);
    mcap_put(out, records.size, 8);
    mcap_put(out, mcap_crc(0, records), 4);
    mcap_put_string(out, "zstd");
    mcap_length data = {out->bytes.count, 8};
    mcap_put(out, 0, data.width);

    size_t bound = ZSTD_compressBound(records.size);
    uint8_t *room = mcap_extend(out, bound);
    if (!room) return 0;
    size_t size =
        ZSTD_compressCCtx(to->compressor, room, bound, records.data, records.size, ZSTD_LEVEL);
    out->failed = ZSTD_isError(size);
    if (!out->failed) out->bytes.count -= bound - size;
    mcap_end(out, data);
    mcap_end(out, record);
    return size;
}

static void put_message_indexes(file_writer *to, wire_span records) {
    mcap_buffer *out = &to->chunk;
    for (size_t i = 0; i < to->messages.count;) {
        uint64_t channel = to->messages.items[i].key >> CHANNEL_SHIFT;
        mcap_length record = mcap_begin_record(out, MCAP_MESSAGE_INDEX);
        mcap_put(out, channel, 2);
        mcap_length list = mcap_begin_list(out);
        for (; i < to->messages.count && to->messages.items[i].key >> CHANNEL_SHIFT == channel;
             i++) {
            uint64_t at = to->messages.items[i].key - (channel << CHANNEL_SHIFT);
            mcap_cursor fields = {.rest = records};
            mcap_take_bytes(&fields, at + MCAP_RECORD_HEAD);
            mcap_put(out, mcap_take_message(&fields).log_time, 8);
            mcap_put(out, at, 8);
        }
        mcap_end(out, list);
        mcap_end(out, record);
    }
}

static void put_chunk_index(file_writer *to, uint64_t chunk_at, size_t compressed_size,
                            size_t size) {
    mcap_buffer *out = &to->chunk_indexes.held;
    mcap_length record = mcap_begin_record(out, MCAP_CHUNK_INDEX);
    mcap_put(out, to->guide.first_log_time, 8);
    mcap_put(out, to->guide.last_log_time, 8);
    mcap_put(out, chunk_at, 8);
    mcap_put(out, to->guide.chunk_length, 8);

    mcap_length offsets = mcap_begin_list(out);
    mcap_cursor indexes = {.rest = mcap_view(&to->chunk)}, fields;
    mcap_take_bytes(&indexes, to->guide.chunk_length);
    uint64_t at = chunk_at + to->guide.chunk_length;
    for (uint8_t opcode; mcap_take_record(&indexes, &opcode, &fields);) {
        size_t length = MCAP_RECORD_HEAD + fields.rest.size;
        mcap_put(out, mcap_take(&fields, 2), 2);
        mcap_put(out, at, 8);
        at += length;
    }
    mcap_end(out, offsets);

    mcap_put(out, to->guide.index_length, 8);
    mcap_put_string(out, "zstd");
    mcap_put(out, compressed_size, 8);
    mcap_put(out, size, 8);
    mcap_end(out, record);
}

bool file_writer_add_chunk(file_writer *to, wire_span records, wire_error *error) {
    chunk_guide *guide = &to->guide;
    payload_status status = guide_work_out(guide, records, &to->parser, false);
    if (status == PAYLOAD_MALFORMED)
        return wire_fail(error, WIRE_BAD_ARGUMENT,
                         "cannot write %s: an entry has a name or a time that is not valid",
                         to->path);
    if (status != PAYLOAD_ENTRY || !list_records(to, records)) return wire_out_of_memory(error);
    if (!to->chunk_count++) to->first_log_time = guide->first_log_time;

    size_t compressed_size = put_chunk(to, records);
    guide->at = to->size;
    guide->chunk_length = to->chunk.bytes.count;
    put_message_indexes(to, records);
    guide->index_length = to->chunk.bytes.count - guide->chunk_length;
    guide_put(&to->out, guide);

    mcap_put_bytes(&to->guides.held, mcap_view(&to->out));
    put_chunk_index(to, to->size + to->out.bytes.count, compressed_size, records.size);
    spill(&to->channels);
    spill(&to->chunk_indexes);
    spill(&to->guides);
    return flush(to, &to->out, error) && flush(to, &to->chunk, error);
}

/* ---- The summary ---- */

static void put_statistics(const file_writer *of, mcap_buffer *out) {
    uint64_t messages = 0;
    array_each(count, &of->message_counts) messages += *count;
    mcap_length record = mcap_begin_record(out, MCAP_STATISTICS);
    mcap_put(out, messages, 8);
    mcap_put(out, 0, 2); /* schemas */
    mcap_put(out, of->message_counts.count, 4);
    mcap_put(out, 0, 4); /* attachments */
    mcap_put(out, 1, 4); /* metadata records */
    mcap_put(out, of->chunk_count, 4);
    mcap_put(out, of->first_log_time, 8);
    mcap_put(out, of->guide.last_log_time, 8);
    mcap_length counts = mcap_begin_list(out);
    for (size_t i = 0; i < of->message_counts.count; i++) {
        mcap_put(out, i + 1, 2);
        mcap_put(out, of->message_counts.items[i], 8);
    }
    mcap_end(out, counts);
    mcap_end(out, record);
}

static void put_metadata_index(const file_writer *of, mcap_buffer *out) {
    mcap_length record = mcap_begin_record(out, MCAP_METADATA_INDEX);
    mcap_put(out, of->metadata_at, 8);
    mcap_put(out, of->metadata_length, 8);
    mcap_put_string(out, RECORDING_PROFILE);
    mcap_end(out, record);
}

/* Adds the group's summary offset record to `offsets`. */
static bool write_group(file_writer *to, mcap_opcode opcode, summary_group *group,
                        mcap_buffer *offsets, wire_error *error) {
    uint64_t start = to->size;
    if (group->spilled) rewind(group->spilled);
    while (group->spilled && !feof(group->spilled)) {
        uint8_t *room = mcap_extend(&to->out, MOST_HELD_BYTES);
        if (room) to->out.bytes.count = fread(room, 1, MOST_HELD_BYTES, group->spilled);
        if (ferror(group->spilled)) return fail(to, "finish", error);
        if (!flush(to, &to->out, error)) return false;
    }
    if (!flush(to, &group->held, error)) return false;
    if (to->size == start) return true;
    mcap_length record = mcap_begin_record(offsets, MCAP_SUMMARY_OFFSET);
    mcap_put(offsets, opcode, 1);
    mcap_put(offsets, start, 8);
    mcap_put(offsets, to->size - start, 8);
    mcap_end(offsets, record);
    return true;
}

static bool write_groups(file_writer *to, mcap_buffer *offsets, wire_error *error) {
    summary_group statistics = {0}, metadata = {0};
    put_statistics(to, &statistics.held);
    put_metadata_index(to, &metadata.held);
    bool written = write_group(to, MCAP_CHANNEL, &to->channels, offsets, error) &&
                   write_group(to, MCAP_STATISTICS, &statistics, offsets, error) &&
                   write_group(to, MCAP_CHUNK_INDEX, &to->chunk_indexes, offsets, error) &&
                   write_group(to, MCAP_METADATA_INDEX, &metadata, offsets, error) &&
                   write_group(to, MCAP_GUIDE, &to->guides, offsets, error);
    group_deinit(&statistics);
    group_deinit(&metadata);
    return written;
}

bool file_writer_add_summary(file_writer *to, wire_error *error) {
    mcap_length record = mcap_begin_record(&to->out, MCAP_DATA_END);
    mcap_put(&to->out, to->crc, 4);
    mcap_end(&to->out, record);
    if (!flush(to, &to->out, error)) return false;

    to->crc = 0;
    mcap_buffer *end = &to->chunk;
    uint64_t start = to->size;
    bool has_summary = !to->channels.lost && !to->chunk_indexes.lost && !to->guides.lost;
    if (has_summary && !write_groups(to, end, error)) return false;
    mcap_put(end, MCAP_FOOTER, 1);
    mcap_put(end, MCAP_FOOTER_FIELDS, 8);
    mcap_put(end, has_summary ? start : 0, 8);
    mcap_put(end, has_summary ? to->size : 0, 8);
    mcap_put(end, mcap_crc(to->crc, mcap_view(end)), 4);
    mcap_put_bytes(end, wire_text(MCAP_MAGIC));
    return flush(to, end, error);
}
