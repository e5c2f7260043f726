/* librenderwire-import against a real server. */
#include "tests/client/stage.h"
#include "tests/support/scratch.h"

#include <renderwire_import.h>
#include <stdio.h>

/* A square of side 2, one unit up the file's Y axis. */
static rw_model *load_square(double unit) {
    static const char obj[] = "v -1 1 -1\nv -1 1 1\nv 1 1 1\nv 1 1 -1\nf 1 2 3 4\n";
    const char *path = scratch_write("square.obj", obj, strlen(obj));
    rw_model *model = rw_model_load(&(rw_model_desc){.path = path, .unit = unit}, NULL);
    assert_non_null(model);
    return model;
}

/* One pixel, straight down from 10 m above (x, 0, 0). */
static const rw_picture *look_down(rw_client *client, double x) {
    rw_camera_desc view = {.position = {x, 0, 10}, .target = {x, 0, 0}};
    rw_render_desc desc = {.inline_camera = &view,
                           .width = 1,
                           .height = 1,
                           .planes = RW_PLANE_COLOR | RW_PLANE_DEPTH | RW_PLANE_LABEL};
    const rw_picture *picture;
    assert_ok(client, rw_render(client, &desc, &picture));
    return picture;
}

TEST(copies_have_their_own_poses_and_outlive_their_prefab) {
    rw_client *client = ((stage *)*state)->client;
    rw_model *model = load_square(0);
    rw_prefab prefab = rw_model_upload(client, model, NULL);
    rw_node first = rw_node_create(client, &(rw_node_desc){.prefab = prefab, .label = 71});
    rw_node_create(client, &(rw_node_desc){.prefab = prefab, .position = {5, 0, 2}, .label = 72});
    rw_prefab_destroy(client, prefab);
    rw_model_destroy(model);
    assert_ok(client, rw_commit_wait(client, NULL));
    assert_int_equal(*look_down(client, 0.3)->label, 71);
    assert_float_equal(*look_down(client, 5.3)->depth, 7, 1e-3);

    rw_node_destroy(client, first);
    assert_ok(client, rw_commit_wait(client, NULL));
    assert_int_equal(*look_down(client, 0.3)->label, 0);
    assert_int_equal(*look_down(client, 5.3)->label, 72);
}

TEST(a_unit_scales_the_model) {
    rw_client *client = ((stage *)*state)->client;
    rw_model *model = load_square(4);
    rw_prefab prefab = rw_model_upload(client, model, NULL);
    rw_node_create(client, &(rw_node_desc){.prefab = prefab});
    rw_prefab_destroy(client, prefab);
    rw_model_destroy(model);
    assert_ok(client, rw_commit_wait(client, NULL));
    assert_float_equal(*look_down(client, 3.5)->depth, 6, 1e-3);
}

TEST(a_summary_counts_and_bounds_the_model_with_no_server) {
    rw_model *model = load_square(3);
    rw_model_summary *summary = rw_model_summarize(model, NULL);
    assert_int_equal(summary->triangles, 2);
    assert_int_equal(summary->bone_count + summary->clip_count + summary->joint_count, 0);
    assert_float_equal(summary->min.y, -3, 1e-6);
    assert_float_equal(summary->posed_max.z, 3, 1e-6);
    rw_model_summary_destroy(summary);
    rw_model_destroy(model);
}

/* 12 bytes a point, on a line up Z from 0. */
static rw_model *load_cloud(int count) {
    const char *path = scratch_path("cloud.ply");
    FILE *file = fopen(path, "w");
    require(file);
    fprintf(file,
            "ply\nformat ascii 1.0\nelement vertex %d\nproperty float x\nproperty float y\n"
            "property float z\nend_header\n",
            count);
    for (int i = 0; i < count; i++) fprintf(file, "0 0 %d\n", i);
    fclose(file);
    rw_model *model = rw_model_load(&(rw_model_desc){.path = path}, NULL);
    assert_non_null(model);
    return model;
}

TEST(a_model_over_the_message_limit_is_refused_before_anything_is_sent) {
    rw_client *client = ((stage *)*state)->client;
    rw_model *large = load_cloud(10000), *fitting = load_cloud(8000);
    /* As if the server had said so: a real gigabyte is too slow for a test. */
    ((rw_server_info *)rw_server(client))->limits.message_bytes = 100000;
    assert_ok(client, rw_flush(client));
    uint64_t sent = rw_client_traffic(client)->bytes_sent;
    rw_error error;
    assert_int_equal(rw_model_upload(client, large, &error).id, 0);
    assert_int_equal(error.code, RW_ERR_LIMIT);
    assert_contains(error.message, "at most 100000");
    rw_flush(client);
    assert_int_equal(rw_client_traffic(client)->bytes_sent, sent);

    rw_node_create(client, &(rw_node_desc){.prefab = rw_model_upload(client, fitting, NULL)});
    rw_model_destroy(large);
    rw_model_destroy(fitting);
    assert_ok(client, rw_commit_wait(client, NULL));
    rw_bounds bounds;
    rw_node_bounds(client, RW_WORLD, &bounds);
    assert_float_equal((bounds.min.z + bounds.max.z) / 2, 7999 / 2.0, 1e-2);
}

/* A TGA of two grey pixels. */
static const uint8_t GREY_FILE[] = {[2] = 3, [12] = 2, [14] = 1, [16] = 8, [18] = 60, 60};

TEST(a_grey_image_stays_grey_and_a_broken_one_is_named) {
    rw_image *image = rw_image_decode(RW_BYTES(GREY_FILE), NULL, NULL);
    assert_non_null(image);
    assert_int_equal(rw_image_view(image)->format, RW_TEXTURE_GREY8);
    assert_int_equal(rw_image_view(image)->data.size, 2);
    rw_image_destroy(image);

    rw_error error;
    assert_null(rw_image_decode(rw_bytes_view(GREY_FILE, sizeof GREY_FILE - 1), "sky", &error));
    assert_int_equal(error.code, RW_ERR_MALFORMED);
    assert_string_equal(error.message, "sky: it is cut short, at 19 bytes");
}

TEST(a_texture_is_loaded_from_a_file) {
    rw_client *client = ((stage *)*state)->client;
    const char *path = scratch_write("grey", GREY_FILE, sizeof GREY_FILE);
    rw_skin_desc skin = {.unlit = true, .stages = {{rw_texture_load(client, path, NULL)}}};
    unlink(path);
    rw_draw(client,
            &(rw_node_desc){.mesh = rw_mesh_create(client, &(rw_mesh_desc){.shape = RW_SHAPE_BOX}),
                            .skin = rw_skin_create(client, &skin)});
    assert_ok(client, rw_commit_wait(client, NULL));
    assert_memory_equal(look_down(client, 0)->color, ((uint8_t[]){60, 60, 60, 255}), 4);

    rw_error error;
    assert_int_equal(rw_texture_load(client, path, &error).id, 0);
    assert_contains(error.message, path);
}

TEST(a_request_from_a_later_release_is_refused) {
    rw_error error;
    assert_null(rw_model_load(&(rw_model_desc){.path = "any.obj", .reserved[15] = 1}, &error));
    assert_int_equal(error.code, RW_ERR_UNSUPPORTED);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        stage_test(copies_have_their_own_poses_and_outlive_their_prefab),
        cmocka_unit_test(a_grey_image_stays_grey_and_a_broken_one_is_named),
        stage_test(a_texture_is_loaded_from_a_file),
        stage_test(a_unit_scales_the_model),
        cmocka_unit_test(a_summary_counts_and_bounds_the_model_with_no_server),
        stage_test(a_model_over_the_message_limit_is_refused_before_anything_is_sent),
        cmocka_unit_test(a_request_from_a_later_release_is_refused),
    };
    return stage_run(tests);
}
