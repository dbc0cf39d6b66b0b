// `vast import shapes`.
#include "app/support/inputs.h"
#include "app/support/shaped.h"
#include "app/support/worlds.h"

#include <gdal_utils.h>

#define FEATURE(properties, type, coordinates)                                                                         \
    "{\"type\": \"Feature\", \"properties\": {" properties "}, \"geometry\": {\"type\": \"" type                       \
    "\", \"coordinates\": " coordinates "}}"
#define SQUARE "[[100,100],[200,100],[200,200],[100,200],[100,100]]"
#define PLOT FEATURE("", "Polygon", "[" SQUARE "]")

static void write_features(const char *file, const char *features) {
    write_printed(file, "{\"type\": \"FeatureCollection\", \"features\": [%s]}", features);
}

static void convert(const char *from, const char *to, char **arguments) {
    GDALAllRegister();
    GDALDatasetH source = GDALOpenEx(from, GDAL_OF_VECTOR, NULL, NULL, NULL);
    GDALVectorTranslateOptions *options = GDALVectorTranslateOptionsNew(arguments, NULL);
    GDALDatasetH made = GDALVectorTranslate(to, NULL, 1, &source, options, NULL);
    assert_non_null(made);
    GDALClose(made);
    GDALClose(source);
    GDALVectorTranslateOptionsFree(options);
}

TEST(points_lines_polygons_with_holes_and_sets_of_them_become_shapes) {
    make_small_world();
    write_features(
        "mixed.geojson", FEATURE("", "Point", "[500.123456789012, 500, 77]") "," //
        FEATURE("", "MultiLineString", "[[[0,900],[50,900],[50,900],[50,950]], [[70,900],[90,900]]]") "," FEATURE(
            "", "MultiPolygon",
            "[[" SQUARE
            ", [[120,120],[180,120],[180,180],[120,180],[120,120]]]]") ","
                                                                       "{\"type\": \"Feature\", \"properties\": {}, "
                                                                       "\"geometry\": null}," FEATURE(
                                                                           "", "Point", "[500.123456789012, 500]"));
    const char *said = vast("import shapes mixed.geojson w --radius 3 --width 10 --level 50").err;
    assert_contains(said, "4 shapes, called \"mixed\"");
    assert_contains(said, "no geometry that can be read: 1");
    assert_contains(said, "same as another: 1");
    baked_shapes baked = shapes_baked("w");
    const vast_land_shape *s = baked.shapes;
    assert_true(baked.count == 4 && s[0].outline == VAST_OUTLINE_DISC && s[0].radius_m == 3);
    assert_point(&baked, 0, 0, 500.123456789012, 500, 0x1p-32);
    assert_true(s[1].outline == VAST_OUTLINE_STROKE && s[1].point_count == 3 && s[1].radius_m == 5 &&
                s[2].point_count == 2);
    assert_true(s[3].point_count == 8 && s[3].hole_count == 1 && s[3].hole_starts[0] == 4 && s[3].radius_m == 0);
    shapes_close(&baked);
    assert_near(height_of("w", 110, 110), 50, 1e-4);
    assert_near(height_of("w", 150, 150), 116.5, 1e-3);
}

static double level(double x, double y) {
    (void)x, (void)y;
    return 100;
}

TEST(each_format_is_reprojected_from_its_own_crs) {
    enter_scratch_folder();
    write_raster((sample_raster){"utm.tif", .type = GDT_Float32, .width = 20, .height = 20,
                                 .place = {499000, 100, 0, 4984000, 0, -100}, .crs = "EPSG:32619", .sample = level});
    vast_quietly("import terrain utm.tif w");
    // On the zone's central meridian, at 45 degrees: 0.9996 of the meridian's arc.
    write_features("a.geojson", FEATURE("", "LineString", "[[-69, 45], [-69.001, 45.001]]"));
    convert("a.geojson", "b.gpkg", (char *[]){"-t_srs", "EPSG:3857", NULL});
    convert("a.geojson", "c.shp", (char *[]){"-t_srs", "EPSG:32618", NULL});
    write_features("d.geojson", FEATURE("", "LineString", "[[500000, 4982950.4], [500010, 4983000]]"));
    static const char *const files[] = {"a.geojson", "b.gpkg", "c.shp", "d.geojson",
                                        "d.geojson --crs EPSG:32619 --name e"};
    for (size_t i = 0; i < COUNT(files); i++)
        vast("import shapes %s w --width 6 --grade", files[i]);
    baked_shapes baked = shapes_baked("w");
    assert_int_equal(baked.count, COUNT(files));
    for (size_t i = 0; i < COUNT(files); i++)
        assert_point(&baked, i, 0, 500000, 4982950.400, 0.002);
    shapes_close(&baked);
}

TEST(degrees_are_not_taken_for_metres_in_a_world_with_no_crs) {
    make_small_world();
    write_features("a.geojson", FEATURE("", "LineString", "[[10, 45], [10.001, 45.001]]"));
    vast_refuses(1, "give --coords map", "import shapes a.geojson w --width 6 --clear");
    vast("import shapes a.geojson w --width 6 --clear --coords map");
}

TEST(importing_again_replaces_its_shapes_and_keeps_their_place_and_the_keys_of_those_that_stay) {
    make_small_world();
    write_features("plots.geojson", FEATURE("", "Point", "[500,500]") "," PLOT);
    vast("import shapes plots.geojson w --radius 9 --level 10");
    vast_quietly("shape w --disc 150,150,9 --raise 1 --name mound");
    uint64_t unchanged = folder_hash("w");
    vast("import shapes plots.geojson w --radius 9 --level 10");
    assert_int_equal(folder_hash("w"), unchanged);
    baked_shapes baked = shapes_baked("w");
    uint64_t key = baked.shapes[1].key;
    shapes_close(&baked);
    write_features("plots.geojson", PLOT);
    assert_contains(vast("import shapes plots.geojson w --level 20").err, "in place of");
    assert_near(height_of("w", 150, 150), 21, 1e-4);
    assert_near(height_of("w", 500, 500), 155, 1e-4);
    baked = shapes_baked("w");
    assert_true(baked.count == 2 && baked.shapes[0].key == key);
    shapes_close(&baked);
    vast_quietly("remove w shape plots");
    assert_near(height_of("w", 150, 150), 117.5, 1e-4);
    write_features("mound.geojson", PLOT);
    vast_refuses(1, "has a shape \"mound\" that is not from mound.geojson", "import shapes mound.geojson w --clear");
}

TEST(a_bad_feature_is_named_and_nothing_changes_unless_it_is_skipped) {
    static const char *const bad[][2] = {
        {FEATURE("\"name\": \"Mill\"", "Polygon", "[[[0,0],[90,90],[90,0],[0,90],[0,0]]]"),
         "feature 2 (\"Mill\"): the polygon crosses itself"},
        {FEATURE("", "MultiPoint", "[[5,5],[9000,5]]"), "feature 2: part 2: it lies off the terrain"},
        {FEATURE("", "Point", "[NaN,5]"), "feature 2: it is a point that is NaN"},
        {FEATURE("", "Polygon", "[[[0,0],[90,NaN],[90,0],[0,0]]]"), "feature 2: its point 2 is NaN"},
        {FEATURE("", "Polygon", "[[[0,0],[90,90],[0,0]]]"), "feature 2: a polygon needs three points"}};
    make_small_world();
    uint64_t before = folder_hash("w");
    for (size_t i = 0; i < COUNT(bad); i++) {
        write_features("bad.geojson", path_format(PLOT ",%s", bad[i][0]).text);
        vast_refuses(1, bad[i][1], "import shapes bad.geojson w --radius 2 --clear --coords map");
    }
    FILE *out = file_create("long.geojson", &(vast_error){0});
    fputs("{\"type\": \"LineString\", \"coordinates\": [[0,0]", out);
    for (int i = 1; i <= VAST_MAX_SHAPE_POINTS; i++)
        fprintf(out, ",[%g,%d]", i * 0.1, i % 2);
    fputs("]}", out);
    fclose(out);
    vast_refuses(1, "feature 1: a shape has at most 16384 points, not 16385",
                 "import shapes long.geojson w --width 2 --clear");
    vast_refuses(1, "feature 1: it is a line, which needs --width", "import shapes long.geojson w --clear");
    vast_refuses(1, "feature 1: only a path or a stroke can be graded", "import shapes bad.geojson w --grade");
    vast_refuses(1, "no material \"tar\"", "import shapes bad.geojson w --material tar");
    write_features("none.geojson", "");
    vast_refuses(1, "has no points, lines or polygons", "import shapes none.geojson w --clear --coords map");
    assert_int_equal(folder_hash("w"), before);
    const char *said = vast("import shapes bad.geojson w --clear --skip-bad").err;
    assert_contains(said, "skipping bad.geojson, feature 2");
    assert_contains(said, "1 shape, called");
}

RUN_TESTS(CASE(points_lines_polygons_with_holes_and_sets_of_them_become_shapes),
          CASE(each_format_is_reprojected_from_its_own_crs),
          CASE(degrees_are_not_taken_for_metres_in_a_world_with_no_crs),
          CASE(importing_again_replaces_its_shapes_and_keeps_their_place_and_the_keys_of_those_that_stay),
          CASE(a_bad_feature_is_named_and_nothing_changes_unless_it_is_skipped))
