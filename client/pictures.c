/* Renders in flight, and the memory that their pictures are lent in. */
#include "client/fields.h"

#include <inttypes.h>

_Static_assert(RW_PLANE_COLOR == 1 << WIRE_PLANE_COLOR && RW_PLANE_DEPTH == 1 << WIRE_PLANE_DEPTH &&
                   RW_PLANE_LABEL == 1 << WIRE_PLANE_LABEL &&
                   RW_PLANE_INSTANCE == 1 << WIRE_PLANE_INSTANCE,
               "the header's planes are the table's bits");

enum { BYTES_PER_PIXEL = 4 }; /* in every plane */

/* Goes from spare to ticketed, to lent, and back. */
struct rwi_render {
    rw_picture picture; /* first, so that a picture leads back here */
    rwi_blocks blocks;
    uint32_t width, height, planes; /* as asked for; a size of 0 is the server's to choose */
    wire_error refusal;
    uint32_t number; /* its index in the client's `renders`, plus 1 */
    bool lent;
    rwi_render *next_spare;
};

static void make_spare(rw_client *client, rwi_render *render) {
    render->lent = false;
    render->next_spare = client->spare_renders;
    client->spare_renders = render;
}

/* Makes sure that there is a spare render, and room for its ticket. */
static bool reserve_render(rw_client *client) {
    if (!client->spare_renders) {
        rwi_render *render = calloc(1, sizeof *render);
        /* NOLINTNEXTLINE(bugprone-sizeof-expression): the items are pointers */
        if (!render || !array_push(&client->renders, render)) {
            free(render);
            return false;
        }
        render->number = (uint32_t)client->renders.count;
        make_spare(client, render);
    }
    return id_map_reserve(&client->tickets);
}

void rwi_renders_deinit(rw_client *client) {
    array_each(render, &client->renders) {
        rwi_blocks_deinit(&(*render)->blocks);
        free(*render);
    }
    array_deinit(&client->renders);
    id_map_deinit(&client->tickets);
}

rwi_render *rwi_render_find(const rw_client *client, uint32_t msgid) {
    uint32_t number = id_map_get(&client->tickets, msgid);
    return number ? client->renders.items[number - 1] : NULL;
}

rwi_blocks *rwi_render_blocks(rwi_render *render) {
    return &render->blocks;
}

/* ---- Asking ---- */

static rw_status ask(rw_client *client, const rw_render_desc *desc, uint32_t planes) {
    int cameras = !!desc->camera.id + !!desc->camera_path + !!desc->view;
    if (cameras > 1)
        return rwi_refuse(client, RW_ERR_BAD_ARGUMENT, WIRE_RENDER, 0,
                          "%d of camera, camera_path and view are given; give at most one",
                          cameras);
    wire_target camera = {.id = desc->camera.id};
    wire_camera view;
    if (desc->camera_path) camera.path = wire_text(desc->camera_path);
    if (desc->view) {
        view = rwi_camera_fields(desc->view);
        view.name.given = false;
        camera.fields = &view;
    }
    wire_render args = {
        .camera = GIVEN_IF(cameras, camera),
        .width = UNLESS_ZERO(desc->width),
        .height = UNLESS_ZERO(desc->height),
        .planes = WIRE_GIVEN(planes),
        .background = GIVEN_IF(color_given(desc->background), RGBA(desc->background)),
        .samples = UNLESS_ZERO(desc->samples),
    };
    return rwi_ask(client, WIRE_RENDER, &args);
}

rw_ticket rw_render_submit(rw_client *client, const rw_render_desc *desc) {
    desc = OR_DEFAULTS(rw_render_desc, desc);
    if (check_reserved(client, WIRE_RENDER, desc) ||
        (desc->view && check_reserved(client, WIRE_RENDER, desc->view)))
        return (rw_ticket){0};
    if (!reserve_render(client)) {
        rwi_refuse(client, RW_ERR_MEMORY, WIRE_RENDER, 0, "there is not enough memory");
        return (rw_ticket){0};
    }
    uint32_t planes = desc->planes ? desc->planes : RW_PLANE_COLOR;
    if (ask(client, desc, planes)) return (rw_ticket){0};

    rwi_render *render = client->spare_renders;
    client->spare_renders = render->next_spare;
    render->width = desc->width;
    render->height = desc->height;
    render->planes = planes;
    id_map_set(&client->tickets, client->last_asked, render->number);
    return (rw_ticket){client->last_asked};
}

/* ---- The answer ---- */

static rw_stats stats_of(const wire_stats *stats) {
    if (!stats) return (rw_stats){0};
    return (rw_stats){
        .draw_calls = stats->draw_calls.value,
        .triangles = stats->triangles.value,
        .objects_drawn = stats->objects_drawn.value,
        .objects_culled = stats->objects_culled.value,
        .uploaded_bytes = stats->uploaded_bytes.value,
    };
}

/* The plane's pixels if it was asked for. The caller will read all of them, so they must be there.
 */
static const void *plane_of(rw_client *client, const rwi_render *render, wire_plane plane,
                            wire_bytes_slot stand_in) {
    if (!(render->planes >> plane & 1)) return NULL;
    wire_span bytes = rwi_blocks_view(&render->blocks, stand_in.value);
    uint32_t width = render->picture.width, height = render->picture.height;
    if (!bytes.size || bytes.size % BYTES_PER_PIXEL ||
        bytes.size / BYTES_PER_PIXEL != (uint64_t)width * height)
        rwi_fail(client, RW_ERR_MALFORMED,
                 "%s sent %zu bytes for the %s plane of %" PRIu32 "x%" PRIu32 " pixels",
                 client->address.text, bytes.size, wire_plane_names[plane], width, height);
    return bytes.data;
}

void rwi_render_answer(rw_client *client, rwi_render *render, const wire_message *response) {
    wire_args result;
    if (!wire_decode_response(&client->decoder, response, WIRE_RENDER, &result, &render->refusal))
        return;
    const wire_picture *fields = &result.picture;
    rw_picture *picture = &render->picture;
    *picture = (rw_picture){
        .frame = fields->frame.value,
        .time = fields->time.value,
        .width = render->width ? render->width : (uint32_t)fields->width.value,
        .height = render->height ? render->height : (uint32_t)fields->height.value,
        .stats = stats_of(fields->stats.value),
    };
    picture->color = plane_of(client, render, WIRE_PLANE_COLOR, fields->color);
    picture->depth = plane_of(client, render, WIRE_PLANE_DEPTH, fields->depth);
    picture->label = plane_of(client, render, WIRE_PLANE_LABEL, fields->label);
    picture->instance = plane_of(client, render, WIRE_PLANE_INSTANCE, fields->instance);
}

/* ---- Lending ---- */

bool rw_render_ready(rw_client *client, rw_ticket ticket) {
    return rwi_receive(client) || !rwi_render_find(client, ticket.id) ||
           rwi_answered(client, ticket.id);
}

rw_status rw_render_wait(rw_client *client, rw_ticket ticket, const rw_picture **picture) {
    *picture = NULL;
    rwi_render *render = rwi_render_find(client, ticket.id);
    if (!render)
        return rwi_refuse(client, RW_ERR_BAD_ARGUMENT, WIRE_RENDER, 0,
                          "ticket %" PRIu32 " was never issued, or has been spent", ticket.id);
    rw_status status = rwi_await(client, ticket.id);
    if (status) return status;

    id_map_remove(&client->tickets, ticket.id);
    if (render->refusal.code) {
        make_spare(client, render);
        return rwi_pass_on(client, &render->refusal);
    }
    render->lent = true;
    *picture = &render->picture;
    return RW_OK;
}

rw_status rw_render(rw_client *client, const rw_render_desc *desc, const rw_picture **picture) {
    *picture = NULL;
    rw_ticket ticket = rw_render_submit(client, desc);
    return ticket.id ? rw_render_wait(client, ticket, picture) : client->last_error.code;
}

void rw_picture_release(rw_client *client, const rw_picture *picture) {
    rwi_render *render = (rwi_render *)picture;
    if (render && render->lent) make_spare(client, render);
}
