#include "support/test.h"

static const vast_fixed highest = {UINT64_MAX, (INT64_C(1) << 62) - 1}, lowest = {1, -(INT64_C(1) << 62)};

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

TEST(a_message_is_one_line_of_utf_8_whatever_it_quotes) {
    vast_error error;
    assert_int_equal(vast_length_parse("1\r\n\xff\xc2\xb5", &(vast_fixed){0}, &error), VAST_ERR_ARGUMENT);
    assert_contains(error.message, "\"1???\xc2\xb5\"");
    // The unit is quoted up to the middle of its last letter.
    assert_int_equal(vast_length_parse("1abcdefghijklmnopqrs\xc2\xb5", &(vast_fixed){0}, &error), VAST_ERR_ARGUMENT);
    assert_contains(error.message, "\"abcdefghijklmnopqrs?\"");
}

TEST(the_longest_number_fits_its_text) {
    char text[VAST_FIXED_TEXT_SIZE];
    vast_fixed_format(lowest, text);
    assert_string_equal(text, "-19807040628566084398385987583.9999999998");
    vast_fixed_format((vast_fixed){0}, text);
    assert_string_equal(text, "0");
}

TEST(halves_of_a_step_go_to_even_on_both_sides_of_the_fast_path) {
    for (int power = 17; power <= 19; power++)
        for (int sign = -1; sign <= 1; sign += 2)
            for (int halves = -3; halves <= 3; halves += 2) {
                vast_fixed value;
                int64_t even = halves / 3 * 2, steps = sign * ((INT64_C(1) << (32 + power)) + even);
                assert_ok(vast_fixed_from_double(sign * (ldexp(1, power) + halves * 0x1p-33), &value));
                assert_true(value.lo == (uint64_t)steps && value.hi == -(sign < 0));
            }
}

RUN_TESTS(CASE(the_widest_difference_does_not_wrap), CASE(leaving_the_range_or_adding_a_nan_changes_nothing),
          CASE(ports_a_millimetre_apart_stay_so_at_26000_light_years), CASE(text_reads_back_exactly),
          CASE(bad_text_is_refused_with_its_cause), CASE(a_message_is_one_line_of_utf_8_whatever_it_quotes),
          CASE(the_longest_number_fits_its_text), CASE(halves_of_a_step_go_to_even_on_both_sides_of_the_fast_path))
