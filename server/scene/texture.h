/* Textures. */
#pragma once

#include "server/scene/contents.h"
#include "server/scene/edit.h"

typedef struct {
    resource base;
    wire_texture_format format;
    store texels;
    holding held;
    gpu_texture gpu;
} texture;

/* A texture with no id, which takes over `texels`, from malloc. NULL, with them freed, if memory
 * ran out. */
texture *texture_take_rgba(edit *change, uint8_t *texels, uint32_t width, uint32_t height,
                           bool mipmaps);

bool texture_create(edit *change, const wire_texture *args);
bool texture_update(edit *change, const wire_texture_update *args);
