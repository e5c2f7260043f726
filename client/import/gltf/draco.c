/* Draco has no C interface, but assimp decodes it. assimp would lose much of a whole file, so it
 * gets a GLB of just one primitive, whose attributes pose as colour sets: those it leaves alone. */
#include "client/import/gltf/draco.h"

#include "client/import/gltf/buffer.h"
#include "client/import/gltf/container.h"

#include <assimp/cimport.h>
#include <assimp/scene.h>
#include <math.h>
#include <string.h>

#define EXTENSION "KHR_draco_mesh_compression"

_Static_assert(GLTF_DRACO_ATTRIBUTES <= AI_MAX_NUMBER_OF_COLOR_SETS, "each is a colour set");

/* At its best, Draco spends about a bit on a triangle. */
enum { MOST_ROWS_PER_BYTE = 256 };

/* assimp 5.2 loses Draco's indices if it is asked for 32 bits. */
enum { MOST_VERTICES = 1 << 16 };

typedef struct {
    gltf_document *document;
    json_t *primitive, *extension;
    rw_bytes compressed;
    json_t *accessors, *attributes, *draco_ids; /* of the GLB for assimp */
    size_t index_count;
} request;

/* Gives the count of the accessor that `owner`'s `key` names, and adds its like to the request. */
static size_t add_accessor(request *ask, json_t *owner, const char *key, int component) {
    gltf_document *document = ask->document;
    gltf_accessor given;
    if (!gltf_require(document, owner, key) ||
        !gltf_accessor_describe(document, owner, key, 1, 4, &given))
        return 0;
    if (given.count / MOST_ROWS_PER_BYTE > ask->compressed.size)
        (void)gltf_fail(document, given.json, "count", "%zu is too many for its Draco data",
                        given.count);
    json_t *accessor =
        json_pack("{si sI sO}", "componentType", component, "count", (json_int_t)given.count,
                  "type", json_object_get(given.json, "type"));
    if (json_array_append_new(ask->accessors, accessor)) (void)gltf_out_of_memory(document);
    return given.count;
}

static size_t add_attribute(request *ask, json_t *ids, const char *name, const char *alias) {
    json_t *place = json_integer((json_int_t)json_array_size(ask->accessors));
    if (json_object_set_new(ask->attributes, alias, place) ||
        json_object_set_new(ask->draco_ids, alias,
                            json_integer(gltf_whole(ask->document, ids, name, 0))))
        (void)gltf_out_of_memory(ask->document);
    return add_accessor(ask, json_object_get(ask->primitive, "attributes"), name, GLTF_F32);
}

static bool list_attributes(request *ask, gltf_draco *draco) {
    gltf_document *document = ask->document;
    json_t *ids = gltf_object(document, ask->extension, "attributes"), *id;
    if (!gltf_require(document, ask->extension, "attributes") ||
        !gltf_require(document, ids, "POSITION"))
        return false;
    ask->index_count = add_accessor(ask, ask->primitive, "indices", GLTF_U16);
    size_t vertex_count = add_attribute(ask, ids, "POSITION", "POSITION");
    if (vertex_count > MOST_VERTICES)
        return gltf_report(
            document, RW_ERR_UNSUPPORTED, ask->extension, NULL,
            "it has %zu vertices, but only %d can be decoded; export it without Draco",
            vertex_count, MOST_VERTICES);

    const char *name;
    json_object_foreach(ids, name, id) {
        if (!strcmp(name, "POSITION") || !strcmp(name, "TANGENT") || name[0] == '_') continue;
        if (draco->name_count == GLTF_DRACO_ATTRIBUTES)
            return gltf_report(document, RW_ERR_UNSUPPORTED, ids, NULL,
                               "there are too many; export it without Draco");
        char alias[32];
        snprintf(alias, sizeof alias, "COLOR_%zu", draco->name_count);
        draco->names[draco->name_count++] = name;
        if (add_attribute(ask, ids, name, alias) != vertex_count)
            return gltf_fail(document, ids, name, "its accessor's count is not that of POSITION");
    }
    return !document->failed;
}

/* For the caller to free. NULL if memory ran out. */
static char *write_json(const request *ask) {
    json_int_t length = (json_int_t)ask->compressed.size;
    json_t *primitive =
        json_pack("{sO si s{s{si sO}}}", "attributes", ask->attributes, "indices", 0, "extensions",
                  EXTENSION, "bufferView", 0, "attributes", ask->draco_ids);
    json_t *root = json_pack("{s{ss} s[s] si s[{s[i]}] s[{si}] s[{s[o]}] sO s[{si sI}] s[{sI}]}",
                             "asset", "version", "2.0", "extensionsUsed", EXTENSION, "scene", 0,
                             "scenes", "nodes", 0, "nodes", "mesh", 0, "meshes", "primitives",
                             primitive, "accessors", ask->accessors, "bufferViews", "buffer", 0,
                             "byteLength", length, "buffers", "byteLength", length);
    char *text = json_dumps(root, JSON_COMPACT);
    json_decref(root);
    return text;
}

static size_t padded(size_t size) {
    return (size + 3) / 4 * 4;
}

static char *write_chunk(char *at, uint32_t type, rw_bytes content) {
    glb_chunk chunk = {padded(content.size), type};
    memcpy(at, &chunk, sizeof chunk);
    at += sizeof chunk;
    memset(at, ' ', chunk.length);
    memcpy(at, content.data, content.size);
    return at + chunk.length;
}

static bool decode(const request *ask, const char *json, gltf_draco *draco) {
    gltf_document *document = ask->document;
    size_t size = sizeof(glb_header) + 2 * sizeof(glb_chunk) + padded(strlen(json)) +
                  padded(ask->compressed.size);
    char *glb = gltf_allocate(document, size, 1);
    if (!glb) return false;
    memcpy(glb, &(glb_header){GLB_MAGIC, 2, size}, sizeof(glb_header));
    char *next = write_chunk(glb + sizeof(glb_header), GLB_JSON, (rw_bytes){json, strlen(json)});
    write_chunk(next, GLB_BINARY, ask->compressed);
    draco->scene = aiImportFileFromMemory(glb, size, 0, "glb");
    free(glb);

    if (!draco->scene)
        return gltf_fail(document, ask->extension, NULL, "it cannot be decoded (%.100s)",
                         aiGetErrorString());
    const struct aiMesh *mesh = draco->scene->mNumMeshes ? draco->scene->mMeshes[0] : NULL;
    bool whole = mesh && mesh->mVertices && mesh->mNumFaces == ask->index_count / 3;
    for (size_t i = 0; whole && i < draco->name_count; i++) whole = mesh->mColors[i];
    return whole || gltf_fail(document, ask->extension, NULL, "it does not match its accessors");
}

bool gltf_draco_open(gltf_document *document, json_t *primitive, gltf_draco *draco) {
    json_t *extension = gltf_extension(document, primitive, EXTENSION);
    if (!extension) return !document->failed;
    request ask = {.document = document,
                   .primitive = primitive,
                   .extension = extension,
                   .compressed = gltf_view_bytes(document, extension),
                   .accessors = json_array(),
                   .attributes = json_object(),
                   .draco_ids = json_object()};
    char *json = NULL;
    bool decoded = list_attributes(&ask, draco) &&
                   ((json = write_json(&ask)) || gltf_out_of_memory(document)) &&
                   decode(&ask, json, draco);
    free(json);
    json_decref(ask.accessors);
    json_decref(ask.attributes);
    json_decref(ask.draco_ids);
    return decoded;
}

void gltf_draco_close(gltf_draco *draco) {
    if (draco->scene) aiReleaseImport(draco->scene);
}

/* Draco normalises integers only if the encoder told it to, and not every one does. */
static void normalize(float *values, size_t rows, const gltf_accessor *accessor) {
    size_t step = accessor->stride / sizeof *values, end = rows * step;
    bool raw = false;
    for (size_t i = 0; i < end; i++) raw |= i % step < accessor->width && fabsf(values[i]) > 1.5f;
    for (size_t i = 0; raw && i < end; i++) values[i] /= gltf_component_range(accessor->component);
}

bool gltf_draco_fetch(const gltf_draco *draco, const char *name, gltf_accessor *accessor) {
    if (!draco->scene) return false;
    const struct aiMesh *mesh = draco->scene->mMeshes[0];
    bool is_position = !strcmp(name, "POSITION");
    void *values = is_position ? mesh->mVertices : NULL;
    for (size_t i = 0; i < draco->name_count; i++)
        if (!strcmp(name, draco->names[i])) values = mesh->mColors[i];
    if (!values) return false;

    accessor->data = values;
    accessor->stride = is_position ? sizeof(struct aiVector3D) : sizeof(struct aiColor4D);
    if (accessor->normalized) normalize(values, mesh->mNumVertices, accessor);
    accessor->component = GLTF_F32;
    return true;
}

uint32_t *gltf_draco_indices(gltf_document *document, const gltf_draco *draco, size_t *count) {
    const struct aiMesh *mesh = draco->scene->mMeshes[0];
    *count = 3 * (size_t)mesh->mNumFaces;
    uint32_t *indices = gltf_allocate(document, *count, sizeof *indices);
    for (size_t i = 0; indices && i < *count; i++) {
        const struct aiFace *face = &mesh->mFaces[i / 3];
        if (face->mNumIndices == 3 && (indices[i] = face->mIndices[i % 3]) < mesh->mNumVertices)
            continue;
        free(indices);
        (void)gltf_fail(document, document->root, "meshes", "Draco data has a broken triangle");
        return NULL;
    }
    return indices;
}
