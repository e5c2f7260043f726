#include "server/scene/graph.h"

#include "server/scene/costs.h"
#include "server/scene/instance_reading.h"

#include <string.h>

/* `realloc` grows a large array without copying it, but knows nothing of the cache's lines. */
static bool reserve_nodes(graph *tree, size_t wanted) {
    if (!array_reserve(&tree->ties, wanted)) return false;
    if (wanted <= tree->nodes.capacity) return true;
    size_t old_start = (uintptr_t)tree->nodes.items - (uintptr_t)tree->node_memory;
    char *memory = realloc(tree->node_memory, tree->ties.capacity * sizeof(node) + CACHE_LINE);
    if (!memory) return false;
    size_t start = -(uintptr_t)memory % CACHE_LINE;
    if (start != old_start)
        memmove(memory + start, memory + old_start, tree->nodes.count * sizeof(node));
    tree->node_memory = memory;
    tree->nodes.items = (node *)(memory + start);
    tree->nodes.capacity = tree->ties.capacity;
    return true;
}

bool graph_ready(graph *tree) {
    if (tree->nodes.count) return true;
    node root = {.flags = NODE_ALIVE | NODE_VISIBLE | NODE_SHOWN,
                 .local = POSE_IDENTITY,
                 .layers = 1,
                 .family = calloc(1, sizeof *root.family)};
    tree->air = wind_at_rest();
    if (root.family) family_place(root.family, AFFINE_IDENTITY);
    if (!root.family || !reserve_nodes(tree, 1)) return free(root.family), false;
    tree->nodes.items[tree->nodes.count++] = root;
    tree->ties.items[tree->ties.count++] = (node_ties){0};
    return true;
}

void graph_deinit(graph *tree) {
    if (tree->nodes.count) free(graph_node(tree, GRAPH_ROOT)->family);
    id_map_deinit(&tree->names);
    array_deinit(&tree->lights);
    array_deinit(&tree->mixing);
    box_tree_deinit(&tree->index);
    free(tree->node_memory);
    array_deinit(&tree->ties);
    array_deinit(&tree->stale);
    array_deinit(&tree->costs);
    batch_table_deinit(&tree->batches);
    *tree = (graph){0};
}

bool graph_reserve(graph *tree, uint32_t parent) {
    size_t wanted = tree->nodes.count + !tree->first_free;
    if (wanted > ID_MOST_INDEX || !reserve_nodes(tree, wanted) ||
        !array_reserve(&tree->stale, wanted) || !array_reserve(&tree->costs, wanted))
        return false;
    node *adopter = graph_node(tree, parent);
    if (adopter->family) return true;
    adopter->family = calloc(1, sizeof *adopter->family);
    costs_count_node(tree, parent);
    graph_mark(tree, parent);
    return adopter->family != NULL;
}

/* A node with no children has a height without knowing it, so the first is passed in any case. */
static void forget_heights(graph *tree, uint32_t place) {
    do {
        graph_node(tree, place)->family->height = 0;
        place = graph_node(tree, place)->parent;
    } while (graph_node(tree, place)->family->height);
}

static void attach(graph *tree, uint32_t place, uint32_t parent) {
    node *child = graph_node(tree, place), *adopter = graph_node(tree, parent);
    child->flags &= ~(uint32_t)NODE_ORPHANED;
    child->parent = parent;
    child->previous_sibling = 0;
    child->next_sibling = adopter->first_child;
    if (child->next_sibling) graph_node(tree, child->next_sibling)->previous_sibling = place;
    adopter->first_child = place;
    forget_heights(tree, parent);
    graph_mark(tree, place);
}

void graph_forget_bounds(graph *tree, uint32_t place) {
    for (node *at; (at = graph_node(tree, place))->flags & NODE_BOUNDED; place = at->parent)
        at->flags &= ~(uint32_t)NODE_BOUNDED;
}

static void detach(graph *tree, const node *child) {
    graph_forget_bounds(tree, child->parent);
    forget_heights(tree, child->parent);
    if (child->previous_sibling)
        graph_node(tree, child->previous_sibling)->next_sibling = child->next_sibling;
    else
        graph_node(tree, child->parent)->first_child = child->next_sibling;
    if (child->next_sibling)
        graph_node(tree, child->next_sibling)->previous_sibling = child->previous_sibling;
}

uint32_t graph_add(graph *tree, uint32_t parent) {
    uint32_t place = tree->first_free, listed = 0;
    if (place) {
        tree->first_free = graph_node(tree, place)->next_sibling;
        listed = graph_node(tree, place)->flags & NODE_LISTED;
    } else {
        place = (uint32_t)tree->nodes.count++;
        tree->ties.items[tree->ties.count++] = (node_ties){0};
    }
    *graph_node(tree, place) = (node){.flags = NODE_ALIVE | NODE_VISIBLE | listed,
                                      .local = POSE_IDENTITY,
                                      .order = ++tree->created,
                                      .color = {UINT16_MAX, UINT16_MAX, UINT16_MAX, UINT16_MAX}};
    tree->costs.items[place] = 0;
    attach(tree, place, parent);
    tree->alive++;
    return place;
}

static void unlist_light(graph *tree, uint32_t place) {
    size_t kept = 0;
    array_each(listed, &tree->lights)
        if (*listed != place) tree->lights.items[kept++] = *listed;
    tree->lights.count = kept;
}

void graph_remove_leaf(graph *tree, uint32_t place) {
    node *leaf = graph_node(tree, place);
    costs_forget_node(tree, place);
    graph_set_look(tree, place, NULL);
    detach(tree, leaf);
    box_tree_set(&tree->index, place, &FLOAT_BOX_EMPTY);
    tree->objects -= leaf->objects;
    tree->alive--;
    free(leaf->family);
    node_ties *ties = graph_ties(tree, place);
    free(ties->lens);
    if (ties->lamp) unlist_light(tree, place);
    free(ties->lamp);
    *ties = (node_ties){0};
    *leaf = (node){.flags = leaf->flags & NODE_LISTED, .next_sibling = tree->first_free};
    tree->first_free = place;
}

void graph_reparent(graph *tree, uint32_t place, uint32_t parent) {
    node *moved = graph_node(tree, place);
    if (moved->family) moved->family->depth = 0;
    tree->subtree_moves += moved->first_child != 0;
    detach(tree, moved);
    attach(tree, place, parent);
}

void graph_orphan(graph *tree, uint32_t place) {
    graph_reparent(tree, place, GRAPH_ROOT);
    graph_node(tree, place)->flags |= NODE_ORPHANED;
    tree->revision++;
}

/* ---- Batches ---- */

static void leave_batch(graph *tree, node *member) {
    batch *look = member->look;
    uint32_t previous = member->previous_in_batch, next = member->next_in_batch;
    *(previous ? &graph_node(tree, previous)->next_in_batch : &look->first_node) = next;
    *(next ? &graph_node(tree, next)->previous_in_batch : &look->last_node) = previous;
    look->node_count--;
    look->mirrored_count -= (member->flags & NODE_MIRRORED) != 0;
    member->flags &= ~(uint32_t)NODE_MIRRORED;
    if (look->oldest == member->order) look->oldest = 0;
    resource_release(&look->base);
}

static void join_batch(graph *tree, uint32_t place, batch *look) {
    node *member = graph_node(tree, place);
    node *last = look->last_node ? graph_node(tree, look->last_node) : NULL;
    member->previous_in_batch = look->last_node;
    member->next_in_batch = 0;
    *(last ? &last->next_in_batch : &look->first_node) = place;
    look->last_node = place;
    look->node_count++;
    look->out_of_order |= last && last->order > member->order;
    look->oldest = MIN(look->oldest, member->order);
}

void graph_set_look(graph *tree, uint32_t place, batch *look) {
    node *member = graph_node(tree, place);
    if (look == member->look) {
        resource_release((resource *)look);
        return;
    }
    if (member->look) leave_batch(tree, member);
    if (look) join_batch(tree, place, look);
    member->look = look;
}

uint64_t graph_batch_age(const graph *tree, batch *look) {
    if (look->oldest) return look->oldest;
    const node *member = graph_node(tree, look->first_node);
    look->oldest = member->order;
    while (look->out_of_order && member->next_in_batch) {
        member = graph_node(tree, member->next_in_batch);
        look->oldest = MIN(look->oldest, member->order);
    }
    return look->oldest;
}

uint32_t node_label(const node *of, uint32_t instance) {
    uint32_t own = instance == NO_INSTANCE ? 0 : instance_label(of->look->key.instances, instance);
    return own ? own : of->label;
}

uint32_t graph_known_id(const graph *tree, const node *of) {
    while (!of->id && of->flags & NODE_PART) of = graph_node(tree, of->parent);
    return of->id;
}
