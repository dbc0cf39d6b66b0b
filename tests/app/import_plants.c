#include "app/support/inputs.h"
#include "base/number.h"

#include <gdal_utils.h>
#include <unistd.h>

static const plant_options usual;

static map_plant only_plant(const char *text, plant_options options) {
    folder_remove("one");
    write_text("one.csv", text);
    assert_done(add_plants("one", "one.csv", options));
    map_plants plants = plants_of("one");
    assert_int_equal(plants.count, 1);
    map_plant plant = plants.items[0];
    free(plants.items);
    return plant;
}

TEST(a_table_gives_the_same_world_however_it_was_saved) {
    enter_scratch_folder();
    const char *const forms[] = {
        "species,x,y,scale\nÉrable,1047.25,2100.5,1.5\n樫,1200,2300,\n",
        "species;x;y;scale\r\nÉrable;1047,25;2100,5;1,5\r\n樫;1200;2300;\r\n",
        "\xef\xbb\xbfspecies\tx\ty\tscale\nÉrable\t1047.25\t2100.5\t1.5\n樫\t1200\t2300\t",
        "species,x,y,scale\r-------,-,-,-----\rÉrable,1047.25,2100.5,1.5\r樫,1200,2300\r",
        "The \"north\" plot, 2024\n\n,,,\n Species , Easting (m),NORTHING_M,Scale\n\nÉrable, 1047.25 "
        ",2100.5,1.5\n,,,\n樫,1200,2300,NA\n\n",
        "sep=;\n\"Species "
        "Name\";\"POINT_X\";\"POINT_Y\";\"scale\"\n\"Érable\";\"1.047,25\";\"2.100,5\";\"1,5\"\n\"樫\";\"1.200\";\"2."
        "300\";\"\"\n",
        "species,x,y,scale\nÉrable,\"1,047.25\",\"2,100.5\",1.5\n樫,\"1,200\",\"2,300\",\nTotal,2247.25,4400.5,\n",
        "species;x;y;scale\nÉrable;1\xc2\xa0"
        "047,25;2 100,5;1,5\nspecies;x;y;scale\n樫;1 200;2 300;\n",
        "n,note,scale,y,x,species\n1,\"two\nlines\",1.5,2.1005e3,+1047.25,Érable\n2,12\" wide,,2300,1200,樫\n"};
    uint64_t clean = 0;
    for (size_t i = 0; i < COUNT(forms); i++) {
        folder_remove("w");
        write_text("a.csv", forms[i]);
        assert_done(add_plants("w", "a.csv", usual));
        if (i == 0)
            clean = folder_hash("w/cells");
        assert_int_equal(folder_hash("w/cells"), clean);
    }
    map_plants plants = plants_of("w");
    assert_int_equal(plants.count, 2);
    assert_near(plants.items[0].x + plants.items[1].x, 2247.25, 0);
    assert_near(plants.items[0].y + plants.items[1].y, 4400.5, 0);
    free(plants.items);
    assert_contains(vast("info w").out, "樫");
}

TEST(what_is_ambiguous_or_wrong_is_refused_with_its_line_and_cause) {
    enter_scratch_folder();
    const char *const cases[][2] = {
        {"x,y,z\n1,2,3\n", "--axes"},
        {"Position X,Position Y,Position Z\n1,2,3\n", "--axes"},
        {"x,y\n1,2\n\n\"1,234\",5\n", "a.csv, line 4: \"x\" is \"1,234\""},
        {"x;y\n1,5;2\n1.250;3\n", "line 3: \"x\" is \"1.250\""},
        {"x,y\n1,5,2,5\n", "line 2: it has 4 fields"},
        {"x,y\n1,\n", "line 2: \"y\" has no value"},
        {"x,y,species\n1,2,oak\n3,4", "line 3: it has 2 fields"},
        {"x,y,note\n1,2,\"open\n3,4,\"shut\"\n", "line 2: a quote"},
        {"x,y,X\n1,2,3\n", "two columns"},
        {"a,b\n1,2\n", "--columns x=NAME"},
        {"x,y\n", "no plants"},
        {"x,y\nft,ft\n1,2\n", "line 2: it has no numbers; if it gives units"},
        {"wkt\n\"MULTIPOINT (1 2, 3 4)\"\n", "not a point"},
        {"id,x,y\nc000000000000001,1,2\nc000000000000001,900,2\n", "two rows have the id c000000000000001"},
        {"x,y,species\n1,2,\x1b[32moak\n", "line 2: a name has a control character"},
        {"x,y,scale\n1,2,0\n", "line 2: the scale"},
        {"x,y,species\n1,2,\xe9rable\n", "UTF-8"},
        {"x,y,elevation\n1,2,0\n1,3,9000\n", "a cell spans under 2048 m"},
        {"lon,lat\n500000,4300000\n", "--crs"},
        {"x,y,qx,qy,qz,qw\n1,2,0,0,0,3\n", "quaternion"},
        {"x,y\n<<<<<<< HEAD\n1,2\n", "line 2: it is a conflict marker"}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        write_text("a.csv", cases[i][0]);
        assert_contains(add_plants("w", "a.csv", usual), cases[i][1]);
        assert_int_not_equal(access("w", F_OK), 0);
    }
}

TEST(a_missing_species_as_r_writes_it_is_no_species) {
    enter_scratch_folder();
    write_text("blank.csv", "x,y,species\n1,2,oak\n30,40,\n50,60,\n");
    write_text("r.csv", "x,y,species\n1,2,oak\n30,40,NA\n50,60,NULL\n");
    assert_done(add_plants("blank", "blank.csv", usual));
    assert_done(add_plants("r", "r.csv", usual));
    assert_int_equal(folder_hash("r/cells"), folder_hash("blank/cells"));

    // Unless the world has one of that name, as an export of it would list.
    assert_done(add_plants("named", "blank.csv", (plant_options){.species = "NA"}));
    write_text("more.csv", "x,y,species\n300,400,NA\n");
    assert_done(add_plants("named", "more.csv", usual));
    char *manifest = read_text_file("named/world.json", NULL);
    assert_null(strstr(manifest, "\"tree\""));
    free(manifest);
}

TEST(headers_give_units_and_options_give_headers) {
    enter_scratch_folder();
    map_plant plant = only_plant("X (ft),Y [cm],Elevation_ft,Yaw (rad)\n100,250,10,0.5\n", usual);
    assert_near(plant.x, 30.48, 1e-9);
    assert_near(plant.y, 2.5, 1e-9);
    assert_near(plant.height, 3.048, 1e-9);
    assert_near(plant.yaw, 0.5 * 180 / M_PI, 1e-9);
    plant = only_plant("rechts,hoch,z\n1,2,3\n", (plant_options){.columns = "x=Rechts,y=hoch,above_ground=z"});
    assert_true(plant.x == 1 && plant.y == 2 && plant.height == 3 && plant.grounded);
    // An export's columns, as a Shapefile cuts them short.
    plant = only_plant("x,y,elevation,above_grou\n1,2,300,0.5\n", usual);
    assert_true(plant.height == 0.5 && plant.grounded);
}

// Where the nose and the top of the plant point, as the library is given them.
static void assert_pose(map_plant plant, vast_dvec3 nose, vast_dvec3 top) {
    world w = {.cell_m = 256, .species = {&(world_species){.model = "a.glb"}, 1, 1}};
    vast_quat q = plant_placement(&w, &plant).rotation;
    vast_dquat turn = {q.x, q.y, q.z, q.w};
    assert_near(distance_between(rotated(turn, (vast_dvec3){0, 0, -1}), nose), 0, 1e-5);
    assert_near(distance_between(rotated(turn, (vast_dvec3){0, 1, 0}), top), 0, 1e-5);
}

// One plant, 10 m east, 20 m north and 3 m up, which faces east with its nose 30° up, and then is rolled to its right.
TEST(each_engines_axes_units_and_angles_give_the_same_plant) {
    enter_scratch_folder();
    const char *const cases[][2] = {
        {"map", "x,y,z,yaw,pitch,roll,scale\n10,20,3,90,30,90,2\n"},
        {"gltf", "x,y,z,rot_x,rot_y,rot_z,scale\n10,3,-20,30,-90,-90,2\n"},
        {"unity",
         "position.x,position.y,position.z,eulerAngles.x,eulerAngles.y,eulerAngles.z,localScale.x,localScale.y,"
         "localScale.z\n10,3,20,330,90,270,2,2,2\n"},
        {"unreal",
         "Location X,Location Y,Location Z,Pitch,Yaw,Roll,Scale X,Scale Y,Scale Z\n2000,1000,300,30,90,90,1,1,2\n"}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        map_plant plant = only_plant(cases[i][1], (plant_options){.axes = cases[i][0]});
        assert_true(plant.x == 10 && plant.y == 20 && plant.height == 3 && !plant.grounded && plant.scale == 2);
        assert_pose(plant, (vast_dvec3){sqrt(0.75), 0.5, 0}, (vast_dvec3){0, 0, 1});
    }
}

static vast_dvec3 in_axes(vast_dvec3 v, const vast_dvec3 *east_up_south) {
    const vast_dvec3 *a = east_up_south;
    return (vast_dvec3){v.x * a[0].x + v.y * a[0].y + v.z * a[0].z, v.x * a[1].x + v.y * a[1].y + v.z * a[1].z,
                        v.x * a[2].x + v.y * a[2].y + v.z * a[2].z};
}

TEST(a_quaternion_turns_a_plant_as_it_does_in_its_engine) {
    enter_scratch_folder();
    const struct {
        const char *name;
        vast_dvec3 east_up_south[3];
    } engines[] = {{"map", {{1, 0, 0}, {0, 0, 1}, {0, -1, 0}}},
                   {"gltf", {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}},
                   {"unity", {{1, 0, 0}, {0, 1, 0}, {0, 0, -1}}},
                   {"unreal", {{0, 1, 0}, {0, 0, 1}, {-1, 0, 0}}}};
    for (size_t i = 0; i < 4 * COUNT(engines); i++) {
        const vast_dvec3 *axes = engines[i / 4].east_up_south, north = {-axes[2].x, -axes[2].y, -axes[2].z};
        // The first points the nose straight up or down, where yaw and roll are one.
        vast_dquat q = i % 4 ? random_rotation() : (vast_dquat){0.5, 0.5, -0.5, 0.5};
        path text = path_format("x,y,z,qx,qy,qz,qw\n0,0,0,%.9f,%.9f,%.9f,%.9f\n", q.x, q.y, q.z, q.w);
        assert_pose(only_plant(text.text, (plant_options){.axes = engines[i / 4].name}),
                    in_axes(rotated(q, north), axes), in_axes(rotated(q, axes[1]), axes));
    }
}

static double level(double x, double y) {
    return 5 + 0 * (x + y);
}

// The central meridian of a UTM zone is at easting 500,000, and the equator at northing 0.
TEST(plants_in_another_crs_land_on_the_terrain_and_strays_are_counted) {
    enter_scratch_folder();
    write_raster((sample_raster){"a.tif", NULL, GDT_Float32, 4, 4, .place = {499980, 10, 0, 20, 0, -10},
                                 .crs = "EPSG:32617", .sample = level});
    assert_done(add_terrain("w", "a.tif", (terrain_options)TERRAIN_DEFAULTS));
    write_text("degrees.csv", "Latitude,Longitude,species\n0,-81,a\n");
    write_text("south.csv", "x,y,species\n500000,10000010,b\n500000,9999960,b\n");
    write_text("unsaid.csv", "X,Y\n-81,0\n");
    assert_contains(add_plants("w", "unsaid.csv", usual), "--crs EPSG:4326");
    assert_null(strstr(vast("import plants degrees.csv w").err, "off the terrain"));
    assert_contains(vast("import plants south.csv w --crs EPSG:32717").err, "1 plant lies off the terrain");
    map_plants plants = plants_of("w");
    double sum = 0;
    for (size_t i = 0; i < 3; i++) {
        assert_near(plants.items[i].x, 500000, 1e-3);
        sum += plants.items[i].y;
    }
    assert_near(sum, 10 - 40, 1e-3);
    write_text("far.csv", "x,y\n500000,0\n500000,-46\n");
    assert_contains(add_plants("w", "far.csv", usual),
                    "line 3: the plant lies 31 m off the terrain, which is 30 m wide");
    free(plants.items);
}

// More than are sorted at once, and in no order.
TEST(a_long_table_loses_no_plant_and_no_digit) {
    enter_scratch_folder();
    enum { PLANTS = 270000 };
    FILE *out = fopen("a.csv", "w");
    fputs("x,y,yaw\n", out);
    uint64_t sum = 0;
    for (int i = 0; i < PLANTS; i++) {
        double scale = pow(10, i % 6), x = round(random_between(-900, 900) * scale) / scale, y = i % 2 ? 7 : -x;
        fprintf(out, "%.*f,%.5f,%d\n", i % 6, x, y, i);
        sum += vast_hash(0, (double[]){x + 0.0, y + 0.0, i}, 3 * sizeof(double));
    }
    fclose(out);
    assert_done(add_plants("w", "a.csv", usual));
    map_plants plants = plants_of("w");
    assert_int_equal(plants.count, PLANTS);
    for (const map_plant *p = plants.items; p < plants.items + plants.count; p++)
        sum -= vast_hash(0, (double[]){p->x, p->y, p->yaw}, 3 * sizeof(double));
    assert_int_equal(sum, 0);
    free(plants.items);
}

TEST(thirty_thousand_trees_share_one_mesh) {
    enter_scratch_folder();
    FILE *out = fopen("many.csv", "w");
    fputs("x,y,yaw,scale\n", out);
    for (int i = 0; i < 30000; i++)
        fprintf(out, "%.3f,%.3f,%.1f,%.2f\n", random_between(0, 2000), random_between(0, 2000), random_between(0, 360),
                random_between(0.5, 2));
    fclose(out);
    write_text("one.csv", "x,y\n1,2\n");
    struct stat one, many;
    assert_done(add_plants("w", "one.csv", usual));
    vast("bake w -o one.vast");
    assert_done(add_plants("w", "many.csv", (plant_options){.add = true}));
    vast("bake w -o many.vast");
    assert_int_equal(stat("one.vast", &one) | stat("many.vast", &many), 0);
    assert_in_range(many.st_size - one.st_size, 30000, 1000000);
}

TEST(a_table_past_a_limit_is_refused) {
    enter_scratch_folder();
    write_text("huge.csv", "x,y\n1,2\n");
    assert_int_equal(truncate("huge.csv", (off_t)65 << 30), 0);
    assert_contains(add_plants("w", "huge.csv", usual), "limit of 64 GiB");
    write_printed("wide.csv", "x,y\n1,%*d\n", 2 * TABLE_MOST_ROW_BYTES, 2);
    assert_contains(add_plants("w", "wide.csv", usual), "line 2, is longer than");
    FILE *out = fopen("kinds.csv", "w");
    fputs("x,y,species\n", out);
    for (int i = 0; i <= VAST_MAX_SPECIES; i++)
        fprintf(out, "1,2,%d\n", i);
    fclose(out);
    assert_contains(add_plants("w", "kinds.csv", usual), "line 4098: a world has at most 4096 species");
}

TEST(a_name_is_one_species_however_it_is_encoded_composed_or_spaced) {
    enter_scratch_folder();
    write_text("clean.csv", "x,y,species\n1,2,Érable 🍁\n");
    assert_done(add_plants("w", "clean.csv", usual));
    uint64_t clean = folder_hash("w");
    write_text("typed.csv", "x,y,species\n1,2,E\u0301rable\u00a0 🍁\u3000\n");
    // As Excel saves "Unicode text", with the mark that says so, and then with its bytes the other way round.
    uint16_t wide[] = u"\ufeffx\ty\tspecies\r\n1\t2\tÉrable 🍁\r\n", swapped[COUNT(wide)];
    swab(wide, swapped, sizeof wide);
    assert_true(file_write("wide.txt", wide, sizeof wide - 2, &(vast_error){0}) &&
                file_write("swapped.txt", swapped, sizeof wide - 2, &(vast_error){0}));
    const char *const files[] = {"typed.csv", "wide.txt", "swapped.txt"};
    for (size_t i = 0; i < COUNT(files); i++) {
        assert_done(add_plants("w", files[i], usual));
        assert_int_equal(folder_hash("w"), clean);
    }
    copy_start("wide.txt", "cut.txt", sizeof wide - 3);
    assert_contains(add_plants("w", "cut.txt", usual), "cut off");
}

TEST(a_gis_may_give_each_place_as_a_point) {
    enter_scratch_folder();
    map_plant plant = only_plant("WKT,species\n\"POINT (747385.343 4308573.595)\",oak\n", usual);
    assert_true(plant.x == 747385.343 && plant.y == 4308573.595 && plant.grounded);
    plant = only_plant("scale;geometry\n1,5;MULTIPOINT Z ((1.5 -2 30))\n", usual);
    assert_true(plant.x == 1.5 && plant.y == -2 && plant.height == 30 && !plant.grounded && plant.scale == 1.5);
    plant = only_plant("geometry,x,y\nPOINT (1 2),3,4\n", usual);
    assert_true(plant.x == 3 && plant.y == 4);
}

TEST(rows_with_no_place_are_skipped_and_counted_and_unread_columns_are_listed) {
    enter_scratch_folder();
    write_text("a.csv", "x,y,girth,species\n,,1,yew\n1,2,3,oak\nNA,nan,4,oak\n");
    const char *said = vast("import plants a.csv w").err;
    assert_contains(said, "2 rows with no place are skipped");
    assert_contains(said, "girth");
    outcome info = vast("info w --json");
    assert_true(figure(info, "plants") == 1 && json_array_size(json_object_get(info.json, "species")) == 1);
    assert_true(only_plant("wkt,species\nPOINT EMPTY,oak\n,oak\nPOINT (1 2),oak\n", usual).x == 1);
    write_text("none.csv", "x,y,species\n,,oak\n");
    assert_contains(add_plants("w", "none.csv", usual), "no row with a place");
}

TEST(one_column_may_give_latitude_and_longitude) {
    enter_scratch_folder();
    map_plant apart = only_plant("lat,lon\n40.1234,-80.2345\n", usual);
    const char *const forms[] = {"lat_lon\n\"40.1234, -80.2345\"\n",  "Location,n\n\"(40.1234,-80.2345)\",1\n",
                                 "n;LonLat\n1;-80.2345 40.1234\n",    "location\nPOINT (-80.2345 40.1234)\n",
                                 "n;lat, lon\n1;40.1234, -80.2345\n", "location,lat,lon\nyard,40.1234,-80.2345\n"};
    for (size_t i = 0; i < COUNT(forms); i++) {
        map_plant plant = only_plant(forms[i], usual);
        assert_true(plant.x == apart.x && plant.y == apart.y);
    }
    map_plant chosen = only_plant("where\n\"40.1234, -80.2345\"\n", (plant_options){.columns = "x=where,y=where"});
    assert_true(chosen.x == apart.x && chosen.y == apart.y);
    write_text("a.csv", "coordinates\n\"-100.2, 40.1\"\n");
    assert_contains(add_plants("w", "a.csv", usual), "lon_lat");
}

TEST(a_code_page_is_named_and_never_guessed) {
    enter_scratch_folder();
    write_text("a.csv", "species,x,y,yaw (\xb0)\nH\xeatre,1,2,45\n");
    assert_contains(add_plants("w", "a.csv", usual), "--encoding");
    vast("import plants a.csv w --encoding windows-1252");
    assert_contains(vast("info w").out, "Hêtre");
    map_plants plants = plants_of("w");
    assert_near(plants.items->yaw, 45, 0);
    free(plants.items);
}

static void convert_layer(const char *from, const char *to, char *option, const char *crs) {
    GDALAllRegister();
    GDALDatasetH source = GDALOpenEx(from, GDAL_OF_VECTOR, NULL, NULL, NULL);
    GDALVectorTranslateOptions *how = GDALVectorTranslateOptionsNew((char *[]){option, (char *)crs, NULL}, NULL);
    GDALDatasetH made = GDALVectorTranslate(to, NULL, 1, &source, how, NULL);
    assert_non_null(made);
    GDALClose(made);
    GDALVectorTranslateOptionsFree(how);
    GDALClose(source);
}

// Each is the same three features, so after the first each is only a new version.
TEST(a_gis_layer_brings_its_own_crs) {
    enter_scratch_folder();
    write_raster((sample_raster){"a.tif", NULL, GDT_Float32, 4, 4, .place = {499980, 10, 0, 20, 0, -10},
                                 .crs = "EPSG:32617", .sample = level});
    assert_done(add_terrain("w", "a.tif", (terrain_options)TERRAIN_DEFAULTS));
#define FEATURE(geometry) "{\"type\": \"Feature\", \"properties\": {\"species\": \"oak\"}, \"geometry\": " geometry "}"
#define POINT(place) FEATURE("{\"type\": \"Point\", \"coordinates\": [" place "]}")
    write_text("a.geojson", "{\"type\": \"FeatureCollection\", \"features\": [" POINT("-81, 0, 0") "," FEATURE(
                                "null") "," POINT("-81, 0.0001, 7") "]}");
    convert_layer("a.geojson", "a.gpkg", "-t_srs", "EPSG:32717");
    convert_layer("a.geojson", "a.shp", "-t_srs", "EPSG:3857");
    const char *const files[] = {"a.geojson", "a.gpkg", "a.shp"};
    for (size_t i = 0; i < COUNT(files); i++) {
        assert_contains(vast("import plants %s w", files[i]).err, "1 row with no place");
        map_plants plants = plants_of("w");
        assert_int_equal(plants.count, 2);
        for (const map_plant *p = plants.items; p < plants.items + 2; p++) {
            assert_near(p->x, 500000, 1e-3);
            assert_near(p->y, p->grounded ? 0 : 11.053, 1e-3);
            assert_near(p->height, p->grounded ? 0 : 7, 1e-3);
        }
        assert_int_not_equal(plants.items[0].grounded, plants.items[1].grounded);
        free(plants.items);
    }
}

// EPSG:6360 is heights in US survey feet.
TEST(a_vertical_crs_gives_the_unit_of_elevations) {
    enter_scratch_folder();
    const plant_options feet = {.crs = "EPSG:26917+6360"};
    assert_near(only_plant("x,y,elevation\n500000,4000000,3937\n", feet).height, 1200, 1e-9);
    assert_near(only_plant("x,y,elevation_m\n500000,4000000,3937\n", feet).height, 3937, 0);
    write_text("a.csv", "WKT,species\nPOINT Z (500000 4000000 3937),oak\n");
    convert_layer("a.csv", "a.gpkg", "-a_srs", feet.crs);
    assert_done(add_plants("w", "a.gpkg", usual));
    map_plants plants = plants_of("w");
    assert_near(plants.items->height, 1200, 1e-9);
    free(plants.items);
}

TEST(a_cell_that_the_ground_would_stretch_too_far_is_refused) {
    enter_scratch_folder();
    write_raster((sample_raster){"a.tif", NULL, GDT_Float32, 4, 4, .place = {0, 10, 0, 40, 0, -10}, .sample = level});
    assert_done(add_terrain("w", "a.tif", (terrain_options)TERRAIN_DEFAULTS));
    write_text("ground.csv", "x,y\n10,10\n");
    write_text("sky.csv", "x,y,elevation\n30,30,2060\n");
    vast("import plants ground.csv w");
    uint64_t before = folder_hash("w");
    vast_refuses(1, "2048 m", "import plants sky.csv w");
    assert_int_equal(folder_hash("w"), before);
}

RUN_TESTS(CASE(a_table_gives_the_same_world_however_it_was_saved),
          CASE(what_is_ambiguous_or_wrong_is_refused_with_its_line_and_cause),
          CASE(a_missing_species_as_r_writes_it_is_no_species), CASE(headers_give_units_and_options_give_headers),
          CASE(each_engines_axes_units_and_angles_give_the_same_plant),
          CASE(a_quaternion_turns_a_plant_as_it_does_in_its_engine),
          CASE(plants_in_another_crs_land_on_the_terrain_and_strays_are_counted),
          CASE(a_long_table_loses_no_plant_and_no_digit), CASE(thirty_thousand_trees_share_one_mesh),
          CASE(a_table_past_a_limit_is_refused), CASE(a_name_is_one_species_however_it_is_encoded_composed_or_spaced),
          CASE(a_gis_may_give_each_place_as_a_point),
          CASE(rows_with_no_place_are_skipped_and_counted_and_unread_columns_are_listed),
          CASE(one_column_may_give_latitude_and_longitude), CASE(a_code_page_is_named_and_never_guessed),
          CASE(a_gis_layer_brings_its_own_crs), CASE(a_vertical_crs_gives_the_unit_of_elevations),
          CASE(a_cell_that_the_ground_would_stretch_too_far_is_refused))
