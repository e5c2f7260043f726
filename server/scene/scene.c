/* Making and ending the scene as a whole. */
#include "server/scene/scene.h"

#include "server/scene/exposure.h"
#include "server/scene/world.h"

scene *scene_create(gpu_renderer *renderer, const server_limits *limits, bool allows_shaders) {
    scene *all = calloc(1, sizeof *all);
    bool decodes = all && wire_decoder_init(&all->decoder);
    if (decodes && wire_decoder_init(&all->recipe_decoder)) {
        all->renderer = renderer;
        all->limits = limits_fit_device(*limits, renderer);
        all->funds.commons = (account){.references = 1, .all = all};
        all->allows_shaders = allows_shaders;
        return all;
    }
    if (decodes) wire_decoder_deinit(&all->decoder);
    free(all);
    return NULL;
}

const server_limits *scene_limits(const scene *all) {
    return &all->limits;
}

void scene_number_by_source(scene *all) {
    all->numbers_by_source = true;
}

static void free_working_memory(scene *all) {
    array_deinit(&all->removed);
    array_deinit(&all->accepted);
    geometry_edits_deinit(&all->geometry);
    array_deinit(&all->indices);
    culler_deinit(&all->sight);
    for (size_t i = 0; i < GPU_MOST_VIEWS && all->builders[i]; i++) {
        draw_builder_deinit(all->builders[i], all->renderer);
        free(all->builders[i]);
        all->builders[i] = NULL;
    }
    array_deinit(&all->hidden);
    guides_deinit(&all->guides, all->renderer);
    gpu_sifter_deinit(&all->sifter, all->renderer);
    shadow_builder_deinit(&all->shadows, all->renderer);
    exposure_free_spares(all);
    query_memory_deinit(&all->answers);
}

void scene_trim(scene *all) {
    free_working_memory(all);
    array_each(home, &all->worlds)
        array_each(member, &(*home)->clients) ids_trim(&(*member)->objects);
    all->renderer->trim(all->renderer);
}

void scene_destroy(scene *all) {
    if (!all) return;
    scene_end_recording(all, &(wire_error){0});
    array_each(each, &all->worlds) world_destroy(*each);
    array_deinit(&all->worlds);
    array_deinit(&all->resumable);
    history_deinit(&all->past);
    overview_deinit(&all->overview);
    refusals_deinit(&all->refused);
    contents_deinit(&all->stored);
    hash_set_deinit(&all->materials);
    palettes_deinit(&all->colors, all->renderer);
    wire_decoder_deinit(&all->decoder);
    wire_decoder_deinit(&all->recipe_decoder);
    wire_writer_deinit(&all->spare_recipe);
    warp_cache_deinit(&all->warps);
    free_working_memory(all);
    free(all);
}
