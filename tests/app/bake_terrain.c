// A change to the terrain redoes its own area, and gives what a bake from nothing gives.
#include "app/support/inputs.h"
#include "app/support/worlds.h"
#include "world/bake/bake.h"
#include "world/terrain/stack.h"

// The world is 5 by 4 blocks.
enum { COLUMNS = 1100, ROWS = 900, STEP_M = 10, BLOCK_SAMPLES = 256 * 256, BALLAST_BYTES = 9 << 20 };

static double lift_m, hole[3];

static double ground(double x, double y) {
    return hypot(x - hole[0], y - hole[1]) < hole[2] ? NAN : lift_m + 40 * sin(x / 700) * cos(y / 900) + sin(x / 9);
}

static sample_raster file_at(const char *name, double west, double south, double step, int columns, int rows) {
    return (sample_raster){.file = name,
                           .type = GDT_Float32,
                           .width = columns,
                           .height = rows,
                           .place = {west, step, 0, south + rows * step, 0, -step},
                           .sample = ground};
}

static void add(sample_raster r) {
    lift_m += 1;
    write_raster(r);
    vast_quietly(path_format("import terrain %s w", r.file).text);
}

static void remove_file(size_t index) {
    world w;
    vast_error error;
    assert_true(world_open(&w, "w", false, &error) && terrain_remove(&w, index, &error) && world_commit(&w, &error));
    world_close(&w);
}

static bake_report bake_to(const char *file, bool full) {
    world w;
    bake_report report;
    vast_error error;
    if (!world_open(&w, "w", false, &error) ||
        !bake(&w, file, &(bake_options){.full = full, .quiet = true}, &report, &error))
        fail_msg("%s", error.message);
    world_close(&w);
    return report;
}

static bake_report bake_again(void) {
    bake_report report = bake_to("a.vast", false), full = bake_to("full.vast", true);
    assert_int_equal(report.tiles.baked + report.tiles.kept, full.tiles.baked);
    assert_true(report.patched ? pack_hash("a.vast") == pack_hash("full.vast") : files_match("a.vast", "full.vast"));
    return report;
}

static void start(sample_raster base) {
    enter_scratch_folder();
    add(base);
    hole[2] = 0;
    bake_to("a.vast", false);
}

static sample_raster whole(void) {
    return file_at("base.tif", 0, 0, STEP_M, COLUMNS, ROWS);
}

static void assert_local(size_t most_tiles, uint64_t most_blocks) {
    bake_report report = bake_again();
    assert_in_range(report.tiles.baked, 1, most_tiles);
    assert_true(report.tiles.kept > 1500);
    assert_in_range(report.resampled, 1, most_blocks * BLOCK_SAMPLES);
}

TEST(adding_replacing_and_removing_a_file_each_redo_its_own_area) {
    for (int patched = 0; patched < 2; patched++) {
        start(whole());
        if (patched) {
            write_noise("w/cells/ballast/noise", BALLAST_BYTES);
            bake_to("a.vast", false);
        }
        add(file_at("patch.tif", 4003, 5003, 11, 30, 30));
        assert_local(40, 1);
        add(file_at("patch.tif", 4103, 5053, 12, 30, 30));
        assert_local(40, 1);
        add(file_at("inset.tif", 6000, 3000, 1, 80, 80));
        assert_local(100, 5);
        add(file_at("inset.tif", 6020, 3020, 2, 30, 30));
        assert_local(100, 5);
        remove_file(1);
        assert_local(40, 1);
        remove_file(1);
        outcome said = vast("bake w -o a.vast --json");
        assert_in_range((uint64_t)figure(said, "tiles.baked"), 1, 20);
        assert_near(figure(said, "resampled"), BLOCK_SAMPLES, 0);
        assert_int_equal(json_is_true(json_object_get(said.json, "patched")), patched);
        assert_contains(said.err, "terrain tiles");
        bake_to("full.vast", true);
        assert_int_equal(pack_hash("a.vast"), pack_hash("full.vast"));
        // No tile of the inset is left behind.
        vast_pack *pack;
        vast_land_source source = {.struct_size = sizeof source};
        float heights[VAST_TILE_SAMPLES];
        assert_ok(vast_pack_open(NULL, "a.vast", &pack, NULL));
        assert_ok(vast_pack_source(pack, &source));
        const vast_cell_key under = {VAST_GRID_TERRAIN, (uint32_t)-1, 6050 / 160, 0, (9000 - 3050) / 160};
        assert_int_not_equal(source.heights(source.user, &under, heights, NULL), VAST_OK);
        vast_pack_close(pack);
    }
}

TEST(one_more_tile_of_a_fine_survey_does_not_redo_the_others) {
    start(whole());
    for (int i = 0; i < 8; i++)
        add(file_at(path_format("%d.tif", i).text, 1000 + 500 * i, 4000, 2, 250, 250));
    bake_report eight = bake_again();
    add(file_at("8.tif", 5000, 4000, 2, 250, 250));
    bake_report ninth = bake_again();
    assert_true(ninth.tiles.baked < eight.tiles.baked / 5 && ninth.resampled < eight.resampled / 2);
}

TEST(a_change_at_the_edge_redoes_the_ground_beyond_it_and_wider_bounds_redo_everything) {
    start(whole());
    add(file_at("edge.tif", 0, 4000, STEP_M, 20, 20));
    bake_report report = bake_again();
    assert_true(report.tiles.kept > 800 && report.resampled < (uint64_t)COLUMNS * ROWS);
    add(file_at("beside.tif", -200, 4000, STEP_M, 20, 20));
    assert_int_equal(bake_again().tiles.kept, 0);
}

TEST(a_change_beside_a_void_fills_it_again_and_one_far_from_it_does_not) {
    memcpy(hole, (double[]){1000, 8000, 300}, sizeof hole);
    start(whole());
    add(file_at("far.tif", 9000, 2000, STEP_M, 20, 20));
    assert_local(40, 1);
    add(file_at("near.tif", 1200, 7900, STEP_M, 20, 20));
    bake_report report = bake_again();
    assert_int_equal(report.resampled, COLUMNS * ROWS);
    assert_true(report.tiles.kept > 800);
}

// Near one of a few places, so that files overlap, and some at the edge.
static sample_raster random_file(const char *name, double width_m, double length_m) {
    const double steps[] = {STEP_M, 11, 9, 5, 2.5, 2, 1}, places[][2] = {{0.47, 0.43}, {0.01, 0.5}, {0.7, 0.72}},
                 *place = places[random_bits() % COUNT(places)], step = steps[random_bits() % COUNT(steps)];
    sample_raster r = file_at(name, place[0] * width_m + STEP_M * floor(random_between(0, 25)),
                              place[1] * length_m + STEP_M * floor(random_between(0, 25)), step,
                              (int)random_between(20, 90), (int)random_between(20, 90));
    if (random_bits() % 4 == 0)
        r.place[2] = r.place[4] = 0.2 * step;
    memcpy(hole, (double[]){r.place[0] + 10 * step, r.place[3] - 10 * step, random_bits() % 3 ? 0 : 6 * step},
           sizeof hole);
    return r;
}

static void change_at_random(int count, double width_m, double length_m) {
    size_t local = 0;
    for (int i = 0; i < count; i++) {
        world w;
        assert_true(world_open(&w, "w", false, &(vast_error){0}));
        size_t files = w.rasters.count;
        world_close(&w);
        // A name that comes again replaces its file, or raises it.
        if (files > 2 && random_bits() % 3 == 0)
            remove_file(1 + random_bits() % (files - 1));
        else
            add(random_file(path_format("%d.tif", (int)(random_bits() % 5)).text, width_m, length_m));
        if (i % 5 != 3)
            local += bake_again().tiles.kept > 0;
    }
    assert_true(local > (size_t)count / 4);
}

TEST(random_changes_give_a_full_bakes_result) {
    start(whole());
    change_at_random(18, COLUMNS * STEP_M, ROWS * STEP_M);
}

TEST(changes_give_a_full_bakes_result_in_a_resampled_world_with_wide_voids) {
    sample_raster turned = file_at("base.tif", 0, 0, 30, 330, 270);
    turned.place[2] = turned.place[4] = 4;
    memcpy(hole, (double[]){9000, 3000, 3300}, sizeof hole);
    start(turned);
    change_at_random(8, 9900, 8100);
}

TEST(changes_give_a_full_bakes_result_on_a_ring) {
    enter_scratch_folder();
    hole[2] = 0;
    vast_quietly("new w --ring 1500 --length 1500");
    add(file_at("base.tif", 0, 0, 20, 472, 75));
    bake_to("a.vast", false);
    change_at_random(10, 0, 1000);
}

TEST(terrain_of_version_1_is_resampled_whole_and_still_keeps_its_tiles_round_an_inset) {
    start(whole());
    edit_text("w/world.json", "\"resampling\": 2,\n    \"spacing_m\"", "\"spacing_m\"");
    assert_int_equal(bake_again().tiles.kept, 0);
    add(file_at("inset.tif", 6000, 3000, 1, 80, 80));
    assert_local(100, 25);
    add(file_at("patch.tif", 4003, 5003, 11, 30, 30));
    assert_int_equal(bake_again().tiles.kept, 0);
}

static double rippled(double x, double y) {
    return x / 10 + y / 20 + sin(x) + sin(y);
}

// A filter that was cut short at a block's edge would let the ripples through.
TEST(blocks_leave_no_seam_where_a_file_is_baked_more_coarsely_than_it_is) {
    enum { PLACES = 300 };
    enter_scratch_folder();
    sample_raster fine = file_at("fine.tif", 0, 0, 2, 1600, 100);
    fine.sample = rippled;
    write_raster(fine);
    vast_quietly("import terrain fine.tif w --spacing 10");
    double places[PLACES][2], heights[PLACES];
    for (int i = 0; i < PLACES; i++)
        places[i][0] = 101 + 10 * i, places[i][1] = 99;
    heights_of("w", places, PLACES, heights);
    for (int i = 0; i < PLACES; i++)
        assert_near(heights[i], places[i][0] / 10 + places[i][1] / 20, 0.05);
}

RUN_TESTS(CASE(blocks_leave_no_seam_where_a_file_is_baked_more_coarsely_than_it_is),
          CASE(adding_replacing_and_removing_a_file_each_redo_its_own_area),
          CASE(one_more_tile_of_a_fine_survey_does_not_redo_the_others),
          CASE(a_change_at_the_edge_redoes_the_ground_beyond_it_and_wider_bounds_redo_everything),
          CASE(a_change_beside_a_void_fills_it_again_and_one_far_from_it_does_not),
          CASE(random_changes_give_a_full_bakes_result),
          CASE(changes_give_a_full_bakes_result_in_a_resampled_world_with_wide_voids),
          CASE(changes_give_a_full_bakes_result_on_a_ring),
          CASE(terrain_of_version_1_is_resampled_whole_and_still_keeps_its_tiles_round_an_inset))
