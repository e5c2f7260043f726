/* `node.poses`: moves many nodes at once. */
#include "base/unaligned.h"
#include "protocol/quantise.h"
#include "server/scene/extras.h"
#include "server/scene/nodes.h"
#include "server/scene/world.h"

#include <string.h>

/* As NODES_AHEAD. Posing a node is so quick that it takes more to cover the wait. */
enum { POSES_AHEAD = 64 };

static bool check_poses(const wire_poses *args, wire_pose_fields fields, wire_error *error) {
    if (wire_has(args->position_f64) && (wire_has(args->position) || wire_has(args->position_u16)))
        return wire_fail(error, WIRE_BAD_ARGUMENT, "give %s or position_f64, not both",
                         wire_has(args->position) ? "position" : "position_u16");
    return wire_check_pose_fields(fields, error);
}

static void set_packed_rotation(pose *local, uint32_t bits) {
    double q[4];
    wire_unpack_rotation(bits, q);
    pose_set_rotation(local, q[0], q[1], q[2], q[3]);
}

static void fetch_pose(const graph *tree, uint32_t place) {
    __builtin_prefetch(&graph_node(tree, place)->flags);
}

static void set_poses(graph *tree, const uint32_t *places, wire_poses *args, size_t first,
                      size_t end) {
    const unaligned_f32 *near = args->position.value.data, *turn = args->rotation_xyzw.value.data;
    const unaligned_f64 *far = args->position_f64.value.data;
    const unaligned_u16 *steps = args->position_u16.value.data;
    const unaligned_u32 *packed_turn = args->rotation_u32.value.data;
    wire_grid grid = wire_grid_of(WIRE_POSE_FIELDS(args));
    bool resets_position = args->position.nil || args->position_f64.nil || args->position_u16.nil;
    bool resets_rotation = args->rotation_xyzw.nil || args->rotation_u32.nil;
    for (size_t i = first; i < end; i++) {
        if (i + POSES_AHEAD < end) fetch_pose(tree, places[i + POSES_AHEAD]);
        pose *local = node_own_pose(graph_node(tree, places[i]));
        if (near)
            local->position = (vector){near[3 * i], near[3 * i + 1], near[3 * i + 2]};
        else if (far)
            local->position = (vector){far[3 * i], far[3 * i + 1], far[3 * i + 2]};
        else if (steps)
            local->position = (vector){wire_grid_coordinate(&grid, steps + 3 * i, 0),
                                       wire_grid_coordinate(&grid, steps + 3 * i, 1),
                                       wire_grid_coordinate(&grid, steps + 3 * i, 2)};
        else if (resets_position)
            local->position = POSE_IDENTITY.position;
        if (turn)
            pose_set_rotation(local, turn[4 * i], turn[4 * i + 1], turn[4 * i + 2],
                              turn[4 * i + 3]);
        else if (packed_turn)
            set_packed_rotation(local, packed_turn[i]);
        else if (resets_rotation)
            pose_set_rotation(local, 0, 0, 0, 1);
        node_moved(tree, places[i]);
    }
}

/* ---- The same for the usual columns, as quickly as can be ---- */

enum { RUN_ROWS = 16 };

typedef struct {
    const uint32_t *places;
    const unaligned_f32 *near, *turn;
} float_rows;

static void store_row(pose *local, float_rows rows, size_t i, double shrink) {
    typedef double double4 __attribute__((vector_size(32)));
    double4 rotation = __builtin_convertvector(float4_load(rows.turn + 4 * i), double4) * shrink;
    local->position = (vector){rows.near[3 * i], rows.near[3 * i + 1], rows.near[3 * i + 2]};
    memcpy(local->rotation, &rotation, sizeof rotation);
}

/* The square roots and divisions come first, so that several are done at once. False, with nothing
 * moved, if a node has extras. */
static bool set_run(graph *tree, float_rows rows) {
    node *nodes = tree->nodes.items;
    uint32_t any = 0, all = UINT32_MAX;
    for (size_t i = 0; i < RUN_ROWS; i++) {
        any |= nodes[rows.places[i]].flags;
        all &= nodes[rows.places[i]].flags;
    }
    if (any & NODE_EXTENDED) return false;
    double shrink[RUN_ROWS];
#pragma GCC unroll 1
    for (size_t i = 0; i < RUN_ROWS; i++) {
        const unaligned_f32 *q = rows.turn + 4 * i;
        shrink[i] = rotation_shrink(q[0], q[1], q[2], q[3]);
    }
#pragma GCC unroll 1
    for (size_t i = 0; i < RUN_ROWS; i++)
        store_row(&nodes[rows.places[i]].local, rows, i, shrink[i]);
    for (size_t i = 0; !(all & NODE_STALE && all & NODE_LISTED) && i < RUN_ROWS; i++)
        graph_mark(tree, rows.places[i]);
    return true;
}

HOT_LOOP static void set_float_poses(graph *tree, const uint32_t *places, wire_poses *args) {
    size_t count = args->ids.value.count, first = 0;
    const unaligned_f32 *near = args->position.value.data, *turn = args->rotation_xyzw.value.data;
    for (; first + RUN_ROWS <= count; first += RUN_ROWS) {
        for (size_t i = 0; first + POSES_AHEAD + RUN_ROWS <= count && i < RUN_ROWS; i++)
            fetch_pose(tree, places[first + POSES_AHEAD + i]);
        if (!set_run(tree, (float_rows){places + first, near + 3 * first, turn + 4 * first}))
            set_poses(tree, places, args, first, first + RUN_ROWS);
    }
    set_poses(tree, places, args, first, count);
}

bool node_poses(edit *change, const wire_poses *given) {
    wire_poses args = *given;
    scene *all = change->client->all;
    size_t count = args.ids.value.count;
    if (!check_poses(&args, WIRE_POSE_FIELDS(&args), &change->error)) return false;
    const uint32_t *places = ids_recall_nodes(change->objects, args.ids.value);
    if (!places) {
        if (!array_reserve(&all->indices, count)) return wire_out_of_memory(&change->error);
        places = all->indices.items;
        if (!ids_find_nodes(change->objects, args.ids.value, all->indices.items, &change->error))
            return false;
    }
    if (wire_has(args.position) && wire_has(args.rotation_xyzw))
        set_float_poses(edit_graph(change), places, &args);
    else
        set_poses(edit_graph(change), places, &args, 0, count);
    return true;
}
