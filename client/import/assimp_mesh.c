#include "client/import/assimp_scene.h"
#include "client/import/normals.h"

#include <math.h>
#include <string.h>

_Static_assert(sizeof(struct aiVector3D) == 3 * sizeof(float), "assimp's vectors are copied whole");

static bool is_finite(struct aiVector3D vector) {
    return isfinite(vector.x) && isfinite(vector.y) && isfinite(vector.z);
}

bool assimp_check_mesh(model_loader *loader, const struct aiMesh *mesh) {
    if (!mesh->mNumVertices || !mesh->mVertices)
        return loader_malformed(loader, "the mesh \"%s\" has no vertices", mesh->mName.data);
    for (unsigned i = 0; i < mesh->mNumVertices; i++)
        if (!is_finite(mesh->mVertices[i]))
            return loader_malformed(loader, "the position of vertex %u is not finite", i);
    for (unsigned i = 0; i < mesh->mNumFaces; i++) {
        const struct aiFace *face = &mesh->mFaces[i];
        if (!face->mNumIndices) return loader_malformed(loader, "face %u has no vertices", i);
        for (unsigned k = 0; k < face->mNumIndices; k++)
            if (face->mIndices[k] >= mesh->mNumVertices)
                return loader_malformed(loader, "face %u uses vertex %u, but there are only %u", i,
                                        face->mIndices[k], mesh->mNumVertices);
    }
    return true;
}

void assimp_recount_primitives(struct aiMesh *mesh) {
    static const unsigned by_corners[] = {0, aiPrimitiveType_POINT, aiPrimitiveType_LINE,
                                          aiPrimitiveType_TRIANGLE, aiPrimitiveType_POLYGON};
    mesh->mPrimitiveTypes = mesh->mNumFaces ? 0 : aiPrimitiveType_POINT;
    for (unsigned i = 0; i < mesh->mNumFaces; i++)
        mesh->mPrimitiveTypes |= by_corners[MIN(mesh->mFaces[i].mNumIndices, 4)];
}

/* A point cloud has no faces. */
static bool read_faces(const struct aiMesh *from, bool reversed, model_mesh *mesh) {
    static const rw_primitive by_corners[] = {[1] = RW_POINTS, [2] = RW_LINES, [3] = RW_TRIANGLES};
    size_t corners = from->mNumFaces ? MIN(from->mFaces[0].mNumIndices, 3) : 1;
    mesh->primitive = by_corners[corners];
    if (!from->mNumFaces) return true;

    if (!(mesh->indices = calloc(from->mNumFaces, corners * sizeof(uint32_t)))) return false;
    for (const struct aiFace *face = from->mFaces; face < from->mFaces + from->mNumFaces; face++)
        for (size_t k = 0; k < corners; k++)
            mesh->indices[mesh->index_count++] = face->mIndices[reversed ? corners - 1 - k : k];
    return true;
}

static bool read_vectors(const struct aiVector3D *from, model_mesh *mesh, model_attribute into) {
    void *column = model_add_column(mesh, into);
    if (column) memcpy(column, from, mesh->vertex_count * sizeof *from);
    return column;
}

/* Where only some of a mesh's faces have normals, assimp gives the others zeros. */
static bool has_usable_normals(const struct aiMesh *from) {
    if (!from->mNormals) return false;
    size_t unusable = 0;
    for (unsigned i = 0; i < from->mNumVertices; i++) {
        struct aiVector3D normal = from->mNormals[i];
        unusable += !is_finite(normal) || (!normal.x && !normal.y && !normal.z);
    }
    /* A few are to be expected, from triangles that have no area. */
    return unusable <= from->mNumVertices / 100;
}

static bool read_colors(const assimp_scene *source, const struct aiColor4D *from, bool opaque,
                        model_mesh *mesh) {
    uint8_t(*colors)[4] = model_add_column(mesh, MODEL_COLOR);
    for (size_t i = 0; colors && i < mesh->vertex_count; i++) {
        const float rgb[] = {from[i].r, from[i].g, from[i].b};
        for (int k = 0; k < 3; k++) colors[i][k] = lroundf(255 * assimp_srgb(source, rgb[k]));
        colors[i][3] = opaque ? 255 : lroundf(255 * assimp_unit(from[i].a));
    }
    return colors;
}

/* Only the sets that the material uses. Whatever the format, assimp has (0, 0) at the bottom left.
 */
static bool read_uvs(const struct aiMesh *from, const model_material *material, model_mesh *mesh) {
    for (size_t stage = 0; stage < material->stage_count; stage++) {
        uint32_t set = material->skin.stages[stage].uv;
        if (mesh->columns[MODEL_UV0 + set]) continue;
        float(*uvs)[2] = model_add_column(mesh, MODEL_UV0 + set);
        if (!uvs) return false;
        for (size_t i = 0; i < mesh->vertex_count; i++) {
            uvs[i][0] = from->mTextureCoords[set][i].x;
            uvs[i][1] = 1 - from->mTextureCoords[set][i].y;
        }
    }
    return true;
}

/* This comes last, since computing normals renumbers the vertices. */
static bool read_normals(const assimp_scene *source, const struct aiMesh *from, model_mesh *mesh) {
    if (!source->format->ignore_normals && has_usable_normals(from))
        return read_vectors(from->mNormals, mesh, MODEL_NORMAL);
    /* The server lights triangles flat if they have no normals. */
    return mesh->primitive != RW_TRIANGLES || source->format->flat || normals_compute(mesh);
}

bool assimp_read_mesh(const assimp_scene *source, const struct aiMesh *from, bool reversed) {
    rw_model *model = source->loader->model;
    if (!array_push(&model->meshes, (model_mesh){.vertex_count = from->mNumVertices}))
        return loader_out_of_memory(source->loader);
    model_mesh *mesh = &array_last(&model->meshes);

    if (!assimp_read_material(source, from, &mesh->material)) return false;
    const model_material *material = &model->materials.items[mesh->material];
    bool opaque = material->skin.blend == RW_BLEND_OPAQUE;
    bool read = read_faces(from, reversed, mesh) &&
                read_vectors(from->mVertices, mesh, MODEL_POSITION) &&
                (!from->mColors[0] || read_colors(source, from->mColors[0], opaque, mesh)) &&
                read_uvs(from, material, mesh) && read_normals(source, from, mesh);
    return read || loader_out_of_memory(source->loader);
}
