// Each raster is level at 200, but for pits down to 0 that a mask hides.
#include "app/support/inputs.h"

#include <cpl_conv.h>
#include <unistd.h>

enum { SIDE = 8 };

static const terrain_options usual = TERRAIN_DEFAULTS;

static double level(double column, double row) {
    return 200 + 0 * (column + row);
}

static GDALDatasetH create_level(const char *file, GDALDataType type, int bands) {
    write_raster(
        (sample_raster){file, NULL, type, SIDE, SIDE, bands, .option = "PHOTOMETRIC=MINISBLACK", .sample = level});
    return GDALOpen(file, GA_Update);
}

// In the middle row.
static void put(GDALRasterBandH band, int column, double value) {
    assert_int_equal(GDALRasterIO(band, GF_Write, column, SIDE / 2, 1, 1, &value, 1, 1, GDT_Float64, 0, 0), CE_None);
}

static void hide_pit(GDALDatasetH raster, GDALRasterBandH mask, int column) {
    assert_int_equal(GDALFillRaster(mask, 255, 0), CE_None);
    put(GDALGetRasterBand(raster, 1), column, 0);
    put(mask, column, 0);
}

static void add_mask(GDALDatasetH raster, bool inside, int flags, int column) {
    GDALRasterBandH band = GDALGetRasterBand(raster, 1);
    CPLSetConfigOption("GDAL_TIFF_INTERNAL_MASK", inside ? "YES" : "NO");
    assert_int_equal(GDALCreateMaskBand(band, flags), CE_None);
    hide_pit(raster, GDALGetMaskBand(band), column);
}

static void add_alpha(GDALDatasetH raster, int index, int column) {
    GDALRasterBandH alpha = GDALGetRasterBand(raster, index);
    GDALSetRasterColorInterpretation(alpha, GCI_AlphaBand);
    hide_pit(raster, alpha, column);
}

static void assert_level(const char *file, int voids) {
    folder_remove("w");
    assert_done(add_terrain("w", file, usual));
    outcome info = vast("info w --json");
    assert_near(figure(info, "terrain.voids"), voids, 0);
    assert_near(figure(info, "terrain.min_m"), 200, 0);
    assert_near(height_of("w", 2, 3), 200, 0);
}

TEST(a_mask_within_a_file_or_beside_it_marks_voids) {
    enter_scratch_folder();
    for (int kind = 0; kind < 3; kind++) {
        GDALDatasetH raster = create_level("a.tif", GDT_Float32, 1);
        add_mask(raster, kind == 0, kind == 2 ? 0 : GMF_PER_DATASET, 2);
        GDALClose(raster);
        assert_int_equal(access("a.tif.msk", F_OK) == 0, kind != 0);
        assert_level("a.tif", 1);
    }
    assert_true(folder_create("links", &(vast_error){0}));
    assert_int_equal(symlink("../a.tif", "links/b.tif"), 0);
    assert_level("links/b.tif", 1);
}

TEST(a_mask_beside_a_png_or_an_ascii_grid_marks_voids) {
    enter_scratch_folder();
    GDALDatasetH raster = create_level("a.tif", GDT_UInt16, 1);
    add_mask(raster, false, GMF_PER_DATASET, 2);
    for (int png = 0; png <= 1; png++) {
        const char *file = png ? "b.png" : "b.asc";
        GDALSetGeoTransform(raster, (double[]){-0.5, 1, 0, SIDE - 0.5, 0, -1});
        GDALClose(GDALCreateCopy(GDALGetDriverByName(png ? "PNG" : "AAIGrid"), file, raster, false, NULL, NULL, NULL));
    }
    GDALClose(raster);
    assert_int_equal(rename("a.tif.msk", "b.png.msk"), 0);
    assert_level("b.png", 1);
    assert_int_equal(rename("b.png.msk", "b.asc.msk"), 0);
    assert_level("b.asc", 1);
}

TEST(alpha_a_mask_and_a_nodata_value_all_count_at_once) {
    enter_scratch_folder();
    for (int inside = 0; inside <= 1; inside++) {
        GDALDatasetH raster = create_level("a.tif", GDT_UInt16, 2);
        add_mask(raster, inside, GMF_PER_DATASET, 2);
        add_alpha(raster, 2, 4);
        GDALSetRasterNoDataValue(GDALGetRasterBand(raster, 1), 7);
        put(GDALGetRasterBand(raster, 1), 6, 7);
        GDALClose(raster);
        assert_level("a.tif", 3);
        remove("a.tif.msk");
    }
}

TEST(alpha_counts_in_any_band_and_what_it_hides_may_be_in_colour) {
    enter_scratch_folder();
    GDALDatasetH raster = create_level("floats.tif", GDT_Float32, 3);
    add_alpha(raster, 2, 2);
    GDALClose(raster);
    assert_level("floats.tif", 1);
    raster = create_level("cyan.tif", GDT_Byte, 4);
    add_alpha(raster, 4, 2);
    GDALClose(raster);
    assert_level("cyan.tif", 1);
}

TEST(a_mask_that_does_not_fit_or_is_cut_off_is_refused) {
    enter_scratch_folder();
    GDALClose(create_level("a.tif", GDT_Float32, 1));
    write_raster((sample_raster){"small.tif", NULL, GDT_Byte, 4, 4, .sample = level});
    assert_int_equal(rename("small.tif", "a.tif.msk"), 0);
    assert_contains(add_terrain("w", "a.tif", usual), "a.tif.msk has 4 by 4 samples");
    copy_start("a.tif", "a.tif.msk", 20);
    assert_contains(add_terrain("w", "a.tif", usual), "a.tif.msk is damaged");
}

RUN_TESTS(CASE(a_mask_within_a_file_or_beside_it_marks_voids), CASE(a_mask_beside_a_png_or_an_ascii_grid_marks_voids),
          CASE(alpha_a_mask_and_a_nodata_value_all_count_at_once),
          CASE(alpha_counts_in_any_band_and_what_it_hides_may_be_in_colour),
          CASE(a_mask_that_does_not_fit_or_is_cut_off_is_refused))
