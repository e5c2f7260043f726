#include "renderer/gl/shadow_maps.h"

/* Depth rises towards the light, and the border's is 0: all that lies outside a map is lit. */
static const struct {
    GLenum name;
    GLint value;
} SAMPLING[] = {
    {GL_TEXTURE_MIN_FILTER, GL_LINEAR},      {GL_TEXTURE_MAG_FILTER, GL_LINEAR},
    {GL_TEXTURE_WRAP_S, GL_CLAMP_TO_BORDER}, {GL_TEXTURE_WRAP_T, GL_CLAMP_TO_BORDER},
    {GL_TEXTURE_COMPARE_FUNC, GL_GEQUAL},    {GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE},
};

bool gl_shadow_maps_fit(gl_shadow_maps *maps, const gpu_view *view, uint32_t count) {
    if (maps->width == view->width && maps->height == view->height && maps->count >= count)
        return true;
    gl_shadow_maps_trim(maps);
    *maps = (gl_shadow_maps){.width = view->width, .height = view->height, .count = count};
    glCreateTextures(GL_TEXTURE_2D_ARRAY, 1, &maps->texture);
    glTextureStorage3D(maps->texture, 1, GL_DEPTH_COMPONENT32F, (GLsizei)view->width,
                       (GLsizei)view->height, (GLsizei)count);
    for (size_t i = 0; i < COUNT_OF(SAMPLING); i++)
        glTextureParameteri(maps->texture, SAMPLING[i].name, SAMPLING[i].value);
    glCreateFramebuffers((GLsizei)count, maps->framebuffers);
    for (uint32_t i = 0; i < count; i++)
        glNamedFramebufferTextureLayer(maps->framebuffers[i], GL_DEPTH_ATTACHMENT, maps->texture, 0,
                                       (GLint)i);
    if (!glGetError()) return true;
    gl_shadow_maps_trim(maps);
    return false;
}

void gl_shadow_maps_trim(gl_shadow_maps *maps) {
    glDeleteFramebuffers(GPU_MAX_CASCADES, maps->framebuffers);
    glDeleteTextures(1, &maps->texture);
    *maps = (gl_shadow_maps){0};
}
