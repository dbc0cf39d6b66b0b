#include "app/support/scene.h"

TEST(the_figures_are_those_of_the_closed_forms) {
    const char *keys[] = {"rpm",         "gravity_g",     "drop.time_s",      "drop.offset_m",
                          "jump.time_s", "jump.offset_m", "walk.weight_with", "walk.weight_against"};
    const double small[] = {8.63259, 1, 0.612037, -0.575074, 0.568362, 0.309702, 1.274767, 0.758544};
    const double large[] = {1, 0.92814, 0.574887, -0.060235, 0.658414, 0.045440, 1.032474, 0.968045};
    outcome ring = vast("habitat --radius 12 --gravity 1 --drop 1.5 --jump 3 --json");
    for (size_t i = 0; i < COUNT(keys); i++)
        assert_near(figure(ring, keys[i]), small[i], i < 2 ? 1e-5 : 1e-6);
    assert_near(figure(ring, "person_jump.offset_m"), 0.385726, 1e-6);
    assert_near(figure(ring, "person_jump.time_s"), 0.607167, 1e-6);
    assert_near(figure(ring, "gradient"), 0.15, 1e-12);
    ring = vast("habitat --radius 0.83km --rpm 1 --json");
    for (size_t i = 0; i < COUNT(keys); i++)
        assert_near(figure(ring, keys[i]), large[i], i < 2 ? 1e-5 : 1e-6);
    assert_near(figure(vast("habitat --radius 1au --gravity 1 --json"), "drop.time_s"), sqrt(3 / 9.80665), 1e-9);
}

TEST(comfort_is_judged_against_the_range_of_the_studies) {
    const char *text = vast("habitat --radius 12 --gravity 1").out;
    assert_contains(text, "spin is beyond all");
    assert_contains(text, "gradient is within some");
    assert_contains(vast("habitat --radius 830 --rpm 1").out, "spin is within all");
}

TEST(the_plot_shows_the_ring_that_was_asked_for) {
    enter_scratch_folder();
    vast("habitat --radius 12 --gravity 1 --plot small.png");
    vast("habitat --radius 830 --rpm 1 --plot large.png");
    vast("habitat --radius 1 --rpm 1 --drop 0 --jump 0 --plot none.png");
    assert_true(colours_in("small.png") > 20);
    assert_true(share_that_differs("small.png", "large.png") > 0.01);
}

TEST(what_cannot_be_is_refused_with_its_cause) {
    vast_refuses(1, "radius must be positive", "habitat --radius 0 --gravity 1");
    vast_refuses(1, "radius must be positive", "habitat --radius -5 --gravity 1");
    vast_refuses(1, "above the axis", "habitat --radius 12 --gravity 1 --drop 12");
    vast_refuses(1, "spin must be positive", "habitat --radius 12 --rpm 0");
    vast_refuses(1, "light", "habitat --radius 1ly --rpm 1");
    vast_refuses(2, "either --gravity or --rpm", "habitat --radius 12 --gravity 1 --rpm 2");
    vast_refuses(2, "either --gravity or --rpm", "habitat --radius 12");
}

RUN_TESTS(CASE(the_figures_are_those_of_the_closed_forms), CASE(comfort_is_judged_against_the_range_of_the_studies),
          CASE(the_plot_shows_the_ring_that_was_asked_for), CASE(what_cannot_be_is_refused_with_its_cause))
