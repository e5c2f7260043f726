#include "server/scene/draw_list.h"

#include "server/scene/instance_reading.h"
#include "server/scene/mesh_reading.h"

#include <string.h>

/* Surfaces that hide others come first and those that ignore depth last; among equals, by age. */
static uint64_t rank_of(const graph *tree, batch *look) {
    const gpu_material *material = skin_material(look->key.surface);
    uint64_t layer = !material->depth_test ? 2 : !material->depth_write;
    return layer << 62 | graph_batch_age(tree, look);
}

static batch *look_of(const graph *tree, const sort_pair *entry) {
    return graph_node(tree, entry->value)->look;
}

/* Gives each batch its run of placements. */
static bool arrange_batches(draw_builder *builder, const graph *tree) {
    builder->batches.count = 0;
    if (!array_reserve(&builder->batches, builder->nodes.count)) return false;
    array_each(entry, &builder->nodes) {
        batch *look = look_of(tree, entry);
        if (look->drawn_count++) continue;
        builder->batches.items[builder->batches.count++] =
            (sort_pair){rank_of(tree, look), entry->value};
    }
    bool sorted = sort_by_key(&builder->batches, &builder->scratch);
    uint32_t next = 0;
    array_each(entry, &builder->batches) {
        batch *look = look_of(tree, entry);
        look->next_placement = next;
        next += look->drawn_count;
        look->drawn_count = 0;
    }
    return sorted;
}

static gpu_placement placement_of(const graph *tree, const node *drawn, const affine *to_view) {
    affine in_world = graph_world_transform(tree, drawn), at = affine_combine(to_view, &in_world);
    const vector *a = at.axes;
    vector origin = at.origin;
    gpu_placement placement = {
        .rows = {{(float)a[0].x, (float)a[1].x, (float)a[2].x, (float)origin.x},
                 {(float)a[0].y, (float)a[1].y, (float)a[2].y, (float)origin.y},
                 {(float)a[0].z, (float)a[1].z, (float)a[2].z, (float)origin.z}},
        .label = drawn->label};
    memcpy(placement.color, drawn->color, sizeof placement.color);
    return placement;
}

static bool mirrors(const gpu_placement *placement) {
    const float(*m)[4] = placement->rows;
    return m[0][0] * (m[1][1] * m[2][2] - m[1][2] * m[2][1]) +
               m[0][1] * (m[1][2] * m[2][0] - m[1][0] * m[2][2]) +
               m[0][2] * (m[1][0] * m[2][1] - m[1][1] * m[2][0]) <
           0;
}

static bool add_draw(draw_builder *builder, const batch *look, uint32_t first, uint32_t count) {
    instance_set *set = look->key.instances;
    uint32_t copies = count, mirrored = 0;
    for (uint32_t i = first; i < first + count; i++)
        mirrored += mirrors(&builder->list.placements.items[i]);
    if (set) {
        instance_tally tally = instances_tally(set);
        copies = tally.visible;
        mirrored = mirrored ? copies - tally.mirrored : tally.mirrored;
    }
    if (!copies) return true;

    builder->objects += copies;
    builder->triangles += (uint64_t)copies * mesh_triangle_count(look->key.geometry);
    gpu_draw draw = {.geometry = &look->key.geometry->gpu,
                     .material = skin_material(look->key.surface),
                     .instances = set ? &set->gpu : NULL,
                     .first_placement = first,
                     .placement_count = count,
                     .mirroring = !mirrored            ? GPU_MIRRORS_NONE
                                  : mirrored == copies ? GPU_MIRRORS_ALL
                                                       : GPU_MIRRORS_SOME};
    return array_push(&builder->list.draws, draw);
}

bool draw_builder_run(draw_builder *builder, const graph *tree, const affine *to_view) {
    gpu_draw_list *list = &builder->list;
    list->draws.count = list->placements.count = 0;
    builder->triangles = builder->objects = 0;
    if (!sort_by_key(&builder->nodes, &builder->scratch) ||
        !array_reserve(&list->placements, builder->nodes.count) || !arrange_batches(builder, tree))
        return false;

    list->placements.count = builder->nodes.count;
    array_each(entry, &builder->nodes) {
        const node *drawn = graph_node(tree, entry->value);
        list->placements.items[drawn->look->next_placement++] = placement_of(tree, drawn, to_view);
    }
    uint32_t first = 0;
    array_each(entry, &builder->batches) {
        const batch *look = look_of(tree, entry);
        /* Plain nodes share one call; a node with an instance set is a call by itself. */
        uint32_t step = look->key.instances ? 1 : look->next_placement - first;
        for (; first < look->next_placement; first += step)
            if (!add_draw(builder, look, first, step)) return false;
    }
    return true;
}

void draw_builder_deinit(draw_builder *builder) {
    array_deinit(&builder->nodes);
    array_deinit(&builder->batches);
    array_deinit(&builder->scratch);
    array_deinit(&builder->list.draws);
    array_deinit(&builder->list.placements);
}
