/* The meshes of the meadow's plants. All are seen from both sides. */
#include "meadow.h"

#include <stdlib.h>

enum { BLADE_JOINTS = 3, PETALS = 6, BOUGHS = 26, LEAVES_A_BOUGH = 320, LIMB_SIDES = 6 };
static const double TAU = 2 * M_PI;

typedef struct {
    float position[3], normal[3];
    rgba8 color;
} vertex;

static vertex vertex_at(rw_vec3 place, rw_vec3 normal, paint color) {
    return (vertex){
        {place.x, place.y, place.z}, {normal.x, normal.y, normal.z}, paint_bytes(color)};
}

static rw_vec3 moved(rw_vec3 from, rw_vec3 way, double distance) {
    return (rw_vec3){from.x + distance * way.x, from.y + distance * way.y,
                     from.z + distance * way.z};
}

static rw_vec3 around(double angle) {
    return (rw_vec3){cos(angle), sin(angle), 0};
}

static rw_mesh create_mesh(rw_client *client, rw_primitive primitive, const vertex *first,
                           const vertex *end) {
    const uint32_t stride = sizeof(vertex);
    rw_bytes vertices = rw_bytes_view(first, (end - first) * stride);
    rw_buffer buffer = rw_buffer_create(client, &(rw_buffer_desc){.data = vertices});
    rw_mesh_desc mesh = {
        .primitive = primitive,
        .position = {buffer, .stride = stride},
        .normal = {buffer, .offset = offsetof(vertex, normal), .stride = stride},
        .color = {buffer, .offset = offsetof(vertex, color), .stride = stride},
    };
    return rw_mesh_create(client, &mesh);
}

rw_mesh meadow_blade_create(rw_client *client, meadow_detail detail) {
    const paint root = {104, 128, 100}, tip = {255, 255, 225};
    /* Far blades are wider, to fill the gaps that thinning leaves. */
    int joints = detail == MEADOW_FINE ? BLADE_JOINTS : 1;
    static const double HALF_WIDTHS[] = {
        [MEADOW_FINE] = 0.5, [MEADOW_COARSE] = 1.3, [MEADOW_DISTANT] = 2.4};
    double half_width = HALF_WIDTHS[detail];
    vertex strip[2 * BLADE_JOINTS + 1];
    for (int i = 0; i <= 2 * joints; i++) {
        int joint = i / 2;
        double up = (double)joint / joints, side = i % 2 ? half_width : -half_width;
        strip[i] = vertex_at((rw_vec3){side * (1 - up * up), 0.45 * up * up, up * (1.2 - 0.2 * up)},
                             unit_vector(0, -1, 0.15 + 0.9 * up), paint_mix(root, tip, up));
    }
    return create_mesh(client, RW_TRIANGLE_STRIP, strip, strip + 2 * joints + 1);
}

/* A tapering tube. Returns the end of its triangles. */
static vertex *add_limb(vertex *out, rw_vec3 foot, rw_vec3 head, double radius, paint color) {
    static const struct {
        int side;
        bool at_head;
    } corners[] = {{0, false}, {1, false}, {1, true}, {0, false}, {1, true}, {0, true}};
    for (int side = 0; side < LIMB_SIDES; side++)
        for (int i = 0; i < 6; i++) {
            rw_vec3 way = around(TAU * (side + corners[i].side) / LIMB_SIDES);
            rw_vec3 place =
                corners[i].at_head ? moved(head, way, radius / 2) : moved(foot, way, radius);
            *out++ = vertex_at(place, way, color);
        }
    return out;
}

rw_mesh meadow_flower_create(rw_client *client, paint petals) {
    const paint stalk = {96, 140, 60}, heart = {250, 200, 50};
    const rw_vec3 head = {0, 0.06, 0.98};
    vertex triangles[6 * LIMB_SIDES + 6 * PETALS];
    vertex *out = add_limb(triangles, (rw_vec3){0}, head, 0.006, stalk);
    for (int petal = 0; petal < PETALS; petal++) {
        /* From the heart to one edge, the tip and the other edge; cupped, and nodding. */
        vertex kite[4] = {vertex_at(head, (rw_vec3){0, 0, 1}, heart)};
        for (int i = 1; i < 4; i++) {
            rw_vec3 way = around(TAU * (petal + 0.42 * (i - 2)) / PETALS);
            way.z = 0.3 - 0.7 * way.y;
            kite[i] = vertex_at(moved(head, way, i == 2 ? 0.068 : 0.054),
                                unit_vector(-0.3 * way.x, 0.5 - 0.3 * way.y, 1), petals);
        }
        const int corners[] = {0, 1, 2, 0, 2, 3};
        for (int i = 0; i < 6; i++) *out++ = kite[corners[i]];
    }
    return create_mesh(client, RW_TRIANGLES, triangles, out);
}

/* A unit vector, any way with equal chance. */
static rw_vec3 any_way(int which, int seed) {
    double z = 2 * chance_at(which, 0, seed) - 1;
    return moved((rw_vec3){0, 0, z}, around(TAU * chance_at(which, 1, seed)), sqrt(1 - z * z));
}

static vertex *add_leaf(vertex *out, rw_vec3 bough, int leaf) {
    const paint dark = {72, 122, 48}, light = {156, 190, 70};
    rw_vec3 outwards = any_way(leaf, 1);
    rw_vec3 middle = moved(bough, outwards, 0.13 * cbrtf(chance_at(leaf, 0, 2)));
    paint color = paint_mix(dark, light, 0.35 * (1 + outwards.z) + 0.3f * chance_at(leaf, 1, 2));
    for (int i = 0; i < 3; i++)
        *out++ = vertex_at(moved(middle, any_way(leaf, 3 + i), 0.022), outwards, color);
    return out;
}

rw_mesh meadow_tree_create(rw_client *client) {
    const paint bark = {112, 90, 70};
    const rw_vec3 fork = {0.01, 0, 0.42}, crown = {0, 0, 0.62};
    vertex *triangles =
        calloc((1 + BOUGHS) * 6 * LIMB_SIDES + BOUGHS * 3 * LEAVES_A_BOUGH, sizeof *triangles);
    if (!triangles) return (rw_mesh){0};
    vertex *out = add_limb(triangles, (rw_vec3){0}, fork, 0.032, bark);
    for (int bough = 0; bough < BOUGHS; bough++) {
        rw_vec3 end = moved(crown, any_way(bough, 7), mix(0.16f, 0.29f, chance_at(bough, 2, 7)));
        out = add_limb(out, fork, end, 0.01, bark);
        for (int leaf = 0; leaf < LEAVES_A_BOUGH; leaf++)
            out = add_leaf(out, end, bough * LEAVES_A_BOUGH + leaf);
    }
    rw_mesh mesh = create_mesh(client, RW_TRIANGLES, triangles, out);
    free(triangles);
    return mesh;
}
