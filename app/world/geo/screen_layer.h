// A file of features can name other files and addresses, which GDAL would open. So it is looked at before GDAL sees it.
#ifndef APP_GEO_SCREEN_LAYER_H
#define APP_GEO_SCREEN_LAYER_H

#include "base/files.h"

// `ids` is how many features have a member "id", which GDAL does not tell from the numbers that it makes up.
bool geo_screen_geojson(const char *file, size_t *ids, vast_error *error);
bool geo_screen_geopackage(const char *file, vast_error *error);
// The .shp, with the parts beside it.
bool geo_screen_shapefile(const char *file, vast_error *error);

#endif
