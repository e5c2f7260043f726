/* A material's colours and settings, as a skin's. */
#include "client/import/assimp_scene.h"

#include <math.h>
#include <string.h>

/* From assimp's GltfMaterial.h, which compiles only as C++. */
#define ALPHA_MODE_KEY "$mat.gltf.alphaMode", 0, 0
#define ALPHA_CUTOFF_KEY "$mat.gltf.alphaCutoff", 0, 0

static const float MID_GREY = 0.5f;

/* The share of the light that glTF's non-metals mirror, and the tightest highlight that is kept. */
static const float REFLECTANCE = 0.04f, HIGHEST_POWER = 512;

float assimp_unit(float value) {
    return fminf(fmaxf(value, 0), 1);
}

float assimp_srgb(const assimp_scene *source, float channel) {
    float value = assimp_unit(channel);
    return source->format->physical ? srgb_from_linear(value) : value;
}

int assimp_integer(const struct aiMaterial *material, const char *key, unsigned type,
                   unsigned index) {
    int value = 0;
    aiGetMaterialIntegerArray(material, key, type, index, &value, NULL);
    return value;
}

float assimp_real(const struct aiMaterial *material, const char *key, unsigned type, unsigned index,
                  float otherwise) {
    float value = otherwise;
    unsigned count = 1;
    aiGetMaterialFloatArray(material, key, type, index, &value, &count);
    return isfinite(value) ? value : otherwise;
}

/* assimp stores glTF's flags as single bytes, which its getter for integers does not take. */
static bool flag(const struct aiMaterial *material, const char *key, unsigned type,
                 unsigned index) {
    const struct aiMaterialProperty *property;
    if (aiGetMaterialProperty(material, key, type, index, &property) != aiReturn_SUCCESS)
        return false;
    return property->mDataLength && property->mData[0];
}

/* Zeroed if the material lacks it. */
static rw_color color(const assimp_scene *source, const struct aiMaterial *material,
                      const char *key, unsigned type, unsigned index) {
    struct aiColor4D given;
    if (aiGetMaterialColor(material, key, type, index, &given) != aiReturn_SUCCESS)
        return (rw_color){0};
    return rw_rgba(assimp_srgb(source, given.r), assimp_srgb(source, given.g),
                   assimp_srgb(source, given.b), assimp_unit(given.a));
}

static rw_color grey(float level) {
    return rw_rgb(level, level, level);
}

/* assimp makes up a material, of a different colour for each format, where the file has none. */
static bool is_stand_in(const assimp_scene *source, unsigned index) {
    if (source->format->stand_in_last) return index == source->scene->mNumMaterials - 1;
    struct aiString name;
    return aiGetMaterialString(source->scene->mMaterials[index], AI_MATKEY_NAME, &name) !=
               aiReturn_SUCCESS ||
           !strcmp(name.data, AI_DEFAULT_MATERIAL_NAME);
}

/* The Blinn-Phong highlight that is about as wide and as bright as that of glTF's roughness. */
static void read_roughness(const struct aiMaterial *given, rw_skin_desc *skin) {
    float roughness = assimp_unit(assimp_real(given, AI_MATKEY_ROUGHNESS_FACTOR, 1));
    float power = fminf(2 / fmaxf(powf(roughness, 4), 1 / HIGHEST_POWER) - 2, HIGHEST_POWER);
    if (power < 1) return;
    skin->power = power;
    skin->specular = grey(srgb_from_linear(REFLECTANCE * power / 8));
}

/* A power of 0 is how files turn highlights off. */
static void read_specular(const assimp_scene *source, const struct aiMaterial *given,
                          rw_skin_desc *skin) {
    float power = assimp_real(given, AI_MATKEY_SHININESS, 0);
    if (power <= 0) return;
    skin->power = fminf(power, HIGHEST_POWER);
    rw_color tint = color(source, given, AI_MATKEY_COLOR_SPECULAR);
    float strength = assimp_unit(assimp_real(given, AI_MATKEY_SHININESS_STRENGTH, 1));
    skin->specular = rw_rgb(tint.r * strength, tint.g * strength, tint.b * strength);
}

static void read_alpha_mode(const struct aiMaterial *given, rw_skin_desc *skin) {
    struct aiString mode = {0};
    aiGetMaterialString(given, ALPHA_MODE_KEY, &mode);
    skin->cutoff = assimp_unit(assimp_real(given, ALPHA_CUTOFF_KEY, 0.5f));
    if (!strcmp(mode.data, "BLEND"))
        skin->blend = RW_BLEND_ALPHA;
    else if (!strcmp(mode.data, "MASK") && skin->cutoff > 0)
        skin->blend = RW_BLEND_CUTOUT;
}

/* Files that are not meant to be invisible often have an opacity of 0. */
static void read_opacity(const struct aiMaterial *given, rw_skin_desc *skin) {
    skin->color.a = assimp_unit(assimp_real(given, AI_MATKEY_OPACITY, skin->color.a));
    if (skin->color.a > 0 && skin->color.a < 1) skin->blend = RW_BLEND_ALPHA;
}

static void read_settings(const assimp_scene *source, const struct aiMaterial *given,
                          rw_skin_desc *skin) {
    skin->color = color(source, given, AI_MATKEY_COLOR_DIFFUSE);
    skin->emissive = color(source, given, AI_MATKEY_COLOR_EMISSIVE);
    if (source->format->physical) {
        read_roughness(given, skin);
        read_alpha_mode(given, skin);
    } else {
        read_specular(source, given, skin);
        read_opacity(given, skin);
    }
    if (skin->blend == RW_BLEND_OPAQUE) skin->color.a = 1;
}

static bool read_material(const assimp_scene *source, const struct aiMesh *mesh,
                          model_material *result) {
    const struct aiMaterial *given = source->scene->mMaterials[mesh->mMaterialIndex];
    rw_skin_desc *skin = &result->skin;
    skin->unlit = assimp_integer(given, AI_MATKEY_SHADING_MODEL) == aiShadingMode_NoShading;
    if (source->format->two_sided || flag(given, AI_MATKEY_TWOSIDED)) skin->cull = RW_CULL_NONE;
    skin->color.a = 1;
    if (!is_stand_in(source, mesh->mMaterialIndex)) read_settings(source, given, skin);
    if (!assimp_read_maps(source, mesh, result)) return false;

    /* Outside glTF, exporters write black where a texture takes the colour's place. */
    rw_color diffuse = skin->color;
    bool replaced = !source->format->physical && diffuse.r + diffuse.g + diffuse.b == 0 &&
                    aiGetMaterialTextureCount(given, aiTextureType_DIFFUSE);
    if (replaced || !diffuse.exact) {
        skin->color = grey(result->color_mapped || mesh->mColors[0] ? 1 : MID_GREY);
        skin->color.a = diffuse.a;
    }
    return true;
}

/* All that `read_material` depends on. */
static uint64_t origin_of(const struct aiMesh *mesh) {
    uint64_t origin = (uint64_t)mesh->mMaterialIndex << 1 | (mesh->mColors[0] != NULL);
    for (int set = 0; set < RW_MAX_UV_SETS; set++)
        origin = origin << 1 | (mesh->mTextureCoords[set] != NULL);
    return origin;
}

bool assimp_read_material(const assimp_scene *source, const struct aiMesh *mesh,
                          uint32_t *material) {
    if (mesh->mMaterialIndex >= source->scene->mNumMaterials)
        return loader_malformed(source->loader, "a mesh uses material %u, but there are only %u",
                                mesh->mMaterialIndex, source->scene->mNumMaterials);
    rw_model *model = source->loader->model;
    model_material result = {.origin = origin_of(mesh)};
    for (*material = 0; *material < model->materials.count; ++*material)
        if (model->materials.items[*material].origin == result.origin) return true;
    return read_material(source, mesh, &result) &&
           (array_push(&model->materials, result) || loader_out_of_memory(source->loader));
}
