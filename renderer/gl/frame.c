#include "renderer/gl/frame.h"

static bool draw_shadows(gl_frame *frame, const gpu_draw_list *list, gpu_error *error) {
    uint32_t count = gpu_shadow_pass_count(list);
    if (!count) return true;
    const gpu_view *view = &list->lighting.cascades[0].casters->view;
    if (!gl_shadow_maps_fit(&frame->shadow_maps, view, count))
        return gpu_fail_for_memory(error,
                                   "the device has not enough memory for %u shadow maps of %ux%u",
                                   count, view->width, view->height);
    for (uint32_t i = 0; i < count; i++) {
        gpu_pass pass = gpu_shadow_pass(list, i);
        gl_target_begin(frame->shadow_maps.framebuffers[i], view, 0);
        if (!gl_passes_draw(&frame->passes, &frame->drawer, &pass, 1, false, error)) return false;
    }
    glBindTextureUnit(GL_UNIT_SHADOW_MAPS, frame->shadow_maps.texture);
    return true;
}

/* The lists of one picture's views. */
typedef struct {
    const gpu_draw_list *const *lists;
    size_t count;
} view_lists;

static bool draw_pass(gl_frame *frame, view_lists all, uint32_t planes, const gl_target *target,
                      bool tallies, gpu_error *error) {
    const gpu_view *view = &all.lists[0]->view;
    if (!target) return gpu_no_room_for_picture(view, error);
    gl_target_begin(target->framebuffer, view, planes);
    /* llvmpipe then clears on its other threads while this one transforms vertices. */
    if (frame->drawer.is_llvmpipe) glFlush();
    for (uint32_t i = 0; i < all.count; i++)
        frame->views[i] = (gpu_pass){all.lists[i], planes, i, .multisampled = target->samples > 1};
    return gl_passes_draw(&frame->passes, &frame->drawer, frame->views, all.count, tallies, error);
}

/* All planes in one pass; but depths and labels must not be averaged, so multisampled colour has a
 * pass of its own. */
static bool draw_planes(gl_frame *frame, view_lists all, const gl_target *result,
                        gpu_error *error) {
    const gpu_view *view = &all.lists[0]->view;
    const uint32_t color = 1u << GPU_PLANE_COLOR, exact = view->planes & ~color;
    if (view->samples == 1 || !(view->planes & color))
        return draw_pass(frame, all, view->planes, result, true, error);

    if (exact && !draw_pass(frame, all, exact, result, false, error)) return false;
    const gl_target *sampled = gl_target_for(&frame->targets, view, color, view->samples, 1);
    if (!draw_pass(frame, all, color, sampled, true, error)) return false;
    gl_target_resolve_color(sampled->framebuffer, result->framebuffer, view);
    return true;
}

bool gl_frame_draw(gl_frame *frame, const gpu_draw_list *const *lists, size_t count,
                   gl_picture *picture, gpu_error *error) {
    view_lists all = {lists, count};
    const gpu_view *view = &all.lists[0]->view;
    const gl_target *result =
        gl_target_for(&frame->targets, view, view->planes, 1, (uint32_t)all.count);
    if (!result) return gpu_no_room_for_picture(view, error);
    gl_gatherer *gatherer = &frame->passes.gatherer;
    glBeginQuery(GL_TIME_ELAPSED, picture->timer);
    gl_drawer_begin_frame(&frame->drawer);
    gl_gatherer_begin_frame(gatherer, all.count);
    bool drawn = draw_shadows(frame, all.lists[0], error) && draw_planes(frame, all, result, error);
    glEndQuery(GL_TIME_ELAPSED);
    if (!drawn) return false;
    gl_picture_read(picture, result, view, gatherer->tallied ? gatherer->tallies.name : 0);
    picture->frame = frame->drawer.resources.staging.frame;
    picture->base.draw_calls = frame->drawer.draw_calls;
    picture->base.spared_triangles = frame->drawer.spared_triangles;
    picture->base.uploaded_bytes = frame->drawer.resources.uploaded_bytes;
    GLenum fault = glGetError();
    if (fault == GL_OUT_OF_MEMORY) return gpu_no_room_for_scene(error);
    return !fault || gpu_fail(error, "OpenGL reported error 0x%04x while drawing", fault);
}

void gl_frame_trim(gl_frame *frame) {
    gl_targets_trim(&frame->targets);
    gl_shadow_maps_trim(&frame->shadow_maps);
    gl_passes_trim(&frame->passes);
    gl_drawer_trim(&frame->drawer);
}
