#include "server/scene/lights.h"

#include "server/scene/nodes.h"
#include "server/scene/resolve.h"
#include "server/scene/world.h"

#include <string.h>

_Static_assert((int)WIRE_MAX_LIGHTS == (int)GPU_MAX_LIGHTS, "every light is drawn");

/* A `fresh` light takes the defaults of the fields that are absent. */
static bool edit_light(light *lamp, const wire_light *args, bool fresh, uint32_t longest_side,
                       wire_error *error) {
#define EDIT(name)                                                                                 \
    if (fresh || args->name.given) lamp->name = (__typeof__(lamp->name))args->name.value
    EDIT(intensity);
    EDIT(range);
    EDIT(inner_degrees);
    EDIT(outer_degrees);
    EDIT(shadows);
    EDIT(shadow_distance);
    EDIT(shadow_softness);
    EDIT(shadow_resolution);
#undef EDIT
    if (fresh) lamp->kind = args->kind.value;
    if (fresh || args->color.given) memcpy(lamp->color, args->color.value, sizeof lamp->color);
    if (fresh || args->direction.given) lamp->direction = vector_from(args->direction.value);

    if (!(vector_length(lamp->direction) > 0))
        return wire_fail(error, WIRE_BAD_ARGUMENT, "direction is zero; it must have a length");
    if (lamp->inner_degrees > lamp->outer_degrees)
        return wire_fail(error, WIRE_BAD_ARGUMENT,
                         "inner_degrees is %g; it must not be above outer_degrees, %g",
                         lamp->inner_degrees, lamp->outer_degrees);
    return wire_within_limit("shadow_resolution", args->shadow_resolution.value,
                             MIN(longest_side, 8192), error);
}

static bool has_room_for(graph *tree, const light *lamp, wire_error *error) {
    uint64_t ambient = lamp->kind == WIRE_LIGHT_AMBIENT;
    array_each(place, &tree->lights)
        ambient += graph_ties(tree, *place)->lamp->kind == WIRE_LIGHT_AMBIENT;
    uint64_t others = tree->lights.count + 1 - ambient;
    return wire_within_limit("the world's count of lights", others, WIRE_MAX_LIGHTS, error) &&
           wire_within_limit("the world's count of ambient lights", ambient,
                             WIRE_MAX_AMBIENT_LIGHTS, error) &&
           (array_reserve(&tree->lights, tree->lights.count + 1) || wire_out_of_memory(error));
}

/* Makes a light if `place` is 0. */
static bool store_light(edit *change, uint32_t place, const wire_light *args) {
    graph *tree = edit_graph(change);
    wire_error *error = &change->error;
    bool fresh = !place;
    light *kept = graph_ties(tree, place)->lamp, lamp = fresh ? (light){0} : *kept;
    if (!edit_light(&lamp, args, fresh, change->renderer->max_texture_side, error) ||
        (fresh && !has_room_for(tree, &lamp, error)))
        return false;
    if (fresh) kept = malloc(sizeof *kept);
    if (!kept) return wire_out_of_memory(error);
    node_links links;
    if (!node_links_prepare(change, place, &args->name, &args->parent, &links)) {
        if (fresh) free(kept);
        return false;
    }

    place = node_links_set(change, place, &links, args->id.value, KIND_LIGHT);
    if (fresh) tree->lights.items[tree->lights.count++] = place;
    node *stored = graph_node(tree, place);
    *kept = lamp;
    graph_ties(tree, place)->lamp = kept;
    if (args->position.given) stored->local.position = vector_from(args->position.value);
    if (args->visible.given) node_set_flag(stored, NODE_VISIBLE, args->visible.value);
    return true;
}

bool light_create(edit *change, const wire_light *args) {
    return ids_claim(change->objects, args->id.value, &change->error) &&
           store_light(change, 0, args);
}

bool light_update(edit *change, const wire_light *args) {
    uint32_t place;
    return ids_find_index(change->objects, "id", args->id.value, KIND_LIGHT, &place,
                          &change->error) &&
           store_light(change, place, args);
}

/* ---- For a picture ---- */

vector light_direction(const graph *tree, const node *of) {
    affine to_world = graph_world_transform(tree, of);
    vector direction = affine_direction(&to_world, ties_of(tree, of)->lamp->direction);
    return vector_length(direction) > 0 ? vector_unit(direction) : direction;
}

static float radiance_of(const light *lamp, int channel) {
    double stored = lamp->color[channel];
    return (float)(lamp->intensity *
                   (stored <= 0.04045 ? stored / 12.92 : pow((stored + 0.055) / 1.055, 2.4)));
}

static void add_light(gpu_lighting *to, const graph *tree, const node *holder,
                      const viewpoint *from) {
    static const gpu_light_kind KINDS[] = {[WIRE_LIGHT_DIRECTIONAL] = GPU_DIRECTIONAL,
                                           [WIRE_LIGHT_POINT] = GPU_POINT,
                                           [WIRE_LIGHT_SPOT] = GPU_SPOT};
    const light *lamp = ties_of(tree, holder)->lamp;
    if (lamp->kind == WIRE_LIGHT_AMBIENT) {
        for (int i = 0; i < 3; i++) to->ambient[i] += radiance_of(lamp, i);
        return;
    }
    vector at = graph_view_transform(tree, holder, from).origin;
    vector way = affine_direction(&from->to_view, light_direction(tree, holder));
    float outer = (float)cos(lamp->outer_degrees * M_PI / 180);
    to->lights[to->light_count++] = (gpu_light){
        .kind = KINDS[lamp->kind],
        .position = {(float)at.x, (float)at.y, (float)at.z},
        .direction = {(float)way.x, (float)way.y, (float)way.z},
        .radiance = {radiance_of(lamp, 0), radiance_of(lamp, 1), radiance_of(lamp, 2)},
        .inverse_range = (float)(1 / lamp->range),
        .inner_cosine = fmaxf((float)cos(lamp->inner_degrees * M_PI / 180), outer + 1e-6f),
        .outer_cosine = outer,
    };
}

const node *lights_gather(const graph *tree, const viewpoint *from, gpu_lighting *out) {
    if (!tree->lights.count) {
        *out = (gpu_lighting){.headlight = true,
                              .ambient = {0.25f, 0.25f, 0.25f},
                              .light_count = 1,
                              .lights = {{GPU_DIRECTIONAL, .direction = {0, 0, -1},
                                          .radiance = {0.75f, 0.75f, 0.75f}}}};
        return NULL;
    }
    *out = (gpu_lighting){0};
    const node *sun = NULL;
    array_each(place, &tree->lights) {
        const node *holder = graph_node(tree, *place);
        const light *lamp = graph_ties(tree, *place)->lamp;
        if (!sun && holder->flags & NODE_SHOWN && lamp->kind == WIRE_LIGHT_DIRECTIONAL &&
            lamp->shadows)
            add_light(out, tree, sun = holder, from);
    }
    array_each(place, &tree->lights) {
        const node *holder = graph_node(tree, *place);
        if (holder != sun && holder->flags & NODE_SHOWN) add_light(out, tree, holder, from);
    }
    return sun;
}
