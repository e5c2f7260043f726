#include "client/import/image.h"

#include "base/array.h"
#include "client/import/dds.h"
#include "client/import/whole_file.h"

#include <errno.h>
#include <stb_image.h>
#include <string.h>
#include <sys/stat.h>

size_t image_channels(rw_texture_format format) {
    switch (format) {
    case RW_TEXTURE_GREY8: return 1;
    case RW_TEXTURE_GREY_ALPHA8: return 2;
    case RW_TEXTURE_RGB8: return 3;
    default: return 4;
    }
}

uint64_t image_size(const rw_texture_desc *shape) {
    uint64_t width = shape->width, height = shape->height, blocks = 0;
    if (!image_compressed(shape->format)) return width * height * image_channels(shape->format);
    for (uint32_t level = 0; level < shape->levels; level++)
        blocks += ((MAX(width >> level, 1) + 3) / 4) * ((MAX(height >> level, 1) + 3) / 4);
    return blocks * (shape->format == RW_TEXTURE_BC1 ? 8 : 16);
}

rw_image *image_create(rw_texture_desc shape, rw_error *cause) {
    size_t size = image_size(&shape);
    rw_image *image = malloc(sizeof *image + size);
    if (!image) return image_fail(cause, RW_ERR_MEMORY, "there is not enough memory to load it");
    image->desc = shape;
    image->desc.data = rw_bytes_view(image->texels, size);
    return image;
}

/* stb_image makes up zeros for what a file lacks, so it reads through this, which notices. */
typedef struct {
    rw_bytes file;
    size_t at;
    const char *read_ahead; /* its own buffer, which it fills first, and needs only a byte of */
    bool overrun;
} stb_source;

static void stb_skip(void *context, int count) {
    stb_source *source = context;
    source->at = MIN(source->at + count, source->file.size);
}

static int stb_read(void *context, char *out, int wanted) {
    stb_source *source = context;
    int count = (int)MIN((size_t)wanted, source->file.size - source->at);
    if (!source->read_ahead) source->read_ahead = out;
    source->overrun |= out == source->read_ahead ? !count : count < wanted;
    memcpy(out, (const char *)source->file.data + source->at, count);
    source->at += count;
    return count;
}

static int stb_at_end(void *context) {
    const stb_source *source = context;
    return source->at == source->file.size;
}

static rw_image *stb_decode(rw_bytes file, rw_error *cause) {
    static const stbi_io_callbacks CALLBACKS = {stb_read, stb_skip, stb_at_end};
    static const rw_texture_format BY_CHANNELS[] = {RW_TEXTURE_GREY8, RW_TEXTURE_GREY_ALPHA8,
                                                    RW_TEXTURE_RGB8, RW_TEXTURE_RGBA8};
    stb_source source = {.file = file};
    int width, height, channels;
    uint8_t *texels = stbi_load_from_callbacks(&CALLBACKS, &source, &width, &height, &channels, 0);
    const char *reason = texels ? NULL : stbi_failure_reason();

    rw_image *image = NULL;
    if (reason && !strcmp(reason, "unknown image type"))
        fault_set(cause, RW_ERR_MALFORMED, NULL, "it is not a PNG, JPEG, BMP, TGA or DDS image");
    else if (source.overrun)
        fault_set(cause, RW_ERR_MALFORMED, NULL, "it is cut short, at %zu bytes", file.size);
    else if (!texels || !width || !height)
        fault_set(cause, RW_ERR_MALFORMED, NULL, "it cannot be decoded: %s",
                  reason ? reason : "it has no pixels");
    else
        image = image_create((rw_texture_desc){.width = width,
                                               .height = height,
                                               .format = BY_CHANNELS[channels - 1]},
                             cause);
    if (image) memcpy(image->texels, texels, image->desc.data.size);
    stbi_image_free(texels);
    return image;
}

rw_image *image_decode(rw_bytes file, rw_error *cause) {
    if (!file.size) return image_fail(cause, RW_ERR_MALFORMED, "it is empty");
    return dds_recognise(file) ? dds_decode(file, cause) : stb_decode(file, cause);
}

rw_image *image_read(const char *path, rw_error *cause) {
    struct stat status;
    if (stat(path, &status)) return image_fail(cause, RW_ERR_BAD_ARGUMENT, "%s", strerror(errno));
    if (!S_ISREG(status.st_mode)) return image_fail(cause, RW_ERR_BAD_ARGUMENT, "it is not a file");
    size_t size;
    char *bytes = whole_file_read(path, &size);
    if (!bytes)
        return image_fail(cause, errno == ENOMEM ? RW_ERR_MEMORY : RW_ERR_BAD_ARGUMENT, "%s",
                          strerror(errno));
    rw_image *image = image_decode(rw_bytes_view(bytes, size), cause);
    free(bytes);
    return image;
}

rw_image *rw_image_load(const char *path, rw_error *error) {
    if (!path || !*path)
        return image_fail(error, RW_ERR_BAD_ARGUMENT, "the path is empty; name an image file");
    rw_error cause = {0};
    rw_image *image = image_read(path, &cause);
    if (!image) fault_set(error, cause.code, path, "%s", cause.message);
    return image;
}

rw_image *rw_image_decode(rw_bytes file, const char *name, rw_error *error) {
    rw_error cause = {0};
    rw_image *image = image_decode(file, &cause);
    if (!image) fault_set(error, cause.code, name, "%s", cause.message);
    return image;
}

const rw_texture_desc *rw_image_view(const rw_image *image) {
    return &image->desc;
}

void rw_image_destroy(rw_image *image) {
    free(image);
}

rw_texture rw_texture_load(rw_client *client, const char *path, rw_error *error) {
    rw_image *image = rw_image_load(path, error);
    if (!image) return (rw_texture){0};
    rw_texture texture = rw_texture_create(client, &image->desc);
    const rw_error *refusal = rw_last_error(client);
    if (!texture.id) fault_set(error, refusal->code, path, "%s", refusal->message);
    rw_image_destroy(image);
    return texture;
}
