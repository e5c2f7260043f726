/* Thins dense clouds for a renderer that draws in software. Most of their points lie behind others
 * in the same pixel, and finding that out here costs a hundredth of drawing them. No pixel
 * changes. */
#pragma once

#include "renderer/renderer.h"

/* Its memory is kept from one picture to the next. A zeroed one is ready. */
typedef struct {
    ARRAY(float) nearest; /* for each pixel, a depth that it is sure to reach */
    ARRAY(uint8_t) vertices;
    gpu_buffer buffer;
    ARRAY(gpu_geometry) clouds;
} gpu_sifter;

/* Points the list's draws at what is left, which lasts until the next call. What memory has no room
 * for stays as it is. */
void gpu_sift_clouds(gpu_sifter *sifter, gpu_draw_list *list);

void gpu_sifter_deinit(gpu_sifter *sifter, gpu_renderer *renderer);
