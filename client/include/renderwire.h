/* librenderwire: streams a scene to a renderwire server, and gets pictures back.
 *
 *     rw_client *client = rw_connect(NULL, &error);
 *     rw_mesh ball = rw_mesh_create(client, &(rw_mesh_desc){.shape = RW_SHAPE_SPHERE});
 *     rw_node_create(client, &(rw_node_desc){.mesh = ball, .color = rw_rgb(1, 0, 0)});
 *     rw_commit(client);
 *     if (rw_render(client, NULL, &picture) == RW_OK) ... picture->color ...
 *     rw_disconnect(client, &error);
 *
 * Frames. Calls that change the scene wait for no answer, and show nothing until the next commit,
 * which applies them together.
 *
 * Descriptors. Zero is the default for every member, and a NULL descriptor is all defaults. Start
 * from a zeroed one: `reserved` must be zero, so that later releases can give it a meaning. A call
 * has finished with its descriptor, and with all that it points to, when it returns.
 *
 * Errors. A call that fails returns a status or an id of 0, and `rw_last_error` says why. Most
 * rules are the server's to check, after the call has returned: see `rw_take_errors`. Once the
 * connection has failed, every call fails with that same error. The library never exits, prints or
 * raises a signal.
 *
 * Threads. There is no global state. Use a client from one thread at a time.
 *
 * Space is right-handed, in metres, with Z up. Triangles face front counter-clockwise. */
#ifndef RENDERWIRE_H
#define RENDERWIRE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Values ---- */

typedef struct rw_vec2 {
    double x, y;
} rw_vec2;

typedef struct rw_vec3 {
    double x, y, z;
} rw_vec3;

/* A rotation, of any length but zero. When creating, all zeros stand for no rotation. */
typedef struct rw_quat {
    double x, y, z, w;
} rw_quat;

/* sRGB and alpha, in 0..1. Make one with `rw_rgb` or `rw_rgba`, and it means just what it says. A
 * zeroed one is the default of its field. In braces, an alpha left at 0 is opaque: {1, 0, 0}. */
typedef struct rw_color {
    float r, g, b, a;
    bool exact; /* zeros are values, not defaults */
} rw_color;

static inline rw_color rw_rgba(float r, float g, float b, float a) {
    rw_color color = {r, g, b, a, true};
    return color;
}

static inline rw_color rw_rgb(float r, float g, float b) {
    return rw_rgba(r, g, b, 1);
}

typedef struct rw_bytes {
    const void *data;
    size_t size;
} rw_bytes;

static inline rw_bytes rw_bytes_view(const void *data, size_t size) {
    rw_bytes bytes = {data, size};
    return bytes;
}

/* All of an array whose size the compiler knows. */
#define RW_BYTES(array) rw_bytes_view(array, sizeof(array))

/* Objects. `id` is the number on the wire, in errors and in the label plane; 0 means none. The
 * library counts ids up from 1 and never reuses one, so a stale id cannot name another object. */
/* clang-format off */
typedef struct rw_buffer { uint32_t id; } rw_buffer;
typedef struct rw_mesh { uint32_t id; } rw_mesh;
typedef struct rw_texture { uint32_t id; } rw_texture;
typedef struct rw_shader { uint32_t id; } rw_shader;
typedef struct rw_skin { uint32_t id; } rw_skin;
typedef struct rw_instances { uint32_t id; } rw_instances;
typedef struct rw_lod { uint32_t id; } rw_lod;
typedef struct rw_node { uint32_t id; } rw_node;
typedef struct rw_camera { uint32_t id; } rw_camera;
typedef struct rw_light { uint32_t id; } rw_light;
/* clang-format on */

/* ---- Errors ---- */

typedef enum rw_status {
    RW_OK,
    /* The protocol's codes. */
    RW_ERR_MALFORMED,
    RW_ERR_UNKNOWN_COMMAND,
    RW_ERR_BAD_ARGUMENT,
    RW_ERR_UNKNOWN_ID,
    RW_ERR_ID_IN_USE,
    RW_ERR_OUT_OF_RANGE,
    RW_ERR_LIMIT,
    RW_ERR_DENIED,
    RW_ERR_UNSUPPORTED,
    RW_ERR_RENDERER,
    /* The library's own. */
    RW_ERR_CONNECTION = 100, /* it could not be made, or has broken */
    RW_ERR_TIMEOUT,          /* a wait passed its deadline, which ends the connection */
    RW_ERR_MEMORY,
} rw_status;

typedef struct rw_error {
    rw_status code;
    uint32_t id;        /* the object concerned, or 0 */
    char command[64];   /* as on the wire, such as "node.create"; empty if there is none */
    char message[1024]; /* one line for a person: the field, the value and the rule */
} rw_error;

/* Refused commands, oldest first. Valid until errors are next taken from the client. */
typedef struct rw_errors {
    const rw_error *items;
    size_t count;
    size_t omitted; /* how many more there were; the library keeps 256 */
} rw_errors;

/* The code as the protocol spells it, such as "unknown_id". */
const char *rw_status_name(rw_status status);

/* ---- The connection ---- */

typedef struct rw_client rw_client;

typedef struct rw_client_desc {
    /* tcp://HOST:PORT or unix://PATH. By default $RENDERWIRE_ADDRESS, else this user's socket. */
    const char *address;
    /* By default the program's name. The first commit replaces what departed clients of this name
     * left in the world. "" is nameless, and replaces nothing. */
    const char *name;
    const char *world;  /* clients that name the same world are seen together; "default" */
    const char *token;  /* a secret, for servers that ask for one */
    bool transient;     /* remove this client's objects when it leaves */
    bool private_world; /* use a fresh world, which ends with the connection */
    double timeout;     /* the longest that any one wait may last, in seconds; 60 */
    uint64_t reserved[16];
} rw_client_desc;

typedef struct rw_limits {
    uint64_t message_bytes; /* the longest command */
    uint64_t frame_bytes;   /* the most between two commits */
    uint64_t buffer_bytes;
    uint64_t instances; /* in a set */
    uint64_t segments;  /* in a shape */
    uint64_t texture_side;
    uint64_t image_side;
    uint64_t image_pixels; /* each sample counted */
    uint64_t samples;
    uint64_t lights; /* in a world, ambient ones aside */
} rw_limits;

typedef struct rw_server_info {
    uint32_t version;     /* of the protocol */
    const char *address;  /* as connected to */
    const char *server;   /* its release */
    const char *renderer; /* "gl", "null", ... */
    const char *device;   /* as its driver names it */
    bool shaders;         /* whether `rw_shader_create` is allowed and supported */
    rw_limits limits;
} rw_server_info;

typedef struct rw_traffic {
    uint64_t bytes_sent, bytes_received;
} rw_traffic;

/* Connects and says hello. On failure it returns NULL and fills `error`, if that is not NULL. */
rw_client *rw_connect(const rw_client_desc *desc, rw_error *error);

/* Waits until the server has applied every commit, then frees the client and its pictures. Changes
 * that were never committed are dropped. It returns the connection's failure, or else the oldest
 * error not yet taken, and copies that to `error` if that is not NULL. `client` may be NULL. */
rw_status rw_disconnect(rw_client *client, rw_error *error);

/* These three point into the client, and last as long as it does. */
const rw_server_info *rw_server(const rw_client *client);
const rw_traffic *rw_client_traffic(const rw_client *client); /* what has crossed the socket */
const rw_error *rw_last_error(const rw_client *client);       /* of the latest call that failed */

/* Changes the longest that any one wait may last, in seconds; 0 restores the default. */
rw_status rw_set_timeout(rw_client *client, double seconds);

/* Sends what is queued. Commits and renders do so themselves, as does any call once enough has
 * gathered. Sending waits only while the server is too far behind to take more. */
rw_status rw_flush(rw_client *client);

/* Gets the server's command table, as one MessagePack value. Valid until this is next called. */
rw_status rw_describe(rw_client *client, rw_bytes *table);

/* ---- Frames ---- */

typedef struct rw_commit_result {
    uint64_t frame; /* the world's count of commits, from 1 */
    rw_errors errors;
    uint64_t reserved[4];
} rw_commit_result;

/* Sets this client's clock, in simulation seconds, from the next commit on. It may go back. */
rw_status rw_set_time(rw_client *client, double seconds);

/* Ends the frame and sends it, without waiting for an answer. */
rw_status rw_commit(rw_client *client);

/* Ends the frame, waits until it has been applied, and takes the errors: this frame's, and any that
 * earlier frames left. Returns the oldest one's code. `result` may be NULL. */
rw_status rw_commit_wait(rw_client *client, rw_commit_result *result);

/* A refused command changes nothing, and the rest of its frame applies. Its error, whether the
 * library or the server found it, is kept until this call, `rw_commit_wait` or `rw_disconnect`
 * takes it. This call never waits: it takes what has arrived, and returns the oldest one's code.
 * A picture arrives after the errors of all commits before it. `errors` may be NULL. */
rw_status rw_take_errors(rw_client *client, rw_errors *errors);

/* Frees an id of any kind. A resource lives on while something uses it; a node takes its subtree
 * with it. Each kind has a typed form, such as `rw_mesh_destroy`. Destroying id 0 does nothing. */
rw_status rw_destroy(rw_client *client, uint32_t id);

/* ---- Buffers ---- */

typedef enum rw_buffer_kind { RW_VERTEX_BUFFER, RW_INDEX_BUFFER } rw_buffer_kind;

typedef struct rw_buffer_desc {
    rw_buffer_kind kind;
    rw_bytes data;
    uint64_t size; /* in bytes, if more than `data` fills; the rest is zero */
    bool dynamic;  /* a hint that it will change often; any buffer can be updated */
    uint64_t reserved[4];
} rw_buffer_desc;

rw_buffer rw_buffer_create(rw_client *client, const rw_buffer_desc *desc);

/* Rewrites the range that starts `offset` bytes in. */
rw_status rw_buffer_update(rw_client *client, rw_buffer buffer, uint64_t offset, rw_bytes data);

/* Replaces the whole buffer, its size included. */
rw_status rw_buffer_replace(rw_client *client, rw_buffer buffer, rw_bytes data);

/* Adds to the end, then drops bytes from the start until at most `keep` are left, as a trail needs.
 * With a `keep` of 0 the buffer only grows. */
rw_status rw_buffer_append(rw_client *client, rw_buffer buffer, rw_bytes data, uint64_t keep);

rw_status rw_buffer_destroy(rw_client *client, rw_buffer buffer);

/* ---- Meshes ---- */

typedef enum rw_primitive {
    RW_TRIANGLES,
    RW_TRIANGLE_STRIP,
    RW_TRIANGLE_FAN,
    RW_LINES,
    RW_LINE_STRIP,
    RW_POINTS,
} rw_primitive;

/* Integers are normalised to 0..1 or -1..1. */
typedef enum rw_vertex_format {
    /* F32X3 for positions and normals, U8X4 for colours, F32X4 for tangents, F32 for scalars, F32X2
     * for uv. */
    RW_FORMAT_DEFAULT,
    RW_FORMAT_F32X3,
    RW_FORMAT_F32X2,
    RW_FORMAT_F32X4,
    RW_FORMAT_F32,
    RW_FORMAT_U8X4,
    RW_FORMAT_U8X3,
    RW_FORMAT_U8X2,
    RW_FORMAT_BGRA8,
    RW_FORMAT_I8X4,
    RW_FORMAT_I8X3,
    RW_FORMAT_U16X2,
    RW_FORMAT_U16X3,
    RW_FORMAT_U16X4,
    RW_FORMAT_I16X2,
    RW_FORMAT_I16X3,
    RW_FORMAT_I16X4,
} rw_vertex_format;

typedef enum rw_index_format { RW_INDEX_U32, RW_INDEX_U16 } rw_index_format;

/* Centred, with the axis along Z. */
typedef enum rw_shape {
    RW_SHAPE_NONE,
    RW_SHAPE_BOX,
    RW_SHAPE_SPHERE,
    RW_SHAPE_CYLINDER,
    RW_SHAPE_CONE,
    RW_SHAPE_PYRAMID,
    RW_SHAPE_CAPSULE,
    RW_SHAPE_ARROW,
    RW_SHAPE_PLANE,
    /* Unlit lines. The axes and the frustum start at the origin. */
    RW_SHAPE_AXES,
    RW_SHAPE_GRID,
    RW_SHAPE_BOX_EDGES,
    RW_SHAPE_FRUSTUM,
} rw_shape;

/* Where one attribute of the vertices lies. Without a buffer, they lack it. */
typedef struct rw_attribute {
    rw_buffer buffer;
    rw_vertex_format format;
    uint64_t offset; /* of the first value, in bytes */
    uint32_t stride; /* bytes from one value to the next; packed by default */
} rw_attribute;

enum { RW_MAX_UV_SETS = 8 };

/* Either vertices in buffers, or a shape. */
typedef struct rw_mesh_desc {
    rw_primitive primitive;
    rw_attribute position;
    rw_attribute normal;  /* without it, triangles are lit flat, and lines and points are unlit */
    rw_attribute color;   /* sRGB, with optional alpha */
    rw_attribute tangent; /* along rising u, with the handedness in w; else it is derived */
    rw_attribute scalar;  /* one number, for the skin's colour map */
    rw_attribute uv[RW_MAX_UV_SETS]; /* (0, 0) is the top left */
    rw_buffer indices;               /* without it, the vertices are used in order */
    rw_index_format index_format;
    uint64_t first;      /* the first index to draw, or the first vertex if there are no indices */
    uint64_t count;      /* how many; by default the mesh follows its buffers' sizes */
    int32_t base_vertex; /* added to every index */

    rw_shape shape;
    rw_vec3 size;      /* full extents; 1, 1, 1 */
    uint32_t segments; /* around a round shape (32), or along a side of a plane (1) or grid (10) */
    /* For a frustum: it takes this camera's lens and axes, as they are now, out to a depth of
     * `size.z`. Otherwise `size` is its far end, along -Z. */
    rw_camera camera;
    uint64_t reserved[32];
} rw_mesh_desc;

enum { RW_MESH_FIRST = 1 << 0, RW_MESH_COUNT = 1 << 1, RW_MESH_BASE_VERTEX = 1 << 2 };

rw_mesh rw_mesh_create(rw_client *client, const rw_mesh_desc *desc);

/* Sets the `fields` named, RW_MESH_* joined by |, from `desc`. Here zero is a value. */
rw_status rw_mesh_update(rw_client *client, rw_mesh mesh, uint32_t fields,
                         const rw_mesh_desc *desc);

/* Gives the `fields` named their defaults again. */
rw_status rw_mesh_reset(rw_client *client, rw_mesh mesh, uint32_t fields);

rw_status rw_mesh_destroy(rw_client *client, rw_mesh mesh);

/* ---- Textures ---- */

typedef enum rw_texture_format {
    RW_TEXTURE_RGBA8,
    RW_TEXTURE_RGB8,
    RW_TEXTURE_GREY8,
    RW_TEXTURE_GREY_ALPHA8,
    RW_TEXTURE_BC1, /* these three are compressed, in blocks of 4x4 texels */
    RW_TEXTURE_BC2,
    RW_TEXTURE_BC3,
    RW_TEXTURE_F32, /* one number, which the skin's colour map turns into a colour */
} rw_texture_format;

typedef struct rw_texture_desc {
    uint32_t width, height;
    rw_texture_format format;
    rw_bytes data;   /* packed rows of texels or blocks, the top one first; zeros */
    uint32_t levels; /* if compressed: the mipmap levels in `data`, the largest first; 1 */
    bool no_mipmaps; /* make none of the smaller copies that keep it smooth from afar */
    uint64_t reserved[8];
} rw_texture_desc;

/* In texels from the top left. A width or height of 0 reaches to the texture's edge. */
typedef struct rw_rectangle {
    uint32_t x, y, width, height;
} rw_rectangle;

rw_texture rw_texture_create(rw_client *client, const rw_texture_desc *desc);

/* Rewrites `area`, or for NULL the whole texture, with packed rows in the texture's format. In a
 * compressed texture the area must lie on blocks. Large data go to the socket with no copy. */
rw_status rw_texture_update(rw_client *client, rw_texture texture, const rw_rectangle *area,
                            rw_bytes data);

rw_status rw_texture_destroy(rw_client *client, rw_texture texture);

/* ---- Custom shading ---- */

typedef enum rw_uniform_type {
    RW_UNIFORM_FLOAT,
    RW_UNIFORM_VEC2,
    RW_UNIFORM_VEC3,
    RW_UNIFORM_VEC4,
} rw_uniform_type;

/* A uniform without a name is skipped. */
typedef struct rw_uniform {
    const char *name;     /* a GLSL identifier */
    rw_uniform_type type; /* a skin leaves this out */
    float value[4];
} rw_uniform;

enum { RW_MAX_UNIFORMS = 16 };

typedef struct rw_shader_desc {
    const char *vertex;  /* GLSL that defines `void vertex(inout Vertex v)`; may be NULL */
    const char *surface; /* GLSL that defines `void surface(inout Surface s)`; may be NULL */
    rw_uniform uniforms[RW_MAX_UNIFORMS]; /* those that both may read, with their defaults */
    double reach; /* the farthest that `vertex` moves a vertex, so that bounds allow for it */
    uint64_t reserved[8];
} rw_shader_desc;

/* It needs `rw_server(client)->shaders`. If it does not compile, the frame has an RW_ERR_RENDERER
 * whose message is the compiler's log. */
rw_shader rw_shader_create(rw_client *client, const rw_shader_desc *desc);
rw_status rw_shader_destroy(rw_client *client, rw_shader shader);

/* ---- Skins ---- */

/* What a stage's texel `t` does to the colour so far, `c`. */
typedef enum rw_stage_mode {
    RW_MODE_BASE,           /* c.rgba *= t.rgba */
    RW_MODE_DARK,           /* a light map: c.rgb *= t.rgb */
    RW_MODE_ANIMATED_DARK,  /* likewise, times 1, 2, then 4 in each period */
    RW_MODE_MATERIAL,       /* c.rgb = t.rgb + the skin's colour */
    RW_MODE_DARK_MATERIAL,  /* c.rgb *= t.rgb * the skin's colour */
    RW_MODE_GLOW,           /* t.rgb is added after lighting */
    RW_MODE_DETAIL,         /* c.rgb += t.rgb - 0.5 */
    RW_MODE_MODULATE_ALPHA, /* c.rgb *= t.a */
    RW_MODE_FRAME_BUFFER,   /* t.rgb multiplies what is already drawn there */
    RW_MODE_BUMP,           /* t.rgb is a tangent-space normal, with Y up the image */
    RW_MODE_HEIGHT,         /* t.r is a height, which gives a normal and a parallax shift */
} rw_stage_mode;

typedef enum rw_filter { RW_FILTER_LINEAR, RW_FILTER_NEAREST } rw_filter;
typedef enum rw_wrap { RW_WRAP_REPEAT, RW_WRAP_CLAMP, RW_WRAP_MIRROR } rw_wrap;
typedef enum rw_cull { RW_CULL_BACK, RW_CULL_FRONT, RW_CULL_NONE } rw_cull;

/* What alpha does. The last two touch only the colour plane. */
typedef enum rw_blend {
    RW_BLEND_OPAQUE,
    RW_BLEND_CUTOUT,
    RW_BLEND_ALPHA,
    RW_BLEND_ADDITIVE,
} rw_blend;

typedef enum rw_unit { RW_PIXELS, RW_METRES } rw_unit;

typedef enum rw_palette {
    RW_PALETTE_DEFAULT, /* viridis */
    RW_PALETTE_VIRIDIS,
    RW_PALETTE_TURBO,
    RW_PALETTE_GREY,
} rw_palette;

/* Turns numbers into colours. */
typedef struct rw_colormap {
    rw_palette palette;
    double min, max;    /* the values of its first and last colours; 0 and 1 if both are zero */
    rw_color nan_color; /* for a value that is not a number; grey */
} rw_colormap;

/* A stage without a texture is skipped. */
typedef struct rw_stage {
    rw_texture texture;
    rw_stage_mode mode;
    uint32_t uv;        /* which set of texture coordinates */
    rw_vec2 uv_scale;   /* they are first scaled; 1, 1 */
    double uv_rotation; /* then turned about (0, 0) by this many radians, from u towards v */
    rw_vec2 uv_offset;  /* then moved */
    double opacity;     /* mixes between leaving the stage out and its full effect; 1 */
    bool transparent;   /* in place of `opacity`: an opacity of 0 */
    rw_filter filter;
    rw_wrap wrap;
    uint32_t anisotropy; /* up to this many samples, at most 16, keep it sharp at a slant; 1 */
    double period;       /* for RW_MODE_ANIMATED_DARK, in simulation seconds; 1 */
    double depth;        /* for RW_MODE_HEIGHT: how far white stands above black, in uv; 0.05 */
    uint64_t reserved[8];
} rw_stage;

enum { RW_MAX_STAGES = 8 };

typedef struct rw_skin_desc {
    rw_color color;      /* diffuse; multiplies the vertex, instance and node colours; white */
    rw_color ambient;    /* multiplies the ambient light that it takes; white */
    rw_color specular;   /* of highlights; black */
    double power;        /* the higher, the tighter the highlights; 32 */
    rw_color emissive;   /* light that a lit surface gives off; black */
    double translucency; /* the share of the light on its other side that passes through */
    bool unlit;          /* the surface comes back with exactly its colour */

    rw_blend blend;
    double cutoff;       /* for RW_BLEND_CUTOUT: pixels with less alpha are left out; 0.5 */
    rw_cull cull;        /* which faces are left out */
    bool wireframe;      /* draw only the triangles' edges, a pixel wide */
    bool no_depth_test;  /* draw it last, over everything */
    bool no_depth_write; /* hide nothing that is drawn after it */
    bool casts_no_shadows;
    bool receives_no_shadows;

    double size;       /* the width of lines and points; 1 */
    rw_unit size_unit; /* metres are the world's; nothing gets thinner than a pixel */
    bool round;        /* points are discs, not squares */
    double sway;       /* how readily the wind bends it; 1 is usual */

    /* Unless it is zeroed, it turns the vertices' scalars, else the instances', into a colour that
     * multiplies the others. It also colours RW_TEXTURE_F32 textures. */
    rw_colormap colormap;
    rw_stage stages[RW_MAX_STAGES];
    rw_shader shader;
    rw_uniform uniforms[RW_MAX_UNIFORMS]; /* values for some of the shader's */
    uint64_t reserved[32];
} rw_skin_desc;

enum {
    RW_SKIN_COLOR = 1 << 0,
    RW_SKIN_AMBIENT = 1 << 1,
    RW_SKIN_SPECULAR = 1 << 2,
    RW_SKIN_POWER = 1 << 3,
    RW_SKIN_EMISSIVE = 1 << 4,
    RW_SKIN_TRANSLUCENCY = 1 << 5,
    RW_SKIN_UNLIT = 1 << 6,
    RW_SKIN_BLEND = 1 << 7,
    RW_SKIN_CUTOFF = 1 << 8,
    RW_SKIN_CULL = 1 << 9,
    RW_SKIN_WIREFRAME = 1 << 10,
    RW_SKIN_NO_DEPTH_TEST = 1 << 11,
    RW_SKIN_NO_DEPTH_WRITE = 1 << 12,
    RW_SKIN_CASTS_NO_SHADOWS = 1 << 13,
    RW_SKIN_RECEIVES_NO_SHADOWS = 1 << 14,
    RW_SKIN_SIZE = 1 << 15,
    RW_SKIN_SIZE_UNIT = 1 << 16,
    RW_SKIN_ROUND = 1 << 17,
    RW_SKIN_SWAY = 1 << 18,
    RW_SKIN_COLORMAP = 1 << 19,
    RW_SKIN_STAGES = 1 << 20, /* replaces them all; within a stage, zero is still the default */
    RW_SKIN_SHADER = 1 << 21,
    RW_SKIN_UNIFORMS = 1 << 22, /* sets those listed, and keeps the others */
};

rw_skin rw_skin_create(rw_client *client, const rw_skin_desc *desc);

/* Sets the `fields` named, RW_SKIN_* joined by |, from `desc`. Here a zero number is a value; an id
 * of 0, a zeroed colour or a zeroed colour map resets its field. */
rw_status rw_skin_update(rw_client *client, rw_skin skin, uint32_t fields,
                         const rw_skin_desc *desc);

/* Gives the `fields` named their defaults again. */
rw_status rw_skin_reset(rw_client *client, rw_skin skin, uint32_t fields);

rw_status rw_skin_destroy(rw_client *client, rw_skin skin);

/* ---- Text and colour bars ----
 *
 * Each is a mesh with a skin of its own: show it with a node or `rw_draw`, and free it with
 * `rw_mesh_destroy`. They touch only the colour plane, have no bounds and are never hit. */

/* The part that lies at the node's origin. */
typedef enum rw_anchor {
    RW_ANCHOR_CENTER,
    RW_ANCHOR_LEFT,
    RW_ANCHOR_RIGHT,
    RW_ANCHOR_TOP,
    RW_ANCHOR_BOTTOM,
    RW_ANCHOR_TOP_LEFT,
    RW_ANCHOR_TOP_RIGHT,
    RW_ANCHOR_BOTTOM_LEFT,
    RW_ANCHOR_BOTTOM_RIGHT,
} rw_anchor;

typedef struct rw_text_desc {
    const char *text;  /* UTF-8, on one or more lines */
    double size;       /* the height of a line; 16 */
    rw_unit size_unit; /* either way it faces the camera */
    rw_anchor anchor;
    rw_color color;      /* of the letters; white */
    rw_color background; /* of a plate behind them; none */
    /* The node's X and Y in the world are a place in the picture, from (0, 0) at the top left to
     * (1, 1). */
    bool on_screen;
    bool no_depth_test; /* nearer things do not hide it */
    uint64_t reserved[8];
} rw_text_desc;

enum {
    RW_TEXT_TEXT = 1 << 0,
    RW_TEXT_SIZE = 1 << 1,
    RW_TEXT_SIZE_UNIT = 1 << 2,
    RW_TEXT_ANCHOR = 1 << 3,
    RW_TEXT_COLOR = 1 << 4,
    RW_TEXT_BACKGROUND = 1 << 5,
    RW_TEXT_ON_SCREEN = 1 << 6,
    RW_TEXT_NO_DEPTH_TEST = 1 << 7,
};

rw_mesh rw_text_create(rw_client *client, const rw_text_desc *desc);

/* Like `rw_skin_update` and `rw_skin_reset`, with RW_TEXT_* fields. */
rw_status rw_text_update(rw_client *client, rw_mesh text, uint32_t fields,
                         const rw_text_desc *desc);
rw_status rw_text_reset(rw_client *client, rw_mesh text, uint32_t fields);

typedef struct rw_colorbar_desc {
    rw_colormap colormap; /* what it explains */
    const char *title;    /* written above it */
    uint32_t height;      /* of the bar, in pixels; 200 */
    rw_anchor anchor;
    rw_color color; /* of its writing; white */
    uint64_t reserved[8];
} rw_colorbar_desc;

/* Creates the legend of a colour map. It is placed like text that is `on_screen`. */
rw_mesh rw_colorbar_create(rw_client *client, const rw_colorbar_desc *desc);

/* ---- Instance sets ---- */

/* Rows of a set, as packed columns. A NULL column keeps its values, or in a new set its default. */
typedef struct rw_instances_desc {
    size_t count;               /* rows in each column; also the size of a new set */
    const float *position;      /* 3 a row, in the frame of the node that shows the set */
    const float *rotation_xyzw; /* 4 */
    const float *scale;         /* 3; negative values mirror */
    const float *matrix;        /* 12, in place of those three: the X, Y and Z axes, the position */
    const uint8_t *color;       /* 4, RGBA; white */
    const float *uv_offset;     /* 2, added to the texture coordinates */
    const uint8_t *visible;     /* 1; 0 hides an instance and renumbers nothing */
    const uint32_t *label;      /* 1, for the label plane; 0 stands for the node's label */
    const float *parameters;    /* 4, for a shader; the wind takes a phase and a stiffness (0..1) */
    const float *scalar;        /* 1, for the skin's colour map; it may be NaN */

    /* For updates only. */
    size_t first;          /* the instance that the rows start at */
    const uint32_t *index; /* in place of `first`: the instance that each row is for */
    bool resize;           /* first make the set `first + count` long */
    uint64_t reserved[12];
} rw_instances_desc;

enum {
    RW_INSTANCES_POSITION = 1 << 0,
    RW_INSTANCES_ROTATION = 1 << 1,
    RW_INSTANCES_SCALE = 1 << 2,
    RW_INSTANCES_MATRIX = 1 << 3,
    RW_INSTANCES_COLOR = 1 << 4,
    RW_INSTANCES_UV_OFFSET = 1 << 5,
    RW_INSTANCES_VISIBLE = 1 << 6,
    RW_INSTANCES_LABEL = 1 << 7,
    RW_INSTANCES_PARAMETERS = 1 << 8,
    RW_INSTANCES_SCALAR = 1 << 9,
};

/* Creates a set. A node that has it and a mesh draws the mesh once an instance, in one call. */
rw_instances rw_instances_create(rw_client *client, const rw_instances_desc *desc);

/* Writes rows. Large columns go from the caller's memory to the socket, with no copy. */
rw_status rw_instances_update(rw_client *client, rw_instances set, const rw_instances_desc *desc);

/* Gives the `columns` named, RW_INSTANCES_* joined by |, their defaults in the whole set. */
rw_status rw_instances_reset(rw_client *client, rw_instances set, uint32_t columns);

/* Grows or shrinks the set at its end. New instances have every default. */
rw_status rw_instances_resize(rw_client *client, rw_instances set, size_t count);

/* Removes a run of instances, or those listed in any order. The rest keep their order and close
 * up. */
rw_status rw_instances_remove(rw_client *client, rw_instances set, size_t first, size_t count);
rw_status rw_instances_remove_listed(rw_client *client, rw_instances set, const uint32_t *index,
                                     size_t count);

rw_status rw_instances_destroy(rw_client *client, rw_instances set);

/* ---- Levels of detail ---- */

/* A zeroed level is skipped. */
typedef struct rw_level {
    double distance; /* it applies from this far on: camera to centre of the object's bounds */
    double pixels;   /* in place of that: once the sphere around those looks narrower than this */
    rw_mesh mesh;    /* the previous level's, or the node's */
    double keep;     /* the share of an instance set still drawn; the previous level's, or 1 */
    bool keep_none;  /* in place of `keep`: a share of 0 */
    uint64_t reserved[4];
} rw_level;

enum { RW_MAX_LEVELS = 8 };

typedef struct rw_lod_desc {
    /* From fine to coarse, all by `distance` or all by `pixels`. Before the first, the node's own
     * mesh is drawn. */
    rw_level levels[RW_MAX_LEVELS];
    double max_distance;    /* nothing farther is drawn; no limit */
    double shadow_distance; /* nothing farther casts a shadow; no limit */
    uint64_t reserved[8];
} rw_lod_desc;

/* Creates levels of detail, which nodes can share. */
rw_lod rw_lod_create(rw_client *client, const rw_lod_desc *desc);
rw_status rw_lod_destroy(rw_client *client, rw_lod lod);

/* ---- Nodes ---- */

/* A frame in the hierarchy, which may show a mesh. Its path is the names of its named ancestors and
 * its own, joined by "/". */
typedef struct rw_node_desc {
    const char *name; /* its step in a path */
    rw_node parent;
    const char *parent_path; /* in place of `parent`: any client's node */
    rw_vec3 position;        /* in the parent's frame */
    rw_quat rotation;
    rw_vec3 scale;        /* 1, 1, 1; negative values mirror */
    const double *matrix; /* in place of those three: 16 numbers, column-major, affine */
    rw_mesh mesh;
    rw_skin skin; /* the mesh's own, or lit white */
    rw_instances instances;
    rw_lod lod;      /* levels of detail for the mesh, or for each instance */
    uint32_t layers; /* a bit for each layer that it is in; its parent's layers, or 1 */
    rw_color color;  /* multiplies the skin's; white; children do not inherit it */
    uint32_t label;  /* for the label plane; the nearest labelled ancestor's, else the id */
    bool hidden;     /* hides its subtree too */
    uint64_t reserved[16];
} rw_node_desc;

enum {
    RW_NODE_NAME = 1 << 0,
    RW_NODE_PARENT = 1 << 1, /* `parent` or `parent_path` */
    RW_NODE_POSITION = 1 << 2,
    RW_NODE_ROTATION = 1 << 3,
    RW_NODE_SCALE = 1 << 4,
    RW_NODE_MATRIX = 1 << 5,
    RW_NODE_MESH = 1 << 6,
    RW_NODE_SKIN = 1 << 7,
    RW_NODE_INSTANCES = 1 << 8,
    RW_NODE_COLOR = 1 << 9,
    RW_NODE_LABEL = 1 << 10,
    RW_NODE_HIDDEN = 1 << 11,
    RW_NODE_LOD = 1 << 12,
    RW_NODE_LAYERS = 1 << 13,
};

/* New poses for many nodes, as packed columns. A NULL column keeps its values. */
typedef struct rw_poses_desc {
    size_t count;
    const rw_node *nodes;
    const float *position;      /* 3 a row */
    const double *position_f64; /* in place of `position`, for far places */
    const float *rotation_xyzw; /* 4 */
    uint64_t reserved[4];
} rw_poses_desc;

rw_node rw_node_create(rw_client *client, const rw_node_desc *desc);

/* Sets the `fields` named, RW_NODE_* joined by |, from `desc`. Here a zero number is a value; a
 * NULL, an id of 0 or a zeroed colour resets its field. */
rw_status rw_node_update(rw_client *client, rw_node node, uint32_t fields,
                         const rw_node_desc *desc);

/* Gives the `fields` named their defaults again. */
rw_status rw_node_reset(rw_client *client, rw_node node, uint32_t fields);

/* Moves one node, cheaply: consecutive calls travel as one `node.poses` command, at 32 bytes each,
 * or 44 once a position would lose over 0.1 mm as floats. A pose that is not finite, a zero
 * rotation, and a node that was never created or has been destroyed are refused here, alone. A node
 * that only the server knows to be missing (its creation was refused, or an ancestor destroyed)
 * makes the server refuse that whole command, with an error that names the node. */
rw_status rw_node_pose(rw_client *client, rw_node node, rw_vec3 position, rw_quat rotation);

/* Moves many nodes with one command, which one bad row refuses whole. Large columns go from the
 * caller's memory to the socket, with no copy. */
rw_status rw_node_poses(rw_client *client, const rw_poses_desc *desc);

rw_status rw_node_destroy(rw_client *client, rw_node node);

/* Shows a mesh, with no id or name, in the frame being built and no longer. */
rw_status rw_draw(rw_client *client, const rw_node_desc *desc);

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
    uint64_t reserved[32];
} rw_camera_desc;

enum {
    RW_CAMERA_NAME = 1 << 0,
    RW_CAMERA_PARENT = 1 << 1, /* `parent` or `parent_path` */
    RW_CAMERA_POSITION = 1 << 2,
    RW_CAMERA_TARGET = 1 << 3,
    RW_CAMERA_UP = 1 << 4,
    RW_CAMERA_ROTATION = 1 << 5,
    RW_CAMERA_AXES = 1 << 6,
    RW_CAMERA_FOV_Y = 1 << 7,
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
    RW_LIGHT_DIRECTIONAL,
    RW_LIGHT_AMBIENT,
    RW_LIGHT_POINT,
    RW_LIGHT_SPOT,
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

typedef struct rw_render_desc {
    /* At most one of these three. With none, the whole scene is framed. */
    rw_camera camera;
    const char *camera_path;    /* any client's camera */
    const rw_camera_desc *view; /* a camera for this picture only */

    uint32_t width, height; /* a calibrated camera's own, else 640, 480 */
    uint32_t planes;        /* RW_PLANE_* joined by |; colour */
    rw_color background;    /* opaque black */
    uint32_t samples;       /* to a pixel, for smooth edges in the colour plane; 1 */
    rw_culling culling;

    /* Several pictures of one frame, up to RW_MAX_VIEWS. Each takes from this descriptor what it
     * leaves at zero, and has no `views` of its own. */
    const struct rw_render_desc *views;
    size_t view_count;
    uint64_t reserved[24];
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

/* ---- Queries ----
 *
 * A query waits for its answer, which reflects exactly this client's commits so far. On failure the
 * result is zeroed. What a result points to is lent by the client, aligned for its type, until the
 * same function is next called. Hidden nodes and instances have no bounds and are never hit.
 *
 * A result may name any client's node, by the `id` that its own client knows it by. That id is of
 * use to this client only where the result says `own`. */

/* A node or camera to ask about: this client's by id, or any client's by path. */
typedef struct rw_ref {
    uint32_t id;
    const char *path;
} rw_ref;

static inline rw_ref rw_ref_id(uint32_t id) {
    rw_ref ref = {id, NULL};
    return ref;
}

static inline rw_ref rw_ref_path(const char *path) {
    rw_ref ref = {0, path};
    return ref;
}

#define RW_WORLD rw_ref_id(0)

typedef struct rw_node_info {
    bool found; /* if not, the rest is zero */
    uint32_t id;
    bool own;
    bool camera;
    uint32_t label;     /* its own, or inherited */
    const char *client; /* the name of its client */
    uint64_t reserved[4];
} rw_node_info;

/* Finds a node or camera. Among equal paths this client's own wins, then the oldest. */
rw_status rw_node_find(rw_client *client, const char *path, rw_node_info *info);

enum {
    RW_TREE_VISIBLE = 1 << 0,
    RW_TREE_SHOWN = 1 << 1, /* it and all its ancestors are visible */
    RW_TREE_OWN = 1 << 2,
    RW_TREE_CAMERA = 1 << 3,
    RW_TREE_HAS_MESH = 1 << 4,
    RW_TREE_HAS_CHILDREN = 1 << 5,
    RW_TREE_ORPHAN = 1 << 6, /* its parent, another client's, has gone */
};

#define RW_NO_ROW UINT32_MAX
#define RW_ALL_LEVELS UINT32_MAX

/* A row for each node: parents first, and siblings in order of creation. */
typedef struct rw_tree {
    size_t count;
    const uint32_t *id;
    const uint32_t *parent;  /* its row, or RW_NO_ROW */
    const uint32_t *label;   /* its own, or inherited */
    const uint8_t *flags;    /* RW_TREE_* */
    const char *const *name; /* "" if it has none */
    uint64_t reserved[4];
} rw_tree;

/* Lists `top` and `depth` levels below it, or RW_ALL_LEVELS. RW_WORLD has no row itself. */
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

typedef struct rw_bounds {
    bool found;       /* whether anything is shown; if not, the rest is zero */
    rw_vec3 min, max; /* in the world */
    uint64_t reserved[4];
} rw_bounds;

/* Gets the box around what a subtree, or RW_WORLD, shows. */
rw_status rw_node_bounds(rw_client *client, rw_ref top, rw_bounds *bounds);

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
    uint32_t id;       /* the node; 0 for an `rw_draw` */
    bool own;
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
 * (0, 0) is the top left. Only the camera and the size of `picture` matter. */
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
} rw_figure;

typedef struct rw_advice {
    const char *code;    /* "poor_batching", "no_levels_of_detail" or "high_memory" */
    const char *message; /* what was seen, and what to do about it */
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
