/* Turns a model into a prefab's data, through the ordinary calls on a draft. */
#include "client/drafts.h"
#include "client/import/point_size.h"
#include "client/import/summary.h"
#include "protocol/limits.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

_Static_assert((int)MODEL_MORPHS == RW_PROPERTY_MORPH_WEIGHTS && (int)MODEL_CUBIC == RW_KEYS_CUBIC,
               "a model lists choices in the header's order");

/* The draft keeps its first error, so only that is checked, at the end. */
typedef struct {
    rw_client *draft;
    const rw_model *model;
    /* In step with the model's arrays. Each is created when a node first needs it. */
    rw_texture *textures;
    rw_skin *skins;
    rw_mesh *meshes;
    rw_skin *mesh_skins;

    rw_node *nodes;
    double (*world)[16];
    uint32_t largest_label;
} drafting;

/* Zeroed, for the caller to free. NULL, with the draft told, if memory ran out. */
static void *allocate(drafting *work, size_t count, size_t size) {
    void *items = calloc(MAX(count, 1), size);
    if (!items) rw_private_draft_starve(work->draft);
    return items;
}

/* ---- Resources ---- */

static rw_skin add_skin(drafting *work, const model_material *material) {
    rw_skin_desc desc = material->skin;
    for (size_t i = 0; i < material->stage_count; i++) {
        const rw_image *image = work->model->images.items[material->images[i]].image;
        rw_texture *texture = &work->textures[material->images[i]];
        if (!texture->id) *texture = rw_texture_create(work->draft, &image->desc);
        desc.stages[i].texture = *texture;
    }
    return rw_skin_create(work->draft, &desc);
}

/* `world` is that of the first node to show the mesh. */
static rw_skin skin_for(drafting *work, const model_mesh *mesh, const double world[16]) {
    const model_material *material = &work->model->materials.items[mesh->material];
    if (mesh->primitive == RW_POINTS && material->skin.size == 0) {
        point_size points = point_size_for(mesh, world);
        model_material sized = *material;
        sized.skin.size = points.size;
        sized.skin.size_unit = points.unit;
        return add_skin(work, &sized);
    }
    rw_skin *skin = &work->skins[mesh->material];
    if (!skin->id) *skin = add_skin(work, material);
    return *skin;
}

/* No data needs no buffer. */
static rw_buffer add_buffer(rw_client *draft, rw_buffer_kind kind, const void *data, size_t size) {
    if (!data) return (rw_buffer){0};
    return rw_buffer_create(draft, &(rw_buffer_desc){.kind = kind, .data = {data, size}});
}

/* The server charges less for bones that are named in 8 bits. False if they do not fit in that. */
static bool add_narrow_bones(rw_client *draft, const model_mesh *mesh, rw_attribute *bones) {
    const uint16_t *wide = mesh->columns[MODEL_BONES];
    size_t count = 4 * mesh->vertex_count, done = 0;
    uint8_t *narrow = wide && count ? malloc(count) : NULL;
    for (; narrow && done < count && wide[done] <= UINT8_MAX; done++)
        narrow[done] = (uint8_t)wide[done];
    bool fits = narrow && done == count;
    if (fits) {
        rw_private_draft_borrow(draft, false); /* they are about to be freed */
        bones->buffer = add_buffer(draft, RW_VERTEX_BUFFER, narrow, count);
        bones->format = RW_FORMAT_U8X4;
        rw_private_draft_borrow(draft, true);
    }
    free(narrow);
    return fits;
}

static rw_mesh add_mesh(rw_client *draft, const model_mesh *mesh) {
    rw_mesh_desc desc = {
        .primitive = mesh->primitive,
        .indices = add_buffer(draft, RW_INDEX_BUFFER, mesh->indices,
                              mesh->index_count * sizeof *mesh->indices),
        .morphs = mesh->columns[MODEL_MORPH_POSITION] ? (uint32_t)mesh->morph_count : 0,
    };
    rw_attribute *attributes[MODEL_ATTRIBUTE_COUNT] = {
        [MODEL_POSITION] = &desc.position,
        [MODEL_NORMAL] = &desc.normal,
        [MODEL_COLOR] = &desc.color,
        [MODEL_BONES] = &desc.bones,
        [MODEL_WEIGHTS] = &desc.weights,
        [MODEL_MORPH_POSITION] = &desc.morph_position,
        [MODEL_MORPH_NORMAL] = &desc.morph_normal,
    };
    for (int set = 0; set < RW_MAX_UV_SETS; set++) attributes[MODEL_UV0 + set] = &desc.uv[set];
    for (int i = 0; i < MODEL_ATTRIBUTE_COUNT; i++)
        if (i != MODEL_BONES || !add_narrow_bones(draft, mesh, &desc.bones))
            attributes[i]->buffer = add_buffer(draft, RW_VERTEX_BUFFER, mesh->columns[i],
                                               mesh->vertex_count * model_attribute_size(mesh, i));
    return rw_mesh_create(draft, &desc);
}

/* ---- Nodes ---- */

static void show_mesh(drafting *work, uint32_t index, rw_node_desc *desc) {
    const model_node *node = &work->model->nodes.items[index];
    const model_mesh *mesh = &work->model->meshes.items[node->mesh];
    if (!work->meshes[node->mesh].id) {
        work->meshes[node->mesh] = add_mesh(work->draft, mesh);
        work->mesh_skins[node->mesh] = skin_for(work, mesh, work->world[index]);
    }
    desc->mesh = work->meshes[node->mesh];
    desc->skin = work->mesh_skins[node->mesh];
    desc->morph_weights = node->morph_weights;
    desc->morph_count = node->morph_weights ? mesh->morph_count : 0;
    if (!node->instance_count) return;
    rw_instances_desc rows = {.count = node->instance_count, .matrix = *node->instances->columns};
    desc->instances = rw_instances_create(work->draft, &rows);
}

static rw_vec3 vec3_from(const double xyz[3]) {
    return (rw_vec3){xyz[0], xyz[1], xyz[2]};
}

static void add_node(drafting *work, uint32_t index) {
    const model_node *node = &work->model->nodes.items[index];
    rw_node_desc desc = {.name = node->name, .label = node->label == MODEL_NONE ? 0 : node->label};
    if (node->parent != MODEL_NONE) desc.parent = work->nodes[node->parent];
    if (node->mesh != MODEL_NONE) show_mesh(work, index, &desc);
    if (node->in_parts) {
        const double *q = node->rotation_xyzw;
        desc.position = vec3_from(node->position);
        desc.rotation = (rw_quat){q[0], q[1], q[2], q[3]};
        desc.scale = vec3_from(node->scale);
    } else {
        desc.matrix = node->matrix;
    }
    work->nodes[index] = rw_node_create(work->draft, &desc);
    work->largest_label = MAX(work->largest_label, desc.label);

    /* Only an update can say zero. */
    bool vanishes = node->in_parts && desc.scale.x == 0 && desc.scale.y == 0 && desc.scale.z == 0;
    uint32_t zeros = (vanishes ? RW_NODE_SCALE : 0) | (node->label ? 0 : RW_NODE_LABEL);
    if (zeros) rw_node_update(work->draft, work->nodes[index], zeros, NULL);
}

/* ---- Motion ---- */

static void add_skeleton(drafting *work, const model_skeleton *skeleton, rw_node node) {
    rw_node *bones = allocate(work, skeleton->count, sizeof *bones);
    if (!bones) return;
    for (size_t i = 0; i < skeleton->count; i++) bones[i] = work->nodes[skeleton->bones[i]];
    rw_skeleton fields = {.count = skeleton->count,
                          .bones = bones,
                          .inverse_bind = (const float *)skeleton->inverse_bind};
    /* These bones are not there to be borrowed later. */
    rw_private_draft_borrow(work->draft, false);
    rw_node_update(work->draft, node, RW_NODE_SKELETON, &(rw_node_desc){.skeleton = &fields});
    rw_private_draft_borrow(work->draft, true);
    free(bones);
}

static void add_joint(drafting *work, const model_joint *joint) {
    rw_joint fields = model_joint_fields(joint);
    if (joint->mimics != MODEL_NONE) {
        fields.mimics = work->nodes[work->model->joints.items[joint->mimics].node];
        fields.multiplier = joint->multiplier;
        fields.constant = joint->multiplier == 0;
        fields.offset = joint->offset;
    }
    rw_node_update(work->draft, work->nodes[joint->node], RW_NODE_JOINT,
                   &(rw_node_desc){.joint = &fields});
}

static void add_clip(drafting *work, const model_clip *clip) {
    rw_channel *channels = allocate(work, clip->channels.count, sizeof *channels);
    if (!channels) return;
    for (size_t i = 0; i < clip->channels.count; i++) {
        const model_channel *channel = &clip->channels.items[i];
        size_t values = channel->key_count * (channel->interpolation == MODEL_CUBIC ? 3 : 1);
        channels[i] = (rw_channel){
            .node = work->nodes[channel->node],
            .property = (rw_property)channel->property,
            .interpolation = (rw_interpolation)channel->interpolation,
            .key_count = channel->key_count,
            .times = channel->times,
            .values = channel->values,
            .morph_count = channel->value_count / MAX(values, 1),
        };
    }
    rw_clip_create(work->draft, &(rw_clip_desc){.name = clip->name,
                                                .duration = clip->duration,
                                                .channels = channels,
                                                .channel_count = clip->channels.count});
    free(channels);
}

/* ---- The whole ---- */

/* Bones and mimicked joints must exist before they are named. */
static void add_all(drafting *work) {
    const rw_model *model = work->model;
    model_world_matrices(model, work->world);
    for (uint32_t i = 0; i < model->nodes.count; i++) add_node(work, i);
    for (size_t i = 0; i < model->nodes.count; i++) {
        uint32_t skeleton = model->nodes.items[i].skeleton;
        if (skeleton != MODEL_NONE)
            add_skeleton(work, &model->skeletons.items[skeleton], work->nodes[i]);
    }
    array_each(joint, &model->joints)
        if (joint->mimics == MODEL_NONE) add_joint(work, joint);
    array_each(joint, &model->joints)
        if (joint->mimics != MODEL_NONE) add_joint(work, joint);
    array_each(clip, &model->clips) add_clip(work, clip);
}

static bool check_draft(rw_client *draft, uint64_t message_bytes, rw_error *error) {
    enum { ENVELOPE_BYTES = 64 }; /* around a `prefab.create`'s data */
    size_t size = wire_writer_size(rw_private_draft_stream(draft));
    if (rw_take_errors(draft, NULL)) {
        if (error) *error = *rw_last_error(draft);
        return false;
    }
    if (size + ENVELOPE_BYTES <= message_bytes) return true;
    fault_set(error, RW_ERR_LIMIT, NULL,
              "the model takes %zu bytes, but a server takes at most %" PRIu64
              " in one message; thin the model, or split it",
              size, message_bytes);
    return false;
}

/* A draft that borrows the model's columns, or NULL. */
static rw_client *draft_of(const rw_model *model, uint64_t message_bytes, uint32_t *largest_label,
                           rw_error *error) {
    drafting work = {.draft = rw_private_draft_create(error), .model = model};
    if (!work.draft) return NULL;
    if ((work.textures = allocate(&work, model->images.count, sizeof *work.textures)) &&
        (work.skins = allocate(&work, model->materials.count, sizeof *work.skins)) &&
        (work.meshes = allocate(&work, model->meshes.count, sizeof *work.meshes)) &&
        (work.mesh_skins = allocate(&work, model->meshes.count, sizeof *work.mesh_skins)) &&
        (work.nodes = allocate(&work, model->nodes.count, sizeof *work.nodes)) &&
        (work.world = allocate(&work, model->nodes.count, sizeof *work.world)))
        add_all(&work);
    free(work.textures);
    free(work.skins);
    free(work.meshes);
    free(work.mesh_skins);
    free(work.nodes);
    free(work.world);

    if (largest_label) *largest_label = work.largest_label;
    if (check_draft(work.draft, message_bytes, error)) return work.draft;
    rw_draft_destroy(work.draft);
    return NULL;
}

rw_prefab rw_model_upload(rw_client *client, const rw_model *model, rw_error *error) {
    uint32_t largest_label;
    rw_client *draft =
        draft_of(model, rw_server(client)->limits.message_bytes, &largest_label, error);
    if (!draft) return (rw_prefab){0};
    rw_prefab prefab = rw_private_draft_upload(client, draft, largest_label);
    if (!prefab.id && error) *error = *rw_last_error(client);
    rw_draft_destroy(draft);
    return prefab;
}

/* Returns an errno. */
static int write_stream(const wire_writer *stream, const char *path) {
    FILE *file = fopen(path, "wb");
    if (!file) return errno;
    int failure = 0;
    for (size_t i = 0; !failure && i < wire_writer_piece_count(stream); i++) {
        wire_span piece = wire_writer_piece(stream, i);
        if (piece.size && !fwrite(piece.data, piece.size, 1, file)) failure = errno;
    }
    if (fclose(file) && !failure) failure = errno;
    /* Cut short between two commands, it would pass for a whole model. */
    if (failure && (file = fopen(path, "wb"))) fclose(file);
    return failure;
}

bool rw_model_write(const rw_model *model, const char *path, rw_error *error) {
    rw_client *draft = draft_of(model, WIRE_MAX_MESSAGE_BYTES, NULL, error);
    if (!draft) return false;
    int failure = write_stream(rw_private_draft_stream(draft), path);
    rw_draft_destroy(draft);
    if (failure)
        fault_set(error, RW_ERR_BAD_ARGUMENT, path, "cannot write it: %s", strerror(failure));
    return !failure;
}
