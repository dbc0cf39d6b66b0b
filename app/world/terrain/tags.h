// What a raster says of its samples: in itself, or in the .aux.xml where GDAL, QGIS and ArcGIS put what its format has
// no room for, and what was set later.
#ifndef APP_TAGS_H
#define APP_TAGS_H

#include "world/geo/geo.h"

typedef struct raster_tags {
    bool placed;
    double place[6]; // GDAL's geotransform: from a sample's corner to the CRS.
    char *crs;       // To `free`. NULL if it is unknown, or was not asked for.
    double nodata;   // NaN: none.
    double scale, offset;
    double unit_m; // NaN if it names none that is known.
} raster_tags;

// `dataset` is NULL for bare samples, which say nothing.
bool raster_tags_read(GDALDatasetH dataset, const char *name, bool with_crs, raster_tags *out, vast_error *error);

#endif
