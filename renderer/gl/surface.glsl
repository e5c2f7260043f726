// What the two stages of the surface shader share. programs.h lists the features that choose a
// variant, and holds the same uniform block and input locations for C.

layout(std140, binding = 0) uniform Draw {
    mat4 projection;
    mat3 view_axes;
    vec4 base_color;
    // The node of an instance set. Rows are kept as columns, and so multiply from the right.
    mat3x4 node_rows;
    mat3x4 node_normal_rows;
    uint node_label;
    float node_handedness;
    float discarded_side; // with mixed mirroring: 1 for front faces, -1 for back ones, else 0
};

#ifdef WRITE_COLOR
#ifdef VERTEX_COLOR
VARYING vec4 tint;
#else
flat VARYING vec4 tint;
#endif
#endif
#ifdef TEXTURED
VARYING vec2 uv;
#endif
#ifdef SMOOTH_NORMALS
VARYING vec3 normal;
#endif
#ifdef FLAT_NORMALS
VARYING vec3 place;
#endif
#ifdef WRITE_DEPTH
VARYING float depth;
#endif
#ifdef WRITE_LABEL
flat VARYING uint label;
#endif
#if defined(WRITE_INSTANCE) && defined(INSTANCE_SET)
flat VARYING uint instance;
#endif
#ifdef MIXED_MIRRORING
flat VARYING float handedness;
#endif
