/* The client's state, and what its files ask of each other. Names that the library keeps to itself
 * start with rwi_. */
#pragma once

#include "base/id_map.h"
#include "client/channel.h"
#include "client/credentials.h"
#include "client/inbox.h"
#include "protocol/compression.h"
#include "protocol/copies.h"
#include "protocol/decode.h"
#include "protocol/encode.h"

#include <renderwire.h>

/* Enough to make a message's overhead vanish; few enough to stay in the cache. */
enum { RWI_BATCH_POSES = 4096 };

/* Copying less than this is cheaper than the system call that borrowing it forces. */
enum { RWI_BORROW_FROM_BYTES = 16 << 10 };

/* Calls of `rw_node_pose` that have not yet become a command. */
typedef struct {
    size_t count;
    bool wide; /* the positions are in `position_f64` */
    uint32_t ids[RWI_BATCH_POSES];
    float position[RWI_BATCH_POSES][3];
    float rotation[RWI_BATCH_POSES][4];
    double position_f64[RWI_BATCH_POSES][3];
} rwi_pose_batch;

typedef struct {
    ARRAY(rw_error) kept;
    size_t omitted;
} rwi_error_list;

typedef struct rwi_render rwi_render;
typedef struct rwi_tape rwi_tape;
typedef struct rwi_event rwi_event;
typedef struct rwi_post rwi_post;

typedef struct {
    rwi_event *first, *last;
    size_t count;
    rwi_event *lent; /* taken last */
    uint64_t missed; /* to be told with the next that comes */
} rwi_events;

typedef struct {
    uint32_t msgid;
    uint64_t frame; /* in its recording */
} rwi_played_frame;

/* A player's commits, in the order sent. */
typedef struct {
    ARRAY(rwi_played_frame) commits;
    size_t answered;
} rwi_played;

/* A camera's fields, with what they and the rest of a picture's point to. */
typedef struct {
    wire_camera fields;
    wire_intrinsics intrinsics;
    wire_aids aids;
} rwi_camera_args;

typedef struct {
    bool expected;   /* `hello` has asked for it, and is not yet answered */
    int descriptor;  /* only meanwhile; -1 until it comes */
    uint8_t *memory; /* NULL if there is none */
    wire_shared_header *header;
    wire_part staging, lending;
    bool stages;   /* the staging part is marked as in use */
    bool may_spin; /* there are cores to spare */
    wire_copies copies;
    uint64_t sent, last_lent; /* counts of stand-ins: all, and up to the last for lent memory */
} rwi_sharing;

/* What `hello` has told, with room for its texts. */
typedef struct {
    rw_server_info info;
    char release[64], renderer[64], device[256];
} rwi_server_facts;

/* Where a client connects, and as whom. */
typedef struct {
    rw_client_desc desc; /* of its texts, only the name, the world and `ca_file` are used */
    wire_address address;
    bool is_default;
    rwi_token token;
} rwi_route;

/* What one connection hands on to the next. */
typedef struct {
    char key[256];
    bool resumed;
    uint64_t sequence;
} rwi_session;

/* Makes a client a courier's connection, which passes on all that it has not itself asked for. */
typedef struct {
    void (*accept)(void *context, rw_client *link, const wire_message *message);
    void *context;
    const atomic_bool *abandoned; /* ends any wait soon */
} rwi_relay;

/* Lets another language's binding cut a long wait short, as for Ctrl-C. A wait for an answer then
 * fails only its call. One in the middle of sending is `fatal`: it ends the connection. */
typedef struct {
    bool (*wanted)(void *context, bool fatal);
    void *context;
    double next_glance;
} rwi_interruption;

/* Keeps what it needs of a decoded result. False if memory ran out. */
typedef bool rwi_result_reader(rw_client *client, const wire_message *response,
                               const wire_args *result);

struct rw_client {
    rw_error failure; /* of the connection; once set, it is every call's result */
    rw_error last_error;
    rwi_error_list untaken, taken;

    bool serverless; /* a draft, or a client that only writes a file */
    bool draft;      /* the outbox only grows */
    rwi_tape *tape;  /* the file that it writes, or NULL */
    rwi_post *post;  /* if it reconnects; it then has no channel */
    rwi_relay relay;
    rwi_interruption interruption;
    rwi_channel channel;
    double timeout;
    rw_traffic traffic;
    wire_writer outbox;
    rwi_inbox inbox;
    rwi_sharing sharing;
    wire_compression *compression; /* or NULL */
    wire_writer packed;            /* a compressed slice of the outbox */
    wire_decoder decoder;
    wire_error last_words; /* the latest message, if it was an error: it may explain a hang-up */
    bool finishing;        /* all has been sent, so the server is expected to hang up */

    /* Requests are numbered in turn and answered in that order. All are renders or a player's
     * commits, but for the one that a call may be waiting for. */
    uint32_t last_asked, last_answered;
    rwi_played played;
    bool has_player;
    bool answers_quickly; /* the server did last time */
    struct {
        uint32_t msgid; /* 0 once the call has given up */
        wire_command_id command;
        rwi_result_reader *read;
        const void *context; /* for `read` */
        wire_error refusal;
    } awaited;

    rwi_events events;
    union {
        rw_server_info server;
        rwi_server_facts facts;
    };
    wire_address_text address;
    rwi_block description;
    ARRAY(void *) plain_loans;           /* from `rw_lend`, outside the shared memory */
    rwi_blocks lent[WIRE_COMMAND_COUNT]; /* what each query's latest result points to */

    wire_commit next_commit;
    bool in_group;
    uint64_t frame;   /* from the latest answered commit, or with no server the count */
    bool unconfirmed; /* a commit has been sent since that one */

    uint32_t last_id;
    ARRAY(uint64_t) live_nodes; /* a bit for each id */
    id_map prefab_labels;       /* the largest label in each prefab that has any */
    rwi_pose_batch poses;
    struct {
        double metres, radians;
    } tolerance; /* of quantised poses */

    ARRAY(rwi_render *) renders;
    id_map tickets; /* to an index in `renders`, plus 1 */
    rwi_render *spare_renders;
    ARRAY(wire_render) view_args; /* room to build a request for several views */
    ARRAY(rwi_camera_args) view_cameras;
};

/* ---- connection.c ---- */

/* Opens a courier's connection, resuming the session if it has a key. NULL on failure. */
rw_client *rwi_dial(const rwi_route *route, rwi_session *session, rwi_relay relay, double timeout,
                    rw_error *error);

/* `rw_disconnect`, but the client's memory, with its pictures and errors, stays. */
void rwi_hang_up(rw_client *client);

/* A client that is connected to nothing, and its end, without a word to any server. */
rw_client *rwi_client_create(rw_error *error);
void rwi_client_destroy(rw_client *client);

void rwi_adopt_facts(rw_client *client, const rwi_server_facts *facts);

/* ---- posting.c ---- */

rw_status rwi_post_start(rw_client *client, const rwi_route *route);
/* Waits until all is delivered. Failing that, it fails the client. */
void rwi_post_finish(rw_client *client);
void rwi_post_destroy(rwi_post *doomed);

/* Queues the outbox, which is this one command, and empties it. A request has a `msgid`. */
rw_status rwi_post_outbox(rw_client *client, wire_command_id command, const void *args,
                          uint32_t msgid);

/* Refuses the call if the uncommitted frame may not grow. */
rw_status rwi_post_admit(rw_client *client);

/* `rwi_receive` and `rwi_await`, but a missed deadline fails only the call. */
rw_status rwi_post_collect(rw_client *client);
rw_status rwi_post_await(rw_client *client, uint32_t msgid);

/* Readable when there may be something to collect. */
rwi_socket rwi_post_doorbell(const rw_client *client);

/* If the server has lost the scene, forgets it here too, and fails the call. */
rw_status rwi_post_tell_loss(rw_client *client);

/* ---- errors.c ---- */

#define RWI_PRINTF(format_index) PRINTF_LIKE(format_index, format_index + 1) __attribute__((cold))

rw_error rwi_error_from_wire(const wire_error *error);

/* Ends the connection. */
RWI_PRINTF(3) rw_status rwi_fail(rw_client *client, rw_status code, const char *format, ...);

/* Fails one call. The error of a scene command is also kept, for `rw_take_errors`. */
RWI_PRINTF(5)
rw_status rwi_refuse(rw_client *client, rw_status code, wire_command_id command, uint32_t id,
                     const char *format, ...);

/* `rwi_refuse`, for want of memory. */
rw_status rwi_starve(rw_client *client, wire_command_id command);

/* Fails one call with the server's error. */
rw_status rwi_pass_on(rw_client *client, const wire_error *refusal);

/* Keeps the server's error for `rw_take_errors`. */
void rwi_keep_refusal(rw_client *client, const wire_error *refusal);

/* Likewise, for a command in a recording's frame. */
void rwi_keep_played_refusal(rw_client *client, uint64_t frame, const wire_error *refusal);

/* Fails one call with the list's oldest error, if it has any. */
rw_status rwi_report_oldest(rw_client *client, const rwi_error_list *list);

/* `rw_take_errors`, without looking for new ones. */
rw_status rwi_take_errors(rw_client *client, rw_errors *errors);

/* ---- outbox.c ---- */

/* Queues a notification. Large bins are sent at once, so nothing stays borrowed. */
rw_status rwi_notify(rw_client *client, wire_command_id command, const void *args);

/* Queues a command that creates an object, after filling in its `id`. Returns that, or 0. */
uint32_t rwi_create(rw_client *client, wire_command_id command, const void *args, wire_id_slot *id);

/* Sends `prefab.create` with a whole stream, loans and all, for its data. The stream must borrow no
 * shorter bins than the outbox does, and the client be no draft. Returns the id, or 0. */
uint32_t rwi_create_prefab(rw_client *client, const wire_writer *data);

/* Sends a request, whose msgid is then `last_asked`. */
rw_status rwi_ask(rw_client *client, wire_command_id command, const void *args);

/* Likewise, for a recorded notification. Its fields are sent as they are, to the last bit. */
rw_status rwi_ask_again(rw_client *client, const wire_message *recorded);

/* Queues a run of commands, and their commit as a request. A failure ends the connection. */
rw_status rwi_queue_frame(rw_client *client, wire_span commands, const wire_commit *args);

/* Sends a request, waits for its answer, and gives the result to `read`, if that is not NULL. */
rw_status rwi_call(rw_client *client, wire_command_id command, const void *args,
                   rwi_result_reader *read);

/* ---- exchange.c ---- */

/* Never 0, so that a msgid can be a ticket. */
static inline uint32_t rwi_msgid_after(uint32_t msgid) {
    return msgid == UINT32_MAX ? 1 : msgid + 1;
}

/* How long a wait may sleep before it looks whether it is still wanted, and that look. */
double rwi_wake_by(const rw_client *client, double deadline);
bool rwi_interrupted(rw_client *client, bool fatal);

/* Sends the outbox, receiving meanwhile. Nothing stays borrowed. */
rw_status rwi_send(rw_client *client);

/* Likewise, when it ends with this request, which then becomes `last_asked`. */
rw_status rwi_send_request(rw_client *client, uint32_t msgid);

/* Receives until the server has copied what the first `count` stand-ins name. */
rw_status rwi_await_taken(rw_client *client, uint64_t count);

/* Receives what has arrived, without waiting. */
rw_status rwi_receive(rw_client *client);

/* Receives until the request has been answered. */
rw_status rwi_await(rw_client *client, uint32_t msgid);
bool rwi_answered(const rw_client *client, uint32_t msgid);

/* Takes in bytes that a courier has received, or its word that the next answer will not come. */
void rwi_accept_bytes(rw_client *client, wire_span bytes);
void rwi_lose_request(rw_client *client, uint32_t msgid);

/* Tells the server that nothing more will come, and receives until it hangs up. */
rw_status rwi_finish(rw_client *client);

/* ---- sharing.c ---- */

/* Maps the descriptor. If that fails, everything goes by the socket. */
void rwi_sharing_start(rw_client *client);
void rwi_sharing_deinit(rwi_sharing *shared);

/* Puts stand-ins for the outbox's borrowed bins. Once it has been sent, the memory may rest. */
void rwi_sharing_place(rw_client *client);
void rwi_sharing_rest(rwi_sharing *shared);

/* A plane in shared memory, or nothing if the range cannot be one. After all of a picture's planes,
 * `hold` is what to zero to release it. */
wire_span rwi_shared_bin(rw_client *client, wire_range range, _Atomic uint32_t **hold);

/* ---- lending.c ---- */

void rwi_lending_deinit(rw_client *client);

/* ---- events.c ---- */

void rwi_events_accept(rw_client *client, const wire_message *notification);
void rwi_events_deinit(rwi_events *queue);

/* ---- poses.c ---- */

/* Queues the batch as a command. */
rw_status rwi_poses_flush(rw_client *client);

/* Notes which ids are nodes. Reserving makes sure that the next id can be noted. */
bool rwi_nodes_reserve(rw_client *client);
void rwi_nodes_note(rw_client *client, uint32_t id, bool live);

static inline bool rwi_is_live_node(const rw_client *client, uint32_t id) {
    return id / 64 < client->live_nodes.count && client->live_nodes.items[id / 64] >> id % 64 & 1;
}

/* ---- prefabs.c ---- */

/* `rw_prefab_create`, for data whose largest label is known. */
rw_prefab rwi_prefab_create(rw_client *client, const wire_writer *data, uint32_t largest_label);

/* ---- nodes.c ---- */

/* `rwi_create`, for a node. The `labels` ids after its own are left unused. */
rw_node rwi_create_node(rw_client *client, wire_command_id command, const void *args,
                        wire_id_slot *id, uint32_t labels);

/* `rw_node_create`, from the wire's fields. */
rw_node rwi_node_create(rw_client *client, wire_node *args);

/* ---- played.c ---- */

/* Queues a recording's frame. What is refused of it will be kept with the frame's number. */
rw_status rwi_played_commit(rw_client *client, uint64_t frame, wire_span commands,
                            const wire_commit *args);

/* False if the response is not to such a commit. */
bool rwi_played_answer(rw_client *client, const wire_message *response);

/* ---- tape.c ---- */

rw_status rwi_tape_open(rw_client *client, const char *path, const char *name,
                        const rw_client_desc *desc);
rw_status rwi_tape_sync(rw_client *client, rw_record_result *result);

/* These three do nothing for a client that writes no file. Each makes a failure to write the
 * client's error. The first copies the outbox, which is about to be sent. */
void rwi_tape_take(rw_client *client);
void rwi_tape_check(rw_client *client);
void rwi_tape_close(rw_client *client);

/* Records that the client's objects have gone, and drops its uncommitted frame. */
void rwi_tape_start_over(rw_client *client);

/* ---- pictures.c ---- */

/* `rw_render_submit`, from the wire's fields. */
rw_ticket rwi_render_submit(rw_client *client, const wire_render *args);

/* Spends a ticket whose picture nobody wants, whether or not that has come. */
void rwi_render_forsake(rw_client *client, rw_ticket ticket);

/* `rw_render`, for a recorded request. */
rw_status rwi_render_again(rw_client *client, const wire_message *recorded,
                           const rw_picture **picture);

/* The render that a msgid asked for, or NULL. */
rwi_render *rwi_render_find(const rw_client *client, uint32_t msgid);
rwi_blocks *rwi_render_blocks(rwi_render *render);
void rwi_render_answer(rw_client *client, rwi_render *render, const wire_message *response);
void rwi_render_fail(rw_client *client, rwi_render *render, const wire_error *cause);
void rwi_renders_deinit(rw_client *client);
