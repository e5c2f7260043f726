/* A model as plain data, in the protocol's conventions. Readers fill one in; prefab.c sends it. */
#pragma once

#include "base/array.h"

#include <renderwire_import.h>

/* In place of an index into one of a model's arrays. */
#define MODEL_NONE UINT32_MAX

typedef struct {
    char *source; /* as the model file names it */
    uint32_t width, height;
    uint8_t *rgb; /* the top row first; NULL if it could not be read */
} model_image;

typedef struct {
    float color[3]; /* sRGB */
    bool unlit, two_sided;
    uint32_t image;
    rw_filter filter;
    rw_wrap wrap;
} model_material;

typedef enum {
    MODEL_POSITION, /* 3 floats */
    MODEL_NORMAL,   /* 3 floats */
    MODEL_COLOR,    /* 4 bytes, sRGB and alpha */
    MODEL_UV,       /* 2 floats, from the top left */
    MODEL_ATTRIBUTE_COUNT
} model_attribute;

/* The bytes that one vertex takes in each column. */
extern const size_t model_attribute_size[MODEL_ATTRIBUTE_COUNT];

typedef struct {
    rw_primitive primitive; /* triangles, lines or points */
    size_t vertex_count, index_count;
    void *columns[MODEL_ATTRIBUTE_COUNT]; /* packed; NULL for what the vertices lack */
    uint32_t *indices;                    /* NULL to use the vertices in order */
    uint32_t material;
} model_mesh;

typedef struct {
    char *name;        /* may be NULL */
    uint32_t parent;   /* an earlier node */
    double matrix[16]; /* column-major */
    uint32_t mesh;
} model_node;

/* The first node is the only root. It turns the file's axes and units into ours. */
struct rw_model {
    ARRAY(model_node) nodes;
    ARRAY(model_mesh) meshes;
    ARRAY(model_material) materials;
    ARRAY(model_image) images;
};

/* Appends a node with no transform and no mesh. NULL if memory ran out. `name` may be NULL. */
model_node *model_add_node(rw_model *model, uint32_t parent, const char *name);

/* The index of an equal material, which is added if need be. MODEL_NONE if memory ran out. */
uint32_t model_intern_material(rw_model *model, const model_material *material);

/* Gives the mesh a column of `vertex_count` zeros. NULL if memory ran out. */
void *model_add_column(model_mesh *mesh, model_attribute attribute);
