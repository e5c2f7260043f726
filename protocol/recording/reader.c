#include "protocol/recording/reader.h"

#include "protocol/recording/recall.h"
#include "protocol/recording/search.h"
#include "protocol/text.h"

#include <inttypes.h>
#include <math.h>

struct recording {
    file_reader file;
    survey known;

    file_walk walk; /* just past the chunk that is playing, or 0 for the start */
    loaded_chunk playing;
    mcap_cursor rest; /* of its records */
    bool landing;     /* within the keyframes that a seek went to */
    payload_parser parser;
    recaller recalls;
};

recording *recording_open(const char *path, wire_error *error) {
    recording *made = calloc(1, sizeof *made);
    if (!made) return (void)wire_out_of_memory(error), NULL;
    if (file_reader_init(&made->file, path, error) && recording_refresh(made, error)) return made;
    recording_close(made);
    return NULL;
}

void recording_close(recording *doomed) {
    if (!doomed) return;
    file_reader_deinit(&doomed->file);
    survey_deinit(&doomed->known);
    array_deinit(&doomed->playing.records.bytes);
    payload_parser_deinit(&doomed->parser);
    recaller_deinit(&doomed->recalls);
    free(doomed);
}

const recording_summary *recording_summary_of(const recording *of) {
    return &of->known.summary;
}

const recording_world *recording_find_world(const recording *in, const char *name) {
    return world_tally_find(&in->known.worlds, name);
}

const char *recording_usual_world(const recording *of) {
    const recording_summary *summary = &of->known.summary;
    return summary->world_count == 1 ? summary->worlds->name : "default";
}

bool recording_refresh(recording *of, wire_error *error) {
    return survey_update(&of->known, &of->file, error);
}

static recording_status next_stored(recording *from, recording_item *item, wire_error *error) {
    if (!from->walk.here.at) from->walk = from->known.start;
    for (;;) {
        recording_status status = chunk_next_item(&from->rest, &from->parser, item, error);
        if (status != RECORDING_END) return status;
        chunk_place chunk;
        status = survey_step(&from->known, &from->file, &from->walk, &chunk, error);
        if (status == RECORDING_ENTRY)
            status = file_reader_load(&from->file, &chunk, &from->playing, error);
        if (status != RECORDING_ENTRY) return status;
        from->rest = (mcap_cursor){.rest = mcap_view(&from->playing.records)};
    }
}

recording_status recording_next(recording *from, recording_view view, recording_item *item,
                                wire_error *error) {
    for (;;) {
        bool landed = from->landing;
        from->landing = false;
        recording_status status = next_stored(from, item, error);
        if (status != RECORDING_ENTRY || item->entry.kind != ENTRY_KEYFRAME) return status;
        if (view == RECORDING_TO_PLAY && !item->entry.jump && !landed) continue;
        if (view != RECORDING_AS_STORED)
            status = recaller_expand(&from->recalls, &from->known, &from->file, item, error);
        from->landing = landed && status == RECORDING_ENTRY && item->entry.part < item->entry.parts;
        return status;
    }
}

bool recording_seek(recording *in, uint64_t frame, uint64_t *landed, wire_error *error) {
    file_spot set;
    if (!search_keyframes(&in->known, &in->file, frame, &set, error)) return false;
    in->walk = (file_walk){.here = set};
    in->rest = (mcap_cursor){0};
    in->landing = set.at != 0;
    if (landed) *landed = set.frames;
    return true;
}

bool recording_seek_further_back(recording *in, uint64_t frame, uint64_t *landed,
                                 wire_error *error) {
    return recording_seek(in, *landed - MIN(frame - *landed + 1, *landed), landed, error);
}

bool recording_landing(recording *in, uint64_t frame, uint64_t *landed, wire_error *error) {
    file_spot set;
    if (!search_keyframes(&in->known, &in->file, frame, &set, error)) return false;
    *landed = set.frames;
    return true;
}

bool recording_find_time(recording *in, const char *world, uint32_t episode, double time,
                         recording_moment *found, wire_error *error) {
    neighbours around;
    if (!search_time(&in->known, &in->file, world, (recording_moment){0, episode, time}, &around,
                     error))
        return false;
    *found = around.before.episode == episode ? around.before : around.after;
    if (episode && found->episode == episode) return true;

    const recording_world *listed = recording_find_world(in, world);
    wire_excerpt name = wire_excerpt_of(wire_text(world));
    if (!around.before.episode && !around.after.episode)
        return wire_fail(error, WIRE_OUT_OF_RANGE, "%s has no world \"%s\"", in->file.path,
                         name.text);
    return wire_fail(error, WIRE_OUT_OF_RANGE,
                     "%s has no episode %" PRIu32 " of world \"%s\", whose last is %" PRIu32,
                     in->file.path, episode, name.text,
                     listed ? listed->last.episode
                            : MAX(around.before.episode, around.after.episode));
}

bool recording_find_episode(recording *in, const char *world, uint32_t episode,
                            recording_moment *first, recording_moment *last, wire_error *error) {
    return recording_find_time(in, world, episode, -INFINITY, first, error) &&
           recording_find_time(in, world, episode, INFINITY, last, error);
}
