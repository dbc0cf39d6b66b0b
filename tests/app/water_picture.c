// The sea and lakes as the viewer draws them, and as its walker feels them.
#include "app/support/view.h"
#include "app/support/worlds.h"

// Level ground at zero, all red, so that anything else is water.
static void make_plain(const char *options) {
    enter_scratch_folder();
    vast("new w %s", options);
    vast_quietly("material w red --colour d02010 --grass 0");
}

static bool is_water(const view *v, double x, double y, double z) {
    const vast_dvec3 colour = view_colour(v, x, y, z);
    return colour.z > colour.x || colour.y > colour.x;
}

// A bowl whose rim is at `rim_m`, full to within a metre. Its sides fall 20 m in 6, from a radius of 26 m.
static void dig_lake(int x, int rim_m) {
    char line[128];
    snprintf(line, sizeof line, "shape w --coords land --disc %d,-300,40 --level %d --falloff 10", x, rim_m);
    vast_quietly(line);
    snprintf(line, sizeof line, "shape w --coords land --disc %d,-300,20 --raise -20 --falloff 6", x);
    vast_quietly(line);
    snprintf(line, sizeof line, "shape w --coords land --disc %d,-300,32 --water %d", x, rim_m - 1);
    vast_quietly(line);
}

TEST(two_lakes_stand_at_their_own_heights_in_one_view) {
    make_plain("");
    dig_lake(-55, 0);
    dig_lake(55, 30);
    const view *v = view_of("w --from 0,-160,90 --towards 0,-300,10");
    for (int degrees = 0; degrees < 360; degrees += 30) {
        const double x = cos(degrees * M_PI / 180), z = sin(degrees * M_PI / 180);
        assert_true(is_water(v, -55 + 19 * x, -1, -300 + 19 * z) && !is_water(v, -55 + 31 * x, 0, -300 + 31 * z));
        assert_true(is_water(v, 55 + 19 * x, 29, -300 + 19 * z) && !is_water(v, 55 + 31 * x, 30, -300 + 31 * z));
    }
    // The ground between them is lower than the upper one.
    assert_false(is_water(v, 0, 0, -280));
}

TEST(water_that_its_banks_do_not_hold_comes_down_to_the_ground_at_its_outline) {
    make_plain("");
    vast_quietly("shape w --coords land --disc 0,0,30 --water 8");
    const view *above = view_of("w --from 0,0,110 --towards 0,0,0");
    for (int degrees = 0; degrees < 360; degrees += 10) {
        const double x = cos(degrees * M_PI / 180), z = sin(degrees * M_PI / 180);
        assert_true(is_water(above, 24 * x, 8, 24 * z) && !is_water(above, 40 * x, 0, 40 * z));
    }
    // No ground shows under its edge.
    const view *beside = view_of("w --from 0,90,20 --towards 0,30,0");
    for (int y = 2; y < 8; y++)
        assert_true(is_water(beside, 0, y, 28));
}

TEST(the_sea_is_drawn_where_its_bed_is_out_of_sight) {
    make_plain("--sea 3000");
    const view *v = view_of("w --from 0,0,3010 --towards 0,-100,3000");
    // It mirrors less of the sky near by, where the eye looks down into it. With no water there would be only haze.
    const vast_dvec3 near = view_colour(v, 0, 3000, -20), far = view_colour(v, 0, 3000, -2000);
    assert_true(near.x < far.x - 50 && near.z > near.x);
}

TEST(an_eye_under_water_sees_the_bed_near_by_and_murk_beyond) {
    make_plain("--sea 20");
    const view *v = view_of("w --from 0,0,1 --towards 0,-3,0");
    assert_false(is_water(v, 0, 0, -1.2));
    assert_true(is_water(v, 0, 0, -40) && is_water(v, 0, 3, -40));
    assert_true(view_colour(v, 0, 3, -40).x < 60);
}

static vast_dvec3 eye_after_a_stroll(const char *where, int seconds) {
    const outcome run = vast("sim w --walk %s --seconds %d --json", where, seconds);
    const vast_pos eye = parse_pos(json_string_value(json_object_get(run.json, "position")));
    return vast_pos_to_metres(&eye);
}

TEST(a_walker_swims_in_a_lake_with_its_eye_above_the_water_on_a_ring_too) {
    const char *const lands[] = {"", "--ring 300 --length 600"};
    for (size_t i = 0; i < COUNT(lands); i++) {
        make_plain(lands[i]);
        dig_lake(400, 30);
        const vast_dvec3 swimming = eye_after_a_stroll("400,-295", 5), walking = eye_after_a_stroll("435,-295", 5);
        assert_true(swimming.y > 29.2 && swimming.y < 29.6);
        assert_near(walking.y, 31.7, 0.05);
        assert_near(hypot(swimming.x - 400, swimming.z + 295), 7.6, 0.5);
        assert_near(hypot(walking.x - 435, walking.z + 295), 7.6, 0.5);
    }
    // It stops at the ring's far wall.
    assert_near(eye_after_a_stroll("0,-595", 8).z, -599.5, 0.1);
}

RUN_TESTS(CASE(two_lakes_stand_at_their_own_heights_in_one_view),
          CASE(water_that_its_banks_do_not_hold_comes_down_to_the_ground_at_its_outline),
          CASE(the_sea_is_drawn_where_its_bed_is_out_of_sight),
          CASE(an_eye_under_water_sees_the_bed_near_by_and_murk_beyond),
          CASE(a_walker_swims_in_a_lake_with_its_eye_above_the_water_on_a_ring_too))
