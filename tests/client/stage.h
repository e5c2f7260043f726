/* A real server, and a view in which pixels are easy to work out: it looks straight down from 10 m
 * at 8 x 8 m of the plane z = 0, with X to the right, Y up, and 8 pixels to a metre. */
#pragma once

#include "tests/client/checks.h"
#include "tests/support/server_process.h"

enum { STAGE_SIDE = 64, PIXELS_A_SQUARE_METRE = 64 };
enum { BLACK = 0x000000, WHITE = 0xFFFFFF, RED = 0xFF0000, GREEN = 0x00FF00, BLUE = 0x0000FF };

extern server_process stage_server;
extern const rw_camera_desc STAGE_VIEW;
extern const rw_render_desc STAGE_SHOT; /* its colours */

/* A client in a private world. */
typedef struct {
    rw_client *client;
    rw_mesh square; /* of 1 m, facing up */
    rw_skin unlit;
    const rw_picture *picture; /* the latest */
} stage;

/* Fixtures that run the server, and test fixtures whose state is a stage. */
int stage_start_server(void **state);
int stage_stop_server(void **state);
int stage_open(void **state);
int stage_close(void **state);
#define stage_test(test) cmocka_unit_test_setup_teardown(test, stage_open, stage_close)

/* Runs tests against one server. cmocka would overlook a group teardown that fails. */
#define stage_run_with(tests, start_server)                                                        \
    stage_finish(cmocka_run_group_tests(tests, start_server, NULL))
#define stage_run(tests) stage_run_with(tests, stage_start_server)
/* Stops the server, and counts that among the failures if it does not end cleanly. */
int stage_finish(int failures);

/* Connects to the stage's server. */
rw_client *stage_connect(rw_client_desc desc);

/* Makes a stage of any client. */
stage stage_of(rw_client *client);

/* A node that shows the unlit square, unless `desc` has another mesh or skin. */
rw_node stage_add(stage *s, rw_node_desc desc);
rw_buffer stage_buffer(stage *s, rw_bytes data);
/* Of a node that has been committed. */
rw_key stage_key(stage *s, const char *path);

/* Commits, expecting no errors. */
void stage_commit(stage *s);

/* Does that, and renders every plane: from above, or as `desc` says. */
void stage_look(stage *s);
void stage_look_with(stage *s, rw_render_desc desc);

/* The index of the pixel that shows a point of the plane. */
size_t pixel_at(double x, double y);

/* As 0xRRGGBB. */
uint32_t color_of(const rw_picture *picture, size_t pixel);
uint32_t color_at(const stage *s, double x, double y);
size_t count_color(const rw_picture *picture, uint32_t color);
uint32_t label_at(const stage *s, double x, double y);

/* How many pixels are not black. */
size_t covered(const stage *s);
