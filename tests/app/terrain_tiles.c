// Worlds of several terrain files: which lies on top, what is made up between them, and what an import opens.
#include "app/support/inputs.h"
#include "app/support/worlds.h"
#include "world/terrain/heightfield.h"

#include <sys/inotify.h>
#include <unistd.h>

static const terrain_options usual = TERRAIN_DEFAULTS;
static double level_m;

static double level(double x, double y) {
    return level_m + 0 * (x + y);
}

static sample_raster square(const char *file, double west, double south, double step, int side) {
    return (sample_raster){.file = file,
                           .type = GDT_Float32,
                           .width = side,
                           .height = side,
                           .place = {west, step, 0, south + side * step, 0, -step},
                           .sample = level};
}

static void add_level(const char *name, sample_raster r, double height_m) {
    level_m = height_m;
    write_raster(r);
    assert_done(add_terrain(name, r.file, usual));
}

// Samples round the edges of files may be of either, and are passed over.
static void assert_last_is_on_top(const char *name, const sample_raster *files, const int *order, int count) {
    world w;
    heightfield field = {0};
    vast_error error;
    assert_true(world_open(&w, name, false, &error) && heightfield_create(&field, &w, ".", &error));
    const vast_layout *layout = &field.layout;
    size_t compared = 0;
    for (size_t row = 0; row < layout->rows; row++)
        for (size_t column = 0; column < layout->columns; column++) {
            double x = w.map_x + layout->corner_x_m + (double)column * layout->spacing_m,
                   y = w.map_y - layout->corner_z_m - (double)row * layout->spacing_m, expected = NAN;
            for (int i = 0; i < count; i++) {
                const sample_raster *r = &files[order[i]];
                double half = r->width * r->place[1] / 2,
                       within = half - fmax(fabs(x - r->place[0] - half), fabs(y - r->place[3] + half));
                if (within > -30)
                    expected = within > 30 ? 100.0 * (order[i] + 1) : NAN;
            }
            if (!isnan(expected))
                assert_near(field.base->heights[row * layout->columns + column], expected, 1e-3);
            compared += !isnan(expected);
        }
    assert_true(compared > 1000);
    heightfield_destroy(&field);
    world_close(&w);
}

TEST(the_last_file_lies_on_top_in_every_order_of_mixed_grids) {
    enter_scratch_folder();
    // Two grids of two files each, and a third. Whichever comes first is copied, and the others are resampled.
    // None is so much finer than another as to be an inset.
    const sample_raster files[] = {square("a.tif", 0, 0, 8, 53), square("b.tif", 144, 72, 8, 53),
                                   square("c.tif", 33, 121, 11, 40), square("d.tif", 110, 11, 11, 30),
                                   square("e.tif", 90, 90, 10, 50)};
    for (size_t i = 0; i < COUNT(files); i++) {
        level_m = 100.0 * (double)(i + 1);
        write_raster(files[i]);
    }
    for (int number = 0; number < 120; number++) {
        int order[] = {0, 1, 2, 3, 4};
        world w;
        vast_error error;
        folder_remove("w");
        assert_true(world_open(&w, "w", true, &error));
        for (int i = 0, rest = number; i < 5; rest /= 5 - i, i++) {
            int chosen = order[i + rest % (5 - i)];
            order[i + rest % (5 - i)] = order[i], order[i] = chosen;
            assert_true(import_terrain(&w, files[chosen].file, &usual, &error));
        }
        assert_true(world_commit(&w, &error));
        world_close(&w);
        assert_last_is_on_top("w", files, order, 5);
    }
}

static double steep(double lon, double lat) {
    return lon > 10.004 && lon < 10.006 ? NAN : 1000 + 40000 * (lon - 10) + 9000 * (lat - 46);
}

static sample_raster in_degrees(const char *file, double west, double south, double (*sample)(double, double)) {
    sample_raster r = square(file, west, south, 0.0005, 20);
    r.crs = "EPSG:4326", r.sample = sample;
    return r;
}

TEST(a_tile_that_is_raised_over_another_file_keeps_its_seamless_edge_and_its_voids) {
    enter_scratch_folder();
    sample_raster between = square("between.tif", 577330, 5094700, 10, 90);
    between.crs = "EPSG:32632";
    add_level("w", in_degrees("west.tif", 9.99, 46, steep), 0);
    level_m = 7;
    write_raster(between);
    vast("import terrain between.tif w --spacing 16");
    add_level("w", in_degrees("east.tif", 10, 46, steep), 0);
    assert_near(height_of("w", 9.9995, 46.005), 7, 1e-3);
    assert_near(height_of("w", 10.005, 46.005), 7, 1e-3);
    for (double lon = 10.00035; lon < 10.003; lon += 0.0002)
        assert_near(height_of("w", lon, 46.005), steep(lon, 46.005), 0.05);
}

static void assert_same_layout(const vast_layout *one, const vast_layout *other) {
    assert_near(one->spacing_m, other->spacing_m, 0);
    assert_near(one->corner_x_m, other->corner_x_m, 1e-6);
    assert_near(one->corner_z_m, other->corner_z_m, 1e-6);
    assert_int_equal(one->columns, other->columns);
    assert_int_equal(one->rows, other->rows);
}

// What imports go by must be what the bake finds. `hash` is of the heights, and may be NULL.
static vast_layout layout_of(const char *name, uint64_t *hash) {
    world w;
    heightfield field = {0};
    vast_layout layout = {0};
    vast_error error;
    assert_true(world_open(&w, name, false, &error) && heightfield_layout(&w, &layout, &error) &&
                heightfield_create(&field, &w, ".", &error));
    assert_same_layout(&layout, &field.layout);
    if (hash && !field.base)
        fail_msg("%s has no terrain", name);
    if (hash)
        *hash = vast_hash(0, field.base->heights, layout.columns * layout.rows * sizeof *field.base->heights);
    heightfield_destroy(&field);
    world_close(&w);
    return layout;
}

TEST(a_file_that_is_imported_again_goes_on_top_and_the_grid_stays) {
    enter_scratch_folder();
    const sample_raster base = square("base.tif", 0, 0, 10, 20), patch = square("patch.tif", 53, 53, 7, 40);
    add_level("w", base, 1);
    add_level("w", patch, 2);
    vast_layout before = layout_of("w", NULL);
    uint64_t hash = folder_hash("w");
    assert_near(height_of("w", 150, 150), 2, 1e-6);
    add_level("w", base, 1);
    assert_near(height_of("w", 150, 150), 1, 0);
    vast_layout after = layout_of("w", NULL);
    assert_same_layout(&before, &after);
    add_level("w", patch, 2);
    assert_int_equal(folder_hash("w"), hash);

    add_level("w", square("beside.tif", -200, 0, 10, 20), 3);
    add_level("w", square("last.tif", -400, 0, 10, 20), 4);
    hash = folder_hash("w");
    add_level("w", square("beside.tif", -200, 0, 10, 20), 3);
    assert_int_equal(folder_hash("w"), hash);
}

static double voids_of(const char *name) {
    return figure(vast("info %s --json", name), "terrain.voids");
}

static double with_a_void(double x, double y) {
    return x == 35 && y == 35 ? NAN : 1;
}

TEST(ground_that_is_made_up_between_tiles_is_counted_as_voids) {
    enter_scratch_folder();
    sample_raster first = square("first.tif", 0, 0, 10, 8);
    first.sample = with_a_void;
    add_level("w", first, 1);
    add_level("w", square("far.tif", 160, 0, 10, 8), 1);
    assert_near(voids_of("w"), 1 + 64, 0);
    // This bake keeps the terrain of the last.
    vast("scatter w --species oak --per-hectare 1");
    assert_near(voids_of("w"), 1 + 64, 0);
    add_level("w", square("between.tif", 80, 0, 10, 8), 1);
    assert_near(voids_of("w"), 1, 0);
    add_level("w", square("north.tif", 0, 80, 10, 8), 1);
    assert_near(voids_of("w"), 1 + 128, 0);
}

TEST(a_missing_tile_in_degrees_is_counted_and_the_slivers_round_whole_ones_are_not) {
    enter_scratch_folder();
    // The second world straddles 180°.
    for (int i = 0; i < 2; i++) {
        const char *name = i ? "fiji" : "lapland";
        double west = i ? 179.5 : 20, east = i ? -180 : 20.5, south = i ? -17 : 68;
        const double corners[][2] = {{west, south}, {east, south}, {west, south + 0.5}, {east, south + 0.5}};
        for (size_t j = 0; j < COUNT(corners); j++) {
            path file = path_format("%zu.tif", j);
            sample_raster tile = square(file.text, corners[j][0], corners[j][1], 0.01, 50);
            tile.crs = "EPSG:4326";
            add_level(name, tile, 1);
            outcome info = vast("info %s --json", name);
            double spacing_m = figure(info, "terrain.spacing_m"),
                   tile_m2 = 0.25 * 111400 * 111400 * cos((south + 0.75) * DEGREE);
            assert_near(figure(info, "terrain.voids") * spacing_m * spacing_m / tile_m2, j == 2, j == 2 ? 0.03 : 0);
        }
    }
}

static double rough(double x, double y) {
    return floor(50 * sin(x) * cos(y));
}

TEST(only_the_first_files_spacing_resamples_the_world) {
    enter_scratch_folder();
    sample_raster base = square("base.tif", 0, 0, 10, 40), inset = square("inset.tif", 300, 300, 1, 50);
    base.sample = inset.sample = rough;
    add_level("w", base, 0);
    write_raster(inset);
    const char *const notices[] = {"baked at 0.625 m where it lies", "baked at 10 m", "baked at 10 m"};
    for (int spacing_m = 1; spacing_m < 100; spacing_m += 49) {
        assert_contains(vast("import terrain inset.tif w --spacing %d", spacing_m).err, notices[spacing_m / 49]);
        assert_near(layout_of("w", NULL).spacing_m, 10, 0);
        assert_near(height_of("w", 115, 125), rough(115, 125), 0);
    }
    assert_null(strstr(vast("import terrain inset.tif w --spacing 10").err, "baked at"));
    vast("import terrain base.tif w --spacing 1");
    vast("import terrain inset.tif w");
    assert_near(layout_of("w", NULL).spacing_m, 1, 0);

    GDALDatasetH kept = GDALOpen("w/terrain/inset.tif", GA_ReadOnly);
    float sample;
    assert_int_equal(GDALRasterIO(GDALGetRasterBand(kept, 1), GF_Read, 49, 49, 1, 1, &sample, 1, 1, GDT_Float32, 0, 0),
                     CE_None);
    assert_near(sample, rough(349.5, 300.5), 0);
    GDALClose(kept);
}

TEST(the_first_file_sets_the_spacing_again_even_if_it_does_not_say_where_it_lies) {
    enter_scratch_folder();
    write_text("first.raw", "abcdefghi");
    write_text("later.raw", "abcdefghi");
    vast("import terrain first.raw w --raw 3x3:u8 --spacing 2");
    vast("import terrain later.raw w --raw 3x3:u8 --spacing 8 --origin 20,0");
    assert_near(layout_of("w", NULL).spacing_m, 2, 0);
    assert_null(strstr(vast("import terrain first.raw w --raw 3x3:u8 --spacing 1").err, "baked at"));
    assert_near(layout_of("w", NULL).spacing_m, 1, 0);
}

TEST(a_file_of_the_same_name_and_place_replaces_the_old_one_in_any_crs) {
    enter_scratch_folder();
    sample_raster in_utm = square("a.tif", 577330, 5094700, 10, 90), corner = square("a.tif", 577500, 5094800, 10, 9);
    in_utm.crs = corner.crs = "EPSG:32632";
    const sample_raster degrees = in_degrees("a.tif", 10, 46, level),
                        pairs[][2] = {{in_utm, degrees},
                                      {degrees, in_utm},
                                      {degrees, corner},
                                      {corner, degrees},
                                      {in_utm, in_degrees("a.tif", 10.02, 46, level)}};
    for (size_t i = 0; i < COUNT(pairs); i++) {
        folder_remove("w");
        add_level("w", pairs[i][0], 1);
        write_raster(pairs[i][1]);
        bool apart = i == COUNT(pairs) - 1;
        assert_contains(vast("import terrain a.tif w").err, apart ? "lies elsewhere" : "replaces terrain/a.tif");
        assert_int_equal(access("w/terrain/a-2.tif", F_OK) == 0, apart);
    }
}

TEST(a_chosen_spacing_outlasts_a_new_import_of_the_only_file_and_the_files_own_does_not) {
    enter_scratch_folder();
    sample_raster in_utm = square("a.tif", 577330, 5094700, 10, 40);
    in_utm.crs = "EPSG:32632";
    const sample_raster files[] = {in_utm, in_degrees("a.tif", 10, 46, level)};
    for (size_t i = 0; i < COUNT(files); i++) {
        sample_raster finer = files[i];
        finer.width *= 2, finer.height *= 2, finer.place[1] /= 2, finer.place[5] /= 2;
        folder_remove("w");
        add_level("w", files[i], 1);
        double own_m = layout_of("w", NULL).spacing_m;
        add_level("w", finer, 1);
        assert_near(layout_of("w", NULL).spacing_m, own_m / 2, 0);
        vast("import terrain a.tif w --spacing 25");
        add_level("w", finer, 1);
        assert_near(layout_of("w", NULL).spacing_m, 25, 0);
        add_level("w", files[i], 1);
        assert_near(layout_of("w", NULL).spacing_m, 25, 0);
    }
}

static int watch_terrain(void) {
    int watcher = inotify_init1(IN_NONBLOCK);
    assert_true(inotify_add_watch(watcher, "w/terrain", IN_OPEN) >= 0);
    return watcher;
}

// Ends the watch.
static bool a_file_was_opened(int watcher) {
    static char events[1 << 16];
    ssize_t size = read(watcher, events, sizeof events);
    close(watcher);
    return size > 0 && memmem(events, (size_t)size, ".tif", 4);
}

TEST(an_import_opens_none_of_the_terrain_that_is_there) {
    enter_scratch_folder();
    write_text("a.csv", "lon,lat,species\n10.005,46.005,oak\n");
    // They share a name, as the tiles of engines do.
    for (int i = 0; i < 6; i++) {
        int watcher = i ? watch_terrain() : -1;
        add_level("w", in_degrees("tile.tif", 10 + i * 0.01, 46, level), i);
        assert_false(i && a_file_was_opened(watcher));
    }
    int watcher = watch_terrain();
    vast("import plants a.csv w");
    vast("scatter w --species oak --per-hectare 1");
    assert_false(a_file_was_opened(watcher));
    watcher = watch_terrain();
    assert_near(height_of("w", 10.055, 46.005), 5, 1e-6);
    assert_true(a_file_was_opened(watcher));
}

static void forget_extents(void) {
    json_t *root = json_load_file("w/world.json", 0, NULL),
           *files = json_object_get(json_object_get(root, "terrain"), "files");
    for (size_t i = 0; i < json_array_size(files); i++)
        assert_int_equal(json_object_del(json_array_get(files, i), "extent"), 0);
    json_object_set_new(root, "version", json_integer(1));
    assert_int_equal(json_dump_file(root, "w/world.json", JSON_REAL_PRECISION(15)), 0);
    json_decref(root);
}

TEST(a_folder_that_remembers_no_extents_bakes_the_same_and_gains_them_at_an_import) {
    enter_scratch_folder();
    write_text("a.csv", "lon,lat,species\n10.005,46.005,oak\n");
    add_level("w", in_degrees("west.tif", 9.99, 46, steep), 0);
    add_level("w", in_degrees("east.tif", 10, 46, steep), 0);
    uint64_t with, without;
    layout_of("w", &with);
    const char *const imports[] = {"terrain east.tif", "plants a.csv"};
    for (size_t i = 0; i < COUNT(imports); i++) {
        forget_extents();
        layout_of("w", &without);
        assert_int_equal(with, without);
        vast("import %s w", imports[i]);
        int watcher = watch_terrain();
        vast("scatter w --species oak --per-hectare 1");
        assert_false(a_file_was_opened(watcher));
    }
}

TEST(a_file_that_was_changed_in_the_folder_is_measured_again) {
    enter_scratch_folder();
    add_level("w", square("a.tif", 0, 0, 10, 8), 1);
    write_raster(square("w/terrain/a.tif", 0, 0, 10, 30));
    assert_int_equal(layout_of("w", NULL).columns, 30);
}

TEST(a_bad_extent_in_world_json_is_named) {
    enter_scratch_folder();
    add_level("good", square("a.tif", 0, 0, 10, 8), 1);
    const char *const cases[][3] = {{"\"none\"", "\"nine\"", "\"crs\" must be"},
                                    {"\"area\": [", "\"area\": [1,", "list of 4 numbers"},
                                    {"\"voids\"", "\"fixes_grid\": 1, \"voids\"", "true or false"}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        copy_folder("good", "w");
        edit_text("w/world.json", cases[i][0], cases[i][1]);
        vast_refuses(1, cases[i][2], "info w");
    }
}

RUN_TESTS(CASE(the_last_file_lies_on_top_in_every_order_of_mixed_grids),
          CASE(a_tile_that_is_raised_over_another_file_keeps_its_seamless_edge_and_its_voids),
          CASE(a_file_that_is_imported_again_goes_on_top_and_the_grid_stays),
          CASE(ground_that_is_made_up_between_tiles_is_counted_as_voids),
          CASE(a_missing_tile_in_degrees_is_counted_and_the_slivers_round_whole_ones_are_not),
          CASE(only_the_first_files_spacing_resamples_the_world),
          CASE(the_first_file_sets_the_spacing_again_even_if_it_does_not_say_where_it_lies),
          CASE(a_file_of_the_same_name_and_place_replaces_the_old_one_in_any_crs),
          CASE(a_chosen_spacing_outlasts_a_new_import_of_the_only_file_and_the_files_own_does_not),
          CASE(an_import_opens_none_of_the_terrain_that_is_there),
          CASE(a_folder_that_remembers_no_extents_bakes_the_same_and_gains_them_at_an_import),
          CASE(a_file_that_was_changed_in_the_folder_is_measured_again), CASE(a_bad_extent_in_world_json_is_named))
