#include "server/scene/keyframe.h"

#include "protocol/text.h"
#include "server/scene/keyframe_writer.h"

/* A store remembers its digest, so what has not changed is not even read. */
static bool pack_recalled(void *context, msgpack_packer *packer, wire_span bytes) {
    keyframe_writer *to = context;
    if (bytes.size < RECORDER_LEAST_RECALLED) return false;
    bool whole = to->writing && bytes.size == to->writing->gpu.size;
    return recorder_pack_recalled(to->target, packer, bytes,
                                  whole ? store_digest(to->writing) : recording_digest_of(bytes));
}

typedef struct {
    ARRAY(uint32_t) saved, own; /* each object's id in the keyframe, and as its client knows it */
} id_columns;

static void add_row(keyframe_writer *to, id_columns *rows, uint32_t saved, uint32_t own) {
    if (!array_push(&rows->saved, saved) || !array_push(&rows->own, own))
        keyframe_out_of_memory(to);
}

static void list_resources(keyframe_writer *to, const scene_client *owner, id_columns *rows) {
    array_each(held, &owner->objects.resources) {
        object_kind kind = ids_kind(id_map_get(&owner->objects.map, (*held)->id));
        add_row(to, rows, keyframe_resource(to, kind, *held), (*held)->id);
    }
}

static void hand_over(keyframe_writer *to, const scene_client *owner, id_columns *rows) {
    size_t count = MIN(rows->saved.count, rows->own.count);
    keyframe_put(to, WIRE_RESTORE_CLIENT,
                 &(wire_restore_client){WIRE_GIVEN(owner->number),
                                        WIRE_GIVEN(wire_text(owner->name)),
                                        WIRE_GIVEN(owner->clock),
                                        WIRE_GIVEN(owner->home->wind_owner == owner),
                                        {count > 0, .value = {rows->saved.items, count}},
                                        {count > 0, .value = {rows->own.items, count}}});
    array_deinit(&rows->saved);
    array_deinit(&rows->own);
}

/* Nothing is handed over until all is made, since that frees the keyframe's ids. */
static void save_clients(keyframe_writer *to, const world *saved) {
    const graph *tree = &saved->nodes;
    id_columns *rows = calloc(saved->clients.count + 1, sizeof *rows);
    if (!rows) {
        keyframe_out_of_memory(to);
        return;
    }
    for (size_t i = 0; i < saved->clients.count; i++) {
        saved->clients.items[i]->keyframe_row = i;
        list_resources(to, saved->clients.items[i], &rows[i]);
    }
    for (uint32_t place = 1; place < tree->nodes.count; place++) {
        const scene_client *owner = graph_ties(tree, place)->owner;
        if (owner)
            add_row(to, &rows[owner->keyframe_row], keyframe_node_id(place),
                    graph_node(tree, place)->id);
    }
    for (size_t i = 0; i < saved->clients.count; i++)
        if (saved->clients.items[i]->has_committed)
            hand_over(to, saved->clients.items[i], &rows[i]);
    free(rows);
}

/* What an earlier replay left under these names must go before the lights are counted. */
static void announce_clients(keyframe_writer *to, const world *saved) {
    array_each(member, &saved->clients)
        if (saved->nodes.lights.count && (*member)->has_committed && *(*member)->name)
            keyframe_put(to, WIRE_RESTORE_CLIENT,
                         &(wire_restore_client){WIRE_GIVEN((*member)->number),
                                                .name = WIRE_GIVEN(wire_text((*member)->name))});
}

static void save_world(keyframe_writer *to, const world *saved) {
    const graph *tree = &saved->nodes;
    const wind *air = &tree->air;
    keyframe_put(to, WIRE_RESTORE_WORLD, &(wire_restore_world){WIRE_GIVEN(saved->past.commits)});
    announce_clients(to, saved);
    if (saved->wind_owner)
        keyframe_put(to, WIRE_WIND_UPDATE,
                     &(wire_wind){WIRE_GIVEN(air->strength), vector_slot(air->direction),
                                  WIRE_GIVEN(air->frequency)});
    keyframe_put(to, WIRE_NODE_CREATE, &(wire_node){.id = WIRE_GIVEN(KEYFRAME_GONE_NODE)});
    keyframe_looks(to, tree);
    keyframe_nodes(to, tree);
    keyframe_put(to, WIRE_DESTROY, &(wire_destroy){WIRE_GIVEN(KEYFRAME_GONE_NODE)});
    keyframe_motion(to, tree);
    save_clients(to, saved);
}

void keyframe_write(scene *all, const world *saved, recorder *target, bool jump) {
    keyframe_writer to = {&saved->nodes, target, .round = ++all->keyframe_rounds};
    wire_writer out = {.pack_stand_in = pack_recalled, .context = &to};
    to.out = &out;
    bool ready = wire_decoder_init(&to.decoder);
    if (ready) {
        save_world(&to, saved);
        wire_decoder_deinit(&to.decoder);
    }
    recording_entry entry = world_entry(saved, ENTRY_KEYFRAME);
    entry.time = saved->time;
    entry.jump = jump;
    if (ready && !out.failed)
        recorder_add(target, &entry, &(wire_span){out.bytes.items, out.bytes.count}, 1);
    else
        recorder_abandon(target,
                         &(wire_error){.code = WIRE_LIMIT,
                                       .message = "there is not enough memory for a keyframe"});
    wire_writer_deinit(&out);
}

static bool is_worth_saving(const world *saved) {
    return saved->past.commits && (saved->name || saved->clients.count);
}

void scene_write_keyframes(scene *all, recorder *target) {
    size_t count = 0;
    array_each(each, &all->worlds) count += is_worth_saving(*each);
    recorder_begin_keyframes(target, count);
    array_each(each, &all->worlds)
        if (is_worth_saving(*each)) keyframe_write(all, *each, target, false);
}

void scene_write_jumps(scene *all, recorder *target, const recording_entry *next) {
    array_each(each, &all->worlds) {
        if (next->new_episode && !strcmp(world_entry(*each, next->kind).world, next->world))
            (*each)->time = next->time;
        if (is_worth_saving(*each)) keyframe_write(all, *each, target, true);
    }
}

void scene_write_jump(scene_client *member, recorder *target) {
    keyframe_write(member->all, member->home, target, true);
}
