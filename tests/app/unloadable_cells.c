// Cells whose plants would span more height than a cell can: no command makes one, and `vast check` finds each.
#include "app/support/inputs.h"
#include "app/support/worlds.h"
#include "world/pack_check/steep_cells.h"

#include <sys/inotify.h>
#include <unistd.h>

#define NEVER "could never load"

// A square of level ground, but for the samples from one column to another in its middle row.
static void write_ground(const char *file, double west, int side, double spacing, double level, int from, int to,
                         double odd) {
    FILE *out = fopen(file, "w");
    fprintf(out, "ncols %d\nnrows %d\nxllcenter %g\nyllcenter 0\ncellsize %g\n", side, side, west, spacing);
    for (int i = 0; i < side * side; i++)
        fprintf(out, "%g\n", i / side == side / 2 && i % side >= from && i % side < to ? odd : level);
    assert_int_equal(fclose(out), 0);
}

static void refused(const char *cause, const char *command) {
    uint64_t before = folder_hash("w");
    vast_refuses(1, cause, "%s", command);
    assert_int_equal(folder_hash("w"), before);
}

TEST(a_rule_and_a_pit_are_refused_whichever_comes_second) {
    enter_scratch_folder();
    write_ground("pit.asc", 0, 200, 5, 100, 100, 110, -3000);
    vast_quietly("import terrain pit.asc w");
    refused(NEVER, "scatter w --species oak --per-hectare 400");
    vast_quietly("scatter w --species oak --per-hectare 400 --altitude 0,1000");
    vast_quietly("check w");
    folder_remove("w");
    write_ground("flat.asc", 0, 200, 5, 100, 0, 0, 0);
    vast_quietly("import terrain flat.asc w");
    vast_quietly("scatter w --species oak --per-hectare 400");
    refused("--nodata", "import terrain pit.asc w");
    vast_quietly("import terrain pit.asc w --nodata -3000");
    vast_quietly("check w");
}

TEST(two_level_tiles_that_make_a_cliff_are_refused) {
    enter_scratch_folder();
    write_ground("low.asc", 0, 40, 10, 100, 0, 0, 0);
    write_ground("high.asc", 400, 40, 10, 2500, 0, 0, 0);
    write_ground("far.asc", 3000, 40, 10, 2500, 0, 0, 0);
    vast_quietly("import terrain low.asc w");
    vast_quietly("scatter w --species oak --per-hectare 100");
    refused(NEVER, "import terrain high.asc w");
    vast_quietly("import terrain far.asc w");
    vast_quietly("check w");
}

TEST(plants_far_above_the_ground_are_refused_whatever_completes_the_fault) {
    enter_scratch_folder();
    write_ground("low.asc", 0, 40, 10, 100, 0, 0, 0);
    write_ground("high.asc", 0, 40, 10, 2400, 0, 0, 0);
    write_text("aloft.csv", "x,y,elevation,species\n50,50,2400,oak\n");
    write_text("grounded.csv", "x,y,species\n150,150,ash\n");
    vast_quietly("import terrain high.asc w");
    vast_quietly("import plants aloft.csv w");
    vast_quietly("import plants grounded.csv w");
    refused(NEVER, "import terrain low.asc w");
    folder_remove("w");
    vast_quietly("import terrain low.asc w");
    vast_quietly("import plants aloft.csv w");
    refused("a cell spans under", "import plants grounded.csv w");
    refused(NEVER, "scatter w --species oak --per-hectare 50");
    vast_quietly("check w");
    folder_remove("w");
    vast_quietly("import plants aloft.csv w");
    refused("a cell spans under", "import plants grounded.csv w");
}

TEST(a_tile_of_high_mountains_is_checked_without_the_far_ones) {
    enter_scratch_folder();
    for (int i = 0; i < 4; i++) {
        write_ground(path_format("%d.asc", i).text, 4000 * i, 40, 100, 100 + 1000 * i, 0, 0, 0);
        vast_quietly(path_format("import terrain %d.asc w", i).text);
    }
    vast_quietly("scatter w --species oak --per-hectare 50");
    write_ground("peak.asc", 16000, 40, 100, 3100, 5, 30, 9000);
    int watch = inotify_init1(IN_NONBLOCK);
    assert_true(inotify_add_watch(watch, "w/terrain/0.tif", IN_OPEN) >= 0);
    vast_refuses(1, NEVER, "import terrain peak.asc w");
    assert_int_equal(read(watch, (char[256]){0}, 256), -1);
    close(watch);
}

TEST(a_change_that_would_not_read_back_or_bake_is_refused) {
    make_small_world();
    write_raster((sample_raster){
        .file = "grey.png", .driver = "PNG", .type = GDT_Byte, .width = 2, .height = 2, .sample = hypot});
    refused("out of range",
            "scatter w --species oak --per-hectare 5 --density-image grey.png --image-area -1e308,0,1e308,1");
    write_ground("sparse.asc", 0, 40, 5, -9999, 3, 4, 100);
    vast_refuses(1, "no terrain sample", "import terrain sparse.asc new --nodata -9999 --spacing 60");
    write_text("thin.obj", "v 0 0 0\nv 1000 0 0\nv 0 1e-30 1\nf 1 2 3\n");
    refused("thin", "import model thin.obj w --height 10000");
    write_text("stars.csv", "name,x,y,z\n\"<<<<<<< a\",1,2,3\n");
    vast_quietly("import stars stars.csv w");
    vast_quietly("check w");
}

// Adds a rule as someone would in an editor, which no command then sees.
static void add_rule_by_hand(void) {
    write_text("oak.csv", "x,y,species\n1,1,oak\n");
    vast_quietly("import plants oak.csv w");
    edit_text("w/world.json", "\"rules\": []",
              path_format("\"rules\": [{\"key\": \"00000000000000a1\", \"version\": 1, \"species\": \"%s\", "
                          "\"per_hectare\": 400}]",
                          key_format(vast_hash(0, "oak", 3)).text)
                  .text);
}

TEST(check_finds_a_scattered_cell_in_a_folder_and_in_its_pack) {
    enter_scratch_folder();
    write_ground("pit.asc", 0, 200, 5, 100, 110, 130, -9000);
    vast_quietly("import terrain pit.asc w");
    add_rule_by_hand();
    vast_quietly("bake w -o a.vast");
    for (int pack = 0; pack < 2; pack++) {
        outcome found = run_command("'%s' check %s --json", VAST_PROGRAM, pack ? "a.vast" : "w");
        assert_int_equal(json_array_size(json_object_get(found.json, "faults")), 1);
        assert_contains(found.err, "cell 0_0 " NEVER);
    }
}

// ---- The search, against loading every cell

typedef struct terraces {
    vast_layout layout;
    double across, along, width_m; // The ground rises by 2,300 m over this width, in this direction, round the middle.
    size_t loads;
    cell_keys found;
} terraces;

static vast_result terrace_heights(void *user, const vast_cell_key *key, float *heights, vast_error *error) {
    (void)error;
    const terraces *t = user;
    double step = ldexp(t->layout.spacing_m, (int)key->level),
           middle = (double)t->layout.columns * t->layout.spacing_m / 2;
    for (int j = -1; j <= VAST_TILE_QUADS + 1; j++)
        for (int i = -1; i <= VAST_TILE_QUADS + 1; i++) {
            double x = (double)(key->x * VAST_TILE_QUADS + i) * step, z = (double)(key->z * VAST_TILE_QUADS + j) * step;
            *heights++ =
                (float)(2300 * fmin(fmax(((x - middle) * t->across + (z - middle) * t->along) / t->width_m, 0), 1));
        }
    return VAST_OK;
}

static vast_result count_load(void *user, const vast_cell_key *key, vast_placed *placed, vast_error *error) {
    (void)key, (void)placed, (void)error;
    ((terraces *)user)->loads++;
    return VAST_OK;
}

static bool keep_fault(void *user, const vast_cell_key *key, vast_error *error) {
    assert_contains(error->message, NEVER);
    PUSH(((terraces *)user)->found, *key);
    return true;
}

TEST(the_search_finds_just_the_cells_that_fail_and_loads_few) {
    size_t failures = 0;
    for (int round = 0; round < 12; round++) {
        enum { CELLS = 24 };
        const double spacings[] = {2, 7, 30, 300}, angle = random_between(0, 2 * M_PI), spacing = spacings[round % 4];
        uint64_t side = (uint64_t)(CELLS * 128 / spacing) + 1;
        terraces t = {.layout = {.struct_size = sizeof t.layout,
                                 .cell_m = 128,
                                 .spacing_m = spacing,
                                 .columns = side,
                                 .rows = side,
                                 .corner_x_m = random_between(-99, 0),
                                 .corner_z_m = random_between(-99, 0)},
                      .across = cos(angle),
                      .along = sin(angle),
                      .width_m = random_between(60, 160)};
        vast_scatter_rule rule = {.struct_size = sizeof rule, .version = 1, .key = 1, .per_hectare = 200};
        vast_land_desc desc = {.struct_size = sizeof desc,
                               .layout = &t.layout,
                               .rules = &rule,
                               .rule_count = 1,
                               .species = &(vast_species){.struct_size = sizeof(vast_species), .radius_m = 1},
                               .species_count = 1};
        land_reader p = {
            .source = {.struct_size = sizeof p.source, .user = &t, .heights = terrace_heights, .placed = count_load}};
        vast_cell_range tiles;
        vast_error error;
        assert_ok(vast_land_create(&desc, &p.land, &error));
        assert_ok(vast_loader_create(p.land, &p.source, &p.loader, &error));
        assert_ok(vast_layout_tiles(&t.layout, 0, &tiles, &error));
        assert_true(steep_cells_load(&p, &t.layout, &tiles, keep_fault, &t, &error));
        assert_true(t.loads < CELLS * CELLS / 2);
        size_t failing = 0;
        for (int64_t z = -1; z <= CELLS; z++)
            for (int64_t x = -1; x <= CELLS; x++)
                failing += !load_cell_to_check(&p, &(vast_cell_key){.grid = VAST_GRID_PLANTS, .x = x, .z = z}, &error);
        assert_int_equal(t.found.count, failing);
        failures += failing;
        free(t.found.items);
        land_reader_close(&p);
    }
    assert_true(failures > 20);
}

RUN_TESTS(CASE(a_rule_and_a_pit_are_refused_whichever_comes_second),
          CASE(two_level_tiles_that_make_a_cliff_are_refused),
          CASE(plants_far_above_the_ground_are_refused_whatever_completes_the_fault),
          CASE(a_tile_of_high_mountains_is_checked_without_the_far_ones),
          CASE(a_change_that_would_not_read_back_or_bake_is_refused),
          CASE(check_finds_a_scattered_cell_in_a_folder_and_in_its_pack),
          CASE(the_search_finds_just_the_cells_that_fail_and_loads_few))
