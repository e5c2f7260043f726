/* Part of <renderwire.h>: hierarchy, bounds, ray casts and statistics. */
#ifndef RENDERWIRE_QUERIES_H
#define RENDERWIRE_QUERIES_H

#include <renderwire/pictures.h>

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Queries ----
 *
 * A query waits for its answer, which reflects exactly this client's commits so far. On failure the
 * result is zeroed. What a result points to is lent by the client, aligned for its type, until the
 * same function is next called. Hidden nodes and instances have no bounds and are never hit.
 *
 * A result may name any client's node, by the `id` that its own client knows it by. That id is of
 * use to this client only where the result says `own`. */

/* A node or camera to ask about: this client's by id, or any client's by path or key. */
typedef struct rw_ref {
    uint32_t id;
    const char *path;
    rw_key key;
} rw_ref;

static inline rw_ref rw_ref_id(uint32_t id) {
    rw_ref ref = {id, NULL, 0};
    return ref;
}

static inline rw_ref rw_ref_path(const char *path) {
    rw_ref ref = {0, path, 0};
    return ref;
}

static inline rw_ref rw_ref_key(rw_key key) {
    rw_ref ref = {0, NULL, key};
    return ref;
}

#define RW_WORLD rw_ref_id(0)

typedef struct rw_node_info {
    bool found; /* if not, the rest is zero */
    uint32_t id;
    bool own;
    bool camera, light;
    uint32_t label;     /* its own, or inherited */
    const char *client; /* the name of its client */
    rw_key key;
    uint64_t reserved[4];
} rw_node_info;

/* Finds a node, camera or light. Among equal paths this client's own wins, then the oldest. */
rw_status rw_node_find(rw_client *client, const char *path, rw_node_info *info);

enum {
    RW_TREE_VISIBLE = 1 << 0,
    RW_TREE_SHOWN = 1 << 1, /* it and all its ancestors are visible */
    RW_TREE_OWN = 1 << 2,
    RW_TREE_CAMERA = 1 << 3,
    RW_TREE_HAS_MESH = 1 << 4,
    RW_TREE_HAS_CHILDREN = 1 << 5,
    RW_TREE_ORPHAN = 1 << 6, /* its parent, another client's, has gone */
    RW_TREE_LIGHT = 1 << 7,
};

#define RW_NO_ROW UINT32_MAX
#define RW_ANY_DEPTH UINT32_MAX

/* A row for each node: parents first, and siblings in order of creation. */
typedef struct rw_tree {
    size_t count;
    const uint32_t *id;
    const uint32_t *parent;  /* its row, or RW_NO_ROW */
    const uint32_t *label;   /* its own, or inherited */
    const uint8_t *flags;    /* RW_TREE_* */
    const char *const *name; /* "" if it has none */
    const rw_key *key;
    uint64_t reserved[4];
} rw_tree;

/* Lists `top` and `depth` levels below it, or RW_ANY_DEPTH. RW_WORLD has no row itself. */
rw_status rw_node_tree(rw_client *client, rw_ref top, uint32_t depth, rw_tree *tree);

typedef struct rw_transform {
    double matrix[16]; /* from the node's frame to the world, column-major */
    rw_vec3 position;  /* that matrix, taken apart */
    rw_quat rotation;
    rw_vec3 scale;           /* Z is negative if it mirrors */
    double local_matrix[16]; /* from the node's frame to its parent's */
    bool shown;              /* it and all its ancestors are visible */
    uint64_t reserved[4];
} rw_transform;

rw_status rw_node_transform(rw_client *client, rw_ref node, rw_transform *transform);

typedef struct rw_node_details {
    rw_key key;
    uint32_t id; /* 0 for a copy's node with none */
    const char *path, *name;
    const char *client;     /* the name of its client */
    const char *kind;       /* "group", "mesh", "camera" or "light" */
    uint32_t label, layers; /* its own, or inherited */
    rw_color color;
    uint64_t children;

    /* For a mesh: */
    const char *primitive; /* as on the wire, such as "triangles"; else "" */
    uint64_t vertices;     /* that it draws, or with indices, how many of those */
    uint64_t triangles;    /* counted once */
    uint64_t instances;
    uint64_t textures;

    /* For a camera: */
    rw_vec3 forward, up;    /* in the world */
    double fov_y_degrees;   /* 0 if it is orthographic */
    uint32_t width, height; /* if it is calibrated, of a picture that asks for no size; else 0 */
    uint64_t reserved[8];
} rw_node_details;

rw_status rw_node_describe(rw_client *client, rw_ref node, rw_node_details *details);

typedef struct rw_bounds {
    bool found;       /* whether anything is shown; if not, the rest is zero */
    rw_vec3 min, max; /* in the world */
    uint64_t reserved[4];
} rw_bounds;

/* Gets the box around what a subtree, or RW_WORLD, shows. */
rw_status rw_node_bounds(rw_client *client, rw_ref top, rw_bounds *bounds);
/* The same, for framing: it leaves out a plain ground or sky that lies far around the rest. */
rw_status rw_subject_bounds(rw_client *client, rw_ref top, rw_bounds *bounds);

typedef struct rw_ray_desc {
    rw_vec3 origin;
    rw_vec3 direction;   /* of any length but zero */
    double max_distance; /* farther hits do not count; no limit */
    uint32_t layers;     /* only nodes in any of these are hit; all */
    uint64_t reserved[4];
} rw_ray_desc;

typedef struct rw_hit {
    bool found;        /* if not, the rest is zero */
    double distance;   /* along the ray, in metres */
    rw_vec3 position;  /* in the world */
    rw_vec3 normal;    /* the triangle's, on the side that faces the ray */
    uint32_t label;    /* as in the label plane */
    uint32_t instance; /* the index in its set, else RW_NO_INSTANCE */
    uint32_t triangle; /* its place among those that the mesh draws */
    uint32_t id;       /* the node, or its nearest ancestor with an id; 0 for an `rw_draw` */
    bool own;
    rw_key key; /* of the node itself; 0 for an `rw_draw` */
    uint64_t reserved[8];
} rw_hit;

/* Finds the first triangle on a ray, from either side. Levels of detail do not apply. */
rw_status rw_raycast(rw_client *client, const rw_ray_desc *desc, rw_hit *hit);

/* Many rays, such as a lidar's sweep, as packed columns. */
typedef struct rw_rays_desc {
    size_t count;
    const float *directions; /* 3 a row, of any length but zero */
    rw_vec3 origin;
    const float *origins; /* 3 a row, added to `origin`; may be NULL */
    rw_ref frame;         /* the node whose frame the rays are in, such as a sensor; RW_WORLD */
    double max_distance;  /* farther hits do not count; no limit */
    uint32_t layers;      /* only nodes in any of these are hit; all */
    uint64_t reserved[8];
} rw_rays_desc;

/* A row for each ray, in the world's frame. */
typedef struct rw_hits {
    size_t count;
    const float *distance;    /* +inf for a miss */
    const float *normal;      /* 3 a row, facing the ray; zeros for a miss */
    const uint32_t *label;    /* 0 for a miss */
    const uint32_t *instance; /* the index in its set, else RW_NO_INSTANCE */
    uint64_t reserved[4];
} rw_hits;

rw_status rw_raycast_batch(rw_client *client, const rw_rays_desc *desc, rw_hits *hits);

/* Finds the triangle that a picture would show at a pixel. Whole numbers are pixel centres, and
 * (0, 0) is the top left. Only the camera, the size, `pick_radius` and what `aids` hides matter. */
rw_status rw_pick(rw_client *client, const rw_render_desc *picture, double x, double y,
                  rw_hit *hit);

typedef struct rw_box_desc {
    rw_vec3 min, max; /* in the world */
    uint32_t layers;  /* only nodes in any of these count; all */
    uint64_t reserved[4];
} rw_box_desc;

/* A row for each node or instance, in order of creation and then of index. */
typedef struct rw_objects {
    size_t count;
    const uint32_t *id; /* its node */
    const uint8_t *own;
    const uint32_t *label;    /* as in the label plane */
    const uint32_t *instance; /* the index in its set, else RW_NO_INSTANCE */
    uint64_t reserved[4];
} rw_objects;

/* Lists the objects whose bounds touch a box. */
rw_status rw_query_box(rw_client *client, const rw_box_desc *desc, rw_objects *objects);

/* Lists the objects whose bounds are in a picture's view, behind others or not. Only the camera and
 * the size of `picture` matter. */
rw_status rw_query_frustum(rw_client *client, const rw_render_desc *picture, rw_objects *objects);

/* ---- Statistics ---- */

typedef enum rw_scope { RW_THIS_WORLD, RW_ALL_WORLDS } rw_scope;

/* One member of `rw_stats`, over recent renders. */
typedef struct rw_figure {
    const char *name;
    double latest, mean, max;
    uint64_t reserved[2];
} rw_figure;

typedef struct rw_advice {
    const char *code;    /* "poor_batching", "no_levels_of_detail" or "high_memory" */
    const char *message; /* what was seen, and what to do about it */
    uint64_t reserved[2];
} rw_advice;

typedef struct rw_report {
    uint64_t renders; /* how many the figures cover: the last 100 at most */
    uint64_t clients; /* connected, this one included */
    uint64_t nodes;   /* and cameras */
    uint64_t commits;
    uint64_t bytes_in;         /* of scene commands committed so far */
    uint64_t gpu_bytes;        /* now held by all worlds' buffers, instances and textures */
    uint64_t stored_buffers;   /* static ones that the server holds, equal ones counted once */
    uint64_t stored_textures;  /* likewise */
    uint64_t stored_materials; /* of skins, likewise */
    uint64_t shared_bytes;     /* of buffers and textures not stored, because equal ones exist */
    const rw_figure *figures;  /* none before the first picture */
    size_t figure_count;
    const rw_advice *advice;
    size_t advice_count;
    uint64_t reserved[8];
} rw_report;

/* Gets figures on recent pictures, with advice drawn from them. It is a query like those above. */
rw_status rw_query_stats(rw_client *client, rw_scope scope, rw_report *report);

#ifdef __cplusplus
}
#endif

#endif
