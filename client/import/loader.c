#include "client/import/loader.h"

#include "client/import/text_cursor.h"
#include "client/import/whole_file.h"

#include <errno.h>
#include <string.h>

bool loader_add_root(model_loader *loader, rw_up up, double unit) {
    model_node *root = model_add_node(loader->model, MODEL_NONE, NULL);
    if (!root) return loader_out_of_memory(loader);
    if (loader->desc->up) up = loader->desc->up;
    if (loader->desc->unit) unit = loader->desc->unit;
    root->matrix[0] = unit;
    root->matrix[5] = root->matrix[10] = up == RW_UP_Z ? unit : 0;
    root->matrix[6] = up == RW_UP_Z ? 0 : unit;
    root->matrix[9] = -root->matrix[6];
    return true;
}

bool loader_add_named_node(model_loader *loader, uint32_t parent, wire_span name) {
    char *terminated = text_copy(name);
    bool added = terminated && model_add_node(loader->model, parent, terminated);
    free(terminated);
    return added || loader_out_of_memory(loader);
}

char *loader_read_file(model_loader *loader, const char *path, size_t *size) {
    char *bytes = whole_file_read(path, size);
    if (!bytes)
        fault_set(loader->error, errno == ENOMEM ? RW_ERR_MEMORY : RW_ERR_BAD_ARGUMENT, path,
                  "%s; check the path and its permissions", strerror(errno));
    return bytes;
}
