/* Asking about the scene: paths, transforms, bounds, rays, regions and statistics. */
#include "tests/client/stage.h"

static const rw_quat QUARTER_TURN = {0, 0, 1, 1}; /* about Z */

#define assert_vec3(vector, ex, ey, ez)                                                            \
    do {                                                                                           \
        assert_near((vector).x, ex, 1e-5);                                                         \
        assert_near((vector).y, ey, 1e-5);                                                         \
        assert_near((vector).z, ez, 1e-5);                                                         \
    } while (0)

static rw_node add_frame(stage *s, const char *name, rw_node parent) {
    return rw_node_create(s->client, &(rw_node_desc){.name = name, .parent = parent});
}

/* Squares at x = -2, 0 and 2, labelled 10, 11 and 12. */
static rw_node add_row_of_three(stage *s) {
    rw_instances_desc row = {3, .position = (float[]){-2, 0, 0, 0, 0, 0, 2, 0, 0},
                             .label = (uint32_t[]){10, 11, 12}};
    return stage_add(s, (rw_node_desc){.instances = rw_instances_create(s->client, &row)});
}

static rw_hit cast(stage *s, rw_ray_desc ray) {
    rw_hit hit;
    assert_ok(s->client, rw_raycast(s->client, &ray, &hit));
    return hit;
}

static rw_hit cast_down(stage *s, double x, double y) {
    return cast(s, (rw_ray_desc){.origin = {x, y, 1}, .direction.z = -1});
}

TEST(a_path_finds_its_node_or_nothing) {
    stage *s = *state;
    rw_node robot = rw_node_create(s->client, &(rw_node_desc){.name = "robot", .label = 40});
    rw_node unnamed = add_frame(s, NULL, robot);
    rw_camera eye = rw_camera_create(s->client, &(rw_camera_desc){"eye", .parent = unnamed});
    stage_commit(s);

    rw_node_info info;
    assert_ok(s->client, rw_node_find(s->client, "robot/eye", &info));
    assert_true(info.found && info.own && info.camera);
    assert_int_equal(info.id, eye.id);
    assert_int_equal(info.label, 40);
    assert_string_equal(info.client, "test_client_queries");

    assert_ok(s->client, rw_node_find(s->client, "robot/ear", &info));
    assert_true(!info.found && !info.id && !info.client);
    assert_status(rw_node_find(s->client, NULL, &info), RW_ERR_BAD_ARGUMENT);
}

TEST(a_node_hangs_under_another_clients_by_path) {
    stage owner = stage_of(stage_connect((rw_client_desc){.name = "owner", .world = "yard"}));
    stage guest = stage_of(stage_connect((rw_client_desc){.name = "guest", .world = "yard"}));
    rw_node cart = rw_node_create(owner.client, &(rw_node_desc){"cart", .position.x = 2});
    stage_commit(&owner);
    rw_node load = stage_add(&guest, (rw_node_desc){.parent_path = "cart", .position.y = 1});
    stage_look(&guest);
    assert_int_equal(color_at(&guest, 2, 1), WHITE);
    rw_node_info info;
    assert_ok(guest.client, rw_node_find(guest.client, "cart", &info));
    assert_true(info.found && !info.own && !info.camera);
    assert_string_equal(info.client, "owner");

    rw_node_destroy(owner.client, cart);
    stage_commit(&owner);
    rw_tree tree;
    assert_ok(guest.client, rw_node_tree(guest.client, rw_ref_id(load.id), 0, &tree));
    assert_int_equal(tree.flags[0],
                     RW_TREE_VISIBLE | RW_TREE_OWN | RW_TREE_HAS_MESH | RW_TREE_ORPHAN);

    rw_node_reset(guest.client, load, RW_NODE_PARENT);
    stage_look(&guest);
    assert_int_equal(color_at(&guest, 0, 1), WHITE);
    must_disconnect(owner.client);
    must_disconnect(guest.client);
}

TEST(the_tree_lists_parents_first_and_outlasts_other_queries) {
    stage *s = *state;
    rw_node arm = add_frame(s, "arm", (rw_node){0});
    rw_node lamp = stage_add(s, (rw_node_desc){.parent = arm, .label = 9, .hidden = true});
    rw_node hand = add_frame(s, "händ", arm);
    stage_commit(s);

    rw_tree tree;
    rw_node_info info;
    assert_ok(s->client, rw_node_tree(s->client, RW_WORLD, RW_ANY_DEPTH, &tree));
    assert_ok(s->client, rw_node_find(s->client, tree.name[0], &info));
    enum { SEEN = RW_TREE_VISIBLE | RW_TREE_SHOWN | RW_TREE_OWN };
    assert_int_equal(tree.count, 3);
    assert_items(tree.id, uint32_t, arm.id, lamp.id, hand.id);
    assert_items(tree.parent, uint32_t, RW_NO_ROW, 0, 0);
    assert_items(tree.label, uint32_t, arm.id, 9, hand.id);
    assert_items(tree.flags, uint8_t, SEEN | RW_TREE_HAS_CHILDREN, RW_TREE_OWN | RW_TREE_HAS_MESH,
                 SEEN);
    assert_string_equal(tree.name[0], "arm");
    assert_string_equal(tree.name[1], "");
    assert_string_equal(tree.name[2], "händ");
    assert_aligned((uintptr_t)tree.id | (uintptr_t)tree.parent | (uintptr_t)tree.label);

    assert_ok(s->client, rw_node_tree(s->client, rw_ref_path("arm"), 0, &tree));
    assert_int_equal(tree.count, 1);
}

TEST(an_empty_world_gives_empty_answers) {
    rw_client *client = ((stage *)*state)->client;
    rw_tree tree;
    rw_bounds bounds;
    rw_objects objects;
    rw_hits hits;
    assert_ok(client, rw_node_tree(client, RW_WORLD, RW_ANY_DEPTH, &tree));
    assert_ok(client, rw_node_bounds(client, RW_WORLD, &bounds));
    assert_ok(client, rw_query_frustum(client, NULL, &objects));
    assert_ok(client, rw_raycast_batch(client, NULL, &hits));
    assert_true(!tree.count && !bounds.found && !objects.count && !hits.count);
}

TEST(transforms_and_bounds_combine_down_the_tree) {
    stage *s = *state;
    rw_node_desc base = {.position.x = 6e6, .rotation = QUARTER_TURN, .scale = {2, 2, 2}};
    rw_node tile = stage_add(s, (rw_node_desc){.name = "tile",
                                               .parent = rw_node_create(s->client, &base),
                                               .position = {1, 0.0005, 3},
                                               .scale = {4, 1, 1}});
    stage_commit(s);

    rw_transform transform;
    assert_ok(s->client, rw_node_transform(s->client, rw_ref_id(tile.id), &transform));
    assert_vec3(transform.position, 6e6 - 0.001, 2, 6);
    assert_vec3(transform.scale, 8, 2, 2);
    assert_near(transform.rotation.z * transform.rotation.w, 0.5, 1e-6);
    assert_near(transform.matrix[1], 8, 1e-5); /* its X axis lies along the world's Y */
    assert_near(transform.local_matrix[0], 4, 1e-5);
    assert_near(transform.local_matrix[14], 3, 1e-5);
    assert_true(transform.shown);

    rw_bounds bounds;
    assert_ok(s->client, rw_node_bounds(s->client, rw_ref_path("tile"), &bounds));
    assert_true(bounds.found);
    assert_vec3(bounds.min, 6e6 - 1.001, -2, 6);
    assert_vec3(bounds.max, 6e6 + 0.999, 6, 6);
}

TEST(a_ray_gives_its_hit_or_none) {
    stage *s = *state;
    rw_node row = add_row_of_three(s);
    stage_commit(s);

    rw_ray_desc ray = {.origin = {-0.75, 0.1, -4}, .direction = {6, 0, 8}};
    rw_hit hit = cast(s, ray);
    assert_true(hit.found && hit.own);
    assert_near(hit.distance, 5, 1e-5);
    assert_vec3(hit.position, 2.25, 0.1, 0);
    assert_vec3(hit.normal, 0, 0, -1);
    assert_true(hit.id == row.id && hit.instance == 2 && hit.label == 12);

    /* Points on either side of both diagonals lie in different triangles. */
    uint32_t right = hit.triangle;
    assert_int_equal(right + cast_down(s, -0.25, -0.1).triangle, 1);

    ray.max_distance = 4.9;
    assert_false(cast(s, ray).found);
    ray.max_distance = 0, ray.layers = 2;
    assert_false(cast(s, ray).found);
}

TEST(a_batch_of_rays_starts_in_a_sensors_frame) {
    stage *s = *state;
    add_row_of_three(s);
    rw_node_create(s->client, &(rw_node_desc){"lidar", .position.z = 3, .rotation = QUARTER_TURN});
    stage_commit(s);

    /* The sensor's Y is the world's -X. */
    rw_rays_desc rays = {3, .directions = (float[]){0, 0, -9, 0, 0, 1, 0, -1, -2}, .origin.z = 1,
                         .origins = (float[]){0, 2, 0, 0, 0, 0, 0, 0, 0}, .frame.path = "lidar"};
    rw_hits hits;
    assert_ok(s->client, rw_raycast_batch(s->client, &rays, &hits));
    assert_int_equal(hits.count, 3);
    assert_near(hits.distance[0], 4, 1e-5);
    assert_true(isinf(hits.distance[1]));
    assert_near(hits.distance[2], sqrt(20), 1e-5);
    assert_near(hits.normal[2], 1, 1e-6);
    assert_near(hits.normal[5], 0, 0);
    assert_items(hits.label, uint32_t, 10, 0, 12);
    assert_items(hits.instance, uint32_t, 0, RW_NO_INSTANCE, 2);
    assert_aligned((uintptr_t)hits.distance | (uintptr_t)hits.normal | (uintptr_t)hits.label |
                   (uintptr_t)hits.instance);

    rays.max_distance = 4.2;
    assert_ok(s->client, rw_raycast_batch(s->client, &rays, &hits));
    assert_items(hits.label, uint32_t, 10, 0, 0);
    rays.layers = 2;
    assert_ok(s->client, rw_raycast_batch(s->client, &rays, &hits));
    assert_items(hits.label, uint32_t, 0, 0, 0);
}

TEST(a_long_sweep_comes_back_whole) {
    stage *s = *state;
    enum { COUNT = 50 * 1000 };
    static float directions[COUNT][3];
    for (int i = 0; i < COUNT; i++) directions[i][0] = (float)i / COUNT, directions[i][2] = -1;
    stage_add(s, (rw_node_desc){.position.y = 0.3, .scale = {10, 10, 1}});
    stage_commit(s);
    rw_hits hits;
    rw_rays_desc rays = {COUNT, directions[0], .origin.z = 2};
    assert_ok(s->client, rw_raycast_batch(s->client, &rays, &hits));
    for (int i = 0; i < COUNT; i++)
        assert_near(hits.distance[i], 2 * hypotf(directions[i][0], 1), 1e-5);
}

TEST(picking_finds_the_point_under_a_pixel) {
    stage *s = *state;
    add_row_of_three(s);
    stage_commit(s);
    rw_hit hit;
    assert_ok(s->client, rw_pick(s->client, &STAGE_SHOT, 17, 29, &hit));
    assert_true(hit.found && hit.label == 10);
    assert_vec3(hit.position, -14.5 / 8, 2.5 / 8, 0);
    assert_ok(s->client, rw_pick(s->client, &STAGE_SHOT, 0, 0, &hit));
    assert_false(hit.found);
    assert_status(rw_pick(s->client, &STAGE_SHOT, 70, 0, &hit), RW_ERR_OUT_OF_RANGE);
}

TEST(a_box_or_a_view_lists_the_objects_in_it) {
    stage *s = *state;
    rw_node row = add_row_of_three(s);
    rw_node aside = stage_add(s, (rw_node_desc){.position.x = 9, .layers = 2});
    stage_commit(s);

    rw_objects objects;
    rw_box_desc box = {.min = {2.4, -1, -1}, .max = {20, 1, 1}};
    assert_ok(s->client, rw_query_box(s->client, &box, &objects));
    assert_int_equal(objects.count, 2);
    assert_items(objects.id, uint32_t, row.id, aside.id);
    assert_items(objects.own, uint8_t, 1, 1);
    assert_items(objects.label, uint32_t, 12, aside.id);
    assert_items(objects.instance, uint32_t, 2, RW_NO_INSTANCE);
    assert_aligned((uintptr_t)objects.id | (uintptr_t)objects.label | (uintptr_t)objects.instance);
    box.layers = 2;
    assert_ok(s->client, rw_query_box(s->client, &box, &objects));
    assert_true(objects.count == 1 && objects.id[0] == aside.id);

    assert_ok(s->client, rw_query_frustum(s->client, &STAGE_SHOT, &objects));
    assert_int_equal(objects.count, 3);
    assert_items(objects.label, uint32_t, 10, 11, 12);
    rw_render_desc wide = {
        .inline_camera = &STAGE_VIEW, .width = 3 * STAGE_SIDE, .height = STAGE_SIDE};
    assert_ok(s->client, rw_query_frustum(s->client, &wide, &objects));
    assert_int_equal(objects.count, 4);
}

static const rw_figure *figure_named(const rw_report *report, const char *name) {
    size_t i = 0;
    while (i < report->figure_count && strcmp(report->figures[i].name, name) != 0) i++;
    assert_true(i < report->figure_count);
    return &report->figures[i];
}

TEST(a_report_sums_up_recent_pictures_and_advises) {
    stage *s = *state;
    rw_report report;
    assert_ok(s->client, rw_query_stats(s->client, RW_THIS_WORLD, &report));
    assert_true(!report.renders && !report.figure_count && !report.advice_count);

    enum { COUNT = 1200 }; /* each with a mesh of its own, so that none share a call */
    rw_node group = add_frame(s, NULL, (rw_node){0});
    for (int i = 0; i < COUNT; i++) {
        rw_mesh mesh = rw_mesh_create(s->client, &(rw_mesh_desc){.shape = RW_SHAPE_PLANE});
        stage_add(s, (rw_node_desc){.parent = group, .mesh = mesh});
    }
    stage_look_with(s, (rw_render_desc){.inline_camera = &STAGE_VIEW, .culling = RW_CULLING_NONE});
    rw_node_update(s->client, group, RW_NODE_HIDDEN, &(rw_node_desc){.hidden = true});
    stage_look(s);

    assert_ok(s->client, rw_query_stats(s->client, RW_THIS_WORLD, &report));
    assert_true(report.renders == 2 && report.commits == 2 && report.clients == 1);
    assert_int_equal(report.nodes, COUNT + 1);
    assert_in_range(report.bytes_in, 40 * COUNT, rw_client_traffic(s->client)->bytes_sent);
    const rw_figure *triangles = figure_named(&report, "triangles");
    assert_true(triangles->latest == 0 && triangles->mean == COUNT && triangles->max == 2 * COUNT);
    assert_int_equal(report.advice_count, 1);
    assert_string_equal(report.advice[0].code, "poor_batching");
    assert_contains(report.advice[0].message, "600");

    rw_client *other = stage_connect((rw_client_desc){.private_world = true});
    assert_ok(other, rw_query_stats(other, RW_ALL_WORLDS, &report));
    assert_true(report.nodes > COUNT && report.clients >= 2);
    must_disconnect(other);
}

TEST(a_refused_query_zeroes_its_result_and_costs_only_itself) {
    stage *s = *state;
    rw_client *client = s->client;
    rw_node node = stage_add(s, (rw_node_desc){.name = "a"});
    stage_commit(s);

    rw_hit hit = {.found = true};
    assert_status(rw_raycast(client, NULL, &hit), RW_ERR_BAD_ARGUMENT);
    assert_false(hit.found);
    rw_bounds bounds = {.found = true};
    assert_status(rw_node_bounds(client, (rw_ref){node.id, .path = "a"}, &bounds),
                  RW_ERR_BAD_ARGUMENT);
    assert_false(bounds.found);
    assert_status(rw_node_bounds(client, rw_ref_path("b"), &bounds), RW_ERR_UNKNOWN_ID);
    rw_hits hits;
    assert_status(rw_raycast_batch(client, &(rw_rays_desc){.count = 5}, &hits),
                  RW_ERR_BAD_ARGUMENT);
    assert_contains(rw_last_error(client)->message, "directions is NULL");
    rw_objects objects;
    assert_status(rw_query_box(client, &(rw_box_desc){.min.x = 1}, &objects), RW_ERR_BAD_ARGUMENT);
    assert_true(cast_down(s, 0.1, 0.2).found);
}

TEST(a_parent_named_twice_is_refused_at_the_call) {
    stage *s = *state;
    rw_node node = add_frame(s, "a", (rw_node){0});
    rw_node_desc twice = {.parent = node, .parent_path = "a"};
    assert_int_equal(rw_node_create(s->client, &twice).id, 0);
    assert_status(rw_node_update(s->client, node, RW_NODE_PARENT, &twice), RW_ERR_BAD_ARGUMENT);
    assert_status(rw_draw(s->client, &twice), RW_ERR_BAD_ARGUMENT);
    assert_int_equal(
        rw_camera_create(s->client, &(rw_camera_desc){.parent = node, .parent_path = "a"}).id, 0);
    rw_errors errors;
    assert_status(rw_take_errors(s->client, &errors), RW_ERR_BAD_ARGUMENT);
    assert_int_equal(errors.count, 4);
    assert_contains(errors.items[0].message, "parent is given both");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        stage_test(a_path_finds_its_node_or_nothing),
        cmocka_unit_test(a_node_hangs_under_another_clients_by_path),
        stage_test(the_tree_lists_parents_first_and_outlasts_other_queries),
        stage_test(an_empty_world_gives_empty_answers),
        stage_test(transforms_and_bounds_combine_down_the_tree),
        stage_test(a_ray_gives_its_hit_or_none),
        stage_test(a_batch_of_rays_starts_in_a_sensors_frame),
        stage_test(a_long_sweep_comes_back_whole),
        stage_test(picking_finds_the_point_under_a_pixel),
        stage_test(a_box_or_a_view_lists_the_objects_in_it),
        stage_test(a_report_sums_up_recent_pictures_and_advises),
        stage_test(a_refused_query_zeroes_its_result_and_costs_only_itself),
        stage_test(a_parent_named_twice_is_refused_at_the_call),
    };
    return stage_run(tests);
}
