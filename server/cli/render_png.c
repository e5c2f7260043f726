#include "server/cli/render_png.h"

#include "base/array.h"
#include "server/cli/cli.h"

#include <errno.h>
#include <stb_image_write.h>
#include <stdio.h>
#include <string.h>

typedef struct {
    const char *path;
    int failure; /* an errno */
} output;

/* PNG's alpha is straight: its colours are not multiplied by it. */
static void convert(const uint8_t *rgba, size_t count, int channels, uint8_t *out) {
    for (size_t i = 0; i < count; i++, rgba += 4, out += channels) {
        memcpy(out, rgba, channels);
        int alpha = rgba[3];
        if (channels == 3 || !alpha) continue;
        for (int k = 0; k < 3; k++) out[k] = MIN((rgba[k] * 255 + alpha / 2) / alpha, 255);
    }
}

/* stb calls this once, with the whole file. Its own writer would ignore a full disk. */
static void save(void *context, void *data, int size) {
    output *out = context;
    FILE *file = fopen(out->path, "wb");
    out->failure = file && fwrite(data, size, 1, file) ? 0 : errno;
    if (file && fclose(file) && !out->failure) out->failure = errno;
}

bool render_png_write(const char *path, const rw_picture *picture, bool transparent) {
    int channels = transparent ? 4 : 3;
    size_t count = (size_t)picture->width * picture->height;
    output out = {.path = path, .failure = ENOMEM};
    uint8_t *pixels = calloc(count, channels);
    if (pixels) {
        convert(picture->color, count, channels, pixels);
        stbi_write_png_to_func(save, &out, picture->width, picture->height, channels, pixels, 0);
    }
    free(pixels);
    if (out.failure)
        cli_fail("cannot write %s: %s; give -o another path", path, strerror(out.failure));
    return !out.failure;
}
