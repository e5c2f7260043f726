/* A viewer and a simulation, in a world of their own on the stage's server. What the viewer does is
 * judged by its pixels. */
#pragma once

#include "server/view/viewer.h"
#include "tests/client/stage.h"

enum { SEAT_WIDTH = 160, SEAT_HEIGHT = 120 };

typedef struct {
    stage sim;
    viewer *view;
    char world[32];
} seat;

/* The camera is at (0, -10, 0) and looks at the origin. Its field of view is 90 degrees, so at a
 * depth d a metre is 60 / d pixels. */
extern const viewer_camera SEAT_FRONT;

/* Of SEAT_WIDTH x SEAT_HEIGHT, with no guides, on black. */
viewer *seat_viewer(const char *recording);

int seat_open(void **state);
int seat_close(void **state);
#define seat_test(test) cmocka_unit_test_setup_teardown(test, seat_open, seat_close)

/* Commits an unlit cube. */
rw_node seat_add_cube(stage *sim, const char *name, rw_vec3 centre, double side, uint32_t color);

/* Updates once, and takes a picture. */
const viewer_picture *seat_look(viewer *view);

/* Updates until the condition holds. */
void seat_tick(viewer *view, int *ticks);
#define seat_until(view, condition)                                                                \
    for (int ticks_ = 0; !(condition);) seat_tick(view, &ticks_)

uint32_t seat_color_at(const viewer_picture *picture, uint32_t x, uint32_t y);

/* The pixels of one colour. Their centre is measured from the picture's top left corner. */
typedef struct {
    int count, left, top, right, bottom;
    double x, y;
} patch;

patch seat_patch(const viewer_picture *picture, uint32_t color);
patch seat_find(viewer *view, uint32_t color);
