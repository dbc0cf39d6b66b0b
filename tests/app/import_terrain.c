// Rasters are made from formulas, and the baked ground is compared with the formula.
#include "app/support/inputs.h"

#include <unistd.h>

static const terrain_options usual = TERRAIN_DEFAULTS;
static const double void_mark = -32768;

static double slope(double x, double y) {
    return 300 + (x - 500000) / 8 - (y - 4300000) / 4;
}

static sample_raster survey(const char *file) {
    return (sample_raster){file,
                           .type = GDT_Float32,
                           .width = 20,
                           .height = 16,
                           .place = {500000, 4, 0, 4300064, 0, -4},
                           .crs = "EPSG:32617",
                           .sample = slope};
}

static void assert_slope(const char *file) {
    path name = path_format("%s-world", file);
    assert_done(add_terrain(name.text, file, usual));
    assert_near(height_of(name.text, 500031, 4300021), slope(500031, 4300021), 1e-4);
}

TEST(every_kind_of_geotiff_and_esri_ascii_gives_the_same_ground) {
    enter_scratch_folder();
    const char *const options[] = {"COMPRESS=LZW", "COMPRESS=DEFLATE", "COMPRESS=ZSTD", "COMPRESS=PACKBITS",
                                   "TILED=YES",    "BIGTIFF=YES",      "ENDIANNESS=BIG"};
    for (size_t i = 0; i < COUNT(options); i++) {
        sample_raster r = survey(options[i]);
        r.option = options[i];
        write_raster(r);
        assert_slope(r.file);
    }
    sample_raster grid = survey("grid.asc"), upturned = survey("upturned.tif"), doubles = survey("doubles.tif");
    grid.driver = "AAIGrid";
    upturned.place[3] = 4300000, upturned.place[5] = 4;
    doubles.type = GDT_Float64;
    const sample_raster others[] = {grid, upturned, doubles};
    for (size_t i = 0; i < COUNT(others); i++) {
        write_raster(others[i]);
        assert_slope(others[i].file);
    }
}

static double ramp_in_feet(double x, double y) {
    return 1000 + (x - 11500000) / 10 + (y - 7000000) / 20;
}

static double layout_width_m(const char *name) {
    return figure(vast("info %s --json", name), "terrain.width_m");
}

TEST(feet_become_metres) {
    enter_scratch_folder();
    sample_raster r = {"feet.tif",
                       .type = GDT_Float32,
                       .width = 101,
                       .height = 21,
                       .place = {11500000, 10, 0, 7000210, 0, -10},
                       .crs = "EPSG:2283",
                       .unit = "US survey foot",
                       .sample = ramp_in_feet};
    write_raster(r);
    assert_done(add_terrain("w", r.file, usual));
    assert_near(height_of("w", 11500400, 7000100), 1045 * 1200.0 / 3937, 0.005);
    assert_near(layout_width_m("w"), 304.8, 5);
    r.unit = NULL;
    write_raster(r);
    assert_contains(vast("import terrain feet.tif unsure").err, "--unit ft");
    vast("import terrain feet.tif unsure --unit ft");
    assert_near(height_of("unsure", 11500400, 7000100), 1045 * 0.3048, 0.005);
}

static double steep_in_degrees(double lon, double lat) {
    return 1000 + 40000 * (lon - 10) + 9000 * (lat - 46);
}

// The slope is about 30°, so a tile that was resampled alone would be out by metres at its edge.
TEST(tiles_in_degrees_join_with_no_seam_whether_or_not_they_share_a_column) {
    enter_scratch_folder();
    const double step = 1.0 / 1200;
    for (int shared = 0; shared <= 1; shared++) {
        const char *name = shared ? "shared" : "abutting";
        for (int tile = 0; tile < 2; tile++) {
            const char *file = tile ? "east.tif" : "west.tif";
            write_raster((sample_raster){file, .type = GDT_Float32, .width = 12 + shared, .height = 12,
                                         .place = {10 + (tile - 1) * 12 * step, step, 0, 46 + 12 * step, 0, -step},
                                         .crs = "EPSG:4326", .sample = steep_in_degrees});
            assert_done(add_terrain(name, file, usual));
        }
        double places[41][2], heights[COUNT(places)];
        for (size_t i = 0; i < COUNT(places); i++)
            places[i][0] = 10 + ((double)i - 20) * step / 10, places[i][1] = 46 + 6.3 * step;
        heights_of(name, (const double(*)[2])places, COUNT(places), heights);
        for (size_t i = 0; i < COUNT(places); i++)
            assert_near(heights[i], steep_in_degrees(places[i][0], places[i][1]), 0.05);
    }
}

static double slope_with_a_margin(double x, double y) {
    return x < 500080 ? void_mark : slope(x, y);
}

TEST(the_empty_margin_of_a_tile_does_not_cover_its_neighbour) {
    enter_scratch_folder();
    sample_raster east = survey("east.tif");
    east.place[0] += 40, east.nodata = &void_mark, east.sample = slope_with_a_margin;
    write_raster(survey("west.tif"));
    write_raster(east);
    assert_done(add_terrain("w", "west.tif", usual));
    assert_done(add_terrain("w", "east.tif", usual));
    for (double x = 500050; x < 500110; x += 13)
        assert_near(height_of("w", x, 4300030), slope(x, 4300030), 1e-4);
}

static double steps_from_1000(double column, double row) {
    return row == 0 ? 65535 : 1000 + column;
}

TEST(sixteen_bits_keep_every_step_of_their_range) {
    enter_scratch_folder();
    for (int bands = 1; bands <= 3; bands += 2) {
        write_raster((sample_raster){"a.png", "PNG", GDT_UInt16, 4, 3, bands, .sample = steps_from_1000});
        vast("import terrain a.png w --heights 0,28 --spacing 2");
        assert_near(height_of("w", 0, 4), 28, 1e-6);
        assert_near(height_of("w", 2, 0) - height_of("w", 0, 0), 0.000427, 1e-6);
    }
    vast("import terrain a.png w --heights 0,28 --spacing 3 --flip-rows");
    assert_near(height_of("w", 0, 0), 28, 1e-6);
    assert_near(layout_width_m("w"), 9, 0);
}

static double column_number(double column, double row) {
    return column + 0 * row;
}

static void change_band(const char *file, int index, GDALColorInterp meaning, double first_sample) {
    GDALDatasetH raster = GDALOpen(file, GA_Update);
    GDALRasterBandH band = GDALGetRasterBand(raster, index);
    GDALSetRasterColorInterpretation(band, meaning);
    assert_int_equal(GDALRasterIO(band, GF_Write, 0, 0, 1, 1, &first_sample, 1, 1, GDT_Float64, 0, 0), CE_None);
    GDALClose(raster);
}

TEST(eight_bits_get_a_warning_and_a_picture_in_colour_is_refused) {
    enter_scratch_folder();
    write_raster((sample_raster){"a.png", "PNG", GDT_Byte, 4, 4, .sample = column_number});
    assert_contains(vast("import terrain a.png w --heights 0,510").err, "terraces");
    assert_near(height_of("w", 3, 0), 6, 1e-6);
    write_raster((sample_raster){"photo.tif", NULL, GDT_Byte, 4, 4, 3, .sample = column_number});
    change_band("photo.tif", 2, GCI_GreenBand, 99);
    assert_contains(add_terrain("w", "photo.tif", usual), "in colour");
}

static void write_bare(const char *file, const void *samples, size_t size) {
    assert_true(file_write(file, samples, size, &(vast_error){0}));
}

TEST(bare_samples_are_read_as_the_user_says) {
    enter_scratch_folder();
    write_bare("a.raw", (uint8_t[]){1, 2, 3, 4, 0xff, 0xfa, 7, 8}, 8);
    const struct {
        const char *shape;
        double south_west;
    } cases[] = {{"2x2:u16le", 0xfaff}, {"2x2:u16be", 0xfffa}, {"2x2:i16be", -6}, {"4x2:u8", 255}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        terrain_options how = usual;
        how.raw = cases[i].shape;
        assert_done(add_terrain(cases[i].shape, "a.raw", how));
        assert_near(height_of(cases[i].shape, 0, 0), cases[i].south_west, 0);
    }
    write_bare("a.r32", (float[]){0, 0.25f, 0.5f, 1}, 16);
    vast("import terrain a.r32 w --raw 2x2:f32le --heights -100,300 --origin 10,20");
    assert_near(height_of("w", 10, 20), 100, 0);
}

TEST(the_shape_of_bare_samples_is_never_guessed) {
    enter_scratch_folder();
    write_text("a.r16", "");
    assert_int_equal(truncate("a.r16", 2097152), 0);
    vast_refuses(1, "--raw 1024x1024:u16le", "import terrain a.r16 w");
    vast_refuses(1, "2097152 bytes, but 1025x1025:u16le needs 2101250", "import terrain a.r16 w --raw 1025x1025:u16le");
}

TEST(tiles_whose_files_share_a_name_are_both_kept) {
    enter_scratch_folder();
    terrain_options how = usual;
    how.raw = "2x2:u8", how.spacing_m = 10, how.origin[0] = how.origin[1] = 0;
    write_bare("a/height.raw", (uint8_t[]){1, 2, 1, 2}, 4);
    write_bare("b/height.raw", (uint8_t[]){2, 9, 2, 9}, 4);
    assert_done(add_terrain("w", "a/height.raw", how));
    how.origin[0] = 10;
    assert_done(add_terrain("w", "b/height.raw", how));
    assert_near(height_of("w", 0, 0), 1, 0);
    assert_near(height_of("w", 20, 0), 9, 0);
    uint64_t before = folder_hash("w");
    assert_done(add_terrain("w", "b/height.raw", how));
    assert_int_equal(folder_hash("w"), before);
}

#define GRID "ncols 4\nnrows 3\nxllcenter 0\nyllcenter 0\ncellsize 10\n"

TEST(a_void_lies_among_its_neighbours_and_a_real_hollow_stays) {
    enter_scratch_folder();
    const char *const samples = "459 475 497 480\n459 -32768 497 470\n459 475 497 -6\n";
    write_printed("tagged.asc", GRID "NODATA_value -32768\n%s", samples);
    write_printed("untagged.asc", GRID "%s", samples);
    assert_contains(vast("import terrain untagged.asc untagged").err, "--nodata -32768");
    vast("import terrain untagged.asc untagged --nodata -32768");
    vast("import terrain tagged.asc tagged");
    const char *const names[] = {"tagged", "untagged"};
    for (size_t i = 0; i < COUNT(names); i++) {
        assert_near(height_of(names[i], 10, 10), 478, 19);
        assert_near(height_of(names[i], 30, 0), -6, 0);
        assert_near(figure(vast("info %s --json", names[i]), "terrain.voids"), 1, 0);
    }
}

static double slope_with_a_lake(double x, double y) {
    return hypot(x - 500200, y - 4300200) < 120 ? NAN : slope(x, y);
}

TEST(a_wide_void_is_bridged_and_transparency_is_a_void) {
    enter_scratch_folder();
    sample_raster r = survey("lake.tif");
    r.width = r.height = 100, r.place[3] = 4300400, r.sample = slope_with_a_lake;
    write_raster(r);
    assert_done(add_terrain("w", r.file, usual));
    // The rim's heights span 67 m.
    for (double y = 4300090; y < 4300320; y += 37)
        assert_near(height_of("w", 500190, y), slope(500190, y), 3);
    r = survey("alpha.tif");
    r.bands = 2;
    write_raster(r);
    change_band(r.file, 1, GCI_GrayIndex, 0);
    change_band(r.file, 2, GCI_AlphaBand, 0);
    assert_done(add_terrain("alpha", r.file, usual));
    assert_near(height_of("alpha", 500002, 4300062), slope(500002, 4300062), 1);
}

static double one_peak(double lon, double lat) {
    return hypot(lon - 7.5, lat + 33.25) < 0.01 ? 900 : fabs(lon - 7.2) < 0.001 ? void_mark : 100;
}

TEST(an_hgt_tile_lies_where_its_name_says) {
    enter_scratch_folder();
    const double step = 1.0 / 1200;
    write_raster((sample_raster){"S34E007.hgt", "SRTMHGT", GDT_Int16, 1201, 1201,
                                 .place = {7 - step / 2, step, 0, -33 + step / 2, 0, -step}, .crs = "EPSG:4326",
                                 .sample = one_peak});
    assert_contains(vast("import terrain S34E007.hgt w --spacing 250").err, "3603 voids");
    assert_near(height_of("w", 7.5, -33.25), 900, 20);
    assert_near(height_of("w", 7.2, -33.7), 100, 0.01);
    assert_int_equal(rename("S34E007.hgt", "hills.hgt"), 0);
    assert_contains(add_terrain("w", "hills.hgt", usual), "N44W072.hgt");
}

TEST(a_grid_that_would_be_misread_is_refused) {
    enter_scratch_folder();
    const char *const cases[][2] = {
        {GRID "1 2 3 4\n5 oops 7 8\n9 1 2 3\n", "row 2: \"oops\""},
        {GRID "1 2 3 4 5\n6 7 8 9 1\n2 3 4 5 6\n", "15 samples, and its header says 12"},
        {GRID "1 2 3 4\n5 -3.4e38 7 8\n9 1 2 3\n", "--nodata"},
        {"\xef\xbb\xbf" GRID "1 2 3 4\n5 6 7 8\n9 1 2 3\n", "byte order mark"},
        {"ncols 2\nnrows 2\nxllcorner 7\nyllcorner 46\ncellsize 0.00083\n1 2\n3 4\n", "--crs EPSG:4326"},
        {"ncols 70000\nnrows 70000\nxllcorner 0\nyllcorner 0\ncellsize 1\n1 2\n", "65536"}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        write_text("a.asc", cases[i][0]);
        assert_contains(add_terrain("w", "a.asc", usual), cases[i][1]);
        assert_int_not_equal(access("w", F_OK), 0);
    }
}

TEST(a_small_file_that_would_unpack_to_gigabytes_at_once_is_refused) {
    enter_scratch_folder();
    geo_start();
    GDALClose(GDALCreate(GDALGetDriverByName("GTiff"), "a.tif", 20000, 20000, 1, GDT_Float32,
                         (char *[]){"COMPRESS=DEFLATE", "BLOCKYSIZE=20000", "SPARSE_OK=YES", NULL}));
    assert_contains(add_terrain("w", "a.tif", usual), "gdal_translate");
}

static double with_a_hole(double column, double row) {
    return column == 1 && row == 1 ? 7 : 1000 + column;
}

TEST(what_a_gis_keeps_beside_a_file_counts) {
    enter_scratch_folder();
    write_raster((sample_raster){"a.tif", NULL, GDT_UInt16, 3, 3, .sample = with_a_hole});
    write_text("a.tif.aux.xml",
               "<PAMDataset><GeoTransform> 5.0e+05, 10, 0, 30, 0, -10</GeoTransform><SRS>"
               "PROJCS[\"t\",GEOGCS[\"g\",DATUM[\"d\",SPHEROID[\"s\",6378137,298.257]],PRIMEM[\"p\",0],"
               "UNIT[\"degree\",0.0174532925199433]],PROJECTION[\"Transverse_Mercator\"],UNIT[\"metre\",1]]</SRS>"
               "<PAMRasterBand band=\"1\"><NoDataValue>7.0E+00</NoDataValue><Scale>0.5</Scale>"
               "<Offset>100</Offset><UnitType>ft</UnitType></PAMRasterBand></PAMDataset>");
    assert_contains(vast("import terrain a.tif w").err, "1 voids");
    assert_near(height_of("w", 500025, 5), 601 * 0.3048, 1e-4);
    assert_near(height_of("w", 500015, 15), 600.5 * 0.3048, 0.1);
    char *manifest = read_text_file("w/world.json", NULL);
    assert_contains(manifest, "Transverse Mercator");
    free(manifest);
    copy_start("a.tif.aux.xml", "cut.xml", 60);
    assert_int_equal(rename("cut.xml", "a.tif.aux.xml"), 0);
    vast_refuses(1, "a.tif.aux.xml: it is damaged", "import terrain a.tif w");
}

TEST(bare_samples_in_the_wrong_byte_order_get_a_warning) {
    enter_scratch_folder();
    uint16_t samples[64 * 2];
    for (size_t i = 0; i < COUNT(samples); i++)
        samples[i] = (uint16_t)(30000 + 9000 * sin((double)i / 20));
    assert_true(file_write("a.r16", samples, sizeof samples, &(vast_error){0}));
    assert_null(strstr(vast("import terrain a.r16 w --raw 64x2:u16le").err, "noise"));
    assert_contains(vast("import terrain a.r16 w --raw 64x2:u16be").err, "byte order");
}

RUN_TESTS(CASE(bare_samples_in_the_wrong_byte_order_get_a_warning), CASE(what_a_gis_keeps_beside_a_file_counts),
          CASE(every_kind_of_geotiff_and_esri_ascii_gives_the_same_ground), CASE(feet_become_metres),
          CASE(tiles_in_degrees_join_with_no_seam_whether_or_not_they_share_a_column),
          CASE(the_empty_margin_of_a_tile_does_not_cover_its_neighbour),
          CASE(sixteen_bits_keep_every_step_of_their_range),
          CASE(eight_bits_get_a_warning_and_a_picture_in_colour_is_refused),
          CASE(bare_samples_are_read_as_the_user_says), CASE(the_shape_of_bare_samples_is_never_guessed),
          CASE(tiles_whose_files_share_a_name_are_both_kept),
          CASE(a_void_lies_among_its_neighbours_and_a_real_hollow_stays),
          CASE(a_wide_void_is_bridged_and_transparency_is_a_void), CASE(an_hgt_tile_lies_where_its_name_says),
          CASE(a_grid_that_would_be_misread_is_refused),
          CASE(a_small_file_that_would_unpack_to_gigabytes_at_once_is_refused))
