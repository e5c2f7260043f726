/* `renderwire convert`: a model to the data of a prefab. */
#include "base/array.h"
#include "server/cli/cli.h"
#include "server/cli/file_names.h"
#include "server/cli/input_file.h"
#include "server/cli/model_options.h"
#include "server/cli/options.h"

#include <stdio.h>

static const char HELP[] =
    "Usage: renderwire convert MODEL -o OUT.prefab [OPTION]...\n"
    "Writes a model file, with its textures and animations, as the `data` of `prefab.create`.\n"
    "A client in any language can send that, whatever ids it has in use. It needs no server.\n"
    "\n"
    "  -o, --output FILE         the file to write\n"
    "  -h, --help                print this help\n" MODEL_OPTIONS_HELP "\n"
    "Examples:\n"
    "  renderwire convert fox.glb -o fox.prefab\n"
    "  renderwire convert bracket.stl -o bracket.prefab --unit 0.001\n";

/* Somebody who asks for one of these expects that format, and may be about to lose a file. */
static bool names_another_format(const char *path) {
    static const char *const TAKEN[] = {".x",   ".gltf", ".glb",  ".obj", ".mtl", ".stl",
                                        ".ply", ".dae",  ".urdf", ".fbx", ".png", ".mcap"};
    for (size_t i = 0; i < COUNT_OF(TAKEN); i++)
        if (name_ends_with(path, TAKEN[i])) return true;
    return false;
}

/* Returns CLI_KEEP_GOING, or the status to exit with. */
static int parse_arguments(int argc, char **argv, rw_model_desc *desc, const char **output) {
    static const struct option OPTIONS[] = {{"output", required_argument, NULL, 'o'},
                                            {"help", no_argument, NULL, 'h'},
                                            MODEL_OPTIONS,
                                            {0}};
    for (int option; (option = cli_next_option(argc, argv, OPTIONS, NULL)) != -1;) {
        int status = CLI_KEEP_GOING;
        switch (option) {
        case 'o': *output = optarg; break;
        case 'h': fputs(HELP, stdout); return 0;
        default: status = model_option_parse(argv, option, desc);
        }
        if (status != CLI_KEEP_GOING) return status;
    }
    int status = cli_take_input(argc, argv, INPUT_MODEL, &desc->path);
    if (status != CLI_KEEP_GOING) return status;
    if (!*output) return cli_misuse("convert", "name the file to write, with -o OUT.prefab");
    if (cli_same_file(*output, desc->path))
        return cli_misuse("convert", "\"%s\" is the model itself; give -o another path", *output);
    if (names_another_format(*output))
        return cli_misuse("convert", "it writes only prefabs, so \"%s\" should end in .prefab",
                          *output);
    return CLI_KEEP_GOING;
}

int cli_convert(int argc, char **argv) {
    rw_model_desc desc = {0};
    const char *output = NULL;
    int status = parse_arguments(argc, argv, &desc, &output);
    if (status != CLI_KEEP_GOING) return status;

    rw_model *model = model_load(desc);
    if (!model) return CLI_FAILED;
    rw_error error;
    bool written = rw_model_write(model, output, &error);
    rw_model_destroy(model);
    return written ? 0 : cli_fail("cannot convert %s: %s", desc.path, error.message);
}
