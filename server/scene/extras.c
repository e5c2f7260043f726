#include "server/scene/extras.h"

#include "server/scene/costs.h"
#include "server/scene/joints.h"
#include "server/scene/player.h"
#include "server/scene/prefab_copy.h"
#include "server/scene/rig.h"

#include <string.h>

node_extras *extras_of(graph *tree, uint32_t place) {
    node *holder = graph_node(tree, place);
    if (holder->more) return holder->more;
    node_set_extras(holder, calloc(1, sizeof *holder->more));
    costs_count_node(tree, place);
    return holder->more;
}

bool extras_reserve_morphs(node_extras *more) {
    if (!more->morphs) more->morphs = calloc(1, sizeof *more->morphs);
    return more->morphs;
}

void extras_set_morphs(node_extras *more, wire_rows weights) {
    memset(more->morphs->own, 0, sizeof more->morphs->own);
    if (weights.count) memcpy(more->morphs->own, weights.data, weights.count * sizeof(float));
}

void extras_remove(graph *tree, uint32_t place) {
    node_extras *more = graph_node(tree, place)->more;
    if (!more) return;
    player_destroy(tree, more->plays);
    rig_set(tree, place, NULL);
    array_each(moved, &more->bone_of) {
        if ((*moved)->place) graph_mark(tree, (*moved)->place);
        resource_release(&(*moved)->base);
    }
    array_deinit(&more->bone_of);
    array_deinit(&more->mimics);
    prefab_copy_destroy(more->copy);
    free(more->hinge);
    free(more->morphs);
    free(more);
    node_set_extras(graph_node(tree, place), NULL);
}

void extras_settle(node_extras *more, pose *local) {
    *local = more->own;
    if (more->hinge) joint_apply(more->hinge, local);
    if (more->morphs) memcpy(more->morphs->now, more->morphs->own, sizeof more->morphs->now);
    if (more->driver) more->driver->stale = true;
}
