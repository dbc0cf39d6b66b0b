// A CRS can name grids and lists of definitions by their paths, and PROJ opens some of them while it parses the text.
// So the text is looked at before GDAL sees it.
#ifndef APP_WORLD_GEO_VALIDATE_CRS_H
#define APP_WORLD_GEO_VALIDATE_CRS_H

#include "base/files.h"

bool geo_validate_text(const char *crs, size_t size, vast_error *error);
// A .prj, which is all such text.
bool geo_validate_prj(const char *file, vast_error *error);
// The text among a GeoTIFF's keys. Any other kind of file passes.
bool geo_validate_tiff(FILE *file, vast_error *error);

#endif
