#include "server/scene/costs.h"

#include "server/scene/camera.h"
#include "server/scene/caption.h"
#include "server/scene/deforming.h"
#include "server/scene/joints.h"
#include "server/scene/lights.h"
#include "server/scene/paths.h"
#include "server/scene/player.h"
#include "server/scene/prefab_copy.h"
#include "server/scene/rig.h"
#include "server/scene/texture.h"

#include <string.h>

enum {
    /* What malloc adds. */
    OVERHEAD = 16,
    /* An entry of a hash table that is between a third and two thirds full. */
    TABLE_ENTRY = 16,
    NODE_BYTES = sizeof(node) + sizeof(node_ties),
    /* A node's share of its graph's arrays and index, which stays there when the node has gone. */
    NODE_PLACE = NODE_BYTES + 2 * sizeof(uint32_t) + COST_OF_TREE_ITEM,
    /* More than the structs of any one object. */
    SMALL_OBJECT = 4096,
};

static uint64_t allocation(uint64_t size) {
    return size ? size + OVERHEAD : 0;
}

#define array_cost(array) allocation((array)->capacity *array_item_size(array))

static uint64_t text_cost(const char *text) {
    return text ? allocation(strlen(text) + 1) : 0;
}

/* ---- Estimating ---- */

static bool adds_to_node(const wire_node *args) {
    return wire_has(args->skeleton) || wire_has(args->joint) || args->name.value.size;
}

bool costs_admit_command(edit *change, const wire_message *message, const wire_args *args) {
    budget_usage more = {.memory = SMALL_OBJECT + message->bytes.size};
    switch (message->command) {
    case WIRE_DRAW:
    case WIRE_NODE_CREATE:
    case WIRE_LIGHT_CREATE:
    case WIRE_CAMERA_CREATE:
    case WIRE_MESH_CREATE:
    case WIRE_SKIN_CREATE:
    case WIRE_SHADER_CREATE:
    case WIRE_LOD_CREATE:
    case WIRE_CLIP_CREATE: more.objects = 1; break;
    case WIRE_BUFFER_CREATE:
    case WIRE_TEXTURE_CREATE:
    case WIRE_INSTANCES_CREATE:
    case WIRE_TEXT_CREATE:
    case WIRE_COLORBAR_CREATE:
    case WIRE_PREFAB_CREATE: more = (budget_usage){1, SMALL_OBJECT, 0}; break;
    case WIRE_RESTORE_NODES:
        more.objects = args->restore_nodes.ids.value.count;
        more.memory += more.objects * NODE_PLACE;
        break;
    case WIRE_NODE_UPDATE:
        if (!adds_to_node(&args->node)) return true;
        break;
    case WIRE_CAMERA_UPDATE:
        if (!args->camera.name.value.size) return true;
        break;
    case WIRE_LIGHT_UPDATE:
        if (!args->light.name.value.size) return true;
        break;
    case WIRE_ANIMATION_PLAY:
    case WIRE_RESTORE_PLAYBACK:
    case WIRE_RESTORE_MORPHS:
    case WIRE_RESTORE_COPY: break;
    default: return true;
    }
    return budget_admit(change->client, more, &change->error);
}

/* ---- Resources ---- */

uint64_t costs_of_texels(const gpu_texture *image) {
    return image->size + (image->mipmaps ? image->size / 3 : 0);
}

static uint64_t mesh_cost(const mesh *of) {
    uint64_t wording = of->wording ? sizeof(wire_caption) + caption_fields(of)->text.value.size : 0;
    return sizeof *of + allocation(wording) + deforming_most_bytes(of);
}

static uint64_t clip_cost(const clip *of) {
    uint64_t cost = sizeof *of + text_cost(of->name) + array_cost(&of->channels);
    array_each(keys, &of->channels)
        cost += allocation(keys->key_count * sizeof(float) + channel_values_size(keys));
    return cost;
}

static uint64_t prefab_cost(const prefab *of) {
    return sizeof *of + array_cost(&of->clips) + array_cost(&of->joints) +
           (of->home.nodes.nodes.capacity - of->home.nodes.alive) * NODE_BYTES;
}

static uint64_t shader_cost(const shader *of) {
    size_t first = strlen(of->sources) + 1;
    return sizeof *of + first + strlen(of->sources + first);
}

static budget_usage bulk(uint64_t own, uint64_t size) {
    return (budget_usage){.memory = own + allocation(size), .gpu_memory = size};
}

static budget_usage set_cost(const instance_set *of) {
    uint64_t size = 0;
    for (gpu_column column = 0; column < GPU_COLUMN_COUNT; column++)
        size += of->columns[column].gpu.size;
    return bulk(sizeof *of, size);
}

/* Bulk data counts by its size, as of the end of the frame: room to grow into is not touched. */
static budget_usage resource_cost(const resource *of, object_kind kind) {
    const texture *image = (const texture *)of;
    switch (kind) {
    case KIND_BUFFER: return bulk(sizeof(buffer), ((const buffer *)of)->finished_size);
    case KIND_INSTANCES: return set_cost((const instance_set *)of);
    case KIND_TEXTURE:
        return (budget_usage){0, sizeof *image + image->gpu.size, costs_of_texels(&image->gpu)};
    case KIND_MESH: return (budget_usage){.memory = mesh_cost((const mesh *)of)};
    case KIND_SKIN: return (budget_usage){.memory = sizeof(skin) + sizeof(shared_material)};
    case KIND_SHADER: return (budget_usage){.memory = shader_cost((const shader *)of)};
    case KIND_PREFAB: return (budget_usage){.memory = prefab_cost((const prefab *)of)};
    case KIND_CLIP: return (budget_usage){.memory = clip_cost((const clip *)of)};
    default: return (budget_usage){.memory = sizeof(lod)};
    }
}

typedef struct {
    resource *held; /* or NULL */
    object_kind kind;
} part;

enum { MOST_PARTS = MESH_BUFFER_COUNT + 3 };

/* The resource, and for a mesh the buffers, skin and texture that may have been made for it. */
static size_t list_parts(resource *whole, object_kind kind, part parts[MOST_PARTS]) {
    size_t count = 0;
    parts[count++] = (part){whole, kind};
    if (kind != KIND_MESH) return count;
    const mesh *geometry = (const mesh *)whole;
    for (size_t slot = 0; slot < MESH_BUFFER_COUNT; slot++)
        parts[count++] = (part){geometry->buffers[slot].target, KIND_BUFFER};
    if (!geometry->own_skin) return count;
    parts[count++] = (part){&geometry->own_skin->base, KIND_SKIN};
    parts[count++] = (part){geometry->own_skin->images[0].target, KIND_TEXTURE};
    return count;
}

void costs_count_resource(resource *counted, object_kind kind, account *payer) {
    part parts[MOST_PARTS];
    for (size_t i = list_parts(counted, kind, parts); i-- > 0;) {
        resource *held = parts[i].held;
        if (!held) continue;
        budget_usage cost = resource_cost(held, parts[i].kind);
        charge_set(&held->paid, payer,
                   allocation(cost.memory) + TABLE_ENTRY + array_cost(&held->made_from.bytes),
                   cost.gpu_memory);
    }
}

void costs_hand_over(resource *moved, object_kind kind, const account *from, account *to) {
    if (kind == KIND_PREFAB) return; /* its nodes' account must stay open */
    part parts[MOST_PARTS];
    for (size_t i = list_parts(moved, kind, parts); i-- > 0;)
        if (parts[i].held) charge_move(&parts[i].held->paid, from, to);
}

/* Its search tree is paid for from the start, so that no picture is refused for want of one. */
void costs_count_batch(batch *counted) {
    account *payer = NULL;
    for (size_t i = 0; !payer && i < COUNT_OF(counted->uses); i++)
        if (counted->uses[i].target) payer = counted->uses[i].target->paid.payer;
    const instance_set *set = counted->key.instances;
    uint64_t tree = set ? sizeof(box_tree) + (uint64_t)set->gpu.count * COST_OF_TREE_ITEM : 0;
    charge_set(&counted->base.paid, payer, allocation(sizeof *counted) + TABLE_ENTRY + tree, 0);
}

/* ---- Nodes ---- */

static uint64_t count_rig(rig *counted, account *payer) {
    uint64_t bones = rig_bone_count(counted);
    if (bones)
        charge_set(&counted->bind->base.paid, payer,
                   allocation(sizeof(bind_pose) + bones * sizeof(affine)), 0);
    uint64_t rows = gpu_bone_rows((gpu_posing){.bone_count = (uint32_t)bones});
    return allocation(sizeof *counted) + allocation(rows * sizeof(gpu_pose_row)) +
           allocation(bones * (sizeof(node_ref) + sizeof(rig *)));
}

static uint64_t count_extras(const node_extras *more, account *payer) {
    uint64_t cost = allocation(sizeof *more);
    if (more->morphs) cost += allocation(sizeof *more->morphs);
    if (more->hinge) cost += sizeof *more->hinge + text_cost(more->hinge->name);
    if (more->deformer) cost += count_rig(more->deformer, payer);
    if (more->plays)
        cost += allocation(sizeof *more->plays) + array_cost(&more->plays->playbacks) +
                array_cost(&more->plays->targets);
    if (more->copy)
        cost += allocation(more->copy->source->home.nodes.nodes.count * sizeof(node_ref));
    return cost;
}

static void set_node_cost(const graph *tree, uint32_t place, uint32_t cost) {
    uint32_t *counted = &tree->costs.items[place];
    account_add(graph_ties(tree, place)->owner->payer, (int64_t)cost - *counted, 0);
    *counted = cost;
}

void costs_count_node(const graph *tree, uint32_t place) {
    const node *counted = graph_node(tree, place);
    const node_ties *ties = graph_ties(tree, place);
    if (!ties->owner) return;
    uint64_t cost = NODE_PLACE + TABLE_ENTRY;
    if (counted->family) cost += allocation(sizeof *counted->family);
    if (ties->name) cost += sizeof *ties->name + text_cost(ties->name->text) + TABLE_ENTRY;
    if (ties->lens) cost += allocation(sizeof *ties->lens);
    if (ties->lamp) cost += allocation(sizeof *ties->lamp);
    if (counted->more) cost += count_extras(counted->more, ties->owner->payer);
    set_node_cost(tree, place, (uint32_t)MIN(cost, UINT32_MAX));
}

void costs_forget_node(const graph *tree, uint32_t place) {
    set_node_cost(tree, place, 0);
}

uint64_t costs_of_nodes(const graph *tree) {
    uint64_t cost = 0;
    for (size_t place = 1; place < tree->nodes.count; place++)
        cost += tree->costs.items[place] + sizeof(node_ref);
    return cost;
}

uint64_t costs_of_vacancies(const graph *tree, uint64_t nodes) {
    return MIN(tree->nodes.count - 1 - tree->alive, nodes) * NODE_PLACE;
}

/* ---- Clients and worlds ---- */

void costs_count_id(scene_client *client, uint32_t id) {
    uint32_t entry = id_map_get(&client->objects.map, id), index = ids_index(entry);
    if (ids_is_node(entry))
        costs_count_node(&client->home->nodes, index);
    else if (entry)
        costs_count_resource(client->objects.resources.items[index], ids_kind(entry),
                             client->payer);
}

void costs_count_client(scene_client *counted) {
    charge_set(&counted->paid, counted->payer,
               allocation(sizeof *counted) + allocation(sizeof(account)) + text_cost(counted->name),
               0);
}

/* A prefab's world is counted with the prefab, and those with no clients are few. */
void costs_count_world(scene *all, world *counted) {
    const graph *tree = &counted->nodes;
    if (!counted->clients.count) {
        charge_end(&counted->paid);
        return;
    }
    charge_set(&counted->paid, &all->funds.commons,
               allocation(sizeof *counted) + (counted->name ? counted->name_size : 0) +
                   array_cost(&counted->past.recent) +
                   ((size_t)8 * NODE_BYTES + sizeof(node_family)) +
                   costs_of_vacancies(tree, UINT64_MAX),
               0);
}
