#include "client/import/model_image.h"

#include "client/import/file_search.h"

#include <string.h>

static rw_image *copy_texels(const embedded_image *embedded, rw_error *cause) {
    static const size_t FROM_BGRA[] = {2, 1, 0, 3};
    if (!embedded->width) return image_fail(cause, RW_ERR_MALFORMED, "it is empty");
    const uint8_t *bgra = embedded->data;
    rw_image *image = image_create(
        (rw_texture_desc){.width = embedded->width, .height = embedded->height}, cause);
    for (size_t i = 0; image && i < image->desc.data.size; i++)
        image->texels[i] = bgra[i - i % 4 + FROM_BGRA[i % 4]];
    return image;
}

static rw_image *read_or_warn(const model_loader *loader, const char *source,
                              const embedded_image *embedded) {
    char path[FILE_SEARCH_PATH_BYTES];
    if (!embedded && !file_search(loader->desc->path, source, path)) {
        loader_warn(loader,
                    "the texture \"%s\" is missing, so it is left out; put it beside the model",
                    source);
        return NULL;
    }
    rw_error cause;
    rw_image *image = !embedded ? image_read(path, &cause)
                      : embedded->size
                          ? image_decode(rw_bytes_view(embedded->data, embedded->size), &cause)
                          : copy_texels(embedded, &cause);
    if (!image)
        loader_warn(loader, "the %stexture \"%s\" cannot be read (%s), so it is left out",
                    embedded ? "embedded " : "", source, cause.message);
    return image;
}

static bool same_treatment(map_treatment a, map_treatment b) {
    return a.kind == b.kind && a.tint[0] == b.tint[0] && a.tint[1] == b.tint[1] &&
           a.tint[2] == b.tint[2];
}

/* The entry, which is added with no image if need be. NULL if memory ran out. */
static model_image *entry_of(rw_model *model, const char *source, map_treatment treatment,
                             bool *added) {
    *added = false;
    array_each(entry, &model->images) {
        if (!strcmp(entry->source, source) && same_treatment(entry->treatment, treatment))
            return entry;
    }
    if (!array_push(&model->images, (model_image){.treatment = treatment})) return NULL;
    model_image *entry = &array_last(&model->images);
    *added = true;
    return (entry->source = strdup(source)) ? entry : NULL;
}

bool model_image_intern(model_loader *loader, const char *source, const embedded_image *embedded,
                        map_treatment treatment, uint32_t *index) {
    rw_model *model = loader->model;
    bool added;
    model_image *entry = entry_of(model, source, (map_treatment){0}, &added);
    if (!entry) return loader_out_of_memory(loader);
    if (added) entry->image = read_or_warn(loader, source, embedded);

    const rw_image *original = entry->image;
    if (original && treatment.kind && !image_compressed(original->desc.format)) {
        entry = entry_of(model, source, treatment, &added);
        if (entry && added) entry->image = map_treat(original, treatment);
        if (!entry || !entry->image) return loader_out_of_memory(loader);
    }
    *index = original ? (uint32_t)(entry - model->images.items) : MODEL_NONE;
    return true;
}
