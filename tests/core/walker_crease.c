// The walker between slopes that are too steep to stand on.
#include "support/test.h"

#include <vast/motion.h>

static const int RATES[] = {30, 120};
static const double DEGREE = M_PI / 180;
static const vast_walker_input STILL;

// A V whose crease goes through zero, and rises towards −Z.
typedef struct ditch {
    double left, right, rise; // In degrees.
    bool of_triangles;
    int rate, ticks_in_air;
    vast_walker walker;
    double highest_m;
} ditch;

static const double SIDES[][2] = {{55, 55}, {80, 80}, {89, 89}, {52, 90}, {80, 90}, {60, 100}};

static vast_dvec3 tilted(const ditch *d, vast_dvec3 v) {
    return rotated((vast_dquat){sin(d->rise * DEGREE / 2), 0, 0, cos(d->rise * DEGREE / 2)}, v);
}

static double dot(vast_dvec3 a, vast_dvec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static void touch_plane(vast_probe *probe, vast_dvec3 normal) {
    vast_dvec3 at = vast_pos_to_metres(&probe->centre);
    vast_probe_add(probe, &normal, probe->radius_m + fabs(dot(normal, probe->half_axis)) - dot(normal, at));
}

// The squares of 1 m that are near the probe, of the side that goes up along `slope`.
static void touch_squares(const ditch *d, vast_probe *probe, vast_dvec3 slope, bool flipped) {
    vast_dvec3 at = vast_pos_to_metres(&probe->centre);
    double along = floor(dot(at, tilted(d, (vast_dvec3){0, 0, 1}))), up = fmax(floor(dot(at, tilted(d, slope))) - 2, 0);
    for (int square = 0; square < 15; square++) {
        vast_dvec3 c[4];
        for (int k = 0; k < 4; k++) {
            int row = square / 5 + k / 2, column = square % 5 + k % 2;
            vast_dvec3 p = tilted(d, (vast_dvec3){slope.x * (up + column), slope.y * (up + column), along - 1 + row});
            c[k] = (vast_dvec3){p.x - at.x, p.y - at.y, p.z - at.z};
        }
        vast_probe_triangle(probe, (vast_dvec3[]){c[0], c[flipped ? 3 : 2], c[flipped ? 2 : 3]});
        vast_probe_triangle(probe, (vast_dvec3[]){c[0], c[flipped ? 1 : 3], c[flipped ? 3 : 1]});
    }
}

static void collide_ditch(void *user, vast_probe *probe) {
    const ditch *d = user;
    for (int side = -1; side <= 1; side += 2) {
        double angle = (side < 0 ? d->left : d->right) * DEGREE;
        if (d->of_triangles)
            touch_squares(d, probe, (vast_dvec3){side * cos(angle), sin(angle), 0}, side < 0);
        else
            touch_plane(probe, tilted(d, (vast_dvec3){-side * sin(angle), cos(angle), 0}));
    }
}

static vast_dvec3 run(ditch *d, vast_collide_fn *collide, vast_walker_input input, double time) {
    vast_walker_desc desc = {.struct_size = sizeof desc, .collide = collide, .user = d};
    d->ticks_in_air = 0;
    d->highest_m = -INFINITY;
    for (long tick = lround(time * d->rate); tick > 0; tick--) {
        assert_ok(vast_walker_step(&d->walker, &desc, &input, 1. / d->rate, NULL, NULL));
        input.jump_m_s = 0;
        d->ticks_in_air += d->walker.state != VAST_WALKER_GROUNDED;
        d->highest_m = fmax(d->highest_m, vast_fixed_to_double(d->walker.pos.y));
    }
    return vast_pos_to_metres(&d->walker.pos);
}

// The walker faces −Z, and has fallen for two seconds from `above_m` over where it would fit.
static ditch dropped_in(size_t variant, double rise, double above_m) {
    const double *sides = SIDES[variant % COUNT(SIDES)];
    ditch d = {sides[0], sides[1], rise, variant / COUNT(SIDES) % 2, RATES[variant / COUNT(SIDES) / 2]};
    double lean = (d.left - d.right) / 2 * DEGREE, far = 0.3 / cos((d.left + d.right) / 2 * DEGREE) + above_m;
    vast_dvec3 start = tilted(&d, (vast_dvec3){far * sin(lean), far * cos(lean), 0});
    d.walker = (vast_walker){.pos = moved((vast_pos){0}, start.x, start.y, start.z), .look.forward.z = -1};
    run(&d, collide_ditch, STILL, 2);
    return d;
}

enum { VARIANTS = COUNT(SIDES) * 2 * COUNT(RATES) };

TEST(a_ditch_is_walked_along_and_stopped_in_as_a_floor_is) {
    for (size_t i = 0; i < 2 * (size_t)VARIANTS; i++) {
        ditch d = dropped_in(i / 2, i % 2 ? 25 : 0, 2);
        vast_dvec3 start = run(&d, collide_ditch, STILL, 0.5);
        run(&d, collide_ditch, (vast_walker_input){.forward = 1, .speed_m_s = 3}, 2);
        assert_int_equal(d.ticks_in_air, 0);
        vast_dvec3 end = run(&d, collide_ditch, STILL, 1);
        assert_near(start.z - end.z, 6, 0.01);
        assert_near(end.y - start.y, 6 * tan(d.rise * DEGREE), 0.01);
        run(&d, collide_ditch, (vast_walker_input){.forward = -1, .right = 1, .speed_m_s = 3}, 2);
        assert_int_equal(d.ticks_in_air, 0);
        assert_near(run(&d, collide_ditch, STILL, 1).z - end.z, 6 * sqrt(0.5), 0.05);
    }
}

TEST(a_walker_does_not_sink_in_a_crevice_and_jumps_its_full_height) {
    for (size_t i = 0; i < 2 * (size_t)VARIANTS; i++) {
        // Half of them start too deep to fit.
        ditch d = dropped_in(i / 2, 0, i % 2 ? 5 : -0.05 / cos(SIDES[i / 2 % COUNT(SIDES)][0] * DEGREE) - 0.2);
        double rest_m = run(&d, collide_ditch, STILL, 1).y;
        assert_int_equal(d.ticks_in_air, 0);
        if (d.left == d.right)
            assert_near(rest_m + 0.3, 0.3 / cos(d.left * DEGREE), 1e-4);
        assert_near(run(&d, collide_ditch, (vast_walker_input){.jump_m_s = 4}, 2).y, rest_m, 1e-4);
        // An overhang turns the jump aside.
        assert_near(d.highest_m - rest_m, 8 / VAST_STANDARD_GRAVITY, d.right > 90 ? 0.1 : 0.01);
    }
}

TEST(a_gully_that_is_too_steep_is_slid_down) {
    for (size_t i = 0; i < VARIANTS; i++) {
        ditch d = dropped_in(i, 60, 0.5);
        double from = vast_fixed_to_double(d.walker.pos.y);
        // From 2 s to 2.5 s of a slide with no friction.
        assert_near(from - run(&d, collide_ditch, STILL, 0.5).y, VAST_STANDARD_GRAVITY * 0.75 * 1.125, 0.5);
    }
}

// Three faces of 70°, each pair of which meets in a crease of 54°.
static void collide_pit(void *user, vast_probe *probe) {
    (void)user;
    for (int i = 0; i < 3; i++)
        touch_plane(probe, (vast_dvec3){sin(70 * DEGREE) * cos(i * 120 * DEGREE), cos(70 * DEGREE),
                                        sin(70 * DEGREE) * sin(i * 120 * DEGREE)});
}

TEST(a_pit_of_three_faces_is_stood_in_and_jumped_from) {
    for (size_t i = 0; i < COUNT(RATES); i++) {
        ditch d = {.rate = RATES[i], .walker.pos = moved((vast_pos){0}, 0.4, 4, 0.2)};
        const vast_dvec3 bottom = {0, 0.3 / cos(70 * DEGREE) - 0.3, 0};
        run(&d, collide_pit, STILL, 3);
        assert_near(distance_between(run(&d, collide_pit, (vast_walker_input){1, 0.3, 0, 3}, 1), bottom), 0, 1e-4);
        assert_int_equal(d.ticks_in_air, 0);
        run(&d, collide_pit, (vast_walker_input){.jump_m_s = 4}, 2);
        assert_near(d.highest_m - bottom.y, 8 / VAST_STANDARD_GRAVITY, 0.01);
    }
}

// A floor, and two trunks that lean apart with too small a gap between them.
static void collide_trunks(void *user, vast_probe *probe) {
    (void)user;
    touch_plane(probe, (vast_dvec3){0, 1, 0});
    vast_dvec3 at = vast_pos_to_metres(&probe->centre);
    for (int side = -1; side <= 1; side += 2)
        vast_probe_capsule(probe, &(vast_dvec3){side * 0.5 - at.x, -at.y, -2 - at.z},
                           &(vast_dvec3){side * 1.5 - at.x, 10 - at.y, -2 - at.z}, 0.3);
}

TEST(leaning_trunks_are_not_climbed) {
    for (size_t i = 0; i < COUNT(RATES); i++) {
        ditch d = {.rate = RATES[i], .walker.look.forward.z = -1};
        assert_true(run(&d, collide_trunks, (vast_walker_input){.forward = 1, .speed_m_s = 8}, 3).z > -2);
        assert_near(d.highest_m, 0, 1e-4);
    }
}

RUN_TESTS(CASE(a_ditch_is_walked_along_and_stopped_in_as_a_floor_is),
          CASE(a_walker_does_not_sink_in_a_crevice_and_jumps_its_full_height),
          CASE(a_gully_that_is_too_steep_is_slid_down), CASE(a_pit_of_three_faces_is_stood_in_and_jumped_from),
          CASE(leaning_trunks_are_not_climbed))
