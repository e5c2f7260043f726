#include "renderer/gl/resources.h"

typedef struct {
    GLuint name;
} gl_copy;

void gl_resources_init(gl_resources *resources) {
    static const GLint SHRINK[] = {GL_LINEAR_MIPMAP_LINEAR, GL_NEAREST_MIPMAP_NEAREST};
    static const GLint ENLARGE[] = {GL_LINEAR, GL_NEAREST};
    static const GLint WRAP[] = {GL_REPEAT, GL_CLAMP_TO_EDGE, GL_MIRRORED_REPEAT};
    for (gpu_filter filter = 0; filter < GPU_FILTER_COUNT; filter++)
        for (gpu_wrap wrap = 0; wrap < GPU_WRAP_COUNT; wrap++) {
            GLuint *sampler = &resources->samplers[filter][wrap];
            glCreateSamplers(1, sampler);
            glSamplerParameteri(*sampler, GL_TEXTURE_MIN_FILTER, SHRINK[filter]);
            glSamplerParameteri(*sampler, GL_TEXTURE_MAG_FILTER, ENLARGE[filter]);
            glSamplerParameteri(*sampler, GL_TEXTURE_WRAP_S, WRAP[wrap]);
            glSamplerParameteri(*sampler, GL_TEXTURE_WRAP_T, WRAP[wrap]);
        }
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
}

void gl_resources_deinit(gl_resources *resources) {
    glDeleteSamplers(GPU_FILTER_COUNT * GPU_WRAP_COUNT, &resources->samplers[0][0]);
    gl_staging_deinit(&resources->staging);
}

void gl_resources_begin_frame(gl_resources *resources) {
    resources->uploaded_bytes = 0;
    resources->exhausted = false;
    gl_staging_begin_frame(&resources->staging);
}

/* The copy is queued behind earlier draws, which still see the old contents. */
static void upload_range(void *context, gpu_buffer *buffer, gpu_range range) {
    gl_resources *resources = context;
    size_t size = range.end - range.start;
    gl_staged staged = gl_stage(&resources->staging, buffer->bytes + range.start, size);
    if (staged.name)
        glCopyNamedBufferSubData(staged.name, ((gl_copy *)buffer->resident)->name,
                                 (GLintptr)staged.offset, (GLintptr)range.start, (GLsizeiptr)size);
    else
        resources->exhausted = true;
}

static void create_copy(gl_resources *resources, gpu_buffer *buffer, size_t capacity) {
    gl_copy *copy = buffer->resident = malloc(sizeof *copy);
    if (!copy) {
        resources->exhausted = true;
        return;
    }
    /* An exact fit is filled as it is made, which spares static data a trip through staging. */
    bool exact = capacity == buffer->size;
    *resources->resident_bytes += buffer->resident_size = capacity;
    glCreateBuffers(1, &copy->name);
    glNamedBufferStorage(copy->name, (GLsizeiptr)capacity, exact ? buffer->bytes : NULL, 0);
    if (glGetError()) resources->exhausted = true;
    buffer->all_changed = true;
    if (exact) resources->uploaded_bytes += gpu_buffer_take_changes(buffer, NULL, NULL);
}

GLuint gl_current_buffer(gl_resources *resources, gpu_buffer *buffer) {
    const gl_copy *copy = buffer->resident;
    if (copy && !buffer->all_changed && !buffer->changed.count) return copy->name;

    bool outgrown = copy && buffer->resident_size < buffer->size;
    bool wasteful = copy && buffer->resident_size / 4 > buffer->size;
    if (!copy || outgrown || wasteful || (buffer->all_changed && !buffer->dynamic)) {
        gl_forget_buffer(resources, buffer);
        size_t slack = outgrown && buffer->dynamic ? buffer->size / 2 : 0;
        create_copy(resources, buffer, MAX(buffer->size + slack, 1));
    }
    if (!resources->exhausted)
        resources->uploaded_bytes += gpu_buffer_take_changes(buffer, upload_range, resources);
    /* A copy that may have missed a change is not kept. */
    if (resources->exhausted) gl_forget_buffer(resources, buffer);
    return buffer->resident ? ((gl_copy *)buffer->resident)->name : 0;
}

void gl_forget_buffer(gl_resources *resources, gpu_buffer *buffer) {
    gl_copy *copy = buffer->resident;
    if (copy) glDeleteBuffers(1, &copy->name);
    free(copy);
    *resources->resident_bytes -= buffer->resident_size;
    buffer->resident = NULL;
    buffer->resident_size = 0;
}

static const struct {
    GLenum stored, given;
    GLint swizzle[4];
} TEXEL_FORMATS[] = {
    [GPU_RGBA8] = {GL_RGBA8, GL_RGBA, {GL_RED, GL_GREEN, GL_BLUE, GL_ALPHA}},
    [GPU_RGB8] = {GL_RGB8, GL_RGB, {GL_RED, GL_GREEN, GL_BLUE, GL_ONE}},
    [GPU_GREY8] = {GL_R8, GL_RED, {GL_RED, GL_RED, GL_RED, GL_ONE}},
    [GPU_GREY_ALPHA8] = {GL_RG8, GL_RG, {GL_RED, GL_RED, GL_RED, GL_GREEN}},
};

static void fill_texture(GLuint name, const gpu_texture *texture) {
    GLsizei width = (GLsizei)texture->width, height = (GLsizei)texture->height, levels = 1;
    while (texture->mipmaps && MAX(width, height) >> levels) levels++;
    glTextureStorage2D(name, levels, TEXEL_FORMATS[texture->format].stored, width, height);
    glTextureParameteriv(name, GL_TEXTURE_SWIZZLE_RGBA, TEXEL_FORMATS[texture->format].swizzle);
    glTextureSubImage2D(name, 0, 0, 0, width, height, TEXEL_FORMATS[texture->format].given,
                        GL_UNSIGNED_BYTE, texture->texels);
    if (levels > 1) glGenerateTextureMipmap(name);
}

static size_t texture_memory(const gpu_texture *texture) {
    return texture->size + (texture->mipmaps ? texture->size / 3 : 0);
}

GLuint gl_current_texture(gl_resources *resources, gpu_texture *texture) {
    gl_copy *copy = texture->resident;
    if (copy) return copy->name;

    copy = texture->resident = malloc(sizeof *copy);
    if (copy) {
        glCreateTextures(GL_TEXTURE_2D, 1, &copy->name);
        fill_texture(copy->name, texture);
        resources->uploaded_bytes += texture->size;
        *resources->resident_bytes += texture_memory(texture);
        if (!glGetError()) return copy->name;
    }
    gl_forget_texture(resources, texture);
    resources->exhausted = true;
    return 0;
}

void gl_forget_texture(gl_resources *resources, gpu_texture *texture) {
    gl_copy *copy = texture->resident;
    if (!copy) return;
    *resources->resident_bytes -= texture_memory(texture);
    glDeleteTextures(1, &copy->name);
    free(copy);
    texture->resident = NULL;
}
