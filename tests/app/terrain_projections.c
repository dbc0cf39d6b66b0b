// Steps on the map are compared with their lengths on the ellipsoid, from its radii of curvature.
#include "app/support/inputs.h"
#include "world/geo/crs.h"

#include <cpl_conv.h>
#include <cpl_string.h>

enum { SIDE = 24, STEP = 30 };

static const terrain_options usual = TERRAIN_DEFAULTS;

typedef struct site {
    const char *crs;
    double longitude, latitude;
} site;

static const site distorted[] = {
    {"EPSG:6933", 10, 60},     // EASE-Grid: stretched one way and squeezed the other.
    {"EPSG:3857", 10, 46},     // Web Mercator.
    {"EPSG:3857", 10, 0.2},    // On the equator it is still 0.7% too long from north to south.
    {"EPSG:4087", 10, 46},     // Equidistant cylindrical.
    {"ESRI:54008", 100, 50},   // Sinusoidal: sheared.
    {"ESRI:54009", -70, 44},   // Mollweide.
    {"EPSG:8857", 140, -35},   // Equal Earth.
    {"EPSG:3031", 0, -88},     // Polar stereographic, 2.7% too small.
    {"EPSG:3413", 135, 70},    // True to scale here, and upside down.
    {"EPSG:3571", -150, 62},   // Polar equal-area.
    {"EPSG:3978", -100, 62},   // A cone for all of Canada, 3% too small.
    {"EPSG:32632", 24, 40},    // UTM, far out of its zone.
    {"EPSG:5513", 15, 50},     // Krovak: south and then west, which is mirrored.
    {"EPSG:2065", 15, 50},     // The same, from the meridian of Ferro.
    {"EPSG:2053", 29.2, -26},  // South Africa's Lo: west and then south.
    {"EPSG:2283", -78, 38.9},  // A state plane in US survey feet.
    {"EPSG:2222", -110.5, 33}, // One in international feet.
    // With no EPSG code, GeoTIFF has no room for these axes.
    {"+proj=tmerc +lon_0=20 +datum=WGS84 +axis=wnu", 20.1, 40},
    {"+proj=tmerc +lon_0=20 +datum=WGS84 +axis=esu", 20.1, 40},
    {"+proj=tmerc +lon_0=20 +datum=WGS84 +k=1.02", 20.1, 40}};

static const site ordinary[] = {{"EPSG:32617", -78.1, 38.9}, {"EPSG:32756", 150.1, -33}, {"EPSG:25833", 5.3, 60.4},
                                {"EPSG:25833", 31, 70.4},    {"EPSG:27700", -7, 57.9},   {"EPSG:2154", 9.2, 41.5},
                                {"EPSG:27572", 2, 47},       {"EPSG:2056", 8, 46.5},     {"EPSG:28992", 5, 52},
                                {"EPSG:5514", 13, 50},       {"EPSG:31467", 9.5, 50},    {"EPSG:2193", 168, -45},
                                {"EPSG:3006", 22, 67},       {"EPSG:2180", 23, 52},      {"EPSG:6677", 139.7, 35.7},
                                {"EPSG:32145", -72.6, 44},   {"EPSG:3035", 10, 50},      {"EPSG:3395", 10, 0.2}};

// To `CPLFree`.
static char *wkt_of(const char *crs, const char *format) {
    geo_start();
    OGRSpatialReferenceH reference = OSRNewSpatialReference(NULL);
    char *text = NULL;
    assert_int_equal(OSRSetFromUserInput(reference, crs), OGRERR_NONE);
    assert_int_equal(OSRExportToWktEx(reference, &text, (const char *[]){format, "MULTILINE=NO", NULL}), OGRERR_NONE);
    OSRRelease(reference);
    return text;
}

static void from_degrees(const char *wkt, double (*points)[2], size_t count) {
    char *degrees = wkt_of("EPSG:4326", "FORMAT=WKT2_2019");
    geo_route route;
    vast_error error;
    assert_true(geo_route_open(&route, degrees, wkt, &error));
    for (size_t i = 0; i < count; i++)
        assert_true(geo_route_apply(&route, &points[i][0], &points[i][1], &error));
    geo_route_close(&route);
    CPLFree(degrees);
}

static void assert_map_is_true(const char *name, const site *at, double tolerance) {
    const double step = 1e-3, squared = 0.00669438, sine = sin(at->latitude * DEGREE),
                 across_m = 6378137 / sqrt(1 - squared * sine * sine),
                 east_m = across_m * cos(at->latitude * DEGREE) * step * DEGREE,
                 north_m = across_m * (1 - squared) / (1 - squared * sine * sine) * step * DEGREE;
    double p[3][2] = {
        {at->longitude, at->latitude}, {at->longitude + step, at->latitude}, {at->longitude, at->latitude + step}};
    world w;
    assert_true(world_open(&w, name, false, &(vast_error){0}));
    from_degrees(w.crs, p, COUNT(p));
    world_close(&w);
    double error = fmax(hypot((p[1][0] - p[0][0]) / east_m - 1, (p[1][1] - p[0][1]) / east_m),
                        hypot((p[2][0] - p[0][0]) / north_m, (p[2][1] - p[0][1]) / north_m - 1));
    if (!(error < tolerance))
        fail_msg("%s is out by %g", at->crs, error);
}

static double middle[2];

static double tilted(double x, double y) {
    return 500 + (x - middle[0]) / 8 - (y - middle[1]) / 4;
}

// The CRS goes in an .aux.xml, which holds any.
static void write_site(const site *at) {
    char *wkt = wkt_of(at->crs, "FORMAT=WKT2_2019"), *escaped = CPLEscapeString(wkt, -1, CPLES_XML);
    middle[0] = at->longitude, middle[1] = at->latitude;
    from_degrees(wkt, &middle, 1);
    middle[0] = round(middle[0]), middle[1] = round(middle[1]);
    write_raster((sample_raster){
        "a.tif", NULL, GDT_Float32, SIDE, SIDE,
        .place = {middle[0] - STEP * SIDE / 2.0, STEP, 0, middle[1] + STEP * SIDE / 2.0, 0, -STEP}, .sample = tilted});
    write_printed("a.tif.aux.xml", "<PAMDataset><SRS>%s</SRS></PAMDataset>", escaped);
    CPLFree(escaped);
    CPLFree(wkt);
}

TEST(terrain_that_is_stretched_sheared_mirrored_or_turned_is_projected) {
    enter_scratch_folder();
    for (const site *at = distorted; at < distorted + COUNT(distorted); at++) {
        write_site(at);
        folder_remove("w");
        assert_done(add_terrain("w", "a.tif", usual));
        assert_map_is_true("w", at, 1e-3);
        double x = middle[0] + 130, y = middle[1] - 70;
        assert_near(height_of("w", x, y), tilted(x, y), 0.1);
    }
}

static void assert_keeps_grid(const char *file, const site *at) {
    folder_remove("w");
    assert_done(add_terrain("w", file, usual));
    world w;
    assert_true(world_open(&w, "w", false, &(vast_error){0}));
    if (w.terrain_crs || w.spacing_m != STEP || w.rasters.items[0].extent.crs != RASTER_MAP_CRS)
        fail_msg("%s in %s is resampled", file, at->crs);
    world_close(&w);
    double x = middle[0] + STEP * (SIDE - 1) / 2.0, y = middle[1] - STEP * (SIDE - 1) / 2.0;
    assert_near(height_of("w", x, y), tilted(x, y), 0);
}

TEST(utm_and_national_grids_keep_their_samples) {
    enter_scratch_folder();
    for (const site *at = ordinary; at < ordinary + COUNT(ordinary); at++) {
        write_site(at);
        assert_keeps_grid("a.tif", at);
        // Esri's spelling has no codes, and no order of axes.
        char *esri = wkt_of(at->crs, "FORMAT=WKT1_ESRI");
        write_text("b.prj", esri);
        CPLFree(esri);
        assert_int_equal(rename("a.tif", "b.tif"), 0);
        assert_keeps_grid("b.tif", at);
    }
}

TEST(plants_that_fix_the_map_are_measured_in_the_same_way) {
    enter_scratch_folder();
    for (const site *at = distorted; at < distorted + COUNT(distorted); at++) {
        if (strncmp(at->crs, "EPSG:", 5) != 0)
            continue;
        write_site(at);
        write_printed("a.csv", "x,y,species\n%.0f,%.0f,oak\n", middle[0], middle[1]);
        folder_remove("w");
        assert_done(add_plants("w", "a.csv", (plant_options){.crs = at->crs}));
        assert_map_is_true("w", at, 1e-3);
    }
    write_text("a.csv", "x,y,species\n500123,4300456,oak\n");
    assert_done(add_plants("utm", "a.csv", (plant_options){.crs = "EPSG:32617"}));
    map_plants plants = plants_of("utm");
    assert_near(plants.items[0].x, 500123, 0);
    free(plants.items);
}

static double level(double x, double y) {
    return 5 + 0 * (x + y);
}

static bool is_projected(const char *crs, double west, double north, double width_m) {
    write_raster((sample_raster){"a.tif", NULL, GDT_Float32, 32, 32,
                                 .place = {west, width_m / 32, 0, north, 0, -width_m / 32}, .crs = crs,
                                 .sample = level});
    folder_remove("w");
    assert_done(add_terrain("w", "a.tif", usual));
    world w;
    assert_true(world_open(&w, "w", false, &(vast_error){0}));
    bool projected = w.terrain_crs;
    world_close(&w);
    return projected;
}

TEST(a_large_file_is_measured_at_its_edges_too) {
    enter_scratch_folder();
    // The sinusoidal is true along its central meridian alone.
    assert_false(is_projected("ESRI:54008", -4000, 5000000, 8000));
    assert_true(is_projected("ESRI:54008", -200000, 5200000, 400000));
    // No flat map of 2,000 km is true, and another transverse Mercator would be no better.
    assert_false(is_projected("EPSG:32633", -500000, 6000000, 2000000));
}

TEST(terrain_on_a_pole_is_true_to_scale) {
    enter_scratch_folder();
    assert_true(is_projected("EPSG:3031", -4000, 4000, 8000));
    assert_near(height_of("w", 0, 0), 5, 0);
    // The projection's scale there is 0.97277.
    assert_near(figure(vast("info w --json"), "terrain.width_m"), 7750 / 0.97277, 256);
    assert_map_is_true("w", &(site){"EPSG:3031", 0, -89.98}, 1e-3);
}

TEST(angles_in_grads_from_paris_centre_the_map_where_they_lie) {
    enter_scratch_folder();
    assert_true(is_projected("EPSG:4807", 5, 50.004, 0.008));
    assert_map_is_true("w", &(site){"EPSG:4807", 2.33722917 + 4.5, 45}, 1e-3);
}

RUN_TESTS(CASE(terrain_that_is_stretched_sheared_mirrored_or_turned_is_projected),
          CASE(utm_and_national_grids_keep_their_samples), CASE(plants_that_fix_the_map_are_measured_in_the_same_way),
          CASE(a_large_file_is_measured_at_its_edges_too), CASE(terrain_on_a_pole_is_true_to_scale),
          CASE(angles_in_grads_from_paris_centre_the_map_where_they_lie))
