/* What a node has whose mesh is deformed, by a skeleton or by morph targets. */
#pragma once

#include "server/scene/deforming.h"
#include "server/scene/extras.h"

/* The part of a skeleton that copies share. */
typedef struct {
    resource base;
    uint32_t count;
    affine inverses[];
} bind_pose;

struct rig {
    resource base;   /* its node and each of its bones hold a reference */
    uint32_t place;  /* 0 while it is on no node */
    bind_pose *bind; /* a reference, or NULL if there is no skeleton */
    node_ref *bones;
    uint32_t bones_added;

    /* As resolved: */
    gpu_pose_row *bone_rows;
    box extent; /* in the node's frame, at every level of detail */
    bool listed;
    rig *next_listed; /* among those that must be resolved again */

    /* Each is worked out when first needed. */
    deformed_mesh *posed;
    const mesh *posed_from; /* NULL if that is out of date */
};

static inline uint32_t rig_bone_count(const rig *of) {
    return of && of->bind ? of->bind->count : 0;
}

/* NULL if the node is not deformed. */
static inline rig *node_rig(const node *of) {
    return of->more ? of->more->deformer : NULL;
}

/* Around all that a node shows, in its own frame. */
static inline const box *node_extent(const node *of) {
    return node_rig(of) ? &node_rig(of)->extent : &of->look->extent;
}

/* These two make one. `bind` may be NULL; otherwise each bone must be added in turn. They fail if
 * memory ran out. */
rig *rig_create(bind_pose *bind);
bool rig_add_bone(graph *tree, rig *made, uint32_t place);

/* Checks a command's skeleton, which may be NULL, and makes a rig of it. */
rig *rig_from_skeleton(edit *change, const wire_skeleton *skeleton);

/* Takes over the caller's reference; NULL removes the node's rig. The node must have extras. */
void rig_set(graph *tree, uint32_t place, rig *deformer);

/* Call once the node and its bones are resolved. */
void rig_resolve(const graph *tree, rig *stale);

/* The rest need a resolved graph, and take any node that has a mesh. */

/* The mesh at a level of detail, as it is posed, for reading. NULL if memory ran out. */
mesh *node_posed_mesh(const graph *tree, const node *of, int level);

/* As `batch_choose_level`, but by where its pose has taken it. */
int node_choose_level(const node *of, const viewpoint *from, const affine *to_view,
                      uint32_t instance);

/* How the node's placements deform the mesh at this level. */
gpu_posing node_posing(const node *of, const mesh *geometry);
/* Writes one placement's rows. */
void node_write_pose(const node *of, gpu_posing posing, gpu_pose_row *rows);
