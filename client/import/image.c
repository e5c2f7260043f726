#include "client/import/image.h"

#include "client/import/file_search.h"

#include <limits.h>
#include <stb_image.h>
#include <string.h>

static bool copy_texels(model_image *image, const embedded_image *embedded) {
    size_t count = (size_t)embedded->width * embedded->height;
    const uint8_t *bgra = embedded->data;
    if (!count) return true;
    if (!(image->rgb = calloc(count, 3))) return false;
    for (size_t i = 0; i < count; i++)
        for (size_t channel = 0; channel < 3; channel++)
            image->rgb[3 * i + channel] = bgra[4 * i + 2 - channel];
    image->width = embedded->width;
    image->height = embedded->height;
    return true;
}

static void decode(const model_loader *loader, model_image *image, const embedded_image *embedded) {
    int width = 0, height = 0;
    char path[FILE_SEARCH_PATH_BYTES];
    if (embedded) {
        int size = (int)MIN(embedded->size, INT_MAX);
        image->rgb = stbi_load_from_memory(embedded->data, size, &width, &height, NULL, STBI_rgb);
    } else if (file_search(loader->desc->path, image->source, path)) {
        image->rgb = stbi_load(path, &width, &height, NULL, STBI_rgb);
    } else {
        loader_warn(loader,
                    "the texture \"%s\" is missing, so it is left out; put it beside the model",
                    image->source);
        return;
    }
    image->width = width;
    image->height = height;
    if (!image->rgb)
        loader_warn(
            loader,
            "the %stexture \"%s\" cannot be read (%s), so it is left out; save it as PNG or JPEG",
            embedded ? "embedded " : "", image->source, stbi_failure_reason());
}

static bool add_image(model_loader *loader, const char *source, const embedded_image *embedded) {
    if (!array_push(&loader->model->images, (model_image){0})) return false;
    model_image *image = &array_last(&loader->model->images);
    if (!(image->source = strdup(source))) return false;
    if (embedded && !embedded->size) return copy_texels(image, embedded);
    decode(loader, image, embedded);
    return true;
}

bool image_intern(model_loader *loader, const char *source, const embedded_image *embedded,
                  uint32_t *index) {
    const rw_model *model = loader->model;
    uint32_t i = 0;
    while (i < model->images.count && strcmp(model->images.items[i].source, source) != 0) i++;
    if (i == model->images.count && !add_image(loader, source, embedded))
        return loader_out_of_memory(loader);
    *index = model->images.items[i].rgb ? i : MODEL_NONE;
    return true;
}
