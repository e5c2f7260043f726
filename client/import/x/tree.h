/* A .x file as a tree of objects, whatever its encoding. An object keeps its numbers in one row and
 * its strings in another, without the separators, which exporters seldom get right.
 * Throughout this folder, a function that fails has set the error. */
#pragma once

#include "client/import/loader.h"
#include "protocol/text.h"

/* The templates that mean something here. All others are passed over with what they hold. */
#define X_TEMPLATES(X)                                                                             \
    X(X_FRAME, "Frame")                                                                            \
    X(X_MATRIX, "FrameTransformMatrix")                                                            \
    X(X_MESH, "Mesh")                                                                              \
    X(X_NORMALS, "MeshNormals")                                                                    \
    X(X_UVS, "MeshTextureCoords")                                                                  \
    X(X_COLORS, "MeshVertexColors")                                                                \
    X(X_DECL_DATA, "DeclData")                                                                     \
    X(X_FVF_DATA, "FVFData")                                                                       \
    X(X_ADJACENCY, "FaceAdjacency")                                                                \
    X(X_WEIGHTS, "SkinWeights")                                                                    \
    X(X_MATERIAL_LIST, "MeshMaterialList")                                                         \
    X(X_MATERIAL, "Material")                                                                      \
    X(X_TEXTURE, "TextureFilename")                                                                \
    X(X_NORMAL_MAP, "NormalmapFilename")                                                           \
    X(X_EFFECT, "EffectInstance")                                                                  \
    X(X_NAMED_STRING, "EffectParamString")                                                         \
    X(X_NAMED_FLOATS, "EffectParamFloats")                                                         \
    X(X_NAMED_DWORD, "EffectParamDWord")                                                           \
    X(X_STRING, "EffectString")                                                                    \
    X(X_FLOATS, "EffectFloats")                                                                    \
    X(X_DWORD, "EffectDWord")                                                                      \
    X(X_TICK_RATE, "AnimTicksPerSecond")                                                           \
    X(X_ANIMATION_SET, "AnimationSet")                                                             \
    X(X_ANIMATION, "Animation")                                                                    \
    X(X_KEYS, "AnimationKey")                                                                      \
    X(X_PATCHES, "PatchMesh")                                                                      \
    X(X_PATCHES_9, "PatchMesh9")                                                                   \
    X(X_COMPRESSED_SET, "CompressedAnimationSet")

#define X_KIND(kind, name) kind,
typedef enum { X_UNKNOWN, X_REFERENCE, X_TEMPLATES(X_KIND) X_KIND_COUNT } x_kind;
#undef X_KIND

typedef struct {
    x_kind kind;
    char *name, *guid; /* either may be NULL; a reference's are those of what it refers to */
    size_t offset;     /* in the file's body */
    uint32_t parent, first_child, last_child, next; /* 0 for no child, or no next sibling */
    ARRAY(double) numbers;
    ARRAY(char *) strings;
} x_object;

typedef struct {
    const char *name; /* or GUID */
    const x_object *object;
} x_name;

/* Strings and names are kept as the file has them, in an encoding that it does not state. */
typedef struct {
    model_loader *loader;
    wire_span body; /* all after the header, inflated */
    bool binary, compressed, doubles;
    ARRAY(x_object) objects; /* in the file's order; the first stands for the file itself */
    uint32_t open;           /* the object that is being parsed */
    ARRAY(x_name) names;     /* sorted */
} x_tree;

enum { X_HEADER_BYTES = 16 };

void x_tree_deinit(x_tree *tree);

/* ---- Faults ---- */

/* Describes a fault at a place in the body. */
PRINTF_LIKE(3, 4) void x_fault_at(const x_tree *tree, size_t offset, const char *format, ...);
/* Likewise in an object, which it names. Unless that is `fatal`, it is a warning. */
PRINTF_LIKE(4, 5)
void x_fault_in(const x_tree *tree, const x_object *object, bool fatal, const char *format, ...);

#define x_fail_at(...) (x_fault_at(__VA_ARGS__), false)
#define x_fail(tree, object, ...) (x_fault_in(tree, object, true, __VA_ARGS__), false)
#define x_warn(tree, object, ...) x_fault_in(tree, object, false, __VA_ARGS__)

/* ---- Parsing ---- */

/* `*bytes` is the file, and becomes the file as it would be uncompressed. */
bool x_inflate(model_loader *loader, char **bytes, size_t *size);

/* Each parses the body. */
bool x_parse_text(x_tree *tree);
bool x_parse_binary(x_tree *tree);

x_kind x_kind_named(wire_span name);

/* Adds an object to the open one, and opens it. */
bool x_open(x_tree *tree, x_kind kind, wire_span name, size_t offset);
void x_close(x_tree *tree);
bool x_set_guid(x_tree *tree, wire_span guid);
bool x_add_string(x_tree *tree, wire_span string);

static inline x_object *x_open_object(const x_tree *tree) {
    return &tree->objects.items[tree->open];
}

/* Checks that no object is left open, and indexes the names. */
bool x_finish(x_tree *tree);

/* ---- Walking ---- */

static inline const x_object *x_object_at(const x_tree *tree, uint32_t index) {
    return index ? &tree->objects.items[index] : NULL;
}

static inline uint32_t x_index_of(const x_tree *tree, const x_object *object) {
    return object - tree->objects.items;
}

#define x_each_child(child, tree, object)                                                          \
    for (const x_object *child = x_object_at(tree, (object)->first_child); child;                  \
         child = x_object_at(tree, child->next))

/* The first frame with the name, or NULL. */
const x_object *x_frame_named(const x_tree *tree, const char *name);

/* The object, or what it refers to, if that is of the kind. Otherwise NULL. */
const x_object *x_as(const x_tree *tree, const x_object *object, x_kind kind);

/* The first child that is, or refers to, an object of the kind. NULL if there is none. */
const x_object *x_child(const x_tree *tree, const x_object *object, x_kind kind);

/* For messages: its name, or else its GUID, or else nothing. */
const char *x_label(const x_object *object);
