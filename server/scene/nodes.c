#include "server/scene/nodes.h"

#include "protocol/text.h"
#include "server/scene/costs.h"
#include "server/scene/hierarchy_limits.h"
#include "server/scene/node_motion.h"
#include "server/scene/paths.h"
#include "server/scene/player.h"
#include "server/scene/prefab_copy.h"
#include "server/scene/world.h"

#include <inttypes.h>
#include <string.h>

static graph *graph_of(const scene_client *client) {
    return &client->home->nodes;
}

void node_set_owner(graph *tree, uint32_t place, scene_client *owner) {
    const node *owned = graph_node(tree, place);
    node_ties *ties = graph_ties(tree, place);
    if (ties->owner) ties->owner->node_count--;
    ties->owner = owner;
    owner->node_count++;
    if (owned->more && owned->more->plays) owned->more->plays->clock = &owner->clock;
}

/* ---- Name and parent ---- */

static bool refuse_path(const graph *tree, const char *field, wire_span path, wire_error *error) {
    uint32_t alike = paths_find_alike(tree, path);
    char *hint = alike ? paths_create_text(tree, alike) : NULL;
    wire_error_set(error, WIRE_UNKNOWN_ID, "%s \"%s\" is not a path in this world%s%s", field,
                   wire_excerpt_of(path).text, hint ? "; there is " : "", hint ? hint : "");
    free(hint);
    return false;
}

bool nodes_find(scene_client *client, const char *field, wire_target wanted, uint32_t *place,
                wire_error *error) {
    if (wanted.key) {
        *place = node_key_find(client->home, wanted.key);
        return *place || wire_fail(error, WIRE_UNKNOWN_ID,
                                   "%s %" PRIu64 " is not the key of a node in this world", field,
                                   wanted.key);
    }
    if (wanted.path.data) {
        *place = paths_find(graph_of(client), wanted.path, client);
        return *place || refuse_path(graph_of(client), field, wanted.path, error);
    }
    uint32_t entry = id_map_get(&client->objects.map, wanted.id);
    *place = ids_index(entry);
    if (!wanted.id || ids_is_node(entry)) return true;
    if (!error->id) error->id = wanted.id;
    return ids_find_index(&client->objects, field, wanted.id, KIND_NODE, place, error);
}

bool nodes_check_placed(const graph *tree, const char *field, uint32_t place, wire_error *error) {
    for (; place != GRAPH_ROOT; place = graph_node(tree, place)->parent)
        if (graph_node(tree, place)->flags & NODE_ORPHANED)
            return wire_fail(error, WIRE_BAD_ARGUMENT,
                             "%s is nowhere: %u has lost its parent, and needs another", field,
                             graph_node(tree, place)->id);
    return true;
}

bool node_links_prepare(edit *change, uint32_t place, const wire_text_slot *name,
                        const wire_reference_slot *parent, node_links *links) {
    graph *tree = edit_graph(change);
    *links = (node_links){.renames = name->given, .reparents = parent->given};
    /* A key might name another node when a recording is played beside other clients. */
    if (parent->value.key)
        return wire_fail(&change->error, WIRE_BAD_ARGUMENT,
                         "parent %" PRIu64 " is a key; it must be an id or a path",
                         parent->value.key);
    if (!nodes_find(change->client, "parent", parent->value, &links->parent, &change->error))
        return false;
    bool cycle = false;
    if (place && !hierarchy_find_cycle(change->client->all, tree, place, links->parent, &cycle,
                                       &change->error))
        return false;
    if (cycle)
        return wire_fail(&change->error, WIRE_BAD_ARGUMENT,
                         "parent %u is this node or lies below it; a hierarchy can have no cycle",
                         graph_node(tree, links->parent)->id);
    const server_limits *limits = &change->client->all->limits;
    if (place ? !hierarchy_allow_move(tree, limits, place, links->parent, &change->error)
              : !hierarchy_allow_new(tree, limits, links->parent, 1, &change->error))
        return false;
    if (!graph_reserve(tree, links->parent)) return wire_out_of_memory(&change->error);
    if (name->value.size) links->name = paths_create_name(tree, name->value);
    return links->name || !name->value.size || wire_out_of_memory(&change->error);
}

uint32_t node_links_set(edit *change, uint32_t place, const node_links *links, uint32_t id,
                        object_kind kind) {
    graph *tree = edit_graph(change);
    tree->revision += place ? links->renames || links->reparents : id != 0;
    if (!place) {
        place = graph_add(tree, links->parent);
        node_set_owner(tree, place, change->client);
        graph_node(tree, place)->id = id;
        if (id) ids_bind_node(change->objects, id, kind, place);
    } else if (links->reparents) {
        graph_reparent(tree, place, links->parent);
    }
    if (links->renames) paths_rename(tree, place, links->name);
    graph_mark(tree, place);
    return place;
}

/* ---- Creating and updating ---- */

static bool pose_from_matrix(const double *m, pose *out, wire_error *error) {
    const double slack = 1e-6; /* for matrices that were inverted in floats */
    if (fabs(m[3]) + fabs(m[7]) + fabs(m[11]) + fabs(m[15] - 1) > slack)
        return wire_fail(error, WIRE_BAD_ARGUMENT,
                         "matrix has the bottom row %g %g %g %g; it must be 0 0 0 1, with the "
                         "numbers listed column by column",
                         m[3], m[7], m[11], m[15]);
    affine transform = {{vector_from(m), vector_from(m + 4), vector_from(m + 8)},
                        vector_from(m + 12)};
    if (affine_singular(&transform))
        return wire_fail(error, WIRE_BAD_ARGUMENT, "matrix is singular; its axes must span space");
    *out = pose_from_affine(&transform);
    return true;
}

static bool edit_pose(pose *local, const wire_node *args, wire_error *error) {
    if (wire_has(args->matrix) &&
        (wire_has(args->position) || wire_has(args->rotation_xyzw) || wire_has(args->scale)))
        return wire_fail(error, WIRE_BAD_ARGUMENT,
                         "give matrix, or position, rotation_xyzw and scale, not both");
    if (wire_has(args->matrix)) return pose_from_matrix(args->matrix.value, local, error);

    if (args->matrix.nil) *local = POSE_IDENTITY;
    if (args->position.given) local->position = vector_from(args->position.value);
    if (args->rotation_xyzw.given)
        memcpy(local->rotation, args->rotation_xyzw.value, sizeof local->rotation);
    if (args->scale.given) {
        local->scale = vector_from(args->scale.value);
        memset(local->shear, 0, sizeof local->shear);
    }
    return true;
}

static bool edit_key(edit *change, const char *field, const wire_id_slot *id, object_kind kind,
                     void *member) {
    return !id->given || ids_find(change->looks, field, id->value, kind, member, &change->error);
}

/* Gives a reference to the batch that the node will be in, or NULL. */
static bool find_look(edit *change, const node *current, const wire_node *args, batch **look) {
    batch_key key = current->look ? current->look->key : (batch_key){0};
    key.bone_count = node_motion_bone_count(current, args);
    *look = NULL;
    if (!edit_key(change, "mesh", &args->mesh, KIND_MESH, &key.geometry) ||
        !edit_key(change, "skin", &args->skin, KIND_SKIN, &key.surface) ||
        !edit_key(change, "instances", &args->instances, KIND_INSTANCES, &key.instances) ||
        !edit_key(change, "lod", &args->lod, KIND_LOD, &key.detail))
        return false;
    if (!key.geometry && !key.surface && !key.instances && !key.detail && !key.bone_count)
        return true;
    if (!batch_check_lettering(&key, &change->error) ||
        !batch_check_uv_sets(&key, skin_material(key.surface), &change->error))
        return false;
    *look = batch_obtain(&edit_graph(change)->batches, key);
    if (!*look) return wire_out_of_memory(&change->error);
    if ((*look)->node_count) return true;
    /* A new batch has a search tree of its own. */
    uint64_t tree = key.instances ? (uint64_t)key.instances->gpu.count * COST_OF_TREE_ITEM : 0;
    bool admitted = budget_admit(change->client, (budget_usage){.memory = tree}, &change->error);
    if (admitted)
        costs_count_batch(*look);
    else
        resource_release(&(*look)->base);
    return admitted;
}

static void set_fields(graph *tree, node *edited, const wire_node *args) {
    for (int i = 0; args->color.given && i < 4; i++)
        edited->color[i] = (uint16_t)(args->color.value[i] * UINT16_MAX + 0.5);
    if (args->color.given && edited->more && edited->more->copy)
        prefab_copy_tint(tree, edited->more->copy);
    if (args->visible.given && args->visible.value != !!(edited->flags & NODE_VISIBLE)) {
        node_set_flag(edited, NODE_VISIBLE, args->visible.value);
        tree->revision += edited->id != 0;
    }
    if (args->layers.given) {
        node_set_flag(edited, NODE_LAYERED, !args->layers.nil);
        edited->layers = args->layers.value;
    }
    if (args->label.given) {
        node_set_flag(edited, NODE_LABELLED, !args->label.nil);
        node_set_flag(edited, NODE_LABEL_ADDED, false);
        edited->label = args->label.value;
    }
}

/* Makes a node if `place` is 0. Returns the node, or 0 on failure. */
static uint32_t edit_node(edit *change, uint32_t place, const wire_node *args) {
    graph *tree = edit_graph(change);
    pose own = *node_own_pose(graph_node(tree, place)); /* the root's suits a new node */
    prefab *source;
    batch *look;
    node_motion motion;
    node_links links;
    if (!edit_pose(&own, args, &change->error) ||
        !ids_find(change->objects, "prefab", args->prefab.value, KIND_PREFAB, &source,
                  &change->error) ||
        (source && !prefab_copy_admit(change, source, args->parent.value)) ||
        !find_look(change, graph_node(tree, place), args, &look))
        return 0;
    if (!node_motion_prepare(change, place, look, args, &motion) ||
        !node_links_prepare(change, place, &args->name, &args->parent, &links)) {
        node_motion_discard(&motion);
        resource_release((resource *)look);
        return 0;
    }

    place = node_links_set(change, place, &links, args->id.value, KIND_NODE);
    tree->revision += args->id.value && !look != !graph_node(tree, place)->look;
    graph_set_look(tree, place, look);
    node_motion_set(tree, place, args, &motion);
    *node_own_pose(graph_node(tree, place)) = own;
    node_moved(tree, place);
    set_fields(tree, graph_node(tree, place), args);
    if (!source || prefab_copy_create(tree, place, source, args->part_labels.value)) {
        costs_count_node(tree, place);
        return place;
    }
    nodes_remove(change->client, place);
    return wire_out_of_memory(&change->error);
}

bool node_create(edit *change, const wire_node *args) {
    return ids_claim(change->objects, args->id.value, &change->error) && edit_node(change, 0, args);
}

bool node_update(edit *change, const wire_node *args) {
    uint32_t place;
    return ids_find_index(change->objects, "id", args->id.value, KIND_NODE, &place,
                          &change->error) &&
           edit_node(change, place, args);
}

bool node_draw(edit *change, const wire_node *args) {
    scene_client *client = change->client;
    if (!args->mesh.value && !args->prefab.value)
        return wire_fail(&change->error, WIRE_BAD_ARGUMENT, "mesh is required, or prefab");
    if (!array_reserve(&client->draws, client->draws.count + 1))
        return wire_out_of_memory(&change->error);
    uint32_t place = edit_node(change, 0, args);
    if (!place) return false;
    graph_node(graph_of(client), place)->flags |= NODE_DRAW;
    client->draws.items[client->draws.count++] = place;
    return true;
}

/* ---- Giving a part an id ---- */

static bool is_better_match(const node *candidate, const node *best) {
    return !candidate->id != !best->id ? !candidate->id : candidate->order < best->order;
}

bool node_bind(edit *change, const wire_bind *args) {
    graph *tree = edit_graph(change);
    wire_error *error = &change->error;
    uint32_t top, best = 0;
    if (!ids_claim(change->objects, args->id.value, error) ||
        !ids_find_index(change->objects, "node", args->node.value, KIND_NODE, &top, error))
        return false;
    for (uint32_t place = graph_next(tree, top, top); place; place = graph_next(tree, place, top)) {
        const node *each = graph_node(tree, place);
        const node_ties *ties = graph_ties(tree, place);
        if (ties->name && ties->owner == change->client &&
            paths_ends_with(tree, place, args->name.value) &&
            (!best || is_better_match(each, graph_node(tree, best))))
            best = place;
    }
    node *found = graph_node(tree, best);
    if (!best)
        return wire_fail(
            error, WIRE_UNKNOWN_ID,
            "name \"%s\" is not that of a node beneath node %u; `node.tree` lists them",
            wire_excerpt_of(args->name.value).text, args->node.value);
    if (found->id)
        return wire_fail(error, WIRE_BAD_ARGUMENT, "the node named \"%s\" has the id %u already",
                         wire_excerpt_of(args->name.value).text, found->id);
    tree->revision++;
    found->id = args->id.value;
    ids_bind_node(change->objects, found->id, KIND_NODE, best);
    return true;
}

/* ---- Removing ---- */

void nodes_remove(scene_client *client, uint32_t place) {
    graph *tree = graph_of(client);
    uint32_t above = graph_node(tree, place)->parent;
    tree->revision += !(graph_node(tree, place)->flags & NODE_DRAW);
    while (place != above) {
        const node *doomed = graph_node(tree, place);
        if (doomed->first_child) {
            if (graph_ties(tree, doomed->first_child)->owner == client)
                place = doomed->first_child;
            else
                graph_orphan(tree, doomed->first_child);
            continue;
        }
        uint32_t parent = doomed->parent;
        ids_unbind(&client->objects, doomed->id);
        paths_rename(tree, place, NULL);
        extras_remove(tree, place);
        graph_remove_leaf(tree, place);
        client->node_count--;
        place = parent;
    }
}

void nodes_remove_draws(scene_client *client) {
    /* Backwards, so that the next frame's draws get the same places in the same order. One may have
     * gone with its parent, and its place been taken since. */
    while (client->draws.count) {
        uint32_t place = client->draws.items[--client->draws.count];
        if (graph_node(graph_of(client), place)->flags & NODE_DRAW &&
            graph_ties(graph_of(client), place)->owner == client)
            nodes_remove(client, place);
    }
}

void nodes_remove_all(scene_client *client) {
    nodes_remove_draws(client);
    /* Removing an id can move a later entry into its slot, so each slot is looked at again. */
    const id_map *map = &client->objects.map;
    for (bool removed = true; removed;) {
        removed = false;
        for (uint32_t slot = 0; slot < map->capacity; slot++)
            for (; ids_is_node(map->entries[slot].value); removed = true)
                nodes_remove(client, ids_index(map->entries[slot].value));
    }
    /* Only `restore.client` can leave it nodes that no id leads to. */
    for (uint32_t place = 1; client->node_count; place++)
        if (graph_ties(graph_of(client), place)->owner == client) nodes_remove(client, place);
}
