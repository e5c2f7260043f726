#include "renderer/gl/draw.h"

#include "renderer/gl/uniforms.h"

#include <string.h>

void gl_drawer_init(gl_drawer *drawer) {
    gl_inputs_init(&drawer->inputs);
    drawer->is_llvmpipe = strstr((const char *)glGetString(GL_RENDERER), "llvmpipe");

    /* The top row is first in memory. Depth runs from 1 down to 0, where floats are dense. */
    glClipControl(GL_UPPER_LEFT, GL_ZERO_TO_ONE);
    glEnable(GL_DEPTH_TEST);
    glDisable(GL_DITHER);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
}

void gl_drawer_trim(gl_drawer *drawer) {
    gl_poses_trim(&drawer->poses);
    gl_staging_trim(&drawer->resources.staging);
    array_deinit(&drawer->commands);
}

void gl_drawer_deinit(gl_drawer *drawer) {
    gl_drawer_trim(drawer);
    gl_inputs_deinit(&drawer->inputs);
    gl_programs_deinit(&drawer->programs);
    gl_samplers_deinit(&drawer->samplers);
}

void gl_drawer_begin_frame(gl_drawer *drawer) {
    gl_resources_begin_frame(&drawer->resources);
    drawer->poses.list = NULL;
    drawer->draw_calls = drawer->spared_triangles = 0;
}

void gl_drawer_begin_pass(gl_drawer *drawer, const gpu_pass *pass, bool may_compute) {
    drawer->bound = (gl_bindings){0};
    gl_raster_begin_pass(&drawer->bound.raster, pass, may_compute);
}

gl_part gl_drawer_part(const gl_drawer *drawer, const gpu_pass *pass, const gpu_draw *draw) {
    gl_part part = {pass, .draw = gpu_draw_in(pass, draw)};
    part.variant = gpu_variant_of(pass, &part.draw);
    part.variant.features |=
        gpu_with(SLIVER_GUARD, drawer->is_llvmpipe && gpu_has(part.variant.features, FILLED));
    return part;
}

static bool use_program(gl_drawer *drawer, const gpu_variant *variant, gpu_shader *shader,
                        gpu_error *error) {
    gl_bindings *bound = &drawer->bound;
    if (bound->program && bound->shader == shader &&
        !memcmp(&bound->variant, variant, sizeof *variant))
        return true;
    bound->variant = *variant;
    bound->shader = shader;
    bound->program = gl_program_for(&drawer->programs, variant, shader, error);
    glUseProgram(bound->program);
    return bound->program;
}

bool gl_drawer_run_step(gl_drawer *drawer, gpu_features step, uint32_t groups, gpu_error *error) {
    if (!use_program(drawer, &(gpu_variant){.features = step}, NULL, error)) return false;
    gl_dispatch(groups);
    return true;
}

static void bind_texture(gl_drawer *drawer, GLuint unit, gpu_texture *texture, gpu_filter filter,
                         gpu_wrap wrap, uint32_t anisotropy) {
    glBindTextureUnit(unit, gl_current_texture(&drawer->resources, texture));
    glBindSampler(unit, gl_sampler_for(&drawer->samplers, filter, wrap, anisotropy));
}

static void bind_textures(gl_drawer *drawer, const gpu_draw *draw, const gpu_variant *variant) {
    for (GLuint i = 0; i < variant->stage_count; i++) {
        const gpu_stage *stage = &draw->material->stages[i];
        bool is_scalar = variant->stages[i].is_scalar; /* then the shader filters it */
        bind_texture(drawer, i, draw->textures[i], is_scalar ? GPU_NEAREST : stage->filter,
                     stage->wrap, stage->anisotropy);
    }
    if (gpu_reads_palette(variant))
        bind_texture(drawer, GL_UNIT_PALETTE, draw->material->colormap.palette, GPU_LINEAR,
                     GPU_CLAMP, 1);
}

bool gl_drawer_bind(gl_drawer *drawer, const gl_part *part, const gpu_variant *variant,
                    gpu_error *error) {
    gl_resources *resources = &drawer->resources;
    gl_bindings *bound = &drawer->bound;
    const gpu_pass *pass = part->pass;
    const gpu_draw *draw = &part->draw;
    bool custom = variant->features & (gpu_bit(CUSTOM_VERTEX) | gpu_bit(CUSTOM_SURFACE));
    if (!use_program(drawer, variant, custom ? draw->material->shader : NULL, error)) return false;

    if (bound->pass != pass) {
        gl_bind_pass_uniforms(resources, pass);
        bound->pass = pass;
        bound->material = NULL;
    }
    if (gpu_reads_material(variant)) {
        bind_textures(drawer, draw, variant);
        if (bound->material != draw->material || bound->time != draw->time)
            gl_bind_material_uniforms(resources, pass, draw);
        bound->material = draw->material;
        bound->time = draw->time;
    }
    gl_bind_draw_uniforms(resources, pass, draw);
    if (variant->features & (gpu_bit(SKINNED) | gpu_bit(MORPHED)))
        gl_bind_posing(&drawer->poses, resources, pass->list, draw, variant);
    gl_inputs_bind(&drawer->inputs, resources, pass->list, draw, variant);
    return !resources->exhausted || gpu_no_room_for_scene(error);
}

bool gl_drawer_draw(gl_drawer *drawer, const gl_part *part, gpu_error *error) {
    if (!gl_drawer_bind(drawer, part, &part->variant, error)) return false;
    gl_raster_set(&drawer->bound.raster, part->pass, &part->draw);
    drawer->draw_calls++;
    return gl_issue(&drawer->commands, &drawer->resources.staging, part->pass->list, &part->draw) ||
           gpu_no_room_for_scene(error);
}
