#include "world/geo.h"

#include <cpl_conv.h>
#include <gdal_frmts.h>
#include <math.h>
#include <string.h>

void geo_start(void) {
    if (GDALGetDriverCount())
        return;
    CPLSetErrorHandler(CPLQuietErrorHandler);
    OSRSetPROJEnableNetwork(0);
    GDALSetCacheMax64(128 << 20);
    // Otherwise GDAL writes .aux.xml files beside what it reads.
    CPLSetConfigOption("GDAL_PAM_ENABLED", "NO");
    GDALRegister_GTiff();
    GDALRegister_SRTMHGT();
    GDALRegister_AAIGrid();
    GDALRegister_PNG();
    GDALRegister_MEM();
}

bool geo_open_raster(const char *name, GDALDatasetH *out, vast_error *error) {
    static const char *const drivers[] = {"GTiff", "SRTMHGT", "AAIGrid", "PNG", NULL};
    path real;
    geo_start();
    // GDAL takes a name such as /vsicurl/... for an address, so it only gets the names of files that exist.
    TRY(file_find(name, &real, error));
    CPLErrorReset();
    *out = GDALOpenEx(real.text, GDAL_OF_RASTER, drivers, NULL, NULL);
    if (*out)
        return true;
    if (CPLGetLastErrorType() >= CE_Failure)
        return fail(error, "%s is damaged or cut off: %s", name, CPLGetLastErrorMsg());
    return fail(
        error, "%s is cut off, or is not GeoTIFF, HGT, Esri ASCII or PNG; for bare samples, give --raw WxH:TYPE", name);
}

// Takes the reference, which may be NULL.
static char *to_text(OGRSpatialReferenceH reference) {
    char *wkt = NULL, *copy = NULL;
    if (reference &&
        OSRExportToWktEx(reference, &wkt, (const char *[]){"FORMAT=WKT2_2019", "MULTILINE=NO", NULL}) == OGRERR_NONE)
        copy = strdup(wkt);
    CPLFree(wkt);
    OSRRelease(reference);
    return copy;
}

static OGRSpatialReferenceH from_text(const char *crs) {
    geo_start();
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
    *out = to_text(reference);
    return (known && *out) || fail(error, "%s is not a known CRS; write it like EPSG:32617", text);
}

char *geo_crs_of(GDALDatasetH raster) {
    OGRSpatialReferenceH reference = GDALGetSpatialRef(raster);
    return reference && (OSRIsProjected(reference) || OSRIsGeographic(reference)) ? to_text(OSRClone(reference)) : NULL;
}

static bool is_in_true_metres(OGRSpatialReferenceH reference) {
    const char *projection = OSRGetAttrValue(reference, "PROJECTION", 0);
    // Plain Mercator calls its unit a metre, but stretches it by 40% at 45° north.
    return OSRIsProjected(reference) && OSRGetLinearUnits(reference, NULL) == 1 &&
           !(projection && strncmp(projection, "Mercator", 8) == 0);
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
    OSRRelease(reference);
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

bool geo_route_open(geo_route *route, const char *from, const char *to, vast_error *error) {
    route->transform = NULL;
    if (!from || !to || !*from || !*to)
        return true;
    OGRSpatialReferenceH source = from_text(from), target = from_text(to);
    bool same = source && target && OSRIsSame(source, target);
    if (source && target && !same)
        route->transform = OCTNewCoordinateTransformation(source, target);
    OSRRelease(source);
    OSRRelease(target);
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
