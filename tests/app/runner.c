#include "app/support/scene.h"

#include "scenes/runner/runner_state.h"
#include "scenes/runner/valley.h"

#define SHOT "shot runner --size 320x180 --quality low --no-hud --fps 50 --json "

TEST(the_state_is_the_same_however_it_is_placed_shifted_or_watched) {
    enter_scratch_folder();
    assert_one_state_hash("runner", 20);
    outcome flown = vast("sim runner --seconds 20 --json");
    assert_near(figure(flown, "shifts"), figure(flown, "distance_m") / 50, 1.5);
    assert_true(figure(flown, "physics_shifts") >= 1);
    uint64_t usual = state_hash(flown);
    assert_int_equal(state_hash(vast("sim runner --seconds 20 --json --without camera,trails --camera ahead")), usual);
}

static runner_state flown_for(int ticks, const controls *input) {
    runner_state s;
    vast_error error;
    assert_true(runner_state_start(&s, &(vast_pos){0}, 1, &error));
    for (int i = 0; i < ticks; i++) {
        assert_true(runner_state_tick(&s, input, &error));
        vast_dvec3 place = vast_pos_diff(&s.plane.body.pos, &s.at);
        assert_true(place.y > fmax(valley_height(1, place.x, place.z), 0) + 2.9);
        assert_true(input || fabs(valley_off_river(place.x, place.z)) < 25);
    }
    return s;
}

TEST(crates_come_to_rest_on_the_valley_and_nudging_one_changes_the_hash) {
    runner_state s = flown_for(60 * 120, NULL);
    vast_body *oldest = &s.crates.items[s.crates.throws % SORTIE_CRATES].now;
    vast_dvec3 place = vast_pos_diff(&oldest->pos, &s.at);
    assert_near(place.y, fmax(valley_height(1, place.x, place.z) + 0.5, 0), 0.7);
    uint64_t before = runner_state_hash(&s);
    oldest->pos = moved(oldest->pos, 1e-9, 0, 0);
    assert_int_not_equal(runner_state_hash(&s), before);
    runner_state_stop(&s);
}

// The tile is one of the valley's repeats, west and north of the first.
TEST(a_crate_is_stopped_by_each_trunk_that_is_drawn_and_lies_on_the_facets) {
    runner_state s = flown_for(0, NULL);
    vast_error error;
    site sites[MOST_SITES];
    const size_t count = tile_sites(1, 1, 0, sites);
    int tried = 0, rested = 0;
    for (const site *tree = sites; tree < sites + count && tried < SORTIE_CRATES; tree++) {
        const vast_dvec3 root = {tree->place.x + VALLEY_TILE_M - VALLEY_PERIOD_M, tree->place.y,
                                 tree->place.z - VALLEY_PERIOD_M};
        if (tree->kind > SITE_BROADLEAF)
            continue;
        const vast_body thrown = {.pos = moved(s.at, root.x - 2.5, root.y + 3.5, root.z), .velocity.x = 15};
        assert_does(crates_throw(&s.crates, &thrown, &error));
        for (int tick = 0; tick < 36; tick++)
            assert_does(crates_tick(&s.crates, &error));
        assert_true(vast_pos_diff(&s.crates.items[tried++].now.pos, &s.at).x < root.x - 0.5);
    }
    assert_int_equal(tried, SORTIE_CRATES);
    for (int tick = 0; tick < 2000; tick++)
        assert_does(crates_tick(&s.crates, &error));
    for (int i = 0; i < tried; i++) {
        const vast_body *body = &s.crates.items[i].now;
        double lowest_m = INFINITY;
        for (int corner = 0; corner < 8; corner++) {
            const vast_dvec3 arm =
                rotated(body->rotation, (vast_dvec3){(corner & 1) - 0.5, (corner >> 1 & 1) - 0.5, (corner >> 2) - 0.5});
            const vast_dvec3 at = vast_dvec3_along(vast_pos_diff(&body->pos, &s.at), arm, 1);
            lowest_m = fmin(lowest_m, at.y - valley_height(1, at.x, at.z));
        }
        assert_true(lowest_m > -0.01);
        rested += lowest_m < 0.01 && vast_dvec3_length(body->velocity) < 0.01;
    }
    assert_true(rested == SORTIE_CRATES);
    runner_state_stop(&s);
}

TEST(a_pilot_throws_a_crate_for_each_press) {
    runner_state s = flown_for(3, &(controls){.pressed[' '] = true});
    assert_int_equal(s.crates.throws, 3);
    runner_state_stop(&s);
}

TEST(a_pilot_who_dives_at_the_mountains_stays_above_them) {
    runner_state s = flown_for(40 * 120, &(controls){.held['s'] = true, .held[KEY_SHIFT] = true, .left_stick.x = 0.1});
    runner_state_stop(&s);
}

TEST(the_picture_is_the_same_anywhere_and_floats_alone_break_it) {
    assert_same_picture_anywhere("runner --time 3");
    vast("shot runner --time 3 --size 320x180 --quality low --no-hud --at 1e8,0,1e8 --float32 -o floats.png");
    assert_true(share_that_differs("here.png", "floats.png") > 0.2);
}

// The time of the frame that makes the second shift.
static double time_of_a_shift(void) {
    int before = 50, after = 200;
    while (after - before > 1) {
        int middle = (before + after) / 2;
        double shifts = figure(vast("sim runner --fps 50 --json --seconds %g", middle / 50.0), "shifts");
        *(shifts < 2 ? &before : &after) = middle;
    }
    return after / 50.0;
}

TEST(the_frames_around_a_shift_match_a_run_that_never_shifts_and_each_repair_is_needed) {
    double shift_s = time_of_a_shift();
    const int frames[] = {-1, 1, 0};
    for (size_t i = 0; i < COUNT(frames); i++) {
        double time_s = shift_s + frames[i] / 50.0;
        assert_int_equal(figure(vast(SHOT "--time %g --shift-at 1au -o never.png", time_s), "shifts"), 0);
        assert_int_equal(figure(vast(SHOT "--time %g -o shifts.png", time_s), "shifts"), frames[i] < 0 ? 1 : 2);
        assert_near(share_that_differs("never.png", "shifts.png"), 0, 0.0005);
    }
    const char *const repairs[] = {"trails", "exhaust", "camera", "history", "blur", "textures", "shadows"};
    for (size_t i = 0; i < COUNT(repairs); i++) {
        vast(SHOT "--time %g --without %s -o broken.png", shift_s, repairs[i]);
        double share = share_that_differs("never.png", "broken.png");
        if (share <= 0.0005)
            fail_msg("without the repair of %s, only %.3f%% of the pixels differ", repairs[i], 100 * share);
    }
}

TEST(keys_turn_repairs_off) {
    window_start("runner --size 320x180");
    window_do("key 1 6 c sleep 2");
    assert_int_equal(figure(window_quit(), "repairs_off"), 2);
}

TEST(an_unknown_repair_or_camera_is_named) {
    vast_refuses(2, "'trail'", "sim runner --seconds 1 --without blur,trail");
    vast_refuses(2, "'above'", "sim runner --seconds 1 --camera above");
}

RUN_TESTS(CASE(the_state_is_the_same_however_it_is_placed_shifted_or_watched),
          CASE(crates_come_to_rest_on_the_valley_and_nudging_one_changes_the_hash),
          CASE(a_crate_is_stopped_by_each_trunk_that_is_drawn_and_lies_on_the_facets),
          CASE(a_pilot_throws_a_crate_for_each_press), CASE(a_pilot_who_dives_at_the_mountains_stays_above_them),
          CASE(the_picture_is_the_same_anywhere_and_floats_alone_break_it),
          CASE(the_frames_around_a_shift_match_a_run_that_never_shifts_and_each_repair_is_needed),
          CASE(keys_turn_repairs_off), CASE(an_unknown_repair_or_camera_is_named))
