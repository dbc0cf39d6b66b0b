// Files that are finer than the world: they keep their own heights, and cost only their own area.
#include "app/support/inputs.h"
#include "app/support/worlds.h"
#include "base/land_reader.h"
#include "world/bake/terrain_tiles.h"
#include "world/terrain/stack.h"

#include <sys/stat.h>

static double hills(double x, double y) {
    return 200 + 30 * sin(x / 310) * cos(y / 270);
}

// As a survey under the trees might be: lower than the coarse ground, and with more in it.
static double survey(double x, double y) {
    return hills(x, y) - 12 + 0.5 * sin(x / 4) * cos(y / 5);
}
// Its steepest slope.
#define SURVEY_SLOPE 0.28

static double holed_survey(double x, double y) {
    return hypot(x - 1050, y - 1050) < 20 || (x > 1080 && y > 1070) ? NAN : survey(x, y);
}

static sample_raster square(const char *file, double west, double south, double step, int side,
                            double (*sample)(double, double)) {
    return (sample_raster){.file = file,
                           .type = GDT_Float32,
                           .width = side,
                           .height = side,
                           .place = {west, step, 0, south + side * step, 0, -step},
                           .sample = sample};
}

static void add(const char *name, sample_raster r) {
    write_raster(r);
    vast_quietly(path_format("import terrain %s %s", r.file, name).text);
}

// Its samples are at multiples of 32 m, up to 2,048.
static sample_raster coarse(void) {
    return square("coarse.tif", -16, -16, 32, 65, hills);
}

static void start(void) {
    enter_scratch_folder();
    add("w", coarse());
}

static double size_of(const char *name) {
    struct stat status;
    vast_quietly(path_format("bake %s -o sized.vast --full", name).text);
    assert_int_equal(stat("sized.vast", &status), 0);
    return (double)status.st_size;
}

enum { PLACES = 2000 };

// At samples of the file, chosen at random.
static void assert_holds(const char *name, sample_raster r, double tolerance_m) {
    static double places[PLACES][2], heights[PLACES];
    for (size_t i = 0; i < PLACES; i++)
        GDALApplyGeoTransform(r.place, floor(random_between(1, r.width - 1)) + 0.5,
                              floor(random_between(1, r.height - 1)) + 0.5, &places[i][0], &places[i][1]);
    heights_of(name, places, PLACES, heights);
    for (size_t i = 0; i < PLACES; i++)
        if (!isnan(r.sample(places[i][0], places[i][1])))
            assert_near(heights[i], (float)r.sample(places[i][0], places[i][1]), tolerance_m);
}

// Along lines through a point, from 400 m on one side to 400 m on the other.
static double steepest_through(const char *name, double x, double y) {
    enum { LINES = 24, STEPS = 3200 };
    static double places[LINES * STEPS][2], heights[LINES * STEPS];
    for (int i = 0; i < LINES * STEPS; i++) {
        double angle = M_PI * floor((double)i / STEPS) / LINES, along = 0.25 * (i % STEPS) - 400;
        places[i][0] = x + along * cos(angle), places[i][1] = y + along * sin(angle);
    }
    heights_of(name, places, COUNT(heights), heights);
    double steepest = 0;
    for (int i = 0; i < LINES * STEPS; i++)
        steepest = fmax(steepest, i % STEPS ? fabs(heights[i] - heights[i - 1]) / 0.25 : 0);
    return steepest;
}

// On a grid over the coarse file, and past it.
enum { GRID_SIDE = 64, GRID_PLACES = GRID_SIDE * GRID_SIDE };
static double grid_places[GRID_PLACES][2];

static void grid_heights(const char *name, double *heights) {
    for (int i = 0; i < GRID_PLACES; i++)
        grid_places[i][0] = 37.3 * (i % GRID_SIDE) - 150, grid_places[i][1] = 37.3 * floor((double)i / GRID_SIDE) - 150;
    heights_of(name, grid_places, GRID_PLACES, heights);
}

// Wherever a tile has a point of its parent's, or of its neighbour's, it has the same height.
static size_t assert_one_surface(const char *name) {
    vast_pack *pack;
    vast_land_source source = {.struct_size = sizeof source};
    terrain_tiles tiles;
    vast_quietly(path_format("bake %s -o one.vast", name).text);
    assert_ok(vast_pack_open(NULL, "one.vast", &pack, NULL));
    assert_ok(vast_pack_source(pack, &source));
    const vast_pack_info *info = vast_pack_describe(pack);
    assert_true(
        terrain_tiles_list(&tiles, info->layout, info->ground->insets, info->ground->inset_count, &(vast_error){0}));
    for (size_t i = 0; i < tiles.count; i++) {
        const vast_cell_key key = terrain_tiles_at(&tiles, i),
                            up = {key.grid, key.level + 1, key.x >> 1, 0, key.z >> 1},
                            east = {key.grid, key.level, key.x + 1, 0, key.z};
        float own[VAST_TILE_SIDE][VAST_TILE_SIDE], other[VAST_TILE_SIDE][VAST_TILE_SIDE];
        assert_ok(source.heights(source.user, &key, &own[0][0], NULL));
        if (up.level != tiles.levels) {
            assert_ok(source.heights(source.user, &up, &other[0][0], NULL));
            for (int row = 0; row <= 16; row++)
                for (int column = 0; column <= 16; column++)
                    assert_near(own[2 * row + 1][2 * column + 1],
                                other[16 * (key.z & 1) + row + 1][16 * (key.x & 1) + column + 1], 0);
        }
        if (!terrain_tiles_have(&tiles, &east))
            continue;
        assert_ok(source.heights(source.user, &east, &other[0][0], NULL));
        for (int row = 0; row < VAST_TILE_SIDE; row++)
            assert_memory_equal(&own[row][VAST_TILE_QUADS], other[row], 3 * sizeof(float));
    }
    free(tiles.fine.items);
    vast_pack_close(pack);
    return tiles.fine.count;
}

TEST(an_inset_has_its_own_heights_and_changes_none_far_off) {
    static double before[GRID_PLACES], after[GRID_PLACES];
    start();
    double bytes = size_of("w");
    grid_heights("w", before);
    const sample_raster fine = square("fine.tif", 999.5, 999.5, 1, 100, survey);
    add("w", fine);
    assert_holds("w", fine, 0);
    grid_heights("w", after);
    size_t changed = 0;
    for (size_t i = 0; i < GRID_PLACES; i++) {
        changed += after[i] != before[i];
        if (fmax(fabs(grid_places[i][0] - 1050), fabs(grid_places[i][1] - 1050)) > 50 + 9 * 32)
            assert_near(after[i], before[i], 0);
    }
    assert_true(changed > 50);
    assert_true(assert_one_surface("w") > 25);
    assert_true(size_of("w") - bytes < 200e3);
}

TEST(there_is_no_cliff_at_an_insets_rim_or_round_its_voids) {
    const sample_raster files[] = {
        square("fine.tif", 1000, 1000, 1, 100, survey), square("fine.tif", 1000, 1000, 1, 100, holed_survey),
        square("fine.tif", 1047.2, 1047.3, 0.25, 24, survey), square("fine.tif", 903, 911, 3, 90, survey)};
    for (size_t i = 0; i < COUNT(files); i++) {
        start();
        add("w", files[i]);
        assert_holds("w", files[i], 0.05);
        // Unblended, the rim would rise by 12 m in one sample.
        assert_true(steepest_through("w", 1050, 1050) < SURVEY_SLOPE + 0.15);
        assert_one_surface("w");
    }
}

TEST(a_turned_file_is_an_inset_too) {
    start();
    sample_raster turned = square("turned.tif", 0, 0, 1, 120, survey);
    memcpy(turned.place, (double[]){960, cos(0.6), sin(0.6), 1060, sin(0.6), -cos(0.6)}, sizeof turned.place);
    add("w", turned);
    assert_holds("w", turned, 0.02);
    assert_true(steepest_through("w", 1040, 1040) < SURVEY_SLOPE + 0.15);
    assert_one_surface("w");
}

TEST(a_long_strip_at_an_angle_costs_little_more_than_its_own_area) {
    start();
    sample_raster strip = square("strip.tif", 0, 0, 2, 40, survey);
    strip.width = 640;
    memcpy(strip.place, (double[]){560, M_SQRT2, M_SQRT2, 620, M_SQRT2, -M_SQRT2}, sizeof strip.place);
    add("w", strip);
    assert_holds("w", strip, 0.03);
    assert_true(steepest_through("w", 1040, 1040) < SURVEY_SLOPE + 0.15);
    // The box round it has 900 tiles of its finest level.
    assert_true(assert_one_surface("w") < 600);
}

static double hills_in_degrees(double lon, double lat) {
    return hills((lon - 10) * 77400, (lat - 46) * 111150);
}

static double survey_in_degrees(double lon, double lat) {
    return survey((lon - 10) * 77400, (lat - 46) * 111150);
}

TEST(a_file_that_must_be_projected_is_an_inset_too) {
    enter_scratch_folder();
    sample_raster wide = square("wide.tif", 10, 46, 0.001, 30, hills_in_degrees),
                  fine = square("fine.tif", 10.013, 46.012, 0.00001, 110, survey_in_degrees);
    wide.crs = fine.crs = "EPSG:4326";
    add("w", wide);
    add("w", fine);
    assert_holds("w", fine, 0.02);
    assert_one_surface("w");
}

TEST(fine_tiles_that_abut_are_as_one_file) {
    static double places[PLACES][2], whole[PLACES], tiled[PLACES];
    start();
    copy_folder("w", "tiled");
    add("w", square("all.tif", 1000.3, 1000.1, 1.5, 120, survey));
    for (int i = 0; i < 4; i++)
        add("tiled",
            square(path_format("%d.tif", i).text, i % 2 ? 1090.3 : 1000.3, i / 2 ? 1090.1 : 1000.1, 1.5, 60, survey));
    for (size_t i = 0; i < PLACES; i++)
        places[i][0] = random_between(950, 1230),
        places[i][1] = i % 2 ? random_between(1088, 1092) : random_between(950, 1230);
    heights_of("w", places, PLACES, whole);
    heights_of("tiled", places, PLACES, tiled);
    for (size_t i = 0; i < PLACES; i++)
        assert_near(tiled[i], whole[i], 1e-3);
    assert_int_equal(assert_one_surface("tiled"), assert_one_surface("w"));
}

static double higher_survey(double x, double y) {
    return survey(x, y) + 3;
}

static double between(double x, double y) {
    return hills(x, y) - 5;
}

TEST(the_finer_file_lies_on_top_in_every_order_and_the_pack_stays_small) {
    const sample_raster files[] = {coarse(), square("middle.tif", 802, 802, 4, 120, between),
                                   square("fine.tif", 1000, 1000, 1, 100, survey)};
    const int orders[][3] = {{0, 1, 2}, {0, 2, 1}, {1, 0, 2}, {1, 2, 0}, {2, 0, 1}, {2, 1, 0}};
    static double first[GRID_PLACES], heights[GRID_PLACES];
    enter_scratch_folder();
    for (size_t i = 0; i < COUNT(orders); i++) {
        folder_remove("w");
        for (int j = 0; j < 3; j++)
            add("w", files[orders[i][j]]);
        assert_holds("w", files[2], 1e-3);
        assert_near(height_of("w", 852, 852), between(852, 852), 0.1);
        assert_near(height_of("w", 128, 1888), (float)hills(128, 1888), 0);
        assert_true(size_of("w") < 1e6);
        grid_heights("w", i ? heights : first);
        for (size_t j = 0; i && j < GRID_PLACES; j++)
            assert_near(heights[j], first[j], 0.1);
    }
}

TEST(of_two_that_are_as_fine_the_later_lies_on_top) {
    start();
    // The first must be resampled, and so is baked more finely than the second would be by itself.
    const sample_raster first = square("first.tif", 1000.2, 1000.2, 1, 100, survey),
                        second = square("second.tif", 1029.5, 1029.5, 1, 40, higher_survey);
    add("w", first);
    add("w", second);
    assert_holds("w", second, 1e-3);
    add("w", first);
    assert_holds("w", first, 0.02);
}

TEST(a_file_that_is_only_slightly_finer_is_no_inset_unless_asked) {
    start();
    write_raster(square("near.tif", 1000, 1000, 25, 20, survey));
    assert_contains(vast("import terrain near.tif w").err, "is baked at 32 m like the rest");
    assert_int_equal(assert_one_surface("w"), 0);
    assert_contains(vast("import terrain near.tif w --spacing 10").err, "baked at 8 m where it lies");
    assert_true(assert_one_surface("w") > 0);
}

TEST(the_tiles_of_a_world_that_is_baked_coarsely_by_choice_are_no_insets) {
    enter_scratch_folder();
    write_raster(coarse());
    vast_quietly("import terrain coarse.tif w --spacing 100");
    add("w", square("east.tif", 2064, -16, 32, 65, hills));
    assert_int_equal(assert_one_surface("w"), 0);
}

TEST(an_inset_may_stick_out_of_the_terrain_or_lie_beside_it) {
    for (int i = 0; i < 2; i++) {
        start();
        const sample_raster fine = square("fine.tif", i ? -300 : 2000, 1000, 1, 100, survey);
        add("w", fine);
        assert_holds("w", fine, 1e-3);
        assert_true(steepest_through("w", fine.place[0] + 50, 1050) < SURVEY_SLOPE + 0.3);
        assert_one_surface("w");
        vast("check w");
    }
}

static bool remove_file(size_t index) {
    world w;
    vast_error error;
    bool ok = world_open(&w, "w", false, &error) && terrain_remove(&w, index, &error) && world_commit(&w, &error);
    world_close(&w);
    return ok;
}

TEST(removing_an_inset_gives_back_the_world_and_removing_the_rest_leaves_the_inset) {
    start();
    uint64_t before = folder_hash("w");
    const sample_raster fine = square("fine.tif", 1000.2, 1000.2, 1, 100, survey);
    add("w", fine);
    assert_true(remove_file(1));
    assert_int_equal(folder_hash("w"), before);
    add("w", fine);
    assert_true(remove_file(0));
    assert_holds("w", fine, 1e-6);
    assert_near(figure(vast("info w --json"), "terrain.spacing_m"), 1, 0);
    assert_true(remove_file(0));
    assert_near(height_of("w", 1050, 1050), 0, 0);
}

static double rough_survey(double x, double y) {
    return hills(x, y) + 1.5 * sin(x / 2) * cos(y / 2);
}

// A sum of the ids in the cell that the fine file lies in, and in `count` how many they are.
static uint64_t grown(const char *file, size_t *count) {
    vast_pack *pack;
    land_reader ground;
    vast_land_cell *cell;
    vast_placement plant;
    uint64_t sum = 0;
    assert_ok(vast_pack_open(NULL, file, &pack, NULL));
    assert_true(land_reader_open(&ground, pack, &(vast_error){0}));
    assert_ok(vast_loader_load(ground.loader, &(vast_cell_key){VAST_GRID_PLANTS, .z = -1}, &cell, NULL));
    for (*count = 0; vast_patch_get(cell->patch, *count, &plant) == VAST_OK; ++*count)
        sum += plant.id;
    vast_land_discard(ground.land, cell);
    land_reader_close(&ground);
    vast_pack_close(pack);
    return sum;
}

// Release 1.0 baked such a file at the world's spacing, and a rule's slopes would differ on finer ground.
TEST(a_folder_of_version_1_keeps_its_ground_and_its_plants_until_the_file_is_imported_again) {
    enter_scratch_folder();
    const sample_raster fine = square("w/terrain/fine.tif", 40, 40, 1, 180, rough_survey);
    const char *text = "{\"version\": 1, \"id\": \"00000000000000aa\", \"surface\": \"flat\", \"cell_m\": 256,"
                       " \"map\": {\"x\": 0, \"y\": 0}, \"terrain\": {\"spacing_m\": 32, \"files\": ["
                       "{\"file\": \"coarse.tif\", \"min_m\": 170, \"max_m\": 230, \"voids\": 0},"
                       "{\"file\": \"fine.tif\", \"min_m\": 190, \"max_m\": 230, \"voids\": 0}]},"
                       " \"species\": [{\"key\": \"00000000000000ab\", \"name\": \"oak\"}],"
                       " \"rules\": [{\"key\": \"00000000000000ac\", \"version\": 1, \"species\": \"00000000000000ab\","
                       " \"per_hectare\": 100, \"max_slope_deg\": 5}]}";
    write_file("w/world.json", text, strlen(text));
    assert_true(folder_create("w/terrain", &(vast_error){0}));
    write_raster(square("w/terrain/coarse.tif", -16, -16, 32, 65, hills));
    write_raster(fine);
    size_t count;
    // These are from a pack that was baked with no knowledge of insets.
    const uint64_t old_sum = 0xb478caeda0ee0d83;
    const size_t old_count = 348;
    vast_quietly("bake w -o a.vast");
    assert_near(height_of("w", 100.5, 120.5), 208.2479, 1e-4);
    assert_int_equal(grown("a.vast", &count), old_sum);
    assert_int_equal(count, old_count);
    assert_int_equal(assert_one_surface("w"), 0);

    // Nor do other changes bring it about, even another inset.
    add("w", square("far.tif", 1500, 1500, 1, 50, survey));
    vast_quietly("bake w -o a.vast");
    assert_int_equal(grown("a.vast", &count), old_sum);

    add("w", square("fine.tif", 40, 40, 1, 180, rough_survey));
    assert_holds("w", fine, 1e-3);
    vast_quietly("bake w -o a.vast");
    assert_int_not_equal(grown("a.vast", &count), old_sum);
}

static double column_and_row(double x, double y) {
    return x + 10 * y;
}

TEST(an_area_gives_the_outer_edges_of_a_file_that_has_no_place) {
    enter_scratch_folder();
    sample_raster bare = {.file = "bare.tif", .type = GDT_Float32, .width = 10, .height = 10, .sample = column_and_row};
    write_raster(bare);
    vast("import terrain bare.tif w --area 100,200,200,300");
    assert_near(height_of("w", 105, 295), 0, 0);
    assert_near(height_of("w", 195, 205), 99, 0);
    vast("import terrain bare.tif stretched --area 0,0,100,400");
    assert_near(height_of("stretched", 45, 220), 44, 1e-3);

    vast("import terrain bare.tif degrees --area 10,46,10.01,46.01 --crs EPSG:4326");
    assert_near(height_of("degrees", 10.0045, 46.0055), 44, 0.01);
    // A later one is in the coordinates of the first.
    bare.file = "patch.tif";
    write_raster(bare);
    vast("import terrain patch.tif degrees --area 10.002,46.002,10.003,46.003");
    assert_near(height_of("degrees", 10.00245, 46.00255), 44, 0.01);

    uint64_t before = folder_hash("w");
    write_raster(coarse());
    vast_refuses(1, "says where it lies", "import terrain coarse.tif w --area 0,0,1,1");
    vast_refuses(2, "only one", "import terrain bare.tif w --area 0,0,10,10 --origin 0,0");
    vast_refuses(2, "west must be less", "import terrain bare.tif w --area 10,0,0,10");
    vast_refuses(1, "lie together", "import terrain patch.tif w --area 1e9,0,2e9,10");
    assert_int_equal(folder_hash("w"), before);
}

TEST(an_inset_past_the_limits_is_refused_and_changes_nothing) {
    start();
    uint64_t before = folder_hash("w");
    write_raster(square("fine.tif", 0, 0, 20, 100, survey));
    vast_refuses(1, "wider --spacing", "import terrain fine.tif w --spacing 1cm");
    assert_int_equal(folder_hash("w"), before);
    edit_text("w/world.json", "\"voids\"", "\"inset_m\": -1, \"voids\"");
    vast_refuses(1, "cannot be negative", "info w");
}

RUN_TESTS(CASE(an_inset_has_its_own_heights_and_changes_none_far_off),
          CASE(there_is_no_cliff_at_an_insets_rim_or_round_its_voids), CASE(a_turned_file_is_an_inset_too),
          CASE(a_long_strip_at_an_angle_costs_little_more_than_its_own_area),
          CASE(a_file_that_must_be_projected_is_an_inset_too), CASE(fine_tiles_that_abut_are_as_one_file),
          CASE(the_finer_file_lies_on_top_in_every_order_and_the_pack_stays_small),
          CASE(of_two_that_are_as_fine_the_later_lies_on_top),
          CASE(a_file_that_is_only_slightly_finer_is_no_inset_unless_asked),
          CASE(the_tiles_of_a_world_that_is_baked_coarsely_by_choice_are_no_insets),
          CASE(an_inset_may_stick_out_of_the_terrain_or_lie_beside_it),
          CASE(removing_an_inset_gives_back_the_world_and_removing_the_rest_leaves_the_inset),
          CASE(a_folder_of_version_1_keeps_its_ground_and_its_plants_until_the_file_is_imported_again),
          CASE(an_area_gives_the_outer_edges_of_a_file_that_has_no_place),
          CASE(an_inset_past_the_limits_is_refused_and_changes_nothing))
