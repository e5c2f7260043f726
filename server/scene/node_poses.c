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

static void fetch_ahead(const graph *tree, const uint32_t *places, size_t row, size_t count) {
    if (row + POSES_AHEAD < count)
        __builtin_prefetch(&graph_node(tree, places[row + POSES_AHEAD])->flags);
}

static void set_poses(graph *tree, const uint32_t *places, wire_poses *args) {
    size_t count = args->ids.value.count;
    const unaligned_f32 *near = args->position.value.data, *turn = args->rotation_xyzw.value.data;
    const unaligned_f64 *far = args->position_f64.value.data;
    const unaligned_u16 *steps = args->position_u16.value.data;
    const unaligned_u32 *packed_turn = args->rotation_u32.value.data;
    wire_grid grid = wire_grid_of(WIRE_POSE_FIELDS(args));
    bool resets_position = args->position.nil || args->position_f64.nil || args->position_u16.nil;
    bool resets_rotation = args->rotation_xyzw.nil || args->rotation_u32.nil;
    for (size_t i = 0; i < count; i++) {
        fetch_ahead(tree, places, i, count);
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

/* The same for the usual columns. The square roots and divisions, which would take most of the
 * time, are done apart for a run of rows, and so several at once. */
HOT_LOOP static void set_float_poses(graph *tree, const uint32_t *places, size_t count,
                                     const unaligned_f32 *near, const unaligned_f32 *turn) {
    enum { RUN = 16 };
    for (size_t first = 0; first < count; first += RUN) {
        size_t rows = MIN(count - first, RUN);
        double shrink[RUN];
        for (size_t i = 0; i < rows; i++) {
            const unaligned_f32 *q = turn + 4 * (first + i);
            shrink[i] = rotation_shrink(q[0], q[1], q[2], q[3]);
        }
        for (size_t i = first; i < first + rows; i++) {
            fetch_ahead(tree, places, i, count);
            pose *local = node_own_pose(graph_node(tree, places[i]));
            double rotation[4];
            for (int k = 0; k < 4; k++) rotation[k] = turn[4 * i + k] * shrink[i - first];
            local->position = (vector){near[3 * i], near[3 * i + 1], near[3 * i + 2]};
            memcpy(local->rotation, rotation, sizeof rotation);
            node_moved(tree, places[i]);
        }
    }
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
    const void *near = args.position.value.data, *turn = args.rotation_xyzw.value.data;
    if (near && turn)
        set_float_poses(edit_graph(change), places, count, near, turn);
    else
        set_poses(edit_graph(change), places, &args);
    return true;
}
