/* Sends a city to the server: an instance set for each kind, with its levels of detail. */
#include "city.h"

static const struct {
    const char *name;
    double coarse_from; /* metres */
} KINDS[CITY_KINDS] = {
    [CITY_HOUSE] = {"houses", 700},
    [CITY_OFFICE] = {"offices", 1200},
    [CITY_TOWER] = {"towers", 2500},
    [CITY_TREE] = {"trees", 700},
    [CITY_PAVED_BLOCK] = {"paved blocks", 900},
    [CITY_GREEN_BLOCK] = {"green blocks", 900},
};

static rw_mesh create_mesh(rw_client *client, city_kind kind, city_detail detail,
                           city_light light) {
    city_model model = city_model_of(kind, detail, light);
    const uint32_t stride = sizeof(city_vertex);
    rw_bytes vertices = rw_bytes_view(model.vertices, model.count * stride);
    rw_buffer buffer = rw_buffer_create(client, &(rw_buffer_desc){.data = vertices});
    rw_mesh_desc mesh = {
        .position = {buffer, .offset = offsetof(city_vertex, position), .stride = stride},
        .uv[0] = {buffer, .offset = offsetof(city_vertex, uv), .stride = stride},
        .color = {buffer, .offset = offsetof(city_vertex, color), .stride = stride},
    };
    return rw_mesh_create(client, &mesh);
}

static rw_lod create_levels(rw_client *client, city_kind kind, city_light light) {
    rw_mesh coarse = create_mesh(client, kind, CITY_COARSE, light);
    rw_lod_desc lod = {.levels = {{.distance = KINDS[kind].coarse_from, .mesh = coarse}}};
    /* Nobody misses a far tree, but every building stays. */
    if (kind == CITY_TREE) {
        lod.levels[1] = (rw_level){.distance = 1500, .keep = 0.5};
        lod.levels[2] = (rw_level){.distance = 2200, .keep = 0.25};
        lod.max_distance = 3000;
    }
    return rw_lod_create(client, &lod);
}

static void show_set(rw_client *client, city_kind kind, const city_set *set, city_light light,
                     rw_node_desc node) {
    rw_instances_desc columns = {.count = set->count,
                                 .position = *set->position,
                                 .scale = *set->scale,
                                 .uv_offset = *set->uv_offset,
                                 .color = (const uint8_t *)set->color};
    node.name = KINDS[kind].name;
    node.label = 1 + kind;
    node.mesh = create_mesh(client, kind, CITY_FINE, light);
    node.lod = create_levels(client, kind, light);
    node.instances = rw_instances_create(client, &columns);
    rw_node_create(client, &node);
}

static void show_streets(rw_client *client, rw_node root, float reach, city_light light) {
    rw_mesh_desc plane = {.shape = RW_SHAPE_PLANE, .size = {2 * reach, 2 * reach, 1}};
    rw_skin_desc asphalt = {.color = rw_rgb(0.27f, 0.29f, 0.33f), .unlit = light == CITY_BAKED};
    rw_node_desc streets = {.name = "streets", .parent = root, .label = 1 + CITY_KINDS};
    streets.mesh = rw_mesh_create(client, &plane);
    streets.skin = rw_skin_create(client, &asphalt);
    rw_node_create(client, &streets);
}

rw_node city_show(rw_client *client, const city *town, city_light light) {
    rw_stage facades = {.texture = city_atlas_create(client), .wrap = RW_WRAP_CLAMP};
    if (!facades.texture.id) return (rw_node){0};
    rw_skin skin =
        rw_skin_create(client, &(rw_skin_desc){.unlit = light == CITY_BAKED, .stages = {facades}});
    rw_node root = rw_node_create(client, &(rw_node_desc){.name = "city"});
    for (city_kind kind = 0; kind < CITY_KINDS; kind++)
        show_set(client, kind, &town->sets[kind], light,
                 (rw_node_desc){.parent = root, .skin = skin});
    show_streets(client, root, town->reach, light);
    return root;
}
