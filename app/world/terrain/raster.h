// A file of heights, read a row at a time: through GDAL, or as bare samples.
#ifndef APP_WORLD_TERRAIN_RASTER_H
#define APP_WORLD_TERRAIN_RASTER_H

#include "world/geo/geo.h"

typedef struct raster {
    const char *name;
    int width, height;
    GDALDataType type;
    GDALDatasetH dataset; // NULL for bare samples.
    FILE *bare;
    bool big_endian;
    int bits;                 // That a sample uses of its type.
    GDALRasterBandH masks[3]; // Zero in any of these marks a void: its transparency, a mask in it, and one beside it.
    size_t mask_count;
    GDALDatasetH mask_file;
    bool colour; // It has red, green and blue, which must be the same.
    GDALColorTableH palette;
    double *spare; // A row.
} raster;

// `raw` is NULL, or WxH:TYPE. Call `raster_close` whatever this returns.
bool raster_open(raster *r, const char *name, const char *raw, vast_error *error);
void raster_close(raster *r);
// The file beside it that has one of two endings, added to its name or in place of its own. Empty if there is none.
bool raster_find_sidecar(const raster *r, const char *const endings[2], bool added, path *out, vast_error *error);
// NaN where it is masked.
bool raster_row(raster *r, int index, double *samples, vast_error *error);

#endif
