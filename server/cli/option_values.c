#include "server/cli/option_values.h"

#include "server/cli/cli.h"

#include <ctype.h>
#include <errno.h>
#include <getopt.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

int cli_require(char **argv, bool valid, const char *option, const char *rule) {
    return valid ? CLI_KEEP_GOING
                 : cli_misuse(argv[0], "%s is \"%s\", but must be %s", option, optarg, rule);
}

const char *cli_parse_real(const char *text, double *number) {
    char *end;
    *number = strtod(text, &end);
    return end != text && isfinite(*number) ? end : NULL;
}

bool cli_parse_reals(const char *text, size_t count, double *const *numbers) {
    for (size_t i = 0; i < count; i++, text++) {
        text = cli_parse_real(text, numbers[i]);
        if (!text || *text != (i + 1 < count ? ',' : '\0')) return false;
    }
    return true;
}

bool cli_parse_place(const char *text, rw_mark *place) {
    if (*text && !text[strspn(text, "0123456789")]) {
        errno = 0;
        *place = (rw_mark){RW_MARK_FRAME, .frame = strtoull(text, NULL, 10)};
        return !errno;
    }
    *place = (rw_mark){.kind = RW_MARK_TIME};
    const char *unit = cli_parse_real(text, &place->time);
    return unit && !strcmp(unit, "s");
}

const char *cli_parse_count(const char *text, uint32_t *count) {
    if (!isdigit((unsigned char)*text)) return NULL;
    char *end;
    unsigned long long value = strtoull(text, &end, 10);
    *count = value;
    return value && value <= UINT32_MAX ? end : NULL;
}

int cli_take_count(char **argv, const char *option, uint32_t *count) {
    const char *rest = cli_parse_count(optarg, count);
    return cli_require(argv, rest && !*rest, option, "a whole number above 0");
}

int cli_take_place(char **argv, const char *option, rw_mark *place) {
    return cli_require(argv, cli_parse_place(optarg, place), option,
                       "a frame, such as 120, or a time, such as 2.5s");
}

int cli_take_tolerance(char **argv, const char *option, double *amount) {
    return cli_require(argv, cli_parse_reals(optarg, 1, &amount) && *amount >= 0, option,
                       "a number, 0 or more");
}
