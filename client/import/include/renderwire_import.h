/* librenderwire-import: reads model and image files, and shows them through a client.
 *
 *     rw_model *duck = rw_model_load(&(rw_model_desc){.path = "duck.glb"}, &error);
 *     rw_prefab prefab = rw_model_upload(client, duck, &error);
 *     rw_model_destroy(duck);
 *     rw_node_create(client, &(rw_node_desc){.prefab = prefab, .position = {1, 0, 0}});
 *     rw_node_create(client, &(rw_node_desc){.prefab = prefab, .position = {3, 0, 0}});
 *     rw_commit(client);
 *
 * A call that fails returns NULL, false or an id of 0, leaves nothing behind, and fills `error`, if
 * that is not NULL. What the server refuses comes back later, as for any command. */
#ifndef RENDERWIRE_IMPORT_H
#define RENDERWIRE_IMPORT_H

#include <renderwire.h>

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Images ---- */

typedef struct rw_image rw_image;

/* Reads a PNG, JPEG, BMP, TGA or DDS file, whatever its name ends in. It needs no server. Grey
 * stays grey, and BC1 to BC3 stay compressed, with their mipmaps. Fails with RW_ERR_BAD_ARGUMENT if
 * the file cannot be opened, RW_ERR_MALFORMED if it is broken or no image, and RW_ERR_UNSUPPORTED
 * for other kinds of DDS. */
rw_image *rw_image_load(const char *path, rw_error *error);

/* Likewise, from a file's bytes. `name` is for the error, and may be NULL. */
rw_image *rw_image_decode(rw_bytes file, const char *name, rw_error *error);

/* Its size, format and texels, ready for `rw_texture_create`. It lasts as long as the image. */
const rw_texture_desc *rw_image_view(const rw_image *image);

/* `image` may be NULL. */
void rw_image_destroy(rw_image *image);

/* Loads an image and creates a texture from it. */
rw_texture rw_texture_load(rw_client *client, const char *path, rw_error *error);

/* ---- Models: a file's contents, in this process's memory ---- */

typedef struct rw_model rw_model;

typedef enum rw_up {
    RW_UP_DEFAULT, /* Z for STL and PLY, the declared axis for COLLADA, otherwise Y */
    RW_UP_Y,
    RW_UP_Z,
} rw_up;

typedef struct rw_model_desc {
    const char *path;
    rw_up up;    /* which of the file's axes points up; it becomes Z */
    double unit; /* metres to one of the file's units; 1, or what a COLLADA file declares */

    double ticks_per_second; /* for a .x file that does not say; see docs/formats/x.md */

    /* For URDF: folders that hold the packages of `package://` paths, or are them, joined by ":"
     * (";" on Windows). By default, those around the file, $ROS_PACKAGE_PATH and
     * $AMENT_PREFIX_PATH. */
    const char *package_path;
    bool collision; /* for URDF: show the links' collision shapes in place of their visual ones */

    /* Is told, in one line each, of faults that do not stop the load, such as a missing texture. */
    void (*warn)(const char *message, void *context);
    void *context;
    uint64_t reserved[16];
} rw_model_desc;

/* Reads a model and its textures, and turns it to right-handed Z up. It needs no server. Fails with
 * RW_ERR_BAD_ARGUMENT if the file cannot be opened, and RW_ERR_MALFORMED if it is no usable model.
 * Load on one thread at a time: assimp keeps its last error in a global. */
rw_model *rw_model_load(const rw_model_desc *desc, rw_error *error);

/* `model` may be NULL. */
void rw_model_destroy(rw_model *model);

/* ---- Sending a model ---- */

/* Creates a prefab, for `rw_node_desc.prefab` to place. Its vertices and texels go to the socket
 * with no copy, and the model may be destroyed as soon as this returns. Fails with RW_ERR_LIMIT,
 * having sent nothing, if it is longer than the server's `message_bytes`. */
rw_prefab rw_model_upload(rw_client *client, const rw_model *model, rw_error *error);

/* Writes a file of what `rw_prefab_create`, or `prefab.create` in any language, takes as data. */
bool rw_model_write(const rw_model *model, const char *path, rw_error *error);

/* ---- What a model holds ---- */

typedef struct rw_model_summary {
    uint64_t triangles, lines, points; /* drawn, with every instance counted */
    /* Around the vertices in use, in a copy's frame, with no skinning or morphing. */
    rw_vec3 min, max;
    /* Likewise, but skinned and morphed: as a copy shows before anything moves it. */
    rw_vec3 posed_min, posed_max;

    const char *const *nodes; /* the names of those that have one, parents first */
    size_t node_count;
    const char *const *bones; /* of the nodes that pull on a vertex; "" for one with no name */
    size_t bone_count;
    const rw_clip_info *clips; /* these two are as `rw_prefab_describe` will give them */
    size_t clip_count;
    const rw_joint *joints;
    size_t joint_count;
} rw_model_summary;

/* It needs no server. The names are the model's, and last as long as that does. */
rw_model_summary *rw_model_summarize(const rw_model *model, rw_error *error);

/* `summary` may be NULL. */
void rw_model_summary_destroy(rw_model_summary *summary);

#ifdef __cplusplus
}
#endif

#endif
