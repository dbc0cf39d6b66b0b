#include "support/test.h"

#include <vast/space/orbit.h>

#define SUN_GM 1.32712440018e20
#define AU 149597870700.0

static const vast_frame root;

static vast_dvec3 metres(vast_pos pos) {
    return vast_pos_diff(&pos, &(vast_pos){0});
}

static vast_orbit orbit_of(vast_orbit_elements elements) {
    vast_orbit orbit;
    elements.struct_size = sizeof elements;
    assert_ok(vast_orbit_from_elements(&elements, &orbit, NULL));
    return orbit;
}

static vast_dvec3 place(const vast_orbit *orbit, vast_fixed time) {
    vast_pos pos;
    assert_ok(vast_orbit_at(orbit, time, &pos, NULL, NULL));
    return metres(pos);
}

// The textbook's way round, which needs no solver: from an anomaly to its time and place.
TEST(every_conic_follows_its_closed_form) {
    const double eccentricities[] = {0, 1e-9, 0.0167, 0.5, 0.97, 0.999999, 1, 1.000001, 1.2, 30};
    for (size_t i = 0; i < 200 * COUNT(eccentricities); i++) {
        long double e = eccentricities[i % COUNT(eccentricities)], a = AU / fabsl(1 - e), x, y, time;
        long double u = random_between(-3.1, 3.1) * (e > 1 ? 4 : 1), rate = sqrtl(SUN_GM / (a * a * a));
        if (e < 1) {
            x = a * (cosl(u) - e), y = a * sqrtl(1 - e * e) * sinl(u), time = (u - e * sinl(u)) / rate;
        } else if (e > 1) {
            x = a * (e - coshl(u)), y = a * sqrtl(e * e - 1) * sinhl(u), time = (e * sinhl(u) - u) / rate;
        } else {
            x = AU * (1 - u * u), y = 2 * AU * u, time = sqrtl(2 * AU * AU * AU / SUN_GM) * (u + u * u * u / 3);
        }
        vast_orbit orbit = orbit_of((vast_orbit_elements){.gm = SUN_GM, .periapsis_m = AU, .eccentricity = (double)e});
        assert_near(distance_between(place(&orbit, seconds((double)time)), (vast_dvec3){(double)x, (double)y, 0}), 0,
                    1e-13 * (double)hypotl(x, y));
    }
}

TEST(the_angles_are_the_classical_ones) {
    double i = 0.4, node = 1.1, w = 2.3, mean = 0.7, u = w + mean;
    vast_orbit orbit = orbit_of((vast_orbit_elements){0, SUN_GM, AU, 0, i, node, w, mean, seconds(5), {-1, 0, 0, 1}});
    vast_dvec3 y_up = {AU * (cos(node) * cos(u) - sin(node) * sin(u) * cos(i)), AU * sin(u) * sin(i),
                       -AU * (sin(node) * cos(u) + cos(node) * sin(u) * cos(i))};
    assert_near(distance_between(place(&orbit, seconds(5)), y_up), 0, 1e-3);
}

static void fall(const double state[6], const double *slope, double step, double out[6]) {
    double s[6];
    for (int i = 0; i < 6; i++)
        s[i] = state[i] + (slope ? slope[i] * step : 0);
    for (int i = 0; i < 3; i++) {
        out[i] = s[i + 3];
        out[i + 3] = -SUN_GM * s[i] / pow(s[0] * s[0] + s[1] * s[1] + s[2] * s[2], 1.5);
    }
}

TEST(a_state_goes_where_newtons_law_takes_it) {
    for (int trial = 0; trial < 60; trial++) {
        vast_pos start = moved((vast_pos){0}, AU, 0, 0), pos;
        vast_dvec3 v = trial < 2 ? (vast_dvec3){trial * 6e4, 0, 0} : random_vector(4e4), velocity;
        vast_orbit orbit;
        assert_ok(vast_orbit_from_state(SUN_GM, &start, &v, seconds(1e15), &orbit, NULL));
        assert_ok(vast_orbit_at(&orbit, seconds(1e15), &pos, &velocity, NULL));
        assert_memory_equal(&pos, &start, sizeof pos);
        assert_near(distance_between(velocity, v), 0, 0);

        double s[6] = {AU, 0, 0, v.x, v.y, v.z}, k[4][6], h = trial % 2 ? 1000 : -1000;
        for (int step = 0; step < 2000; step++) {
            for (int i = 0; i < 4; i++)
                fall(s, i ? k[i - 1] : NULL, i == 3 ? h : h / 2, k[i]);
            for (int i = 0; i < 6; i++)
                s[i] += h * (k[0][i] + 2 * k[1][i] + 2 * k[2][i] + k[3][i]) / 6;
        }
        assert_ok(vast_orbit_at(&orbit, seconds(1e15 + 2000 * h), &pos, &velocity, NULL));
        assert_near(distance_between(metres(pos), (vast_dvec3){s[0], s[1], s[2]}), 0, 0.1);
        assert_near(distance_between(velocity, (vast_dvec3){s[3], s[4], s[5]}), 0, 1e-6);
    }
}

TEST(an_orbit_closes_after_its_period) {
    vast_orbit orbit = orbit_of((vast_orbit_elements){.gm = SUN_GM, .periapsis_m = 0.7 * AU, .eccentricity = 0.3});
    vast_fixed period = vast_orbit_period(&orbit), later;
    assert_near(vast_fixed_to_double(period), 2 * M_PI * sqrt(AU * AU * AU / SUN_GM), 1e-7);
    assert_ok(vast_fixed_add(period, 1234567.25, &later));
    assert_near(distance_between(place(&orbit, later), place(&orbit, seconds(1234567.25))), 0, 1e-4);
    orbit.inverse_axis = 1e-30;
    assert_near(vast_fixed_to_double(vast_orbit_period(&orbit)), 0, 0);
}

// A planet that spins, with a tilted moon whose own axes spin too, and a dish that is fixed on the moon.
typedef struct spinning {
    vast_frames *frames;
    vast_frame parents[3];
} spinning;

static spinning spinning_parents(void) {
    spinning s;
    vast_orbit orbit = orbit_of((vast_orbit_elements){.gm = SUN_GM, .periapsis_m = 4e8});
    const vast_frame_motion motions[] = {
        {sizeof *motions, .rotation = random_rotation(), .spin_axis = {1, 2, 3}, .spin_period = seconds(21549.425)},
        {sizeof *motions, seconds(40), .rotation = random_rotation(), .spin_axis = {0, 1, 0},
         .spin_period = seconds(700), .orbit = &orbit},
        {sizeof *motions, .rotation = random_rotation()}};
    assert_ok(vast_frames_create(NULL, &s.frames, NULL));
    for (size_t i = 0; i < COUNT(motions); i++)
        assert_ok(vast_frames_add(s.frames, 1 + i, i ? s.parents[i - 1] : root, &motions[i], &s.parents[i], NULL));
    return s;
}

// In the root's axes, with its place and velocity measured from the parent's zero.
static vast_body seen_among_the_stars(const vast_frames *frames, vast_frame frame, vast_frame parent, double time) {
    vast_body body = {.frame = frame}, centre = {.frame = parent};
    assert_ok(vast_frames_transfer(frames, &body, root, seconds(time), &body, NULL));
    assert_ok(vast_frames_transfer(frames, &centre, root, seconds(time), &centre, NULL));
    vast_dvec3 apart = vast_pos_diff(&body.pos, &centre.pos), v = body.velocity, u = centre.velocity;
    assert_ok(vast_pos_from_metres(&apart, &body.pos));
    body.velocity = (vast_dvec3){v.x - u.x, v.y - u.y, v.z - u.z};
    return body;
}

// From the state that it has at `start`, it must follow Kepler, and spin evenly, as the stars see it.
static void assert_orbits(const vast_frames *frames, vast_frame ship, vast_frame parent, double gm, vast_body first,
                          double start) {
    vast_orbit truth;
    assert_ok(vast_orbit_from_state(gm, &first.pos, &first.velocity, seconds(start), &truth, NULL));
    double rate = distance_between(first.spin, (vast_dvec3){0});
    vast_dvec3 nose = rotated(first.rotation, (vast_dvec3){1, 0, 0}), w = first.spin;
    for (int i = 0; i < 8; i++) {
        double time = start + 333 * i, half = rate * 333 * i / 2, k = sin(half) / rate;
        vast_body now = seen_among_the_stars(frames, ship, parent, time);
        vast_pos pos;
        vast_dvec3 velocity;
        assert_ok(vast_orbit_at(&truth, seconds(time), &pos, &velocity, NULL));
        assert_near(distance_between(metres(now.pos), metres(pos)), 0, 1e-3);
        assert_near(distance_between(now.velocity, velocity), 0, 1e-6);
        assert_near(distance_between(now.spin, first.spin), 0, 1e-10);
        assert_near(distance_between(rotated(now.rotation, (vast_dvec3){1, 0, 0}),
                                     rotated((vast_dquat){w.x * k, w.y * k, w.z * k, cos(half)}, nose)),
                    0, 1e-8);
    }
}

TEST(a_ship_handed_to_a_spinning_parent_keeps_its_orbit) {
    const double gm = 3.5316e12, start = 1000;
    for (size_t i = 0; i < 3; i++) {
        spinning s = spinning_parents();
        vast_frame ship, parent = s.parents[i];
        vast_body centre = {.frame = parent};
        assert_ok(vast_frames_transfer(s.frames, &centre, root, seconds(start), &centre, NULL));
        vast_dvec3 v = centre.velocity;
        vast_frame_motion flight = {sizeof flight,
                                    seconds(start),
                                    moved(centre.pos, 700e3, 0, 0),
                                    random_rotation(),
                                    {v.x, v.y + 2246, v.z + 90},
                                    {3, 0, 1},
                                    seconds(90)};
        assert_ok(vast_frames_add(s.frames, 9, root, &flight, &ship, NULL));
        vast_body first = seen_among_the_stars(s.frames, ship, parent, start);
        assert_ok(vast_frames_reparent(s.frames, ship, parent, gm, seconds(start), NULL));
        assert_orbits(s.frames, ship, parent, gm, first, start);
        vast_frames_destroy(s.frames);
    }
}

TEST(an_orbit_starts_in_its_parents_axes_and_does_not_turn_with_them) {
    const double gm = 3.5316e12, start = 1000;
    vast_orbit orbit = orbit_of((vast_orbit_elements){.gm = gm, .periapsis_m = 700e3, .eccentricity = 0.1});
    vast_frame_motion flight = {sizeof flight, seconds(start), .spin_axis = {0, 1, 1}, .spin_period = seconds(90),
                                .orbit = &orbit};
    for (size_t i = 0; i < 3; i++) {
        spinning s = spinning_parents();
        vast_frame ship, parent = s.parents[i];
        assert_ok(vast_frames_add(s.frames, 9, parent, &flight, &ship, NULL));
        vast_body local = {.frame = ship}, first = seen_among_the_stars(s.frames, ship, parent, start);
        assert_ok(vast_frames_transfer(s.frames, &local, parent, seconds(start), &local, NULL));
        assert_near(distance_between(metres(local.pos), place(&orbit, seconds(start))), 0, 0);
        assert_orbits(s.frames, ship, parent, gm, first, start);

        vast_frame_motion steered = {sizeof steered, .rotation = random_rotation()};
        assert_ok(vast_frames_set(s.frames, s.parents[0], root, &steered, NULL));
        assert_orbits(s.frames, ship, parent, gm, first, start);
        vast_frames_destroy(s.frames);
    }
}

TEST(a_ship_that_lands_is_carried_round_by_its_parent) {
    spinning s = spinning_parents();
    vast_frame ship;
    vast_frame_motion parked = {sizeof parked, .pos = parse_pos("600km,0,0")};
    assert_ok(vast_frames_add(s.frames, 9, s.parents[2], &parked, &ship, NULL));
    assert_ok(vast_frames_reparent(s.frames, ship, s.parents[1], 0, seconds(5), NULL));
    vast_body later = {.frame = ship};
    assert_ok(vast_frames_transfer(s.frames, &later, s.parents[2], seconds(500), &later, NULL));
    assert_near(distance_between(metres(later.pos), (vast_dvec3){600e3, 0, 0}), 0, 1e-6);
    vast_frames_destroy(s.frames);
}

TEST(a_ship_changes_system_with_no_jump_and_then_orbits) {
    vast_frames *frames;
    vast_frame from, to, ship;
    vast_orbit orbit = orbit_of((vast_orbit_elements){.gm = SUN_GM, .periapsis_m = AU, .eccentricity = 0.2});
    vast_frame_motion stars[2] = {{sizeof *stars, .pos = parse_pos("26000ly,0,0")},
                                  {sizeof *stars, .pos = parse_pos("26004ly,1ly,0"), .velocity = {1e4, 0, 3}}};
    vast_frame_motion flight = {sizeof flight, .spin_axis = {0, 1, 0}, .spin_period = seconds(70), .orbit = &orbit};
    assert_ok(vast_frames_create(NULL, &frames, NULL));
    assert_ok(vast_frames_add(frames, 1, root, &stars[0], &from, NULL));
    assert_ok(vast_frames_add(frames, 2, root, &stars[1], &to, NULL));
    assert_ok(vast_frames_add(frames, 3, from, &flight, &ship, NULL));
    vast_body bolt = {.frame = ship, .pos = parse_pos("3,1mm,0")}, before, after;
    assert_ok(vast_frames_transfer(frames, &bolt, root, seconds(1e6), &before, NULL));
    for (int hop = 0; hop < 3; hop++) {
        assert_ok(vast_frames_reparent(frames, ship, hop == 2 ? from : to, hop ? SUN_GM : 0, seconds(1e6), NULL));
        assert_ok(vast_frames_transfer(frames, &bolt, root, seconds(1e6), &after, NULL));
        assert_near(distance_between(vast_pos_diff(&after.pos, &before.pos), (vast_dvec3){0}), 0, 1e-9);
        assert_near(distance_between(after.velocity, before.velocity), 0, 1e-9);
    }
    assert_ok(vast_frames_transfer(frames, &(vast_body){.frame = ship}, from, seconds(9e6), &after, NULL));
    assert_near(distance_between(metres(after.pos), place(&orbit, seconds(9e6))), 0, 0.01);
    assert_int_equal(vast_frames_reparent(frames, ship, to, -1, seconds(0), NULL), VAST_ERR_ARGUMENT);
    assert_int_equal(vast_frames_reparent(frames, from, ship, 0, seconds(0), NULL), VAST_ERR_ARGUMENT);
    flight.orbit = &(vast_orbit){.pos = orbit.pos};
    assert_int_equal(vast_frames_set(frames, ship, from, &flight, NULL), VAST_ERR_ARGUMENT);
    vast_frames_destroy(frames);
}

TEST(impossible_orbits_are_refused) {
    const struct {
        double gm, periapsis_m, eccentricity;
        const char *cause;
    } cases[] = {{0, AU, 0, "mass"},           {-1, AU, 0, "mass"},
                 {NAN, AU, 0, "mass"},         {1, AU, -0.1, "eccentricity"},
                 {1, AU, NAN, "eccentricity"}, {1, 0, 0, "periapsis"}};
    vast_orbit orbit;
    vast_error error;
    for (size_t i = 0; i < COUNT(cases); i++) {
        vast_orbit_elements e = {sizeof e, cases[i].gm, cases[i].periapsis_m, .eccentricity = cases[i].eccentricity};
        assert_int_equal(vast_orbit_from_elements(&e, &orbit, &error), VAST_ERR_ARGUMENT);
        assert_contains(error.message, cases[i].cause);
    }
    vast_pos pos = {0};
    assert_int_equal(vast_orbit_from_state(1, &pos, &(vast_dvec3){1, 0, 0}, seconds(0), &orbit, NULL),
                     VAST_ERR_ARGUMENT);
    orbit = orbit_of((vast_orbit_elements){.gm = SUN_GM, .periapsis_m = AU, .eccentricity = 3});
    assert_int_equal(vast_orbit_at(&orbit, seconds(1e27), &pos, NULL, NULL), VAST_ERR_RANGE);
}

RUN_TESTS(CASE(every_conic_follows_its_closed_form), CASE(the_angles_are_the_classical_ones),
          CASE(a_state_goes_where_newtons_law_takes_it), CASE(an_orbit_closes_after_its_period),
          CASE(a_ship_handed_to_a_spinning_parent_keeps_its_orbit),
          CASE(an_orbit_starts_in_its_parents_axes_and_does_not_turn_with_them),
          CASE(a_ship_that_lands_is_carried_round_by_its_parent),
          CASE(a_ship_changes_system_with_no_jump_and_then_orbits), CASE(impossible_orbits_are_refused))
