/* Puts images on the screen. Each system has one: OpenGL, or on Windows, Direct3D 9. It has a
 * context or a device of its own, which shares nothing with the renderer's. */
#pragma once

#include <GLFW/glfw3.h>
#include <renderwire.h>

typedef struct presenter presenter;

enum { PRESENTER_LAYERS = 8 };

/* Where a layer's image goes, in pixels from the top left. It is stretched smoothly to fit. */
typedef struct {
    double left, top, width, height;
    double opacity; /* 0 leaves it out */
} placement;

typedef struct {
    int width, height;
    rw_color background;
    placement layers[PRESENTER_LAYERS]; /* the lowest first */
} composition;

/* After `glfwInit`, readies GLFW for a window that it can present to. */
void presenter_prepare(void);
/* NULL on failure. */
presenter *presenter_create(GLFWwindow *window);
/* Accepts NULL. */
void presenter_destroy(presenter *doomed);

/* Copies an image: packed rows of RGBA, not premultiplied, the top one first. */
bool presenter_set_layer(presenter *of, size_t layer, const uint8_t *rgba, int width, int height);

/* Keeps step with the display. False if the screen cannot be drawn on just now. */
bool presenter_show(presenter *of, const composition *shown);
