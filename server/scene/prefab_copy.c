#include "server/scene/prefab_copy.h"

#include "base/unaligned.h"
#include "protocol/text.h"
#include "server/scene/costs.h"
#include "server/scene/hierarchy_limits.h"
#include "server/scene/joints.h"
#include "server/scene/nodes.h"
#include "server/scene/paths.h"
#include "server/scene/rig.h"

static const graph *originals(const prefab_copy *copy) {
    return &copy->source->home.nodes;
}

static bool add_part(graph *tree, prefab_copy *copy, uint32_t index, bool part_labels) {
    const node *original = graph_node(originals(copy), index);
    uint32_t parent = copy->parts[original->parent].place;
    if (!graph_reserve(tree, parent)) return false;
    uint32_t place = graph_add(tree, parent);
    copy->parts[index] = graph_ref(tree, place);
    node *part = graph_node(tree, place);
    node_set_owner(tree, place, graph_ties(tree, parent)->owner);
    part->local = original->more ? original->more->own : original->local;
    part->layers = original->layers;
    part->flags |= NODE_PART | (original->flags & NODE_LAYERED);
    node_set_flag(part, NODE_VISIBLE, original->flags & NODE_VISIBLE);

    const node_name *name = graph_ties(originals(copy), index)->name;
    if (name) {
        paths_rename(tree, place, paths_create_name(tree, wire_text(name->text)));
        if (!graph_ties(tree, place)->name) return false;
    }
    if (original->look) {
        graph_set_look(tree, place, batch_obtain(&tree->batches, original->look->key));
        if (!part->look) return false;
        costs_count_batch(part->look);
    }
    if (!part_labels || !(original->flags & NODE_LABELLED)) return true;
    if (!extras_of(tree, place)) return false;
    part->flags |= NODE_LABEL_ADDED;
    part->more->label_step = original->label;
    return true;
}

static bool copy_rig(graph *tree, const prefab_copy *copy, uint32_t place, const rig *original) {
    rig *made = rig_create(original->bind);
    bool whole = made;
    for (uint32_t i = 0; whole && i < rig_bone_count(original); i++)
        whole = rig_add_bone(tree, made, copy->parts[original->bones[i].place].place);
    rig_set(tree, place, made);
    return whole;
}

/* These may name any part, so they wait until all are there. */
static bool copy_extras(graph *tree, const prefab_copy *copy, uint32_t index) {
    const node_extras *original = graph_node(originals(copy), index)->more;
    uint32_t place = copy->parts[index].place;
    if (!original) return true;
    node_extras *more = extras_of(tree, place);
    if (!more || (original->morphs && !extras_reserve_morphs(more))) return false;
    more->refuses_clips = original->refuses_clips;
    if (original->morphs) *more->morphs = *original->morphs;
    if (original->deformer && !copy_rig(tree, copy, place, original->deformer)) return false;
    if (!original->hinge) return true;

    node_ref leader = {0};
    if (joint_leader(originals(copy), original->hinge))
        leader = copy->parts[original->hinge->leader.place];
    joint_set(tree, place, joint_clone(tree, original->hinge, leader));
    return more->hinge;
}

/* With no parts yet. NULL if memory ran out. */
static prefab_copy *hold(graph *tree, uint32_t holder, prefab *source) {
    size_t count = source->home.nodes.nodes.count;
    node_extras *more = extras_of(tree, holder);
    prefab_copy *copy = more ? calloc(1, sizeof *copy + count * sizeof *copy->parts) : NULL;
    if (!copy) return NULL;
    resource_retain(&source->base);
    copy->source = source;
    copy->parts[GRAPH_ROOT] = graph_ref(tree, holder);
    return more->copy = copy;
}

bool prefab_copy_admit(edit *change, prefab *source, wire_target parent) {
    scene_client *client = change->client;
    graph *original = &source->home.nodes;
    uint32_t place;
    return nodes_find(client, "parent", parent, &place, &change->error) &&
           hierarchy_allow_new(&client->home->nodes, &client->all->limits, place,
                               hierarchy_height(original, GRAPH_ROOT), &change->error) &&
           budget_admit(client, (budget_usage){original->alive + 1, source->copy_cost, 0},
                        &change->error);
}

bool prefab_copy_create(graph *tree, uint32_t holder, prefab *source, bool part_labels) {
    size_t count = source->home.nodes.nodes.count;
    prefab_copy *copy = hold(tree, holder, source);
    if (!copy) return false;
    for (uint32_t index = 1; index < count; index++)
        if (!add_part(tree, copy, index, part_labels)) return false;
    for (uint32_t index = 1; index < count; index++) {
        if (!copy_extras(tree, copy, index)) return false;
        costs_count_node(tree, copy->parts[index].place);
    }
    prefab_copy_tint(tree, copy);
    return true;
}

bool prefab_copy_restore(edit *change, const wire_restore_copy *args) {
    graph *tree = edit_graph(change);
    wire_error *error = &change->error;
    const unaligned_u32 *parts = args->parts.value.data;
    size_t count = args->parts.value.count;
    uint32_t holder, place;
    prefab *source;
    if (!ids_find_index(change->objects, "id", args->id.value, KIND_NODE, &holder, error) ||
        !ids_find(change->objects, "prefab", args->prefab.value, KIND_PREFAB, &source, error))
        return false;
    const node_extras *more = graph_node(tree, holder)->more;
    if ((more && more->copy) || count != source->home.nodes.alive)
        return wire_fail(
            error, WIRE_BAD_ARGUMENT,
            "the node must hold no copy, and parts must have a row for each of the prefab's nodes");
    for (size_t i = 0; i < count; i++)
        if (parts[i] &&
            !ids_find_index(change->objects, "in parts,", parts[i], KIND_NODE, &place, error))
            return false;
    prefab_copy *copy = hold(tree, holder, source);
    for (size_t i = 0; copy && i < count; i++)
        copy->parts[i + 1] =
            graph_ref(tree, ids_index(id_map_get(&change->objects->map, parts[i])));
    return copy || wire_out_of_memory(error);
}

void prefab_copy_destroy(prefab_copy *doomed) {
    if (doomed) resource_release(&doomed->source->base);
    free(doomed);
}

const prefab_copy *prefab_copy_in(const node *holder, wire_error *error) {
    if (holder->more && holder->more->copy) return holder->more->copy;
    wire_error_set(error, WIRE_BAD_ARGUMENT,
                   "node %u holds no copy; name the node that was created with `prefab`",
                   holder->id);
    return NULL;
}

void prefab_copy_tint(const graph *tree, const prefab_copy *copy) {
    const uint16_t *tint = graph_node(tree, copy->parts[GRAPH_ROOT].place)->color;
    for (uint32_t index = 1; index < originals(copy)->nodes.count; index++) {
        node *part = graph_follow(tree, copy->parts[index]);
        const uint16_t *own = graph_node(originals(copy), index)->color;
        for (int i = 0; part && i < 4; i++)
            part->color[i] = (uint16_t)(((uint32_t)own[i] * tint[i] + UINT16_MAX / 2) / UINT16_MAX);
    }
}
