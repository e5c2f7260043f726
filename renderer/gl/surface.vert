layout(location = 0) in vec3 vertex_position;
layout(location = 1) in vec3 vertex_normal;
layout(location = 2) in vec4 vertex_color;
layout(location = 3) in vec2 vertex_uv;
#if !defined(INSTANCE_SET)
layout(location = 4) in mat3x4 placement_rows;
#elif defined(INSTANCE_MATRIX)
layout(location = 4) in mat4x3 instance_matrix;
#else
layout(location = 4) in vec3 instance_position;
layout(location = 5) in vec4 instance_rotation;
layout(location = 6) in vec3 instance_scale;
#endif
layout(location = 8) in vec4 object_color;
layout(location = 9) in uint object_label;
layout(location = 10) in vec2 instance_uv_offset;
layout(location = 11) in float instance_visible;

// Variants differ in the planes that they write, and must still cover the same pixels.
invariant gl_Position;

struct Vertex {
    vec3 position, normal;
    float handedness; // -1 once mirrored
};

// Normals go by the cofactors, which unlike the inverse exist for a flattened object too.
void transform(inout Vertex v, mat3 axes, vec3 origin) {
    mat3 cofactors = mat3(cross(axes[1], axes[2]), cross(axes[2], axes[0]), cross(axes[0], axes[1]));
    float hand = dot(axes[0], cofactors[0]) < 0.0 ? -1.0 : 1.0;
    v = Vertex(axes * v.position + origin, cofactors * v.normal * hand, v.handedness * hand);
}

void scale(inout Vertex v, vec3 by) {
    float hand = by.x * by.y * by.z < 0.0 ? -1.0 : 1.0;
    v = Vertex(v.position * by, v.normal * by.yzx * by.zxy * hand, v.handedness * hand);
}

void rotate(inout Vertex v, vec4 q) {
    vec3 twice = q.xyz * (2.0 / dot(q, q));
    v.position += cross(twice, cross(q.xyz, v.position) + q.w * v.position);
    v.normal += cross(twice, cross(q.xyz, v.normal) + q.w * v.normal);
}

Vertex placed_vertex() {
    Vertex v = Vertex(vertex_position, vertex_normal, 1.0);
#ifdef INSTANCE_SET
#ifdef INSTANCE_MATRIX
    transform(v, mat3(instance_matrix), instance_matrix[3]);
#endif
#ifdef INSTANCE_SCALE
    scale(v, instance_scale);
#endif
#ifdef INSTANCE_ROTATION
    rotate(v, instance_rotation);
#endif
#ifdef INSTANCE_POSITION
    v.position += instance_position;
#endif
    return Vertex(vec4(v.position, 1.0) * node_rows, vec4(v.normal, 0.0) * node_normal_rows,
                  v.handedness * node_handedness);
#else
    mat4x3 placement = transpose(placement_rows);
    transform(v, mat3(placement), placement[3]);
    return v;
#endif
}

void main() {
    Vertex v = placed_vertex();
    gl_Position = projection * vec4(v.position, 1.0);
#ifdef INSTANCE_VISIBLE
    if (instance_visible == 0.0) gl_Position = vec4(2.0, 2.0, 2.0, 1.0);
#endif

#ifdef WRITE_COLOR
    tint = base_color;
#if !defined(INSTANCE_SET) || defined(INSTANCE_COLOR)
    tint *= object_color;
#endif
#ifdef VERTEX_COLOR
    tint *= vertex_color;
#endif
#endif

#ifdef TEXTURED
    uv = vertex_uv;
#ifdef INSTANCE_UV_OFFSET
    uv += instance_uv_offset;
#endif
#endif
#ifdef SMOOTH_NORMALS
    // Unit length before interpolation, or a stretched object's long normals would outweigh the rest.
    normal = v.normal * inversesqrt(max(dot(v.normal, v.normal), 1e-37));
#endif
#ifdef FLAT_NORMALS
    place = v.position;
#endif
#ifdef WRITE_DEPTH
    depth = -v.position.z;
#endif

#ifdef WRITE_LABEL
#if !defined(INSTANCE_SET)
    label = object_label;
#elif defined(INSTANCE_LABEL)
    label = object_label != 0u ? object_label : node_label;
#else
    label = node_label;
#endif
#endif
#if defined(WRITE_INSTANCE) && defined(INSTANCE_SET)
    instance = uint(gl_BaseInstanceARB + gl_InstanceID);
#endif
#ifdef MIXED_MIRRORING
    handedness = v.handedness;
#endif
}
