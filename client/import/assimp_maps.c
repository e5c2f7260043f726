/* A material's textures, as a skin's stages. */
#include "client/import/assimp_scene.h"
#include "client/import/model_image.h"

#include <math.h>
#include <string.h>

/* From assimp's GltfMaterial.h, which compiles only as C++; and glTF's number for "nearest". */
#define MAGNIFY_FILTER_KEY(type) "$tex.mappingfiltermag", type, 0
#define NORMAL_SCALE_KEY "$tex.scale", aiTextureType_NORMALS, 0
#define OCCLUSION_STRENGTH_KEY "$tex.strength", aiTextureType_LIGHTMAP, 0
enum { GLTF_NEAREST = 9728 };

enum { ANISOTROPY = 8 };

/* Files give a bump map no depth, and mean a fine grain by it. */
static const double BUMP_DEPTH = 0.004;

typedef struct {
    const assimp_scene *source;
    const struct aiMaterial *given;
    const struct aiMesh *mesh;
    model_material *result;
    rw_stage *stage;       /* the latest map's, or NULL if that was left out */
    const rw_image *image; /* likewise */
} map_reader;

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

static bool read_image(const assimp_scene *source, const char *name, map_treatment treatment,
                       uint32_t *image) {
    const struct aiTexture *texture = find_embedded(source->scene, name);
    if (!texture) return model_image_intern(source->loader, name, NULL, treatment, image);
    embedded_image embedded = {
        .data = texture->pcData,
        .size = texture->mHeight ? 0 : texture->mWidth,
        .width = texture->mWidth,
        .height = texture->mHeight,
    };
    return model_image_intern(source->loader, name, &embedded, treatment, image);
}

/* assimp restates glTF's transform about the image's centre, with v upwards. This undoes that. */
static void read_transform(const struct aiMaterial *given, enum aiTextureType type,
                           rw_stage *stage) {
    float values[5];
    unsigned count = COUNT_OF(values);
    if (aiGetMaterialFloatArray(given, AI_MATKEY_UVTRANSFORM(type, 0), values, &count) !=
            aiReturn_SUCCESS ||
        count != COUNT_OF(values))
        return;
    rw_vec2 shift = {values[0], values[1]}, scale = {values[2], values[3]};
    double angle = values[4], cosine = cos(angle), sine = -sin(angle);
    if (!isfinite(shift.x + shift.y + scale.x + scale.y + angle)) return;
    stage->uv_scale = scale;
    stage->uv_rotation = angle;
    stage->uv_offset = (rw_vec2){shift.x - scale.x * (sine - cosine + 1) / 2,
                                 1 - shift.y + scale.y * (sine + cosine - 3) / 2};
}

static void read_sampler(const struct aiMaterial *given, enum aiTextureType type, rw_stage *stage) {
    if (assimp_integer(given, MAGNIFY_FILTER_KEY(type)) == GLTF_NEAREST)
        stage->filter = RW_FILTER_NEAREST;
    else
        stage->anisotropy = ANISOTROPY;
    switch (assimp_integer(given, AI_MATKEY_MAPPINGMODE_U(type, 0))) {
    case aiTextureMapMode_Clamp:
    case aiTextureMapMode_Decal: stage->wrap = RW_WRAP_CLAMP; break;
    case aiTextureMapMode_Mirror: stage->wrap = RW_WRAP_MIRROR; break;
    default: stage->wrap = RW_WRAP_REPEAT;
    }
}

/* Adds a stage, if the material has such a map and it can be used. False if memory ran out. */
static bool add_map(map_reader *reader, enum aiTextureType type, rw_stage_mode mode,
                    map_treatment treatment) {
    reader->stage = NULL;
    struct aiString name;
    if (aiGetMaterialString(reader->given, AI_MATKEY_TEXTURE(type, 0), &name) != aiReturn_SUCCESS ||
        !name.length)
        return true;
    unsigned set = assimp_integer(reader->given, AI_MATKEY_UVWSRC(type, 0));
    if (set >= RW_MAX_UV_SETS || !reader->mesh->mTextureCoords[set]) {
        loader_warn(reader->source->loader,
                    "a mesh lacks uv set %u, so the texture \"%s\" is left out of it", set,
                    name.data);
        return true;
    }
    uint32_t image;
    if (!read_image(reader->source, name.data, treatment, &image)) return false;
    if (image == MODEL_NONE) return true;

    model_material *result = reader->result;
    result->images[result->stage_count] = image;
    reader->image = reader->source->loader->model->images.items[image].image;
    reader->stage = &result->skin.stages[result->stage_count++];
    *reader->stage = (rw_stage){.mode = mode, .uv = set};
    read_sampler(reader->given, type, reader->stage);
    read_transform(reader->given, type, reader->stage);
    return true;
}

static void set_strength(rw_stage *stage, float strength) {
    stage->opacity = assimp_unit(strength);
    stage->transparent = stage->opacity == 0;
}

/* A base stage brings its alpha along, and a dark one leaves it out. Only glTF says which is meant:
 * elsewhere, alpha may as well hold gloss or nothing at all. */
static bool read_color_map(map_reader *reader) {
    rw_skin_desc *skin = &reader->result->skin;
    if (!add_map(reader, aiTextureType_DIFFUSE, RW_MODE_DARK, (map_treatment){0})) return false;
    if (!reader->stage) return true;
    bool has_alpha = reader->source->format->physical ? skin->blend != RW_BLEND_OPAQUE
                                                      : map_is_stencil(reader->image);
    if (aiGetMaterialTextureCount(reader->given, aiTextureType_OPACITY)) has_alpha = false;
    if (has_alpha) reader->stage->mode = RW_MODE_BASE;
    if (has_alpha && !skin->blend) skin->blend = RW_BLEND_CUTOUT;
    return true;
}

static bool read_opacity_map(map_reader *reader) {
    rw_skin_desc *skin = &reader->result->skin;
    if (!add_map(reader, aiTextureType_OPACITY, RW_MODE_BASE, (map_treatment){.kind = MAP_OPACITY}))
        return false;
    if (!reader->stage) return true;

    /* A compressed map keeps its colours, so it is of use only if it is the colour map too. */
    model_material *result = reader->result;
    if (image_compressed(reader->image->desc.format)) {
        skin->stages[--result->stage_count] = (rw_stage){0};
        if (!result->color_mapped || result->images[0] != result->images[1]) return true;
        skin->stages[0].mode = RW_MODE_BASE;
    }
    if (!skin->blend)
        skin->blend = map_is_stencil(reader->image) ? RW_BLEND_CUTOUT : RW_BLEND_ALPHA;
    return true;
}

/* assimp calls glTF's occlusion map a light map. */
static bool read_light_map(map_reader *reader) {
    map_treatment treatment = {.kind =
                                   reader->source->format->physical ? MAP_OCCLUSION : MAP_AS_IT_IS};
    if (!add_map(reader, aiTextureType_LIGHTMAP, RW_MODE_DARK, treatment)) return false;
    if (reader->stage)
        set_strength(reader->stage, assimp_real(reader->given, OCCLUSION_STRENGTH_KEY, 1));
    return true;
}

/* OBJ's `bump` is meant for heights, but is as often given normals. */
static bool read_relief_map(map_reader *reader) {
    if (!add_map(reader, aiTextureType_NORMALS, RW_MODE_BUMP, (map_treatment){0})) return false;
    if (reader->stage) {
        set_strength(reader->stage, assimp_real(reader->given, NORMAL_SCALE_KEY, 1));
        return true;
    }
    if (!add_map(reader, aiTextureType_HEIGHT, RW_MODE_BUMP, (map_treatment){0})) return false;
    if (reader->stage && !map_holds_normals(reader->image)) {
        reader->stage->mode = RW_MODE_HEIGHT;
        reader->stage->depth = BUMP_DEPTH;
    }
    return true;
}

/* The emissive colour multiplies the map, so it never shines by itself, even if that is missing.
 * Outside glTF, exporters write black where a map takes its place. */
static bool read_emissive_map(map_reader *reader) {
    if (!aiGetMaterialTextureCount(reader->given, aiTextureType_EMISSIVE)) return true;
    rw_color tint = reader->result->skin.emissive;
    reader->result->skin.emissive = (rw_color){0};
    bool black = tint.r + tint.g + tint.b == 0, white = tint.r + tint.g + tint.b == 3;
    if (black && reader->source->format->physical) return true;
    map_treatment treatment = {MAP_TINTED, {tint.r, tint.g, tint.b}};
    return add_map(reader, aiTextureType_EMISSIVE, RW_MODE_GLOW,
                   black || white ? (map_treatment){0} : treatment);
}

bool assimp_read_maps(const assimp_scene *source, const struct aiMesh *mesh,
                      model_material *result) {
    map_reader reader = {.source = source,
                         .given = source->scene->mMaterials[mesh->mMaterialIndex],
                         .mesh = mesh,
                         .result = result};
    if (!read_color_map(&reader)) return false;
    result->color_mapped = reader.stage;
    if (!read_opacity_map(&reader)) return false;
    return result->skin.unlit ||
           (read_light_map(&reader) && read_relief_map(&reader) && read_emissive_map(&reader));
}
