#include "client/import/assimp_scene.h"
#include "client/import/image.h"

#include <assimp/material.h>
#include <math.h>
#include <string.h>

/* From assimp's GltfMaterial.h, which compiles only as C++; and glTF's number for "nearest". */
#define MAGNIFY_FILTER_KEY "$tex.mappingfiltermag", aiTextureType_DIFFUSE, 0
enum { GLTF_NEAREST = 9728 };

static const float MID_GREY = 0.5f;

float assimp_srgb(const assimp_scene *source, float channel) {
    float value = fminf(fmaxf(channel, 0), 1);
    if (!source->format->linear_colors || value == 1) return value;
    return value <= 0.0031308f ? 12.92f * value : 1.055f * powf(value, 1 / 2.4f) - 0.055f;
}

/* 0 if the material lacks it. */
static int integer(const struct aiMaterial *material, const char *key, unsigned type,
                   unsigned index) {
    int value = 0;
    aiGetMaterialIntegerArray(material, key, type, index, &value, NULL);
    return value;
}

/* assimp stores glTF's flags as single bytes, which its getter for integers does not take. */
static bool flag(const struct aiMaterial *material, const char *key, unsigned type,
                 unsigned index) {
    const struct aiMaterialProperty *property;
    if (aiGetMaterialProperty(material, key, type, index, &property) != aiReturn_SUCCESS)
        return false;
    return property->mDataLength && property->mData[0];
}

static const char *base_name(const char *path) {
    const char *name = path + strlen(path);
    while (name > path && name[-1] != '/' && name[-1] != '\\') name--;
    return name;
}

/* assimp calls an embedded texture "*N", or by the name of the file that it once was. */
static const struct aiTexture *find_embedded(const struct aiScene *scene, const char *name) {
    if (name[0] == '*') {
        unsigned long number = strtoul(name + 1, NULL, 10);
        return number < scene->mNumTextures ? scene->mTextures[number] : NULL;
    }
    for (unsigned i = 0; i < scene->mNumTextures; i++)
        if (!strcmp(base_name(scene->mTextures[i]->mFilename.data), base_name(name)))
            return scene->mTextures[i];
    return NULL;
}

static bool read_image(const assimp_scene *source, const char *name, uint32_t *image) {
    const struct aiTexture *texture = find_embedded(source->scene, name);
    if (!texture) return image_intern(source->loader, name, NULL, image);
    embedded_image embedded = {
        .data = texture->pcData,
        .size = texture->mHeight ? 0 : texture->mWidth,
        .width = texture->mWidth,
        .height = texture->mHeight,
    };
    return image_intern(source->loader, name, &embedded, image);
}

static bool read_texture(const assimp_scene *source, const struct aiMesh *mesh,
                         model_material *result, const struct aiVector3D **uvs) {
    const struct aiMaterial *material = source->scene->mMaterials[mesh->mMaterialIndex];
    struct aiString name;
    unsigned set = integer(material, AI_MATKEY_UVWSRC_DIFFUSE(0));
    if (aiGetMaterialString(material, AI_MATKEY_TEXTURE_DIFFUSE(0), &name) != aiReturn_SUCCESS ||
        !name.length || set >= AI_MAX_NUMBER_OF_TEXTURECOORDS || !mesh->mTextureCoords[set])
        return true;
    if (!read_image(source, name.data, &result->image)) return false;
    if (result->image == MODEL_NONE) return true;

    *uvs = mesh->mTextureCoords[set];
    if (integer(material, MAGNIFY_FILTER_KEY) == GLTF_NEAREST) result->filter = RW_FILTER_NEAREST;
    switch (integer(material, AI_MATKEY_MAPPINGMODE_U_DIFFUSE(0))) {
    case aiTextureMapMode_Clamp:
    case aiTextureMapMode_Decal: result->wrap = RW_WRAP_CLAMP; break;
    case aiTextureMapMode_Mirror: result->wrap = RW_WRAP_MIRROR; break;
    default: result->wrap = RW_WRAP_REPEAT;
    }
    return true;
}

/* assimp makes up a material, of a different colour for each format, where the file has none. */
static bool is_stand_in(const assimp_scene *source, unsigned index) {
    if (source->format->stand_in_last) return index == source->scene->mNumMaterials - 1;
    struct aiString name;
    return aiGetMaterialString(source->scene->mMaterials[index], AI_MATKEY_NAME, &name) !=
               aiReturn_SUCCESS ||
           !strcmp(name.data, AI_DEFAULT_MATERIAL_NAME);
}

static void read_color(const assimp_scene *source, const struct aiMesh *mesh,
                       model_material *result) {
    const struct aiMaterial *material = source->scene->mMaterials[mesh->mMaterialIndex];
    struct aiColor4D given;
    bool textured = result->image != MODEL_NONE;
    bool has_color =
        !is_stand_in(source, mesh->mMaterialIndex) &&
        aiGetMaterialColor(material, AI_MATKEY_COLOR_DIFFUSE, &given) == aiReturn_SUCCESS;
    /* Outside glTF, exporters write black where a texture takes the colour's place. */
    if (has_color && !source->format->linear_colors && !given.r && !given.g && !given.b)
        has_color = !aiGetMaterialTextureCount(material, aiTextureType_DIFFUSE);

    if (has_color) {
        result->color[0] = assimp_srgb(source, given.r);
        result->color[1] = assimp_srgb(source, given.g);
        result->color[2] = assimp_srgb(source, given.b);
    } else {
        for (int i = 0; i < 3; i++) result->color[i] = textured || mesh->mColors[0] ? 1 : MID_GREY;
    }
}

bool assimp_read_material(const assimp_scene *source, const struct aiMesh *mesh, uint32_t *material,
                          const struct aiVector3D **uvs) {
    if (mesh->mMaterialIndex >= source->scene->mNumMaterials)
        return loader_malformed(source->loader, "a mesh uses material %u, but there are only %u",
                                mesh->mMaterialIndex, source->scene->mNumMaterials);
    const struct aiMaterial *given = source->scene->mMaterials[mesh->mMaterialIndex];
    model_material result = {
        .unlit = integer(given, AI_MATKEY_SHADING_MODEL) == aiShadingMode_NoShading,
        .two_sided = source->format->two_sided || flag(given, AI_MATKEY_TWOSIDED),
        .image = MODEL_NONE,
    };
    *uvs = NULL;
    if (!read_texture(source, mesh, &result, uvs)) return false;
    read_color(source, mesh, &result);
    *material = model_intern_material(source->loader->model, &result);
    return *material != MODEL_NONE || loader_out_of_memory(source->loader);
}
