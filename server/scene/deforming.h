/* What a pose does to a mesh, worked out here as a renderer does on its device. */
#pragma once

#include "server/scene/mesh.h"

/* `gpu_posing` says what these mean. */
typedef struct {
    uint32_t bone_count;
    const gpu_pose_row *bone_rows;
    const float *morph_weights; /* WIRE_MAX_MORPHS of them, or NULL for zeros */
} mesh_pose;

static inline bool mesh_has_bones(const mesh *of) {
    return of->gpu.attributes[GPU_BONES].buffer;
}

/* Works out what `deformed_extent` needs, unless that is known. False if memory ran out. */
bool deforming_prepare(mesh *of);
/* The most that it can take. That is charged from the start: refusing it later would fail every
 * picture of the world. */
size_t deforming_most_bytes(const mesh *of);

/* Around the posed mesh, loosely, at a cost that follows its bones and not its vertices. */
box deformed_extent(const mesh *of, const mesh_pose *by);

/* A stand-in with the posed positions and nothing else, for reading. Zeroed, it is empty. */
typedef struct {
    mesh geometry;
    gpu_buffer positions;
} deformed_mesh;

/* It lasts until the source changes. False if memory ran out. */
bool deformed_mesh_fill(deformed_mesh *out, const mesh *source, const mesh_pose *by,
                        account *payer);
void deformed_mesh_deinit(deformed_mesh *doomed);
