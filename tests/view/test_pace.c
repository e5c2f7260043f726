/* The window's choice of quality, against a renderer of known speed and a clock of our own. */
#include "server/view/window/pace.h"
#include "tests/support/check.h"

#include <math.h>

typedef struct {
    pace pacing;
    double now;
    double full_seconds; /* for a picture of full size that is not smooth */
} run;

static run run_at(double full_seconds) {
    return (run){.pacing = {.shortest_frame = 0.01}, .now = 1, .full_seconds = full_seconds};
}

static viewer_quality draw(run *on, view_motion motion) {
    on->now += pace_delay(&on->pacing, motion, on->now);
    viewer_quality quality = pace_ask(&on->pacing, motion, on->now);
    on->now += on->full_seconds * quality.scale * quality.scale * (quality.smooth ? 3 : 1);
    pace_arrived(&on->pacing, on->now);
    return quality;
}

static bool is_best(viewer_quality quality) {
    return quality.scale == 1 && quality.smooth;
}

TEST(quick_pictures_stay_at_their_best_and_nothing_follows_them) {
    run quick = run_at(0.001);
    for (int i = 0; i < 100; i++) assert_true(is_best(draw(&quick, VIEW_STEERED)));
    assert_true(quick.now > 1.99); /* they were no closer than the shortest frame */
    assert_true(isinf(pace_delay(&quick.pacing, VIEW_STILL, quick.now)));
}

TEST(slow_pictures_shrink_until_they_are_fluid_and_one_best_follows) {
    run slow = run_at(0.15);
    for (int i = 0; i < 4; i++) draw(&slow, VIEW_STEERED);
    for (int i = 0; i < 100; i++) assert_true(draw(&slow, VIEW_STEERED).scale == 0.5);
    assert_true(pace_delay(&slow.pacing, VIEW_STILL, slow.now) > 0.1);
    assert_true(is_best(draw(&slow, VIEW_STILL)));
    assert_true(isinf(pace_delay(&slow.pacing, VIEW_STILL, slow.now)));

    slow.now += 10;
    assert_true(draw(&slow, VIEW_STEERED).scale == 0.5);
    assert_true(is_best(draw(&slow, VIEW_POSING)));
}

TEST(a_scene_that_changes_now_and_then_never_blurs) {
    run slow = run_at(0.15);
    for (int i = 0; i < 10; i++, slow.now += 1) assert_true(is_best(draw(&slow, VIEW_CHANGED)));
}

TEST(quality_returns_when_the_scene_grows_light) {
    run varying = run_at(1);
    for (int i = 0; i < 10; i++) draw(&varying, VIEW_CHANGED);
    assert_true(draw(&varying, VIEW_CHANGED).scale < 0.5);
    varying.full_seconds = 0.002;
    for (double end = varying.now + 5; varying.now < end;) draw(&varying, VIEW_CHANGED);
    assert_true(is_best(draw(&varying, VIEW_CHANGED)));
}

TEST(a_level_that_is_just_too_slow_is_seldom_tried) {
    run borderline = run_at(0.02);
    int slow_pictures = 0;
    for (int i = 0; i < 1000; i++) slow_pictures += is_best(draw(&borderline, VIEW_CHANGED));
    assert_in_range(slow_pictures, 1, 10);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(quick_pictures_stay_at_their_best_and_nothing_follows_them),
        cmocka_unit_test(slow_pictures_shrink_until_they_are_fluid_and_one_best_follows),
        cmocka_unit_test(a_scene_that_changes_now_and_then_never_blurs),
        cmocka_unit_test(quality_returns_when_the_scene_grows_light),
        cmocka_unit_test(a_level_that_is_just_too_slow_is_seldom_tried),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
