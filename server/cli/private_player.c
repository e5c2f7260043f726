#include "server/cli/private_player.h"

#include "server/cli/cli.h"
#include "server/cli/input_file.h"

#include <string.h>

bool private_player_init(private_player *run, const char *path, const private_server_desc *server,
                         const rw_player_desc *play) {
    *run = (private_player){.path = path, .recording = cli_open_to_play(path)};
    if (!run->recording || !(run->server = private_server_start(server))) return false;
    rw_error error;
    if (!(run->client = private_server_connect(run->server, &error)))
        return !cli_fail("%s", error.message);
    run->player = rw_player_create(run->client, run->recording, play);
    return run->player || private_player_succeeded(run, rw_last_error(run->client)->code);
}

void private_player_deinit(private_player *run) {
    rw_player_destroy(run->player);
    rw_disconnect(run->client, NULL);
    private_server_stop(run->server);
    rw_recording_close(run->recording);
}

bool private_player_succeeded(const private_player *run, rw_status status) {
    if (status) cli_fail("%s", rw_last_error(run->client)->message);
    return !status;
}

bool private_player_seek(const private_player *run, uint64_t frame) {
    return private_player_succeeded(run, rw_player_seek(run->player, frame)) &&
           private_player_succeeded(run, rw_player_act_as(run->player, 0));
}

bool private_player_measure(const private_player *run, uint64_t frame, rw_bounds *bounds) {
    return private_player_seek(run, frame) &&
           private_player_succeeded(run, rw_node_bounds(run->client, RW_WORLD, bounds));
}

bool private_player_review_refusals(private_player *run) {
    rw_errors errors = {0};
    rw_take_errors(run->client, &errors);
    for (size_t i = 0; i < errors.count; i++) {
        const rw_error *error = &errors.items[i];
        if (error->code == RW_ERR_DENIED && !strcmp(error->command, "shader.create"))
            return !cli_fail("%s has shaders of its own; if you trust it, give --allow-shaders",
                             run->path);
        if (!run->has_warned)
            cli_warn("%s: %s is refused, and perhaps more, so the pictures may lack something: %s",
                     run->path, error->command, error->message);
        run->has_warned = true;
    }
    return true;
}
