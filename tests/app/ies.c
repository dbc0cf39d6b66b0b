#include "scenes/tunnel/ies.h"
#include "support/test.h"

#define HEADING "IESNA:LM-63-2002\n[TEST] 1\nTILT=NONE\n"
#define LAMP(verticals, horizontals, type) "1 1000 2 " #verticals " " #horizontals " " #type " 2 0 0 0\n1.0 1 55\n"
#define QUADRANT LAMP(3, 2, 1) "0 45 90\n0 90\n100 60 0\n100 20 0\n"

static ies_profile parse(const char *text) {
    ies_profile profile;
    vast_error error;
    if (!ies_parse(text, strlen(text), &profile, &error))
        fail_msg("%s", error.message);
    return profile;
}

// Of type C, by the file's own two angles.
static double polar(const ies_profile *p, double vertical, double horizontal) {
    double v = vertical * M_PI / 180, h = horizontal * M_PI / 180;
    return ies_candelas(p, (vast_dvec3){-sin(v) * sin(h), sin(v) * cos(h), cos(v)});
}

TEST(each_symmetry_of_type_c_is_unfolded) {
    const struct {
        const char *text;
        double at_30, at_135, at_225, at_315;
    } cases[] = {{HEADING LAMP(2, 1, 1) "0 90 0 0 10", 10, 10, 10, 10},
                 {HEADING LAMP(2, 2, 1) "0 90 0 90 0 30 0 60", 40, 45, 45, 45},
                 {HEADING LAMP(2, 2, 1) "0 90 0 180 0 0 0 180", 30, 135, 135, 45},
                 {HEADING LAMP(2, 2, 1) "0 90 90 270 0 90 0 270", 150, 135, 225, 225},
                 {HEADING LAMP(2, 3, 1) "0 90 270 0 90 0 0 0 90 0 180", 120, 135, 45, 45},
                 {HEADING LAMP(2, 2, 1) "0 90 0 360 0 0 0 360", 30, 135, 225, 315},
                 {HEADING LAMP(2, 2, 1) "0 90 0 270 0 0 0 270", 30, 135, 225, 135}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        // Half way out, and twice by the multiplier.
        ies_profile p = parse(cases[i].text);
        assert_near(polar(&p, 45, 30), cases[i].at_30, 1e-9);
        assert_near(polar(&p, 45, 135), cases[i].at_135, 1e-9);
        assert_near(polar(&p, 45, 225), cases[i].at_225, 1e-9);
        assert_near(polar(&p, 45, 315), cases[i].at_315, 1e-9);
        assert_true(polar(&p, 100, 0) == 0);
        ies_destroy(&p);
    }
}

TEST(an_uplight_is_aimed_along_its_zenith) {
    ies_profile p = parse(HEADING LAMP(2, 1, 1) "90 180 0 0 50");
    assert_near(ies_candelas(&p, (vast_dvec3){0, 0, 1}), 100, 1e-9);
    ies_destroy(&p);
}

TEST(types_a_and_b_turn_about_different_axes) {
    // The light is the vertical angle, and is the same on both sides.
    ies_profile a = parse(HEADING LAMP(2, 2, 3) "0 90 0 90 0 45 0 45"),
                b = parse(HEADING LAMP(2, 2, 2) "0 90 0 90 0 45 0 45");
    vast_dvec3 way = {-sqrt(0.5), 0.5, 0.5};
    assert_near(ies_candelas(&a, way), 30, 1e-9);
    assert_near(ies_candelas(&b, way), 45, 1e-9);
    ies_destroy(&a);
    ies_destroy(&b);
}

TEST(files_as_they_are_really_saved_give_the_same_lamp) {
    const char *const texts[] = {
        HEADING QUADRANT,
        "\xef\xbb\xbfTILT=NONE\n" QUADRANT,
        "Photometric report, 45\xb0 beam\n[MORE] TILT=INCLUDE is not used\n\n  Tilt = none  \n" QUADRANT "END\n",
        "IES:LM-63-2019\nTILT=INCLUDE\n1\n3\n0 45 90\n1 .9 .8\n" QUADRANT,
        "IESNA91\nTILT=../lamp.tlt\n" QUADRANT,
        ("IESNA:LM-63-1995\r\nTILT=NONE\r\n1,-1,2.0,3,2,1,1,-.5,0,0\r\n1,1,55\r\n0, "
         "45,\r\n90\r\n0,90\r\n1e2,60,-0.01,100,20,0\r\n\x1a"),
        "IESNA:LM-63-1995\rTILT=NONE\r1\t1000\t4\t3\t2\t1\t2\t0\t0\t0\r.5 1 55\r0 45 90 0 90 +100 60. 0 100 20 0"};
    for (size_t i = 0; i < COUNT(texts); i++) {
        ies_profile p = parse(texts[i]);
        assert_near(polar(&p, 0, 0), 200, 1e-9);
        assert_near(polar(&p, 22.5, 225), 140, 1e-9);
        ies_destroy(&p);
    }
}

TEST(utf16_and_padding_give_the_same_lamp) {
    const char text[] = HEADING QUADRANT;
    char saved[3][2 * sizeof text + 1] = {"\xff\xfe", "\xfe\xff", HEADING QUADRANT};
    for (size_t i = 0; text[i]; i++)
        saved[0][2 * i + 2] = saved[1][2 * i + 3] = text[i];
    for (size_t i = 0; i < COUNT(saved); i++) {
        ies_profile p;
        assert_true(ies_parse(saved[i], sizeof saved[i] - 1, &p, &(vast_error){0}));
        assert_near(polar(&p, 22.5, 225), 140, 1e-9);
        ies_destroy(&p);
    }
}

static void assert_refused(const char *text, size_t size, const char *cause) {
    vast_error error;
    assert_false(ies_parse(text, size, &(ies_profile){0}, &error));
    assert_contains(error.message, cause);
}

TEST(a_broken_file_is_refused_with_its_cause) {
    const char *const cases[][2] = {
        {"<html>", "no TILT= line"},
        {HEADING LAMP(3, 1, 1) "0 45 90 0 1 x 3", "line 6 has something that is no number among the candela values"},
        {HEADING LAMP(3, 1, 1) "0 45 90 0 1 nan 3", "no number"},
        {HEADING LAMP(3, 1, 1) "0 45 90 0 1 2", "2 of its 3 candela values"},
        {HEADING LAMP(3, 1, 1) "0 45 90 0 1 2 3 4", "more numbers"},
        {HEADING LAMP(3, 1, 1) "0 45 45 0 1 2 3", "vertical angles must rise"},
        {HEADING LAMP(3, 1, 1) "0 45 190 0 1 2 3", "from 0 to 180"},
        {HEADING LAMP(3, 1, 1) "0 45 90 0 1 -2 3", "negative"},
        {HEADING LAMP(3, 1, 1) "0 45 90 0 0 0 0", "zero"},
        {HEADING LAMP(3, 1, 1) "0 45 90 0 1 2 1e308", "brighter"},
        {HEADING LAMP(3, 1, 4) "0 45 90 0 1 2 3", "photometric type"},
        {HEADING LAMP(1, 2, 2) "0 1 90 5 5", "start at 0 or below"},
        {HEADING LAMP(0, 1, 1), "number of vertical angles"},
        {HEADING LAMP(3, 2000000000, 1), "number of horizontal angles"},
        {HEADING LAMP(3000, 3000, 1), "cut off"},
        {HEADING "1 1000 1,0 2 1 1 2 0 0 0 1,0 1 55 0 22,5 0 10,5 3", "decimal commas"}};
    for (size_t i = 0; i < COUNT(cases); i++)
        assert_refused(cases[i][0], strlen(cases[i][0]), cases[i][1]);
    assert_refused("T\0I\0", 4, "zero bytes");
}

TEST(every_truncation_is_refused) {
    const char whole[] = HEADING QUADRANT;
    for (size_t size = 0; size < strlen(whole) - 1; size++) {
        char *text = strndup(whole, size);
        assert_false(ies_parse(text, size, &(ies_profile){0}, &(vast_error){0}));
        free(text);
    }
}

RUN_TESTS(CASE(each_symmetry_of_type_c_is_unfolded), CASE(an_uplight_is_aimed_along_its_zenith),
          CASE(types_a_and_b_turn_about_different_axes), CASE(files_as_they_are_really_saved_give_the_same_lamp),
          CASE(utf16_and_padding_give_the_same_lamp), CASE(a_broken_file_is_refused_with_its_cause),
          CASE(every_truncation_is_refused))
