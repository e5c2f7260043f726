// How much of the first light reaches a pixel.

#ifdef SHADOWED
layout(binding = 9) uniform sampler2DArrayShadow rw_shadow_maps;

// The share of a cascade's depth over which it gives way to the next, or after the last to none.
const float rw_handover = 0.1;

// One filtered lookup serves two texels of a row. Gives its place and its weight under a tent.
vec2 rw_tent_pair(float first, float centre, float radius) {
    vec2 weights = max(radius - abs(first + vec2(0.0, 1.0) - centre), 0.0);
    float weight = weights.x + weights.y;
    return vec2(first + weights.y / max(weight, 1e-9), weight);
}

// The tent is weighed exactly, so it is smooth at any radius. Each lookup is compared with the
// surface's own plane there, so a wide blur needs no more bias than a narrow one.
float rw_filtered_light(int layer, vec3 at, vec2 slope) {
    float radius = rw_lighting.shadow_softness + 1.0;
    vec2 size = vec2(textureSize(rw_shadow_maps, 0).xy), first = floor(at.xy - radius + 0.5) + 0.5;
    int pairs = int(ceil(radius));
    float sum = 0.0, total = 0.0;
    for (int row = 0; row < pairs; row++) {
        vec2 y = rw_tent_pair(first.y + float(2 * row), at.y, radius);
        for (int column = 0; column < pairs; column++) {
            vec2 x = rw_tent_pair(first.x + float(2 * column), at.x, radius);
            vec2 spot = vec2(x.x, y.x);
            float depth = max(at.z + max(dot(slope, spot - at.xy), 0.0), 0.0);
            vec4 lookup = vec4(spot / size, layer, depth);
            // The maps have no mipmaps, so it does not matter that derivatives are undefined here.
            sum += x.y * y.y * texture(rw_shadow_maps, lookup);
            total += x.y * y.y;
        }
    }
    return sum / total;
}

float rw_light_in_cascade(int layer, vec3 outward, vec3 to_light) {
    RwCascade cascade = rw_lighting.cascades[layer];
    float facing = dot(outward, to_light), slant = sqrt(max(1.0 - facing * facing, 0.0));
    // Just enough to clear the four texels of one lookup.
    vec3 lifted = rw_in.place + (outward * (1.25 * slant) + to_light * 0.5) * cascade.texel;
    vec2 lean = (outward * mat3(cascade.rows)).xy * cascade.texel;
    float depth_of_a_texel = length(cascade.rows[2].xyz) * cascade.texel;
    vec3 at = vec4(lifted, 1.0) * cascade.rows + vec3(0.0, 0.0, 1e-6);
    return rw_filtered_light(layer, at, -lean / max(facing, 0.1) * depth_of_a_texel);
}

bool rw_covers(int layer) {
    vec2 at = (vec4(rw_in.place, 1.0) * rw_lighting.cascades[layer].rows).xy;
    vec2 to_edge = min(at, vec2(textureSize(rw_shadow_maps, 0).xy) - at);
    return min(to_edge.x, to_edge.y) > rw_lighting.shadow_softness + 2.0;
}

// The face's normal on its lit side, so that light which passes through is not lost to the
// surface's own shadow. Where the light grazes, the smooth normal knows better which side that is.
vec3 rw_lit_side(vec3 face, vec3 normal, vec3 to_light) {
    if (face == vec3(0.0)) return to_light;
    float facing = dot(face, to_light);
    if (abs(facing) < 0.25) facing = dot(face, normal) * dot(normal, to_light);
    return facing < 0.0 ? -face : face;
}

float rw_unshadowed(vec3 face, vec3 normal, vec3 to_light) {
    float depth = -rw_in.place.z;
    int layer = 0, last = rw_lighting.cascade_count - 1;
    while (layer < last && depth > rw_lighting.cascades[layer].far_depth) layer++;
    float far = rw_lighting.cascades[layer].far_depth;
    float past = (depth - far) / (rw_handover * abs(far));
    float faded = layer == last ? clamp(past, 0.0, 1.0) : 0.0;
    float handed = layer < last && past > -1.0 && rw_covers(layer + 1) ? past + 1.0 : 0.0;

    vec3 outward = rw_lit_side(face, normal, to_light);
    int layers = faded == 1.0 ? 0 : handed > 0.0 ? 2 : 1;
    float light = 0.0;
    for (int i = 0; i < layers; i++)
        light += (i == 0 ? 1.0 - handed : handed) * rw_light_in_cascade(layer + i, outward, to_light);
    return mix(light, 1.0, faded);
}
#endif
