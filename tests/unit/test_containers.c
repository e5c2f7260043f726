/* The growable array, the id map and the sort. */
#include "base/array.h"
#include "base/id_map.h"
#include "base/sort.h"
#include "tests/support/check.h"
#include "tests/support/random.h"

TEST(an_array_keeps_its_items_as_it_grows) {
    ARRAY(int) numbers = {0};
    array_each(number, &numbers) fail();
    for (int i = 0; i < 1000; i++) require(array_push(&numbers, i));
    int expected = 0;
    array_each(number, &numbers) assert_int_equal(*number, expected++);
    assert_int_equal(expected, 1000);
    array_deinit(&numbers);
}

TEST(an_array_that_cannot_grow_is_unchanged) {
    ARRAY(double) numbers = {0};
    require(array_push(&numbers, 1.5));
    assert_false(array_reserve(&numbers, SIZE_MAX / sizeof(double) + 2));
    assert_true(numbers.count == 1 && array_last(&numbers) == 1.5);
    array_deinit(&numbers);
}

TEST(an_empty_map_holds_nothing) {
    id_map map = {0};
    id_map_remove(&map, 1);
    assert_int_equal(id_map_get(&map, 1), 0);
    id_map_deinit(&map);
}

/* Few keys make a small, crowded table, whose runs wrap round its end. */
static void compare_with_a_list(uint64_t seed, uint32_t key_count) {
    uint32_t keys[300], values[300] = {0};
    for (uint32_t i = 0; i < key_count; i++) keys[i] = (uint32_t)random_bits(&seed) << 9 | (i + 1);
    id_map map = {0};
    for (uint32_t step = 1; step <= 5 * key_count; step++) {
        uint32_t chosen = random_below(&seed, key_count), held = 0;
        values[chosen] = random_below(&seed, 3) ? step : 0;
        if (values[chosen])
            assert_true(id_map_set(&map, keys[chosen], step));
        else
            id_map_remove(&map, keys[chosen]);
        for (uint32_t i = 0; i < key_count; i++) {
            assert_int_equal(id_map_get(&map, keys[i]), values[i]);
            held += values[i] != 0;
        }
        assert_int_equal(map.count, held);
    }
    id_map_deinit(&map);
}

TEST(random_edits_leave_a_map_holding_what_a_list_would) {
    for (uint64_t seed = 0; seed < 300; seed++) compare_with_a_list(seed, seed % 100 ? 12 : 300);
}

TEST(setting_after_reserving_allocates_nothing) {
    id_map map = {0};
    for (uint32_t key = UINT32_MAX; key > UINT32_MAX - 100; key--) {
        assert_true(id_map_reserve(&map));
        uint32_t capacity = map.capacity;
        assert_true(id_map_set(&map, key, 1));
        assert_int_equal(map.capacity, capacity);
    }
    id_map_deinit(&map);
}

static int by_key_then_value(const void *left, const void *right) {
    const sort_pair *a = left, *b = right;
    if (a->key != b->key) return a->key < b->key ? -1 : 1;
    return (a->value > b->value) - (a->value < b->value);
}

/* The keys repeat, and differ in their lowest and their highest bits. */
static void expect_sorted_as_by_qsort(uint32_t count) {
    sort_pairs pairs = {0}, expected = {0}, scratch = {0};
    uint64_t seed = count;
    for (uint32_t i = 0; i < count; i++) {
        sort_pair pair = {(uint64_t)random_below(&seed, 8) << 61 | random_below(&seed, count / 8),
                          i};
        require(array_push(&pairs, pair) && array_push(&expected, pair));
    }
    require(sort_by_key(&pairs, &scratch) && pairs.count == count && expected.items);
    qsort(expected.items, count, sizeof *expected.items, by_key_then_value);
    for (uint32_t i = 0; i < count; i++)
        assert_int_equal(pairs.items[i].value, expected.items[i].value);
    array_deinit(&pairs);
    array_deinit(&expected);
    array_deinit(&scratch);
}

TEST(sorting_few_pairs_or_many_keeps_equal_keys_in_order) {
    expect_sorted_as_by_qsort(1000);
    expect_sorted_as_by_qsort(100000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_array_keeps_its_items_as_it_grows),
        cmocka_unit_test(an_array_that_cannot_grow_is_unchanged),
        cmocka_unit_test(an_empty_map_holds_nothing),
        cmocka_unit_test(random_edits_leave_a_map_holding_what_a_list_would),
        cmocka_unit_test(setting_after_reserving_allocates_nothing),
        cmocka_unit_test(sorting_few_pairs_or_many_keeps_equal_keys_in_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
