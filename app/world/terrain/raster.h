// A file of heights, read a row at a time: through GDAL, or as bare samples.
#ifndef APP_RASTER_H
#define APP_RASTER_H

#include "world/geo/geo.h"

typedef struct raster {
    const char *name;
    int width, height;
    GDALDataType type;
    GDALDatasetH dataset; // NULL for bare samples.
    FILE *bare;
    bool big_endian;
    int bits;             // That a sample uses of its type.
    GDALRasterBandH mask; // Its transparency, or a mask of its voids. May be NULL.
    bool colour;          // It has red, green and blue, which must be the same.
    GDALColorTableH palette;
    double *spare; // A row.
} raster;

// `raw` is NULL, or WxH:TYPE. Call `raster_close` whatever this returns.
bool raster_open(raster *r, const char *name, const char *raw, vast_error *error);
void raster_close(raster *r);
// NaN where it is masked.
bool raster_row(raster *r, int index, double *samples, vast_error *error);

#endif
