#include "server/scene/node_motion.h"

#include "server/scene/joints.h"
#include "server/scene/rig.h"
#include "server/scene/world.h"

size_t node_motion_bone_count(const node *current, const wire_node *args) {
    const wire_skeleton *skeleton = args->skeleton.value;
    if (!args->skeleton.given) return rig_bone_count(node_rig(current));
    return skeleton ? skeleton->bones.value.count : 0;
}

static bool keeps_weights(const node *current, const wire_node *args) {
    const morph_weights *kept =
        current->more && !args->morph_weights.given ? current->more->morphs : NULL;
    for (size_t i = 0; kept && i < WIRE_MAX_MORPHS; i++)
        if (kept->own[i] != 0) return true;
    return false;
}

static bool check(const node *current, const batch *look, const wire_node *args,
                  wire_error *error) {
    size_t weights = args->morph_weights.value.count;
    const mesh *geometry = look ? look->key.geometry : NULL;
    if (look && look->key.instances &&
        (look->key.bone_count || weights || keeps_weights(current, args)))
        return wire_fail(error, WIRE_BAD_ARGUMENT,
                         "a node with instances can have no skeleton and no morph_weights; use a "
                         "node for each, which are drawn together all the same");
    if (geometry && look->key.bone_count && !mesh_has_bones(geometry))
        return wire_fail(error, WIRE_BAD_ARGUMENT,
                         "the node has a skeleton, but mesh %u has no bones and weights",
                         geometry->base.id);
    if (geometry && weights > geometry->gpu.morph_count)
        return wire_fail(error, WIRE_BAD_ARGUMENT,
                         "morph_weights has %zu rows, but mesh %u has %u morph targets", weights,
                         geometry->base.id, geometry->gpu.morph_count);
    return wire_within_limit("the count of morph_weights", weights, WIRE_MAX_MORPHS, error);
}

static bool reserve_extras(graph *tree, uint32_t place, const wire_node *args,
                           node_motion *motion) {
    if (!motion->rerigs && !args->joint.given && !args->morph_weights.given &&
        !args->animated.given)
        return true;
    if (!place) motion->fresh = calloc(1, sizeof *motion->fresh);
    node_extras *more = place ? extras_of(tree, place) : motion->fresh;
    return more && (!args->morph_weights.given || extras_reserve_morphs(more));
}

bool node_motion_prepare(edit *change, uint32_t place, const batch *look, const wire_node *args,
                         node_motion *motion) {
    graph *tree = edit_graph(change);
    bool deformed = look && look->deformed, rigged = node_rig(graph_node(tree, place));
    *motion = (node_motion){.rerigs = args->skeleton.given || deformed != rigged};
    if (!check(graph_node(tree, place), look, args, &change->error)) return false;
    if (motion->rerigs && deformed) {
        motion->deformer = rig_from_skeleton(change, args->skeleton.value);
        if (!motion->deformer) return false;
    }
    if (wire_has(args->joint)) {
        motion->hinge = joint_create(change, place, args->joint.value);
        if (!motion->hinge) return false;
    }
    return reserve_extras(tree, place, args, motion) || wire_out_of_memory(&change->error);
}

void node_motion_set(graph *tree, uint32_t place, const wire_node *args, node_motion *motion) {
    node *edited = graph_node(tree, place);
    if (motion->fresh) node_set_extras(edited, motion->fresh);
    if (motion->rerigs) rig_set(tree, place, motion->deformer);
    if (args->joint.given) joint_set(tree, place, motion->hinge);
    if (args->animated.given) edited->more->refuses_clips = !args->animated.value;
    if (args->morph_weights.given) extras_set_morphs(edited->more, args->morph_weights.value);
}

void node_motion_discard(node_motion *motion) {
    if (motion->fresh) free(motion->fresh->morphs);
    free(motion->fresh);
    resource_release((resource *)motion->deformer);
    free(motion->hinge);
}
