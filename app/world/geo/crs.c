#include "world/geo/crs.h"
#include "world/geo/reference.h"
#include "world/geo/system.h"

#include <math.h>
#include <ogr_api.h>
#include <string.h>

bool geo_crs_from_epsg(const char *text, char **out, vast_error *error) {
    geo_system system;
    bool ok = geo_system_from_epsg(text, &system, error);
    *out = system.crs;
    return ok;
}

bool geo_crs_from_wkt(const char *text, char **out, vast_error *error) {
    geo_system system;
    bool ok = geo_system_from_wkt(text, &system, error);
    *out = system.crs;
    return ok;
}

bool geo_crs_of(GDALDatasetH raster, char **out, vast_error *error) {
    return geo_reference_horizontal(GDALGetSpatialRef(raster), out, error);
}

double geo_crs_unit_m(const char *crs) {
    OGRSpatialReferenceH reference = geo_reference_from_text(crs);
    double unit_m = reference && OSRIsProjected(reference) ? OSRGetLinearUnits(reference, NULL) : 0;
    OSRDestroySpatialReference(reference);
    return unit_m;
}

bool geo_parse_point(const char *text, double point[3]) {
    OGRGeometryH shape = NULL;
    geo_start();
    char *rest = (char *)text;
    bool ok = strcasestr(text, "POINT") && OGR_G_CreateFromWkt(&rest, NULL, &shape) == OGRERR_NONE && !*rest;
    // A shapefile's points often come as sets of one.
    OGRGeometryH only = ok && OGR_G_GetGeometryCount(shape) == 1 ? OGR_G_GetGeometryRef(shape, 0) : shape;
    ok = ok && OGR_GT_Flatten(OGR_G_GetGeometryType(only)) == wkbPoint && !OGR_G_IsEmpty(only);
    if (ok) {
        OGR_G_GetPoint(only, 0, &point[0], &point[1], &point[2]);
        ok = isfinite(point[0] + point[1] + point[2]);
        point[2] = OGR_G_Is3D(only) ? point[2] : NAN;
    }
    OGR_G_DestroyGeometry(shape);
    return ok;
}

bool geo_route_open(geo_route *route, const char *from, const char *to, vast_error *error) {
    route->transform = NULL;
    if (!from || !to || !*from || !*to)
        return true;
    OGRSpatialReferenceH source = geo_reference_from_text(from), target = geo_reference_from_text(to);
    bool same = source && target && OSRIsSame(source, target);
    if (source && target && !same)
        route->transform = OCTNewCoordinateTransformation(source, target);
    OSRDestroySpatialReference(source);
    OSRDestroySpatialReference(target);
    return same || route->transform || fail_in_gdal(error, "there is no way between the two coordinate systems");
}

void geo_route_close(geo_route *route) {
    OCTDestroyCoordinateTransformation(route->transform);
}

bool geo_route_apply(const geo_route *route, double *x, double *y, vast_error *error) {
    double given_x = *x, given_y = *y;
    if (!route->transform || (OCTTransform(route->transform, 1, x, y, NULL) && isfinite(*x + *y)))
        return true;
    return fail(error, "%.10g, %.10g is not a place in its coordinate system, or is too far from the world's", given_x,
                given_y);
}
