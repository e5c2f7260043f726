/* Textures. */
#pragma once

#include "server/scene/edit.h"
#include "server/scene/store.h"

typedef struct {
    resource base;
    store texels;
    gpu_texture gpu;
} texture;

bool texture_create(edit *change, const wire_texture *args);
