/* Which objects lie in a box or a frustum. The trees only narrow the search; each object's own
 * bounds decide. */
#include "base/sort.h"
#include "server/scene/camera.h"
#include "server/scene/distortion.h"
#include "server/scene/instance_reading.h"
#include "server/scene/mesh_reading.h"
#include "server/scene/query.h"
#include "server/scene/resolve.h"
#include "server/scene/rig.h"
#include "server/scene/world.h"

enum { STEPS_PER_OBJECT = 4 };
enum { IDS, OWN, LABELS, INSTANCES };

typedef struct {
    query *asked;
    region within; /* in the world */
    uint32_t layers;
    sort_pairs nodes, instances, scratch;
    size_t rows;
    bool failed;
} region_search;

static void take_node(void *context, uint32_t place) {
    region_search *search = context;
    const node *taken = graph_node(search->asked->tree, place);
    if (taken->layers & search->layers &&
        !array_push(&search->nodes, (sort_pair){taken->order, place}))
        search->failed = true;
}

static void take_instance(void *context, uint32_t index) {
    region_search *search = context;
    if (!array_push(&search->instances, (sort_pair){index, index})) search->failed = true;
}

static bool find_sorted(region_search *search, const box_tree *boxes, const affine *to_world,
                        void (*take)(void *, uint32_t), sort_pairs *found) {
    region within = region_seen_from(&search->within, to_world);
    found->count = 0;
    box_tree_search(boxes, &(box_search){.within = &within, .take = take, .context = search});
    search->failed |=
        !work_spend_steps(&search->asked->client->all->work, STEPS_PER_OBJECT * found->count);
    return (!search->failed && sort_by_key(found, &search->scratch)) ||
           wire_out_of_memory(search->asked->error);
}

static bool consider(region_search *search, const node *holder, uint32_t instance,
                     const affine *to_world) {
    mesh *geometry = node_posed_mesh(search->asked->tree, holder, 0);
    if (!geometry) return wire_out_of_memory(search->asked->error);
    const box *bounds = mesh_bounds(geometry);
    region within = region_seen_from(&search->within, to_world);
    if (box_is_empty(bounds) || !region_touches(&within, bounds)) return true;

    query *asked = search->asked;
    uint8_t own = ties_of(asked->tree, holder)->owner == asked->client;
    uint32_t id = graph_known_id(asked->tree, holder), label = node_label(holder, instance);
    search->rows++;
    return query_append(asked, IDS, &id, sizeof id) && query_append(asked, OWN, &own, sizeof own) &&
           query_append(asked, LABELS, &label, sizeof label) &&
           query_append(asked, INSTANCES, &instance, sizeof instance);
}

static bool list_node(region_search *search, const node *holder) {
    affine to_world = graph_world_transform(search->asked->tree, holder);
    const instance_set *set = holder->look->key.instances;
    if (!set) return consider(search, holder, NO_INSTANCE, &to_world);
    if (!find_sorted(search, holder->look->instance_tree, &to_world, take_instance,
                     &search->instances))
        return false;
    array_each(found, &search->instances) {
        affine placed = instance_placed(set, found->value, &to_world);
        if (!consider(search, holder, found->value, &placed)) return false;
    }
    return true;
}

static bool list_objects(query *asked, region within, uint32_t layers) {
    region_search search = {asked, within, .layers = layers};
    affine index_frame = graph_index_frame(asked->tree);
    bool listed = find_sorted(&search, &asked->tree->index, &index_frame, take_node, &search.nodes);
    array_each(found, &search.nodes)
        listed = listed && list_node(&search, graph_node(asked->tree, found->value));
    array_deinit(&search.nodes);
    array_deinit(&search.instances);
    array_deinit(&search.scratch);
    size_t rows = search.rows;
    asked->result->objects =
        (wire_objects){query_column(asked, IDS, rows), query_column(asked, OWN, rows),
                       query_column(asked, LABELS, rows), query_column(asked, INSTANCES, rows)};
    return listed;
}

bool query_box(query *asked, const wire_region *args) {
    region within = {.side_count = 6};
    for (size_t axis = 0; axis < 3; axis++) {
        double min = args->min.value[axis], max = args->max.value[axis];
        if (min > max)
            return wire_fail(asked->error, WIRE_BAD_ARGUMENT,
                             "min[%zu] is %g; it must not be above max[%zu], %g", axis, min, axis,
                             max);
        within.sides[2 * axis] = (half_space){AFFINE_IDENTITY.axes[axis], -min};
        within.sides[2 * axis + 1] =
            (half_space){vector_scale(AFFINE_IDENTITY.axes[axis], -1), max};
    }
    return list_objects(asked, within, args->layers.value);
}

bool query_frustum(query *asked, const wire_view *args) {
    viewpoint from;
    warp *bent;
    if (!camera_find(asked->client, &args->camera, &args->width, &args->height, &from,
                     asked->error) ||
        !camera_straighten(asked->client, &from, &bent, asked->error))
        return false;
    resource_release((resource *)bent);
    region frustum = viewpoint_frustum(&from, 0);
    return list_objects(asked, region_seen_from(&frustum, &from.to_view), from.layers);
}
