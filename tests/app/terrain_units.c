// Each raster holds 1000 everywhere, and says in some way what that stands for.
#include "app/support/inputs.h"

#include <cpl_conv.h>
#include <ogr_srs_api.h>
#include <unistd.h>

#define SURVEY_FOOT_M (1200.0 / 3937)

static const terrain_options usual = TERRAIN_DEFAULTS;

static double thousand(double x, double y) {
    return 1000 + 0 * (x + y);
}

static sample_raster level(const char *file, const char *crs) {
    return (sample_raster){.file = file,
                           .type = GDT_UInt16,
                           .width = 4,
                           .height = 4,
                           .place = {500000, 10, 0, 4900040, 0, -10},
                           .crs = crs,
                           .sample = thousand};
}

// In a world of its own.
static double imported_m(const char *file, terrain_options how) {
    folder_remove("w");
    assert_done(add_terrain("w", file, how));
    return height_of("w", 500020, 4900020);
}

static void write_prj(const char *file, const char *crs, const char *format) {
    geo_start();
    OGRSpatialReferenceH reference = OSRNewSpatialReference(NULL);
    char *text = NULL;
    assert_int_equal(OSRSetFromUserInput(reference, crs), OGRERR_NONE);
    assert_int_equal(OSRExportToWktEx(reference, &text, (const char *[]){format, "MULTILINE=NO", NULL}), OGRERR_NONE);
    write_text(file, text);
    CPLFree(text);
    OSRRelease(reference);
}

static void write_grid(const char *file) {
    write_text(file, "ncols 2\nnrows 2\nxllcorner 500000\nyllcorner 4900000\ncellsize 20\n1000 1000\n1000 1000\n");
}

static const struct {
    const char *crs;
    double height_m;
} verticals[] = {{"EPSG:26919+5703", 1000},  {"EPSG:26919+6360", 1000 * SURVEY_FOOT_M},
                 {"EPSG:26919+8228", 304.8}, {"EPSG:26919+5754", 304.8007491},
                 {"EPSG:26919+5715", -1000}, {"EPSG:26919+6358", -1000 * SURVEY_FOOT_M}};

TEST(a_bands_unit_counts_however_it_is_spelt) {
    enter_scratch_folder();
    const struct {
        const char *name;
        double height_m;
    } units[] = {{"Meters", 1000},   {"ft", 304.8},    {"Foot_US", 1000 * SURVEY_FOOT_M},
                 {"dm", 100},        {"CM", 10},       {"fathom", 1828.8},
                 {"m a.s.l.", 1000}, {"unknown", 1000}};
    for (size_t i = 0; i < COUNT(units); i++) {
        sample_raster r = level("a.tif", "EPSG:26919");
        r.unit = units[i].name;
        write_raster(r);
        assert_near(imported_m("a.tif", usual), units[i].height_m, 1e-4);
    }
}

TEST(a_geotiffs_vertical_crs_gives_the_unit_and_the_way_up) {
    enter_scratch_folder();
    for (size_t i = 0; i < 2 * COUNT(verticals); i++) {
        sample_raster r = level("a.tif", verticals[i / 2].crs);
        r.option = i % 2 ? "GEOTIFF_VERSION=1.0" : "GEOTIFF_VERSION=1.1";
        write_raster(r);
        assert_near(imported_m("a.tif", usual), verticals[i / 2].height_m, 1e-4);
    }
}

static void set_key(const char *file, uint16_t key, uint16_t from, uint16_t to) {
    size_t size;
    char *content = read_text_file(file, &size), *entry = memmem(content, size, (uint16_t[]){key, 0, 1, from}, 8);
    assert_non_null(entry);
    memcpy(entry + 6, &to, sizeof to);
    assert_true(file_write(file, content, size, &(vast_error){0}));
    free(content);
}

TEST(a_geotiffs_key_for_the_vertical_unit_overrules_the_code_of_its_datum) {
    enter_scratch_folder();
    const struct {
        uint16_t system, unit;
        double height_m;
    } cases[] = {{5703, 9003, 1000 * SURVEY_FOOT_M},
                 {5103, 9002, 304.8},
                 {32767, 9002, 304.8},
                 {5715, 9014, -1828.8},
                 {5703, 9098, NAN}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        sample_raster r = level("a.tif", "EPSG:26919+5703");
        r.option = "GEOTIFF_VERSION=1.0";
        write_raster(r);
        set_key("a.tif", 4096, 5703, cases[i].system);
        set_key("a.tif", 4099, 9001, cases[i].unit);
        if (isnan(cases[i].height_m))
            assert_contains(add_terrain("w", "a.tif", usual), "\"EPSG:9098\", which is not a known unit");
        else
            assert_near(imported_m("a.tif", usual), cases[i].height_m, 1e-4);
    }
}

TEST(a_prj_gives_the_crs_and_the_unit_beside_any_kind_of_raster) {
    enter_scratch_folder();
    sample_raster picture = level("a.png", NULL);
    picture.driver = "PNG", picture.option = "WORLDFILE=YES";
    write_raster(picture);
    write_raster(level("a.tif", NULL));
    write_grid("a.asc");
    const char *const files[] = {"a.asc", "a.png", "a.tif"}, *const formats[] = {"FORMAT=WKT1_ESRI", "FORMAT=WKT1_GDAL",
                                                                                 "FORMAT=WKT2_2019"};
    for (size_t i = 0; i < COUNT(verticals) * COUNT(formats); i++) {
        write_prj("a.prj", verticals[i / COUNT(formats)].crs, formats[i % COUNT(formats)]);
        for (size_t j = 0; j < COUNT(files); j++) {
            assert_near(imported_m(files[j], usual), verticals[i / COUNT(formats)].height_m, 1e-4);
            char *manifest = read_text_file("w/world.json", NULL);
            assert_contains(manifest, "UTM zone 19N");
            free(manifest);
        }
    }
}

TEST(an_old_arc_info_prj_gives_the_unit) {
    enter_scratch_folder();
    write_grid("a.asc");
    const char *const lines =
        "Projection UTM\r\nZone 19\r\nDatum NAD83\r\nZunits %s\r\nUnits METERS\r\nSpheroid GRS80\r\nParameters\r\n";
    const struct {
        const char *name;
        double height_m;
    } units[] = {{"NO", 1000}, {"METERS", 1000}, {"FEET", 1000 * SURVEY_FOOT_M}, {"100.0", 10}, {"CUBITS", NAN}};
    for (size_t i = 0; i < COUNT(units); i++) {
        write_printed("a.prj", lines, units[i].name);
        if (isnan(units[i].height_m))
            assert_contains(add_terrain("w", "a.asc", usual), "\"CUBITS\", which is not a known unit");
        else
            assert_near(imported_m("a.asc", usual), units[i].height_m, 1e-4);
    }
}

TEST(a_prj_with_a_byte_order_mark_counts_and_one_that_is_cut_off_is_refused) {
    enter_scratch_folder();
    write_grid("a.asc");
    write_prj("whole.txt", "EPSG:26919+8228", "FORMAT=WKT1_ESRI");
    char *text = read_text_file("whole.txt", NULL);
    write_printed("a.prj", "\xef\xbb\xbf%s\r\n", text);
    free(text);
    assert_near(imported_m("a.asc", usual), 304.8, 1e-4);
    copy_start("whole.txt", "a.prj", 90);
    vast_refuses(1, "a.prj", "import terrain a.asc w");
    vast("import terrain a.asc w --crs EPSG:26919");
}

TEST(what_was_set_later_in_an_aux_xml_overrules_the_file) {
    enter_scratch_folder();
    write_raster(level("a.tif", "EPSG:26919+5703"));
    write_prj("crs.txt", "EPSG:26919+6358", "FORMAT=WKT1_GDAL");
    char *text = read_text_file("crs.txt", NULL);
    write_printed("a.tif.aux.xml", "<PAMDataset><SRS>%s</SRS></PAMDataset>", text);
    free(text);
    assert_near(imported_m("a.tif", usual), -1000 * SURVEY_FOOT_M, 1e-4);
    write_text("a.tif.aux.xml",
               "<PAMDataset><PAMRasterBand band=\"1\"><UnitType>rod</UnitType></PAMRasterBand></PAMDataset>");
    assert_contains(add_terrain("w", "a.tif", usual), "\"rod\"");
}

TEST(a_unit_that_is_unknown_or_given_in_two_ways_is_refused_until_the_user_says) {
    enter_scratch_folder();
    const char *const cases[][3] = {{"EPSG:26919", "cubit", "\"cubit\", which is not a known unit; give --unit"},
                                    {"EPSG:26919", "m/s", "\"m/s\""},
                                    {"EPSG:26919", "米", "not a known unit"},
                                    {"EPSG:26919+5703", "ft", "are in ft, and its CRS says metre; give --unit"}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        sample_raster r = level("a.tif", cases[i][0]);
        r.unit = cases[i][1];
        write_raster(r);
        assert_contains(add_terrain("refused", "a.tif", usual), cases[i][2]);
        assert_int_not_equal(access("refused", F_OK), 0);
        terrain_options by_unit = usual, by_range = usual;
        by_unit.unit_m = 0.5, by_range.heights_m[0] = 0, by_range.heights_m[1] = 65535 * 2;
        assert_near(imported_m("a.tif", by_unit), 500, 0);
        assert_near(imported_m("a.tif", by_range), 2000, 0);
    }
    sample_raster r = level("a.tif", "EPSG:26919+6360");
    r.unit = "feet";
    write_raster(r);
    assert_near(imported_m("a.tif", usual), 1000 * SURVEY_FOOT_M, 1e-4);
}

TEST(the_users_crs_overrules_the_files_heights_only_if_it_speaks_of_them) {
    enter_scratch_folder();
    write_raster(level("a.tif", "EPSG:26919+6358"));
    terrain_options how = usual;
    how.crs = "EPSG:32619";
    assert_near(imported_m("a.tif", how), -1000 * SURVEY_FOOT_M, 1e-4);
    how.unit_m = 2;
    assert_near(imported_m("a.tif", how), -2000, 0);
    how.unit_m = NAN, how.crs = "EPSG:32619+8228";
    assert_near(imported_m("a.tif", how), 304.8, 1e-4);
    const char *const bad[] = {"EPSG:32619+", "EPSG:32619+4326", "EPSG:5703", "EPSG:32619+5703x"};
    for (size_t i = 0; i < COUNT(bad); i++)
        vast_refuses(2, "not a known CRS", "import terrain a.tif w --crs %s", bad[i]);
}

TEST(a_state_plane_in_feet_has_heights_in_the_unit_of_its_vertical_crs) {
    enter_scratch_folder();
    for (int in_feet = 0; in_feet <= 1; in_feet++) {
        const char *name = in_feet ? "feet" : "metres";
        sample_raster r = level("a.tif", in_feet ? "EPSG:2283+6360" : "EPSG:2283+5703");
        r.place[0] = 11500000, r.place[3] = 7000040;
        write_raster(r);
        assert_null(strstr(vast("import terrain a.tif %s", name).err, "--unit"));
        assert_near(height_of(name, 11500020, 7000020), in_feet ? 1000 * SURVEY_FOOT_M : 1000, 1e-4);
    }
}

TEST(a_sites_own_grid_in_feet_is_laid_out_in_metres) {
    enter_scratch_folder();
    write_raster(level("a.tif", "LOCAL_CS[\"site\",UNIT[\"foot\",0.3048]]"));
    assert_contains(vast("import terrain a.tif w --unit ft").err, "coordinates are in metres");
    assert_near(figure(vast("info w --json"), "terrain.width_m"), 30 * 0.3048, 1e-9);
    assert_near(height_of("w", 500020 * 0.3048, 4900020 * 0.3048), 304.8, 1e-4);
}

RUN_TESTS(CASE(a_geotiffs_key_for_the_vertical_unit_overrules_the_code_of_its_datum),
          CASE(a_bands_unit_counts_however_it_is_spelt), CASE(a_geotiffs_vertical_crs_gives_the_unit_and_the_way_up),
          CASE(a_prj_gives_the_crs_and_the_unit_beside_any_kind_of_raster), CASE(an_old_arc_info_prj_gives_the_unit),
          CASE(a_prj_with_a_byte_order_mark_counts_and_one_that_is_cut_off_is_refused),
          CASE(what_was_set_later_in_an_aux_xml_overrules_the_file),
          CASE(a_unit_that_is_unknown_or_given_in_two_ways_is_refused_until_the_user_says),
          CASE(the_users_crs_overrules_the_files_heights_only_if_it_speaks_of_them),
          CASE(a_state_plane_in_feet_has_heights_in_the_unit_of_its_vertical_crs),
          CASE(a_sites_own_grid_in_feet_is_laid_out_in_metres))
