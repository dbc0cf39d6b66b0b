#include "world/terrain/terrain_file.h"
#include "world/geo/crs.h"

#include <cpl_vsi.h>
#include <math.h>
#include <unistd.h>

// The item of metadata that holds a CRS for which GeoTIFF's keys have no room.
#define WHOLE_CRS "VAST_CRS"

// GDAL's default.
enum { TIFF_TILE_SIDE = 256 };

path terrain_file_path(const world *w, size_t index) {
    path name = path_format("terrain/%s", w->rasters.items[index].file), staged = folder_staged(&w->folder, name.text);
    return access(staged.text, F_OK) == 0 ? staged : path_format("%s/%s", w->folder.root.text, name.text);
}

bool terrain_file_open(const world *w, size_t index, terrain_file *out, vast_error *error) {
    *out = (terrain_file){0};
    path file = terrain_file_path(w, index);
    TRY(geo_open_raster(file.text, &out->dataset, error));
    out->width = GDALGetRasterXSize(out->dataset);
    out->height = GDALGetRasterYSize(out->dataset);
    // With no place of its own, the warper would look for one in other files that the raster names.
    if (GDALGetGeoTransform(out->dataset, out->place) != CE_None || !GDALInvGeoTransform(out->place, (double[6]){0}))
        return fail(error, "%s does not say where it lies; import it again", file.text);
    const char *whole = GDALGetMetadataItem(out->dataset, WHOLE_CRS, NULL);
    return (whole ? geo_crs_from_wkt(whole, &out->crs, error) : geo_crs_of(out->dataset, &out->crs, error)) ||
           blame(error, "%s", file.text);
}

void terrain_file_close(terrain_file *file) {
    if (file->dataset)
        GDALClose(file->dataset);
    free(file->crs);
    *file = (terrain_file){0};
}

// What is read back from a GeoTIFF's keys, to `free`. NULL if that is nothing.
static char *through_geotiff(const char *crs) {
    const char *name = "/vsimem/crs.tif";
    GDALDatasetH trial = GDALCreate(GDALGetDriverByName("GTiff"), name, 1, 1, 1, GDT_Byte, NULL);
    char *back = NULL;
    if (trial) {
        GDALSetProjection(trial, crs);
        GDALClose(trial);
        trial = GDALOpen(name, GA_ReadOnly);
    }
    if (trial) {
        geo_crs_of(trial, &back, &(vast_error){0});
        GDALClose(trial);
    }
    VSIUnlink(name);
    return back;
}

static bool is_same_crs(const char *one, const char *other) {
    geo_route route;
    bool same = geo_route_open(&route, one, other, &(vast_error){0}) && !route.transform;
    geo_route_close(&route);
    return same;
}

static bool stays_in_place(const terrain_file *file, const char *crs) {
    geo_route route;
    double slack = 1e-3 * hypot(file->place[1], file->place[4]);
    bool stays = geo_route_open(&route, file->crs, crs, &(vast_error){0});
    for (int third = 1; stays && third <= 2; third++) {
        double x, y;
        GDALApplyGeoTransform((double *)file->place, file->width * third / 3.0, file->height * third / 3.0, &x, &y);
        double moved_x = x, moved_y = y;
        stays =
            geo_route_apply(&route, &moved_x, &moved_y, &(vast_error){0}) && hypot(moved_x - x, moved_y - y) < slack;
    }
    geo_route_close(&route);
    return stays;
}

// The keys lose some projections, and the directions of the axes of any CRS with no EPSG code. A file in the map's CRS
// must also be known for one, or it would be resampled.
static bool keys_hold_crs(const world *w, const terrain_file *file) {
    char *back = through_geotiff(file->crs);
    bool held = back && (is_same_crs(file->crs, w->crs) ? is_same_crs(back, w->crs) : stays_in_place(file, back));
    free(back);
    return held;
}

bool terrain_file_create(const world *w, const char *name, terrain_file *file, vast_error *error) {
    path within = path_format("terrain/%s", name), staged = folder_staged(&w->folder, within.text),
         folder = path_folder(staged.text);
    TRY(folder_create(folder.text, error));
    // The bake reads a block at a time. It is written a row at a time, so a row of its tiles must stay in the cache.
    char *tiled = file->width > 4 * TIFF_TILE_SIDE ? "TILED=YES" : NULL;
    GDALSetCacheMax64((GIntBig)fmax((double)GDALGetCacheMax64(), 1.5 * file->width * TIFF_TILE_SIDE * sizeof(float)));
    file->dataset =
        GDALCreate(GDALGetDriverByName("GTiff"), staged.text, file->width, file->height, 1, GDT_Float32,
                   (char *[]){"COMPRESS=DEFLATE", "ZLEVEL=1", "PREDICTOR=3", "BIGTIFF=IF_SAFER", tiled, NULL});
    if (!file->dataset)
        return fail_in_gdal(error, staged.text);
    GDALSetGeoTransform(file->dataset, file->place);
    if (file->crs)
        GDALSetProjection(file->dataset, file->crs);
    if (file->crs && !keys_hold_crs(w, file))
        GDALSetMetadataItem(file->dataset, WHOLE_CRS, file->crs, NULL);
    GDALSetRasterNoDataValue(GDALGetRasterBand(file->dataset, 1), NAN);
    return true;
}

size_t terrain_grid_file(const world *w) {
    for (size_t i = 0; i < w->rasters.count; i++)
        if (w->rasters.items[i].fixes_grid)
            return i;
    return 0;
}
