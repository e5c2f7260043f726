/* Part of <renderwire.h>: cameras, lights, wind and pictures. */
#ifndef RENDERWIRE_PICTURES_H
#define RENDERWIRE_PICTURES_H

#include <renderwire/values.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Names any client's node or camera within a world, named or not; 0 is none. Queries give them.
 * A key follows from the client's name and the node's id, so it still holds when that program is
 * run again, and at any frame of a recording. */
typedef uint64_t rw_key;

/* ---- Cameras ---- */

typedef enum rw_axes {
    RW_AXES_OPENGL, /* looks along -Z, with Y up */
    RW_AXES_OPENCV, /* looks along +Z, with Y down */
} rw_axes;

/* A calibration as OpenCV gives it, in pixels. The centre of the top-left pixel is (0, 0). */
typedef struct rw_intrinsics {
    double fx, fy, cx, cy;
    double distortion[8]; /* k1, k2, p1, p2, k3, k4, k5, k6 */
    /* The size that was calibrated, if known. It is then the size of a picture that asks for none,
     * and the rest is scaled to suit one that does. */
    uint32_t width, height;
    uint64_t reserved[4];
} rw_intrinsics;

/* A camera looks from `position` at `target`, unless it has a `rotation` or other `axes`. With
 * none of the four, it has its parent's pose. */
typedef struct rw_camera_desc {
    const char *name;        /* its step in a path */
    rw_node parent;          /* the node that it rides on; all below is in that node's frame */
    const char *parent_path; /* in place of `parent`: any client's node */
    rw_vec3 position;
    rw_vec3 target;
    rw_vec3 up; /* with `target`: Z, or Y when looking along Z */
    rw_quat rotation;
    rw_axes axes; /* with `rotation` */

    /* The lens: at most one of these three. An update that sets one switches to it. */
    double fov_y_degrees;     /* perspective; 45 */
    double ortho_height;      /* orthographic, this many metres high */
    rw_intrinsics intrinsics; /* calibrated */

    uint32_t layers;  /* it sees the nodes that are in any of these; all */
    double near_clip; /* nothing nearer is drawn; 0.001 m */
    double far_clip;  /* nothing farther is drawn; no limit */

    /* For a picture's `inline_camera` only, in place of a parent: a node that it moves with, but
     * does not turn with. */
    rw_key follow;
    uint64_t reserved[31];
} rw_camera_desc;

enum {
    RW_CAMERA_NAME = 1 << 0,
    RW_CAMERA_PARENT = 1 << 1, /* `parent` or `parent_path` */
    RW_CAMERA_POSITION = 1 << 2,
    RW_CAMERA_TARGET = 1 << 3,
    RW_CAMERA_UP = 1 << 4,
    RW_CAMERA_ROTATION = 1 << 5,
    RW_CAMERA_AXES = 1 << 6,
    RW_CAMERA_FOV_Y_DEGREES = 1 << 7,
    RW_CAMERA_NEAR_CLIP = 1 << 8,
    RW_CAMERA_FAR_CLIP = 1 << 9,
    RW_CAMERA_ORTHO_HEIGHT = 1 << 10,
    RW_CAMERA_INTRINSICS = 1 << 11,
    RW_CAMERA_LAYERS = 1 << 12,
};

rw_camera rw_camera_create(rw_client *client, const rw_camera_desc *desc);

/* Like `rw_node_update` and `rw_node_reset`, with RW_CAMERA_* fields. */
rw_status rw_camera_update(rw_client *client, rw_camera camera, uint32_t fields,
                           const rw_camera_desc *desc);
rw_status rw_camera_reset(rw_client *client, rw_camera camera, uint32_t fields);

rw_status rw_camera_destroy(rw_client *client, rw_camera camera);

/* ---- Lights and wind ---- */

typedef enum rw_light_kind {
    RW_DIRECTIONAL_LIGHT,
    RW_AMBIENT_LIGHT,
    RW_POINT_LIGHT,
    RW_SPOT_LIGHT,
} rw_light_kind;

typedef struct rw_light_desc {
    rw_light_kind kind;
    const char *name;        /* its step in a path */
    rw_node parent;          /* the node that it rides on; all below is in that node's frame */
    const char *parent_path; /* in place of `parent`: any client's node or camera */
    rw_vec3 position;
    rw_vec3 direction; /* where the light goes; 0, 0, -1 */
    rw_color color;    /* white */
    /* At 1, a surface that faces it has its own colour; for a point or spot light, at one metre. */
    double intensity;     /* 1 */
    double range;         /* a point or spot light fades to nothing here; no limit */
    double inner_degrees; /* a spot light is full up to this angle from its axis */
    double outer_degrees; /* and gone at this one; 45 */

    /* The oldest directional light without `no_shadows` casts them. */
    bool no_shadows;
    double shadow_distance;     /* they reach this far from the camera; across the scene */
    double shadow_softness;     /* the radius of their blur, in texels of the shadow map; 1.5 */
    bool hard_shadows;          /* in place of `shadow_softness`: a radius of 0 */
    uint32_t shadow_resolution; /* the side of each shadow map; 2048 */
    bool hidden;                /* it is off, and still keeps the headlight away */
    uint64_t reserved[16];
} rw_light_desc;

enum {
    RW_LIGHT_NAME = 1 << 0,
    RW_LIGHT_PARENT = 1 << 1, /* `parent` or `parent_path` */
    RW_LIGHT_POSITION = 1 << 2,
    RW_LIGHT_DIRECTION = 1 << 3,
    RW_LIGHT_COLOR = 1 << 4,
    RW_LIGHT_INTENSITY = 1 << 5,
    RW_LIGHT_RANGE = 1 << 6,
    RW_LIGHT_INNER_DEGREES = 1 << 7,
    RW_LIGHT_OUTER_DEGREES = 1 << 8,
    RW_LIGHT_NO_SHADOWS = 1 << 9,
    RW_LIGHT_SHADOW_DISTANCE = 1 << 10,
    RW_LIGHT_SHADOW_SOFTNESS = 1 << 11,
    RW_LIGHT_SHADOW_RESOLUTION = 1 << 12,
    RW_LIGHT_HIDDEN = 1 << 13,
};

/* A world with no light has a headlight. */
rw_light rw_light_create(rw_client *client, const rw_light_desc *desc);

/* Like `rw_node_update` and `rw_node_reset`, with RW_LIGHT_* fields. */
rw_status rw_light_update(rw_client *client, rw_light light, uint32_t fields,
                          const rw_light_desc *desc);
rw_status rw_light_reset(rw_client *client, rw_light light, uint32_t fields);

rw_status rw_light_destroy(rw_client *client, rw_light light);

/* A world has one wind. It bends the skins that `sway`, by the square of the height. */
typedef struct rw_wind_desc {
    double strength;   /* how far it bends a point one metre up, in metres; 0 at first */
    rw_vec3 direction; /* where it blows to, in the world; 1, 0, 0 at first */
    double frequency;  /* swings in a simulation second; 0.5 at first */
    uint64_t reserved[8];
} rw_wind_desc;

enum { RW_WIND_STRENGTH = 1 << 0, RW_WIND_DIRECTION = 1 << 1, RW_WIND_FREQUENCY = 1 << 2 };

/* Like `rw_node_update` and `rw_node_reset`, with RW_WIND_* fields. */
rw_status rw_wind_update(rw_client *client, uint32_t fields, const rw_wind_desc *desc);
rw_status rw_wind_reset(rw_client *client, uint32_t fields);

/* ---- Pictures ---- */

enum {
    RW_PLANE_COLOR = 1 << 0,
    RW_PLANE_DEPTH = 1 << 1,
    RW_PLANE_LABEL = 1 << 2,
    RW_PLANE_INSTANCE = 1 << 3,
    RW_PLANE_NORMAL = 1 << 4,
};

/* What is left out as unseen. It never changes a pixel. */
typedef enum rw_culling {
    RW_CULLING_DEFAULT,   /* occlusion; in one of `views`, the request's */
    RW_CULLING_OCCLUSION, /* what is outside the view, or behind something */
    RW_CULLING_FRUSTUM,   /* what is outside the view */
    RW_CULLING_NONE,
} rw_culling;

#define RW_NO_INSTANCE UINT32_MAX

enum { RW_MAX_VIEWS = 1024 };

enum {
    RW_GUIDE_GRID = 1 << 0,      /* on the plane Z = 0, with a spacing that suits the view */
    RW_GUIDE_AXES = 1 << 1,      /* the world's: X red, Y green and Z blue */
    RW_GUIDE_BOUNDS = 1 << 2,    /* a box around each node in view */
    RW_GUIDE_WIREFRAME = 1 << 3, /* edges in place of faces */
};

/* Helps a person to see the scene, in one picture. Its lines touch only the colour plane. */
typedef struct rw_aids {
    const rw_key
        *hidden; /* nodes left out, with their subtrees; those that have gone are ignored */
    size_t hidden_count;
    uint32_t guides;   /* RW_GUIDE_* joined by | */
    rw_key selected;   /* a node to draw a box around */
    bool one_instance; /* or only around `selected_instance` of it */
    uint32_t selected_instance;
    uint64_t reserved[8];
} rw_aids;

typedef struct rw_render_desc {
    /* At most one of these four. With none, the whole scene is framed. */
    rw_camera camera;
    const char *camera_path;             /* any client's camera */
    rw_key camera_key;                   /* likewise */
    const rw_camera_desc *inline_camera; /* one for this picture only */

    uint32_t width, height; /* a calibrated camera's own, else 640, 480 */
    uint32_t planes;        /* RW_PLANE_* joined by |; colour */
    rw_color background;    /* opaque black */
    uint32_t samples;       /* to a pixel, for smooth edges in the colour plane; 1 */
    rw_culling culling;
    const rw_aids *aids;
    double pick_radius; /* for `rw_pick`: points and lines within this many pixels are hit too */

    /* Several pictures of one frame, up to RW_MAX_VIEWS. Each takes from this descriptor what it
     * leaves at zero, and has no `views` of its own. */
    const struct rw_render_desc *views;
    size_t view_count;
    uint64_t reserved[21];
} rw_render_desc;

/* What a picture took. An object is a node or an instance. */
typedef struct rw_stats {
    double cpu_ms;   /* on the scene's thread, the renderer's calls included */
    double scene_ms; /* the part of that for transforms, bounds, culling and the draw list */
    double gpu_ms;
    uint64_t draw_calls;
    uint64_t instanced_calls;  /* those that drew more than one object */
    uint64_t instances;        /* objects drawn by those */
    uint64_t draw_calls_saved; /* by instancing */
    uint64_t triangles;
    uint64_t triangles_spared; /* kept from a software renderer, as they could not show */
    uint64_t objects_drawn;
    uint64_t objects_culled;        /* visible, but left out for any reason */
    uint64_t objects_occluded;      /* of those, about how many were behind others */
    uint64_t objects_thinned;       /* of those, how many levels of detail dropped one by one */
    uint64_t instances_without_lod; /* drawn from sets that have no levels of detail */
    uint64_t bytes_in;              /* committed to the world since its last picture */
    uint64_t uploaded_bytes;        /* sent to the device for this picture */
    uint64_t gpu_bytes;             /* held by all worlds' buffers, instances and textures */
    uint64_t reserved[16];
} rw_stats;

/* Lent by the client until `rw_picture_release`. Planes are packed rows, the top one first; those
 * not asked for are NULL. */
typedef struct rw_picture {
    uint64_t frame; /* the world's count of commits */
    double time;    /* of the world's latest commit */
    uint32_t width, height;
    rw_stats stats;
    const uint8_t *color;     /* RGBA */
    const float *depth;       /* metres along the view axis; +inf where nothing is */
    const uint32_t *label;    /* 0 where nothing is */
    const uint32_t *instance; /* the index in its set, else RW_NO_INSTANCE */
    const float *normal;      /* 3 a pixel, of the side seen, in the world's axes; else zeros */

    /* If `views` were asked for, a picture for each, in place of the size and the planes above.
     * `stats` is then their total. They are released with this picture, not one by one. */
    const struct rw_picture *const *views;
    size_t view_count;
} rw_picture;

/* A picture that has been asked for; 0 means none. */
typedef struct rw_ticket {
    uint32_t id;
} rw_ticket;

/* Asks for a picture of the world with exactly this client's commits so far, without waiting. Any
 * number may be in flight. Each holds memory until it has been waited for and released. */
rw_ticket rw_render_submit(rw_client *client, const rw_render_desc *desc);

/* Whether `rw_render_wait` would return at once. */
bool rw_render_ready(rw_client *client, rw_ticket ticket);

/* Waits for a picture, in any order, and spends its ticket. On failure `*picture` is NULL. */
rw_status rw_render_wait(rw_client *client, rw_ticket ticket, const rw_picture **picture);

/* Submits and waits. */
rw_status rw_render(rw_client *client, const rw_render_desc *desc, const rw_picture **picture);

/* Gives the picture's memory back, for the next one to use. `picture` may be NULL. */
void rw_picture_release(rw_client *client, const rw_picture *picture);

#ifdef __cplusplus
}
#endif

#endif
