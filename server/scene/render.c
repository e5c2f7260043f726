/* A `render` request, from its camera to a picture in flight. */
#include "server/scene/camera.h"
#include "server/scene/instance_reading.h"
#include "server/scene/mesh_reading.h"
#include "server/scene/world.h"

_Static_assert((int)WIRE_PLANE_INSTANCE == (int)GPU_PLANE_INSTANCE,
               "the table lists the planes in the order of gpu_plane");

static bool describe_view(const gpu_renderer *renderer, const wire_render *request, gpu_view *view,
                          wire_error *error) {
    uint64_t width = request->width.value, height = request->height.value;
    uint64_t samples = request->samples.value;
    if (!wire_within_limit("width", width, renderer->max_image_side, error) ||
        !wire_within_limit("height", height, renderer->max_image_side, error) ||
        !wire_within_limit("samples", samples, renderer->max_samples, error) ||
        !wire_within_limit("width x height x samples", width * height * samples,
                           WIRE_MAX_IMAGE_PIXELS, error))
        return false;
    *view = (gpu_view){.width = (uint32_t)width,
                       .height = (uint32_t)height,
                       .samples = (uint32_t)samples,
                       .planes = request->planes.value};
    for (int i = 0; i < 4; i++) view->background[i] = (float)request->background.value[i];
    return true;
}

static bool gather_shown(const graph *tree, sort_pairs *shown) {
    shown->count = 0;
    for (uint32_t place = 1; place < tree->nodes.count; place++) {
        const node *each = graph_node(tree, place);
        const mesh *geometry = each->look ? each->look->key.geometry : NULL;
        if (each->flags & NODE_SHOWN && geometry && geometry->gpu.count &&
            !array_push(shown, (sort_pair){each->order, place}))
            return false;
    }
    return true;
}

static box bounds_of(const graph *tree, const sort_pairs *shown) {
    box bounds = BOX_EMPTY;
    array_each(entry, shown) {
        const node *each = graph_node(tree, entry->value);
        box local = *mesh_bounds(each->look->key.geometry);
        if (each->look->key.instances) local = instances_bounds(each->look->key.instances, &local);
        affine placed = graph_world_transform(tree, each);
        box_merge(&bounds, box_transform(&local, &placed));
    }
    return bounds;
}

static bool build_list(scene_client *client, const wire_render *request, wire_error *error) {
    graph *tree = &client->home->nodes;
    draw_builder *builder = &client->all->builder;
    gpu_view *view = &builder->list.view;
    if (!describe_view(client->all->renderer, request, view, error)) return false;
    graph_resolve(tree);
    if (!gather_shown(tree, &builder->nodes)) return wire_out_of_memory(error);

    viewpoint from;
    if (!wire_has(request->camera)) {
        box bounds = bounds_of(tree, &builder->nodes);
        from = camera_framing(&bounds, (double)view->width / view->height);
    } else if (!camera_find(client, request->camera.value, &from, error)) {
        return false;
    }
    camera_project(&from, view);
    affine to_view = camera_frame(&from);
    return draw_builder_run(builder, tree, &to_view) || wire_out_of_memory(error);
}

gpu_picture *scene_render(scene_client *client, const wire_render *request, wire_picture *result,
                          wire_stats *stats, wire_error *error) {
    gpu_renderer *renderer = client->all->renderer;
    const draw_builder *builder = &client->all->builder;
    if (!build_list(client, request, error)) return NULL;
    gpu_error fault;
    gpu_picture *picture = renderer->submit(renderer, &builder->list, &fault);
    if (!picture) {
        wire_error_set(error, WIRE_RENDERER, "%s", fault.message);
        return NULL;
    }
    *stats = (wire_stats){.draw_calls = WIRE_GIVEN(picture->draw_calls),
                          .triangles = WIRE_GIVEN(builder->triangles),
                          .objects_drawn = WIRE_GIVEN(builder->objects),
                          .objects_culled = WIRE_GIVEN(0),
                          .uploaded_bytes = WIRE_GIVEN(picture->uploaded_bytes)};
    *result = (wire_picture){.frame = WIRE_GIVEN(client->home->commits),
                             .time = WIRE_GIVEN(client->home->time),
                             .width = WIRE_GIVEN(request->width.value),
                             .height = WIRE_GIVEN(request->height.value),
                             .stats = WIRE_GIVEN(stats)};
    return picture;
}
