/* Decoded images. These functions give an error's cause alone, and their callers name the file. */
#pragma once

#include "client/import/fault.h"

#include <renderwire_import.h>

struct rw_image {
    rw_texture_desc desc; /* its data are `texels` */
    uint8_t texels[];
};

/* Sets the cause, and gives NULL. */
#define image_fail(cause, code, ...) (fault_set(cause, code, NULL, __VA_ARGS__), (rw_image *)NULL)

static inline bool image_compressed(rw_texture_format format) {
    return format >= RW_TEXTURE_BC1 && format <= RW_TEXTURE_BC3;
}

/* For the formats of 8 bits a channel. */
size_t image_channels(rw_texture_format format);

/* The bytes of a texture's data, with all its levels. */
uint64_t image_size(const rw_texture_desc *shape);

/* An image like `shape`, with its texels still to be written. `cause` may be NULL. */
rw_image *image_create(rw_texture_desc shape, rw_error *cause);

rw_image *image_decode(rw_bytes file, rw_error *cause);
rw_image *image_read(const char *path, rw_error *cause);
