#include "renderer/gl/programs.h"

extern const char embedded_surface_glsl[], embedded_surface_vert[], embedded_surface_frag[];

static const char *const DEFINITIONS[] = {
#define X(name) "#define " #name "\n",
    GL_FEATURES(X)
#undef X
};

static bool attach_shader(GLuint program, GLenum stage, gl_variant variant, gpu_error *error) {
    bool vertex = stage == GL_VERTEX_SHADER;
    const char *parts[COUNT_OF(DEFINITIONS) + 4] = {
        "#version 450\n",
        vertex ? "#extension GL_ARB_shader_draw_parameters : require\n#define VARYING out\n"
               : "#define VARYING in\n"};
    GLsizei count = 2;
    for (gl_feature feature = 0; feature < COUNT_OF(DEFINITIONS); feature++)
        if (gl_has(variant, feature)) parts[count++] = DEFINITIONS[feature];
    parts[count++] = embedded_surface_glsl;
    parts[count++] = vertex ? embedded_surface_vert : embedded_surface_frag;

    GLuint shader = glCreateShader(stage);
    GLint compiled = 0;
    glShaderSource(shader, count, parts, NULL);
    glCompileShader(shader);
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    if (!compiled) glGetShaderInfoLog(shader, sizeof error->message, NULL, error->message);
    glAttachShader(program, shader);
    glDeleteShader(shader);
    return compiled;
}

static bool build_program(GLuint program, gl_variant variant, gpu_error *error) {
    if (!attach_shader(program, GL_VERTEX_SHADER, variant, error) ||
        !attach_shader(program, GL_FRAGMENT_SHADER, variant, error))
        return false;
    GLint linked = 0;
    glLinkProgram(program);
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    if (!linked) glGetProgramInfoLog(program, sizeof error->message, NULL, error->message);
    return linked;
}

GLuint gl_program_for(gl_programs *programs, gl_variant variant, gpu_error *error) {
    array_each(program, programs)
        if (program->variant == variant) return program->name;

    gl_program program = {variant, glCreateProgram()};
    if (build_program(program.name, variant, error)) {
        if (array_push(programs, program)) return program.name;
        gpu_error_set(error, "there is not enough memory");
    }
    glDeleteProgram(program.name);
    return 0;
}

void gl_programs_deinit(gl_programs *programs) {
    array_each(program, programs) glDeleteProgram(program->name);
    array_deinit(programs);
}
