#include "client/import/loader.h"

#include "protocol/text.h"

#include <stdarg.h>
#include <stdio.h>

enum { LINE_BYTES = sizeof((rw_error){0}.message), LONGEST_PATH_SHOWN = 160 };

/* Messages quote the file's own text, which must not reach a terminal as it is. */
__attribute__((format(printf, 3, 0))) static void compose(char line[LINE_BYTES], const char *path,
                                                          const char *format, va_list arguments) {
    size_t length = strlen(path), cut = length - MIN(length, LONGEST_PATH_SHOWN);
    char raw[LINE_BYTES];
    int used = snprintf(raw, sizeof raw, "%s%s: ", cut ? "..." : "", path + cut);
    vsnprintf(raw + used, sizeof raw - used, format, arguments);
    wire_text_copy(line, LINE_BYTES, wire_text(raw));
}

void loader_set_error(model_loader *loader, rw_status code, const char *format, ...) {
    if (!loader->error) return;
    *loader->error = (rw_error){.code = code};
    va_list arguments;
    va_start(arguments, format);
    compose(loader->error->message, loader->desc->path, format, arguments);
    va_end(arguments);
}

void loader_warn(const model_loader *loader, const char *format, ...) {
    if (!loader->desc->warn) return;
    char line[LINE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    compose(line, loader->desc->path, format, arguments);
    va_end(arguments);
    loader->desc->warn(line, loader->desc->context);
}
