/* A server for one client, on a thread, that does what a script says. It uses msgpack-c alone, so
 * it shares no mistake with the project's codec. */
#pragma once

#include "tests/client/checks.h"

#include <msgpack.h>
#include <pthread.h>

typedef struct mock_server mock_server;

/* Runs on the mock's thread, so it must not assert. The mock hangs up when it returns. */
typedef void mock_script(mock_server *mock);

enum { MOCK_MAX_MESSAGES = 64 };

struct mock_server {
    mock_script *script;
    const void *context; /* for the script */
    char address[64];
    int listener, socket, release[2];
    pthread_t thread;
    msgpack_unpacker unpacker;
    msgpack_unpacked messages[MOCK_MAX_MESSAGES]; /* all that have been read */
    size_t count;
};

/* Listens on a free port of 127.0.0.1. */
void mock_start(mock_server *mock, mock_script *script, const void *context);

/* Starts, and connects a client, which the script must greet. */
rw_client *mock_connect(mock_server *mock, mock_script *script, const void *context,
                        double timeout);

/* Waits for the script's end, which now reads only what has already arrived. Then the messages may
 * be looked at, until `mock_deinit`. */
void mock_join(mock_server *mock);
void mock_deinit(mock_server *mock);

/* ---- For scripts ---- */

/* False once the client has finished, or after `mock_join`. */
bool mock_read(mock_server *mock);
void mock_write(mock_server *mock, const void *bytes, size_t size);
#define mock_say(mock, literal) mock_write(mock, literal, sizeof(literal) - 1)

/* Reads `hello`, and welcomes it to a server whose messages may be 1 MiB long. */
void mock_greet(mock_server *mock);

/* Does nothing until `mock_join`. */
void mock_freeze(mock_server *mock);

/* A script that greets, then answers every request with nil. */
void mock_agree(mock_server *mock);

/* ---- For looking afterwards ---- */

/* The method and its fields, with a bin as its length: `draw {mesh: 1, data: <12>}`. */
const char *mock_text(const mock_server *mock, size_t index);
msgpack_object_bin mock_bin(const mock_server *mock, size_t index, const char *key);
