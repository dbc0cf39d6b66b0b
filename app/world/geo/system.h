// All that a coordinate system says, of heights as well as of places.
#ifndef APP_WORLD_GEO_SYSTEM_H
#define APP_WORLD_GEO_SYSTEM_H

#include "world/geo/geo.h"

typedef struct geo_system {
    char *crs;           // Of places on a globe, to `free`. NULL if it has none.
    double local_unit_m; // Of places, in a site's own grid that is not tied to a globe. Zero: it is not one.
    bool has_heights;
    bool down; // Its heights are depths.
    char height_unit[64];
    double height_unit_m; // Zero if it names a unit and does not say how long that is.
} geo_system;

// All zeros if the raster has none.
bool geo_system_of(GDALDatasetH raster, geo_system *out, vast_error *error);
// Such as EPSG:32617, or EPSG:2283+6360 with a code for its heights.
bool geo_system_from_epsg(const char *text, geo_system *out, vast_error *error);
bool geo_system_from_wkt(const char *text, geo_system *out, vast_error *error);
// A .prj holds WKT, or Arc/Info's older lines of keywords.
bool geo_system_from_prj(const char *file, geo_system *out, vast_error *error);

// The length of a unit such as "ft" or "US survey foot", whatever its case and punctuation. Zero if it is not known.
double geo_unit_m(const char *name);
// Sets the unit of heights to the one with this EPSG code, which may not be known.
void geo_system_set_unit(geo_system *system, int code);
// Whether the name is blank, or is a word such as "unknown" that programs write for a blank.
bool geo_unit_is_blank(const char *name);

#endif
