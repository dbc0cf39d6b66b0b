// Terrain is kept as it was sampled, in metres and with its voids filled. Only the bake resamples it.
#include "base/number.h"
#include "world/heightfield.h"
#include "world/import.h"
#include "world/raster.h"

#include <cpl_conv.h>
#include <gdal_alg.h>
#include <string.h>

#define HIGHEST_M 1e6

typedef struct import {
    raster source;
    const terrain_options *options;
    double place[6]; // GDAL's geotransform: from a sample's corner to the raster's CRS.
    bool georeferenced;
    char *crs;
    double scale, offset, nodata;
    world_raster summary;
} import;

static bool find_place(import *in, vast_error *error) {
    const terrain_options *options = in->options;
    in->georeferenced = in->source.dataset && GDALGetGeoTransform(in->source.dataset, in->place) == CE_None;
    if (in->georeferenced) {
        in->crs = geo_crs_of(in->source.dataset);
        return isnan(options->origin[0]) ||
               fail(error, "%s says where it lies, so --origin does not apply", in->source.name);
    }
    double spacing = isnan(options->spacing_m) ? 1 : options->spacing_m;
    if (isnan(options->spacing_m))
        notice("%s does not say how far apart its samples are; taking 1 m (see --spacing)", in->source.name);
    double west = isnan(options->origin[0]) ? 0 : options->origin[0],
           south = isnan(options->origin[1]) ? 0 : options->origin[1];
    memcpy(in->place,
           (double[]){west - spacing / 2, spacing, 0, south + (in->source.height - 0.5) * spacing, 0, -spacing},
           sizeof in->place);
    return true;
}

static void find_units(import *in) {
    in->scale = 1;
    in->nodata = in->options->nodata;
    if (in->source.dataset) {
        GDALRasterBandH band = GDALGetRasterBand(in->source.dataset, 1);
        int tagged;
        double nodata = GDALGetRasterNoDataValue(band, &tagged);
        if (tagged && isnan(in->nodata))
            in->nodata = nodata;
        const char *unit = GDALGetRasterUnitType(band);
        double unit_m = strcasestr(unit, "survey") ? 1200.0 / 3937
                        : strcasestr(unit, "foot") || strcasestr(unit, "feet") || strcasecmp(unit, "ft") == 0 ? 0.3048
                                                                                                              : 1;
        in->scale = GDALGetRasterScale(band, NULL) * unit_m;
        in->offset = GDALGetRasterOffset(band, NULL) * unit_m;
    }
    // A tag is a decimal, which the samples hold only to their own precision.
    if (in->source.type == GDT_Float32)
        in->nodata = GDALAdjustValueToDataType(GDT_Float32, in->nodata, NULL, NULL);
    if (in->source.type == GDT_Byte)
        notice("%s has only 256 heights, so slopes will show terraces; export 16 bits if you can", in->source.name);
    if (isnan(in->options->heights_m[0]))
        return;
    bool floating = GDALDataTypeIsFloating(in->source.type);
    double steps = floating ? 1 : ldexp(1, GDALGetDataTypeSizeBits(in->source.type)) - 1,
           lowest = !floating && GDALDataTypeIsSigned(in->source.type) ? -(steps + 1) / 2 : 0;
    in->scale = (in->options->heights_m[1] - in->options->heights_m[0]) / steps;
    in->offset = in->options->heights_m[0] - lowest * in->scale;
}

static bool convert_row(import *in, int index, double *row, double *suspect, vast_error *error) {
    for (int i = 0; i < in->source.width; i++) {
        double sample = row[i];
        if (sample == in->nodata || isnan(sample)) {
            row[i] = NAN;
            in->summary.voids++;
            continue;
        }
        if (sample == -32768 || sample == -32767 || sample == -9999)
            *suspect = sample;
        row[i] = sample * in->scale + in->offset;
        if (!(fabs(row[i]) <= HIGHEST_M))
            return fail(error, "%s, row %d: %.9g is past the limit of %.0f km; if it marks a void, give it as --nodata",
                        in->source.name, index + 1, sample, HIGHEST_M / 1000);
        in->summary.min_m = fmin(in->summary.min_m, (float)row[i]);
        in->summary.max_m = fmax(in->summary.max_m, (float)row[i]);
    }
    return true;
}

static bool copy_heights(import *in, GDALRasterBandH band, vast_error *error) {
    int width = in->source.width, height = in->source.height;
    double *row = allocate((size_t)width, sizeof *row), suspect = 0;
    bool ok = true;
    in->summary.min_m = INFINITY;
    in->summary.max_m = -INFINITY;
    for (int j = 0; ok && j < height; j++) {
        ok = raster_row(&in->source, j, row, error) && convert_row(in, j, row, &suspect, error);
        if (ok && GDALRasterIO(band, GF_Write, 0, in->options->flip_rows ? height - 1 - j : j, width, 1, row, width, 1,
                               GDT_Float64, 0, 0) != CE_None)
            ok = fail_in_gdal(error, "writing the terrain");
    }
    free(row);
    if (ok && suspect != 0)
        notice("%s holds %g, which often marks a void; if it does here, import again with --nodata %g", in->source.name,
               suspect, suspect);
    if (ok && in->summary.min_m > in->summary.max_m)
        return fail(error, "%s has no heights, only voids", in->source.name);
    return ok;
}

static bool write_copy(import *in, const char *file, vast_error *error) {
    path folder = path_folder(file);
    TRY(folder_create(folder.text, error));
    GDALDatasetH copy =
        GDALCreate(GDALGetDriverByName("GTiff"), file, in->source.width, in->source.height, 1, GDT_Float32,
                   (char *[]){"COMPRESS=DEFLATE", "PREDICTOR=3", "BIGTIFF=IF_SAFER", NULL});
    if (!copy)
        return fail_in_gdal(error, file);
    GDALRasterBandH band = GDALGetRasterBand(copy, 1);
    GDALSetGeoTransform(copy, in->place);
    if (in->crs)
        GDALSetProjection(copy, in->crs);
    GDALSetRasterNoDataValue(band, NAN);
    bool ok = copy_heights(in, band, error);
    if (ok && in->summary.voids) {
        CPLSetConfigOption("CPL_TMPDIR", folder.text);
        ok = GDALFillNodata(band, NULL, 0, 0, 0, NULL, NULL, NULL) == CE_None || fail_in_gdal(error, "filling voids");
    }
    CPLErrorReset();
    GDALClose(copy);
    return ok && (CPLGetLastErrorType() < CE_Failure || fail_in_gdal(error, file));
}

// The first terrain fixes the map, and the spacing at which the world is baked.
static bool fit_map(world *w, import *in, vast_error *error) {
    double x[3], y[3];
    for (int i = 0; i < 3; i++)
        GDALApplyGeoTransform(in->place, in->source.width / 2.0 + (i == 1), in->source.height / 2.0 + (i == 2), &x[i],
                              &y[i]);
    bool had_crs = w->crs;
    if (in->crs && !w->crs)
        TRY(geo_crs_for_map(in->crs, x[0], y[0], &w->crs, error));
    geo_route route;
    bool ok = geo_route_open(&route, in->crs, w->crs, error), projected = route.transform;
    for (int i = 0; ok && i < 3; i++)
        ok = geo_route_apply(&route, &x[i], &y[i], error);
    geo_route_close(&route);
    TRY(ok);
    if (projected && w->has_map && !had_crs)
        return fail(
            error, "%s must be projected, but this world has no CRS to project it to; import it into a new world first",
            in->source.name);
    world_anchor(w, x[0], y[0]);
    double across = hypot(x[1] - x[0], y[1] - y[0]), along = hypot(x[2] - x[0], y[2] - y[0]),
           spacing = fmin(across, along);
    // Samples that the bake's grid cannot land on are taken twice as finely, which keeps the peaks.
    if (projected || fabs(across / along - 1) > 1e-9 || in->place[2] != 0)
        spacing = exp2(round(log2(spacing / 2)));
    else
        spacing = fabs(in->place[1]);
    if (w->rasters.count == 0) {
        w->spacing_m = spacing;
        if (projected && in->crs)
            w->terrain_crs = strdup(in->crs);
    }
    if (in->georeferenced && !isnan(in->options->spacing_m))
        w->spacing_m = in->options->spacing_m;
    return true;
}

static bool add_raster(world *w, import *in, vast_error *error) {
    TRY(find_place(in, error) && fit_map(w, in, error));
    find_units(in);
    snprintf(in->summary.file, sizeof in->summary.file, "%.200s.tif", CPLGetBasename(in->source.name));
    path name = path_format("terrain/%s", in->summary.file), staged = folder_staged(&w->folder, name.text);
    TRY(write_copy(in, staged.text, error));
    size_t index = 0;
    while (index < w->rasters.count && strcmp(w->rasters.items[index].file, in->summary.file) != 0)
        index++;
    if (index < w->rasters.count) {
        notice("this replaces %s", name.text);
        w->rasters.items[index] = in->summary;
    } else
        PUSH(w->rasters, in->summary);
    TRY(heightfield_check(w, error));
    notice("%d by %d samples, from %g to %g m, with %llu voids filled", in->source.width, in->source.height,
           in->summary.min_m, in->summary.max_m, (unsigned long long)in->summary.voids);
    return true;
}

bool import_terrain(world *w, const char *file, const terrain_options *options, vast_error *error) {
import in = {.options = options };
    bool ok = raster_open(&in.source, file, options->raw, error) && add_raster(w, &in, error);
    raster_close(&in.source);
    free(in.crs);
    return ok;
}
