/* Questions about the hierarchy. */
#include "protocol/text.h"
#include "server/scene/nodes.h"
#include "server/scene/paths.h"
#include "server/scene/query.h"
#include "server/scene/resolve.h"
#include "server/scene/subtree_bounds.h"
#include "server/scene/world.h"

bool query_find(query *asked, const wire_find *args) {
    uint32_t place = paths_find(asked->tree, args->path.value, asked->client);
    const node *found = graph_node(asked->tree, place);
    const node_ties *ties = graph_ties(asked->tree, place);
    if (!place)
        asked->result = NULL;
    else
        asked->result->found =
            (wire_found){.id = WIRE_GIVEN(found->id),
                         .own = WIRE_GIVEN(ties->owner == asked->client),
                         .client = WIRE_GIVEN(wire_text(ties->owner->name)),
                         .camera = WIRE_GIVEN(ties->lens != NULL),
                         .light = WIRE_GIVEN(ties->lamp != NULL),
                         .label = WIRE_GIVEN(found->label),
                         .key = WIRE_GIVEN(node_key_of(asked->client->home, found))};
    return true;
}

static wire_matrix_slot matrix_slot(const affine *of) {
    const vector *a = of->axes, *at = &of->origin;
    return (wire_matrix_slot)WIRE_GIVEN({a[0].x, a[0].y, a[0].z, 0, a[1].x, a[1].y, a[1].z, 0,
                                         a[2].x, a[2].y, a[2].z, 0, at->x, at->y, at->z, 1});
}

/* A flattened frame has no rotation of its own, so it gets the one that its nodes add up to. */
static pose world_pose(const graph *tree, const node *of, const affine *to_world) {
    if (!affine_singular(to_world)) return pose_from_affine(to_world);
    affine turn = AFFINE_IDENTITY;
    for (; of != graph_node(tree, GRAPH_ROOT); of = graph_node(tree, of->parent)) {
        affine step = affine_from_rotation(of->local.rotation);
        turn = affine_combine(&step, &turn);
    }
    pose parts = pose_from_affine(&turn);
    const vector *axes = to_world->axes;
    parts.scale = (vector){vector_length(axes[0]), vector_length(axes[1]), vector_length(axes[2])};
    return parts;
}

bool query_transform(query *asked, const wire_about_node *args) {
    uint32_t place;
    if (!nodes_find(asked->client, "node", args->node.value, &place, asked->error)) return false;
    const node *about = graph_node(asked->tree, place);
    affine to_world = graph_world_transform(asked->tree, about),
           local = affine_from_pose(&about->local);
    pose parts = world_pose(asked->tree, about, &to_world);
    const double *q = parts.rotation;
    asked->result->transform =
        (wire_transform){.matrix = matrix_slot(&to_world),
                         .position = vector_slot(to_world.origin),
                         .rotation_xyzw = WIRE_GIVEN({q[0], q[1], q[2], q[3]}),
                         .scale = vector_slot(parts.scale),
                         .local_matrix = matrix_slot(&local),
                         .shown = WIRE_GIVEN(about->flags & NODE_SHOWN)};
    return true;
}

bool query_bounds(query *asked, const wire_extent *args) {
    uint32_t place;
    if (!nodes_find(asked->client, "node", args->node.value, &place, asked->error)) return false;
    box bounds = (args->subject.value ? subject_bounds : subtree_bounds)(asked->tree, place);
    if (box_is_empty(&bounds))
        asked->result = NULL;
    else
        asked->result->bounds = (wire_bounds){vector_slot(bounds.min), vector_slot(bounds.max)};
    return true;
}

/* ---- The tree ---- */

enum { IDS, PARENTS, LABELS, FLAGS, KEYS, NAMES };

typedef struct {
    uint64_t order;
    uint32_t place, parent_row, depth;
} pending_row;

typedef ARRAY(pending_row) row_stack;

static int youngest_first(const void *left, const void *right) {
    uint64_t a = ((const pending_row *)left)->order, b = ((const pending_row *)right)->order;
    return (a < b) - (a > b);
}

static bool push_children(const graph *tree, row_stack *stack, uint32_t place, uint32_t row,
                          uint32_t depth) {
    size_t bottom = stack->count;
    for (uint32_t child = graph_node(tree, place)->first_child; child;
         child = graph_node(tree, child)->next_sibling) {
        const node *each = graph_node(tree, child);
        if (!(each->flags & NODE_DRAW) &&
            !array_push(stack, (pending_row){each->order, child, row, depth}))
            return false;
    }
    if (stack->count > bottom)
        qsort(stack->items + bottom, stack->count - bottom, sizeof *stack->items, youngest_first);
    return true;
}

static bool add_row(query *asked, pending_row row, bool has_children) {
    const node *listed = graph_node(asked->tree, row.place);
    const node_ties *ties = graph_ties(asked->tree, row.place);
    const bool facts[] = {listed->flags & NODE_VISIBLE,
                          listed->flags & NODE_SHOWN,
                          ties->owner == asked->client,
                          ties->lens,
                          listed->look && listed->look->key.geometry,
                          has_children,
                          listed->flags & NODE_ORPHANED,
                          ties->lamp};
    uint64_t key = node_key_of(asked->client->home, listed);
    uint8_t flags = 0;
    for (size_t i = 0; i < COUNT_OF(facts); i++) flags |= (uint8_t)(facts[i] << i);
    const char *name = node_name_text(ties);
    return query_append(asked, IDS, &listed->id, sizeof listed->id) &&
           query_append(asked, PARENTS, &row.parent_row, sizeof row.parent_row) &&
           query_append(asked, LABELS, &listed->label, sizeof listed->label) &&
           query_append(asked, FLAGS, &flags, sizeof flags) &&
           query_append(asked, KEYS, &key, sizeof key) &&
           query_append(asked, NAMES, name, strlen(name) + 1);
}

static bool list_rows(query *asked, row_stack *stack, uint32_t top, uint64_t deepest) {
    uint32_t rows = 0;
    if (!array_push(stack, (pending_row){0, top, UINT32_MAX, 0}))
        return wire_out_of_memory(asked->error);
    while (stack->count) {
        pending_row next = stack->items[--stack->count];
        size_t bottom = stack->count;
        uint32_t row = next.place == GRAPH_ROOT ? UINT32_MAX : rows++;
        if (!push_children(asked->tree, stack, next.place, row, next.depth + 1))
            return wire_out_of_memory(asked->error);
        if (next.place != GRAPH_ROOT && !add_row(asked, next, stack->count > bottom)) return false;
        if (next.depth == deepest) stack->count = bottom;
    }
    const __typeof__(*asked->memory->columns) *names = &asked->memory->columns[NAMES];
    asked->result->tree =
        (wire_tree){query_column(asked, IDS, rows),    query_column(asked, PARENTS, rows),
                    query_column(asked, LABELS, rows), query_column(asked, FLAGS, rows),
                    query_column(asked, KEYS, rows),   WIRE_GIVEN({names->items, names->count})};
    return true;
}

bool query_tree(query *asked, const wire_subtree *args) {
    uint32_t top;
    row_stack stack = {0};
    bool listed =
        nodes_find(asked->client, "node", args->node.value, &top, asked->error) &&
        list_rows(asked, &stack, top, wire_has(args->depth) ? args->depth.value : UINT64_MAX);
    array_deinit(&stack);
    return listed;
}
