/* Skins: a material, which equal skins share, and the textures of its stages. */
#pragma once

#include "server/scene/edit.h"
#include "server/scene/materials.h"
#include "server/scene/shader.h"

typedef struct skin {
    resource base;
    shared_material *material;
    gpu_blend blend; /* as asked for; a `frame_buffer` stage overrides it */
    resource_use images[GPU_MAX_STAGES];
    gpu_texture *textures[GPU_MAX_STAGES];
    resource_use shading;
} skin;

/* Lit, white and opaque, with every other default. */
gpu_material material_defaults(void);

/* A NULL skin has the defaults. */
const gpu_material *skin_material(const skin *of);

/* A skin with no id, for a mesh to have as its own. `image` is the texture of its one stage, or
 * NULL. NULL if memory ran out. */
skin *skin_create_own(scene_client *client, const gpu_material *material, resource *image);

/* Gives such a skin another material and texture. False, with nothing changed, if memory ran out.
 */
bool skin_replace_own(scene_client *client, skin *own, const gpu_material *material,
                      resource *image);

/* A `base` stage with every default. */
gpu_stage stage_defaults(void);

bool skin_create(edit *change, const wire_skin *args);
bool skin_update(edit *change, const wire_skin *args);
