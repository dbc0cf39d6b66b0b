// Between a CRS as text and GDAL's object for it. For the files of this folder.
#ifndef APP_WORLD_GEO_REFERENCE_H
#define APP_WORLD_GEO_REFERENCE_H

#include "world/geo/geo.h"

#include <ogr_srs_api.h>

// Coordinates are in the order that rasters have them. An empty one for NULL. NULL if the text is bad, or names a file.
OGRSpatialReferenceH geo_reference_from_text(const char *crs);
// Destroys the reference, which may be NULL. Gives a string to `free`, or NULL.
char *geo_reference_into_text(OGRSpatialReferenceH reference);
// The same for its part on the ground, which is NULL unless it is of a globe. The reference may be NULL, and is kept.
bool geo_reference_horizontal(OGRSpatialReferenceH given, char **out, vast_error *error);

#endif
