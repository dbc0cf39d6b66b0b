// `vast new`: level worlds, their sea and detail, and rings.
#include "app/support/inputs.h"
#include "app/support/worlds.h"
#include "base/land_reader.h"
#include "viewer/land/spin_gravity.h"

#include <unistd.h>

#define RADIUS_M 500
#define LENGTH_M 1000
#define ROUND_M (2 * M_PI * RADIUS_M)

TEST(a_new_world_is_level_and_endless_and_takes_shapes_and_rules) {
    enter_scratch_folder();
    vast("new w");
    assert_near(height_of("w", 3e6, -7e6), 0, 0);
    vast_quietly("shape w --disc 3e6,-7e6,20 --raise 5");
    vast_quietly("scatter w --species oak --per-hectare 20");
    assert_near(height_of("w", 3e6, -7e6), 5, 1e-3);
    assert_near(height_of("w", 3e6 + 500, -7e6), 0, 0);
    assert_contains(vast("check w").err, "no faults");
}

TEST(a_used_folder_or_a_bad_number_is_refused_and_nothing_changes) {
    enter_scratch_folder();
    vast("new w --sea 3");
    write_file("notes/a.txt", "a", 1);
    uint64_t before = folder_hash("w"), notes = folder_hash("notes");
    vast_refuses(1, "is a world already", "new w");
    vast_refuses(1, "has files", "new notes");
    assert_true(folder_hash("w") == before && folder_hash("notes") == notes);
    const struct {
        int status;
        const char *options, *cause;
    } cases[] = {{2, "--ring 1km", "needs both"},
                 {2, "--length 1km", "needs both"},
                 {2, "--ring 0 --length 1km", "--ring"},
                 {2, "--ring 1km --length -5", "--length"},
                 {2, "--detail nan", "--detail"},
                 {2, "--sea deep", "--sea"},
                 {1, "--ring 1 --length 1km", "radius is from"},
                 {1, "--ring 1ly --length 1km", "radius is from"},
                 {1, "--ring 1km --length 1e10", "length is from"},
                 {1, "--detail 5", "detail is from"},
                 {1, "--detail -1", "detail is from"},
                 {1, "--sea 1e7", "sea must be"},
                 {1, "--ring 100 --length 100 --sea 100", "would fill"}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        vast_refuses(cases[i].status, cases[i].cause, "new a/b %s", cases[i].options);
        assert_int_not_equal(access("a", F_OK), 0);
    }
}

static double depth_at_zero(void) {
    vast_pack *pack;
    land_reader ground;
    vast_ground_sample sample;
    vast_quietly("bake w -o a.vast");
    assert_ok(vast_pack_open(NULL, "a.vast", &pack, NULL));
    assert_true(land_reader_open(&ground, pack, &(vast_error){0}));
    assert_ok(vast_loader_sample(ground.loader, &(vast_pos){0}, &sample, NULL));
    land_reader_close(&ground);
    vast_pack_close(pack);
    return sample.depth_m;
}

TEST(the_sea_and_the_detail_reach_the_pack_and_follow_world_json) {
    enter_scratch_folder();
    vast("new w --sea 10ft --detail 1");
    assert_near(depth_at_zero(), 3.048, 1e-6);
    double rough_m = height_of("w", 13, 17);
    assert_true(rough_m != 0 && fabs(rough_m) < 3);
    // A command that rewrites world.json keeps them.
    vast_quietly("scatter w --species oak --per-hectare 1");
    assert_near(height_of("w", 13, 17), rough_m, 0);
    edit_text("w/world.json", "\"seed\": 0", "\"seed\": 7");
    assert_true(height_of("w", 13, 17) != rough_m);
    edit_text("w/world.json", "\"share\": 1.0", "\"share\": 0");
    assert_near(height_of("w", 13, 17), 0, 0);
    edit_text("w/world.json", "\"sea_m\": 3.048", "\"sea_m\": 0.5");
    assert_near(depth_at_zero(), 0.5, 1e-6);
    edit_text("w/world.json", "\"sea_m\": 0.5,", "");
    assert_near(depth_at_zero(), 0, 0);
}

TEST(a_bad_surface_in_world_json_is_named) {
    enter_scratch_folder();
    vast("new good --ring 1km --length 2km --sea 1 --detail 1");
    const char *const cases[][3] = {{"\"ring\",", "\"flat\",", "one that is flat has none"},
                                    {"\"ring\",", "\"torus\",", "\"flat\" or \"ring\""},
                                    {"1000.0", "0", "radius is from"},
                                    {"\"length_m\"", "\"width_m\"", "no such key"},
                                    {"\"sea_m\": 1.0", "\"sea_m\": \"low\"", "must be a number"},
                                    {"\"share\": 1.0", "\"share\": 9", "detail is from"},
                                    {"\"version\": 1", "\"version\": 99", "this vast knows"}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        copy_folder("good", "w");
        edit_text("w/world.json", cases[i][0], cases[i][1]);
        vast_refuses(1, cases[i][2], "info w");
    }
}

static void start_ring(void) {
    enter_scratch_folder();
    vast_quietly(path_format("new w --ring %d --length %d", RADIUS_M, LENGTH_M).text);
}

enum { COLUMNS = 200, ROWS = 64, STEPS = 4000 };

static void add_unplaced(double (*sample)(double, double), const char *options) {
    write_raster(
        (sample_raster){.file = "a.tif", .type = GDT_Float32, .width = COLUMNS, .height = ROWS, .sample = sample});
    vast_quietly(path_format("import terrain a.tif w%s", options).text);
}

// Along a line that goes round once, and then some.
static double steepest_round(double y) {
    static double places[STEPS][2], heights[STEPS];
    const double step = 1.1 * ROUND_M / STEPS;
    for (int i = 0; i < STEPS; i++)
        places[i][0] = i * step - 150, places[i][1] = y;
    heights_of("w", places, STEPS, heights);
    double steepest = 0;
    for (int i = 1; i < STEPS; i++)
        steepest = fmax(steepest, fabs(heights[i] - heights[i - 1]) / step);
    return steepest;
}

static double waves(double column, double row) {
    return 40 + 20 * sin(3 * 2 * M_PI * (column + 0.5) / COLUMNS) + row / 8;
}

TEST(a_file_that_repeats_is_stretched_over_a_ring_and_keeps_its_heights_at_the_seam) {
    start_ring();
    add_unplaced(waves, "");
    assert_near(figure(vast("info w --json"), "ring.length_m"), LENGTH_M, 0);
    for (double x = -40; x < ROUND_M; x += x < 40 ? 3.7 : 377)
        assert_near(height_of("w", x, 250), waves(x / ROUND_M * COLUMNS - 0.5, 0.75 * ROWS - 0.5), 0.01);
    assert_contains(vast("check w").err, "no faults");
}

static double ramp(double column, double row) {
    return column / 2 + sin(row / 5);
}

TEST(the_ends_of_one_that_does_not_repeat_are_eased_together) {
    start_ring();
    add_unplaced(ramp, "");
    assert_true(steepest_round(500) < 0.2);
    assert_near(height_of("w", ROUND_M / 2, 500), ramp(COLUMNS / 2.0 - 0.5, ROWS / 2.0 - 0.5), 0.01);
}

TEST(the_ground_round_a_file_that_covers_only_some_is_filled_across_the_seam) {
    start_ring();
    add_unplaced(ramp, " --area 300,0,2300,1000");
    assert_near(height_of("w", 1305, 500), ramp(100, ROWS / 2.0 - 0.5), 0.01);
    assert_true(steepest_round(500) < 0.3);
}

static double bumps(double x, double y) {
    return 50 + 0.2 * sin(x / 2) * cos(y / 2);
}

TEST(an_inset_may_lie_across_the_seam) {
    for (int alone = 0; alone < 2; alone++) {
        start_ring();
        if (!alone)
            add_unplaced(waves, "");
        write_raster((sample_raster){.file = "fine.tif",
                                     .type = GDT_Float32,
                                     .width = 120,
                                     .height = 120,
                                     .place = {-30, 0.5, 0, 530, 0, -0.5},
                                     .sample = bumps});
        assert_contains(vast("import terrain fine.tif w").err, "it is an inset");
        for (double x = -25; x < 25; x += 7.3)
            assert_near(height_of("w", x < 0 ? x + ROUND_M : x, 501), bumps(x, 501), 0.01);
        assert_true(steepest_round(501) < 0.5);
        assert_contains(vast("check w").err, "no faults");
    }
}

TEST(a_file_with_a_place_on_earth_is_laid_in_the_middle_and_one_that_misses_is_refused) {
    start_ring();
    sample_raster r = {.file = "utm.tif",
                       .type = GDT_Float32,
                       .width = 50,
                       .height = 50,
                       .place = {577000, 10, 0, 5095000, 0, -10},
                       .crs = "EPSG:32632",
                       .sample = bumps};
    write_raster(r);
    vast_quietly("import terrain utm.tif w");
    assert_near(height_of("w", 577255, 5094755), 50, 0.3);
    assert_near(figure(vast("info w --json"), "map.x"), round(577250 - ROUND_M / 2), 0);
    uint64_t before = folder_hash("w");
    r.file = "north.tif", r.place[3] += 5000;
    write_raster(r);
    vast_refuses(1, "lies off the ring", "import terrain north.tif w");
    vast_refuses(1, "past the axis", "import terrain utm.tif w --unit 20m");
    assert_int_equal(folder_hash("w"), before);
    vast("import terrain north.tif w --area 0,-100,100,0 --coords land");
}

TEST(plants_on_a_ring_wrap_and_stand_on_its_floor) {
    start_ring();
    write_text("a.csv", "x,y,species\n-10,100,oak\n785.398163,200,oak\n6300,300,oak\n");
    vast_quietly("import plants a.csv w");
    vast_quietly("bake w -o a.vast");
    vast_pack *pack;
    land_reader ground;
    assert_ok(vast_pack_open(NULL, "a.vast", &pack, NULL));
    assert_true(land_reader_open(&ground, pack, &(vast_error){0}));
    const double places[][2] = {{-10, 100}, {785.398163, 200}, {6300, 300}};
    for (size_t i = 0; i < COUNT(places); i++) {
        // The ring's axis is the land's Z, and its zero is at the bottom.
        double angle = places[i][0] / RADIUS_M;
        vast_pos pos = moved((vast_pos){0}, RADIUS_M * sin(angle), -RADIUS_M * cos(angle), -places[i][1]);
        double cell_m = vast_pack_describe(pack)->layout->cell_m, x = places[i][0] - ROUND_M * floor(angle / 2 / M_PI);
        const vast_cell_key key = {VAST_GRID_PLANTS, 0, (int64_t)(x / cell_m), 0,
                                   (int64_t)floor(-places[i][1] / cell_m)};
        vast_land_cell *cell;
        vast_placement plant;
        vast_pos corner, flat = moved((vast_pos){0}, (double)key.x * cell_m, 0, (double)key.z * cell_m);
        vast_dquat turn;
        assert_ok(vast_loader_load(ground.loader, &key, &cell, NULL));
        assert_ok(vast_patch_get(cell->patch, 0, &plant));
        assert_ok(vast_surface_place(vast_land_surface(ground.land), &flat, &corner, &turn));
        assert_near(distance_between(rotated(turn, (vast_dvec3){plant.pos.x, plant.pos.y, plant.pos.z}),
                                     vast_pos_diff(&pos, &corner)),
                    0, 0.02);
        vast_land_discard(ground.land, cell);
    }
    land_reader_close(&ground);
    vast_pack_close(pack);
    write_text("off.csv", "x,y,species\n0,50000,oak\n");
    vast_refuses(1, "off the terrain", "import plants off.csv w");
}

TEST(the_viewers_gravity_on_a_ring_weakens_with_height_and_carries_a_jump_round) {
    const vast_surface ring = {sizeof ring, parse_pos("26000ly,5,0"), RADIUS_M};
    const double jump_m_s = 4, step_s = 0.001, angle = atan(jump_m_s / sqrt(VAST_STANDARD_GRAVITY * RADIUS_M));
    vast_gravity *gravity = NULL;
    vast_error error;
    vast_pos pos = moved(ring.origin, 2000, RADIUS_M / 4.0, -7);
    assert_true(spin_gravity_follow(&gravity, &(vast_surface){sizeof ring}, &pos, &error) && !gravity);
    assert_true(spin_gravity_follow(&gravity, &ring, &pos, &error));
    const vast_dvec3 pull = vast_gravity_at(gravity, &pos).acceleration;
    assert_near(distance_between(pull, (vast_dvec3){0, -0.75 * VAST_STANDARD_GRAVITY, 0}), 0, 1e-9);

    pos = moved(ring.origin, 900, 0, 0);
    for (vast_dvec3 velocity = {0, jump_m_s, 0}; vast_pos_diff(&pos, &ring.origin).y >= 0;) {
        assert_true(spin_gravity_follow(&gravity, &ring, &pos, &error));
        assert_ok(vast_gravity_fly(gravity, step_s, &pos, &velocity, NULL));
    }
    assert_near(vast_pos_diff(&pos, &ring.origin).x - 900, RADIUS_M * (2 * angle - sin(2 * angle)), 0.002);
    vast_gravity_destroy(gravity);
}

TEST(the_smallest_and_the_largest_rings_bake_with_and_without_terrain) {
    const char *const sizes[] = {"10 --length 10", "10 --length 100km", "5000km --length 300km", "1e9 --length 1e9"};
    enter_scratch_folder();
    write_text("a.asc", "ncols 2\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 4\n1 1\n1 1\n");
    for (size_t i = 0; i < COUNT(sizes); i++) {
        folder_remove("w");
        vast_quietly(path_format("new w --ring %s", sizes[i]).text);
        vast_quietly("scatter w --species oak --per-hectare 10");
        assert_near(height_of("w", 4, 4), 0, 0);
        vast_quietly("check w");
        if (i % 2)
            continue;
        vast_quietly("import terrain a.asc w");
        assert_near(height_of("w", 4, 4), 1, 1e-6);
    }
}

static uint64_t forest_hash(void) {
    vast_quietly("export w -o out/forest.csv --area 0,0,100,100 --scattered");
    return folder_hash("out");
}

TEST(a_first_shape_or_plant_far_off_leaves_the_forest_as_it_was) {
    const char *const steps[] = {"shape w --disc 1000,1000,5 --clear", "import plants far.csv w"};
    for (size_t i = 0; i < COUNT(steps); i++) {
        enter_scratch_folder();
        write_text("far.csv", "x,y,species\n1000,1000,oak\n");
        write_file("out/keep", "", 0);
        vast_quietly("new w");
        vast_quietly("scatter w --species oak --per-hectare 100");
        const uint64_t before = forest_hash();
        vast_quietly(steps[i]);
        assert_int_equal(forest_hash(), before);
    }
}

TEST(a_world_whose_places_are_all_gone_takes_terrain_in_degrees) {
    enter_scratch_folder();
    write_raster((sample_raster){.file = "degrees.tif",
                                 .type = GDT_Float32,
                                 .width = 20,
                                 .height = 20,
                                 .place = {-71.3, 0.001, 0, 44.3, 0, -0.001},
                                 .crs = "EPSG:4326",
                                 .sample = bumps});
    vast_quietly("new w");
    vast_quietly("shape w --disc 100,100,10 --level 5 --name pad");
    vast_refuses(1, "no CRS to project it to", "import terrain degrees.tif w");
    vast_quietly("remove w shape pad");
    vast_quietly("import terrain degrees.tif w");
    assert_true(height_of("w", -71.29, 44.29) > 10);
}

TEST(a_shape_with_two_places_or_past_the_axis_of_a_ring_is_refused) {
    enter_scratch_folder();
    vast_quietly("new w --ring 500 --length 400");
    vast_refuses(2, "--disc is given twice", "shape w --disc 0,9,5 --disc 50,9,5 --level 3");
    vast_refuses(1, "past the axis", "shape w --disc 100,100,10 --level 600");
    vast_refuses(1, "past the axis", "shape w --disc 100,100,10 --water 500");
}

RUN_TESTS(CASE(a_first_shape_or_plant_far_off_leaves_the_forest_as_it_was),
          CASE(a_world_whose_places_are_all_gone_takes_terrain_in_degrees),
          CASE(a_shape_with_two_places_or_past_the_axis_of_a_ring_is_refused),
          CASE(a_new_world_is_level_and_endless_and_takes_shapes_and_rules),
          CASE(a_used_folder_or_a_bad_number_is_refused_and_nothing_changes),
          CASE(the_sea_and_the_detail_reach_the_pack_and_follow_world_json), CASE(a_bad_surface_in_world_json_is_named),
          CASE(a_file_that_repeats_is_stretched_over_a_ring_and_keeps_its_heights_at_the_seam),
          CASE(the_ends_of_one_that_does_not_repeat_are_eased_together),
          CASE(the_ground_round_a_file_that_covers_only_some_is_filled_across_the_seam),
          CASE(an_inset_may_lie_across_the_seam),
          CASE(a_file_with_a_place_on_earth_is_laid_in_the_middle_and_one_that_misses_is_refused),
          CASE(plants_on_a_ring_wrap_and_stand_on_its_floor),
          CASE(the_viewers_gravity_on_a_ring_weakens_with_height_and_carries_a_jump_round),
          CASE(the_smallest_and_the_largest_rings_bake_with_and_without_terrain))
