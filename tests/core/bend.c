#include "support/test.h"

#include <vast/track.h>

static vast_vec3 narrow(vast_dvec3 v) {
    return (vast_vec3){v.x, v.y, v.z};
}
static vast_dvec3 widen(vast_vec3 v) {
    return (vast_dvec3){v.x, v.y, v.z};
}
static vast_vec3 step(vast_vec3 from, vast_vec3 by, float times) {
    return (vast_vec3){from.x + by.x * times, from.y + by.y * times, from.z + by.z * times};
}
static double dot(vast_vec3 a, vast_vec3 b) {
    return (double)a.x * b.x + (double)a.y * b.y + (double)a.z * b.z;
}
#define assert_same_point(a, b, tolerance) assert_near(distance_between(widen(a), widen(b)), 0, tolerance)

static vast_bend random_bend(void) {
    vast_drift drift = {sizeof drift,
                        random_bits(),
                        .along = narrow(random_vector(1)),
                        random_between(0, 50),
                        {narrow(random_vector(0.002)), narrow(random_vector(0.001))}};
    vast_bend bend;
    assert_ok(vast_drift_bend(&drift, seconds(random_between(-1e6, 1e6)), narrow(random_vector(100)), &bend, NULL));
    return bend;
}

static bool box_is_seen(vast_vec3 low, vast_vec3 high) {
    double slope = tan(M_PI / 6);
    return high.x >= slope * low.z && low.x <= -slope * low.z;
}

TEST(what_bends_into_view_is_not_culled) {
    vast_bend bend = {.along = {0, 0, -1}, .curve = {0.002f, 0, 0}};
    vast_vec3 low = {-151, -1, -201}, high = {-149, 1, -199};
    assert_false(box_is_seen(low, high));
    vast_bend_bounds(&bend, &low, &high);
    assert_true(box_is_seen(low, high));
    assert_near(vast_bend_point(&bend, (vast_vec3){-150, 0, -200}).x, -70, 1e-4);
    assert_true(low.x > -72 && high.x < -68);
}

TEST(a_lamp_its_mesh_and_its_shadow_drop_together) {
    vast_bend bend = {.along = {0, 0, -1}, .curve = {0, -0.001f, 0}};
    vast_vec3 lamp = vast_bend_point(&bend, (vast_vec3){0, 6, -200}),
              post = vast_bend_point(&bend, (vast_vec3){1, 3, -200});
    assert_near(lamp.y, 6 - 40, 1e-4);
    // The ray from the bent lamp past the bent post meets the bent road where the straight shadow is drawn.
    vast_vec3 shadow = step(post, step(post, lamp, -1), 1);
    assert_near(shadow.y, -40, 1e-4);
    assert_same_point(vast_bend_inverse(&bend, shadow), ((vast_vec3){2, 0, -200}), 1e-4);
}

TEST(the_inverse_undoes_it_and_the_flat_part_stays_put) {
    for (int i = 0; i < 2000; i++) {
        vast_bend bend = random_bend();
        vast_vec3 point = narrow(random_vector(400)),
                  near = step(bend.pivot, bend.along, random_between(-1, 1) * bend.straight);
        assert_same_point(vast_bend_inverse(&bend, vast_bend_point(&bend, point)), point, 1e-3);
        assert_same_point(vast_bend_point(&bend, near), near, 1e-6);
    }
}

TEST(directions_and_normals_are_those_of_the_bent_surface) {
    for (int i = 0; i < 2000; i++) {
        vast_bend bend = random_bend();
        vast_dquat q = random_rotation();
        vast_vec3 point = narrow(random_vector(300)), tangent = narrow(rotated(q, (vast_dvec3){1, 0, 0})),
                  normal = narrow(rotated(q, (vast_dvec3){0, 1, 0}));
        vast_vec3 chord =
            step(vast_bend_point(&bend, step(point, tangent, 1)), vast_bend_point(&bend, step(point, tangent, -1)), -1);
        chord = step((vast_vec3){0}, chord, 1 / sqrt(dot(chord, chord)));
        assert_same_point(vast_bend_direction(&bend, point, tangent), chord, 2e-3);
        vast_vec3 bent = vast_bend_normal(&bend, point, normal);
        assert_near(dot(bent, chord), 0, 2e-3);
        assert_near(dot(bent, bent), 1, 1e-6);
    }
}

TEST(bounds_hold_every_point_of_the_box) {
    for (int i = 0; i < 500; i++) {
        vast_bend bend = random_bend();
        vast_vec3 corner = narrow(random_vector(200)),
                  size = {random_between(0, 200), random_between(0, 20), random_between(0, 200)};
        vast_vec3 low = corner, high = step(corner, size, 1);
        vast_bend_bounds(&bend, &low, &high);
        for (int j = 0; j < 125; j++) {
            vast_vec3 within = {size.x * (j % 5), size.y * (j / 5 % 5),
                                size.z * (j / 25 % 5)}; // NOLINT(bugprone-integer-division)
            vast_vec3 p = vast_bend_point(&bend, step(corner, within, 0.25f));
            assert_true(fminf(fminf(p.x - low.x, p.y - low.y), p.z - low.z) > -1e-3);
            assert_true(fminf(fminf(high.x - p.x, high.y - p.y), high.z - p.z) > -1e-3);
        }
    }
}

TEST(the_drift_is_smooth_within_its_limits_however_far_the_ride) {
    vast_drift drift = {sizeof drift, .seed = 3, .stretch_m = 500, .curves = {{1, 0, 5}, {0, 0.5f, 0}}};
    const char *const starts[] = {"-10km,0,0", "1e20,0,0"};
    for (size_t i = 0; i < COUNT(starts); i++) {
        vast_bend bend, before;
        double least = 0, most = 0;
        for (int metres = 0; metres < 20000; metres += 2, before = bend) {
            assert_ok(
                vast_drift_bend(&drift, moved(parse_pos(starts[i]), metres, 0, 0).x, (vast_vec3){0}, &bend, NULL));
            assert_true(fabsf(bend.curve.x) <= 1 && fabsf(bend.curve.y) <= 0.5f && bend.curve.z == 0);
            // The ease is steepest in the middle, at 1.5 times the mean.
            if (metres)
                assert_near(bend.curve.x, before.curve.x, 2 * 1.5 * 2 / 500);
            least = fmin(least, bend.curve.x);
            most = fmax(most, bend.curve.x);
        }
        assert_true(least < -0.7 && most > 0.7);
    }
    vast_error error;
    drift.stretch_m = -1;
    assert_int_equal(vast_drift_bend(&drift, seconds(0), (vast_vec3){0}, &(vast_bend){0}, &error), VAST_ERR_ARGUMENT);
    assert_contains(error.message, "stretch_m");
}

RUN_TESTS(CASE(what_bends_into_view_is_not_culled), CASE(a_lamp_its_mesh_and_its_shadow_drop_together),
          CASE(the_inverse_undoes_it_and_the_flat_part_stays_put),
          CASE(directions_and_normals_are_those_of_the_bent_surface), CASE(bounds_hold_every_point_of_the_box),
          CASE(the_drift_is_smooth_within_its_limits_however_far_the_ride))
