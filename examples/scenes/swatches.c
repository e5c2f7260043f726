/* Each swatch is a function from (u, v) to a texel. */
#include "swatches.h"

#include "paint.h"

enum { SIDE = 128, COURSES = 6, BRICKS_A_COURSE = 3 };

static rgba8 grey(float level) {
    return paint_bytes(paint_scale((paint){255, 255, 255}, level));
}

/* From -0.5 to 0.5 across each of so many equal parts. */
static float within_part(float place, int parts) {
    return place * parts - floorf(place * parts) - 0.5f;
}

/* Every other course is shifted by half a brick. */
static float along_course(float u, float v) {
    return u + (int)(v * COURSES) % 2 * 0.5f / BRICKS_A_COURSE;
}

/* How far the nearest joint is. */
static float from_joint(float u, float v) {
    return fminf((0.5f - fabsf(within_part(along_course(u, v), BRICKS_A_COURSE))) / BRICKS_A_COURSE,
                 (0.5f - fabsf(within_part(v, COURSES))) / COURSES);
}

static rgba8 bricks(float u, float v) {
    const paint mortar = {214, 206, 192}, red = {186, 84, 60}, tan = {226, 146, 96};
    float firing = chance_at((int)(along_course(u, v) * BRICKS_A_COURSE), (int)(v * COURSES), 1);
    return paint_bytes(paint_mix(mortar, paint_mix(red, tan, firing),
                                 smooth_step(0.006f, 0.016f, from_joint(u, v))));
}

static rgba8 relief(float u, float v) {
    return grey(smooth_step(0, 0.05f, from_joint(u, v)));
}

static rgba8 lamp(float u, float v) {
    return paint_bytes(paint_mix((paint){255, 244, 214}, (paint){64, 68, 96},
                                 smooth_step(0.08f, 0.52f, hypotf(u - 0.5f, v - 0.5f))));
}

static rgba8 rings(float u, float v) {
    return grey(0.55f * smooth_step(-0.3f, 0.3f, cosf(38 * hypotf(u - 0.5f, v - 0.5f))));
}

static rgba8 checks(float u, float v) {
    return grey(((int)(4 * u) + (int)(4 * v)) % 2 ? 0.6f : 1);
}

static rgba8 embers(float u, float v) {
    float heat = smooth_step(-0.7f, 0.5f, noise_at(3 * u, 3 * v, 4)) * expf(-55 * from_joint(u, v));
    return paint_bytes((paint){400 * heat, 190 * heat, 40 * heat * heat});
}

static rgba8 grain(float u, float v) {
    return grey(0.5f + 0.14f * noise_at(12 * u, 12 * v, 1) + 0.16f * noise_at(44 * u, 44 * v, 2));
}

static rgba8 stencil(float u, float v) {
    float turn = atan2f(u - 0.5f, 0.53f - v) / (2 * (float)M_PI);
    float edge = 0.44f / (1 + 2.9f * (0.5f - fabsf(within_part(turn, 5))));
    float inside = smooth_step(edge + 0.01f, edge - 0.01f, hypotf(u - 0.5f, 0.53f - v));
    return (rgba8){255, 255, 255, (uint8_t)mix(70, 255, inside)};
}

static rgba8 glass(float u, float v) {
    static const paint panes[] = {{255, 90, 90}, {255, 214, 80}, {90, 220, 140}, {90, 160, 255}};
    return paint_bytes(panes[(u + v > 1) + 2 * (u > v)]);
}

static rgba8 studs(float u, float v) {
    float x = within_part(u, 4) / 0.42f, y = -within_part(v, 4) / 0.42f;
    float dome = smooth_step(0.95f, 0.8f, hypotf(x, y));
    x *= dome, y *= dome;
    return paint_bytes((paint){128 + 127 * x, 128 + 127 * y, 128 + 127 * sqrtf(1 - x * x - y * y)});
}

rw_texture swatch_create(rw_client *client, swatch which) {
    static rgba8 (*const texel_at[SWATCH_COUNT])(float u, float v) = {
        [SWATCH_BRICKS] = bricks, [SWATCH_RELIEF] = relief,   [SWATCH_LAMP] = lamp,
        [SWATCH_RINGS] = rings,   [SWATCH_CHECKS] = checks,   [SWATCH_EMBERS] = embers,
        [SWATCH_GRAIN] = grain,   [SWATCH_STENCIL] = stencil, [SWATCH_GLASS] = glass,
        [SWATCH_STUDS] = studs,
    };
    rgba8 texels[SIDE][SIDE];
    for (int row = 0; row < SIDE; row++)
        for (int column = 0; column < SIDE; column++)
            texels[row][column] = texel_at[which]((column + 0.5f) / SIDE, (row + 0.5f) / SIDE);
    return rw_texture_create(client, &(rw_texture_desc){SIDE, SIDE, .data = RW_BYTES(texels)});
}
