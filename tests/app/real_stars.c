// The figures that are published with the real star table.
#include "app/support/program.h"
#include "cli/start_target.h"
#include "scenes/galaxy/cosmos/catalogue.h"

static vast_dvec3 from_sun(const catalogue *c, const char *name) {
    for (size_t i = 0; i < c->list.count; i++)
        if (strcmp(c->list.stars[i].name, name) == 0)
            return dvec_sub(c->list.stars[i].place, SUN_PLACE_LY);
    fail_msg("there is no %s", name);
}

TEST(both_forms_of_the_table_put_the_stars_where_they_are) {
    enter_scratch_folder();
    link_test_data();
    assert_contains(vast("import stars data/stars/stars.csv xyz").err, "9415 stars");
    char *text = read_text_file("data/stars/stars.csv", NULL);
    *strstr(text, "x_pc") = 'w';
    write_text("angles.csv", text);
    free(text);
    assert_contains(vast("import stars angles.csv angles").err, "9415 stars");
    assert_contains(vast("sim xyz --seconds 0 --focus sirius --json").out, "Sirius");
    for (int form = 0; form < 2; form++) {
        catalogue c = {0};
        vast_error error;
        assert_true(catalogue_open(&c, &folders_and_packs, form ? "angles" : "xyz", &error));
        assert_near(vast_dvec3_length(from_sun(&c, "Proxima Cen")) * LIGHT_YEAR_M / PARSEC_M, 1.302, 1e-3);
        // Betelgeuse is at galactic longitude 199.79° and latitude −8.96°.
        vast_dvec3 way = vast_dvec3_unit(from_sun(&c, "Betelgeuse"));
        assert_near(180 + atan2(way.x, way.z) * 180 / M_PI, 199.79, 0.01);
        assert_near(asin(way.y) * 180 / M_PI, -8.96, 0.01);
        catalogue_close(&c);
    }
}

RUN_TESTS(CASE(both_forms_of_the_table_put_the_stars_where_they_are))
