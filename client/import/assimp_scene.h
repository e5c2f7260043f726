/* What the parts of the assimp reader share. */
#pragma once

#include "client/import/loader.h"

#include <assimp/material.h>
#include <assimp/scene.h>

/* What a format means that assimp's scene does not say. */
typedef struct {
    const char *importer; /* part of the name of assimp's importer */
    bool z_up;
    bool left_handed;     /* assimp has negated Z */
    bool declares_frame;  /* assimp has put the file's unit and up axis in the root's transform */
    bool winds_as_placed; /* as in Direct3D, a mirroring transform turns front faces to the back */
    bool physical;       /* its materials are glTF's: linear colours, roughness and an alpha mode */
    bool two_sided;      /* it cannot ask for both sides, and its files often need them */
    bool flat;           /* triangles without normals are meant to look flat */
    bool ignore_normals; /* they repeat the winding at best, and are often zero */
    bool
        stand_in_last; /* meshes with no material get the scene's last; otherwise, a nameless one */
} assimp_format;

typedef struct {
    model_loader *loader;
    const struct aiScene *scene;
    const assimp_format *format;
} assimp_scene;

/* One channel of one of the file's colours, as sRGB in 0..1. */
float assimp_srgb(const assimp_scene *source, float channel);

/* Clamps to 0..1. NaN gives 0. */
float assimp_unit(float value);

/* A material's property, for a key such as AI_MATKEY_OPACITY; 0 or `otherwise` if it lacks that. */
int assimp_integer(const struct aiMaterial *material, const char *key, unsigned type,
                   unsigned index);
float assimp_real(const struct aiMaterial *material, const char *key, unsigned type, unsigned index,
                  float otherwise);

/* Reads the mesh's material into the model, and gives its index. */
bool assimp_read_material(const assimp_scene *source, const struct aiMesh *mesh,
                          uint32_t *material);

/* Adds a stage for each map that can be read, and whose coordinates the mesh has. */
bool assimp_read_maps(const assimp_scene *source, const struct aiMesh *mesh,
                      model_material *result);

/* Refuses what would crash assimp's later steps, or ours. */
bool assimp_check_mesh(model_loader *loader, const struct aiMesh *mesh);

/* Some of assimp's importers misreport the kinds of face in a mesh, and its later steps trust them.
 */
void assimp_recount_primitives(struct aiMesh *mesh);

/* Appends the mesh, which has one kind of primitive, to the model. `reversed` turns its triangles
 * over. */
bool assimp_read_mesh(const assimp_scene *source, const struct aiMesh *mesh, bool reversed);
