#include "server/scene/restore.h"

#include "base/unaligned.h"
#include "protocol/text.h"
#include "server/scene/camera.h"
#include "server/scene/costs.h"
#include "server/scene/extras.h"
#include "server/scene/hierarchy_limits.h"
#include "server/scene/nodes.h"
#include "server/scene/prefab.h"
#include "server/scene/sources.h"

#include <string.h>

_Static_assert(sizeof(pose) == sizeof(double[13]), "a pose is a row of `restore.places`");

/* From the lowest bit up. */
static const uint32_t FLAGS[] = {NODE_VISIBLE,  NODE_LABELLED, NODE_LAYERED,    NODE_DRAW,
                                 NODE_ORPHANED, NODE_PART,     NODE_LABEL_ADDED};

uint8_t restore_pack_flags(uint32_t flags) {
    uint8_t packed = 0;
    for (size_t i = 0; i < COUNT_OF(FLAGS); i++)
        packed |= (uint8_t)((flags & FLAGS[i] ? 1 : 0) << i);
    return packed;
}

static uint32_t unpack_flags(uint8_t packed) {
    uint32_t flags = 0;
    for (size_t i = 0; i < COUNT_OF(FLAGS); i++) flags |= packed >> i & 1 ? FLAGS[i] : 0;
    return flags;
}

bool restore_world(edit *change, const wire_restore_world *args) {
    const scene_client *restorer = change->client;
    if (!wire_within_limit("frame", args->frame.value, INT64_MAX, &change->error)) return false;
    change->client->restoring = true;
    array_each(member, &restorer->home->clients)
        if ((*member)->has_committed && !(*member)->departure && *member != restorer &&
            (!restorer->proxy || (*member)->proxy != restorer->proxy))
            return true; /* somebody else is counting on it */
    if (args->frame.value) restorer->home->past.commits = args->frame.value - 1;
    return true;
}

/* ---- Nodes ---- */

static bool take_name(wire_span *names, wire_text_slot *name, wire_error *error) {
    const char *end = names->size ? memchr(names->data, 0, names->size) : NULL;
    if (!end) return wire_fail(error, WIRE_BAD_ARGUMENT, "names has too few rows");
    *name = (wire_text_slot)WIRE_GIVEN({names->data, (size_t)(end - (const char *)names->data)});
    *names = (wire_span){end + 1, names->size - name->value.size - 1};
    return wire_text_valid(name->value) ||
           wire_fail(error, WIRE_BAD_ARGUMENT, "names must be UTF-8");
}

/* This server may have refused a resource that the recording one took, such as a shader. That has
 * been reported, and must not cost the rest of the world. */
static bool has_whole_look(const edit *change, const unaligned_u32 *look) {
    for (int i = 0; i < 4; i++)
        if (look[i] && !id_map_get(&change->looks->map, look[i])) return false;
    return true;
}

static bool create_row(edit *change, const wire_restore_nodes *args, size_t row,
                       wire_node *fields) {
    const unaligned_u32 *look = (const unaligned_u32 *)args->look.value.data + 4 * row;
    const unaligned_u16 *color = (const unaligned_u16 *)args->color.value.data + 4 * row;
    static const uint32_t NOTHING[4];
    if (!has_whole_look(change, look)) look = NOTHING;
    fields->id.value = ((const unaligned_u32 *)args->ids.value.data)[row];
    fields->mesh = (wire_id_slot)WIRE_GIVEN(look[0]);
    fields->skin = (wire_id_slot)WIRE_GIVEN(look[1]);
    fields->instances = (wire_id_slot)WIRE_GIVEN(look[2]);
    fields->lod = (wire_id_slot)WIRE_GIVEN(look[3]);
    fields->color.given = true;
    for (int i = 0; i < 4; i++) fields->color.value[i] = color[i] / (double)UINT16_MAX;
    return fields->id.value ? node_create(change, fields)
                            : wire_fail(&change->error, WIRE_BAD_ARGUMENT, "ids holds 0");
}

bool restore_nodes(edit *change, const wire_restore_nodes *args) {
    wire_span names = args->names.value;
    wire_node fields;
    wire_record_init(wire_node_record(), &fields);
    if (change->client->making) change->looks = change->client->making->outer_objects;
    size_t made = 0;
    while (made < args->ids.value.count && take_name(&names, &fields.name, &change->error) &&
           create_row(change, args, made, &fields))
        made++;
    change->looks = change->objects;
    if (made == args->ids.value.count) return true;
    while (made--) {
        uint32_t id = ((const unaligned_u32 *)args->ids.value.data)[made];
        nodes_remove(change->client, ids_index(id_map_get(&change->objects->map, id)));
    }
    return false;
}

static bool find_any_node(edit *change, const char *field, uint32_t id, uint32_t *place) {
    return nodes_find(change->client, field, (wire_target){.id = id}, place, &change->error);
}

static pose pose_at(const wire_restore_places *args, size_t row) {
    pose own;
    memcpy(&own, (const char *)args->pose.value.data + row * sizeof own, sizeof own);
    return own;
}

static bool check_place(edit *change, const wire_restore_places *args, size_t row) {
    graph *tree = edit_graph(change);
    uint32_t place, parent, flags = unpack_flags(((const uint8_t *)args->flags.value.data)[row]);
    if (!find_any_node(change, "in ids,", ((const unaligned_u32 *)args->ids.value.data)[row],
                       &place) ||
        !find_any_node(change, "parent", ((const unaligned_u32 *)args->parent.value.data)[row],
                       &parent))
        return false;
    pose own = pose_at(args, row);
    const double *q = own.rotation;
    if (!place || fabs(q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3] - 1) > 1e-6)
        return wire_fail(&change->error, WIRE_BAD_ARGUMENT,
                         "row %zu must have an id and a unit quaternion", row);
    const camera *lens = graph_ties(tree, place)->lens;
    if (lens && !camera_may_stand_at(lens, own, &change->error)) return false;
    if (parent && flags & NODE_ORPHANED)
        return wire_fail(&change->error, WIRE_BAD_ARGUMENT,
                         "row %zu has a parent, and flags that say that it has lost it", row);
    return (graph_reserve(tree, parent) &&
            (!(flags & NODE_LABEL_ADDED) || extras_of(tree, place))) ||
           wire_out_of_memory(&change->error);
}

static uint32_t place_at(const edit *change, const wire_column_slot *listed, size_t row) {
    return ids_index(
        id_map_get(&change->objects->map, ((const unaligned_u32 *)listed->value.data)[row]));
}

/* Stands for the parent of a node that has lost its own. */
static const uint32_t LOST = UINT32_MAX;

static void move_back(graph *tree, uint32_t place, uint32_t parent) {
    if (parent == LOST)
        graph_orphan(tree, place);
    else
        graph_reparent(tree, place, parent);
}

static bool allow_move(edit *change, size_t row, uint32_t place, uint32_t parent) {
    scene *all = change->client->all;
    bool cycle;
    if (!hierarchy_find_cycle(all, edit_graph(change), place, parent, &cycle, &change->error))
        return false;
    if (cycle) return wire_fail(&change->error, WIRE_BAD_ARGUMENT, "row %zu makes a cycle", row);
    return hierarchy_allow_move(edit_graph(change), &all->limits, place, parent, &change->error);
}

/* A cycle shows only as the rows are applied, so those before it are moved back. */
static bool reparent_all(edit *change, const wire_restore_places *args, uint32_t *before) {
    graph *tree = edit_graph(change);
    for (size_t row = 0; row < args->ids.value.count; row++) {
        uint32_t place = place_at(change, &args->ids, row),
                 parent = place_at(change, &args->parent, row);
        const node *moved = graph_node(tree, place);
        before[row] = moved->flags & NODE_ORPHANED ? LOST : moved->parent;
        if (!allow_move(change, row, place, parent)) {
            while (row--) move_back(tree, place_at(change, &args->ids, row), before[row]);
            return false;
        }
        graph_reparent(tree, place, parent);
    }
    return true;
}

bool restore_places(edit *change, const wire_restore_places *args) {
    graph *tree = edit_graph(change);
    scene *all = change->client->all;
    size_t count = args->ids.value.count;
    if (!array_reserve(&all->indices, count)) return wire_out_of_memory(&change->error);
    for (size_t row = 0; row < count; row++)
        if (!check_place(change, args, row)) return false;
    if (!reparent_all(change, args, all->indices.items)) return false;

    for (size_t row = 0; row < count; row++) {
        uint32_t place = place_at(change, &args->ids, row);
        node *restored = graph_node(tree, place);
        restored->flags &= ~unpack_flags(UINT8_MAX);
        restored->flags |= unpack_flags(((const uint8_t *)args->flags.value.data)[row]);
        restored->label = ((const unaligned_u32 *)args->label.value.data)[row];
        restored->layers = ((const unaligned_u32 *)args->layers.value.data)[row];
        if (restored->flags & NODE_LABEL_ADDED) restored->more->label_step = restored->label;
        *node_own_pose(restored) = pose_at(args, row);
        node_moved(tree, place);
    }
    return true;
}

bool restore_morphs(edit *change, const wire_restore_morphs *args) {
    graph *tree = edit_graph(change);
    uint32_t place;
    if (!ids_find_index(change->objects, "id", args->id.value, KIND_NODE, &place, &change->error) ||
        !wire_within_limit("the count of weights", args->weights.value.count, WIRE_MAX_MORPHS,
                           &change->error))
        return false;
    node_extras *more = extras_of(tree, place);
    if (!more || !extras_reserve_morphs(more)) return wire_out_of_memory(&change->error);
    extras_set_morphs(more, args->weights.value);
    node_moved(tree, place);
    return true;
}

/* ---- Handing over ---- */

static bool check_rows(edit *change, const scene_client *heir, const wire_restore_client *args,
                       id_map *given, id_map *taken) {
    const unaligned_u32 *saved = args->ids.value.data, *own = args->own_ids.value.data;
    for (size_t row = 0; row < args->ids.value.count; row++) {
        uint32_t entry = id_map_get(&change->objects->map, saved[row]);
        if (!entry) continue; /* as in `has_whole_look` */
        if (id_map_get(given, saved[row]))
            return wire_fail(&change->error, WIRE_UNKNOWN_ID, "in ids, %u comes twice", saved[row]);
        if (own[row] ? id_map_get(taken, own[row]) || id_map_get(&heir->objects.map, own[row])
                     : ids_kind(entry) != KIND_NODE)
            return wire_fail(&change->error, WIRE_ID_IN_USE,
                             "in own_ids, %u is in use; only a plain node may have 0", own[row]);
        if (!id_map_set(given, saved[row], 1) || (own[row] && !id_map_set(taken, own[row], 1)))
            return wire_out_of_memory(&change->error);
    }
    return true;
}

static bool hand_over(edit *change, scene_client *heir, uint32_t saved, uint32_t own) {
    uint32_t entry = id_map_get(&change->objects->map, saved), index = ids_index(entry);
    if (!entry) return true;
    if (own && !ids_claim(&heir->objects, own, &change->error)) return false;
    if (!ids_is_node(entry)) {
        resource *moved = change->objects->resources.items[index];
        resource_retain(moved);
        ids_unbind(change->objects, saved);
        ids_bind_resource(&heir->objects, own, ids_kind(entry), moved);
        costs_hand_over(moved, ids_kind(entry), change->client->payer, heir->payer);
        return true;
    }
    node *moved = graph_node(edit_graph(change), index);
    if (moved->flags & NODE_DRAW && !array_push(&heir->draws, index))
        return wire_out_of_memory(&change->error);
    ids_unbind(change->objects, saved);
    if (own) ids_bind_node(&heir->objects, own, ids_kind(entry), index);
    moved->id = own;
    costs_forget_node(edit_graph(change), index);
    node_set_owner(edit_graph(change), index, heir);
    costs_count_node(edit_graph(change), index);
    if (moved->look) charge_move(&moved->look->base.paid, change->client->payer, heir->payer);
    graph_mark(edit_graph(change), index);
    return true;
}

bool restore_client(edit *change, const wire_restore_client *args) {
    scene_client *restorer = change->client;
    world *home = restorer->home;
    wire_error *error = &change->error;
    if (!restorer->proxy || args->source.value == restorer->source_id)
        return wire_fail(error, WIRE_BAD_ARGUMENT,
                         "select another source first, to hand over from");
    if (wire_has(args->ids) != wire_has(args->own_ids))
        return wire_fail(error, WIRE_BAD_ARGUMENT, "give both ids and own_ids, or neither");
    scene_client *heir =
        sources_obtain(restorer->proxy, args->source.value, args->name.value, home, error);
    id_map given = {0}, taken = {0};
    bool sound = heir && check_rows(change, heir, args, &given, &taken);
    id_map_deinit(&given);
    id_map_deinit(&taken);
    if (!sound) return false;

    restorer->restoring = true;
    if (!heir->has_committed) world_replace_namesakes(heir);
    heir->has_committed = true;
    heir->clock = args->time.value;
    if (args->wind.value && home->wind_owner == restorer) home->wind_owner = heir;
    const unaligned_u32 *saved = args->ids.value.data, *own = args->own_ids.value.data;
    for (size_t row = 0; row < args->ids.value.count; row++)
        if (!hand_over(change, heir, saved[row], own[row])) return false;
    return true;
}
