#include "server/cli/cli.h"
#include "server/cli/option_values.h"
#include "server/cli/serve_options.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

static const char HELP[] =
    "\n"
    "Limits. A SIZE is in bytes, or such as 512M or 4GiB; a count N may be such as 20M.\n"
    "Past one, a client gets the error `limit`. `hello` reports those in force.\n"
    "  --max-message-bytes SIZE      of one message. Default, and at most: 1GiB\n"
    "  --max-frame-bytes SIZE        sent between two commits. Default, and at most: 4GiB\n"
    "  --max-objects N               that one client has. Default: 16777216\n"
    "  --max-depth N                 of a hierarchy of nodes. Default: 1048576\n"
    "  --max-memory SIZE             held for all clients, departed ones too.\n"
    "                                Default: by the machine's or the container's memory\n"
    "  --max-client-memory SIZE      for one. Default: three quarters of that\n"
    "  --max-gpu-memory SIZE         likewise on the device. Default: by the device's memory\n"
    "  --max-client-gpu-memory SIZE  for one. Default: three quarters of that\n"
    "  --max-image-pixels N          in one render, each sample counted.\n"
    "                                Default, and at most: 67108864\n"
    "  --max-work N                  of one render or query, in about the cost of a triangle.\n"
    "                                Default: by the device\n"
    "  --max-connections N           open at once. Default: 1000\n"
    "  --max-unread-bytes SIZE       of replies, past which a client waits. Default: 64MiB\n"
    "  --max-unread-seconds N        of such waiting, past which its queries are refused until\n"
    "                                it reads. Default: 60\n";

static const struct option OPTIONS[] = {
#define X(name, constant, flag) {flag, required_argument, NULL, LIMIT_##constant},
    SERVER_LIMITS(X)
#undef X
        {0}};

/* 0 if it is no suffix of that unit. */
static double multiplier(const char *suffix, limit_unit unit) {
    static const char PREFIXES[] = "KMGT";
    if (!*suffix || !strcmp(suffix, unit == UNIT_BYTES ? "B" : unit == UNIT_SECONDS ? "s" : ""))
        return 1;
    const char *prefix = strchr(PREFIXES, toupper((unsigned char)*suffix++));
    if (!prefix || unit == UNIT_SECONDS) return 0;
    double power = (double)(prefix - PREFIXES + 1);
    if (unit == UNIT_COUNT) return *suffix ? 0 : pow(1000, power);
    if (!*suffix || !strcmp(suffix, "iB")) return pow(1024, power);
    return strcmp(suffix, "B") != 0 ? 0 : pow(1000, power);
}

/* 0 if it is not an amount. */
static double parse_amount(const char *text, limit_unit unit) {
    double number = 0;
    const char *suffix = isdigit((unsigned char)*text) ? cli_parse_real(text, &number) : NULL;
    double scale = suffix ? multiplier(suffix, unit) : 0;
    return scale > 1 || (scale == 1 && number == floor(number)) ? round(number * scale) : 0;
}

static int take(serve_plan *plan, int option, const char *value) {
    static const char *const RULES[] = {
        [UNIT_BYTES] = "a size above 0, such as 65536, 512M or 4GiB",
        [UNIT_COUNT] = "a whole number above 0, such as 1000 or 20M",
        [UNIT_SECONDS] = "a whole number of seconds above 0",
    };
    const limit_rule *rule = &LIMIT_RULES[option];
    double amount = parse_amount(value, rule->unit);
    if (amount < 1)
        return cli_misuse("serve", "--%s is \"%s\", but must be %s", OPTIONS[option].name, value,
                          RULES[rule->unit]);
    if (amount > (double)rule->highest)
        return cli_misuse("serve", "--%s is \"%s\", but can be at most %s", OPTIONS[option].name,
                          value, limits_phrase(option, rule->highest).text);
    plan->server.limits.most[option] = (uint64_t)amount;
    return CLI_KEEP_GOING;
}

const serve_topic SERVE_LIMITS = {.help = HELP, .options = OPTIONS, .take = take};
