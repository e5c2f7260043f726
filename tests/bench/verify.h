/* Checks the server's pictures, so that it cannot score by drawing less, or the wrong step. */
#pragma once

#include "tests/bench/floor_gl.h"

#include <renderwire.h>

/* Fails unless the picture shows what the floor drew last. Returns how many pixels it covers. */
size_t verify_against(const rw_picture *picture, const grid *scene, const floor_gl *floor);

/* The same, with a floor of its own. */
size_t verify_picture(const rw_picture *picture, const grid *scene, const char *gl_renderer);
