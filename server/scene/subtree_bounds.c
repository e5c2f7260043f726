#include "server/scene/subtree_bounds.h"

#include "server/scene/batch_bounds.h"
#include "server/scene/mesh_reading.h"
#include "server/scene/resolve.h"
#include "server/scene/rig.h"

/* Vertex by vertex; or loosely, if there is no memory for that. */
static box posed_bounds(const graph *tree, const node *of, const affine *to_world) {
    const mesh *posed = node_posed_mesh(tree, of, 0);
    if (!posed) return box_transform(node_extent(of), to_world);
    box placed = mesh_bounds_under(posed, to_world);
    return box_grown(&placed, batch_shader_reach(of->look) * affine_stretch(to_world));
}

static box own_bounds(const graph *tree, const node *of) {
    if (!of->objects) return BOX_EMPTY;
    affine world = graph_world_transform(tree, of);
    box local = batch_exact_bounds(of->look),
        placed = node_rig(of) ? posed_bounds(tree, of, &world) : box_transform(&local, &world);
    return of->look->spills ? box_grown(&placed, graph_margin(tree, of, &world)) : placed;
}

box subtree_bounds(graph *tree, uint32_t top) {
    for (uint32_t place = top;;) {
        node *at = graph_node(tree, place);
        if (at->first_child && !(at->flags & NODE_BOUNDED)) {
            at->family->bounds = own_bounds(tree, at);
            place = at->first_child;
            continue;
        }
        /* This one is complete, and so is each ancestor whose last child it is. */
        for (;; at = graph_node(tree, place = at->parent)) {
            at->flags |= NODE_BOUNDED;
            box bounds = at->first_child ? at->family->bounds : own_bounds(tree, at);
            if (place == top) return bounds;
            box_merge(&graph_node(tree, at->parent)->family->bounds, bounds);
            if (at->next_sibling) break;
        }
        place = at->next_sibling;
    }
}

/* ---- Without the backdrop ---- */

/* A sky and a ground. One with more triangles, such as a scan, is itself worth looking at. */
enum { MOST_BACKDROPS = 2, MOST_TRIANGLES = 4096, LEAST_TIMES_WIDER = 8, MOST_LEVELS = 4 };

static bool is_plain(const node *of) {
    const batch *look = of->look;
    if (of->first_child || !look || !look->key.geometry || look->key.instances) return false;
    size_t triangles = mesh_triangle_count(look->key.geometry);
    return triangles && triangles <= MOST_TRIANGLES;
}

/* On the level, and the narrower way; -1 for an empty box. */
static double breadth(const box *of) {
    return box_is_empty(of) ? -1 : fmin(of->max.x - of->min.x, of->max.y - of->min.y);
}

static bool surrounds(const box *outer, const box *inner) {
    if (box_is_empty(inner)) return false;
    vector size = vector_subtract(inner->max, inner->min);
    double longest = fmax(size.x, fmax(size.y, size.z));
    return longest > 0 && breadth(outer) > LEAST_TIMES_WIDER * longest &&
           outer->min.x < inner->min.x && outer->max.x > inner->max.x &&
           outer->min.y < inner->min.y && outer->max.y > inner->max.y;
}

typedef struct {
    box broadest[MOST_BACKDROPS]; /* of the plain meshes */
    box rest;
} sorted_bounds;

static void add_plain(sorted_bounds *to, box bounds) {
    for (int i = 0; i < MOST_BACKDROPS; i++) {
        if (breadth(&bounds) <= breadth(&to->broadest[i])) continue;
        box displaced = to->broadest[i];
        to->broadest[i] = bounds;
        bounds = displaced;
    }
    box_merge(&to->rest, bounds);
}

/* Adds all but the broadest group, which a backdrop would be within, and returns that or 0. */
static uint32_t add_children(sorted_bounds *to, graph *tree, uint32_t parent) {
    uint32_t group = 0;
    box of_group = BOX_EMPTY;
    for (uint32_t child = graph_node(tree, parent)->first_child; child;
         child = graph_node(tree, child)->next_sibling) {
        box bounds = subtree_bounds(tree, child);
        const node *at = graph_node(tree, child);
        if (is_plain(at)) {
            add_plain(to, bounds);
        } else if (!at->objects && breadth(&bounds) > breadth(&of_group)) {
            box_merge(&to->rest, of_group);
            group = child;
            of_group = bounds;
        } else {
            box_merge(&to->rest, bounds);
        }
    }
    return group;
}

box subject_bounds(graph *tree, uint32_t top) {
    if (graph_node(tree, top)->objects) return subtree_bounds(tree, top);
    sorted_bounds found = {.rest = BOX_EMPTY};
    for (int i = 0; i < MOST_BACKDROPS; i++) found.broadest[i] = BOX_EMPTY;
    uint32_t group = add_children(&found, tree, top);
    for (int level = 1; group && level < MOST_LEVELS; level++)
        group = add_children(&found, tree, group);
    if (group) box_merge(&found.rest, subtree_bounds(tree, group));
    for (int i = MOST_BACKDROPS; i--;)
        if (!surrounds(&found.broadest[i], &found.rest)) box_merge(&found.rest, found.broadest[i]);
    return found.rest;
}
