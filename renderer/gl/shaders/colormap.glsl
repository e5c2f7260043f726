// Colours for scalars.

layout(binding = 8) uniform sampler2D rw_palette;

vec4 rw_mapped(float value) {
    float share = clamp((value - rw_material.map_start) * rw_material.map_scale, 0.0, 1.0);
    float width = float(textureSize(rw_palette, 0).x);
    vec4 color = textureLod(rw_palette, vec2((share * (width - 1.0) + 0.5) / width, 0.5), 0.0);
    return rw_is_nan(value) ? rw_material.nan_color : color;
}

// Filtered by hand, so that a NaN fills just its own texel and has no part in the values around it.
vec4 rw_mapped_texel(sampler2D scalars, vec2 uv, bool nearest) {
    float own = textureLod(scalars, uv, 0.0).r;
    vec2 size = vec2(textureSize(scalars, 0)), at = uv * size - 0.5, first = floor(at);
    float sum = 0.0, total = 0.0;
    for (int i = 0; i < 4; i++) {
        vec2 texel = first + vec2(i & 1, i >> 1), shares = 1.0 - abs(at - texel);
        float value = textureLod(scalars, (texel + 0.5) / size, 0.0).r;
        if (rw_is_nan(value)) continue;
        sum += shares.x * shares.y * rw_finite(value);
        total += shares.x * shares.y;
    }
    return rw_mapped(nearest || rw_is_nan(own) ? own : sum / total);
}
