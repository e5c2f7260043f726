/* A model as plain data, in the protocol's conventions. Readers fill one in; prefab.c sends it. */
#pragma once

#include "base/array.h"
#include "client/import/maps.h"

/* In place of an index into one of a model's arrays. */
#define MODEL_NONE UINT32_MAX

typedef struct {
    char *source; /* as the model file names it */
    map_treatment treatment;
    rw_image *image; /* NULL if it could not be read */
} model_image;

typedef struct {
    uint64_t origin;   /* a reader's key, by which it finds the material again */
    rw_skin_desc skin; /* whose stages have no textures yet */
    size_t stage_count;
    uint32_t images[RW_MAX_STAGES]; /* for each stage */
    bool color_mapped;              /* a stage gives the surface its colour */
} model_material;

typedef enum {
    MODEL_POSITION, /* 3 floats */
    MODEL_NORMAL,   /* 3 floats */
    MODEL_COLOR,    /* 4 bytes, sRGB and alpha */
    MODEL_UV0,      /* 2 floats, from the top left; the other sets follow */
    MODEL_ATTRIBUTE_COUNT = MODEL_UV0 + RW_MAX_UV_SETS
} model_attribute;

/* The bytes that one vertex takes in each column. */
size_t model_attribute_size(model_attribute attribute);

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

/* Gives the mesh a column of `vertex_count` zeros. NULL if memory ran out. */
void *model_add_column(model_mesh *mesh, model_attribute attribute);
