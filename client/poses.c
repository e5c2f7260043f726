/* Moving nodes: the hot path. The server refuses a command whole, so a pose joins a batch only once
 * it has passed every check that can be made here. */
#include "client/fields.h"
#include "client/quantising.h"

#include <inttypes.h>
#include <math.h>

static const double NARROWING_TOLERANCE = 1e-4; /* metres */

/* ---- Which ids are nodes ---- */

bool rwi_nodes_reserve(rw_client *client) {
    size_t words = ((size_t)client->last_id + 1) / 64 + 1;
    while (client->live_nodes.count < words)
        if (!array_push(&client->live_nodes, 0)) return false;
    return true;
}

void rwi_nodes_note(rw_client *client, uint32_t id, bool live) {
    if (live != rwi_is_live_node(client, id))
        client->live_nodes.items[id / 64] ^= UINT64_C(1) << id % 64;
}

/* ---- Many at once ---- */

static rw_status send_poses(rw_client *client, wire_poses *args) {
    void *quantised = rwi_quantise(client, WIRE_POSE_FIELDS(args), &args->position_f64);
    rw_status status = rwi_notify(client, WIRE_NODE_POSES, args);
    free(quantised);
    return status;
}

rw_status rw_node_poses(rw_client *client, const rw_poses_desc *desc) {
    _Static_assert(sizeof(rw_node) == sizeof(uint32_t), "an array of nodes is a column of ids");
    desc = OR_DEFAULTS(rw_poses_desc, desc);
    wire_poses args = {
        .ids = WIRE_GIVEN({desc->nodes, desc->count}),
        .position = GIVEN_IF(desc->position, {desc->position, desc->count}),
        .position_f64 = GIVEN_IF(desc->position_f64, {desc->position_f64, desc->count}),
        .rotation_xyzw = GIVEN_IF(desc->rotation_xyzw, {desc->rotation_xyzw, desc->count}),
    };
    rw_status status = check_reserved(client, WIRE_NODE_POSES, desc);
    return status ? status : send_poses(client, &args);
}

/* ---- One at a time ---- */

rw_status rwi_poses_flush(rw_client *client) {
    rwi_pose_batch *batch = &client->poses;
    if (!batch->count) return client->failure.code;
    wire_poses args = {
        .ids = WIRE_GIVEN({batch->ids, batch->count}),
        .position = GIVEN_IF(!batch->wide, {batch->position, batch->count}),
        .position_f64 = GIVEN_IF(batch->wide, {batch->position_f64, batch->count}),
        .rotation_xyzw = WIRE_GIVEN({batch->rotation, batch->count}),
    };
    /* Emptied first, since queueing any command flushes the batch. */
    batch->count = 0;
    batch->wide = false;
    return send_poses(client, &args);
}

/* These comparisons are false for NaN. */

static bool position_sound(rw_vec3 p) {
    return fabs(p.x) <= WIRE_HUGE_NARROWED && fabs(p.y) <= WIRE_HUGE_NARROWED &&
           fabs(p.z) <= WIRE_HUGE_NARROWED;
}

/* Narrower than the server's bounds, so that rounding to floats cannot carry it across them. */
static bool rotation_sound(rw_quat q) {
    double norm = q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w;
    return norm >= 2 / WIRE_HUGE && norm <= WIRE_HUGE / 2;
}

static bool survives_narrowing(rw_vec3 p) {
    double x = p.x - (float)p.x, y = p.y - (float)p.y, z = p.z - (float)p.z;
    return x * x + y * y + z * z <= NARROWING_TOLERANCE * NARROWING_TOLERANCE;
}

/* A batch stays wide to its end: near and far nodes in turn would otherwise cost a command each. */
static void widen(rwi_pose_batch *batch) {
    for (size_t row = 0; row < batch->count; row++)
        for (size_t axis = 0; axis < 3; axis++)
            batch->position_f64[row][axis] = batch->position[row][axis];
    batch->wide = true;
}

rw_status rw_node_pose(rw_client *client, rw_node node, rw_vec3 position, rw_quat rotation) {
    if (client->failure.code) return client->failure.code;
    if (!rwi_is_live_node(client, node.id))
        return rwi_refuse(client, RW_ERR_UNKNOWN_ID, WIRE_NODE_POSES, node.id,
                          "id %" PRIu32 " is not a node, or it has been destroyed", node.id);
    if (!position_sound(position))
        return rwi_refuse(client, RW_ERR_BAD_ARGUMENT, WIRE_NODE_POSES, node.id,
                          "position is (%g, %g, %g); numbers must be finite and within %g",
                          position.x, position.y, position.z, WIRE_HUGE);
    if (!rotation_sound(rotation))
        return rwi_refuse(client, RW_ERR_BAD_ARGUMENT, WIRE_NODE_POSES, node.id,
                          "rotation is (%g, %g, %g, %g); a quaternion must be finite, and not zero "
                          "or huge",
                          rotation.x, rotation.y, rotation.z, rotation.w);

    rwi_pose_batch *batch = &client->poses;
    if (!batch->count && client->post && rwi_post_admit(client)) return client->last_error.code;
    if (!batch->wide && !survives_narrowing(position)) widen(batch);
    size_t row = batch->count++;
    batch->ids[row] = node.id;
    memcpy(batch->rotation[row], (float[])XYZW(rotation), sizeof batch->rotation[row]);
    if (batch->wide)
        memcpy(batch->position_f64[row], (double[])XYZ(position), sizeof batch->position_f64[row]);
    else
        memcpy(batch->position[row], (float[])XYZ(position), sizeof batch->position[row]);
    return batch->count == RWI_BATCH_POSES ? rwi_poses_flush(client) : RW_OK;
}
