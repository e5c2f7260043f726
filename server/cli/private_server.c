#include "server/cli/private_server.h"

#include "server/cli/cli.h"
#include "server/server.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <uv.h>

/* Not under $TMPDIR, which may be too long for the path of a socket. */
static const char FOLDER_PATTERN[] = "/tmp/renderwire-XXXXXX";

struct private_server {
    char folder[sizeof FOLDER_PATTERN];
    wire_address address;
    wire_address_text address_text;
    const char *device;
    uv_thread_t thread;
    uv_sem_t opened, stopped;
    server *running;
    wire_error error;
};

static void run(void *context) {
    private_server *own = context;
    server_desc desc = {.addresses = &own->address, .address_count = 1, .device = own->device};
    server *running = own->running = server_open(&desc, &own->error);
    uv_sem_post(&own->opened);
    if (!running) return;
    server_run(running);
    /* The stopping thread may still be inside `server_stop`. */
    uv_sem_wait(&own->stopped);
    server_close(running);
}

static bool start(private_server *own) {
    memcpy(own->folder, FOLDER_PATTERN, sizeof FOLDER_PATTERN);
    if (!mkdtemp(own->folder))
        return wire_fail(&own->error, WIRE_LIMIT, "cannot make a folder in /tmp: %s",
                         strerror(errno));
    own->address.transport = WIRE_UNIX;
    snprintf(own->address.path, sizeof own->address.path, "%s/socket", own->folder);
    own->address_text = wire_format_address(&own->address);

    if (uv_thread_create(&own->thread, run, own))
        return wire_fail(&own->error, WIRE_LIMIT, "cannot start a thread");
    uv_sem_wait(&own->opened);
    if (!own->running) uv_thread_join(&own->thread);
    return own->running;
}

private_server *private_server_start(const char *device) {
    private_server *own = calloc(1, sizeof *own);
    if (!own || uv_sem_init(&own->opened, 0) || uv_sem_init(&own->stopped, 0)) {
        free(own);
        cli_fail("there is not enough memory");
        return NULL;
    }
    own->device = device;
    if (start(own)) return own;
    cli_fail("%s", own->error.message);
    private_server_stop(own);
    return NULL;
}

const char *private_server_address(const private_server *of) {
    return of->address_text.text;
}

void private_server_stop(private_server *doomed) {
    if (!doomed) return;
    if (doomed->running) {
        server_stop(doomed->running);
        uv_sem_post(&doomed->stopped);
        uv_thread_join(&doomed->thread);
    }
    rmdir(doomed->folder);
    uv_sem_destroy(&doomed->opened);
    uv_sem_destroy(&doomed->stopped);
    free(doomed);
}
