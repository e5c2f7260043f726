#include "client/import/model.h"

#include "protocol/text.h"

size_t model_attribute_size(model_attribute attribute) {
    if (attribute == MODEL_COLOR) return 4;
    return (attribute >= MODEL_UV0 ? 2 : 3) * sizeof(float);
}

/* Files name their nodes in any encoding, but a step in a path is UTF-8 with no slash. */
static char *path_step(const char *name) {
    size_t size = strlen(name) + 1;
    char *step = malloc(size);
    if (!step) return NULL;
    wire_text_copy(step, size, wire_text(name));
    for (char *slash = step; (slash = strchr(slash, '/'));) *slash = '_';
    return step;
}

model_node *model_add_node(rw_model *model, uint32_t parent, const char *name) {
    const model_node plain = {
        .parent = parent,
        .matrix = {[0] = 1, [5] = 1, [10] = 1, [15] = 1},
        .mesh = MODEL_NONE,
    };
    if (!array_push(&model->nodes, plain)) return NULL;
    model_node *node = &array_last(&model->nodes);
    if (!name || !*name) return node;
    node->name = path_step(name);
    return node->name ? node : NULL;
}

void *model_add_column(model_mesh *mesh, model_attribute attribute) {
    return mesh->columns[attribute] = calloc(mesh->vertex_count, model_attribute_size(attribute));
}

void rw_model_destroy(rw_model *model) {
    if (!model) return;
    array_each(node, &model->nodes) free(node->name);
    array_each(mesh, &model->meshes) {
        for (int i = 0; i < MODEL_ATTRIBUTE_COUNT; i++) free(mesh->columns[i]);
        free(mesh->indices);
    }
    array_each(image, &model->images) {
        free(image->source);
        rw_image_destroy(image->image);
    }
    array_deinit(&model->nodes);
    array_deinit(&model->meshes);
    array_deinit(&model->materials);
    array_deinit(&model->images);
    free(model);
}
