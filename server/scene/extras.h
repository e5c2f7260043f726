/* What few nodes have, kept apart so that the many stay small. */
#pragma once

#include "server/scene/graph.h"

typedef struct joint joint;
typedef struct player player;
typedef struct prefab_copy prefab_copy;
typedef struct rig rig;

typedef struct {
    float own[WIRE_MAX_MORPHS]; /* as the client set them */
    float now[WIRE_MAX_MORPHS]; /* with clips applied */
} morph_weights;

struct node_extras {
    pose own; /* as the client set it; the node's `local` follows from this, clips and the joint */
    morph_weights *morphs; /* any pointer here may be NULL */
    joint *hinge;
    ARRAY(node_ref) mimics; /* nodes whose joints follow this one's, or once did */

    player *plays;   /* the clips that were started on this node */
    player *driver;  /* the one whose clips move it */
    uint32_t target; /* its place among that one's */
    bool refuses_clips;

    rig *deformer;
    ARRAY(rig *) bone_of; /* a reference to each; some may have left their nodes */

    prefab_copy *copy;
    uint32_t label_step; /* with NODE_LABEL_ADDED */
};

/* The node's extras, made if it has none. That changes nothing that shows. NULL if memory ran out.
 */
node_extras *extras_of(graph *tree, uint32_t place);

/* Gives it morph weights of zero if it has none. False if memory ran out. */
bool extras_reserve_morphs(node_extras *more);

/* It must have them. Those that are left out become 0. */
void extras_set_morphs(node_extras *more, wire_rows weights);

/* Call before removing the node. */
void extras_remove(graph *tree, uint32_t place);

/* Takes new extras, or NULL. */
static inline void node_set_extras(node *of, node_extras *more) {
    of->more = more;
    node_set_flag(of, NODE_EXTENDED, more);
    if (more) more->own = of->local;
}

static inline pose *node_own_pose(node *of) {
    return of->flags & NODE_EXTENDED ? &of->more->own : &of->local;
}

/* Works out a node's `local` and morph weights as if no clip moved it, and has its clips applied
 * again. */
void extras_settle(node_extras *more, pose *local);

/* Call after changing a node's own pose, its morph weights or its joint. */
static inline void node_moved(graph *tree, uint32_t place) {
    node *moved = graph_node(tree, place);
    if (moved->flags & NODE_EXTENDED) extras_settle(moved->more, &moved->local);
    graph_mark(tree, place);
}
