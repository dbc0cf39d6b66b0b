// Exact arithmetic, against GMP's.
#include "support/exact.h"

#include <vast/space/phase.h>

TEST(adding_metres_agrees_with_big_integers) {
    mpz_t sum, rounded;
    mpq_t steps;
    mpz_inits(sum, rounded, NULL);
    mpq_init(steps);
    int refused = 0;
    for (int i = 0; i < 50000; i++) {
        vast_pos pos = {.y = random_fixed()}, out = {.y = {7, 7}};
        double metres = i % 5 ? random_between(-1, 1) : floor(random_between(-8, 8));
        metres = ldexp(metres, (int)(random_bits() % 136) - 40);
        mpq_set_d(steps, metres);
        mpq_mul_2exp(steps, steps, 32);
        big_round(rounded, steps);
        big_from_fixed(sum, pos.y);
        mpz_add(sum, sum, rounded);
        vast_fixed expected = out.y;
        bool valid = big_to_fixed(sum, &expected);
        assert_int_equal(vast_pos_add(&pos, &(vast_dvec3){0, metres, 0}, &out), valid ? VAST_OK : VAST_ERR_RANGE);
        assert_memory_equal(&out.y, &expected, sizeof expected);
        refused += !valid;
    }
    assert_in_range(refused, 100, 10000);
    mpz_clears(sum, rounded, NULL);
    mpq_clear(steps);
}

TEST(sums_agree_with_big_integers) {
    mpz_t a, b;
    mpz_inits(a, b, NULL);
    for (int i = 0; i < 20000; i++) {
        vast_pos p = {.z = random_fixed()}, q = {.z = random_fixed()}, out = {0}, expected = {0};
        big_from_fixed(a, p.z);
        big_from_fixed(b, q.z);
        mpz_add(a, a, b);
        assert_int_equal(vast_pos_sum(&p, &q, &out), big_to_fixed(a, &expected.z) ? VAST_OK : VAST_ERR_RANGE);
        assert_memory_equal(&out, &expected, sizeof out);
    }
    mpz_clears(a, b, NULL);
}

static void assert_nearest(double value, vast_fixed a, vast_fixed b) {
    assert_true(big_difference_error(value, a, b, 1) <= (nextafter(fabs(value), INFINITY) - fabs(value)) / 2);
}

TEST(a_difference_is_the_nearest_double) {
    for (int i = 0; i < 20000; i++) {
        vast_pos a = random_pos(), b = random_pos();
        b.z.hi = a.z.hi;
        vast_dvec3 difference = vast_pos_diff(&a, &b);
        assert_nearest(difference.x, a.x, b.x);
        assert_nearest(difference.y, a.y, b.y);
        assert_nearest(difference.z, a.z, b.z);
        assert_nearest(vast_fixed_to_double(a.x), a.x, (vast_fixed){0});
    }
}

TEST(lengths_with_units_agree_with_exact_fractions) {
    static const char *const cases[][2] = {{"1ly", "9460730472580800"},
                                           {"-2.5e3", "-2500"},
                                           {"1e26", "100000000000000000000000000"},
                                           {"3ft-1in", "889/1000"},
                                           {"1au+1nm", "149597870700000000001/1000000000"},
                                           {"0.1µm", "1/10000000"},
                                           {"1mi", "201168/125"},
                                           {"1.234567890123456789Gly", "7299946286600482822657048819407/625000"}};
    mpq_t exact;
    mpz_t steps;
    mpq_init(exact);
    mpz_init(steps);
    for (size_t i = 0; i < COUNT(cases); i++) {
        vast_fixed value, expected;
        assert_int_equal(mpq_set_str(exact, cases[i][1], 10), 0);
        mpq_mul_2exp(exact, exact, 32);
        big_round(steps, exact);
        assert_true(big_to_fixed(steps, &expected));
        assert_ok(vast_length_parse(cases[i][0], &value, NULL));
        assert_memory_equal(&value, &expected, sizeof value);
    }
    mpq_clear(exact);
    mpz_clear(steps);
}

TEST(a_grid_agrees_with_big_integer_division) {
    mpz_t steps, size, index;
    mpz_inits(steps, size, index, NULL);
    int found = 0;
    for (int i = 0; i < 20000; i++) {
        vast_grid grid = {.origin.x = random_fixed(),
                          .cell_m.x = ldexp(random_between(1, 2), (int)(random_bits() % 60) - 10)};
        vast_pos pos = {.x = random_fixed()}, corner;
        vast_cell_key key = {.level = random_bits() % 8};
        big_from_fixed(steps, pos.x);
        big_from_fixed(size, grid.origin.x);
        mpz_sub(steps, steps, size);
        big_from_fixed(size, seconds(grid.cell_m.x));
        mpz_mul_2exp(size, size, key.level);
        mpz_fdiv_q(index, steps, size);
        vast_dvec3 offset;
        vast_result result = vast_grid_locate(&grid, key.level, &pos, &key, &offset);
        assert_int_equal(result, mpz_fits_slong_p(index) ? VAST_OK : VAST_ERR_RANGE);
        if (result != VAST_OK || vast_grid_corner(&grid, &key, &corner) != VAST_OK)
            continue;
        assert_int_equal(key.x, mpz_get_si(index));
        assert_true(vast_pos_diff(&pos, &corner).x == offset.x);
        found++;
    }
    assert_true(found > 10000);
    mpz_clears(steps, size, index, NULL);
}

static void assert_within_an_ulp(float value, vast_fixed pos, vast_fixed origin, double scale) {
    assert_true(big_difference_error(value, pos, origin, scale) <= nextafterf(fabsf(value), INFINITY) - fabsf(value));
}

TEST(local_floats_are_within_an_ulp_of_big_integers) {
    for (int round = 0; round < 1500; round++) {
        vast_pos origin, pos[BATCH];
        vast_vec3 out[BATCH];
        size_t count = random_batch(&origin, pos);
        double scale = round % 2 ? 1 : pow(10, random_between(-25, 8));
        vast_pos_to_local(&origin, scale, pos, count, out);
        for (size_t i = 0; i < count; i++) {
            assert_within_an_ulp(out[i].x, pos[i].x, origin.x, scale);
            assert_within_an_ulp(out[i].y, pos[i].y, origin.y, scale);
            assert_within_an_ulp(out[i].z, pos[i].z, origin.z, scale);
        }
    }
}

static void add_product(mpf_t sum, vast_fixed value, double factor) {
    mpf_t term, other;
    mpf_init2(term, 512);
    mpf_init2(other, 512);
    mpf_set_si(term, value.hi);
    mpf_mul_2exp(term, term, 64);
    mpf_add_ui(term, term, value.lo);
    mpf_set_d(other, factor * 0x1p-32);
    mpf_mul(term, term, other);
    mpf_add(sum, sum, term);
    mpf_clears(term, other, NULL);
}

TEST(a_waves_phase_matches_big_numbers_at_any_distance_and_age) {
    mpf_t sum, whole;
    mpf_init2(sum, 512);
    mpf_init2(whole, 512);
    for (int i = 0; i < 2000; i++) {
        vast_fixed n[4];
        for (int k = 0; k < 4; k++)
            n[k] = (vast_fixed){random_bits(), (int64_t)random_bits() / (INT64_C(4) << i % 61)};
        vast_dvec3 waves = random_vector(pow(10, i % 9 - 5));
        double hz = random_between(-500, 500);
        mpf_set_ui(sum, 0);
        add_product(sum, n[0], waves.x);
        add_product(sum, n[1], waves.y);
        add_product(sum, n[2], waves.z);
        add_product(sum, n[3], -hz);
        mpf_floor(whole, sum);
        mpf_sub(sum, sum, whole);
        double phase = vast_phase_wave(&(vast_pos){n[0], n[1], n[2]}, &waves, n[3], hz);
        assert_true(phase >= 0 && phase < 1);
        assert_near(remainder(phase - mpf_get_d(sum), 1), 0, 1e-13);
    }
    mpf_clears(sum, whole, NULL);
    assert_true(isnan(vast_phase_wave(&(vast_pos){0}, &(vast_dvec3){NAN, 0, 0}, (vast_fixed){0}, 0)));
}

// Gauss and Legendre's iteration.
static void big_tau(mpf_t tau) {
    mpf_t a, b, t, step;
    mpf_init_set_ui(a, 1), mpf_init_set_d(b, 0.5), mpf_init_set_d(t, 0.25), mpf_init(step);
    mpf_sqrt(b, b);
    for (unsigned i = 0; i < 8; i++) {
        mpf_sub(step, a, b), mpf_div_2exp(step, step, 1);
        mpf_mul(b, a, b), mpf_sqrt(b, b);
        mpf_sub(a, a, step);
        mpf_mul(step, step, step), mpf_mul_2exp(step, step, i), mpf_sub(t, t, step);
    }
    mpf_mul(tau, a, a), mpf_div(tau, tau, t), mpf_mul_2exp(tau, tau, 1);
    mpf_clears(a, b, t, step, NULL);
}

// Kepler's third law.
static void big_period(mpf_t period_s, const vast_orbit *orbit) {
    mpf_t rate, gm;
    mpf_init_set_d(rate, orbit->inverse_axis), mpf_init_set_d(gm, orbit->gm);
    mpf_pow_ui(rate, rate, 3), mpf_mul(rate, rate, gm), mpf_sqrt(rate, rate);
    big_tau(period_s);
    mpf_div(period_s, period_s, rate);
    mpf_clears(rate, gm, NULL);
}

static void big_seconds(mpf_t out, vast_fixed time) {
    mpz_t steps;
    mpz_init(steps);
    big_from_fixed(steps, time);
    mpf_set_z(out, steps), mpf_div_2exp(out, out, 32);
    mpz_clear(steps);
}

// How far through its turn an orbit is, from 0 to 1.
static double big_phase(const vast_orbit *orbit, vast_fixed time) {
    mpf_t turns, other;
    mpf_inits(turns, other, NULL);
    big_seconds(turns, time), big_period(other, orbit);
    mpf_div(turns, turns, other), mpf_floor(other, turns), mpf_sub(turns, turns, other);
    double phase = mpf_get_d(turns);
    mpf_clears(turns, other, NULL);
    return phase;
}

// From orbits of a minute to orbits of a thousand years, out to ten times the age of the universe.
TEST(an_orbits_error_does_not_build_up) {
    mpf_set_default_prec(300);
    for (int i = 0; i < 2000; i++) {
        double axis_m = exp2(random_between(10, 45)), period_s = exp2(random_between(6, 35)), e = i % 4 * 0.2;
        vast_orbit_elements elements = {sizeof elements, pow(axis_m, 3) * pow(2 * M_PI / period_s, 2), axis_m * (1 - e),
                                        .eccentricity = e};
        vast_orbit orbit;
        vast_pos pos;
        vast_fixed time = seconds((i % 3 ? 1 : -1) * exp2(random_between(20, 62)));
        assert_ok(vast_orbit_from_elements(&elements, &orbit, NULL));
        assert_ok(vast_orbit_at(&orbit, time, &pos, NULL, NULL));
        double mean = 2 * M_PI * big_phase(&orbit, time), u = mean;
        for (int round = 0; round < 100; round++)
            u = mean + e * sin(u);
        vast_dvec3 truth = {axis_m * (cos(u) - e), axis_m * sqrt(1 - e * e) * sin(u), 0};
        double turns = fabs(vast_fixed_to_double(time)) / period_s;
        assert_near(distance_between(vast_pos_to_metres(&pos), truth), 0,
                    axis_m * (1e-13 + turns * (1e-29 + 1e-24 / period_s)) + 1e-9);
    }
}

TEST(a_period_is_the_nearest_step_to_keplers) {
    mpf_set_default_prec(300);
    mpf_t truth, ours;
    mpf_inits(truth, ours, NULL);
    for (int i = 0; i < 2000; i++) {
        double inverse_axis = exp2(random_between(-250, 250)), period_s = exp2(random_between(-20, 60));
        vast_orbit orbit = {pow(2 * M_PI / period_s, 2) / pow(inverse_axis, 3), inverse_axis};
        big_period(truth, &orbit), big_seconds(ours, vast_orbit_period(&orbit));
        mpf_sub(ours, ours, truth);
        assert_near(mpf_get_d(ours), 0, 0x1p-33 + 1e-30 * period_s);
    }
    mpf_clears(truth, ours, NULL);
}

RUN_TESTS(CASE(an_orbits_error_does_not_build_up), CASE(a_period_is_the_nearest_step_to_keplers),
          CASE(adding_metres_agrees_with_big_integers), CASE(sums_agree_with_big_integers),
          CASE(a_difference_is_the_nearest_double), CASE(lengths_with_units_agree_with_exact_fractions),
          CASE(a_grid_agrees_with_big_integer_division), CASE(local_floats_are_within_an_ulp_of_big_integers),
          CASE(a_waves_phase_matches_big_numbers_at_any_distance_and_age))
