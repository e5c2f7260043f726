#include "client/import/fault.h"

#include "base/array.h"
#include "protocol/text.h"

#include <stdarg.h>
#include <stdio.h>

enum { LONGEST_PATH_SHOWN = 160 };

void fault_set(rw_error *error, rw_status code, const char *path, const char *format, ...) {
    if (!error) return;
    char raw[sizeof error->message];
    int used = 0;
    if (path) {
        size_t length = strlen(path), cut = length - MIN(length, LONGEST_PATH_SHOWN);
        used = snprintf(raw, sizeof raw, "%s%s: ", cut ? "..." : "", path + cut);
    }
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(raw + used, sizeof raw - used, format, arguments);
    va_end(arguments);

    /* Messages quote the file's own text, which must not reach a terminal as it is. */
    *error = (rw_error){.code = code};
    wire_text_copy(error->message, sizeof error->message, wire_text(raw));
}
