// Widens lines and points into triangles that face the picture. OpenGL's own wide ones are limited
// in size, cannot taper, and vanish as soon as their centres leave the picture.

invariant gl_Position;

// In pixels, at a clip position.
float rw_radius(vec4 clip) {
    float pixels_to_a_metre = abs(rw_view.projection[1][1]) * 0.5 * rw_view.size.y / clip.w;
    return 0.5 * max(rw_material.size_in_pixels, rw_material.size_in_metres * pixels_to_a_metre);
}

vec2 rw_clip_offset(vec4 clip, vec2 pixels) {
    return pixels * 2.0 / rw_view.size * clip.w;
}

// Negative on the camera's side of the near plane.
float rw_past_near(vec4 clip) {
    return clip.w - clip.z;
}

#ifdef WIDE_POINTS
layout(points) in;
layout(triangle_strip, max_vertices = 4) out;

void main() {
    vec4 centre = gl_in[0].gl_Position;
    if (rw_past_near(centre) < 0.0) return;
    float radius = rw_radius(centre);
    for (int i = 0; i < 4; i++) {
        vec2 corner = vec2(i & 1, i >> 1) * 2.0 - 1.0;
        rw_copy_varyings(0);
#ifdef ROUND_POINTS
        // A smaller disc could fall between the centres of pixels.
        rw_out.from_centre = corner * radius / max(radius, 0.7072);
#endif
        gl_Position = centre + vec4(rw_clip_offset(centre, corner * radius), 0.0, 0.0);
        EmitVertex();
    }
}
#endif

#ifdef WIDE_LINES
layout(lines) in;
layout(triangle_strip, max_vertices = 14) out;

void rw_emit(int end, vec2 offset) {
    rw_copy_varyings(end);
    gl_Position = gl_in[end].gl_Position + vec4(offset, 0.0, 0.0);
    EmitVertex();
}

// A segment has round ends, which close a joint of any angle.
void main() {
    vec4 a = gl_in[0].gl_Position, b = gl_in[1].gl_Position;
    float a_past = rw_past_near(a), b_past = rw_past_near(b);
    if (max(a_past, b_past) <= 0.0) return;

    // The part that is seen runs from `start` to `stop` of the way along.
    float start = a_past < 0.0 ? a_past / (a_past - b_past) : 0.0;
    float stop = b_past < 0.0 ? a_past / (a_past - b_past) : 1.0;
    vec4 first = mix(a, b, start), last = mix(a, b, stop);
    float first_radius = rw_radius(first), last_radius = rw_radius(last);

    vec2 along = (b.xy * a.w - a.xy * b.w) * rw_view.size;
    along = dot(along, along) > 1e-30 ? normalize(along) : vec2(1.0, 0.0);
    vec2 across = vec2(-along.y, along.x) * 2.0 / rw_view.size;
    along *= 2.0 / rw_view.size;

    // Widths are linear in clip space. Extending them to an end that is cut off leaves the cutting,
    // of every varying too, to the device.
    float first_width = first_radius * first.w, last_width = last_radius * last.w;
    float growth = (last_width - first_width) / max(stop - start, 1e-20);
    float a_width = first_width - growth * start, b_width = last_width + growth * (1.0 - stop);

    int steps = clamp(int(ceil(max(first_radius, last_radius) / 1.5)), 1, 3);
    float turn = radians(90.0) / float(steps);
    if (a_past >= 0.0) rw_emit(0, -along * a_width);
    for (int i = a_past >= 0.0 ? steps - 1 : 0; i >= 0; i--) {
        vec2 back = -along * sin(turn * float(i)), side = across * cos(turn * float(i));
        rw_emit(0, (back + side) * a_width);
        rw_emit(0, (back - side) * a_width);
    }
    for (int i = 0; i < (b_past >= 0.0 ? steps : 1); i++) {
        vec2 on = along * sin(turn * float(i)), side = across * cos(turn * float(i));
        rw_emit(1, (on + side) * b_width);
        rw_emit(1, (on - side) * b_width);
    }
    if (b_past >= 0.0) rw_emit(1, along * b_width);
}
#endif
