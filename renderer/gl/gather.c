#include "renderer/gl/gather.h"

#include "renderer/gl/uniforms.h"

#include <math.h>
#include <string.h>

enum { BLOCK_OBJECTS = 256, BLOCK_BYTES = 40, CHOSEN_HEADER_BYTES = 56, CHOSEN_BYTES = 8 };

/* These two are laid out as in the shaders. */
typedef struct {
    uint32_t span_count, block_count, primitives, index_size;
    uint32_t first, count;
    int32_t base_vertex;
    uint32_t is_strip, is_fan, tallies, drops_specks, casts_shadows;
    uint32_t least_computed, first_layer, layer_count, padding;
} gather_block;

typedef struct {
    float center[3], radius;
    float detail_center[3], margin;
    float detail_half_size[3], pixel_margin;
    float eye[3], detail_scale;
    float least, most, max_distance;
    uint32_t last_lot;
    uint32_t culls, has_levels, by_pixels, is_flat;
    uint32_t keeps_none, counts_dropped, padding[2];
} selection_block;

gpu_variant gl_gathered_variant(const gl_gather *gather, gpu_variant variant) {
    variant.features &= ~gpu_bit(INSTANCE_VISIBLE); /* none that is hidden gets chosen */
    variant.features |= gpu_bit(PULLS_OBJECTS) | gpu_with(MANY_VIEWS, gather->count > 1);
    return variant;
}

bool gl_can_gather(const gl_drawer *drawer, const gl_gather *gather, gpu_features features) {
    gpu_variant variant = gl_gathered_variant(gather, gather->parts->variant);
    variant.features |= features;
    gl_storage_needs needs = gl_inputs_needs(&gather->parts->draw, &variant);
    /* The list, the tables of many views, and the compute rasteriser's two. */
    needs.blocks += 1 + (gather->count > 1 ? 2 : 0) + (gpu_has(features, PULLS_VERTICES) ? 2 : 0);
    return needs.blocks <= GL_LEAST_STORAGE_BLOCKS &&
           needs.largest <= drawer->resources.largest_store;
}

/* ---- What the parts say ---- */

void gl_gatherer_begin_frame(gl_gatherer *gatherer, size_t view_count) {
    gatherer->tally_count = view_count;
    gatherer->tallied = false;
}

static bool bind_table(gl_scratch *table, gl_store store, gl_drawer *drawer, gl_staged rows,
                       size_t size) {
    bool filled = gl_scratch_fill(table, &drawer->resources, rows, size);
    if (filled) gl_bind_store(store, table->name);
    return filled;
}

bool gl_gatherer_set_views(gl_gatherer *gatherer, gl_drawer *drawer, const gpu_pass *views,
                           size_t count) {
    typedef struct {
        gpu_view_block view;
        gpu_lighting_block lighting;
    } lit_view;
    gl_staged staged = gl_stage_room(&drawer->resources.staging, count * sizeof(lit_view));
    lit_view *rows = (lit_view *)staged.mapped;
    for (size_t i = 0; rows && i < count; i++)
        rows[i] = (lit_view){gl_view_block_of(&views[i]),
                             gpu_lighting_block_of(&views[i].list->lighting)};
    return bind_table(&gatherer->views, GL_STORE_VIEWS, drawer, staged, count * sizeof *rows);
}

/* A table has a row for each view, up to the last that has a part. */
static size_t row_count(const gl_gather *gather) {
    return gather->parts[gather->count - 1].pass->layer + 1;
}

static bool bind_draws(gl_gatherer *gatherer, gl_drawer *drawer, const gl_gather *gather) {
    size_t size = row_count(gather) * sizeof(gpu_draw_block);
    gl_staged staged = gl_stage_room(&drawer->resources.staging, size);
    gpu_draw_block *rows = (gpu_draw_block *)staged.mapped;
    for (const gl_part *part = gather->parts; rows && part < gather->parts + gather->count; part++)
        rows[part->pass->layer] = gpu_draw_block_of(part->pass->list, &part->draw);
    return bind_table(&gatherer->draws, GL_STORE_DRAWS, drawer, staged, size);
}

static selection_block selection_block_of(const gl_part *part) {
    if (!part->draw.selection) return (selection_block){0};
    const gpu_selection *rule = &part->pass->list->selections.items[part->draw.selection - 1];
    const gpu_level *level = &rule->level;
    selection_block block = {
        .radius = rule->radius,
        .margin = rule->margin,
        .pixel_margin = rule->pixel_margin,
        .detail_scale = level->scale,
        .least = level->least,
        .most = isinf(level->most) ? -1 : level->most,
        .max_distance = fminf(level->max_distance, 3e38f),
        .last_lot = (uint32_t)(level->kept_lots - 1),
        .culls = rule->culls,
        .has_levels = rule->has_levels,
        .by_pixels = level->by_pixels,
        .is_flat = level->is_flat,
        .keeps_none = !level->kept_lots,
        .counts_dropped = level->counts_dropped,
    };
    memcpy(block.center, rule->center, sizeof block.center);
    memcpy(block.detail_center, level->center, sizeof block.detail_center);
    memcpy(block.detail_half_size, level->half_size, sizeof block.detail_half_size);
    memcpy(block.eye, level->eye, sizeof block.eye);
    return block;
}

static bool bind_selections(gl_gatherer *gatherer, gl_drawer *drawer, const gl_gather *gather) {
    size_t size = row_count(gather) * sizeof(selection_block);
    gl_staged staged = gl_stage_room(&drawer->resources.staging, size);
    selection_block *rows = (selection_block *)staged.mapped;
    for (const gl_part *part = gather->parts; rows && part < gather->parts + gather->count; part++)
        rows[part->pass->layer] = selection_block_of(part);
    return bind_table(&gatherer->selections, GL_STORE_SELECTIONS, drawer, staged, size);
}

static bool list_runs(gl_gatherer *gatherer, const gl_gather *gather) {
    for (const gl_part *part = gather->parts; part < gather->parts + gather->count; part++)
        for (uint32_t i = 0; i < part->draw.run_count; i++) {
            gpu_run run = part->pass->list->runs.items[part->draw.first_run + i];
            if (!array_push(&gatherer->spans,
                            (gl_span){part->pass->layer, run.first, run.count, 0}))
                return false;
        }
    return true;
}

/* Those of all the parts go end to end. */
static bool bind_placements(gl_gatherer *gatherer, gl_drawer *drawer, const gl_gather *gather) {
    uint32_t total = 0;
    for (const gl_part *part = gather->parts; part < gather->parts + gather->count; part++) {
        uint32_t count = part->draw.placement_count;
        if (!array_push(&gatherer->spans, (gl_span){part->pass->layer, total, count, 0}))
            return false;
        total += count;
    }
    gl_staged staged = gl_stage_room(&drawer->resources.staging, total * sizeof(gpu_placement));
    gpu_placement *rows = (gpu_placement *)staged.mapped;
    for (size_t i = 0; rows && i < gather->count; i++) {
        const gl_part *part = &gather->parts[i];
        memcpy(rows + gatherer->spans.items[i].first,
               part->pass->list->placements.items + part->draw.first_placement,
               part->draw.placement_count * sizeof *rows);
    }
    return bind_table(&gatherer->placements, GL_STORE_INPUTS + GL_INPUT_TRANSFORM, drawer, staged,
                      total * sizeof *rows);
}

static bool is_tallied(const gl_gather *gather) {
    return gather->tallies && gather->parts->draw.selection;
}

static bool bind_tallies(gl_gatherer *gatherer, gl_drawer *drawer, const gl_gather *gather) {
    if (!gl_scratch_reserve(&gatherer->tallies, &drawer->resources,
                            gatherer->tally_count * sizeof(gpu_tally)))
        return false;
    gl_bind_store(GL_STORE_TALLIES, gatherer->tallies.name);
    if (gatherer->tallied || !is_tallied(gather)) return true;
    glClearNamedBufferData(gatherer->tallies.name, GL_R32UI, GL_RED_INTEGER, GL_UNSIGNED_INT, NULL);
    return gatherer->tallied = true;
}

bool gl_gather_begin(gl_gatherer *gatherer, gl_drawer *drawer, const gl_gather *gather,
                     gpu_error *error) {
    gatherer->spans.count = gatherer->next_span = 0;
    bool listed = gather->parts->draw.instances
                      ? list_runs(gatherer, gather) && bind_selections(gatherer, drawer, gather)
                      : bind_placements(gatherer, drawer, gather);
    return (listed && (gather->count == 1 || bind_draws(gatherer, drawer, gather)) &&
            bind_tallies(gatherer, drawer, gather)) ||
           gpu_no_room_for_scene(error);
}

/* ---- The three steps ---- */

/* Moves up to `most` objects from the spans to the slice. False if memory ran out. */
static bool cut_slice(gl_gatherer *gatherer, uint32_t most, uint32_t *objects, uint32_t *blocks) {
    gatherer->slice.count = *objects = *blocks = 0;
    while (!gl_gather_done(gatherer) && *objects < most &&
           *blocks <= most / BLOCK_OBJECTS + 65536) {
        gl_span *rest = &gatherer->spans.items[gatherer->next_span];
        gl_span taken = {rest->view, rest->first, MIN(rest->count, most - *objects), *blocks};
        if (!array_push(&gatherer->slice, taken)) return false;
        *objects += taken.count;
        *blocks += (taken.count + BLOCK_OBJECTS - 1) / BLOCK_OBJECTS;
        rest->first += taken.count, rest->count -= taken.count;
        gatherer->next_span += !rest->count;
    }
    return true;
}

static bool bind_slice(gl_gatherer *gatherer, gl_drawer *drawer, const gl_gather *gather,
                       uint32_t objects, uint32_t blocks) {
    gl_resources *resources = &drawer->resources;
    const gl_part *lead = gather->parts;
    const gpu_geometry *geometry = lead->draw.geometry;
    gather_block block = {
        .span_count = (uint32_t)gatherer->slice.count,
        .block_count = blocks,
        .primitives = gpu_primitive_count(geometry),
        .index_size = geometry->indices ? geometry->index_size : 0,
        .first = geometry->first,
        .count = geometry->count,
        .base_vertex = geometry->base_vertex,
        .is_strip = geometry->primitive == GPU_TRIANGLE_STRIP,
        .is_fan = geometry->primitive == GPU_TRIANGLE_FAN,
        .tallies = is_tallied(gather),
        .drops_specks = gpu_has(lead->variant.features, FILLED) && !lead->pass->multisampled,
        .casts_shadows = lead->pass->casts_shadows,
        .least_computed = gather->least_computed,
        .first_layer = lead->pass->layer,
        .layer_count = gl_layer_count(gather),
    };
    gl_bind_block(resources, GL_BLOCK_GATHER, &block, sizeof block);
    size_t size = gatherer->slice.count * sizeof(gl_span);
    if (!bind_table(&gatherer->span_table, GL_STORE_SPANS, drawer,
                    gl_stage(&resources->staging, gatherer->slice.items, size), size) ||
        !gl_scratch_reserve(&gatherer->blocks, resources, (size_t)blocks * BLOCK_BYTES) ||
        !gl_scratch_reserve(&gatherer->chosen, resources,
                            CHOSEN_HEADER_BYTES + (size_t)objects * CHOSEN_BYTES))
        return false;
    gl_bind_store(GL_STORE_BLOCKS, gatherer->blocks.name);
    gl_bind_store(GL_STORE_CHOSEN, gatherer->chosen.name);
    return true;
}

static gpu_variant choosing_variant(const gl_gather *gather) {
    const gpu_features placing = gpu_bit(INSTANCE_SET) | gpu_bit(INSTANCE_POSITION) |
                                 gpu_bit(INSTANCE_ROTATION) | gpu_bit(INSTANCE_SCALE) |
                                 gpu_bit(INSTANCE_MATRIX) | gpu_bit(INSTANCE_VISIBLE);
    return (gpu_variant){.features = (gather->parts->variant.features & placing) |
                                     gpu_bit(CHOOSING) | gpu_bit(PULLS_OBJECTS) |
                                     gpu_with(MANY_VIEWS, gather->count > 1) |
                                     gpu_with(FACES, gpu_has_faces(gather->parts->draw.geometry))};
}

bool gl_gather_next(gl_gatherer *gatherer, gl_drawer *drawer, const gl_gather *gather,
                    uint32_t most, uint32_t *objects, gpu_error *error) {
    most = (uint32_t)MIN(most, drawer->resources.largest_store / 2 / CHOSEN_BYTES);
    uint32_t blocks;
    if (!cut_slice(gatherer, most, objects, &blocks) ||
        !bind_slice(gatherer, drawer, gather, *objects, blocks))
        return gpu_no_room_for_scene(error);

    gpu_variant choosing = choosing_variant(gather);
    if (!gl_drawer_bind(drawer, gather->parts, &choosing, error)) return false;
    gl_dispatch(blocks);
    return gl_drawer_run_step(drawer, gpu_bit(COUNTING), 1, error) &&
           gl_drawer_run_step(drawer, gpu_bit(LISTING), blocks, error);
}

bool gl_draw_listed(const gl_gatherer *gatherer, gl_drawer *drawer, const gl_gather *gather,
                    gpu_error *error) {
    const gl_part *lead = gather->parts;
    gpu_variant variant = gl_gathered_variant(gather, lead->variant);
    if (!gl_drawer_bind(drawer, lead, &variant, error)) return false;
    gl_raster_set(&drawer->bound.raster, lead->pass, &lead->draw);
    gl_issue_indirect(lead->draw.geometry, gatherer->chosen.name, GL_DRAW_COMMAND_OFFSET, 1);
    gl_scratch_barrier();
    return true;
}

bool gl_draw_indirectly(gl_gatherer *gatherer, gl_drawer *drawer, gl_gather gather,
                        gpu_error *error) {
    gather.least_computed = UINT32_MAX;
    if (!gl_gather_begin(gatherer, drawer, &gather, error)) return false;
    drawer->draw_calls++;
    for (uint32_t objects; !gl_gather_done(gatherer);)
        if (!gl_gather_next(gatherer, drawer, &gather, UINT32_MAX, &objects, error) ||
            !gl_draw_listed(gatherer, drawer, &gather, error))
            return false;
    return true;
}

void gl_gatherer_trim(gl_gatherer *gatherer) {
    gl_scratch *all[] = {&gatherer->views,      &gatherer->draws,      &gatherer->selections,
                         &gatherer->placements, &gatherer->span_table, &gatherer->blocks,
                         &gatherer->chosen,     &gatherer->tallies};
    for (size_t i = 0; i < COUNT_OF(all); i++) gl_scratch_trim(all[i]);
    array_deinit(&gatherer->spans);
    array_deinit(&gatherer->slice);
}
