#include "server/scene/compare.h"

#include "protocol/text.h"
#include "server/scene/camera.h"
#include "server/scene/compare_matching.h"
#include "server/scene/compare_values.h"
#include "server/scene/lights.h"
#include "server/scene/player.h"
#include "server/scene/rig.h"
#include "server/scene/world.h"

typedef struct {
    char *name;
    matching pairs;
} matched_world;

struct comparer {
    scene *scenes[2];
    comparison by;
    ARRAY(matched_world) worlds; /* those that have nodes */
    graph empty;
};

/* Two graphs whose nodes all have partners. */
typedef struct {
    const graph *first, *second;
    const matching *pairs;
} twins;

/* ---- Nodes ---- */

static bool same_calibration(comparison *by, const imaging *a, const imaging *b) {
    return SAME_REAL(fx) && SAME_REAL(fy) && same_real(by, "cx", a->cx - 0.5, b->cx - 0.5) &&
           same_real(by, "cy", a->cy - 0.5, b->cy - 0.5) &&
           same_reals(by, "distortion", a->distortion, b->distortion, DISTORTION_TERMS) &&
           SAME_COUNT(width) && SAME_COUNT(height);
}

static bool same_camera(comparison *by, const camera *a, const camera *b) {
    static const char *const KINDS[] = {"perspective", "orthographic", "calibrated"};
    return SAME_CHOICE(kind, KINDS) && SAME_CHOICE(axes, wire_axes_names) &&
           (a->kind != LENS_PERSPECTIVE || SAME_REAL(fov_y_degrees)) &&
           (a->kind != LENS_ORTHOGRAPHIC || SAME_REAL(ortho_height)) &&
           (a->kind != LENS_CALIBRATED || same_calibration(by, &a->calibration, &b->calibration) ||
            differ_within(by, "intrinsics")) &&
           SAME_REAL(near) && SAME_REAL(far) && SAME_COUNT(layers);
}

static bool same_light(comparison *by, const light *a, const light *b) {
    return SAME_CHOICE(kind, wire_light_kind_names) &&
           same_direction(by, "direction", a->direction, b->direction) &&
           same_reals(by, "color", a->color, b->color, 3) && SAME_REAL(intensity) &&
           SAME_REAL(range) && SAME_REAL(inner_degrees) && SAME_REAL(outer_degrees) &&
           SAME_FLAG(shadows) && SAME_REAL(shadow_distance) && SAME_REAL(shadow_softness) &&
           SAME_COUNT(shadow_resolution);
}

static bool same_color(comparison *by, const uint16_t *a, const uint16_t *b) {
    if (!memcmp(a, b, 4 * sizeof *a)) return true;
    double colors[2][4];
    for (int i = 0; i < 4; i++)
        colors[0][i] = a[i] / (double)UINT16_MAX, colors[1][i] = b[i] / (double)UINT16_MAX;
    return same_reals(by, "color", colors[0], colors[1], 4);
}

/* A label that was not given is an id, or follows from one that is compared. */
static bool same_label(comparison *by, const node *a, const node *b) {
    return same_presence(by, "label", a->flags & NODE_LABELLED, b->flags & NODE_LABELLED) &&
           (!(a->flags & NODE_LABELLED) || SAME_COUNT(label)) &&
           same_count(by, "part_label", a->flags & NODE_LABEL_ADDED ? a->more->label_step : 0,
                      b->flags & NODE_LABEL_ADDED ? b->more->label_step : 0);
}

static uint32_t layers_of(const graph *tree, const node *of) {
    while (!(of->flags & NODE_LAYERED) && of != graph_node(tree, GRAPH_ROOT))
        of = graph_node(tree, of->parent);
    return of->layers;
}

static bool same_layers(comparison *by, const twins *in, const node *a, const node *b) {
    return !((a->flags | b->flags) & NODE_LAYERED) ||
           same_count(by, "layers", layers_of(in->first, a), layers_of(in->second, b));
}

static bool same_morphs(comparison *by, const node *a, const node *b) {
    static const morph_weights NONE;
    const morph_weights *first = a->more && a->more->morphs ? a->more->morphs : &NONE,
                        *second = b->more && b->more->morphs ? b->more->morphs : &NONE;
    for (size_t i = 0; first != second && i < WIRE_MAX_MORPHS; i++)
        if (!is_close(by, first->now[i], second->now[i]) &&
            !same_real(by, "weight", first->now[i], second->now[i]))
            return differ_within(by, "morphs[%zu]", i);
    return true;
}

static bool same_bone(comparison *by, const twins *in, node_ref a, node_ref b) {
    bool present = graph_follow(in->first, a);
    if (!same_presence(by, "node", present, graph_follow(in->second, b))) return false;
    if (!present || in->pairs->items[a.place].place == b.place) return true;
    char paths[2][sizeof by->found->values[0]];
    node_write_path(in->first, a.place, paths[0], sizeof paths[0]);
    node_write_path(in->second, b.place, paths[1], sizeof paths[1]);
    return differ(by, "node", paths[0], paths[1]);
}

static bool same_skeleton(comparison *by, const twins *in, const rig *a, const rig *b) {
    uint32_t count = rig_bone_count(a);
    if (!same_count(by, "skeleton.bones", count, rig_bone_count(b))) return false;
    for (uint32_t i = 0; i < count; i++)
        if (!same_bone(by, in, a->bones[i], b->bones[i]) ||
            !same_affine(by, "inverse_bind", &a->bind->inverses[i], &b->bind->inverses[i]))
            return differ_within(by, "skeleton.bones[%u]", i);
    return true;
}

static bool same_node(comparison *by, const twins *in, const node *a, const node *b) {
    const node_ties *ours = ties_of(in->first, a), *theirs = ties_of(in->second, b);
    return same_flag(by, "lost_its_parent", a->flags & NODE_ORPHANED, b->flags & NODE_ORPHANED) &&
           same_real(by, "clock", ours->owner->clock, theirs->owner->clock) &&
           same_pose(by, &a->local, &b->local) &&
           same_flag(by, "visible", a->flags & NODE_VISIBLE, b->flags & NODE_VISIBLE) &&
           same_color(by, a->color, b->color) && same_label(by, a, b) &&
           same_layers(by, in, a, b) && same_look(by, a->look, b->look) &&
           (!ours->lens || same_camera(by, ours->lens, theirs->lens)) &&
           (!ours->lamp || same_light(by, ours->lamp, theirs->lamp)) &&
           ((!a->more && !b->more) ||
            (same_morphs(by, a, b) && same_skeleton(by, in, node_rig(a), node_rig(b))));
}

static scene_verdict blame(scene_difference *found, const graph *tree, uint32_t place) {
    wire_text_copy(found->client, sizeof found->client,
                   wire_text(graph_ties(tree, place)->owner->name));
    node_write_path(tree, place, found->object, sizeof found->object);
    return SCENES_DIFFER;
}

static void write_parent(const graph *tree, uint32_t place, char *text, size_t size) {
    uint32_t parent = graph_node(tree, place)->parent;
    node_write_path(tree, parent, text, size);
    if (!parent) wire_text_copy(text, size, wire_text("(none)"));
}

/* If each graph has just one node of its name, it has moved. */
static scene_verdict blame_lone(comparison *by, const graph *first, const graph *second,
                                lone_node lone) {
    const graph *home = lone.side ? second : first;
    uint32_t a = node_find_namesake(first, home, lone.place),
             b = node_find_namesake(second, home, lone.place);
    char parents[2][sizeof by->found->values[0]];
    write_parent(first, a, parents[0], sizeof parents[0]);
    write_parent(second, b, parents[1], sizeof parents[1]);
    if (!a || !b || same_text(by, "parent", parents[0], parents[1]))
        same_presence(by, "node", !lone.side, lone.side);
    return blame(by->found, home, lone.place);
}

static scene_verdict compare_nodes(comparison *by, matching *pairs, graph *first, graph *second) {
    lone_node lone;
    if (!matching_update(pairs, first, second, &lone)) return SCENES_OUT_OF_MEMORY;
    if (lone.place) return blame_lone(by, first, second, lone);
    players_advance(first);
    players_advance(second);
    const twins in = {first, second, pairs};
    for (uint32_t place = 1; place < first->nodes.count; place++) {
        const node *each = graph_node(first, place);
        if (each->flags & NODE_ALIVE &&
            !same_node(by, &in, each, graph_node(second, pairs->items[place].place)))
            return blame(by->found, first, place);
    }
    return SCENES_AGREE;
}

/* ---- Worlds ---- */

static bool same_wind(comparison *by, const wind *a, const wind *b) {
    return SAME_REAL(strength) &&
           (a->strength == 0 ||
            (same_direction(by, "direction", a->direction, b->direction) && SAME_REAL(frequency)));
}

static matched_world *obtain_matching(comparer *with, const char *name) {
    array_each(each, &with->worlds)
        if (!strcmp(each->name, name)) return each;
    char *copied = wire_text_duplicate(wire_text(name));
    if (copied && array_push(&with->worlds, (matched_world){.name = copied}))
        return &array_last(&with->worlds);
    free(copied);
    return NULL;
}

static void forget_matching(comparer *with, matched_world *doomed) {
    free(doomed->name);
    array_deinit(&doomed->pairs);
    *doomed = array_last(&with->worlds);
    with->worlds.count--;
}

scene_verdict comparer_run(comparer *with, const char *world_name, scene_difference *first_found) {
    comparison *by = &with->by;
    by->run++;
    by->found = first_found;
    *first_found->client = *first_found->object = '\0';
    world *a = world_find(with->scenes[0], wire_text(world_name)),
          *b = world_find(with->scenes[1], wire_text(world_name));
    graph *first = a && a->clients.count ? &a->nodes : &with->empty,
          *second = b && b->clients.count ? &b->nodes : &with->empty;

    matched_world *matched = obtain_matching(with, world_name);
    if (!matched) return SCENES_OUT_OF_MEMORY;
    scene_verdict verdict = compare_nodes(by, &matched->pairs, first, second);
    if (!first->alive) forget_matching(with, matched);
    if (verdict == SCENES_AGREE &&
        !((same_wind(by, &first->air, &second->air) || differ_within(by, "wind")) &&
          (!a || !b || SAME_REAL(time))))
        verdict = SCENES_DIFFER;
    /* It may hold the very pair that differed. */
    if (verdict == SCENES_DIFFER) id_map_deinit(&by->close_contents);
    return verdict;
}

comparer *comparer_create(scene *first, scene *second, double tolerance) {
    comparer *made = calloc(1, sizeof *made);
    if (!made) return NULL;
    made->scenes[0] = first;
    made->scenes[1] = second;
    made->by.tolerance = tolerance;
    if (graph_ready(&made->empty)) return made;
    comparer_destroy(made);
    return NULL;
}

void comparer_destroy(comparer *doomed) {
    if (!doomed) return;
    while (doomed->worlds.count) forget_matching(doomed, &array_last(&doomed->worlds));
    array_deinit(&doomed->worlds);
    id_map_deinit(&doomed->by.close_contents);
    graph_deinit(&doomed->empty);
    free(doomed);
}
