#include "support/exact.h"

static const vast_fixed highest = {UINT64_MAX, (INT64_C(1) << 62) - 1}, lowest = {1, -(INT64_C(1) << 62)};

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

TEST(the_widest_difference_does_not_wrap) {
    vast_dvec3 difference =
        vast_pos_diff(&(vast_pos){.x = highest, .y = lowest}, &(vast_pos){.x = lowest, .y = highest});
    assert_true(difference.x == 0x1p95 && difference.y == -0x1p95);
}

TEST(leaving_the_range_or_adding_a_nan_changes_nothing) {
    const vast_pos edge = {.x = highest, .z = lowest};
    vast_pos pos = edge;
    assert_int_equal(vast_pos_add(&pos, &(vast_dvec3){0x1p-32, 1, 0}, &pos), VAST_ERR_RANGE);
    assert_int_equal(vast_pos_add(&pos, &(vast_dvec3){-1, 1, -0x1p-32}, &pos), VAST_ERR_RANGE);
    assert_int_equal(vast_pos_add(&pos, &(vast_dvec3){-1, INFINITY, 0}, &pos), VAST_ERR_RANGE);
    assert_int_equal(vast_pos_add(&pos, &(vast_dvec3){-1, 1, NAN}, &pos), VAST_ERR_ARGUMENT);
    assert_memory_equal(&pos, &edge, sizeof pos);
}

TEST(ports_a_millimetre_apart_stay_so_at_26000_light_years) {
    vast_pos a = parse_pos("26000ly,0,0"), b = parse_pos("26000ly+1mm,0,0");
    assert_near(vast_pos_diff(&b, &a).x, 0.001, 1e-9);
}

TEST(text_reads_back_exactly) {
    for (int i = 0; i < 5000; i++) {
        vast_pos pos = random_pos();
        char text[VAST_POS_TEXT_SIZE];
        vast_pos_format(&pos, text);
        vast_pos back = parse_pos(text);
        assert_memory_equal(&back, &pos, sizeof pos);
    }
    char text[VAST_POS_TEXT_SIZE];
    vast_pos pos = parse_pos("26000ly+1.5mm, -0.1, 2km");
    vast_pos_format(&pos, text);
    assert_string_equal(text, "245978992287100800000.0015,-0.1,2000");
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

TEST(bad_text_is_refused_with_its_cause) {
    static const char *const bad[] = {"", "nan", "inf", "1+", "km", "1 2", "1..2", "0x10"};
    vast_fixed value;
    vast_error error;
    for (size_t i = 0; i < COUNT(bad); i++)
        assert_int_equal(vast_length_parse(bad[i], &value, NULL), VAST_ERR_ARGUMENT);
    assert_int_equal(vast_length_parse("3furlong", &value, &error), VAST_ERR_ARGUMENT);
    assert_contains(error.message, "furlong");
    assert_int_equal(vast_length_parse("2e28", &value, &error), VAST_ERR_RANGE);
    assert_contains(error.message, "2^94");
    assert_int_equal(vast_length_parse("1e999999999999", &value, NULL), VAST_ERR_RANGE);
    assert_int_equal(vast_pos_parse("1,2", &(vast_pos){0}, NULL), VAST_ERR_ARGUMENT);
    assert_int_equal(vast_pos_parse("1,2,3,4", &(vast_pos){0}, NULL), VAST_ERR_ARGUMENT);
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
        vast_result result = vast_grid_locate(&grid, &pos, &key, &offset);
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

RUN_TESTS(CASE(adding_metres_agrees_with_big_integers), CASE(sums_agree_with_big_integers),
          CASE(a_difference_is_the_nearest_double), CASE(the_widest_difference_does_not_wrap),
          CASE(leaving_the_range_or_adding_a_nan_changes_nothing),
          CASE(ports_a_millimetre_apart_stay_so_at_26000_light_years), CASE(text_reads_back_exactly),
          CASE(lengths_with_units_agree_with_exact_fractions), CASE(bad_text_is_refused_with_its_cause),
          CASE(a_grid_agrees_with_big_integer_division))
