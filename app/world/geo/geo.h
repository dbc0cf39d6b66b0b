// GDAL, set up for local files only.
#ifndef APP_WORLD_GEO_GEO_H
#define APP_WORLD_GEO_GEO_H

#include "base/files.h"

#include <gdal.h>

void geo_start(void);
// Says what GDAL last complained of, and is false.
#define fail_in_gdal(error, name) fail(error, "%s: %s", name, CPLGetLastErrorMsg())
// It has a band, and GDAL reads no other file for it than a .prj or a world file beside it.
bool geo_open_raster(const char *name, GDALDatasetH *out, vast_error *error);
// Looks for a file that goes with a raster. One that is there and is not a plain file is refused.
bool geo_find_sidecar(const char *file, bool *found, vast_error *error);

#endif
