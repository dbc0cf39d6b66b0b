// The figures that are published with the real data.
#include "app/support/inputs.h"
#include "app/support/outline.h"
#include "app/support/scene.h"
#include "app/support/worlds.h"
#include "world/geo/crs.h"
#include "world/model_file/species_model.h"

#include <sys/stat.h>

static void start(void) {
    enter_scratch_folder();
    link_test_data();
}

TEST(the_white_mountains_have_their_heights_and_grow_a_forest) {
    start();
    vast("import terrain data/terrain/N44W072.hgt white");
    vast("import model data/models/tree_pineRoundA.glb white --name pine --height 18");
    vast("scatter white --species pine --per-hectare 400");
    vast("bake white -o white.vast");
    outcome info = vast("info white.vast --json");
    assert_near(figure(info, "terrain.min_m"), 115, 0);
    assert_near(figure(info, "terrain.max_m"), 1908, 0);
    assert_near(figure(info, "terrain.voids"), 0, 0);
    assert_near(figure(info, "terrain.width_m"), 80000, 1500);
    assert_near(figure(info, "terrain.length_m"), 111000, 1500);
    assert_near(figure(info, "plants"), 0, 0);
    assert_true(figure(info, "scattered_at_most") > 3e8);
    assert_near(figure(info, "species.0.height_m"), 18, 1e-4);
    assert_near(figure(vast("height white.vast -71.303333 44.270833 --json"), "height_m"), 1908, 6);
    assert_true(figure(vast("shot white.vast --at 26000ly,0,0 --size 320x180 -o white.png --json"), "plants_drawn") >
                10000);
}

static double knoll(double x, double y) {
    return 1900 + 2 * sin(x / 5) * cos(y / 7) + 0.02 * sin(x * y);
}

TEST(a_fine_raster_in_the_white_mountains_costs_only_its_own_area) {
    enum { PLACES = 400 };
    static double places[PLACES][2], before[PLACES], after[PLACES];
    struct stat was, now;
    start();
    vast("import terrain data/terrain/N44W072.hgt white");
    // From 500 m outside it, in every direction, to the far corners.
    for (int i = 0; i < PLACES; i++) {
        double away_m = i < PLACES / 2 ? 575 : random_between(575, 20000);
        places[i][0] = -71.30333 + away_m * cos(i) / 79800, places[i][1] = 44.27083 + away_m * sin(i) / 111100;
    }
    heights_of("white", places, PLACES, before);
    copy_folder("white/.cache", "baked");
    assert_int_equal(stat("baked/world.vast", &was), 0);
    write_raster((sample_raster){.file = "knoll.tif",
                                 .type = GDT_Float32,
                                 .width = 100,
                                 .height = 100,
                                 .place = {316123, 1, 0, 4904584, 0, -1},
                                 .crs = "EPSG:32619",
                                 .sample = knoll});
    vast("import terrain knoll.tif white");
    outcome baked = vast("bake white -o baked/world.vast --json");
    assert_true(figure(baked, "tiles.baked") < 200 && figure(baked, "resampled") < 1e6);
    assert_int_equal(stat("baked/world.vast", &now), 0);
    assert_true(now.st_size - was.st_size < 1000000);
    heights_of("white", places, PLACES, after);
    assert_memory_equal(before, after, sizeof before);

    // Its sample at 316173.5, 4904534.5.
    geo_route route;
    char *utm, *degrees;
    vast_error error;
    double x = 316173.5, y = 4904534.5;
    assert_true(geo_crs_from_epsg("EPSG:32619", &utm, &error) && geo_crs_from_epsg("EPSG:4326", &degrees, &error) &&
                geo_route_open(&route, utm, degrees, &error) && geo_route_apply(&route, &x, &y, &error));
    assert_true(hypot((x + 71.30333) * 79800, (y - 44.27083) * 111100) < 3);
    assert_near(figure(vast("height white %.9f %.9f --json", x, y), "height_m"), knoll(316173.5, 4904534.5), 0.03);
    geo_route_close(&route);
    free(utm);
    free(degrees);
}

TEST(the_surveyed_plot_has_its_heights_and_stems) {
    start();
    vast("import terrain data/terrain/scbi_plot_elevation.tif plot");
    assert_contains(vast("import plants data/plants/scbi_stems_utm.csv plot").err, "1271 plants lie off the terrain");
    outcome info = vast("info plot --json");
    assert_near(figure(info, "terrain.min_m"), 273.515, 0.001);
    assert_near(figure(info, "terrain.max_m"), 337.832, 0.001);
    assert_near(figure(info, "plants"), 55295, 0);
    assert_near(figure(vast("height plot 747577.5 4308832.5 --json"), "height_m"), 287.016, 0.001);
    assert_true(figure(vast("shot plot --size 320x180 -o plot.png --json"), "plants_drawn") > 20000);
    assert_true(colours_in("plot.png") > 50);
    uint64_t before = folder_hash("plot");
    vast("export plot -o stems.csv");
    assert_contains(vast("import plants stems.csv plot").err, "55295 of them were there already");
    assert_int_equal(folder_hash("plot"), before);
}

TEST(stems_that_share_a_position_are_all_kept) {
    start();
    vast("import plants data/plants/scbi_stems_plot.csv plot");
    assert_near(figure(vast("info plot --json"), "plants"), 55295, 0);
}

TEST(models_have_their_triangles_parts_and_heights) {
    start();
    vast("import model data/models/tree_pineRoundA.glb w");
    vast("import model data/models/tree_detailed_fall.glb w");
    vast("import model data/models/kaykit/tree_single_A.gltf w");
    outcome info = vast("info w --json");
    assert_near(figure(info, "species.0.lods.0.triangles"), 204, 0);
    assert_near(figure(info, "species.0.lods.0.parts"), 2, 0);
    assert_near(figure(info, "species.0.height_m"), 1.366, 0.001);
    assert_near(figure(info, "species.1.lods.0.triangles"), 402, 0);
    assert_near(figure(info, "species.1.lods.0.parts"), 3, 0);
    assert_near(figure(info, "species.1.height_m"), 1.332, 0.001);
    assert_near(figure(info, "species.2.textures"), 1, 0);
    vast("import model data/models/GpuInstancesMetadata.gltf cubes");
    assert_near(figure(vast("info cubes --json"), "species.0.lods.0.triangles"), 10 * 12, 0);
}

TEST(the_low_poly_trees_get_lods_and_a_shadow_that_keeps_their_crowns) {
    start();
    const char *const files[] = {"data/models/tree_pineRoundA.glb", "data/models/tree_detailed_fall.glb",
                                 "data/models/tree_oak_fall.glb"};
    for (size_t i = 0; i < COUNT(files); i++) {
        model m = {0};
        assert_true(model_read_kept(&m, "data/models", path_name(files[i]), &(vast_error){0}));
        model_add_lods(&m);
        vast_model view = model_view(&m, 0, "");
        vec3s box[2];
        model_box(view.vertices, view.vertex_count, box);
        assert_near(box[0].y, -0.05, 1e-6);
        assert_true(model_lod_count(&view) >= 3);
        assert_true(vertices_in(&view, VAST_LOD_SHADOW) <= 0.28 * vertices_in(&view, 0));
        double kept, cast;
        outline_shares(&view, VAST_LOD_SHADOW, &kept, &cast);
        assert_true(kept > 0.88 && cast < 1.05);
        assert_int_equal(model_species(&view).shape.kind, VAST_SHAPE_CAPSULE);
        model_destroy(&m);
    }
}

TEST(real_files_that_are_cut_off_are_refused) {
    start();
    copy_start("data/terrain/N44W072.hgt", "N44W072.hgt", 1000000);
    copy_start("data/terrain/scbi_plot_elevation.tif", "cut.tif", 20000);
    copy_start("data/models/tree_pineRoundA.glb", "cut.glb", 6000);
    vast_refuses(1, "N44W072.hgt", "import terrain N44W072.hgt w");
    vast_refuses(1, "cut.tif", "import terrain cut.tif w");
    vast_refuses(1, "cut.glb", "import model cut.glb w");
    assert_int_equal(folder_hash("w"), 0);
}

RUN_TESTS(CASE(the_white_mountains_have_their_heights_and_grow_a_forest),
          CASE(a_fine_raster_in_the_white_mountains_costs_only_its_own_area),
          CASE(the_surveyed_plot_has_its_heights_and_stems), CASE(stems_that_share_a_position_are_all_kept),
          CASE(models_have_their_triangles_parts_and_heights),
          CASE(the_low_poly_trees_get_lods_and_a_shadow_that_keeps_their_crowns),
          CASE(real_files_that_are_cut_off_are_refused))
