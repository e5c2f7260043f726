#include "server/scene/listing.h"

#include "server/scene/lights.h"
#include "server/scene/world.h"

/* Below this a set is culled sooner here than the renderer's own steps can start. */
enum { LEAST_LEFT_TO_RENDERER = 4096 };

/* A wireframe hides nothing, and finding what is hidden costs more than drawing a small view. */
static wire_culling culling_for(const listing *wanted) {
    const wire_render *fields = wanted->fields;
    bool futile = guides_want(fields->aids.value, WIRE_GUIDE_WIREFRAME) ||
                  (wanted->shares_pass && !wire_has(fields->culling));
    return futile && fields->culling.value == WIRE_CULLING_OCCLUSION ? WIRE_CULLING_FRUSTUM
                                                                     : fields->culling.value;
}

static void leave_sets(const listing *wanted) {
    const gpu_renderer *renderer = wanted->client->all->renderer;
    bool always = wanted->shares_pass || renderer->path != GPU_PATH_AUTO;
    wanted->from->least_left = always ? 1 : LEAST_LEFT_TO_RENDERER;
    wanted->from->most_left = wanted->culls_here ? 0 : renderer->most_selected;
}

static bool add_draws(const listing *wanted, draw_builder *builder, wire_stats *stats) {
    const graph *tree = &wanted->client->home->nodes;
    culler *sight = &wanted->client->all->sight;
    if (!culler_run(sight, tree, wanted->from, culling_for(wanted)) ||
        !draw_builder_run(builder, tree, sight, wanted->from, stats))
        return false;
    stats->objects_culled.value = tree->objects - stats->objects_drawn.value;
    stats->objects_thinned.value = sight->thinned;
    /* A hidden branch of a tree is counted as if it were full. */
    stats->objects_occluded.value =
        MIN(sight->occluded, stats->objects_culled.value - sight->thinned);
    return true;
}

bool listing_has_shadows(const scene_client *client, const gpu_view *view) {
    const graph *tree = &client->home->nodes;
    array_each(place, &tree->lights)
        if (graph_ties(tree, *place)->lamp->shadows)
            return gpu_wants(view->planes, GPU_PLANE_COLOR);
    return false;
}

static bool add_lights(const listing *wanted, gpu_lighting *lighting) {
    scene *all = wanted->client->all;
    graph *tree = &wanted->client->home->nodes;
    const node *sun = lights_gather(tree, wanted->from, lighting);
    return !sun || !gpu_wants(wanted->view->planes, GPU_PLANE_COLOR) ||
           guides_want(wanted->fields->aids.value, WIRE_GUIDE_WIREFRAME) ||
           shadows_build(&all->shadows, &all->sight, tree, sun, wanted->from, culling_for(wanted),
                         lighting);
}

/* Each is allocated apart, since its list points into it. */
static draw_builder *builder_in(scene *all, size_t slot) {
    if (!all->builders[slot]) all->builders[slot] = calloc(1, sizeof **all->builders);
    return all->builders[slot];
}

gpu_draw_list *listing_make(const listing *wanted, size_t slot, wire_stats *stats) {
    scene *all = wanted->client->all;
    world *home = wanted->client->home;
    const wire_aids *aids = wanted->fields->aids.value;
    draw_builder *builder = builder_in(all, slot);
    if (!builder) return NULL;
    builder->list.view = *wanted->view;
    leave_sets(wanted);
    bool listed = hiding_begin(&all->hidden, home, aids) && add_draws(wanted, builder, stats) &&
                  guides_add(&all->guides, aids, home, &all->sight, wanted->from, &builder->list) &&
                  add_lights(wanted, &builder->list.lighting);
    hiding_end(&all->hidden, home);
    return listed ? &builder->list : NULL;
}

void listing_spare_software(scene *all, gpu_draw_list *list) {
    if (all->renderer->path == GPU_PATH_AUTO) gpu_sift_clouds(&all->sifter, list);
}
