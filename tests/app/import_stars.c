#include "app/support/program.h"
#include "cli/start_target.h"
#include "scenes/galaxy/galaxy.h"
#include "world/stars/star_table.h"

#define KEPT "/cells/stars/stars.csv"

static vast_error error;

static star_row only_star(const char *table, const char *options) {
    static int number;
    write_text("one.csv", table);
    vast("import stars one.csv w%d %s", ++number, options);
    star_rows rows = {0};
    size_t skipped;
    assert_true(
        star_table_read(path_format("w%d" KEPT, number).text, NULL, 0, &(star_options){0}, &rows, &skipped, &error));
    assert_int_equal(rows.count, 1);
    star_row row = rows.items[0];
    free(rows.items);
    return row;
}

TEST(every_form_of_a_star_gives_the_same_place) {
    enter_scratch_folder();
    const char *const forms[][2] = {
        {"x,y,z\n0,8.660254,5\n", ""},
        {"X (ly),Y (ly),Z (ly)\n0,28.245971,16.307819\n", ""},
        {"x,y,z\n0,28.245971,16.307819\n", "--unit ly"},
        {"My stars\n\nRA;Dec;Distance\n90;30,0;10\n", ""},
        {"ra_hours,dec_deg,parallax\n6,30,100\n", ""},
        {"ra,dec,dist\n6,30,10\n", "--ra hours"},
        {"ra,dec,dist\n05 59 60.0,+29:59:60,10\n", ""},
        {"ra;dec;dist\n6h00m00,0s;30°00′;0,01\n", "--unit kpc"},
        {"ra (rad),dec (rad),dist_ly\n1.5707963,0.5235988,32.615638\n", ""},
        {"a,b,c\n90,30,10\n", "--columns ra=a,dec=b,distance=c"},
    };
    for (size_t i = 0; i < COUNT(forms); i++)
        assert_near(distance_between(only_star(forms[i][0], forms[i][1]).parsecs, (vast_dvec3){0, 8.660254, 5}), 0,
                    1e-5);
    assert_near(only_star("ra,dec,dist\n0 0 0,-00 30 00,10\n", "").parsecs.z, -10 * sin(M_PI / 360), 1e-12);
}

TEST(rows_with_no_distance_are_skipped_and_counted) {
    enter_scratch_folder();
    write_text("s.csv", "name,ra,dec,dist\n=A,50,1,10\nB,60,2,\nC,70,3,0\nD,80,4,100000\n\"E, F\",90,5,7\n");
    outcome first = vast("import stars s.csv w");
    assert_contains(first.err, "2 stars");
    assert_contains(first.err, "3 rows have no distance");
    uint64_t once = folder_hash("w");
    assert_contains(vast("import stars s.csv w").err, "2 stars were there already");
    assert_int_equal(folder_hash("w"), once);
    write_text("more.csv", "x,y,z\n1,2,3\n");
    vast("import stars more.csv w");
    assert_near(figure(vast("sim w --seconds 0 --json"), "imported_stars"), 3, 0);
    vast("bake w -o w.vast");
    assert_string_equal(json_string_value(json_object_get(
                            vast("sim galaxy --stars w.vast --focus =a --seconds 0 --json").json, "focus")),
                        "=A");
}

TEST(bad_tables_name_their_fault_and_change_nothing) {
    enter_scratch_folder();
    write_text("good.csv", "x,y,z\n1,2,3\n");
    vast("import stars good.csv w");
    uint64_t before = folder_hash("w");
    const char *const cases[][2] = {{"x,y,z\n4,5,6\n1,2\n", "line 3"},     {"ra,dec,dist\n100,91,5\n", "past 90"},
                                    {"ra,dec,dist\n5,10,5\n", "hours"},    {"ra,dec\n100,10\n", "distance"},
                                    {"ra,dec,dist\n100,10,\n", "no star"}, {"x,y,z\n1e300,0,0\n", "past"},
                                    {"x_m,y_m,z_m\n1,0,0\n", "parsecs"},   {"x,y,z\n1,inf,0\n", "number"}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        write_text("bad.csv", cases[i][0]);
        vast_refuses(1, cases[i][1], "import stars bad.csv w");
    }
    assert_int_equal(folder_hash("w"), before);
    write_text("w" KEPT, "x,y,z\n1,2,three\n");
    vast_refuses(1, "stars.csv, line 2", "check w");
}

static vast_projected star_called(const sky_view *seen, const char *name) {
    for (size_t i = 0; i < seen->stars.count; i++)
        if (strcmp(star_name_of(seen->stars.items[i].star).text, name) == 0)
            return seen->stars.items[i].at;
    fail_msg("%s is not seen", name);
}

// North is up and east is left, so Betelgeuse is at the upper left. The angle between it and Rigel is 18.6°.
TEST(from_the_sun_orion_is_the_right_way_round) {
    enter_scratch_folder();
    write_text("orion.csv", "name,ra,dec,dist_ly,mag\nBetelgeuse,88.793,7.407,550,0.5\nRigel,78.634,-8.202,860,0.1\n"
                            "Bellatrix,81.283,6.350,250,1.6\n");
    vast("import stars orion.csv w");
    viewer r;
    scene_options options = {.target = "w", .shift_at_m = NAN, .threads = 1, .quality = QUALITY_LOW};
    assert_true(start_target(&r, &options, &error) && viewer_frame(&r, 0, NULL, FRAME_WAIT, &error));
    galaxy *g = r.scene;
    assert_true(sky_view_take(&g->seen, &g->cosmos, g->field, &g->camera, 1000, 1000, &error));
    assert_int_equal(g->seen.stars.count, 3);
    vast_projected betelgeuse = star_called(&g->seen, "Betelgeuse"), rigel = star_called(&g->seen, "Rigel");
    assert_true(betelgeuse.x_px < star_called(&g->seen, "Bellatrix").x_px && betelgeuse.y_px < 500 && rigel.y_px > 500);
    double apart_px = hypotf(betelgeuse.x_px - rigel.x_px, betelgeuse.y_px - rigel.y_px);
    assert_near(2 * atan(apart_px / 1000 * tan(PILOT_FOV / 2)) * 180 / M_PI, 18.6, 0.05);
    viewer_stop(&r);
}

RUN_TESTS(CASE(every_form_of_a_star_gives_the_same_place), CASE(rows_with_no_distance_are_skipped_and_counted),
          CASE(bad_tables_name_their_fault_and_change_nothing), CASE(from_the_sun_orion_is_the_right_way_round))
