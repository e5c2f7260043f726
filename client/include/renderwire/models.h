/* Part of <renderwire.h>: prefabs, clips, animation and joints. */
#ifndef RENDERWIRE_MODELS_H
#define RENDERWIRE_MODELS_H

#include <renderwire/nodes.h>

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Prefabs ----
 *
 * A prefab is a model on the server: uploaded once, and placed any number of times by a node's
 * `prefab`. The copies share its buffers and textures, and each has its own pose.
 * <renderwire_import.h> makes prefabs from model files. */

/* `data` is what `renderwire convert` wrote, or a draft collected. If the server refuses any of it,
 * it refuses all. Large data go to the socket with no copy. */
rw_prefab rw_prefab_create(rw_client *client, rw_bytes data);

/* Copies that were placed stay. */
rw_status rw_prefab_destroy(rw_client *client, rw_prefab prefab);

typedef struct rw_clip_info {
    const char *name; /* "" if it has none */
    double duration;  /* in seconds */
    uint64_t reserved[2];
} rw_clip_info;

typedef struct rw_prefab_info {
    uint64_t nodes;            /* how many a copy has */
    uint64_t labels;           /* a copy shows labels from its node's own up to this many more */
    const rw_clip_info *clips; /* as `rw_animation_desc.index` counts them */
    size_t clip_count;
    const rw_joint *joints; /* those that mimic none, as `rw_joints_desc.index` counts them */
    size_t joint_count;
    uint64_t reserved[8];
} rw_prefab_info;

/* Lists a prefab's clips and joints. It is a query, so commit the prefab first. What `info` points
 * to is lent until this is next called. */
rw_status rw_prefab_describe(rw_client *client, rw_prefab prefab, rw_prefab_info *info);

/* Gives an id to a node beneath `copy` that has none yet, such as a bone. `name` is its name, or
 * the last steps of its path; among several, the oldest is taken. It is then a node like any other.
 */
rw_node rw_node_bind(rw_client *client, rw_node copy, const char *name);

/* ---- Drafts ----
 *
 * A draft is a client with no connection, whose calls collect into a prefab's data. Use it to
 * create buffers, meshes, textures, skins, instance sets, levels of detail, nodes and clips, and to
 * update nodes. Its ids are its own. Commits, pictures and queries fail with RW_ERR_UNSUPPORTED.
 *
 *     rw_client *draft = rw_draft_create(&error);
 *     rw_mesh box = rw_mesh_create(draft, &(rw_mesh_desc){.shape = RW_SHAPE_BOX});
 *     rw_node_create(draft, &(rw_node_desc){.name = "lid", .mesh = box});
 *     if (rw_draft_view(draft, &data) == RW_OK) prefab = rw_prefab_create(client, data);
 *     rw_draft_destroy(draft); */

/* On failure it returns NULL and fills `error`, if that is not NULL. */
rw_client *rw_draft_create(rw_error *error);

/* Gets all that has collected, valid until the draft's next call. While the draft holds errors that
 * have not been taken it fails with the oldest, so that half a model is not sent by mistake. */
rw_status rw_draft_view(rw_client *draft, rw_bytes *data);

/* `draft` may be NULL. */
void rw_draft_destroy(rw_client *draft);

/* ---- Clips ---- */

/* What a channel sets, and how many numbers that takes. */
typedef enum rw_property {
    RW_PROPERTY_POSITION,      /* 3 */
    RW_PROPERTY_ROTATION,      /* 4: x, y, z, w */
    RW_PROPERTY_SCALE,         /* 3 */
    RW_PROPERTY_MORPH_WEIGHTS, /* the channel's `morph_count` */
} rw_property;

/* As in glTF. */
typedef enum rw_interpolation {
    RW_KEYS_LINEAR, /* rotations take the shorter arc at a steady rate */
    RW_KEYS_STEP,
    RW_KEYS_CUBIC, /* a key has three values: its slope coming in, itself, its slope going out */
} rw_interpolation;

typedef struct rw_channel {
    rw_node node;
    rw_property property;
    rw_interpolation interpolation;
    size_t key_count;
    const float *times;  /* in seconds, never falling; the first and last keys hold outside them */
    const float *values; /* packed, key after key */
    size_t morph_count;  /* for RW_PROPERTY_MORPH_WEIGHTS: the weights in a value; 1 */
    uint64_t reserved[4];
} rw_channel;

enum { RW_MAX_CHANNELS = 16384 };

typedef struct rw_clip_desc {
    const char *name; /* what a prefab's copies play it by */
    double duration;  /* in seconds; up to the last key */
    const rw_channel *channels;
    size_t channel_count;
    uint64_t reserved[8];
} rw_clip_desc;

/* Creates an animation clip: keys that move nodes. */
rw_clip rw_clip_create(rw_client *client, const rw_clip_desc *desc);
rw_status rw_clip_destroy(rw_client *client, rw_clip clip);

/* ---- Animation ----
 *
 * Clips run on the server, by the clock that `rw_set_time` sets. */

typedef struct rw_animation_desc {
    /* At most one of these three. With none, the copy's first clip. */
    rw_clip clip;
    const char *name; /* of one of the copy's clips */
    uint32_t index;   /* a place among them */

    uint32_t layer;  /* 0 to 255; each plays its own clip, over those with lower numbers */
    double time;     /* where in the clip to be at this commit's time, in seconds */
    double speed;    /* seconds of the clip to one of the clock; it may be negative; 1 */
    bool paused;     /* in place of `speed`: a speed of 0 */
    bool no_loop;    /* hold at the clip's ends */
    double weight;   /* mixes between what lies under the layer (0) and the clip; 1 */
    bool weightless; /* in place of `weight`: a weight of 0 */
    double fade;     /* seconds of the clock over which what the layer was playing gives way */
    uint64_t reserved[8];
} rw_animation_desc;

enum {
    RW_ANIMATION_TIME = 1 << 0,
    RW_ANIMATION_SPEED = 1 << 1,
    RW_ANIMATION_NO_LOOP = 1 << 2,
    RW_ANIMATION_WEIGHT = 1 << 3,
};

#define RW_ALL_ANIMATIONS UINT32_MAX

/* Starts a clip on a node that holds a copy of a prefab, or with `desc->clip`, on any node. */
rw_status rw_animation_play(rw_client *client, rw_node node, const rw_animation_desc *desc);

/* Changes how the latest clip of `desc->layer` runs, from where it is now. It sets the `fields`
 * named, RW_ANIMATION_* joined by |. Here zero is a value. */
rw_status rw_animation_update(rw_client *client, rw_node node, uint32_t fields,
                              const rw_animation_desc *desc);

/* Ends the clip of a layer, or RW_ALL_ANIMATIONS. Over `fade` seconds of the clock, what it
 * moved goes back to its own pose. */
rw_status rw_animation_stop(rw_client *client, rw_node node, uint32_t layer, double fade);

/* ---- Joints ---- */

/* Values for many joints, as packed columns. Joints that mimic them follow. */
typedef struct rw_joints_desc {
    size_t count;
    const double *value;   /* radians or metres */
    const rw_node *nodes;  /* each row's node: one with a joint, or with `index`, one with a copy */
    rw_node node;          /* in place of `nodes`: one node that holds a copy, for all the rows */
    const uint32_t *index; /* each row's place among the copy's joints; with `node`, in order */
    uint64_t reserved[4];
} rw_joints_desc;

/* Sets them with one command, which one bad row refuses whole. */
rw_status rw_joints_update(rw_client *client, const rw_joints_desc *desc);

#ifdef __cplusplus
}
#endif

#endif
