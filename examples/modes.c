/* A sheet of the eleven stage modes. Each cube shows what the small texture beside it does, and the
 * last has several in one pass. Usage: example-modes [OUT.png] */
#include "finish.h"
#include "scenes/swatches.h"

enum { COLUMNS = 4, ROWS = 3, CARD_WIDTH = 280, CARD_HEIGHT = 250 }; /* a metre is a pixel */

typedef struct {
    const char *name, *effect;
    rw_stage_mode mode;
    swatch texture, under; /* `under` is a base stage before it */
    rw_color color;
} card;

/* clang-format off */
static const card CARDS[] = {
    {"base", "c *= t", RW_MODE_BASE, SWATCH_BRICKS, SWATCH_NONE, {.r = 1, .g = 1, .b = 1}},
    {"dark", "c.rgb *= t.rgb", RW_MODE_DARK, SWATCH_LAMP, SWATCH_BRICKS, {.r = 1, .g = 1, .b = 1}},
    {"animated_dark", "c.rgb *= t.rgb × 1, 2, 4; here 2", RW_MODE_ANIMATED_DARK, SWATCH_LAMP, SWATCH_BRICKS, {.r = 1, .g = 1, .b = 1}},
    {"material", "c.rgb = t.rgb + skin", RW_MODE_MATERIAL, SWATCH_RINGS, SWATCH_NONE, {.r = 0.05f, .g = 0.3f, .b = 0.62f}},
    {"dark_material", "c.rgb *= t.rgb × skin", RW_MODE_DARK_MATERIAL, SWATCH_CHECKS, SWATCH_NONE, {.r = 0.55f, .g = 0.95f, .b = 0.8f}},
    {"glow", "t.rgb is added after lighting", RW_MODE_GLOW, SWATCH_EMBERS, SWATCH_BRICKS, {.r = 0.35f, .g = 0.4f, .b = 0.5f}},
    {"detail", "c.rgb += t.rgb - 0.5", RW_MODE_DETAIL, SWATCH_GRAIN, SWATCH_BRICKS, {.r = 1, .g = 1, .b = 1}},
    {"modulate_alpha", "c.rgb *= t.a", RW_MODE_MODULATE_ALPHA, SWATCH_STENCIL, SWATCH_BRICKS, {.r = 1, .g = 1, .b = 1}},
    {"frame_buffer", "what is drawn there *= t.rgb", RW_MODE_FRAME_BUFFER, SWATCH_GLASS, SWATCH_CHECKS, {.r = 1, .g = 1, .b = 1}},
    {"bump", "t.rgb is a normal", RW_MODE_BUMP, SWATCH_STUDS, SWATCH_NONE, {.r = 0.9f, .g = 0.7f, .b = 0.3f}},
    {"height", "t.r gives a normal and parallax", RW_MODE_HEIGHT, SWATCH_RELIEF, SWATCH_BRICKS, {.r = 1, .g = 1, .b = 1}},
};
/* clang-format on */

typedef struct {
    rw_client *client;
    rw_mesh cube, square;
    rw_texture textures[SWATCH_COUNT];
    int cards_shown;
} sheet;

static void show_text(sheet *page, rw_node parent, double y, rw_text_desc text) {
    text.anchor = RW_ANCHOR_LEFT;
    rw_node_create(page->client, &(rw_node_desc){.parent = parent,
                                                 .position = {-120, y, 0},
                                                 .mesh = rw_text_create(page->client, &text)});
}

static void show_square(sheet *page, rw_node_desc node, rw_skin_desc skin) {
    skin.unlit = true;
    node.mesh = page->square;
    node.skin = rw_skin_create(page->client, &skin);
    rw_node_create(page->client, &node);
}

static void show_swatch(sheet *page, rw_node parent, swatch which) {
    rw_node_desc node = {.parent = parent, .position = {-94, 80, 0}, .scale = {52, 52, 1}};
    show_square(page, node,
                (rw_skin_desc){.blend = RW_BLEND_ALPHA, .stages = {{page->textures[which]}}});
}

static void show_cube(sheet *page, rw_node parent, rw_skin_desc skin) {
    skin.specular = rw_rgb(0.3f, 0.3f, 0.3f);
    rw_node_create(page->client, &(rw_node_desc){.parent = parent,
                                                 .position = {34, 28, 0},
                                                 .rotation = {-0.52, -0.15, -0.235, 0.808},
                                                 .mesh = page->cube,
                                                 .skin = rw_skin_create(page->client, &skin)});
}

/* Takes the next place on the sheet. */
static rw_node begin_card(sheet *page, const char *name, const char *effect) {
    int place = page->cards_shown++, column = place % COLUMNS, row = place / COLUMNS;
    rw_vec3 middle = {CARD_WIDTH * (column - (COLUMNS - 1) / 2.0),
                      CARD_HEIGHT * ((ROWS - 1) / 2.0 - row), 0};
    rw_node root = rw_node_create(page->client, &(rw_node_desc){name, .position = middle});
    rw_node_desc plate = {
        .parent = root, .position = {0, 0, -150}, .scale = {CARD_WIDTH - 8, CARD_HEIGHT - 8, 1}};
    show_square(page, plate, (rw_skin_desc){.color = rw_rgb(0.19f, 0.21f, 0.27f)});
    show_text(page, root, -78, (rw_text_desc){name, .size = 22});
    show_text(page, root, -102, (rw_text_desc){effect, .color = rw_rgb(0.68f, 0.73f, 0.82f)});
    return root;
}

static void show_mode(sheet *page, const card *mode) {
    rw_node root = begin_card(page, mode->name, mode->effect);
    rw_stage under = {.texture = page->textures[mode->under]};
    rw_stage stage = {page->textures[mode->texture], mode->mode, .depth = 0.03};
    show_swatch(page, root, mode->texture);
    if (mode->mode == RW_MODE_FRAME_BUFFER) {
        /* This mode is a second pass, over what the first has drawn. */
        show_cube(page, root, (rw_skin_desc){.stages = {under}});
        show_cube(page, root, (rw_skin_desc){.stages = {stage}});
    } else {
        show_cube(page, root, (rw_skin_desc){mode->color, .stages = {under, stage}});
    }
}

static void show_together(sheet *page) {
    rw_node root = begin_card(page, "together", "base, detail, dark, height, glow");
    const rw_texture *texture = page->textures;
    show_cube(page, root,
              (rw_skin_desc){.stages = {{texture[SWATCH_BRICKS]},
                                        {texture[SWATCH_GRAIN], RW_MODE_DETAIL, .opacity = 0.5},
                                        {texture[SWATCH_LAMP], RW_MODE_DARK, .opacity = 0.6},
                                        {texture[SWATCH_RELIEF], RW_MODE_HEIGHT, .depth = 0.03},
                                        {texture[SWATCH_EMBERS], RW_MODE_GLOW}}});
}

int main(int argc, char **argv) {
    rw_error error;
    rw_client *client = rw_connect(&(rw_client_desc){.name = "example"}, &error);
    if (!client) return fail(&error);

    sheet page = {
        client,
        rw_mesh_create(client, &(rw_mesh_desc){.shape = RW_SHAPE_BOX, .size = {108, 108, 108}}),
        .square = rw_mesh_create(client, &(rw_mesh_desc){.shape = RW_SHAPE_PLANE})};
    for (swatch which = SWATCH_NONE + 1; which < SWATCH_COUNT; which++)
        page.textures[which] = swatch_create(client, which);
    for (size_t i = 0; i < sizeof CARDS / sizeof *CARDS; i++) show_mode(&page, &CARDS[i]);
    show_together(&page);

    rw_light_create(client, &(rw_light_desc){.direction = {0.45, -0.6, -0.66}, .no_shadows = true});
    rw_light_create(client, &(rw_light_desc){RW_AMBIENT_LIGHT, .intensity = 0.25});
    rw_set_time(client, 0.5);
    rw_commit(client);

    rw_camera_desc view = {.position = {0, 0, 500}, .ortho_height = ROWS * CARD_HEIGHT + 8};
    rw_render_desc shot = {.inline_camera = &view,
                           .width = COLUMNS * CARD_WIDTH + 8,
                           .height = ROWS * CARD_HEIGHT + 8,
                           .samples = 4,
                           .background = rw_rgb(0.07f, 0.08f, 0.11f)};
    return finish(client, &shot, argc > 1 ? argv[1] : NULL);
}
