#include "server/scene/skin.h"

#include "server/scene/texture.h"

static const gpu_cull CULLS[] = {[WIRE_CULL_BACK] = GPU_CULL_BACK,
                                 [WIRE_CULL_FRONT] = GPU_CULL_FRONT,
                                 [WIRE_CULL_NONE] = GPU_CULL_NONE};
static const gpu_filter FILTERS[] = {
    [WIRE_FILTER_LINEAR] = GPU_LINEAR, [WIRE_FILTER_NEAREST] = GPU_NEAREST};
static const gpu_wrap WRAPS[] = {[WIRE_WRAP_REPEAT] = GPU_REPEAT,
                                 [WIRE_WRAP_CLAMP] = GPU_CLAMP,
                                 [WIRE_WRAP_MIRROR] = GPU_MIRROR};

const gpu_material *skin_material(const skin *of) {
    static const gpu_material PLAIN = {
        .color = {1, 1, 1, 1}, .lit = true, .depth_test = true, .depth_write = true};
    return of ? &of->gpu : &PLAIN;
}

static void skin_deinit(resource *base) {
    for (size_t i = 0; i < GPU_MAX_STAGES; i++) resource_use_end(&((skin *)base)->textures[i]);
}

static bool add_stage(edit *change, skin *made, const wire_stage *args) {
    texture *image;
    if (!ids_find(change->objects, "a stage's texture", args->texture.value, KIND_TEXTURE, &image,
                  &change->error))
        return false;
    uint32_t index = made->gpu.stage_count++;
    resource_use_begin(&made->textures[index], &made->base, &image->base);
    made->gpu.stages[index] = (gpu_stage){&image->gpu, args->uv.value, FILTERS[args->filter.value],
                                          WRAPS[args->wrap.value]};
    return true;
}

bool skin_create(edit *change, const wire_skin *args) {
    if (!ids_claim(change->objects, args->id.value, &change->error)) return false;
    skin *made = resource_create(sizeof *made, change->renderer, skin_deinit);
    if (!made) return wire_out_of_memory(&change->error);

    made->gpu = (gpu_material){.lit = args->lit.value,
                               .depth_test = args->depth_test.value,
                               .depth_write = args->depth_write.value,
                               .cull = CULLS[args->cull.value]};
    for (int i = 0; i < 4; i++) made->gpu.color[i] = (float)args->color.value[i];
    const wire_stage *stages = args->stages.value.data;
    for (size_t i = 0; i < args->stages.value.count; i++)
        if (!add_stage(change, made, &stages[i])) {
            resource_release(&made->base);
            return false;
        }
    ids_bind_resource(change->objects, args->id.value, KIND_SKIN, &made->base);
    return true;
}
