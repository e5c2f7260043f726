/* `node.describe` */
#include "protocol/text.h"
#include "server/scene/camera.h"
#include "server/scene/mesh_reading.h"
#include "server/scene/nodes.h"
#include "server/scene/paths.h"
#include "server/scene/query.h"
#include "server/scene/world.h"

static void describe_look(const batch *look, wire_details *out) {
    const mesh *geometry = look->key.geometry;
    out->primitive = (wire_choice_slot)WIRE_GIVEN(geometry->gpu.primitive);
    out->vertices = (wire_size_slot)WIRE_GIVEN(geometry->gpu.count);
    out->triangles = (wire_size_slot)WIRE_GIVEN(mesh_triangle_count(geometry));
    out->textures = (wire_size_slot)WIRE_GIVEN(batch_material(look)->stage_count);
    if (look->key.instances)
        out->instances = (wire_size_slot)WIRE_GIVEN(look->key.instances->gpu.count);
}

/* A camera that is nowhere, or flattened, has nothing to add. */
static void describe_camera(scene_client *asker, uint64_t key, wire_details *out) {
    wire_render usual;
    wire_record_init(wire_render_record(), &usual);
    usual.camera = (wire_reference_slot)WIRE_GIVEN({.key = key});
    viewpoint view;
    if (!camera_find(asker, &usual.camera, &usual.width, &usual.height, &view, &(wire_error){0}))
        return;
    out->forward = vector_slot(vector_scale(view.to_world.axes[2], -1));
    out->up = vector_slot(view.to_world.axes[1]);
    double spread = view.image.height / view.image.fy;
    out->fov_y_degrees =
        (wire_real_slot){.given = !view.orthographic, .value = atan(spread / 2) * 360 / M_PI};
    const camera *lens = graph_ties(&asker->home->nodes, node_key_find(asker->home, key))->lens;
    if (lens->kind != LENS_CALIBRATED) return;
    out->width = (wire_size_slot)WIRE_GIVEN(view.image.width);
    out->height = (wire_size_slot)WIRE_GIVEN(view.image.height);
}

static bool add_path(query *asked, uint32_t place) {
    char *path = paths_create_text(asked->tree, place);
    bool added =
        path ? query_append(asked, 0, path, strlen(path) + 1) : wire_out_of_memory(asked->error);
    free(path);
    return added;
}

bool query_details(query *asked, const wire_about_node *args) {
    uint32_t place;
    if (!nodes_find(asked->client, "node", args->node.value, &place, asked->error)) return false;
    if (!place) return wire_fail(asked->error, WIRE_BAD_ARGUMENT, "node is required");
    if (!add_path(asked, place)) return false;
    const node *about = graph_node(asked->tree, place);
    const node_ties *ties = graph_ties(asked->tree, place);
    bool has_mesh = about->look && about->look->key.geometry;
    const char *kind = ties->lens ? "camera" : ties->lamp ? "light" : has_mesh ? "mesh" : "group";
    wire_details *out = &asked->result->details;
    *out = (wire_details){
        .key = WIRE_GIVEN(node_key_of(asked->client->home, about)),
        .id = {.given = about->id, .value = about->id},
        .path = WIRE_GIVEN(wire_text((const char *)asked->memory->columns[0].items)),
        .name = WIRE_GIVEN(wire_text(node_name_text(ties))),
        .client = WIRE_GIVEN(wire_text(ties->owner->name)),
        .kind = WIRE_GIVEN(wire_text(kind)),
        .label = WIRE_GIVEN(about->label),
        .layers = WIRE_GIVEN(about->layers),
        .color.given = true,
        .children.given = true,
    };
    for (int i = 0; i < 4; i++) out->color.value[i] = about->color[i] / (double)UINT16_MAX;
    for (uint32_t child = about->first_child; child;
         child = graph_node(asked->tree, child)->next_sibling)
        out->children.value += !(graph_node(asked->tree, child)->flags & NODE_DRAW);
    if (has_mesh) describe_look(about->look, out);
    if (ties->lens && out->key.value) describe_camera(asked->client, out->key.value, out);
    return true;
}
