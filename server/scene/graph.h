/* One world's hierarchy of nodes. Commands only store into nodes and mark them; what follows from
 * that is worked out when somebody looks, and only below the marks. Nothing here recurses. */
#pragma once

#include "base/id_map.h"
#include "base/prefetch.h"
#include "server/scene/batch.h"
#include "server/scene/wind.h"

/* Nodes are named by their place in the graph. Place 0 is the root, so 0 also means no node. */
enum { GRAPH_ROOT = 0 };

enum {
    NODE_ALIVE = 1 << 0,
    NODE_VISIBLE = 1 << 1,
    NODE_LABELLED = 1 << 2, /* it has a label of its own */
    NODE_DRAW = 1 << 3,     /* it came from `draw`, and has no id */
    NODE_STALE = 1 << 4,    /* it and its subtree must be resolved again */
    NODE_LISTED = 1 << 5,   /* its place is in `graph.stale`; this outlives the node */
    NODE_LAYERED = 1 << 6,  /* it has layers of its own */
    NODE_ORPHANED = 1 << 7, /* its parent was another client's, and has gone */

    /* Set by resolving: */
    NODE_SHOWN = 1 << 8,        /* it and all its ancestors are visible */
    NODE_PASSES_LABEL = 1 << 9, /* it or an ancestor is labelled */
    NODE_MIRRORED = 1 << 10,    /* in the world; it is counted in its batch */
    NODE_BOUNDED = 1 << 11,     /* its subtree is as it was when last measured */

    /* For the nodes of a prefab's copy: */
    NODE_PART = 1 << 12,        /* it shows its parent's label, and not its id */
    NODE_LABEL_ADDED = 1 << 13, /* or else its copy's, plus a step */
    NODE_HIDDEN = 1 << 14,      /* from one picture or query; see hiding.h */

    NODE_EXTENDED = 1 << 15, /* `more` is not NULL, which posing learns without reading that line */
};

typedef struct camera camera;
typedef struct light light;
typedef struct node_extras node_extras;
typedef struct node_name node_name;

/* What only a parent keeps. A leaf's transform and bounds are quicker to work out than to store. */
typedef struct {
    affine world;
    float_affine rough; /* its axes, for placing boxes */
    double determinant;
    box bounds; /* of its subtree */
    /* See hierarchy_limits.h. Each is 0 while it is unknown. */
    uint32_t depth, height;
    uint64_t depth_as_of; /* `subtree_moves`; any later one outdates it */
} node_family;

/* Three lines of the cache. Culling reads the first, and posing touches only the second. */
typedef struct {
    batch *look;            /* or NULL */
    uint64_t order;         /* of creation, from 1 */
    node_family *family;    /* or NULL */
    uint32_t label, layers; /* its own, or else as resolved */
    uint32_t objects;       /* that it shows, as resolved */
    uint16_t color[4];
    uint32_t id;
    uint32_t parent, first_child, next_sibling, previous_sibling;

    uint32_t flags;
    uint32_t clean_in; /* the round of resolving that last found nothing stale above it */
    pose local;

    node_extras *more; /* or NULL */
    uint32_t previous_in_batch, next_in_batch;
} node;

_Static_assert(sizeof(node) == (size_t)3 * CACHE_LINE && offsetof(node, flags) == CACHE_LINE &&
                   offsetof(node, local.scale) == (size_t)2 * CACHE_LINE,
               "a node's lines are as described");

/* The rest of a node, kept apart since no loop over many moving or drawn nodes reads it. */
typedef struct {
    scene_client *owner;
    node_name *name; /* or NULL */
    camera *lens;    /* or NULL */
    light *lamp;     /* or NULL */
} node_ties;

static inline void node_set_flag(node *of, uint32_t flag, bool on) {
    of->flags = on ? of->flags | flag : of->flags & ~flag;
}

/* A zeroed one is empty, and needs `graph_ready`. */
typedef struct {
    ARRAY(node) nodes; /* within `node_memory`, from the start of a line of the cache */
    void *node_memory;
    ARRAY(node_ties) ties; /* of each node */
    ARRAY(uint32_t) stale; /* with room for every node, so that marking cannot fail */
    ARRAY(uint32_t) costs; /* of each node, as charged to its owner */
    uint32_t first_free;   /* chained through `next_sibling` */
    uint64_t created, alive, subtree_moves;
    uint64_t revision; /* goes up when what `node.tree` lists may have changed */
    batch_table batches;
    ARRAY(uint32_t) lights; /* the oldest first */
    wind air;
    struct player *first_player;
    ARRAY(double) mixing; /* working memory, with room for any of them */
    size_t slashed_names; /* how many hold a "/" */
    id_map names;         /* from the hash of a name's end to the first node that has it */

    /* As resolved: */
    uint64_t objects; /* nodes and instances shown */
    box_tree index;   /* of the nodes that show any, measured from `anchor` */
    vector anchor;
    box reach; /* see reach.h */
    bool reach_known;
    uint32_t round;
    struct rig *listed_rigs; /* only while resolving */
} graph;

/* These two return false if memory ran out. */
bool graph_ready(graph *tree);
/* Makes sure that a node can be added, and that one can be added to or moved under `parent`. */
bool graph_reserve(graph *tree, uint32_t parent);

/* Every node but the root must be gone. */
void graph_deinit(graph *tree);

/* Valid until the next `graph_reserve`. */
static inline node *graph_node(const graph *tree, uint32_t place) {
    return &tree->nodes.items[place];
}

static inline node_ties *graph_ties(const graph *tree, uint32_t place) {
    return &tree->ties.items[place];
}

static inline node_ties *ties_of(const graph *tree, const node *of) {
    return &tree->ties.items[of - tree->nodes.items];
}

/* Many nodes do not fit in the cache, and a loop would wait for each in turn. So it asks for the
 * part that it will read of the one this far ahead. */
enum { NODES_AHEAD = 24 };

/* From one of a node's fields to the end of a later one. */
#define node_fetch(soon, first, last) prefetch_bytes(&(soon)->first, &(soon)->last + 1)

/* Names a node that may go, and whose place may be taken. A zeroed one names none. */
typedef struct {
    uint32_t place;
    uint64_t order;
} node_ref;

static inline node_ref graph_ref(const graph *tree, uint32_t place) {
    return (node_ref){place, graph_node(tree, place)->order};
}

/* NULL if it has gone. */
static inline node *graph_follow(const graph *tree, node_ref to) {
    return to.place && graph_node(tree, to.place)->order == to.order ? graph_node(tree, to.place)
                                                                     : NULL;
}

/* A visible white node at its parent's origin. */
uint32_t graph_add(graph *tree, uint32_t parent);
/* The node must have no children, no name and no extras. */
void graph_remove_leaf(graph *tree, uint32_t place);
void graph_reparent(graph *tree, uint32_t place, uint32_t parent);
/* Moves it to the root, hidden until it is given a parent. */
void graph_orphan(graph *tree, uint32_t place);
/* Takes over the caller's reference to `look`, which may be NULL. */
void graph_set_look(graph *tree, uint32_t place, batch *look);

static inline void family_place(node_family *family, affine to_world) {
    family->world = to_world;
    for (int i = 0; i < 3; i++) family->rough.axes[i] = float4_from(to_world.axes[i]);
    family->determinant = affine_determinant(&to_world);
}

/* Call after changing a node. */
static inline void graph_mark(graph *tree, uint32_t place) {
    node *marked = graph_node(tree, place);
    if (!(marked->flags & NODE_LISTED)) tree->stale.items[tree->stale.count++] = place;
    marked->flags |= NODE_STALE | NODE_LISTED;
}

/* The node after `place` in a walk of `top`'s subtree, parents first; 0 at the end. */
static inline uint32_t graph_next(const graph *tree, uint32_t place, uint32_t top) {
    if (graph_node(tree, place)->first_child) return graph_node(tree, place)->first_child;
    for (; place != top; place = graph_node(tree, place)->parent)
        if (graph_node(tree, place)->next_sibling) return graph_node(tree, place)->next_sibling;
    return 0;
}

/* Notes that the subtrees of this node and its ancestors must be measured again. */
void graph_forget_bounds(graph *tree, uint32_t place);

/* What the label plane shows for a resolved node, or for one of its instances. */
uint32_t node_label(const node *of, uint32_t instance);

/* The id by which a node's client knows it: for a part that has none, its nearest ancestor's. */
uint32_t graph_known_id(const graph *tree, const node *of);

/* The `order` of the batch's oldest node. */
uint64_t graph_batch_age(const graph *tree, batch *look);
