#include "client/import/dds.h"

#include "base/array.h"

#include <inttypes.h>
#include <string.h>

typedef struct {
    char magic[4];
    uint32_t size, flags, height, width, pitch, depth, levels, reserved[11];
    struct {
        uint32_t size, flags;
        char code[4];
        uint32_t bits, masks[4];
    } pixel;
    uint32_t caps[4], unused;
} dds_header;

/* It follows the header if the code is "DX10". */
typedef struct {
    uint32_t format, dimension, flags, layers, more_flags;
} dx10_header;

_Static_assert(sizeof(dds_header) == 128, "the header is copied whole");

enum { HAS_ALPHA = 0x1, ONLY_ALPHA = 0x2, HAS_CODE = 0x4, HAS_RGB = 0x40, HAS_GREY = 0x20000 };
enum { CAPS_CUBE = 0x200, CAPS_VOLUME = 0x200000, DX10_CUBE = 0x4, DX10_VOLUME = 4 };

/* Beyond any device, and low enough that no size overflows. */
enum { LONGEST_SIDE = 1 << 20 };

/* Unless it is compressed, a texel in the file has `bits`, and a mask for each channel of `format`.
 * A channel with a mask of 0 is 0. */
typedef struct {
    rw_texture_format format;
    uint32_t bits, masks[4];
} layout;

/* Typeless, plain and sRGB forms are stored alike. */
static const struct {
    uint32_t numbers[3];
    layout layout;
} DXGI_FORMATS[] = {
    {{70, 71, 72}, {.format = RW_TEXTURE_BC1}},
    {{73, 74, 75}, {.format = RW_TEXTURE_BC2}},
    {{76, 77, 78}, {.format = RW_TEXTURE_BC3}},
    {{27, 28, 29}, {RW_TEXTURE_RGBA8, 32, {0xFF, 0xFF00, 0xFF0000, 0xFF000000}}},
    {{87, 90, 91}, {RW_TEXTURE_RGBA8, 32, {0xFF0000, 0xFF00, 0xFF, 0xFF000000}}},
    {{88, 92, 93}, {RW_TEXTURE_RGB8, 32, {0xFF0000, 0xFF00, 0xFF}}},
    {{23, 24}, {RW_TEXTURE_RGBA8, 32, {0x3FF, 0xFFC00, 0x3FF00000, 0xC0000000}}},
    {{85}, {RW_TEXTURE_RGB8, 16, {0xF800, 0x7E0, 0x1F}}},
    {{86}, {RW_TEXTURE_RGBA8, 16, {0x7C00, 0x3E0, 0x1F, 0x8000}}},
    {{115}, {RW_TEXTURE_RGBA8, 16, {0xF00, 0xF0, 0xF, 0xF000}}},
    {{56}, {RW_TEXTURE_GREY8, 16, {0xFFFF}}},
    {{60, 61}, {RW_TEXTURE_GREY8, 8, {0xFF}}},
    {{65}, {RW_TEXTURE_GREY_ALPHA8, 8, {0, 0xFF}}},
};

#define UNSUPPORTED(cause, format, ...)                                                            \
    (fault_set(cause, RW_ERR_UNSUPPORTED, NULL,                                                    \
               format " is not supported; use BC1, BC2, BC3 or plain colours", __VA_ARGS__),       \
     false)

static bool dxgi_layout(uint32_t number, layout *found, rw_error *cause) {
    for (size_t i = 0; number && i < COUNT_OF(DXGI_FORMATS); i++)
        for (size_t k = 0; k < COUNT_OF(DXGI_FORMATS[i].numbers); k++)
            if (DXGI_FORMATS[i].numbers[k] == number) {
                *found = DXGI_FORMATS[i].layout;
                return true;
            }
    return UNSUPPORTED(cause, "DXGI format %u", number);
}

static bool coded_layout(const char code[4], layout *found, rw_error *cause) {
    static const char CODES[][5] = {"DXT1", "DXT3", "DXT5"};
    for (size_t i = 0; i < COUNT_OF(CODES); i++)
        if (!memcmp(code, CODES[i], 4)) {
            *found = (layout){.format = RW_TEXTURE_BC1 + i};
            return true;
        }
    /* In place of four letters, it may be one of Direct3D 9's numbers. */
    return code[1] ? UNSUPPORTED(cause, "the format \"%.4s\"", code)
                   : UNSUPPORTED(cause, "Direct3D format %u", (uint8_t)code[0]);
}

static bool masked_layout(const dds_header *header, layout *found, rw_error *cause) {
    uint32_t flags = header->pixel.flags, bits = header->pixel.bits;
    const uint32_t *masks = header->pixel.masks;
    if (!(flags & (HAS_RGB | HAS_GREY | ONLY_ALPHA)) || !bits || bits > 32 || bits % 8)
        return UNSUPPORTED(cause, "a format of %u bits with flags 0x%x", bits, flags);

    /* Without the flag, spare bits such as X8R8G8B8's are not alpha. */
    uint32_t alpha = flags & (HAS_ALPHA | ONLY_ALPHA) ? masks[3] : 0;
    if (flags & HAS_RGB && (masks[1] || masks[2]))
        *found = (layout){alpha ? RW_TEXTURE_RGBA8 : RW_TEXTURE_RGB8,
                          bits,
                          {masks[0], masks[1], masks[2], alpha}};
    else
        *found =
            (layout){alpha ? RW_TEXTURE_GREY_ALPHA8 : RW_TEXTURE_GREY8, bits, {masks[0], alpha}};
    return true;
}

static void unpack(const uint8_t *packed, const layout *from, rw_image *image) {
    size_t channels = image_channels(from->format), step = from->bits / 8;
    for (size_t i = 0; i < image->desc.data.size; i += channels, packed += step) {
        uint32_t texel = 0;
        memcpy(&texel, packed, step);
        for (size_t k = 0; k < channels; k++) {
            uint64_t mask = from->masks[k];
            image->texels[i + k] = mask ? ((texel & mask) * 255 + mask / 2) / mask : 0;
        }
    }
}

/* Of an uncompressed file only the first level is read, since the server makes the others. */
static rw_image *read_texels(const dds_header *header, const layout *from, rw_bytes data,
                             rw_error *cause) {
    rw_texture_desc shape = {
        .width = header->width, .height = header->height, .format = from->format};
    uint32_t side = MAX(shape.width, shape.height);
    if (!shape.width || !shape.height || side > LONGEST_SIDE)
        return image_fail(cause, RW_ERR_MALFORMED, "its size is %ux%u", shape.width, shape.height);

    bool compressed = image_compressed(shape.format);
    while (compressed && shape.levels < MAX(header->levels, 1) && side >> shape.levels)
        shape.levels++;
    uint64_t needed =
        compressed ? image_size(&shape) : (uint64_t)shape.width * shape.height * (from->bits / 8);
    if (data.size < needed)
        return image_fail(cause, RW_ERR_MALFORMED,
                          "it is cut short: its texels take %" PRIu64 " bytes, but it has %zu",
                          needed, data.size);

    rw_image *image = image_create(shape, cause);
    if (!image) return NULL;
    if (compressed)
        memcpy(image->texels, data.data, needed);
    else
        unpack(data.data, from, image);
    return image;
}

/* Moves the first bytes of `rest` to `out`, if it has enough. */
static bool take(rw_bytes *rest, void *out, size_t size) {
    if (rest->size < size) return false;
    memcpy(out, rest->data, size);
    *rest = rw_bytes_view((const char *)rest->data + size, rest->size - size);
    return true;
}

static bool has_dx10_header(const dds_header *header) {
    return header->pixel.flags & HAS_CODE && !memcmp(header->pixel.code, "DX10", 4);
}

bool dds_recognise(rw_bytes file) {
    return file.size >= 4 && !memcmp(file.data, "DDS ", 4);
}

rw_image *dds_decode(rw_bytes file, rw_error *cause) {
    dds_header header;
    dx10_header dx10 = {0};
    if (!take(&file, &header, sizeof header) ||
        (has_dx10_header(&header) && !take(&file, &dx10, sizeof dx10)))
        return image_fail(cause, RW_ERR_MALFORMED, "it is cut short, within its header");
    if (header.caps[1] & (CAPS_CUBE | CAPS_VOLUME) || dx10.flags & DX10_CUBE ||
        dx10.dimension == DX10_VOLUME || dx10.layers > 1)
        return image_fail(cause, RW_ERR_UNSUPPORTED,
                          "it is a cube map, a volume or an array, not a single image");

    layout from;
    bool known = has_dx10_header(&header)        ? dxgi_layout(dx10.format, &from, cause)
                 : header.pixel.flags & HAS_CODE ? coded_layout(header.pixel.code, &from, cause)
                                                 : masked_layout(&header, &from, cause);
    return known ? read_texels(&header, &from, file, cause) : NULL;
}
