// The walker among boxes, with gravity along −Y.
#include "support/test.h"

#include <vast/motion.h>

static const int RATES[] = {24, 60, 144, 360};
static const vast_pos ORIGIN;
static const vast_walker_input STROLL = {.forward = 1, .speed_m_s = 1.4};

typedef struct box {
    vast_dvec3 centre, half;
    vast_dquat rotation;
    vast_dvec3 velocity;
    double spin; // About +Y, through its centre.
} box;

typedef struct yard {
    box boxes[16];
    size_t count;
    vast_walker walker;
    vast_walker_events events;
    int rate, ticks_in_air;
} yard;

static void collide(void *user, vast_probe *probe) {
    const yard *y = user;
    for (size_t i = 0; i < y->count; i++) {
        const box *b = &y->boxes[i];
        vast_pos pos = moved(ORIGIN, b->centre.x, b->centre.y, b->centre.z);
        vast_dvec3 centre = vast_pos_diff(&pos, &probe->centre), v = b->velocity;
        vast_contact *contact = vast_probe_box(probe, &centre, &b->rotation, &b->half);
        if (contact) {
            contact->velocity = (vast_dvec3){v.x - b->spin * centre.z, v.y, v.z + b->spin * centre.x};
            contact->spin.y = b->spin;
            contact->body = i;
        }
    }
}

static vast_dvec3 feet(const yard *y) {
    return vast_pos_diff(&y->walker.pos, &ORIGIN);
}

static void run(yard *y, vast_walker_input input, double time) {
    vast_walker_desc desc = {.struct_size = sizeof desc, .collide = collide, .user = y};
    for (long tick = lround(time * y->rate); tick > 0; tick--) {
        for (box *b = y->boxes; b < y->boxes + y->count; b++)
            b->centre = (vast_dvec3){b->centre.x + b->velocity.x / y->rate, b->centre.y + b->velocity.y / y->rate,
                                     b->centre.z + b->velocity.z / y->rate};
        assert_ok(vast_walker_step(&y->walker, &desc, &input, 1. / y->rate, &y->events, NULL));
        y->ticks_in_air += y->walker.state != VAST_WALKER_GROUNDED;
    }
}

// A floor at zero, and a walker who faces +X.
static yard open_yard(int rate) {
    return (yard){.boxes = {{{0, -1, 0}, {100, 1, 100}}}, .count = 1, .walker.look.forward.x = 1, .rate = rate};
}

static void add_block(yard *y, double from_x, double top) {
    y->boxes[y->count++] = (box){.centre = {from_x + 50, top - 5, 0}, .half = {50, 5, 100}};
}

// It rises from x = 1 if the angle is positive, and towards −X from x = −1 if not.
static void add_slope(yard *y, double degrees) {
    double a = degrees * M_PI / 180;
    y->boxes[y->count++] = (box){.centre = {copysign(1, a) + sin(a), -cos(a), 0},
                                 .half = {50, 1, 50},
                                 .rotation = {0, 0, sin(a / 2), cos(a / 2)}};
}

TEST(stairs_are_climbed_and_descended_on_foot_at_every_rate) {
    for (size_t i = 0; i < COUNT(RATES); i++) {
        yard y = open_yard(RATES[i]);
        for (int step = 0; step < 10; step++)
            add_block(&y, 1 + 0.4 * step, 0.3 * (step + 1));
        run(&y, STROLL, 5);
        assert_near(feet(&y).y, 3, 1e-6);
        assert_near(feet(&y).x, 1.4 * (5 - 0.08), 1e-6);
        run(&y, (vast_walker_input){.forward = -1, .speed_m_s = 1.4}, 5);
        assert_near(feet(&y).y, 0, 1e-6);
        assert_int_equal(y.ticks_in_air, 0);
    }
}

TEST(a_riser_is_climbed_up_to_the_step_limit_and_blocks_above_it) {
    const double heights[] = {0.02, 0.1, 0.29, 0.31, 0.4, 0.405, 0.42, 0.5, 3};
    for (size_t i = 0; i < COUNT(RATES) * COUNT(heights); i++) {
        double height = heights[i / COUNT(RATES)];
        yard y = open_yard(RATES[i % COUNT(RATES)]);
        add_block(&y, 1, height);
        run(&y, STROLL, 2);
        assert_near(feet(&y).x, height <= 0.4 ? 1.4 * (2 - 0.08) : 0.7, 1e-5);
        assert_near(feet(&y).y, height <= 0.4 ? height : 0, 1e-6);
        assert_int_equal(y.ticks_in_air, 0);
        assert_int_equal(y.events.bump_count, height > 0.4);
    }
}

TEST(a_wall_takes_only_the_speed_that_goes_into_it) {
    for (size_t i = 0; i < COUNT(RATES); i++) {
        yard y = open_yard(RATES[i]);
        add_block(&y, 1, 3);
        const vast_walker_input slanting = {.forward = 1, .right = 1, .speed_m_s = 5};
        run(&y, slanting, 2);
        double from = feet(&y).z;
        run(&y, slanting, 1);
        assert_near(feet(&y).z - from, 3.536, 1e-3);
        assert_near(distance_between(y.walker.velocity, (vast_dvec3){0, 0, 3.536}), 0, 1e-3);
        assert_int_equal(y.events.bumps[0].body, 1);
        assert_near(y.events.bumps[0].speed_m_s, 3.536, 1e-3);
    }
}

TEST(speed_is_the_same_diagonally_and_while_looking_straight_up) {
    const vast_walker_input inputs[] = {{1, 0, 0, 2, 0}, {1, 1, 0, 2, 0}, {0, -1, 1, 2, 0}};
    for (size_t i = 0; i < 2 * COUNT(inputs); i++) {
        yard y = open_yard(60);
        y.walker.look.pitch = i % 2 ? M_PI / 2 : 0;
        run(&y, inputs[i / 2], 3);
        assert_near(distance_between(feet(&y), (vast_dvec3){0}), 2 * (3 - 0.08), 1e-6);
    }
}

TEST(a_gentle_slope_holds_and_a_steep_one_blocks_and_slides) {
    for (size_t i = 0; i < COUNT(RATES); i++) {
        yard y = open_yard(RATES[i]);
        add_slope(&y, 45);
        run(&y, STROLL, 3);
        run(&y, (vast_walker_input){0}, 3);
        assert_near(feet(&y).x, 4.2, 1e-6);
        assert_near(feet(&y).y, 3.2 + 0.3 * (sqrt(2) - 1), 1e-5);
        run(&y, (vast_walker_input){.forward = -1, .speed_m_s = 8}, 1);
        assert_int_equal(y.ticks_in_air, 0);

        y = open_yard(RATES[i]);
        add_slope(&y, 60);
        run(&y, STROLL, 3);
        assert_near(feet(&y).y, 0, 1e-6);
        y.walker = (vast_walker){.pos = moved(ORIGIN, 11, 10 * sqrt(3) + 0.3, 0)};
        run(&y, (vast_walker_input){.jump_m_s = 3}, 1);
        assert_int_equal(y.walker.state, VAST_WALKER_SLIDING);
        assert_near(11 - feet(&y).x, VAST_STANDARD_GRAVITY * sin(M_PI / 3) / 2 * cos(M_PI / 3), 1e-4);
    }
}

TEST(a_walker_wedged_between_steep_slopes_can_jump_out) {
    yard y = {.walker.pos = moved(ORIGIN, 0.1, 0, 0), .rate = 60};
    add_slope(&y, 60);
    add_slope(&y, -60);
    run(&y, (vast_walker_input){0}, 2);
    assert_near(feet(&y).y, 0.3 - sqrt(3), 1e-5);
    run(&y, (vast_walker_input){.jump_m_s = 3}, 0.25);
    assert_near(feet(&y).y, 0.3 - sqrt(3) + 0.75 - VAST_STANDARD_GRAVITY / 32, 1e-5);
}

TEST(a_fall_from_a_brink_ends_in_one_place_at_every_rate) {
    double first = 0;
    for (size_t i = 0; i < COUNT(RATES); i++) {
        yard y = open_yard(RATES[i]);
        add_block(&y, 0, 2);
        y.walker.pos = moved(ORIGIN, 2, 2, 0);
        run(&y, (vast_walker_input){.forward = -1, .speed_m_s = 4}, 0.75);
        assert_int_equal(y.walker.state, VAST_WALKER_FALLING);
        run(&y, (vast_walker_input){0}, 2);
        first = i ? first : feet(&y).x;
        assert_near(distance_between(feet(&y), (vast_dvec3){first, 0, 0}), 0, 0.005);
    }
}

TEST(a_low_ceiling_stops_a_jump_and_bars_a_step) {
    yard y = open_yard(60);
    y.boxes[y.count++] = (box){.centre = {0, 3, 0}, .half = {50, 1, 50}};
    add_block(&y, 1, 0.3);
    for (int tick = 0; tick < 60; tick++) {
        run(&y, (vast_walker_input){.jump_m_s = tick ? 0 : 5}, 1. / 60);
        assert_true(feet(&y).y < 0.2001);
    }
    run(&y, STROLL, 2);
    assert_true(feet(&y).x > 0.69 && feet(&y).x < 0.8 && feet(&y).y < 0.211);
}

TEST(a_rider_stays_put_on_a_turntable) {
    for (size_t i = 0; i < COUNT(RATES); i++) {
        yard y = open_yard(RATES[i]);
        y.boxes[0].spin = 1;
        y.walker.pos = moved(ORIGIN, 9, 0, 0);
        y.walker.velocity.z = -9;
        run(&y, (vast_walker_input){0}, 60);
        assert_near(distance_between(feet(&y), (vast_dvec3){9 * cos(60), 0, -9 * sin(60)}), 0, 1e-5);
        assert_near(distance_between(y.walker.look.forward, (vast_dvec3){cos(60), 0, -sin(60)}), 0, 1e-9);
    }
}

TEST(a_jump_on_a_moving_platform_comes_down_on_the_same_spot) {
    for (size_t i = 0; i < 2 * COUNT(RATES); i++) {
        yard y = open_yard(RATES[i / 2]);
        y.boxes[0].velocity = y.walker.velocity = (vast_dvec3){7, i % 2 ? 2 : -2, 0};
        run(&y, (vast_walker_input){0}, 1);
        run(&y, (vast_walker_input){.jump_m_s = 3}, 1. / 12);
        run(&y, (vast_walker_input){0}, 1);
        assert_near(feet(&y).x, y.boxes[0].centre.x, 1e-5);
        assert_near(feet(&y).y, y.boxes[0].centre.y + 1, 1e-5);
        assert_near(y.ticks_in_air, 6 / VAST_STANDARD_GRAVITY * y.rate, 2);
    }
}

TEST(random_play_in_clutter_never_ends_inside_anything) {
    for (int round = 0; round < 40; round++) {
        yard y = open_yard(RATES[round % 3]);
        while (y.count < COUNT(y.boxes)) {
            vast_dvec3 at = random_vector(4);
            y.boxes[y.count++] = (box){.centre = {at.x, at.y / 4, at.z}, {0.4, 0.7, 1}, random_rotation()};
        }
        y.walker.pos = moved(ORIGIN, 0, 4, 0);
        for (int move = 0; move < 120; move++) {
            vast_dvec3 aim = random_vector(3), at = feet(&y);
            run(&y, (vast_walker_input){aim.x - at.x, aim.z - at.z, 0, 5, aim.y > 2 ? 4 : 0}, 0.25);
            vast_probe probe = {.centre = moved(y.walker.pos, 0, 0.9, 0), .half_axis.y = 0.6, .radius_m = 0.28};
            collide(&y, &probe);
            assert_int_equal(probe.count, 0);
        }
    }
}

TEST(bad_input_is_refused_and_changes_nothing) {
    vast_walker walker = {.velocity.x = 1}, before = walker;
    vast_walker_desc desc = {.struct_size = sizeof desc, .radius_m = -1};
    vast_error error;
    assert_int_equal(vast_walker_step(&walker, &desc, NULL, 0.1, NULL, &error), VAST_ERR_ARGUMENT);
    assert_contains(error.message, "radius must be positive");
    assert_int_equal(vast_walker_step(&walker, NULL, NULL, -1, NULL, NULL), VAST_ERR_ARGUMENT);
    assert_int_equal(vast_walker_step(&walker, NULL, &(vast_walker_input){.right = NAN}, 0.1, NULL, NULL),
                     VAST_ERR_ARGUMENT);
    assert_memory_equal(&walker, &before, sizeof walker);
}

TEST(the_shortest_step_ends_at_any_speed) {
    vast_walker walker = {.velocity.x = 1e300};
    assert_ok(vast_walker_step(&walker, NULL, NULL, 0x1p-1074, NULL, NULL));
}

RUN_TESTS(CASE(stairs_are_climbed_and_descended_on_foot_at_every_rate),
          CASE(a_riser_is_climbed_up_to_the_step_limit_and_blocks_above_it),
          CASE(a_wall_takes_only_the_speed_that_goes_into_it),
          CASE(speed_is_the_same_diagonally_and_while_looking_straight_up),
          CASE(a_gentle_slope_holds_and_a_steep_one_blocks_and_slides),
          CASE(a_walker_wedged_between_steep_slopes_can_jump_out),
          CASE(a_fall_from_a_brink_ends_in_one_place_at_every_rate), CASE(a_low_ceiling_stops_a_jump_and_bars_a_step),
          CASE(a_rider_stays_put_on_a_turntable), CASE(a_jump_on_a_moving_platform_comes_down_on_the_same_spot),
          CASE(random_play_in_clutter_never_ends_inside_anything), CASE(bad_input_is_refused_and_changes_nothing),
          CASE(the_shortest_step_ends_at_any_speed))
