// The walker where up turns: in a ring, and on a small planet.
#include "support/test.h"

#include <vast/motion.h>

static const double R = 12, LAP_M = 24 * M_PI;
static const vast_dvec3 ZERO;

typedef struct ring {
    vast_cylinder cylinder;
    vast_gravity *gravity;
    vast_walker_desc desc;
    vast_walker walker;
    vast_walker_events events;
    double spin;
} ring;

// The walker stands at the bottom, and faces the way that the floor moves.
static void open_ring(ring *r, const char *where, uint64_t kind) {
    *r = (ring){.cylinder = {parse_pos(where), {0, 0, 1}, R, 0, 0}, .spin = sqrt(VAST_STANDARD_GRAVITY / R)};
    vast_gravity_field field = {.struct_size = sizeof field,
                                .kind = kind,
                                .strength_m_s2 = VAST_STANDARD_GRAVITY,
                                .centre = r->cylinder.centre,
                                .spin_rad_s = r->spin};
    assert_ok(vast_gravity_create(NULL, &field, 1, &r->gravity, NULL));
    r->desc = (vast_walker_desc){
        .struct_size = sizeof r->desc, .gravity = r->gravity, .collide = vast_cylinder_collide, .user = &r->cylinder};
    r->walker = (vast_walker){.pos = moved(field.centre, 0, -R, 0), .look.forward.x = 1, .state = VAST_WALKER_GROUNDED};
}

static void step(ring *r, vast_walker_input input, double time) {
    assert_ok(vast_walker_step(&r->walker, &r->desc, &input, time, &r->events, NULL));
}

static vast_dvec3 feet(const ring *r) {
    return vast_pos_diff(&r->walker.pos, &r->cylinder.centre);
}

// Steps until the walker lands, and gives how long that took and how far round the ring it was.
static void assert_lands(ring *r, int rate, double jump, double time, double offset) {
    int tick = 0;
    for (step(r, (vast_walker_input){.jump_m_s = jump}, 1. / rate); !r->events.landed; tick++) {
        assert_true(tick < rate);
        step(r, (vast_walker_input){0}, 1. / rate);
    }
    vast_dvec3 at = vast_pos_diff(&r->events.landing, &r->cylinder.centre);
    assert_near((double)tick / rate + r->events.landing_s, time, 1e-5);
    assert_near(R * atan2(at.x, -at.y), offset, 1e-5);
    vast_gravity_destroy(r->gravity);
}

TEST(a_jump_or_a_fall_with_no_input_lands_where_the_closed_form_says) {
    const int rates[] = {24, 60, 240};
    for (size_t i = 0; i < COUNT(rates); i++) {
        ring r;
        open_ring(&r, "26000ly,0,0", VAST_GRAVITY_SPIN_TRUE);
        assert_lands(&r, rates[i], 3, 0.607167, 0.385726);
        open_ring(&r, "0,0,0", VAST_GRAVITY_SPIN_SIMPLE);
        assert_lands(&r, rates[i], 3, 6 / VAST_STANDARD_GRAVITY, 0);
        open_ring(&r, "0,0,0", VAST_GRAVITY_SPIN_TRUE);
        r.walker = (vast_walker){.pos = moved(r.walker.pos, 0, 1.5, 0)};
        double angle = acos(1 - 1.5 / (R - 0.9));
        assert_lands(&r, rates[i], 0, tan(angle) / r.spin, -R * (tan(angle) - angle));
    }
}

// A lap and more of walking, running, turning and jumping, with input that changes on twelfths of a second.
static vast_dvec3 wander(const char *where, int rate, uint64_t seed) {
    ring r;
    open_ring(&r, where, VAST_GRAVITY_SPIN_TRUE);
    r.cylinder.width_m = 2;
    r.cylinder.closed = 1;
    for (uint64_t twelfth = 0; twelfth < 12 * 30; twelfth++) {
        uint64_t move = twelfth / 5, luck = vast_hash(seed, &move, sizeof move);
        vast_walker_input input = {1, (double)(luck % 3) - 1, 0, luck & 64 ? 5 : 1.4, twelfth % 50 == 9 ? 3 : 0};
        assert_ok(vast_look_turn(&r.walker.look, NULL, twelfth / 7 % 2 ? 0.05 : -0.05, 0, 0, NULL));
        for (int tick = 0; tick < rate / 12; tick++)
            step(&r, input, 1. / rate);
    }
    vast_gravity_destroy(r.gravity);
    return feet(&r);
}

TEST(the_same_input_ends_in_the_same_place_at_any_rate_and_distance) {
    for (uint64_t seed = 0; seed < 8; seed++) {
        vast_dvec3 end = wander("0,0,0", 60, seed);
        assert_near(distance_between(end, wander("0,0,0", 24, seed)), 0, 0.01);
        assert_near(distance_between(end, wander("0,0,0", 360, seed)), 0, 0.01);
        assert_near(distance_between(end, wander("26000ly,-26000ly,1au", 60, seed)), 0, 0);
    }
}

TEST(it_stays_grounded_through_a_thousand_laps) {
    ring r;
    open_ring(&r, "26000ly,0,0", VAST_GRAVITY_SPIN_TRUE);
    r.walker.velocity.x = LAP_M / 15;
    for (int tick = 0; tick < 1000 * 15 * 24; tick++) {
        step(&r, (vast_walker_input){.forward = 1, .speed_m_s = LAP_M / 15}, 1. / 24);
        assert_int_equal(r.walker.state, VAST_WALKER_GROUNDED);
    }
    assert_near(hypot(feet(&r).x, feet(&r).y), R, 1e-6);
    assert_near(distance_between(feet(&r), (vast_dvec3){0, -R, 0}), 0, 1000 * 0.001);
    vast_gravity_destroy(r.gravity);
}

TEST(a_slanting_lap_keeps_its_heading) {
    ring r;
    open_ring(&r, "0,0,0", VAST_GRAVITY_SPIN_TRUE);
    const double speed = LAP_M * sqrt(2) / 60;
    r.walker.look.forward.z = 1;
    r.walker.velocity = (vast_dvec3){LAP_M / 60, 0, LAP_M / 60};
    for (int tick = 0; tick < 3600; tick++)
        step(&r, (vast_walker_input){.forward = 1, .speed_m_s = speed}, 1. / 60);
    assert_near(r.walker.look.forward.z, sqrt(0.5), 1e-12);
    assert_near(distance_between(feet(&r), (vast_dvec3){0, -R, LAP_M}), 0, 1e-3);
    vast_gravity_destroy(r.gravity);
}

static void collide_with_planet(void *centre, vast_probe *probe) {
    vast_dvec3 at = vast_pos_diff(centre, &probe->centre);
    vast_probe_capsule(probe, &at, &at, 10);
}

TEST(a_walk_over_both_poles_returns_to_the_same_place_and_heading) {
    ring r;
    open_ring(&r, "1Mpc,0,0", VAST_GRAVITY_POINT);
    r.desc.collide = collide_with_planet;
    r.desc.user = &r.cylinder.centre;
    r.walker = (vast_walker){.pos = moved(r.cylinder.centre, 10, 0, 0),
                             .velocity.y = M_PI / 2,
                             .look.forward.y = 1,
                             .state = VAST_WALKER_GROUNDED};
    for (int tick = 0; tick < 40 * 60; tick++) {
        step(&r, (vast_walker_input){.forward = 1, .speed_m_s = M_PI / 2}, 1. / 60);
        assert_int_equal(r.walker.state, VAST_WALKER_GROUNDED);
    }
    assert_near(distance_between(feet(&r), (vast_dvec3){10, 0, 0}), 0, 1e-3);
    assert_near(distance_between(r.walker.look.forward, (vast_dvec3){0, 1, 0}), 0, 1e-4);
    vast_gravity_destroy(r.gravity);
}

TEST(on_the_axis_it_floats_and_steers_where_it_looks) {
    ring r;
    open_ring(&r, "0,0,0", VAST_GRAVITY_SPIN_TRUE);
    r.walker = (vast_walker){.pos = moved(r.cylinder.centre, 0, -0.9, 0), .look.up.y = 1};
    step(&r, (vast_walker_input){1, 1, 1, 1, 1}, 0);
    step(&r, (vast_walker_input){0}, 1);
    assert_int_equal(r.walker.state, VAST_WALKER_FLOATING);
    assert_near(distance_between(feet(&r), (vast_dvec3){0, -0.9, 0}), 0, 1e-9);
    for (int tick = 0; tick < 120; tick++)
        step(&r, (vast_walker_input){.forward = tick < 60, .speed_m_s = 1}, 1. / 60);
    assert_near(distance_between(r.walker.velocity, (vast_dvec3){0, 0, -1}), 0, 1e-6);
    vast_gravity_destroy(r.gravity);
}

TEST(one_who_walks_off_the_edge_leaves_with_the_velocity_of_the_rim) {
    ring r;
    open_ring(&r, "0,0,0", VAST_GRAVITY_SPIN_TRUE);
    r.cylinder.width_m = 2;
    vast_frames *frames;
    vast_frame_motion motion = {
        .struct_size = sizeof motion, .spin_axis.z = 1, .spin_period = seconds(2 * M_PI / r.spin)};
    assert_ok(vast_frames_create(NULL, &frames, NULL));
    assert_ok(vast_frames_add(frames, 1, (vast_frame){0}, &motion, &r.walker.frame, NULL));
    vast_walker seen[2] = {r.walker};
    assert_ok(vast_walker_transfer(&seen[0], &r.desc, frames, (vast_frame){0}, seconds(0), NULL));
    assert_near(distance_between(seen[0].velocity, (vast_dvec3){r.spin * (R - 0.9), 0, 0}), 0, 1e-6);

    for (int tick = 1; tick <= 240; tick++) {
        step(&r, (vast_walker_input){.right = r.walker.state == VAST_WALKER_GROUNDED, .speed_m_s = 2}, 1. / 60);
        seen[tick > 120] = r.walker;
        assert_ok(vast_walker_transfer(&seen[tick > 120], &r.desc, frames, (vast_frame){0}, seconds(tick / 60.), NULL));
    }
    assert_near(distance_between(seen[0].velocity, seen[1].velocity), 0, 1e-6);
    // Its centre of mass sank by the capsule's radius as it rolled over the edge.
    assert_near(hypot(seen[1].velocity.x, seen[1].velocity.y), r.spin * (R - 0.6), 0.05);
    assert_near(distance_between(feet(&r), ZERO), 40, 10);
    vast_frames_destroy(frames);
    vast_gravity_destroy(r.gravity);
}

RUN_TESTS(CASE(a_jump_or_a_fall_with_no_input_lands_where_the_closed_form_says),
          CASE(the_same_input_ends_in_the_same_place_at_any_rate_and_distance),
          CASE(it_stays_grounded_through_a_thousand_laps), CASE(a_slanting_lap_keeps_its_heading),
          CASE(a_walk_over_both_poles_returns_to_the_same_place_and_heading),
          CASE(on_the_axis_it_floats_and_steers_where_it_looks),
          CASE(one_who_walks_off_the_edge_leaves_with_the_velocity_of_the_rim))
