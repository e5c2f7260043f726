/* Saves pictures as PNG files. */
#pragma once

#include <renderwire.h>

/* Writes the colour plane. With `transparent` it keeps alpha, and takes the colours to be
 * premultiplied by it. False, after printing why, if the file was not written whole. */
bool render_png_write(const char *path, const rw_picture *picture, bool transparent);
