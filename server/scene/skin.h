/* Skins: a material and its texture stages. */
#pragma once

#include "server/scene/edit.h"

typedef struct {
    resource base;
    resource_use textures[GPU_MAX_STAGES];
    gpu_material gpu;
} skin;

/* A NULL skin is lit and white. */
const gpu_material *skin_material(const skin *of);

bool skin_create(edit *change, const wire_skin *args);
