#include "server/scene/rig.h"

#include "base/unaligned.h"
#include "server/scene/batch_bounds.h"
#include "server/scene/instance_reading.h"
#include "server/scene/resolve.h"
#include "server/scene/world.h"

#include <string.h>

/* ---- Making one ---- */

static void forget_posed_mesh(rig *of) {
    if (of->posed) deformed_mesh_deinit(of->posed);
    free(of->posed);
    of->posed = NULL;
    of->posed_from = NULL;
}

static void rig_deinit(resource *base) {
    rig *doomed = (rig *)base;
    resource_release((resource *)doomed->bind);
    free(doomed->bones);
    free(doomed->bone_rows);
}

rig *rig_create(bind_pose *bind) {
    rig *made = resource_create(sizeof *made, NULL, rig_deinit);
    if (!made || !bind) return made;
    resource_retain(&bind->base);
    made->bind = bind;
    made->bones = calloc(bind->count, sizeof *made->bones);
    made->bone_rows =
        calloc(gpu_bone_rows((gpu_posing){.bone_count = bind->count}), sizeof *made->bone_rows);
    if (made->bones && made->bone_rows) return made;
    resource_release(&made->base);
    return NULL;
}

/* Rigs that have left their nodes are let go only when the list would have to grow. */
static void forget_unused(node_extras *bone, const rig *unfinished) {
    size_t kept = 0;
    array_each(each, &bone->bone_of)
        if ((*each)->place || *each == unfinished)
            bone->bone_of.items[kept++] = *each;
        else
            resource_release(&(*each)->base);
    bone->bone_of.count = kept;
}

bool rig_add_bone(graph *tree, rig *made, uint32_t place) {
    node_extras *bone = extras_of(tree, place);
    if (bone && bone->bone_of.count == bone->bone_of.capacity) forget_unused(bone, made);
    if (!bone || !array_push(&bone->bone_of, made)) return false;
    resource_retain(&made->base);
    made->bones[made->bones_added++] = graph_ref(tree, place);
    return true;
}

static bind_pose *read_bind_pose(const wire_skeleton *skeleton) {
    size_t count = skeleton->bones.value.count;
    bind_pose *bind = resource_create(sizeof *bind + count * sizeof(affine), NULL, NULL);
    if (!bind) return NULL;
    bind->count = (uint32_t)count;
    for (size_t i = 0; i < count; i++) {
        const unaligned_f32 *given = skeleton->inverse_bind.value.data;
        bind->inverses[i] = given ? affine_from_floats(given + 12 * i) : AFFINE_IDENTITY;
    }
    return bind;
}

static bool add_bones(edit *change, rig *made, const unaligned_u32 *listed) {
    for (uint32_t i = 0, place; i < rig_bone_count(made); i++) {
        if (!ids_find_index(change->objects, "in skeleton.bones,", listed[i], KIND_NODE, &place,
                            &change->error))
            return false;
        if (!rig_add_bone(edit_graph(change), made, place))
            return wire_out_of_memory(&change->error);
    }
    return true;
}

rig *rig_from_skeleton(edit *change, const wire_skeleton *skeleton) {
    size_t count = skeleton ? skeleton->bones.value.count : 0;
    if (!wire_within_limit("the count of skeleton.bones", count, WIRE_MAX_BONES, &change->error))
        return NULL;
    bind_pose *bind = count ? read_bind_pose(skeleton) : NULL;
    rig *made = bind || !count ? rig_create(bind) : NULL;
    resource_release((resource *)bind);
    if (!made) return (void)wire_out_of_memory(&change->error), NULL;
    if (!count || add_bones(change, made, skeleton->bones.value.data)) return made;
    resource_release(&made->base);
    return NULL;
}

void rig_set(graph *tree, uint32_t place, rig *deformer) {
    node_extras *more = graph_node(tree, place)->more;
    if (more->deformer) {
        more->deformer->place = 0;
        forget_posed_mesh(more->deformer);
        resource_release(&more->deformer->base);
    }
    more->deformer = deformer;
    if (deformer) deformer->place = place;
    graph_mark(tree, place);
}

/* ---- Its pose ---- */

static mesh_pose pose_of(const node *holder) {
    const rig *deformer = node_rig(holder);
    return (mesh_pose){rig_bone_count(deformer), deformer->bone_rows,
                       holder->more->morphs ? holder->more->morphs->now : NULL};
}

static void write_bone(gpu_pose_row *rows, const affine *moving) {
    float narrowed[3][4];
    affine_to_rows(moving, narrowed);
    memcpy(rows, narrowed, sizeof narrowed);
}

/* In the node's own frame, so that floats are enough wherever in the world it is. */
static void place_bones(const graph *tree, rig *stale) {
    affine to_world = graph_world_transform(tree, graph_node(tree, stale->place)), to_node;
    vector origin = to_world.origin;
    to_world.origin = AFFINE_IDENTITY.origin;
    bool invertible = affine_invert(&to_world, &to_node);
    for (size_t i = 0; i < stale->bind->count; i++) {
        const node *bone = graph_follow(tree, stale->bones[i]);
        affine moving = AFFINE_IDENTITY;
        if (bone && invertible) {
            affine placed = bone->family ? bone->family->world : graph_world_transform(tree, bone);
            placed.origin = vector_subtract(placed.origin, origin);
            placed = affine_combine(&to_node, &placed);
            moving = affine_combine(&placed, &stale->bind->inverses[i]);
        }
        write_bone(stale->bone_rows + 3 * i, &moving);
    }
    write_bone(stale->bone_rows + (size_t)3 * stale->bind->count, &AFFINE_IDENTITY);
}

void rig_resolve(const graph *tree, rig *stale) {
    const node *holder = graph_node(tree, stale->place);
    stale->posed_from = NULL;
    stale->extent = BOX_EMPTY;
    if (!holder->look || !holder->look->key.geometry) return;
    if (stale->bind) place_bones(tree, stale);
    mesh_pose now = pose_of(holder);
    for (int level = 0; level < batch_level_count(holder->look); level++)
        box_merge(&stale->extent, deformed_extent(batch_mesh(holder->look, level), &now));
    /* A device skins in floats, from the mesh's frame. */
    double size = vector_length(box_center(&stale->extent)) +
                  vector_length(box_half_size(&stale->extent)) +
                  vector_length(box_center(&holder->look->extent));
    if (isfinite(size))
        stale->extent = box_grown(&stale->extent, batch_shader_reach(holder->look) + 2e-6 * size);
}

mesh *node_posed_mesh(const graph *tree, const node *of, int level) {
    mesh *source = batch_mesh(of->look, level);
    rig *deformer = node_rig(of);
    if (!deformer) return source;
    if (!deformer->posed) deformer->posed = calloc(1, sizeof *deformer->posed);
    if (!deformer->posed) return NULL;
    mesh_pose now = pose_of(of);
    if (deformer->posed_from != source &&
        !deformed_mesh_fill(deformer->posed, source, &now, ties_of(tree, of)->owner->payer))
        return NULL;
    deformer->posed_from = source;
    return &deformer->posed->geometry;
}

int node_choose_level(const node *of, const viewpoint *from, const affine *to_view,
                      uint32_t instance) {
    if (!of->look->deformed || !of->look->key.detail)
        return batch_choose_level(of->look, from, to_view, instance);
    return lod_choose(of->look->key.detail, from, node_extent(of), to_view, instance);
}

gpu_posing node_posing(const node *of, const mesh *geometry) {
    if (!of->look->deformed) return (gpu_posing){0};
    return (gpu_posing){.bone_count = mesh_has_bones(geometry) ? rig_bone_count(node_rig(of)) : 0,
                        .morph_count = geometry->gpu.morph_count};
}

void node_write_pose(const node *of, gpu_posing posing, gpu_pose_row *rows) {
    mesh_pose now = pose_of(of);
    size_t bone_rows = gpu_bone_rows(posing), morph_rows = gpu_pose_size(posing) - bone_rows;
    if (bone_rows) memcpy(rows, now.bone_rows, bone_rows * sizeof *rows);
    memset(rows + bone_rows, 0, morph_rows * sizeof *rows);
    if (now.morph_weights)
        memcpy(rows + bone_rows, now.morph_weights, posing.morph_count * sizeof(float));
}
