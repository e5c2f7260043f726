/* The steps of a load that are the same whichever reader runs. */
#include "client/import/assimp_reader.h"
#include "client/import/format.h"

#include <math.h>
#include <sys/stat.h>

static bool check_request(model_loader *loader) {
    const rw_model_desc *desc = loader->desc;
    for (size_t i = 0; i < COUNT_OF(desc->reserved); i++)
        if (desc->reserved[i])
            return loader_fail(
                loader, RW_ERR_UNSUPPORTED,
                "`reserved` is not zero; zero the descriptor, or use a later library");
    if (desc->up > RW_UP_Z)
        return loader_fail(loader, RW_ERR_BAD_ARGUMENT, "`up` is %u, which is no rw_up", desc->up);
    if (!isfinite(desc->unit) || desc->unit < 0)
        return loader_fail(loader, RW_ERR_BAD_ARGUMENT, "`unit` is %g, but must be above 0",
                           desc->unit);

    struct stat status;
    if (!stat(desc->path, &status) && !S_ISREG(status.st_mode))
        return loader_fail(loader, RW_ERR_BAD_ARGUMENT, "not a file; name a model file");
    return true;
}

static bool check_model(model_loader *loader) {
    bool draws = false;
    array_each(node, &loader->model->nodes) {
        draws |= node->mesh != MODEL_NONE;
        for (int i = 0; i < 16; i++)
            if (!isfinite(node->matrix[i]))
                return loader_malformed(loader, "the transform of node \"%s\" holds %g",
                                        node->name ? node->name : "", node->matrix[i]);
    }
    return draws || loader_malformed(loader, "%s", "it holds no triangles, lines or points");
}

static bool read_model(model_loader *loader, rw_model_desc *desc) {
    static bool (*const READERS[])(model_loader *) = {
        [FORMAT_OTHER] = assimp_read, [FORMAT_X] = x_read,     [FORMAT_GLTF] = gltf_read,
        [FORMAT_PLY] = ply_read,      [FORMAT_STL] = stl_read, [FORMAT_OBJ] = obj_read,
        [FORMAT_URDF] = urdf_read};
    model_format format;
    if (!format_identify(loader, &format)) return false;
    if (loader->is_part && format == FORMAT_URDF)
        return loader_fail(loader, RW_ERR_MALFORMED, "it is a robot, where a mesh is wanted");
    if (loader->is_part) desc->up = format == FORMAT_GLTF ? RW_UP_Y : RW_UP_Z;
    return READERS[format](loader);
}

static rw_model *load(rw_model_desc desc, bool is_part, rw_error *error) {
    model_loader loader = {
        .desc = &desc, .model = calloc(1, sizeof(rw_model)), .error = error, .is_part = is_part};
    bool loaded = (loader.model || loader_out_of_memory(&loader)) && check_request(&loader) &&
                  read_model(&loader, &desc) && check_model(&loader);
    if (loaded) return loader.model;
    rw_model_destroy(loader.model);
    return NULL;
}

rw_model *model_load_part(const rw_model_desc *robot, const char *path, rw_error *error) {
    return load((rw_model_desc){.path = path, .warn = robot->warn, .context = robot->context}, true,
                error);
}

rw_model *rw_model_load(const rw_model_desc *desc, rw_error *error) {
    if (!desc || !desc->path || !*desc->path) {
        fault_set(error, RW_ERR_BAD_ARGUMENT, NULL, "the path is empty; name a model file");
        return NULL;
    }
    return load(*desc, false, error);
}
