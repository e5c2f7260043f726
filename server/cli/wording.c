#include "server/cli/wording.h"

#include "base/array.h"
#include "protocol/text.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

cli_phrase cli_printable(const char *text) {
    cli_phrase copy;
    wire_text_copy(copy.text, sizeof copy.text, wire_text(text));
    return copy;
}

cli_phrase cli_counted(uint64_t count, const char *noun) {
    cli_phrase made;
    snprintf(made.text, sizeof made.text, "%" PRIu64 " %s%s", count, noun, count == 1 ? "" : "s");
    return made;
}

cli_phrase cli_size(double bytes) {
    static const char *const UNITS[] = {"B", "KiB", "MiB", "GiB", "TiB"};
    size_t unit = 0;
    for (; bytes >= 1024 && unit + 1 < COUNT_OF(UNITS); unit++) bytes /= 1024;
    cli_phrase words;
    snprintf(words.text, sizeof words.text, "%.*f %s", unit ? 1 : 0, bytes, UNITS[unit]);
    return words;
}

void cli_list_add(cli_phrase *list, const char *item) {
    size_t used = strlen(list->text), room = sizeof list->text - used;
    if ((size_t)snprintf(list->text + used, room, "%s%s", used ? ", " : "", item) >= room)
        memcpy(list->text + sizeof list->text - sizeof "...", "...", sizeof "...");
}

void cli_print_paragraph(int indent, const char *text) {
    enum { LINE_COLUMNS = 80 };
    for (int column = 0; *text; text += strspn(text, " ")) {
        int length = (int)strcspn(text, " ");
        if (column && column + 1 + length > LINE_COLUMNS) {
            putchar('\n');
            column = 0;
        }
        column += printf("%*s%.*s", column ? 1 : indent, "", length, text);
        text += length;
    }
    putchar('\n');
}
