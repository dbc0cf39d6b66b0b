#include "app/support/inputs.h"
#include "app/support/navmesh.h"

#include <stb_image.h>
#include <stb_image_write.h>
#include <unistd.h>

static double hillside(double x, double y) {
    return 100 + (x - 747300) / 10 + (y - 4308500) / 20;
}

static void make_hillside(const char *name, int samples, double step) {
    write_raster((sample_raster){"hill.tif", NULL, GDT_Float32, samples, samples,
                                 .place = {747300 - step / 2, step, 0, 4308500 + (samples - 0.5) * step, 0, -step},
                                 .crs = "EPSG:32617", .sample = hillside});
    assert_done(add_terrain(name, "hill.tif", (terrain_options)TERRAIN_DEFAULTS));
}

static void assert_same_plants(const char *one, const char *other, bool angles) {
    map_plants a = plants_of(one), b = plants_of(other);
    assert_int_equal(a.count, b.count);
    for (size_t i = 0; i < a.count; i++) {
        const map_plant *p = &a.items[i], *q = &b.items[i];
        assert_true(p->id == q->id && p->grounded == q->grounded);
        assert_near(distance_between((vast_dvec3){p->x, p->y, p->height}, (vast_dvec3){q->x, q->y, q->height}), 0,
                    1e-3);
        if (angles)
            assert_near(fabs(remainder(p->yaw - q->yaw, 360)) + fabs(p->pitch - q->pitch) + fabs(p->scale - q->scale),
                        0, 0.01);
    }
    free(a.items);
    free(b.items);
}

TEST(an_export_imports_again_to_the_same_plants) {
    enter_scratch_folder();
    FILE *out = fopen("a.csv", "w");
    fputs("x,y,elevation,yaw,pitch,scale\n747385.343,4308573.595,,0,0,1\n747385.343,4308573.595,,5,0,1\n", out);
    for (int i = 0; i < 200; i++)
        fprintf(out, "%.9f,%.9f,%s,%f,%f,%f\n", random_between(747300, 747900), random_between(4308500, 4309100),
                i % 2 ? "123.456" : "", random_between(0, 360), random_between(-30, 30), random_between(0.5, 2));
    fclose(out);
    make_hillside("w", 31, 20);
    vast("import plants a.csv w");
    vast("bake w -o w.vast");
    const char *const targets[] = {"w.vast", "w"};
    for (size_t i = 0; i < COUNT(targets); i++) {
        folder_remove("again");
        make_hillside("again", 31, 20);
        vast("export %s -o out.csv", targets[i]);
        assert_done(add_plants("again", "out.csv", (plant_options){0}));
        assert_same_plants("w", "again", true);
    }
    vast("export again -o again.csv");
    assert_true(files_match("again.csv", "out.csv"));
    char *text = read_text_file("out.csv", NULL), *place = strstr(text, ",747385.343,4308573.595,");
    assert_non_null(place);
    assert_near(strtod(place + strlen(",747385.343,4308573.595,"), NULL), hillside(747385.343, 4308573.595), 1e-3);
    free(text);
    assert_contains(vast("export w -o part.csv --area 747385,4308573,747386,4308574").err, "2 placed plants");
}

static double level(double x, double y) {
    return 5 + 0 * (x + y);
}

TEST(a_world_in_degrees_exports_degrees_or_the_crs_that_is_asked_for) {
    enter_scratch_folder();
    write_raster((sample_raster){"a.tif", NULL, GDT_Float32, 8, 8, .place = {-81.004, 0.001, 0, 0.004, 0, -0.001},
                                 .crs = "EPSG:4326", .sample = level});
    write_text("a.csv", "lon,lat\n-81,0\n-81.00123456,0.00234567\n");
    const char *const names[] = {"w", "again"};
    for (size_t i = 0; i < COUNT(names); i++)
        assert_done(add_terrain(names[i], "a.tif", (terrain_options)TERRAIN_DEFAULTS));
    assert_done(add_plants("w", "a.csv", (plant_options){0}));
    vast("export w -o out.csv");
    assert_done(add_plants("again", "out.csv", (plant_options){0}));
    assert_same_plants("w", "again", false);
    vast("export w -o utm.csv --crs EPSG:32617 --area -81.0001,-0.0001,-80.9999,0.0001");
    assert_done(add_plants("bare", "utm.csv", (plant_options){0}));
    map_plants plants = plants_of("bare");
    assert_int_equal(plants.count, 1);
    assert_near(hypot(plants.items->x - 500000, plants.items->y), 0, 1e-3);
    free(plants.items);
    stbi_write_png("white.png", 1, 1, 1, "\xff", 0);
    vast("scatter w --species oak --per-hectare 50 --density-image white.png --image-area "
         "-80.999,-0.003,-80.998,-0.002");
    assert_near(strtod(strstr(vast("export w -o a.obj").err, "with ") + strlen("with "), NULL), 50 * 1.11 * 1.11, 15);
}

TEST(names_stay_text_in_paths_and_spreadsheets) {
    enter_scratch_folder();
    write_text("a.csv",
               "x,y,species\n1,1,=1+1\n2,2,@SUM(A1)\n3,3,\"-2,\"\"b\"\"\"\n4,4,../../up\n5,5,''+x\n6,6,%s%n\n");
    vast("import plants a.csv w");
    vast("export w -o out.csv");
    char *text = read_text_file("out.csv", NULL);
    const char *const fields[] = {",\"'=1+1\",", ",\"'@SUM(A1)\",", ",\"'-2,\"\"b\"\"\",",
                                  ",../../up,",  ",\"''+x\",",      ",%s%n,"};
    for (size_t i = 0; i < COUNT(fields); i++)
        assert_contains(text, fields[i]);
    free(text);
    vast("import plants out.csv again");
    vast("export again -o again.csv");
    assert_true(files_match("again.csv", "out.csv"));
    write_text("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    vast("import model a.obj w --name ../../up");
    assert_int_not_equal(access("up", F_OK), 0);
    assert_int_equal(rename("a.obj", "b.obj"), 0);
    assert_contains(vast("import model b.obj w --name ../../up").err, "/a.obj, which you can delete");
}

// The land's zero is at 747264, 4308480, so the tree at 747310, 4308510 stands at x = 46 and z = −30.
TEST(a_path_on_the_exported_navmesh_goes_round_a_trunk) {
    enter_scratch_folder();
    make_hillside("w", 11, 2);
    const float from[] = {38, (float)hillside(747302, 4308510), -30},
                to[] = {54, (float)hillside(747318, 4308510), -30};
    float corners[32][3];
    vast("export w -o bare.obj");
    assert_int_equal(navmesh_path("bare.obj", from, to, corners, COUNT(corners)), 2);

    // A square post 2 m wide, which this plant makes half as wide again.
    write_text("post.obj", "v -1 0 -1\nv 1 0 -1\nv 1 0 1\nv -1 0 1\nv -1 9 -1\nv 1 9 -1\nv 1 9 1\nv -1 9 1\n"
                           "f 1 5 6 2\nf 2 6 7 3\nf 3 7 8 4\nf 4 8 5 1\nf 8 7 6 5\n");
    write_text("a.csv", "x,y,species,scale\n747310,4308510,post,1.5\n");
    vast("import model post.obj w");
    vast("import plants a.csv w");
    assert_contains(vast("export w -o tree.obj").err, "1 trunks");
    size_t count = navmesh_path("tree.obj", from, to, corners, COUNT(corners));
    assert_true(count > 2);
    double nearest = INFINITY;
    for (size_t i = 1; i < count; i++)
        for (double t = 0; t <= 1; t += 0.005)
            nearest = fmin(nearest, hypot(corners[i - 1][0] * (1 - t) + corners[i][0] * t - 46,
                                          corners[i - 1][2] * (1 - t) + corners[i][2] * t + 30));
    assert_near(nearest, 1.95, 0.3);
}

TEST(a_trunk_on_a_border_is_in_both_parts_and_too_much_is_refused) {
    enter_scratch_folder();
    write_text("a.csv", "x,y,scale\n0,0,1\n255.9,-100,1\n");
    vast("import plants a.csv w");
    assert_contains(vast("export w -o a.obj --area 200,-150,256,-50").err, " 1 trunks");
    assert_contains(vast("export w -o a.obj --area 256,-150,300,-50").err, " 1 trunks");
    assert_contains(vast("export w -o a.obj --area 257,-150,300,-50").err, " 0 trunks");
    vast("scatter w --species tree --per-hectare 400");
    vast_refuses(1, "--area", "export w -o big.obj --area 0,0,50km,50km");
    assert_int_not_equal(access("big.obj", F_OK), 0);
    vast_refuses(2, ".csv or .obj", "export w -o a.xlsx");
}

static double ridge(double column, double row) {
    return 100 - 4 * fabs(column - 20) + 0 * row;
}

TEST(a_density_image_decides_where_trunks_are) {
    enter_scratch_folder();
    make_hillside("w", 11, 10);
    stbi_write_png("west.png", 4, 1, 1, (uint8_t[]){255, 255, 0, 0}, 0);
    vast("scatter w --species oak --per-hectare 400 --density-image west.png");
    assert_null(strstr(vast("export w -o a.obj --area 747300,4308500,747330,4308600").err, " 0 trunks"));
    assert_contains(vast("export w -o a.obj --area 747370,4308500,747400,4308600").err, " 0 trunks");
}

TEST(a_map_lights_the_west_of_a_ridge_and_greens_a_stand) {
    enter_scratch_folder();
    write_raster((sample_raster){"a.tif", NULL, GDT_Float32, 41, 41, .sample = ridge});
    vast("import terrain a.tif w --spacing 10");
    FILE *out = fopen("a.csv", "w");
    fputs("x,y\n", out);
    for (int i = 0; i < 500; i++)
        fprintf(out, "%f,%f\n", random_between(50, 150), random_between(270, 370));
    fclose(out);
    vast("import plants a.csv w");
    vast("map w -o map.png --pixels 800");
    enum { MARGIN = 16 };
    int width, height;
    uint8_t *pixels = stbi_load("map.png", &width, &height, &(int){0}, 3);
    assert_int_equal(width, 800 + 2 * MARGIN);
#define AT(x, y) (pixels + 3 * ((MARGIN + 2 * (400 - (y))) * width + MARGIN + 2 * (x)))
    const uint8_t *west = AT(100, 80), *east = AT(300, 80), *border = AT(256, 350);
    assert_true(west[1] > east[1] + 30);
    int green = 0;
    for (int i = 0; i < 400; i++) {
        const uint8_t *stand = AT(60 + 4 * (i % 20), 280 + 4 * (i / 20));
        green += stand[1] > stand[0] + 15;
    }
    assert_true(west[0] >= west[1] && green > 200);
    assert_true(border[0] > 2 * border[1]);
    free(pixels);
}

TEST(an_output_never_takes_the_place_of_a_file_of_the_world) {
    enter_scratch_folder();
    write_text("a.csv", "x,y\n1,-2\n");
    vast("import plants a.csv w");
    uint64_t before = folder_hash("w");
    vast_refuses(1, "the world's own files", "export w -o w/cells/0_0/plants.csv");
    vast_refuses(1, "the world's own files", "map w -o w/cells/../cells/0_0/map.png");
    assert_int_equal(folder_hash("w"), before);
    vast("export w -o w/all.csv");
}

RUN_TESTS(CASE(an_output_never_takes_the_place_of_a_file_of_the_world),
          CASE(an_export_imports_again_to_the_same_plants),
          CASE(a_world_in_degrees_exports_degrees_or_the_crs_that_is_asked_for),
          CASE(names_stay_text_in_paths_and_spreadsheets), CASE(a_path_on_the_exported_navmesh_goes_round_a_trunk),
          CASE(a_trunk_on_a_border_is_in_both_parts_and_too_much_is_refused),
          CASE(a_density_image_decides_where_trunks_are), CASE(a_map_lights_the_west_of_a_ridge_and_greens_a_stand))
