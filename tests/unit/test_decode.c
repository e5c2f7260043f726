/* The rules of the table, as the decoder applies them. */
#include "base/array.h"
#include "protocol/text.h"
#include "tests/unit/messages.h"

#include <math.h>

#define NAN_F32 "'#ca 7f c0 00 00'"
#define INFINITY_F32 "'#ca 7f 80 00 00'"
#define ZERO_ROW_OF_3 "00000000 00000000 00000000"

static void assert_reals(const double *actual, const double *expected, size_t count) {
    for (size_t i = 0; i < count; i++) assert_true(fabs(actual[i] - expected[i]) < 1e-15);
}

TEST(absent_and_nil_fields_hold_their_defaults_and_can_be_told_apart) {
    decoding *out = *state;
    const wire_node *node = &out->args.node;
    assert_true(decode(out, "node.update", "'id': 7, 'scale': null, 'label': 0"));
    assert_true(!node->visible.given && node->visible.value);
    assert_true(node->scale.given && node->scale.nil);
    assert_reals(node->scale.value, (double[]){1, 1, 1}, 3);
    assert_true(wire_has(node->label));
    assert_int_equal(wire_id_of(WIRE_NODE_UPDATE, &out->args), 7);

    assert_true(decode(out, "hello", " "));
    assert_true(wire_text_is(out->args.hello.world.value, "default"));
    assert_int_equal(wire_id_of(WIRE_HELLO, &out->args), 0);
}

TEST(short_forms_are_filled_out_and_quaternions_normalised) {
    decoding *out = *state;
    const wire_node *node = &out->args.node;
    assert_true(
        decode(out, "draw", "'scale': -2, 'color': [0, 0.5, 1], 'rotation_xyzw': [0, 3, 0, 4]"));
    assert_reals(node->scale.value, (double[]){-2, -2, -2}, 3);
    assert_reals(node->color.value, (double[]){0, 0.5, 1, 1}, 4);
    assert_reals(node->rotation_xyzw.value, (double[]){0, 0.6, 0, 0.8}, 4);
}

TEST(one_number_stands_for_a_vector_of_two_or_four) {
    decoding *out = *state;
    assert_true(decode(out, "skin.create",
                       "'id': 1, 'stages': [{'texture': 2, 'uv_scale': 3}], "
                       "'uniforms': [{'name': 'a', 'value': 4}, {'name': 'b', 'value': [5, 6]}]"));
    const wire_stage *stages = out->args.skin.stages.value.data;
    const wire_uniform *uniforms = out->args.skin.uniforms.value.data;
    assert_reals(stages[0].uv_scale.value, (double[]){3, 3}, 2);
    assert_reals(uniforms[0].value.value, (double[]){4, 4, 4, 4}, 4);
    assert_reals(uniforms[1].value.value, (double[]){5, 6, 0, 0}, 4);
}

TEST(a_column_of_scalars_may_hold_nan_and_infinity) {
    assert_true(
        decode(*state, "instances.update", "'id': 1, 'scalar': '#c4 08 0000c07f 0000807f'"));
}

TEST(a_camera_is_an_id_a_path_or_its_fields) {
    decoding *out = *state;
    const wire_target *camera = &out->args.render.camera.value;
    assert_true(decode(out, "render", "'camera': 5"));
    assert_true(camera->id == 5 && !camera->path.data && !camera->fields);
    assert_true(decode(out, "render", "'camera': 'robot/eye'"));
    assert_true(wire_text_is(camera->path, "robot/eye"));
    assert_true(decode(out, "render", "'camera': {'far': " INFINITY_F32 "}"));
    require(camera->fields);
    assert_true(((const wire_camera *)camera->fields)->fov_y_degrees.value == 45);
}

TEST(columns_are_read_in_place) {
    decoding *out = *state;
    assert_true(decode(out, "node.poses", "'ids': '#c4 08 01000000 02000000'"));
    assert_int_equal(out->args.poses.ids.value.count, 2);
    assert_ptr_equal(out->args.poses.ids.value.data, out->bytes.data + out->bytes.size - 8);
}

TEST(a_refusal_names_the_field_the_value_and_the_rule) {
    static const struct {
        const char *command, *fields, *words[3];
    } CASES[] = {
        {"destroy", "", {"id", "required"}},
        {"destroy", "'id': 0", {"id", "0", "from 1"}},
        {"destroy", "'id': 4294967296", {"id", "4294967296", "4294967295"}},
        {"destroy", "'id': 1, '#a2 69 64': 2", {"id", "twice"}},
        {"destroy", "'id': 1, '#07': 2", {"no field 7"}},
        {"draw", "'colour': 1", {"\"colour\"", "color"}},
        {"draw", "'id': 1", {"no field \"id\""}},
        {"mesh.update", "'id': 1, 'shape': 'box'", {"no field \"shape\""}},
        {"draw", "'visible': 1", {"visible", "1", "boolean"}},
        {"draw", "'position': [1, 2]", {"position", "[1, 2]", "3 numbers"}},
        {"draw", "'position': 1", {"position", "array"}},
        {"draw", "'position': [1, " NAN_F32 ", 3]", {"position[1]", "nan", "finite"}},
        {"draw", "'position': [1e31, 2, 3]", {"position[0]", "1e+31", "1e+30"}},
        {"draw", "'scale': " INFINITY_F32, {"scale", "inf", "finite"}},
        {"draw", "'color': [0, 0, 255]", {"color[2]", "255", "0 to 1"}},
        {"draw", "'rotation_xyzw': [0, 0, 0, 0]", {"rotation_xyzw", "[0, 0, 0, 0]", "zero"}},
        {"draw", "'matrix': [1, 0, 0, 0, 1]", {"matrix", "of 5", "16"}},
        {"hello", "'name': '#a2 c3 28'", {"name", "?(", "UTF-8"}},
        {"render", "'width': 0", {"width", "0", "1 or more"}},
        {"render", "'width': 64.0", {"width", "integer"}},
        {"render", "'planes': ['color', 'heat']", {"planes", "\"heat\"", "depth"}},
        {"render", "'camera': {'near': -1}", {"camera.near", "-1", "above 0"}},
        {"render", "'camera': {'far': " NAN_F32 "}", {"camera.far", "nan"}},
        {"render", "'camera': [1]", {"camera", "[1]", "path"}},
        {"skin.create", "'id': 1, 'stages': [{'texture': 2, 'uv': 8}]", {"stages[0].uv", "8", "7"}},
        {"skin.create", "'id': 1, 'stages': [{}, {}, {}, {}, {}, {}, {}, {}, {}]", {"stages", "9"}},
        {"mesh.create",
         "'id': 1, 'vertices': {'position': {'buffer': 2}}",
         {"vertices.position.format", "required"}},
        {"node.poses", "'ids': [1, 2]", {"ids", "[1, 2]", "bin"}},
        {"node.poses", "'ids': '#c4 03 010000'", {"ids", "3 bytes", "4-byte"}},
        {"node.poses",
         "'ids': '#c4 00', 'position': '#c4 0c " ZERO_ROW_OF_3 "'",
         {"ids has 0", "position has 1", "equally"}},
        {"instances.update",
         "'id': 1, 'scale': '#c4 18 " ZERO_ROW_OF_3 " 00000000 00000000 0000c07f'",
         {"scale row 1", "nan", "finite"}},
        {"instances.update",
         "'id': 1, 'rotation_xyzw': '#c4 10 " ZERO_ROW_OF_3 " 00000000'",
         {"rotation_xyzw row 0", "(0, 0, 0, 0)", "zero"}},
    };
    decoding *out = *state;
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        if (decode(out, CASES[i].command, "%s", CASES[i].fields)) fail_msg("%s", CASES[i].fields);
        assert_int_equal(out->error.code, WIRE_BAD_ARGUMENT);
        assert_string_equal(out->error.command, CASES[i].command);
        for (size_t j = 0; j < 3 && CASES[i].words[j]; j++)
            assert_contains(out->error.message, CASES[i].words[j]);
    }
}

TEST(a_refusal_has_the_commands_id_wherever_it_stands) {
    decoding *out = *state;
    assert_false(decode(out, "node.update", "'position': 'here', 'id': 42"));
    assert_int_equal(out->error.id, 42);
}

TEST(an_unknown_command_is_named) {
    decoding *out = *state;
    assert_false(decode(out, "node.creat", "'id': 1"));
    assert_int_equal(out->error.code, WIRE_UNKNOWN_COMMAND);
    assert_string_equal(out->error.command, "node.creat");
}

TEST(text_may_be_exactly_as_long_as_the_limit) {
    decoding *out = *state;
    assert_true(decode(out, "hello", "'name': '%*s'", WIRE_MAX_TEXT_BYTES, ""));
    assert_false(decode(out, "hello", "'name': '%*s'", WIRE_MAX_TEXT_BYTES + 1, ""));
    assert_int_equal(out->error.code, WIRE_LIMIT);
}

static bool decode_commit_response(decoding *out, const char *json) {
    wire_message message = message_from_json(out, json);
    return wire_decode_response(&out->decoder, &message, WIRE_COMMIT, &out->args, &out->error);
}

TEST(a_later_servers_keys_and_codes_are_tolerated) {
    decoding *out = *state;
    assert_true(decode_commit_response(out, "[1, 1, null, {'mood': [1], 'frame': 3}]"));
    assert_int_equal(out->args.committed.frame.value, 3);
    assert_false(decode_commit_response(out, "[1, 1, {'code': 'bored', 'message': 'no'}, null]"));
    assert_int_equal(out->error.code, WIRE_UNSUPPORTED);
    assert_string_equal(out->error.message, "no");
}

TEST(a_response_that_makes_no_sense_is_malformed) {
    decoding *out = *state;
    const char *responses[] = {"[1, 1, null, 7]", "[1, 1, null, {'frame': 'x'}]", "[1, 1, 'x', 0]"};
    for (size_t i = 0; i < COUNT_OF(responses); i++) {
        assert_false(decode_commit_response(out, responses[i]));
        assert_int_equal(out->error.code, WIRE_MALFORMED);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(absent_and_nil_fields_hold_their_defaults_and_can_be_told_apart),
        cmocka_unit_test(short_forms_are_filled_out_and_quaternions_normalised),
        cmocka_unit_test(one_number_stands_for_a_vector_of_two_or_four),
        cmocka_unit_test(a_column_of_scalars_may_hold_nan_and_infinity),
        cmocka_unit_test(a_camera_is_an_id_a_path_or_its_fields),
        cmocka_unit_test(columns_are_read_in_place),
        cmocka_unit_test(a_refusal_names_the_field_the_value_and_the_rule),
        cmocka_unit_test(a_refusal_has_the_commands_id_wherever_it_stands),
        cmocka_unit_test(an_unknown_command_is_named),
        cmocka_unit_test(text_may_be_exactly_as_long_as_the_limit),
        cmocka_unit_test(a_later_servers_keys_and_codes_are_tolerated),
        cmocka_unit_test(a_response_that_makes_no_sense_is_malformed),
    };
    return cmocka_run_group_tests(tests, decoding_create, decoding_destroy);
}
