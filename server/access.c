#include "server/access.h"

#include "protocol/secret.h"
#include "server/libuv.h"

#include <stdio.h>

access_level access_of_token(const access_desc *access, wire_span given) {
    int full = wire_secret_matches(access->token, given);
    full |= wire_secret_matches(access->own_token, given);
    int view = wire_secret_matches(access->view_token, given);
    view |= wire_secret_matches(access->own_view_token, given);
    return view ? ACCESS_VIEW : full ? ACCESS_FULL : ACCESS_NONE;
}

bool access_make_token(access_token *made) {
    uint8_t bits[sizeof made->text / 2];
    if (uv_random(NULL, NULL, bits, sizeof bits, 0, NULL)) return false;
    for (size_t i = 0; i < sizeof bits; i++) snprintf(made->text + 2 * i, 3, "%02x", bits[i]);
    return true;
}
