/* Plays the input's messages into a scene, as a server would for several clients. A response, which
 * no client sends, switches to the client that its msgid names. In the end each world is written as
 * a keyframe, which must make the same world in another scene. */
#include "base/workers.h"
#include "protocol/decode.h"
#include "protocol/recording/playback.h"
#include "server/libuv.h"
#include "server/scene/compare.h"
#include "tests/fuzz/fuzz.h"

enum { CLIENTS = 3 };

static const server_limits SMALL_LIMITS = {{
    [LIMIT_OBJECTS] = 2000,
    [LIMIT_DEPTH] = 100,
    [LIMIT_CLIENT_MEMORY] = 2 << 20,
    [LIMIT_MEMORY] = 4 << 20,
    [LIMIT_CLIENT_GPU_MEMORY] = 2 << 20,
    [LIMIT_GPU_MEMORY] = 4 << 20,
    [LIMIT_IMAGE_PIXELS] = 1 << 14,
    [LIMIT_WORK] = 1 << 20,
}};

typedef struct {
    scene_client *member;
    frame pending;
} connection;

typedef struct {
    gpu_renderer *renderer;
    scene *all;
    block_pool *blocks;
    wire_decoder decoder;
    frame_errors errors;
    connection clients[CLIENTS];
} stage;

/* ---- No clock and no threads, so that an input always takes the same path ---- */

uint64_t uv_hrtime(void) {
    return 0;
}

__typeof__(workers_usable_cores) one_core __asm__("__wrap_workers_usable_cores");

unsigned one_core(void) {
    return 1;
}

/* ---- A scene, on a null renderer that takes any shader ---- */

gpu_renderer *gpu_open_gl(const char *device, gpu_error *error) {
    return gpu_open_null(device, error);
}

static bool check_shader(gpu_renderer *renderer, gpu_shader *shader, gpu_error *error) {
    (void)renderer, (void)shader, (void)error;
    return true;
}

static void forget_shader(gpu_renderer *renderer, gpu_shader *shader) {
    (void)renderer, (void)shader;
}

static stage *stage_create(server_limits limits) {
    stage *made = calloc(1, sizeof *made);
    REQUIRE(made && (made->renderer = gpu_open(&(gpu_desc){0}, &(gpu_error){0})));
    made->renderer->capabilities |= GPU_SHADERS;
    made->renderer->check_shader = check_shader;
    made->renderer->forget_shader = forget_shader;
    limits = limits_complete(limits);
    made->all = scene_create(made->renderer, &limits, true);
    made->blocks = block_pool_create();
    REQUIRE(made->all && made->blocks && wire_decoder_init(&made->decoder));
    return made;
}

static void leave(connection *client) {
    if (client->member) scene_leave(client->member);
    frame_deinit(&client->pending);
    *client = (connection){0};
}

static void stage_destroy(stage *doomed) {
    for (size_t i = 0; i < CLIENTS; i++) leave(&doomed->clients[i]);
    scene_destroy(doomed->all);
    REQUIRE(!doomed->renderer->resident_bytes);
    doomed->renderer->close(doomed->renderer);
    block_pool_destroy(doomed->blocks);
    wire_decoder_deinit(&doomed->decoder);
    array_deinit(&doomed->errors.refused);
    free(doomed);
}

/* ---- Messages ---- */

/* Writing it reads all that the result points at. */
static void reply(wire_command_id command, const void *result) {
    wire_writer out = {0};
    wire_write_result(&out, 0, command, result);
    wire_writer_deinit(&out);
}

static bool hear(void *context, const wire_event *event) {
    (void)context;
    wire_writer out = {0};
    wire_write_notification(&out, WIRE_EVENT, event);
    wire_writer_deinit(&out);
    return true;
}

/* With no `hello`, it is one of every default. */
static void join(stage *on, connection *client, const wire_hello *hello) {
    wire_hello plain;
    wire_record_init(wire_hello_record(), &plain);
    leave(client);
    REQUIRE(client->member = scene_join(on->all, hello ? hello : &plain));
    scene_listen(client->member, (scene_listener){hear, NULL});
}

/* A block to each message, so that reading beyond one is seen. */
static void add_to_frame(stage *on, connection *client, wire_span message) {
    block_pool_trim(on->blocks);
    block *home = block_create(on->blocks, message.size);
    REQUIRE(home);
    message.data = memcpy(home->bytes, message.data, message.size);
    REQUIRE(frame_append(&client->pending, home, message));
    block_release(home);
}

static void commit(stage *on, connection *client, const wire_commit *args) {
    scene_commit(client->member, &client->pending, args, &on->errors);
    for (size_t i = 0; i < on->errors.count; i++) REQUIRE(*on->errors.items[i].message);
    frame_clear(&client->pending);
}

static bool render(scene_client *asker, const wire_render *request, wire_error *error) {
    exposure *taken = scene_render(asker, request, error);
    if (!taken) return false;
    const wire_picture *picture = exposure_poll(taken, 0);
    REQUIRE(picture);
    if (!exposure_failure(taken)) reply(WIRE_RENDER, picture);
    exposure_release(taken);
    return true;
}

static bool query(scene_client *asker, wire_command_id command, const wire_args *args,
                  wire_error *error) {
    const void *result;
    if (!scene_query(asker, command, args, &result, error)) return false;
    reply(command, result);
    return true;
}

static bool call(stage *on, connection *client, wire_command_id command, const wire_args *args,
                 wire_error *error) {
    scene_client *member = client->member;
    switch (command) {
    case WIRE_HELLO: join(on, client, &args->hello); return true;
    case WIRE_GOODBYE: leave(client); return true;
    case WIRE_DESCRIBE: scene_trim(on->all); return true; /* as when the server is idle */
    case WIRE_COMMIT: commit(on, client, &args->commit); return true;
    case WIRE_CLEAR: scene_clear(member, &args->clear, &(wire_cleared){0}); return true;
    case WIRE_SOURCE_SELECT: return scene_select_source(member, &args->source, error);
    case WIRE_SOURCE_REMOVE: scene_remove_sources(member, &args->source); return true;
    case WIRE_SUBSCRIBE:
    case WIRE_CONTROL_DECLARE:
    case WIRE_CONTROL_REMOVE:
    case WIRE_EVENT: return scene_interact(member, command, args, error);
    case WIRE_RENDER: return render(scene_acting(member), &args->render, error);
    default:
        return wire_commands[command].kind != WIRE_KIND_QUERY ||
               query(scene_acting(member), command, args, error);
    }
}

static void take(stage *on, connection *client, const wire_message *message) {
    if (!client->member && message->command != WIRE_HELLO) join(on, client, NULL);
    wire_args args;
    wire_error error = {0};
    if (message->command == WIRE_NO_COMMAND ||
        wire_commands[message->command].kind == WIRE_KIND_SCENE) {
        add_to_frame(on, client, message->bytes);
    } else if (!wire_decode_call(&on->decoder, message, &args, &error) ||
               !call(on, client, message->command, &args, &error)) {
        REQUIRE(*error.message);
        if (client->member) scene_note_error(client->member, &error);
    }
}

/* ---- Keyframes, which go straight to the other scene ---- */

struct recorder {
    stage *original, *copy;
    /* `restore.*` can make states that no other command can, and that no keyframe need describe. */
    bool must_agree;
};

static bool select_source(void *copy, const wire_source *args) {
    return scene_select_source(((stage *)copy)->clients->member, args, &(wire_error){0});
}

static bool remove_sources(void *copy, const wire_source *args) {
    scene_remove_sources(((stage *)copy)->clients->member, args);
    return true;
}

static bool restore(void *copy, const recording_entry *entry, wire_span commands,
                    const wire_commit *args) {
    (void)entry;
    stage *on = copy;
    if (commands.size) add_to_frame(on, on->clients, commands);
    commit(on, on->clients, args);
    return !on->errors.count;
}

static void compare(const recorder *between, const char *world) {
    comparer *judge = comparer_create(between->original->all, between->copy->all, 0);
    scene_difference found;
    scene_verdict verdict = comparer_run(judge, world, &found);
    if (verdict == SCENES_DIFFER && between->must_agree)
        fprintf(stderr, "%s %s %s: %s, then %s\n", found.client, found.object, found.field,
                found.values[0], found.values[1]);
    REQUIRE(verdict == SCENES_AGREE || !between->must_agree);
    comparer_destroy(judge);
}

/* The linker puts these two in the place of the recorder's own. */
__typeof__(recorder_add) play_keyframe __asm__("__wrap_recorder_add");
__typeof__(recorder_pack_recalled) recall_nothing __asm__("__wrap_recorder_pack_recalled");

void play_keyframe(recorder *to, const recording_entry *entry, const wire_span *commands,
                   size_t run_count) {
    to->copy = stage_create((server_limits){0});
    join(to->copy, to->copy->clients, NULL);
    playback play = {.sink = {select_source, remove_sources, restore, to->copy}};
    REQUIRE(run_count == 1);
    bool accepted = playback_apply(&play, entry, *commands);
    const wire_error *first = to->copy->errors.items;
    if (to->must_agree && !accepted) fprintf(stderr, "%s: %s\n", first->command, first->message);
    REQUIRE(accepted || !to->must_agree);
    if (!entry->private_world) compare(to, entry->world);
    stage_destroy(to->copy);
}

bool recall_nothing(recorder *of, msgpack_packer *packer, wire_span bytes,
                    recording_digest digest) {
    (void)of, (void)packer, (void)bytes, (void)digest;
    return false;
}

void fuzz_one(const uint8_t *data, size_t size) {
    stage *on = stage_create(SMALL_LIMITS);
    connection *client = on->clients;
    wire_span rest = {data, size};
    for (wire_message message; wire_next_message(&rest, &message);)
        if (message.type == WIRE_RESPONSE)
            client = &on->clients[message.msgid % CLIENTS];
        else
            take(on, client, &message);
    recorder target = {on, .must_agree = !memmem(data, size, "restore.", strlen("restore."))};
    scene_write_jumps(on->all, &target, &(recording_entry){0});
    stage_destroy(on);
}
