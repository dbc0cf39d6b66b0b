// What a raster says of its samples: in itself, in a .prj, or in the .aux.xml where GDAL, QGIS and ArcGIS put what its
// format has no room for, and what was set later.
#ifndef APP_WORLD_TERRAIN_TAGS_H
#define APP_WORLD_TERRAIN_TAGS_H

#include "world/geo/system.h"
#include "world/terrain/raster.h"

typedef struct raster_tags {
    bool placed;
    double place[6];     // GDAL's geotransform: from a sample's corner to the CRS.
    char *crs;           // To `free`. NULL if it is unknown.
    double local_unit_m; // Of `place`, if that is in a site's own grid. Otherwise 1.
    double nodata;       // NaN: none.
    double scale, offset;
    double unit_m; // Of the heights. NaN if nothing names one, or it was not asked for.
    bool down;     // The samples are depths.
} raster_tags;

// `crs` is NULL, or an EPSG code that overrules the file. With `with_unit`, it fails if the unit of the heights is not
// known, or is given in two ways. Free the tags' `crs` whatever this returns.
bool raster_tags_read(const raster *source, const char *crs, bool with_unit, raster_tags *out, vast_error *error);

#endif
