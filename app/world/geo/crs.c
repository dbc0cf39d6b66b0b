#include "world/geo/crs.h"
#include "world/geo/screen.h"

#include <cpl_conv.h>
#include <math.h>
#include <ogr_api.h>
#include <string.h>

// Takes the reference, which may be NULL.
static char *to_text(OGRSpatialReferenceH reference) {
    char *wkt = NULL, *copy = NULL;
    if (reference &&
        OSRExportToWktEx(reference, &wkt, (const char *[]){"FORMAT=WKT2_2019", "MULTILINE=NO", NULL}) == OGRERR_NONE)
        copy = strdup(wkt);
    CPLFree(wkt);
    OSRDestroySpatialReference(reference);
    return copy;
}

static OGRSpatialReferenceH from_text(const char *crs) {
    geo_start();
    vast_error refusal;
    if (crs && !geo_screen_text(crs, strlen(crs), &refusal)) {
        CPLError(CE_Failure, CPLE_AppDefined, "%s", refusal.message);
        return NULL;
    }
    OGRSpatialReferenceH reference = OSRNewSpatialReference(crs);
    if (reference)
        OSRSetAxisMappingStrategy(reference, OAMS_TRADITIONAL_GIS_ORDER);
    return reference;
}

bool geo_crs_from_epsg(const char *text, char **out, vast_error *error) {
    char *end = NULL;
    long code = strncasecmp(text, "EPSG:", 5) == 0 ? strtol(text + 5, &end, 10) : 0;
    OGRSpatialReferenceH reference = from_text(NULL);
    bool known = code > 0 && code < 1000000 && !*end && OSRImportFromEPSG(reference, (int)code) == OGRERR_NONE;
    known = known && (OSRIsProjected(reference) || OSRIsGeographic(reference));
    OSRStripVertical(reference);
    *out = to_text(reference);
    return (known && *out) || fail_usage(error, "%s is not a known CRS; write it like EPSG:32617", text);
}

// NULL for one that is not of the Earth.
static bool horizontal_part(OGRSpatialReferenceH given, char **out, vast_error *error) {
    *out = NULL;
    if (!given || !(OSRIsProjected(given) || OSRIsGeographic(given)))
        return true;
    // Heights are never shifted from one datum to another.
    OGRSpatialReferenceH level = OSRClone(given);
    OSRStripVertical(level);
    *out = to_text(level);
    return !*out || geo_screen_text(*out, strlen(*out), error);
}

bool geo_crs_from_wkt(const char *text, char **out, vast_error *error) {
    OGRSpatialReferenceH given = from_text(text);
    bool ok = given ? horizontal_part(given, out, error) : fail_in_gdal(error, "its CRS");
    OSRDestroySpatialReference(given);
    return ok;
}

bool geo_crs_of(GDALDatasetH raster, char **out, vast_error *error) {
    return horizontal_part(GDALGetSpatialRef(raster), out, error);
}

double geo_crs_unit_m(const char *crs) {
    OGRSpatialReferenceH reference = from_text(crs);
    double unit_m = reference && OSRIsProjected(reference) ? OSRGetLinearUnits(reference, NULL) : 0;
    OSRDestroySpatialReference(reference);
    return unit_m;
}

static bool is_in_true_metres(OGRSpatialReferenceH reference) {
    const char *projection = OSRGetAttrValue(reference, "PROJECTION", 0);
    // Maps of the whole world call their unit a metre, but stretch it by 40% at 45° north.
    return OSRIsProjected(reference) && OSRGetLinearUnits(reference, NULL) == 1 &&
           !(projection && (strncmp(projection, "Mercator", 8) == 0 || strcmp(projection, "Equirectangular") == 0));
}

bool geo_crs_for_map(const char *crs, double x, double y, char **out, vast_error *error) {
    OGRSpatialReferenceH reference = from_text(crs);
    if (!reference)
        return fail_in_gdal(error, "the CRS");
    if (is_in_true_metres(reference)) {
        *out = to_text(reference);
        return true;
    }
    char *degrees = to_text(OSRCloneGeogCS(reference));
    OSRDestroySpatialReference(reference);
    geo_route route;
    bool ok = geo_route_open(&route, crs, degrees, error) && geo_route_apply(&route, &x, &y, error);
    if (ok && !(fabs(y) <= 90 && fabs(x) <= 360))
        ok = fail(error, "%g, %g is not a longitude and a latitude", x, y);
    if (ok) {
        reference = from_text(degrees);
        OSRSetProjCS(reference, "Local transverse Mercator");
        OSRSetTM(reference, round(y * 100) / 100, round(x * 100) / 100, 1, 0, 0);
        *out = to_text(reference);
    }
    geo_route_close(&route);
    free(degrees);
    return ok;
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
    OGRSpatialReferenceH source = from_text(from), target = from_text(to);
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

bool geo_convert_area(const char *from, const char *to, const double area[4], double out[4], vast_error *error) {
    geo_route route;
    bool ok = geo_route_open(&route, from, to, error);
    out[0] = out[1] = INFINITY, out[2] = out[3] = -INFINITY;
    for (int corner = 0; ok && corner < 4; corner++) {
        double x = area[corner % 2 ? 2 : 0], y = area[corner / 2 ? 3 : 1];
        ok = geo_route_apply(&route, &x, &y, error);
        out[0] = fmin(out[0], x), out[1] = fmin(out[1], y);
        out[2] = fmax(out[2], x), out[3] = fmax(out[3], y);
    }
    geo_route_close(&route);
    return ok;
}
