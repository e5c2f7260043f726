/* Custom shading: a client's GLSL, and the uniforms that it reads. */
#pragma once

#include "server/scene/edit.h"

typedef struct {
    resource base;
    gpu_shader gpu;
    float defaults[GPU_MAX_UNIFORMS][4];
    double reach;
    char sources[];
} shader;

bool shader_create(edit *change, const wire_shader *args);

/* Writes the values that a skin gives into the places of their uniforms. */
bool shader_set_uniforms(const shader *of, wire_rows given, float values[GPU_MAX_UNIFORMS][4],
                         wire_error *error);
