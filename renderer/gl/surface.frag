layout(binding = 0) uniform sampler2D stage_texture;

#ifdef WRITE_COLOR
layout(location = 0) out vec4 color_plane;
#endif
#ifdef WRITE_DEPTH
layout(location = 1) out float depth_plane;
#endif
#ifdef WRITE_LABEL
layout(location = 2) out uint label_plane;
#endif
#ifdef WRITE_INSTANCE
layout(location = 3) out uint instance_plane;
#endif
#ifdef WRITE_NORMAL
layout(location = 4) out vec4 normal_plane;
#endif

// 1 on a front face and -1 on a back one.
float seen_side() {
#if defined(MIXED_MIRRORING)
    return gl_FrontFacing ? handedness : -handedness;
#elif defined(BACK_FACES_SEEN)
    return gl_FrontFacing ? 1.0 : -1.0;
#else
    return 1.0;
#endif
}

// Of the side that is seen, in the camera's frame.
vec3 unit_normal() {
#if defined(SMOOTH_NORMALS)
    vec3 n = normal * seen_side();
#elif defined(FLAT_NORMALS)
    vec3 n = cross(dFdy(place), dFdx(place));
#else
    vec3 n = vec3(0.0);
#endif
    return n * inversesqrt(max(dot(n, n), 1e-37));
}

// The colour times 0.25 + 0.75 * facing, in linear light. Decoding and encoding sRGB cancel on each
// of the curve's two pieces, leaving the light to the power 1/2.4, which this polynomial gives
// within 0.0003. Across the join of the pieces the result is within 0.7/255.
vec3 under_headlight(vec3 color) {
    float away = 1.0 - clamp(unit_normal().z, 0.0, 1.0);
    float gain = 1.0 + away * (-0.3067668 + away * (-0.1148851 + away * (0.0837265 - away * 0.1006291)));
    return max((color + 0.055) * gain - 0.055, color * (1.0 - 0.75 * away));
}

void main() {
#ifdef WRITE_COLOR
    vec4 color = tint;
#ifdef TEXTURED
    color *= texture(stage_texture, uv);
#endif
#ifdef LIT
    color.rgb = under_headlight(color.rgb);
#endif
    color_plane = color;
#endif
#ifdef WRITE_NORMAL
    normal_plane = vec4(view_axes * unit_normal(), 0.0);
#endif

#ifdef SLIVER_GUARD
    // llvmpipe covers pixels by rounded corners but interpolates from exact ones, so a face seen
    // edge-on can get a pixel whose depth is extrapolated far beyond it.
    if (fwidth(gl_FragCoord.z) > 64.0 * gl_FragCoord.z) discard;
#endif
#ifdef MIXED_MIRRORING
    // One draw call has one winding order, so here the faces are culled by hand.
    if (seen_side() == discarded_side) discard;
#endif

#ifdef WRITE_DEPTH
    depth_plane = depth;
#endif
#ifdef WRITE_LABEL
    label_plane = label;
#endif
#if defined(WRITE_INSTANCE) && defined(INSTANCE_SET)
    instance_plane = instance;
#elif defined(WRITE_INSTANCE)
    instance_plane = 0xFFFFFFFFu;
#endif
}
