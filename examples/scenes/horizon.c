#include "horizon.h"

enum { RINGS = 8, SPOKES = 48 };

typedef struct {
    float position[3];
    rgba8 color;
} vertex;

rw_node horizon_show(rw_client *client, paint ground, float clear_radius) {
    const paint haze = {226, 230, 232}, low_sky = {168, 200, 232}, high_sky = {84, 138, 208};
    const float far = 12 * clear_radius;
    const struct {
        float radius, z;
        paint color;
    } rings[RINGS] = {
        {0, -1, ground},
        {clear_radius, -1, ground},
        {2 * clear_radius, -1, paint_mix(ground, haze, 0.3f)},
        {4 * clear_radius, -1, paint_mix(ground, haze, 0.65f)},
        {far, -1, haze},
        {far, 0.1f * far, low_sky},
        {far, 0.45f * far, high_sky},
        {0, far, high_sky},
    };

    /* One strip winds from the middle of the ground to the top of the sky. */
    vertex strip[RINGS - 1][SPOKES + 1][2];
    for (int band = 0; band < RINGS - 1; band++)
        for (int spoke = 0; spoke <= SPOKES; spoke++)
            for (int edge = 0; edge < 2; edge++) {
                float angle = 2 * (float)M_PI * (spoke % SPOKES) / SPOKES;
                float radius = rings[band + edge].radius;
                strip[band][spoke][edge] =
                    (vertex){{radius * cosf(angle), radius * sinf(angle), rings[band + edge].z},
                             paint_bytes(rings[band + edge].color)};
            }

    rw_buffer buffer = rw_buffer_create(client, &(rw_buffer_desc){.data = RW_BYTES(strip)});
    rw_mesh_desc shell = {
        .primitive = RW_TRIANGLE_STRIP,
        .position = {buffer, .stride = sizeof(vertex)},
        .color = {buffer, .offset = offsetof(vertex, color), .stride = sizeof(vertex)},
    };
    rw_mesh mesh = rw_mesh_create(client, &shell);
    rw_skin skin = rw_skin_create(client, &(rw_skin_desc){.unlit = true, .casts_no_shadows = true});
    return rw_node_create(client, &(rw_node_desc){.name = "horizon", .mesh = mesh, .skin = skin});
}

void horizon_light(rw_client *client, double shadow_distance) {
    rw_light_create(client, &(rw_light_desc){.name = "sun",
                                             .direction = {-SUN.x, -SUN.y, -SUN.z},
                                             .color = rw_rgb(1, 0.93f, 0.78f),
                                             .intensity = 1.25,
                                             .shadow_distance = shadow_distance});
    rw_light_create(client, &(rw_light_desc){RW_AMBIENT_LIGHT, "sky",
                                             .color = rw_rgb(0.76f, 0.86f, 1), .intensity = 0.42});
}
