// A file of features can name other files and addresses, which GDAL would open. So it is looked at before GDAL sees it.
#ifndef APP_WORLD_GEO_VALIDATE_LAYER_H
#define APP_WORLD_GEO_VALIDATE_LAYER_H

#include "base/files.h"

// What GDAL does not tell of a GeoJSON file.
typedef struct geojson_counts {
    size_t features; // The objects in its list of features. GDAL passes over one whose "type" is not "Feature".
    size_t ids;      // Those with a member "id". GDAL makes up numbers for the rest.
} geojson_counts;

bool geo_validate_geojson(const char *file, geojson_counts *counts, vast_error *error);
bool geo_validate_geopackage(const char *file, vast_error *error);
// The .shp, with the parts beside it.
bool geo_validate_shapefile(const char *file, vast_error *error);

#endif
