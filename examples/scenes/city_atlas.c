/* Paints the facades. An instance chooses its column with a uv offset. */
#include "city.h"

#include <stdlib.h>

enum { CELL_WIDTH = 128, CELL_HEIGHT = 256 };
enum { WIDTH = CELL_WIDTH * CITY_STYLES, HEIGHT = CELL_HEIGHT * CITY_ATLAS_ROWS };

typedef struct {
    paint wall, glass, roof;
    int bays, floors;
    float window_width, window_height; /* as shares of a bay and a floor */
} style;

static const style STYLES[][CITY_STYLES] =
    {
        [CITY_HOUSE] =
            {
                {{250, 242, 224}, {70, 96, 124}, {214, 104, 70}, 3, 2, 0.42f, 0.45f},
                {{246, 220, 164}, {70, 90, 110}, {190, 88, 64}, 3, 2, 0.36f, 0.5f},
                {{255, 255, 250}, {64, 90, 120}, {112, 118, 132}, 2, 2, 0.55f, 0.42f},
                {{206, 132, 104}, {236, 240, 244}, {124, 104, 100}, 3, 2, 0.38f, 0.45f},
                {{214, 228, 236}, {60, 84, 112}, {226, 130, 84}, 4, 2, 0.42f, 0.45f},
                {{244, 206, 186}, {70, 90, 116}, {176, 82, 66}, 3, 2, 0.4f, 0.42f},
                {{232, 232, 206}, {72, 100, 112}, {232, 142, 96}, 2, 2, 0.45f, 0.5f},
                {{255, 248, 236}, {80, 104, 130}, {202, 96, 72}, 4, 2, 0.36f, 0.5f},
            },
        [CITY_OFFICE] =
            {
                {{238, 228, 208}, {74, 104, 136}, {190, 186, 180}, 6, 7, 0.55f, 0.55f},
                {{196, 120, 94}, {62, 78, 102}, {160, 154, 152}, 5, 6, 0.5f, 0.58f},
                {{250, 250, 246}, {78, 126, 160}, {208, 210, 212}, 4, 7, 1, 0.5f},
                {{226, 196, 150}, {76, 90, 112}, {182, 166, 150}, 7, 6, 0.48f, 0.6f},
                {{176, 186, 196}, {70, 112, 150}, {168, 174, 182}, 5, 8, 0.8f, 0.62f},
                {{244, 234, 220}, {86, 106, 128}, {140, 172, 130}, 8, 7, 0.5f, 0.8f},
                {{214, 160, 124}, {68, 86, 108}, {198, 188, 176}, 6, 6, 0.55f, 0.52f},
                {{228, 230, 228}, {72, 132, 146}, {176, 178, 178}, 3, 7, 0.86f, 0.56f},
            },
        [CITY_TOWER] =
            {
                {{196, 216, 232}, {92, 150, 208}, {186, 194, 204}, 6, 26, 0.88f, 0.8f},
                {{246, 236, 214}, {88, 108, 134}, {208, 198, 182}, 8, 24, 0.5f, 0.82f},
                {{84, 98, 118}, {96, 134, 176}, {132, 138, 150}, 7, 28, 0.76f, 0.7f},
                {{255, 255, 255}, {84, 132, 172}, {214, 218, 222}, 5, 24, 1, 0.55f},
                {{184, 214, 214}, {84, 162, 176}, {178, 192, 194}, 6, 26, 0.86f, 0.78f},
                {{218, 178, 140}, {84, 92, 112}, {190, 168, 148}, 7, 22, 0.52f, 0.6f},
                {{232, 236, 240}, {70, 108, 160}, {196, 200, 208}, 6, 26, 0.66f, 1},
                {{150, 178, 208}, {140, 188, 228}, {170, 182, 198}, 4, 28, 0.92f, 0.84f},
            },
};

/* `across` and `down` are from 0 to 1 in the cell. */
static paint cell_color(const style *look, float across, float down, int seed) {
    if (down < (CITY_CELL_ROOF + CITY_CELL_WHITE) / 2) return look->roof;
    if (down < CITY_CELL_FACADE) return (paint){255, 255, 255};

    /* A margin of wall keeps the neighbouring cells out of the smaller mipmaps. */
    const float margin = 0.04f, top = CITY_CELL_FACADE + margin / 2;
    float bay = (across - margin) / (1 - 2 * margin) * look->bays;
    float floor = (down - top) / (1 - top) * look->floors;
    bool window = bay >= 0 && bay < look->bays && floor >= 0 &&
                  fabsf(fmodf(bay, 1) - 0.5f) <= look->window_width / 2 &&
                  fabsf(fmodf(floor, 1) - 0.5f) <= look->window_height / 2;
    if (!window) return look->wall;

    float luck = chance_at((int)bay, (int)floor, seed);
    if (luck > 0.96f) return (paint){255, 228, 160};
    return paint_scale(look->glass, 0.95f + 0.3f * luck - 0.2f * down);
}

rw_texture city_atlas_create(rw_client *client) {
    rgba8(*texels)[WIDTH] = malloc(HEIGHT * sizeof *texels);
    if (!texels) return (rw_texture){0};
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++) {
            int row = y / CELL_HEIGHT, column = x / CELL_WIDTH;
            paint color = {255, 255, 255}; /* the last row, for what is no building */
            if (row <= CITY_TOWER)
                color =
                    cell_color(&STYLES[row][column], (x % CELL_WIDTH + 0.5f) / CELL_WIDTH,
                               (y % CELL_HEIGHT + 0.5f) / CELL_HEIGHT, row * CITY_STYLES + column);
            texels[y][x] = paint_bytes(color);
        }
    rw_texture_desc atlas = {
        .width = WIDTH, .height = HEIGHT, .data = rw_bytes_view(texels, HEIGHT * sizeof *texels)};
    rw_texture texture = rw_texture_create(client, &atlas);
    free(texels);
    return texture;
}
