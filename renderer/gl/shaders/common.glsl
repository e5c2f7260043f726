// What all stages of the shader share. variant.h lists the macros that choose a variant, and
// uniforms.c fills these blocks. A client's functions are compiled after ours, so every global name
// that is not meant for them starts with rw_ or Rw.

layout(std140, binding = 0) uniform RwView {
    mat4 projection;
    mat3 axes;
    vec2 size; // in pixels
    float pixel_scale;
} rw_view;

// Rows are kept as columns, here and below, and so multiply from the right.
layout(std140, binding = 1) uniform RwDraw {
    vec4 color;
    mat3x4 node_rows; // of an instance set's node
    mat3x4 node_normal_rows;
    uint node_label;
    float node_handedness;
    float discarded_side; // with mixed mirroring: 1 for front faces, -1 for back ones, else 0
} rw_draw;

struct RwStage {
    mat2x4 uv_rows;
    float opacity, depth, gain;
    bool nearest;
};

layout(std140, binding = 2) uniform RwMaterial {
    vec4 color;
    vec4 nan_color;
    vec3 ambient; // linear
    float translucency;
    vec3 specular; // linear
    float power;
    vec3 emitted; // linear
    float cutoff;
    vec3 emissive;
    float time;
    vec3 wind_push;
    float wind_angle;
    float map_start, map_scale;
    float size_in_pixels, size_in_metres; // the larger counts
#if STAGE_COUNT > 0
    RwStage stages[STAGE_COUNT];
#endif
} rw_material;

#if defined(CUSTOM_VERTEX) || defined(CUSTOM_SURFACE)
float time;
vec4 parameters;
#endif

// Zero stays zero.
vec3 rw_unit(vec3 v) {
    return v * inversesqrt(max(dot(v, v), 1e-37));
}

// Compilers may assume that isnan() is never true.
bool rw_is_nan(float value) {
    return (floatBitsToUint(value) & 0x7FFFFFFFu) > 0x7F800000u;
}

// Interpolating an infinity would give NaN.
float rw_finite(float value) {
    return clamp(value, -1e30, 1e30);
}
