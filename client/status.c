#include "protocol/error.h"

#include <renderwire.h>

#define X(constant, name)                                                                          \
    _Static_assert((int)RW_ERR_##constant == (int)WIRE_##constant, "the codes must agree");
WIRE_CODES(X)
#undef X

const char *rw_status_name(rw_status status) {
    switch (status) {
    case RW_ERR_CONNECTION: return "connection";
    case RW_ERR_TIMEOUT: return "timeout";
    case RW_ERR_MEMORY: return "memory";
    default:
        return (unsigned)status < WIRE_CODE_COUNT ? wire_code_name((wire_code)status) : "unknown";
    }
}
