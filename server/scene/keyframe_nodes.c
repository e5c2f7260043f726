/* Nodes, as the commands that make them again. */
#include "base/sort.h"
#include "protocol/text.h"
#include "server/scene/camera.h"
#include "server/scene/joints.h"
#include "server/scene/keyframe_writer.h"
#include "server/scene/lights.h"
#include "server/scene/paths.h"
#include "server/scene/player.h"
#include "server/scene/prefab_copy.h"
#include "server/scene/restore.h"
#include "server/scene/rig.h"

#include <string.h>

/* Columns of this many rows are long enough to be recalled, and short enough to stay the same while
 * other nodes move. */
enum { RUN_ROWS = 4096 };

typedef struct {
    uint32_t ids[RUN_ROWS], parents[RUN_ROWS], looks[RUN_ROWS][4], labels[RUN_ROWS],
        layers[RUN_ROWS];
    uint16_t colors[RUN_ROWS][4];
    pose poses[RUN_ROWS];
    uint8_t flags[RUN_ROWS];
    ARRAY(char) names;
} node_columns;

static uint32_t saved_id(const void *written) {
    return written ? ((const resource *)written)->keyframe_id : 0;
}

static wire_text_slot name_slot(const node_ties *of) {
    return (wire_text_slot){of->name != NULL, .value = wire_text(node_name_text(of))};
}

/* ---- Making them, oldest first ---- */

static void save_camera(keyframe_writer *to, const node *saved, const node_ties *ties,
                        uint32_t id) {
    const camera *lens = ties->lens;
    const imaging *image = &lens->calibration;
    wire_camera args = {WIRE_GIVEN(id),
                        name_slot(ties),
                        .axes = WIRE_GIVEN(lens->axes),
                        .position = vector_slot(saved->local.position),
                        .fov_y_degrees = WIRE_GIVEN(lens->fov_y_degrees),
                        .layers = WIRE_GIVEN(lens->layers),
                        .near = WIRE_GIVEN(lens->near),
                        .far = WIRE_GIVEN(lens->far)};
    /* A camera that no longer has a target remembers its `up` for the next. */
    if (lens->has_up) args.up = vector_slot(lens->up);
    if (lens->aimed) {
        args.target = vector_slot(lens->target);
    } else if (lens->has_up) {
        vector across =
            vector_cross(lens->up, AFFINE_IDENTITY.axes[fabs(lens->up.x) > fabs(lens->up.y)]);
        args.position = vector_slot(AFFINE_IDENTITY.origin);
        args.target = vector_slot(vector_unit(across));
    }
    keyframe_put(to, WIRE_CAMERA_CREATE, &args);

    wire_intrinsics intrinsics = {WIRE_GIVEN(image->fx),
                                  WIRE_GIVEN(image->fy),
                                  WIRE_GIVEN(image->cx - 0.5),
                                  WIRE_GIVEN(image->cy - 0.5),
                                  .distortion.given = true,
                                  .width = {image->width > 0, .value = image->width},
                                  .height = {image->height > 0, .value = image->height}};
    memcpy(intrinsics.distortion.value, image->distortion, sizeof image->distortion);
    keyframe_put(to, WIRE_CAMERA_UPDATE,
                 &(wire_camera){
                     WIRE_GIVEN(id), .target = {!lens->aimed, .nil = true},
                     .ortho_height = {lens->kind == LENS_ORTHOGRAPHIC, .value = lens->ortho_height},
                     .intrinsics = {lens->kind == LENS_CALIBRATED, .value = &intrinsics}});
}

static void save_light(keyframe_writer *to, const node_ties *ties, uint32_t id) {
    const light *lamp = ties->lamp;
    keyframe_put(
        to, WIRE_LIGHT_CREATE,
        &(wire_light){WIRE_GIVEN(id), name_slot(ties), .kind = WIRE_GIVEN(lamp->kind),
                      .direction = vector_slot(lamp->direction),
                      .color = WIRE_GIVEN({lamp->color[0], lamp->color[1], lamp->color[2], 1}),
                      .intensity = WIRE_GIVEN(lamp->intensity), .range = WIRE_GIVEN(lamp->range),
                      .inner_degrees = WIRE_GIVEN(lamp->inner_degrees),
                      .outer_degrees = WIRE_GIVEN(lamp->outer_degrees),
                      .shadows = WIRE_GIVEN(lamp->shadows),
                      .shadow_distance = WIRE_GIVEN(lamp->shadow_distance),
                      .shadow_softness = WIRE_GIVEN(lamp->shadow_softness),
                      .shadow_resolution = WIRE_GIVEN(lamp->shadow_resolution)});
}

static bool add_plain_row(node_columns *rows, size_t row, const node *saved,
                          const node_ties *ties) {
    batch_key key = saved->look ? saved->look->key : (batch_key){0};
    const uint32_t look[] = {saved_id(key.geometry), saved_id(key.surface), saved_id(key.instances),
                             saved_id(key.detail)};
    memcpy(rows->looks[row], look, sizeof look);
    memcpy(rows->colors[row], saved->color, sizeof saved->color);
    wire_span name = name_slot(ties).value;
    if (!array_reserve(&rows->names, rows->names.count + name.size + 1)) return false;
    memcpy(rows->names.items + rows->names.count, name.data, name.size + 1);
    rows->names.count += name.size + 1;
    return true;
}

static void flush_plain(keyframe_writer *to, node_columns *rows, size_t *count) {
    if (*count)
        keyframe_put(to, WIRE_RESTORE_NODES,
                     &(wire_restore_nodes){WIRE_GIVEN({rows->ids, *count}),
                                           WIRE_GIVEN({rows->looks, *count}),
                                           WIRE_GIVEN({rows->colors, *count}),
                                           WIRE_GIVEN({rows->names.items, rows->names.count})});
    *count = rows->names.count = 0;
}

static void create_all(keyframe_writer *to, const graph *tree, const sort_pairs *by_age,
                       node_columns *rows) {
    size_t count = 0;
    array_each(aged, by_age) {
        const node *saved = graph_node(tree, aged->value);
        const node_ties *ties = graph_ties(tree, aged->value);
        uint32_t id = keyframe_node_id(aged->value);
        if (ties->lens || ties->lamp || count == RUN_ROWS) flush_plain(to, rows, &count);
        if (ties->lens) save_camera(to, saved, ties, id);
        if (ties->lamp) save_light(to, ties, id);
        if (ties->lens || ties->lamp) continue;
        rows->ids[count] = id;
        if (!add_plain_row(rows, count++, saved, ties)) keyframe_out_of_memory(to);
    }
    flush_plain(to, rows, &count);
}

/* ---- Placing them ---- */

static void place_run(keyframe_writer *to, const graph *tree, const sort_pair *aged, size_t count,
                      node_columns *rows) {
    for (size_t row = 0; row < count; row++) {
        node *saved = graph_node(tree, aged[row].value);
        uint32_t flags = saved->flags;
        rows->ids[row] = keyframe_node_id(aged[row].value);
        rows->parents[row] = keyframe_node_id(saved->parent);
        rows->poses[row] = *node_own_pose(saved);
        rows->flags[row] = restore_pack_flags(flags);
        /* What is inherited depends on whether anybody has looked. */
        rows->labels[row] = flags & NODE_LABEL_ADDED ? saved->more->label_step
                            : flags & NODE_LABELLED  ? saved->label
                                                     : 0;
        rows->layers[row] = flags & NODE_LAYERED ? saved->layers : 0;
    }
    keyframe_put(to, WIRE_RESTORE_PLACES,
                 &(wire_restore_places){
                     WIRE_GIVEN({rows->ids, count}), WIRE_GIVEN({rows->parents, count}),
                     WIRE_GIVEN({rows->poses, count}), WIRE_GIVEN({rows->flags, count}),
                     WIRE_GIVEN({rows->labels, count}), WIRE_GIVEN({rows->layers, count})});
}

/* ---- What few have ---- */

static uint32_t id_or(const graph *tree, node_ref named, uint32_t otherwise) {
    return graph_follow(tree, named) ? keyframe_node_id(named.place) : otherwise;
}

static void save_skeleton(keyframe_writer *to, const graph *tree, const rig *saved, uint32_t id) {
    size_t count = saved->bind->count;
    uint32_t *bones = malloc(count * sizeof *bones);
    float(*inverses)[4][3] = malloc(count * sizeof *inverses);
    for (size_t i = 0; bones && inverses && i < count; i++) {
        const affine *inverse = &saved->bind->inverses[i];
        bones[i] = id_or(tree, saved->bones[i], KEYFRAME_GONE_NODE);
        for (int j = 0; j < 4; j++)
            vector_to_floats(j < 3 ? inverse->axes[j] : inverse->origin, inverses[i][j]);
    }
    wire_skeleton skeleton = {WIRE_GIVEN({bones, count}), WIRE_GIVEN({inverses, count})};
    if (bones && inverses)
        keyframe_put(to, WIRE_NODE_UPDATE,
                     &(wire_node){WIRE_GIVEN(id), .skeleton = WIRE_GIVEN(&skeleton)});
    else
        keyframe_out_of_memory(to);
    free(bones);
    free(inverses);
}

static void save_deforming(keyframe_writer *to, const graph *tree, const node *saved, uint32_t id) {
    const node_extras *more = saved->more;
    size_t weights = more->morphs ? WIRE_MAX_MORPHS : 0;
    while (weights && more->morphs->own[weights - 1] == 0) weights--;
    if (weights)
        keyframe_put(
            to, WIRE_RESTORE_MORPHS,
            &(wire_restore_morphs){WIRE_GIVEN(id), WIRE_GIVEN({more->morphs->own, weights})});
    if (rig_bone_count(more->deformer)) save_skeleton(to, tree, more->deformer, id);
    if (more->refuses_clips)
        keyframe_put(to, WIRE_NODE_UPDATE,
                     &(wire_node){WIRE_GIVEN(id), .animated = WIRE_GIVEN(false)});
}

static void save_joint(keyframe_writer *to, const graph *tree, uint32_t place) {
    const joint *saved = graph_node(tree, place)->more->hinge;
    uint32_t id = keyframe_node_id(place);
    bool follows = joint_leader(tree, saved);
    wire_joint fields = joint_fields(saved);
    fields.mimics = (wire_id_slot){follows, .value = keyframe_node_id(saved->leader.place)};
    fields.multiplier = (wire_real_slot){follows, .value = saved->multiplier};
    fields.offset = (wire_real_slot){follows, .value = saved->offset};
    keyframe_put(to, WIRE_NODE_UPDATE, &(wire_node){WIRE_GIVEN(id), .joint = WIRE_GIVEN(&fields)});
    if (!follows)
        keyframe_put(to, WIRE_JOINTS_UPDATE,
                     &(wire_joints){WIRE_GIVEN({&saved->value, 1}), .ids = WIRE_GIVEN({&id, 1})});
}

static bool save_extras(keyframe_writer *to, const graph *tree, sort_pairs *joints,
                        sort_pairs *scratch) {
    joints->count = 0;
    for (uint32_t place = 1; place < tree->nodes.count; place++) {
        const node *saved = graph_node(tree, place);
        if (!saved->more) continue;
        save_deforming(to, tree, saved, keyframe_node_id(place));
        const joint *hinge = saved->more->hinge;
        /* Leaders come first, in the order that numbers a prefab's. */
        if (hinge && !array_push(joints, (sort_pair){joint_leader(tree, hinge) ? UINT32_MAX
                                                                               : hinge->sequence,
                                                     place}))
            return false;
    }
    if (!sort_by_key(joints, scratch)) return false;
    array_each(each, joints) save_joint(to, tree, each->value);
    return true;
}

static bool save_nodes(keyframe_writer *to, const graph *tree, sort_pairs *by_age,
                       sort_pairs *scratch, node_columns *rows) {
    for (uint32_t place = 1; place < tree->nodes.count; place++)
        if (graph_node(tree, place)->flags & NODE_ALIVE &&
            !array_push(by_age, (sort_pair){graph_node(tree, place)->order, place}))
            return false;
    if (!sort_by_key(by_age, scratch)) return false;
    create_all(to, tree, by_age, rows);
    for (size_t first = 0; first < by_age->count; first += RUN_ROWS)
        place_run(to, tree, by_age->items + first, MIN(RUN_ROWS, by_age->count - first), rows);
    return save_extras(to, tree, by_age, scratch);
}

void keyframe_nodes(keyframe_writer *to, const graph *tree) {
    sort_pairs by_age = {0}, scratch = {0};
    node_columns *rows = calloc(1, sizeof *rows);
    if (!rows || !save_nodes(to, tree, &by_age, &scratch, rows)) keyframe_out_of_memory(to);
    if (rows) array_deinit(&rows->names);
    free(rows);
    array_deinit(&by_age);
    array_deinit(&scratch);
}

/* ---- Copies and clips ---- */

static void save_copy(keyframe_writer *to, const graph *tree, const prefab_copy *saved,
                      uint32_t id) {
    uint32_t source = keyframe_resource(to, KIND_PREFAB, saved->source);
    size_t count = saved->source->home.nodes.alive;
    uint32_t *parts = calloc(count + 1, sizeof *parts);
    if (!parts) keyframe_out_of_memory(to);
    for (size_t i = 0; parts && i < count; i++) parts[i] = id_or(tree, saved->parts[i + 1], 0);
    if (parts)
        keyframe_put(
            to, WIRE_RESTORE_COPY,
            &(wire_restore_copy){WIRE_GIVEN(id), WIRE_GIVEN(source), WIRE_GIVEN({parts, count})});
    free(parts);
}

static void save_playback(keyframe_writer *to, const node *holder, const playback *run,
                          uint32_t id) {
    wire_animation playing = {WIRE_GIVEN(id),
                              WIRE_GIVEN(run->layer),
                              .time = WIRE_GIVEN(run->time),
                              .speed = WIRE_GIVEN(run->speed),
                              .loop = WIRE_GIVEN(run->loop),
                              .weight = WIRE_GIVEN(run->weight),
                              .fade = WIRE_GIVEN(run->fade)};
    const prefab_copy *copy = run->from_copy ? holder->more->copy : NULL;
    playing.index.given = copy;
    while (copy && copy->source->clips.items[playing.index.value] != run->what)
        playing.index.value++;
    if (run->what && !run->from_copy)
        playing.clip =
            (wire_reference_slot)WIRE_GIVEN({.id = keyframe_resource(to, KIND_CLIP, run->what)});
    playing.began = (wire_real_slot)WIRE_GIVEN(run->began);
    playing.since = (wire_real_slot)WIRE_GIVEN(run->since);
    keyframe_put(to, WIRE_RESTORE_PLAYBACK, &playing);
}

void keyframe_motion(keyframe_writer *to, const graph *tree) {
    for (uint32_t place = 1; place < tree->nodes.count; place++) {
        const node *saved = graph_node(tree, place);
        if (!saved->more) continue;
        if (saved->more->copy) save_copy(to, tree, saved->more->copy, keyframe_node_id(place));
        if (!saved->more->plays) continue;
        array_each(run, &saved->more->plays->playbacks)
            save_playback(to, saved, run, keyframe_node_id(place));
    }
}
