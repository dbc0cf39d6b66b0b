// The reader that every import of a table goes through.
#include "app/support/inputs.h"
#include "app/support/worlds.h"
#include "world/geo/crs.h"
#include "world/geo/layer.h"
#include "world/table/table.h"

#include <gdal_utils.h>
#include <sqlite3.h>
#include <unistd.h>

enum { X, Y, HEIGHT, NAME, ID, COLUMNS };
static const table_column columns[COLUMNS] = {{"x", "x,east", true},
                                              {"y", "y,north", true},
                                              {"height", "height,elevation", false},
                                              {"name", "name,species", false},
                                              {"id", "id", false}};

static struct {
    char rows[1000], unread[4000];
    double crs_unit_m; // NaN with no CRS.
} seen;

static bool list_row(void *user, table_row *row, vast_error *error) {
    (void)user;
    double x, y, height;
    size_t used = strlen(seen.rows);
    if (table_is_blank(row->fields[X]))
        x = y = NAN;
    else
        TRY(table_number(row, X, &x, error) && table_number(row, Y, &y, error));
    TRY(table_number(row, HEIGHT, &height, error));
    height = isnan(height) ? row->z : height * (table_unit(row, HEIGHT) > 0 ? table_unit(row, HEIGHT) : 1);
    snprintf(seen.rows + used, sizeof seen.rows - used, "%.10g %.10g %.4g %s%s;", x, y, height, row->fields[NAME],
             row->fields[ID]);
    snprintf(seen.unread, sizeof seen.unread, "%s", row->unread);
    seen.crs_unit_m = row->crs ? geo_crs_unit_m(row->crs) : NAN;
    return true;
}

// The rows, or the message.
static const char *imported(const char *file, table_options options) {
    static vast_error error;
    memset(&seen, 0, sizeof seen);
    options.reads_points = true, options.x_column = X, options.y_column = Y;
    return table_import(file, &options, columns, COLUMNS, list_row, NULL, &error) ? seen.rows : error.message;
}

static const char *rows_in(const char *text, const char *encoding) {
    write_text("t.csv", text);
    return imported("t.csv", (table_options){.encoding = encoding});
}

static const char *rows_of(const char *text) {
    return rows_in(text, NULL);
}

TEST(text_is_utf8_or_is_in_the_encoding_that_was_named) {
    enter_scratch_folder();
    const char *const in_row = "x,y,name\n1,2,H\xeatre\n", *const in_header = "x,y,tilt (\xb0)\n1,2,3\n";
    assert_contains(rows_of(in_row), "line 2: it is not UTF-8; name its encoding, as in --encoding");
    assert_contains(rows_of(in_header), "line 1: it is not UTF-8; name its encoding, as in --encoding");
    assert_string_equal(rows_in(in_row, "windows-1252"), "1 2 nan Hêtre;");
    assert_string_equal(rows_in(in_row, "windows-1251"), "1 2 nan Hкtre;");
    rows_in(in_header, "latin1");
    assert_string_equal(seen.unread, "tilt (°)");
    // The second byte of this letter is a bar, which is a separator.
    assert_string_equal(rows_in("x|y|name\n1|2|\x83\x7c\n", "Shift_JIS"), "1 2 nan ポ;");
    assert_contains(rows_in("x,y,name\n1,2,\x83\n", "Shift_JIS"), "is not all Shift_JIS");
    assert_contains(rows_in(in_row, "klingon"), "--encoding takes a name");
    assert_contains(rows_in(in_row, ""), "--encoding takes a name");
    assert_string_equal(rows_in("\xef\xbb\xbfx,y,name\n1,2,Hêtre\n", "windows-1252"), "1 2 nan Hêtre;");
    write_file("wide.csv", "x\0,\0y\0\n\0001\0,\0002\0", 14);
    assert_contains(imported("wide.csv", (table_options){0}), "--encoding");
    assert_string_equal(imported("wide.csv", (table_options){.encoding = "UTF-16LE"}), "1 2 nan ;");
}

TEST(comments_of_any_length_are_passed_over_and_are_the_header_only_where_there_is_no_other) {
    enter_scratch_folder();
    FILE *out = fopen("long.csv", "w");
    for (int i = 0; i < 5000; i++)
        fputs("# SELECT name, y, x, \"height\n", out);
    fputs("x;y\n1;2\n# The end\n", out);
    fclose(out);
    assert_string_equal(imported("long.csv", (table_options){0}), "1 2 nan ;");
    assert_string_equal(rows_of("# id, y, x\nx,y\n1,2\n"), "1 2 nan ;");
    assert_string_equal(rows_of("# Plot 4\n# x,y\n1,2\n"), "1 2 nan ;");
    assert_string_equal(rows_of("# Plot 4\nid,x,y\n#7,1,2\n# 8,3,4\n"), "1 2 nan #7;3 4 nan # 8;");
    assert_string_equal(rows_of("# %ECSV 1.0\n# ---\nname x y height\n\"red oak\" 1 2 \"\"\n"), "1 2 nan red oak;");
}

TEST(words_for_a_missing_number_are_blanks) {
    enter_scratch_folder();
    const char *const words[] = {"nan", "NaN", "-nan", "null", "NA", "<NA>", "--", "\\N"};
    for (size_t i = 0; i < COUNT(words); i++)
        assert_string_equal(rows_of(path_format("x,y,height\n1,2,%s\n", words[i]).text), "1 2 nan ;");
    assert_contains(rows_of("x,y,height\n1,2,inf\n"), "not a plain finite number");
    assert_contains(rows_of("x,y\n1,nan\n"), "\"y\" has no value");
}

TEST(two_columns_for_one_thing_must_agree) {
    enter_scratch_folder();
    assert_string_equal(rows_of("x,y,name,X,name\n1,2,oak,1.0,oak\n3,4,,3,ash\n"), "1 2 nan oak;3 4 nan ash;");
    assert_string_equal(seen.unread, "");
    assert_string_equal(rows_of("x,y,height_m,height_ft\n1,2,30.5,100\n"), "1 2 30.5 ;");
    assert_string_equal(rows_of("x,y,height,height (ft)\n1,2,30.5,100\n1,2,100,100\n"), "1 2 30.48 ;1 2 30.48 ;");
    assert_contains(rows_of("x,y,height_m,height_ft\n1,2,30.5,100\n1,2,31.5,100\n"),
                    "line 3: two columns, \"height_m\" and \"height_ft\"");
    assert_contains(rows_of("x,y,height_m,height_ft\n1,2,,100\n"), "--columns height=NAME");
    assert_contains(rows_of("x,y,x\n1,2,1.4\n"), "rename or delete one");
    assert_contains(rows_of("x,y,name,name\n1,2,oak,ash\n"), "two columns");
}

TEST(every_column_that_is_not_read_is_listed) {
    enter_scratch_folder();
    char header[4000] = "east,x,y";
    for (int i = 0; i < 300; i++)
        snprintf(header + strlen(header), sizeof header - strlen(header), ",c%d", i);
    write_printed("t.csv", "%s\n1,2,3\n", header);
    assert_string_equal(imported("t.csv", (table_options){0}), "2 3 nan ;");
    assert_contains(seen.unread, "east, c0, c1");
    assert_contains(seen.unread, "c298, c299");
}

// ---- GIS layers

#define UTM "\"crs\": {\"type\": \"name\", \"properties\": {\"name\": \"urn:ogc:def:crs:EPSG::32617\"}}, "
#define FEATURE(more, geometry) "{\"type\": \"Feature\", " more ", \"geometry\": " geometry "}"
#define POINT(place) "{\"type\": \"Point\", \"coordinates\": [" place "]}"
#define TREES                                                                                                          \
    FEATURE("\"properties\": {\"name\": \"Hêtre\", \"x\": 9, \"height\": 1.234}", POINT("747500.125, 4308700"))        \
    "," FEATURE("\"properties\": {\"name\": \"ash\"}", "null") "," FEATURE("\"properties\": {\"name\": \"oak\"}",      \
                                                                           POINT("1.234, 5"))
#define TREE_ROWS "747500.125 4308700 1.234 Hêtre;nan nan nan ash;1.234 5 nan oak;"

static const char *features_of(const char *members, const char *features) {
    write_printed("t.geojson", "{\"type\": \"FeatureCollection\", %s\"features\": [%s]}", members, features);
    return imported("t.geojson", (table_options){0});
}

// As ogr2ogr would with these arguments.
static void translate_from(const char *from, const char *file, const char *const *arguments) {
    GDALAllRegister();
    GDALDatasetH source = GDALOpenEx(from, GDAL_OF_VECTOR, NULL, NULL, NULL);
    GDALVectorTranslateOptions *options = GDALVectorTranslateOptionsNew((char **)arguments, NULL);
    GDALDatasetH made = GDALVectorTranslate(file, NULL, 1, &source, options, NULL);
    assert_non_null(made);
    GDALClose(made);
    GDALClose(source);
    GDALVectorTranslateOptionsFree(options);
}

static void translate(const char *file, const char *const *arguments) {
    translate_from("t.geojson", file, arguments);
}

TEST(each_kind_of_layer_gives_the_same_rows) {
    enter_scratch_folder();
    assert_string_equal(features_of(UTM, TREES), TREE_ROWS);
    assert_string_equal(seen.unread, "x");
    translate("t #1?.gpkg", NULL);
    translate("t.shp", (const char *[]){"-nlt", "MULTIPOINT", NULL});
    uint64_t before = folder_hash(".");
    const char *const files[] = {"t.geojson", "t #1?.gpkg", "t.shp"};
    for (size_t i = 0; i < COUNT(files); i++) {
        assert_string_equal(imported(files[i], (table_options){0}), TREE_ROWS);
        assert_near(seen.crs_unit_m, 1, 0);
    }
    assert_int_equal(folder_hash("."), before);
    unlink("t.prj");
    imported("t.shp", (table_options){0});
    assert_true(isnan(seen.crs_unit_m));
    translate("bare.shp", NULL);
    assert_int_equal(remove("bare.prj"), 0);
    translate_from("bare.shp", "bare.gpkg", NULL);
    assert_string_equal(imported("bare.gpkg", (table_options){0}), TREE_ROWS);
    assert_true(isnan(seen.crs_unit_m));
}

TEST(a_feature_has_its_own_id_and_z_and_is_named_by_its_number) {
    enter_scratch_folder();
    assert_string_equal(features_of("", FEATURE("\"id\": 71, \"properties\": {}", POINT("4, 45, 310"))),
                        "4 45 310 71;");
    assert_near(seen.crs_unit_m, 0, 0);
    assert_string_equal(features_of("", FEATURE("\"id\": \"node/7\", \"properties\": {}", POINT("4, 45"))),
                        "4 45 nan node/7;");
    assert_contains(features_of("", TREES "," FEATURE("\"properties\": {}",
                                                      "{\"type\": \"LineString\", \"coordinates\": [[1, 2], [3, 4]]}")),
                    "t.geojson, feature 4: it is a LINESTRING");
}

TEST(a_shapefile_is_in_the_code_page_that_it_or_the_user_names) {
    enter_scratch_folder();
    features_of(UTM, TREES);
    translate("t.shp", (const char *[]){"-lco", "ENCODING=CP850", NULL});
    assert_string_equal(imported("t.shp", (table_options){0}), TREE_ROWS);
    unlink("t.cpg");
    assert_contains(imported("t.shp", (table_options){0}), "feature 1: it is not UTF-8; name its encoding");
    write_text("t.cpg", "1251");
    assert_string_equal(imported("t.shp", (table_options){.encoding = "ibm850"}), TREE_ROWS);
}

TEST(one_of_several_layers_must_be_chosen) {
    enter_scratch_folder();
    features_of(UTM, TREES);
    translate("t.gpkg", (const char *[]){"-nln", "trees", NULL});
    translate("t.gpkg", (const char *[]){"-update", "-nln", "layer_styles", "-nlt", "NONE", NULL});
    assert_string_equal(imported("t.gpkg", (table_options){0}), TREE_ROWS);
    translate("t.gpkg", (const char *[]){"-update", "-nln", "oaks", "-where", "name = 'oak'", NULL});
    assert_contains(imported("t.gpkg", (table_options){0}), "--layer");
    assert_string_equal(imported("t.gpkg", (table_options){.layer = "oaks"}), "1.234 5 nan oak;");
    assert_contains(imported("t.gpkg", (table_options){.layer = "elms"}), "oaks");
}

TEST(a_layer_that_is_cut_off_or_lacks_a_part_is_refused) {
    enter_scratch_folder();
    features_of(UTM, TREES);
    translate("t.gpkg", NULL);
    translate("t.shp", NULL);
    const char *const parts[][2] = {
        {"t.geojson", "t.geojson"}, {"t.gpkg", "t.gpkg"}, {"t.shp", "t.shp"}, {"t.dbf", "t.shp"}, {"t.shx", "t.shp"}};
    for (size_t i = 0; i < COUNT(parts); i++) {
        size_t size;
        char *whole = read_text_file(parts[i][0], &size);
        for (size_t kept = 20; kept + 2 < size; kept += size / 13) {
            write_file(parts[i][0], whole, kept);
            assert_contains(imported(parts[i][1], (table_options){0}), "cut off");
        }
        write_file(parts[i][0], whole, size);
        free(whole);
    }
    write_text("t.gpkg-wal", "changes");
    assert_contains(imported("t.gpkg", (table_options){0}), "close it");
    assert_contains(imported("t.shx", (table_options){0}), "ends in .shp");
    write_text("t.prj", "PROJCS[\"WGS_1984_UTM_Zone_17N\",GEOG");
    assert_contains(imported("t.shp", (table_options){0}), "CRS");
    unlink("t.dbf");
    assert_contains(imported("t.shp", (table_options){0}), "needs its .dbf");
}

TEST(a_feature_that_gdal_would_pass_over_is_refused) {
    enter_scratch_folder();
    const char *const types[] = {"\"type\": \"feature\",", ""};
    for (size_t i = 0; i < COUNT(types); i++) {
        const char *point = "\"properties\": {}, \"geometry\": {\"type\": \"Point\", \"coordinates\": [1, 2]}";
        write_printed("t.geojson",
                      "{\"type\": \"FeatureCollection\", \"about\": [{}, {}], "
                      "\"features\": [{\"type\": \"Feature\", %s}, {%s %s}]}",
                      point, types[i], point);
        assert_contains(imported("t.geojson", (table_options){0}), "1 of its 2 features lack");
    }
}

static const char *geopackage_after(const char *change) {
    sqlite3 *db;
    unlink("t.gpkg");
    translate("t.gpkg", (const char *[]){"-nln", "trees", NULL});
    assert_int_equal(sqlite3_open("t.gpkg", &db), SQLITE_OK);
    assert_int_equal(sqlite3_exec(db, change, NULL, NULL, NULL), SQLITE_OK);
    sqlite3_close(db);
    return imported("t.gpkg", (table_options){0});
}

TEST(a_layer_that_names_another_file_is_refused) {
    enter_scratch_folder();
    const char *const members[] = {
        "\"crs\": {\"type\": \"link\", \"properties\": {\"href\": \"other.prj\"}}, ",
        "\"C\\u0052s\" : {\"type\": \"link\", \"properties\": {\"href\": \"other.prj\"}}, ",
        "\"crs\": {\"type\": \"name\", \"properties\": {\"name\": \"+init=./other:1\"}}, ",
        "\"crs\": {\"TYPE\": \"link\", \"type\": \"name\", \"properties\": {\"name\": \"EPSG:4326\"}}, ",
        "\"crs\": {\"type\": \"name\", \"properties\": {\"name\": \"EPSG:1\"}}, "};
    for (size_t i = 0; i < COUNT(members); i++)
        assert_contains(features_of(members[i], TREES), "is not the name of a known CRS");
    assert_contains(features_of("'crs': {}, ", TREES), "not JSON");

    features_of(UTM, TREES);
    assert_contains(geopackage_after("UPDATE gpkg_spatial_ref_sys SET definition = '+init=./other:1'"), "another file");
    assert_contains(geopackage_after("DROP TABLE trees; CREATE VIEW trees AS SELECT BlobFromFile('other') AS geom"),
                    "not a plain table");
    assert_contains(geopackage_after("DROP TABLE trees; CREATE VIEW trees AS WITH RECURSIVE c(geom) AS (SELECT 1 UNION "
                                     "ALL SELECT geom FROM c) SELECT * FROM c"),
                    "not a plain table");

    translate("t.shp", NULL);
    write_text("t.prj", "+proj=longlat +nadgrids=./other");
    assert_contains(imported("t.shp", (table_options){0}), "another file");
    unlink("t.prj");
    assert_int_equal(rename("t.dbf", "other") || symlink("other", "t.DBF"), 0);
    assert_contains(imported("t.shp", (table_options){0}), "not a plain file");
}

RUN_TESTS(CASE(text_is_utf8_or_is_in_the_encoding_that_was_named),
          CASE(comments_of_any_length_are_passed_over_and_are_the_header_only_where_there_is_no_other),
          CASE(words_for_a_missing_number_are_blanks), CASE(two_columns_for_one_thing_must_agree),
          CASE(every_column_that_is_not_read_is_listed), CASE(each_kind_of_layer_gives_the_same_rows),
          CASE(a_feature_has_its_own_id_and_z_and_is_named_by_its_number),
          CASE(a_shapefile_is_in_the_code_page_that_it_or_the_user_names), CASE(one_of_several_layers_must_be_chosen),
          CASE(a_layer_that_is_cut_off_or_lacks_a_part_is_refused),
          CASE(a_feature_that_gdal_would_pass_over_is_refused), CASE(a_layer_that_names_another_file_is_refused))
