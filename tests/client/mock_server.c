#include "tests/client/mock_server.h"

#include "tests/support/sockets.h"

#include <poll.h>
#include <stdio.h>
#include <sys/socket.h>
#include <unistd.h>

enum { READ_BYTES = 1 << 16 };

/* False if `mock_join` comes first, as it does when a test fails with its client still open. */
static bool await_input(const mock_server *mock, int socket) {
    struct pollfd watched[] = {{socket, .events = POLLIN}, {mock->release[0], .events = POLLIN}};
    return poll(watched, 2, -1) > 0 && watched[0].revents;
}

static void *serve(void *argument) {
    mock_server *mock = argument;
    if (!await_input(mock, mock->listener)) return NULL;
    mock->socket = loopback_accept(mock->listener);
    mock->script(mock);
    close(mock->socket);
    return NULL;
}

void mock_start(mock_server *mock, mock_script *script, const void *context) {
    int port;
    *mock = (mock_server){script, context, .listener = loopback_listen(&port)};
    require(mock->listener >= 0);
    snprintf(mock->address, sizeof mock->address, "tcp://127.0.0.1:%d", port);
    assert_int_equal(pipe(mock->release), 0);
    assert_true(msgpack_unpacker_init(&mock->unpacker, READ_BYTES));
    assert_int_equal(pthread_create(&mock->thread, NULL, serve, mock), 0);
}

rw_client *mock_connect(mock_server *mock, mock_script *script, const void *context,
                        double timeout) {
    mock_start(mock, script, context);
    rw_client *client = must_connect((rw_client_desc){.address = mock->address});
    assert_ok(client, rw_set_timeout(client, timeout));
    return client;
}

void mock_join(mock_server *mock) {
    if (mock->listener < 0) return;
    close(mock->release[1]);
    pthread_join(mock->thread, NULL);
    close(mock->release[0]);
    close(mock->listener);
    mock->listener = -1;
}

void mock_deinit(mock_server *mock) {
    mock_join(mock);
    for (size_t i = 0; i < mock->count; i++) msgpack_unpacked_destroy(&mock->messages[i]);
    msgpack_unpacker_destroy(&mock->unpacker);
}

bool mock_read(mock_server *mock) {
    if (mock->count == MOCK_MAX_MESSAGES) return false;
    while (msgpack_unpacker_next(&mock->unpacker, &mock->messages[mock->count]) !=
           MSGPACK_UNPACK_SUCCESS) {
        if (!msgpack_unpacker_reserve_buffer(&mock->unpacker, READ_BYTES)) return false;
        if (!await_input(mock, mock->socket)) return false;
        ssize_t size = read(mock->socket, msgpack_unpacker_buffer(&mock->unpacker), READ_BYTES);
        if (size <= 0) return false;
        msgpack_unpacker_buffer_consumed(&mock->unpacker, (size_t)size);
    }
    mock->count++;
    return true;
}

void mock_write(mock_server *mock, const void *bytes, size_t size) {
    send(mock->socket, bytes, size, MSG_NOSIGNAL);
}

void mock_greet(mock_server *mock) {
    mock_read(mock);
    mock_say(mock,
             "\x94\x01\x01\xC0\x82\xA7version\x01\xA6limits\x81\xADmessage_bytes\xCE\0\x10\0\0");
}

void mock_freeze(mock_server *mock) {
    char nothing;
    while (read(mock->release[0], &nothing, 1) > 0) continue;
}

void mock_agree(mock_server *mock) {
    mock_greet(mock);
    while (mock_read(mock)) {
        msgpack_object_array message = mock->messages[mock->count - 1].data.via.array;
        if (message.size == 4)
            mock_write(mock, (uint8_t[]){0x94, 1, (uint8_t)message.ptr[1].via.u64, 0xC0, 0xC0}, 5);
    }
}

static void print_value(FILE *out, msgpack_object value) {
    switch (value.type) {
    case MSGPACK_OBJECT_STR: fwrite(value.via.str.ptr, 1, value.via.str.size, out); break;
    case MSGPACK_OBJECT_BIN: fprintf(out, "<%u>", value.via.bin.size); break;
    case MSGPACK_OBJECT_FLOAT32:
    case MSGPACK_OBJECT_FLOAT64: fprintf(out, "%.15g", value.via.f64); break;
    case MSGPACK_OBJECT_ARRAY:
        fputs("[", out);
        for (uint32_t i = 0; i < value.via.array.size; i++) {
            fputs(i ? " " : "", out);
            print_value(out, value.via.array.ptr[i]);
        }
        fputs("]", out);
        break;
    case MSGPACK_OBJECT_MAP:
        fputs("{", out);
        for (uint32_t i = 0; i < value.via.map.size; i++) {
            fputs(i ? ", " : "", out);
            print_value(out, value.via.map.ptr[i].key);
            fputs(": ", out);
            print_value(out, value.via.map.ptr[i].val);
        }
        fputs("}", out);
        break;
    default: msgpack_object_print(out, value);
    }
}

/* The method; the params follow it. */
static const msgpack_object *method_of(const mock_server *mock, size_t index) {
    assert_true(index < mock->count);
    msgpack_object_array message = mock->messages[index].data.via.array;
    return &message.ptr[message.size - 2];
}

const char *mock_text(const mock_server *mock, size_t index) {
    static char text[2048];
    const msgpack_object *method = method_of(mock, index);
    FILE *out = fmemopen(text, sizeof text, "w");
    print_value(out, method[0]);
    fputs(" ", out);
    print_value(out, method[1].via.array.ptr[0]);
    fclose(out);
    return text;
}

msgpack_object_bin mock_bin(const mock_server *mock, size_t index, const char *key) {
    msgpack_object_map fields = method_of(mock, index)[1].via.array.ptr[0].via.map;
    for (uint32_t i = 0; i < fields.size; i++) {
        msgpack_object_str name = fields.ptr[i].key.via.str;
        if (name.size == strlen(key) && !memcmp(name.ptr, key, name.size))
            return fields.ptr[i].val.via.bin;
    }
    fail_msg("%s has no %s", mock_text(mock, index), key);
    return (msgpack_object_bin){0};
}
