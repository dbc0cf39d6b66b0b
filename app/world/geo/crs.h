// Coordinate systems, and the ways between them. A CRS is WKT, or NULL where it is unknown.
#ifndef APP_WORLD_GEO_CRS_H
#define APP_WORLD_GEO_CRS_H

#include "world/geo/geo.h"

#include <ogr_srs_api.h>

// These give strings to `free`.
bool geo_crs_from_epsg(const char *text, char **out, vast_error *error);
bool geo_crs_from_wkt(const char *text, char **out, vast_error *error);
bool geo_crs_of(GDALDatasetH raster, char **out, vast_error *error);
// The CRS itself if, over this area of it, it is in true metres with north upwards. Otherwise a transverse Mercator
// that is centred there. The area is its least x and y, and then its greatest.
bool geo_crs_for_area(const char *crs, const double area[4], char **out, vast_error *error);
// The same for one point.
bool geo_crs_for_map(const char *crs, double x, double y, char **out, vast_error *error);

// The length of its unit. Zero for degrees.
double geo_crs_unit_m(const char *crs);

// One point as WKT. Its z is NaN if it has none.
bool geo_parse_point(const char *text, double point[3]);

// A way from one CRS to another. It changes nothing if they are the same or one is unknown.
typedef struct geo_route {
    OGRCoordinateTransformationH transform;
} geo_route;
bool geo_route_open(geo_route *route, const char *from, const char *to, vast_error *error);
void geo_route_close(geo_route *route);
// Easting or longitude first.
bool geo_route_apply(const geo_route *route, double *x, double *y, vast_error *error);

#endif
