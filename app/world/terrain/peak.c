#include "world/terrain/peak.h"
#include "world/geo/crs.h"
#include "world/terrain/terrain_file.h"

#include <math.h>

static bool find_highest(const terrain_file *file, map_point *out) {
    float *row = allocate((size_t)file->width, sizeof *row), highest = -INFINITY;
    bool ok = true;
    *out = (map_point){0, 0};
    for (int j = 0; ok && j < file->height; j++) {
        ok = GDALRasterIO(GDALGetRasterBand(file->dataset, 1), GF_Read, 0, j, file->width, 1, row, file->width, 1,
                          GDT_Float32, 0, 0) == CE_None;
        for (int i = 0; i < file->width; i++)
            if (row[i] > highest)
                highest = row[i], *out = (map_point){i + 0.5, j + 0.5};
    }
    free(row);
    GDALApplyGeoTransform((double *)file->place, out->x, out->y, &out->x, &out->y);
    return ok;
}

bool terrain_file_peak(const world *w, size_t index, map_point *out, vast_error *error) {
    terrain_file file;
    geo_route route = {0};
    bool ok = terrain_file_open(w, index, &file, error) &&
              (find_highest(&file, out) || fail_in_gdal(error, w->rasters.items[index].file)) &&
              geo_route_open(&route, file.crs, w->crs, error) && geo_route_apply(&route, &out->x, &out->y, error);
    geo_route_close(&route);
    terrain_file_close(&file);
    return ok;
}
