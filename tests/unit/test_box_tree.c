/* The spatial index finds what looking at every box finds, however it has been changed. Boxes have
 * whole coordinates and planes lie between them, so no answer hangs on rounding. */
#include "server/scene/box_search.h"
#include "tests/support/check.h"
#include "tests/support/random.h"

enum { MOST_ITEMS = 5000, SPACE = 200 };

static uint64_t seed = 1;
static box_tree tree;
static float_box boxes[MOST_ITEMS];
static bool present[MOST_ITEMS];
static unsigned times_found[MOST_ITEMS];

static int forget_all(void **state) {
    (void)state;
    box_tree_deinit(&tree);
    memset(present, 0, sizeof present);
    return 0;
}

/* ---- Changes ---- */

static int random_within(int reach) {
    return (int)random_below(&seed, 2 * reach + 1) - reach;
}

static void place(uint32_t item, float_box bounds) {
    require(box_tree_reserve(&tree, item + 1));
    boxes[item] = bounds;
    present[item] = true;
    box_tree_set(&tree, item, &bounds);
}

/* Some are flat, and a few are large. */
static void place_anywhere(uint32_t item) {
    float_box bounds;
    uint32_t most = random_below(&seed, 50) ? 12 : SPACE;
    for (int axis = 0; axis < 3; axis++) {
        bounds.min[axis] = (float)random_within(SPACE);
        bounds.max[axis] = bounds.min[axis] + (float)random_below(&seed, most);
    }
    place(item, bounds);
}

static void take_out(uint32_t item) {
    present[item] = false;
    box_tree_set(&tree, item, &FLOAT_BOX_EMPTY);
}

/* ---- Brute force ---- */

static void note(void *context, uint32_t item) {
    (void)context;
    require(item < MOST_ITEMS);
    times_found[item]++;
}

static bool touches(const region *within, const float_box *bounds) {
    box exact = box_from_floats(bounds);
    for (const half_space *side = within->sides; side < within->sides + within->side_count;
         side++) {
        bool inside = false;
        for (int corner = 0; corner < 8; corner++)
            inside |= vector_dot(side->normal, box_corner(&exact, corner)) + side->offset >= 0;
        if (!inside) return false;
    }
    return true;
}

/* Where the ray enters the box, widened by `margin`; infinity if it never does. */
static double entry_into(const ray *along, const float_box *bounds, double margin) {
    const double origin[] = {along->origin.x, along->origin.y, along->origin.z};
    const double direction[] = {along->direction.x, along->direction.y, along->direction.z};
    double entry = 0, exit = INFINITY;
    for (int axis = 0; axis < 3; axis++) {
        double low = bounds->min[axis] - margin - origin[axis];
        double high = bounds->max[axis] + margin - origin[axis];
        if (direction[axis] == 0) {
            if (low > 0 || high < 0) return INFINITY;
            continue;
        }
        entry = fmax(entry, fmin(low / direction[axis], high / direction[axis]));
        exit = fmin(exit, fmax(low / direction[axis], high / direction[axis]));
    }
    return entry <= exit ? entry : INFINITY;
}

/* ---- Comparing ---- */

static void check_bounds(void) {
    box expected = BOX_EMPTY, actual = box_tree_bounds(&tree);
    for (uint32_t item = 0; item < MOST_ITEMS; item++)
        if (present[item]) box_merge(&expected, box_from_floats(&boxes[item]));
    for (int corner = 0; corner < 8; corner += 7) {
        vector a = box_corner(&expected, corner), b = box_corner(&actual, corner);
        assert_true(a.x == b.x && a.y == b.y && a.z == b.z);
    }
}

static void check_a_region(void) {
    region within = {.side_count = (int)random_below(&seed, REGION_MOST_SIDES + 1)};
    for (int i = 0; i < within.side_count; i++)
        within.sides[i] = (half_space){{random_within(3), random_within(3), random_within(3)},
                                       SPACE + random_within(2 * SPACE) + 0.5};
    memset(times_found, 0, sizeof times_found);
    box_tree_search(&tree, &(box_search){.within = &within, .take = note});
    for (uint32_t item = 0; item < MOST_ITEMS; item++)
        assert_int_equal(times_found[item], present[item] && touches(&within, &boxes[item]));
}

/* A graze may be visited, and a touch must be. */
static void check_visits(const ray *along, double limit) {
    for (uint32_t item = 0; item < MOST_ITEMS; item++) {
        bool must = present[item] && entry_into(along, &boxes[item], 0) <= limit;
        bool may = present[item] && entry_into(along, &boxes[item], 0.01) <= limit;
        assert_in_range(times_found[item], must, may);
    }
}

/* Many run along an axis, a face or an edge. */
static void check_a_ray(void) {
    const float *through = boxes[random_below(&seed, MAX(tree.slot_count, 1))].min;
    ray along = {.direction = {random_within(2), random_within(2), 1 + random_below(&seed, 2)}};
    if (random_below(&seed, 2)) along.direction = vector_scale(along.direction, -1);
    along.origin = vector_subtract((vector){through[0], through[1], through[2]},
                                   vector_scale(along.direction, random_below(&seed, SPACE)));
    double limit = random_below(&seed, 2) ? 1e9 : random_below(&seed, SPACE);

    memset(times_found, 0, sizeof times_found);
    box_tree_cast(&tree, &along, &limit, note, NULL);
    check_visits(&along, limit);

    surroundings around;
    box_tree_surround(&tree, along.origin, &around);
    memset(times_found, 0, sizeof times_found);
    box_tree_cast_within(&tree, &around, &along, &limit, note, NULL);
    check_visits(&along, limit);
}

static void check_all(void) {
    box_tree_refresh(&tree);
    check_bounds();
    for (int i = 0; i < 3; i++) check_a_region(), check_a_ray();
}

/* ---- Tests ---- */

TEST(trees_of_every_height_agree_with_brute_force) {
    const uint32_t counts[] = {0, 1, 7, 8, 9, 63, 64, 65, 512, 513, 4096, 4097};
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        forget_all(NULL);
        for (uint32_t item = 0; item < counts[i]; item++) place_anywhere(item);
        for (int round = 0; round < 5; round++) check_all();
    }
}

TEST(it_agrees_through_insertions_moves_and_removals) {
    for (uint32_t round = 0; round < 200; round++) {
        uint32_t range = 1 + round * round / 8,
                 changes = 1 + random_below(&seed, round % 4 ? 9 : 2 * range);
        uint32_t removals_in_ten = random_below(&seed, 11);
        while (changes--) {
            uint32_t item = random_below(&seed, range);
            (random_below(&seed, 10) < removals_in_ten ? take_out : place_anywhere)(item);
        }
        check_all();
    }
}

TEST(it_can_be_emptied_and_filled_again_with_equal_boxes) {
    for (uint32_t item = 0; item < 600; item++) place_anywhere(item);
    check_all();
    for (uint32_t item = 0; item < 700; item++) take_out(item);
    check_all();
    assert_true(box_tree_is_empty(&tree));
    for (uint32_t item = 300; item < 1000; item++) place(item, (float_box){{1, 2, 3}, {4, 5, 6}});
    check_all();
}

static search_verdict count_and_open(void *count, const float_box *bounds, uint32_t slots) {
    (void)bounds, (void)slots;
    ++*(unsigned *)count;
    return SEARCH_OPEN;
}

/* Puts item `i` in cell `i * stride` of a row; an odd stride fills every cell. */
static void fill_row(uint32_t stride) {
    for (uint32_t item = 0; item < 4096; item++) {
        float x = (float)(item * stride % 4096 * 2);
        place(item, (float_box){{x, 0, 0}, {x + 1, 1, 1}});
    }
    box_tree_refresh(&tree);
}

TEST(it_is_rebuilt_once_everything_has_changed_places) {
    region one_cell = {{{{1, 0, 0}, -3999.5}, {{-1, 0, 0}, 4001.5}}, 2};
    for (uint32_t stride = 1; stride < 4096; stride += 1234) {
        fill_row(stride);
        unsigned opened = 0;
        box_tree_search(&tree, &(box_search){&one_cell, count_and_open, note, .context = &opened});
        assert_int_equal(opened, tree.height); /* one box on each level */
    }
}

static void stop_here(void *limit, uint32_t item) {
    note(NULL, item);
    *(double *)limit = boxes[item].min[0] - 1001.5;
}

TEST(a_ray_ends_at_the_limit_that_its_visitor_lowers) {
    fill_row(1);
    double limit = INFINITY;
    memset(times_found, 0, sizeof times_found);
    box_tree_cast(&tree, &(ray){{1001.5, 0.5, 0.5}, {1, 0, 0}}, &limit, stop_here, &limit);
    for (uint32_t item = 0; item < 4096; item++) assert_int_equal(times_found[item], item == 501);
}

TEST(a_point_within_more_boxes_than_its_surroundings_can_list_loses_none) {
    for (uint32_t item = 0; item < MOST_ITEMS; item++) {
        float half = (float)(1 + item % 7);
        place(item, (float_box){{-half, -half, -half}, {half, half, half}});
    }
    box_tree_refresh(&tree);
    surroundings around;
    box_tree_surround(&tree, (vector){0, 0, 0}, &around);
    memset(times_found, 0, sizeof times_found);
    box_tree_cast_within(&tree, &around, &(ray){.direction.x = 1}, &(double){0}, note, NULL);
    for (uint32_t item = 0; item < MOST_ITEMS; item++) assert_int_equal(times_found[item], 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(trees_of_every_height_agree_with_brute_force, forget_all),
        cmocka_unit_test_teardown(it_agrees_through_insertions_moves_and_removals, forget_all),
        cmocka_unit_test_teardown(it_can_be_emptied_and_filled_again_with_equal_boxes, forget_all),
        cmocka_unit_test_teardown(it_is_rebuilt_once_everything_has_changed_places, forget_all),
        cmocka_unit_test_teardown(a_ray_ends_at_the_limit_that_its_visitor_lowers, forget_all),
        cmocka_unit_test_teardown(
            a_point_within_more_boxes_than_its_surroundings_can_list_loses_none, forget_all),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
