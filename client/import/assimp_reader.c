#include "client/import/assimp_reader.h"

#include "client/import/assimp_scene.h"

#include <assimp/cimport.h>
#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <cglm/mat3.h>
#include <cglm/mat4.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

/* The last row matches every importer. */
static const assimp_format formats[] = {
    {"glTF2", .physical = true, .flat = true, .stand_in_last = true},
    {"XFile", .left_handed = true, .winds_as_placed = true},
    {"Wavefront", .two_sided = true},
    {"(STL)", .z_up = true, .two_sided = true, .flat = true, .ignore_normals = true},
    {"(PLY)", .z_up = true, .two_sided = true},
    {"Collada", .declares_frame = true},
    {.importer = ""},
};

static const assimp_format *format_of(const struct aiScene *scene) {
    const char *importer = "";
    const struct aiMetadata *metadata = scene->mMetaData;
    for (unsigned i = 0; metadata && i < metadata->mNumProperties; i++)
        if (!strcmp(metadata->mKeys[i].data, "SourceAsset_Format") &&
            metadata->mValues[i].mType == AI_AISTRING)
            importer = ((const struct aiString *)metadata->mValues[i].mData)->data;

    const assimp_format *format = formats;
    while (!strstr(importer, format->importer)) format++;
    return format;
}

/* The length that the root's transform gives to one unit along X. */
static double declared_unit(const struct aiScene *scene) {
    const struct aiMatrix4x4 *root = &scene->mRootNode->mTransformation;
    return sqrt((double)root->a1 * root->a1 + (double)root->b1 * root->b1);
}

/* The root turns about X until the file's up axis, wherever assimp has left it, is Z. */
static bool add_root(const assimp_scene *source) {
    const rw_model_desc *desc = source->loader->desc;
    const assimp_format *format = source->format;
    model_node *root = model_add_node(source->loader->model, MODEL_NONE, NULL);
    if (!root) return false;

    double unit = desc->unit ? desc->unit : 1;
    if (desc->unit && format->declares_frame) unit /= declared_unit(source->scene);
    bool z_up = desc->up ? desc->up == RW_UP_Z : format->z_up;
    double sine = z_up ? 0 : 1, cosine = !z_up ? 0 : format->left_handed ? -1 : 1;
    root->matrix[0] = unit;
    root->matrix[5] = root->matrix[10] = unit * cosine;
    root->matrix[6] = unit * sine;
    root->matrix[9] = unit * -sine;
    return true;
}

typedef struct {
    const struct aiNode *node;
    uint32_t parent;
    bool parent_mirrors;
} waiting_node;

typedef ARRAY(waiting_node) node_queue;

static bool read_node(rw_model *model, waiting_node next, node_queue *queue, bool *mirrored) {
    const struct aiNode *from = next.node;
    uint32_t index = model->nodes.count;
    model_node *node = model_add_node(model, next.parent, from->mName.data);
    if (!node) return false;

    mat4 rows;
    memcpy(rows, &from->mTransformation, sizeof rows);
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 4; column++)
            node->matrix[4 * column + row] = rows[row][column];

    mat3 axes;
    glm_mat4_pick3(rows, axes);
    bool mirrors = next.parent_mirrors != (glm_mat3_det(axes) < 0);

    /* A node shows one mesh, so several get a child each. */
    for (unsigned i = 0; i < from->mNumMeshes; i++) {
        if (from->mNumMeshes > 1 && !(node = model_add_node(model, index, NULL))) return false;
        node->mesh = from->mMeshes[i];
        mirrored[node->mesh] = mirrors;
    }
    for (unsigned i = 0; i < from->mNumChildren; i++)
        if (!array_push(queue, (waiting_node){from->mChildren[i], index, mirrors})) return false;
    return true;
}

/* With a queue, since a hierarchy may be deeper than the stack. `mirrored` gets, for each mesh,
 * whether its node's transforms mirror it. */
static bool read_nodes(const assimp_scene *source, bool *mirrored) {
    node_queue queue = {0};
    bool read =
        add_root(source) && array_push(&queue, (waiting_node){source->scene->mRootNode, 0, false});
    for (size_t i = 0; read && i < queue.count; i++)
        read = read_node(source->loader->model, queue.items[i], &queue, mirrored);
    array_deinit(&queue);
    return read || loader_out_of_memory(source->loader);
}

static bool refuse(model_loader *loader) {
    const char *reason = aiGetErrorString();
    if (strstr(reason, "No suitable reader")) {
        const char *extension = strrchr(loader->desc->path, '.');
        if (extension && aiIsExtensionSupported(extension))
            return loader_malformed(loader, "it cannot be read as a %s file", extension);
        return loader_fail(loader, RW_ERR_MALFORMED,
                           "not a model in a known format; export it as glTF, OBJ, STL or PLY");
    }
    size_t length = strnlen(reason, 200);
    while (length && strchr(".!\n ", reason[length - 1])) length--;
    return loader_malformed(loader, "it cannot be read (%.*s)", (int)length, reason);
}

/* assimp would wait for ever for the end of a PLY header that has none. */
static bool check_ply_header(model_loader *loader) {
    FILE *file = fopen(loader->desc->path, "rb");
    if (!file) return true;
    char word[16];
    bool in_header = fscanf(file, "%15s", word) == 1 && !strcasecmp(word, "ply");
    while (in_header && fscanf(file, "%15s", word) == 1)
        in_header = strcmp(word, "end_header") != 0;
    fclose(file);
    return !in_header || loader_malformed(loader, "%s", "its header has no end_header");
}

/* `*scene` is the caller's to release, whatever happens. */
static bool import(model_loader *loader, const struct aiScene **scene) {
    struct aiPropertyStore *options = aiCreatePropertyStore();
    aiSetImportPropertyInteger(options, AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
    aiSetImportPropertyInteger(options, AI_CONFIG_IMPORT_COLLADA_IGNORE_UP_DIRECTION,
                               loader->desc->up != RW_UP_DEFAULT);
    *scene = aiImportFileExWithProperties(loader->desc->path, 0, NULL, options);
    aiReleasePropertyStore(options);
    if (!*scene) return refuse(loader);
    if (!(*scene)->mRootNode || !(*scene)->mNumMeshes) return true;

    for (unsigned i = 0; i < (*scene)->mNumMeshes; i++) {
        if (!assimp_check_mesh(loader, (*scene)->mMeshes[i])) return false;
        assimp_recount_primitives((*scene)->mMeshes[i]);
    }
    *scene = aiApplyPostProcessing(*scene, aiProcess_Triangulate | aiProcess_SortByPType);
    return *scene || loader_malformed(loader, "%s", "its faces cannot be cut into triangles");
}

static bool convert(model_loader *loader, const struct aiScene *scene) {
    if (!scene->mRootNode || !scene->mNumMeshes) return true;
    assimp_scene source = {loader, scene, format_of(scene)};
    bool *mirrored = calloc(scene->mNumMeshes, sizeof *mirrored);
    bool read = mirrored ? read_nodes(&source, mirrored) : loader_out_of_memory(loader);
    for (unsigned i = 0; read && i < scene->mNumMeshes; i++)
        read = assimp_read_mesh(&source, scene->mMeshes[i],
                                source.format->winds_as_placed && mirrored[i]);
    free(mirrored);
    return read;
}

bool assimp_read(model_loader *loader) {
    const struct aiScene *scene = NULL;
    bool read = check_ply_header(loader) && import(loader, &scene) && convert(loader, scene);
    aiReleaseImport(scene);
    return read;
}
