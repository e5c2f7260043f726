#include "server/scene/texture.h"

static const struct {
    gpu_texel_format format;
    size_t texel_size;
} FORMATS[] = {
    [WIRE_RGBA8] = {GPU_RGBA8, 4},
    [WIRE_RGB8] = {GPU_RGB8, 3},
    [WIRE_GREY8] = {GPU_GREY8, 1},
    [WIRE_GREY_ALPHA8] = {GPU_GREY_ALPHA8, 2},
};

static void texture_deinit(resource *base) {
    texture *doomed = (texture *)base;
    base->renderer->forget_texture(base->renderer, &doomed->gpu);
    store_deinit(&doomed->texels, base->renderer);
}

bool texture_create(edit *change, const wire_texture *args) {
    wire_error *error = &change->error;
    uint32_t longest = change->renderer->max_texture_side;
    if (!ids_claim(change->objects, args->id.value, error) ||
        !wire_within_limit("width", args->width.value, longest, error) ||
        !wire_within_limit("height", args->height.value, longest, error))
        return false;

    uint32_t width = (uint32_t)args->width.value, height = (uint32_t)args->height.value;
    wire_texture_format format = args->format.value;
    wire_span data = args->data.value;
    size_t size = FORMATS[format].texel_size * width * height;
    if (data.size != size)
        return wire_fail(error, WIRE_BAD_ARGUMENT, "data is %zu bytes; %ux%u in %s must be %zu",
                         data.size, width, height, wire_texture_format_names[format], size);

    texture *made = resource_create(sizeof *made, change->renderer, texture_deinit);
    if (!made || !store_prepare_replace(&made->texels, data, change->reader.source)) {
        resource_release((resource *)made);
        return wire_out_of_memory(error);
    }
    store_replace(&made->texels, data, change->reader.source);
    made->gpu = (gpu_texture){.texels = made->texels.gpu.bytes,
                              .size = size,
                              .width = width,
                              .height = height,
                              .format = FORMATS[format].format,
                              .mipmaps = args->mipmaps.value};
    ids_bind_resource(change->objects, args->id.value, KIND_TEXTURE, &made->base);
    return true;
}
