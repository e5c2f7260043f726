/* A model's textures. One that cannot be read gets a warning, and never fails the load. */
#pragma once

#include "client/import/loader.h"

/* An image that lies within the model file. */
typedef struct {
    const void *data;
    size_t size;            /* of a whole image file, such as a PNG; or 0, and then: */
    uint32_t width, height; /* of BGRA texels */
} embedded_image;

/* Gives the index of the image that the file calls `source`, reading it the first time: from
 * `embedded`, or if that is NULL from a file beside the model. A compressed image gets no
 * treatment. The index is MODEL_NONE if it cannot be read. False only if memory ran out. */
bool model_image_intern(model_loader *loader, const char *source, const embedded_image *embedded,
                        map_treatment treatment, uint32_t *index);
