#include "renderer/gl/compute.h"

#include "renderer/gl/uniforms.h"

#include <math.h>

enum { MOST_SAMPLES = 8, SAMPLE_BYTES = 8, LARGE_HEADER_BYTES = 24, MOST_LARGE = 4 << 20 };

/* A primitive's number has 32 bits, with room for the last group's spare threads. */
static const uint32_t MOST_PRIMITIVES = UINT32_C(1) << 31;

/* Laid out as in the shaders. */
typedef struct {
    int32_t samples[MOST_SAMPLES][4];
    int32_t least_sample[2], greatest_sample[2];
    int32_t width, height, sample_count, first_layer;
    float front_sign, discarded_side;
    uint32_t is_second_round, owns_top_edges;
    uint32_t total_samples, corners, large_room, padding;
} raster_block;

static size_t nearest_size(const gl_gather *gather, uint32_t samples) {
    const gpu_view *view = &gather->parts->pass->list->view;
    return (size_t)view->width * view->height * gl_layer_count(gather) * samples * SAMPLE_BYTES;
}

/* llvmpipe's anisotropic filter ignores the gradients that it is given. */
static bool needs_own_gradients(const gl_drawer *drawer, const gl_part *part) {
    for (uint32_t i = 0; drawer->is_llvmpipe && i < part->draw.material->stage_count; i++)
        if (part->draw.material->stages[i].anisotropy > 1) return true;
    return false;
}

/* Blending and the rest need the pipeline's order, and a client's GLSL may use its derivatives. */
bool gl_can_compute(const gl_drawer *drawer, const gl_gather *gather) {
    const gpu_features declined =
        gpu_bit(CUSTOM_VERTEX) | gpu_bit(CUSTOM_SURFACE) | gpu_bit(SOFT_EDGES);
    const gl_part *lead = gather->parts;
    gpu_raster raster = gpu_raster_of(lead->pass, &lead->draw);
    uint32_t samples = lead->pass->multisampled ? lead->pass->list->view.samples : 1;
    bool shaped =
        gpu_has(lead->variant.features, FILLED) || lead->draw.geometry->primitive == GPU_POINTS;
    return shaped && gpu_primitive_count(lead->draw.geometry) && raster.depth_test &&
           raster.depth_write && !lead->draw.material->billboard &&
           !(lead->variant.features & declined) && !needs_own_gradients(drawer, lead) &&
           samples <= MOST_SAMPLES &&
           nearest_size(gather, samples > 1 ? MOST_SAMPLES : 1) <=
               drawer->resources.largest_store &&
           gl_can_gather(drawer, gather, gpu_bit(PULLS_VERTICES));
}

/* The device may have given the target more than were asked for. */
static void find_samples(const gpu_pass *pass, raster_block *block) {
    block->sample_count = 1;
    if (pass->multisampled) glGetIntegerv(GL_SAMPLES, &block->sample_count);
    block->sample_count = MIN(block->sample_count, MOST_SAMPLES);
    block->least_sample[0] = block->least_sample[1] = 256;
    for (int i = 0; i < block->sample_count; i++) {
        float at[2] = {0.5f, 0.5f};
        if (pass->multisampled) glGetMultisamplefv(GL_SAMPLE_POSITION, (GLuint)i, at);
        for (int axis = 0; axis < 2; axis++) {
            int32_t place = block->samples[i][axis] = (int32_t)lrintf(at[axis] * 256);
            block->least_sample[axis] = MIN(block->least_sample[axis], place);
            block->greatest_sample[axis] = MAX(block->greatest_sample[axis], place);
        }
    }
}

static raster_block raster_block_of(const gl_gather *gather) {
    const gl_part *lead = gather->parts;
    const gpu_view *view = &lead->pass->list->view;
    /* Rows count downwards, so counter-clockwise is negative. */
    raster_block block = {
        .width = (int32_t)view->width,
        .height = (int32_t)view->height,
        .first_layer = (int32_t)lead->pass->layer,
        .front_sign = lead->draw.mirroring == GPU_MIRRORS_ALL ? 1 : -1,
        .discarded_side = lead->pass->casts_shadows ? 0 : gpu_discarded_side(lead->draw.material)};
    find_samples(lead->pass, &block);
    block.total_samples =
        (uint32_t)(nearest_size(gather, (uint32_t)block.sample_count) / SAMPLE_BYTES);
    block.corners = lead->draw.geometry->primitive == GPU_POINTS ? 1 : 3;
    return block;
}

/* `with_planes` is for shading; finding what is nearest needs none. */
static gpu_variant step_variant(const gl_gather *gather, bool with_planes, gpu_features step) {
    const gl_part *lead = gather->parts;
    gpu_pass bare = *lead->pass;
    bare.planes = 0;
    gpu_variant variant = gl_gathered_variant(
        gather, with_planes ? lead->variant : gpu_variant_of(&bare, &lead->draw));
    variant.features |= step | gpu_bit(PULLS_VERTICES) |
                        (lead->variant.features & (gpu_bit(LAYERED) | gpu_bit(SLIVER_GUARD))) |
                        gpu_with(POINTS, lead->draw.geometry->primitive == GPU_POINTS) |
                        gpu_with(MULTISAMPLED, lead->pass->multisampled) |
                        gpu_with(WIDE_ATOMICS, GLAD_GL_NV_shader_atomic_int64);
    return variant;
}

static bool clear(gl_rasteriser *rasteriser, gl_drawer *drawer, const raster_block *block,
                  gpu_error *error) {
    gl_resources *resources = &drawer->resources;
    if (!gl_scratch_reserve(&rasteriser->nearest, resources,
                            (size_t)block->total_samples * SAMPLE_BYTES) ||
        !gl_scratch_reserve(&rasteriser->large, resources,
                            LARGE_HEADER_BYTES + block->large_room * sizeof(uint32_t)))
        return gpu_no_room_for_scene(error);
    gl_bind_store(GL_STORE_NEAREST, rasteriser->nearest.name);
    gl_bind_store(GL_STORE_LARGE, rasteriser->large.name);
    return gl_drawer_run_step(drawer, gpu_bit(CLEARING), (block->total_samples + 255) / 256, error);
}

static bool find_nearest(const gl_rasteriser *rasteriser, const gl_gatherer *gatherer,
                         gl_drawer *drawer, const gl_gather *gather, gpu_error *error) {
    const gl_part *lead = gather->parts;
    gpu_variant small = step_variant(gather, false, gpu_bit(RASTERISING));
    if (!gl_drawer_bind(drawer, lead, &small, error)) return false;
    glBindBuffer(GL_DISPATCH_INDIRECT_BUFFER, gatherer->chosen.name);
    glDispatchComputeIndirect(GL_PRIMITIVE_GROUPS_OFFSET);
    gl_scratch_barrier();
    bool points = gpu_has(small.features, POINTS);
    if (points && !gpu_has(small.features, WIDE_POINTS)) return true;

    gpu_variant large = step_variant(gather, false, gpu_bit(LARGE_PRIMITIVES));
    if (!gl_drawer_bind(drawer, lead, &large, error)) return false;
    gl_raster_set_unwritten(&drawer->bound.raster, lead->pass, &lead->draw);
    glBindBuffer(GL_DRAW_INDIRECT_BUFFER, rasteriser->large.name);
    glDrawArraysIndirect(points ? GL_POINTS : GL_TRIANGLES, NULL);
    gl_scratch_barrier();
    return true;
}

static bool shade_nearest(const gl_gatherer *gatherer, gl_drawer *drawer, const gl_gather *gather,
                          gpu_error *error) {
    const gl_part *lead = gather->parts;
    gpu_variant variant = step_variant(gather, true, gpu_bit(RESOLVING));
    if (!gl_drawer_bind(drawer, lead, &variant, error)) return false;
    gl_raster_set_covering(&drawer->bound.raster);
    glBindBuffer(GL_DRAW_INDIRECT_BUFFER, gatherer->chosen.name);
    glDrawArraysIndirect(GL_TRIANGLES, (void *)GL_RESOLVE_COMMAND_OFFSET);
    gl_scratch_barrier();
    return true;
}

bool gl_compute(gl_rasteriser *rasteriser, gl_gatherer *gatherer, gl_drawer *drawer,
                gl_gather gather, gpu_error *error) {
    uint32_t primitives = gpu_primitive_count(gather.parts->draw.geometry), objects;
    raster_block block = raster_block_of(&gather);
    block.owns_top_edges = !drawer->is_llvmpipe; /* as NVIDIA and llvmpipe are seen to do */
    if (!gl_gather_begin(gatherer, drawer, &gather, error)) return false;
    drawer->draw_calls++;
    while (!gl_gather_done(gatherer)) {
        if (!gl_gather_next(gatherer, drawer, &gather, MAX(MOST_PRIMITIVES / primitives, 1),
                            &objects, error))
            return false;
        block.large_room = MIN(objects * primitives, MOST_LARGE);
        for (int round = 0; round < (GLAD_GL_NV_shader_atomic_int64 ? 1 : 2); round++) {
            block.is_second_round = round;
            gl_bind_block(&drawer->resources, GL_BLOCK_RASTERISING, &block, sizeof block);
            if ((!round && !clear(rasteriser, drawer, &block, error)) ||
                !find_nearest(rasteriser, gatherer, drawer, &gather, error))
                return false;
        }
        if (!shade_nearest(gatherer, drawer, &gather, error) ||
            (gather.least_computed && !gl_draw_listed(gatherer, drawer, &gather, error)))
            return false;
    }
    return true;
}

void gl_rasteriser_trim(gl_rasteriser *rasteriser) {
    gl_scratch_trim(&rasteriser->nearest);
    gl_scratch_trim(&rasteriser->large);
}
