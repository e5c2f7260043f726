/* `node.poses`: moves many nodes at once. */
#include "base/unaligned.h"
#include "protocol/quantise.h"
#include "server/scene/extras.h"
#include "server/scene/nodes.h"
#include "server/scene/world.h"

/* As NODES_AHEAD. A lookup is so quick that it takes many to cover the wait. */
enum { IDS_AHEAD = 192 };

static bool find_nodes(edit *change, wire_rows wanted, uint32_t *places) {
    const id_map map = change->objects->map;
    const unaligned_u32 *numbers = wanted.data;
    for (size_t i = 0; i < wanted.count; i++) {
        if (i + IDS_AHEAD < wanted.count) id_map_fetch(&map, numbers[i + IDS_AHEAD]);
        uint32_t entry = id_map_get(&map, numbers[i]);
        places[i] = ids_index(entry);
        if (ids_kind(entry) == KIND_NODE) continue;
        change->error.id = numbers[i];
        return ids_find_index(change->objects, "in ids,", numbers[i], KIND_NODE, &places[i],
                              &change->error);
    }
    return true;
}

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

bool node_poses(edit *change, const wire_poses *given) {
    scene *all = change->client->all;
    graph *tree = edit_graph(change);
    wire_poses args = *given;
    size_t count = args.ids.value.count;
    if (!check_poses(&args, WIRE_POSE_FIELDS(&args), &change->error)) return false;
    if (!array_reserve(&all->indices, count)) return wire_out_of_memory(&change->error);
    if (!find_nodes(change, args.ids.value, all->indices.items)) return false;

    const unaligned_f32 *near = args.position.value.data, *turn = args.rotation_xyzw.value.data;
    const unaligned_f64 *far = args.position_f64.value.data;
    const unaligned_u16 *steps = args.position_u16.value.data;
    const unaligned_u32 *packed_turn = args.rotation_u32.value.data;
    wire_grid grid = wire_grid_of(WIRE_POSE_FIELDS(&args));
    bool resets_position = args.position.nil || args.position_f64.nil || args.position_u16.nil;
    bool resets_rotation = args.rotation_xyzw.nil || args.rotation_u32.nil;
    for (size_t i = 0; i < count; i++) {
        if (i + NODES_AHEAD < count)
            node_fetch(graph_node(tree, all->indices.items[i + NODES_AHEAD]), flags,
                       local.rotation[3]);
        pose *local = node_own_pose(graph_node(tree, all->indices.items[i]));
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
        node_moved(tree, all->indices.items[i]);
    }
    return true;
}
