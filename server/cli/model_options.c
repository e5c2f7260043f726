#include "server/cli/model_options.h"

#include "server/cli/cli.h"
#include "server/cli/option_values.h"
#include "server/cli/options.h"

#include <strings.h>

static bool parse_up(const char *text, rw_up *up) {
    *up = !strcasecmp(text, "y") ? RW_UP_Y : !strcasecmp(text, "z") ? RW_UP_Z : RW_UP_DEFAULT;
    return *up != RW_UP_DEFAULT;
}

static int parse_positive(char **argv, const char *option, double *number) {
    return cli_require(argv, cli_parse_reals(optarg, 1, &number) && *number > 0, option,
                       "a number above 0");
}

int model_option_parse(char **argv, int option, rw_model_desc *desc) {
    switch (option) {
    case OPTION_UP: return cli_require(argv, parse_up(optarg, &desc->up), "--up", "y or z");
    case OPTION_UNIT: return parse_positive(argv, "--unit", &desc->unit);
    case OPTION_TICKS: return parse_positive(argv, "--ticks-per-second", &desc->ticks_per_second);
    case OPTION_PACKAGE_PATH: desc->package_path = optarg; return CLI_KEEP_GOING;
    case OPTION_COLLISION: desc->collision = true; return CLI_KEEP_GOING;
    default: return cli_bad_option(argv, option);
    }
}

static void print_warning(const char *message, void *context) {
    (void)context;
    cli_warn("%s", message);
}

rw_model *model_load(rw_model_desc desc) {
    desc.warn = print_warning;
    rw_error error;
    rw_model *model = rw_model_load(&desc, &error);
    if (!model) cli_fail("%s", error.message);
    return model;
}
