#include "world/geo/reference.h"
#include "world/geo/validate_crs.h"

#include <cpl_conv.h>
#include <string.h>

OGRSpatialReferenceH geo_reference_from_text(const char *crs) {
    geo_start();
    vast_error refusal;
    if (crs && !geo_validate_text(crs, strlen(crs), &refusal)) {
        CPLError(CE_Failure, CPLE_AppDefined, "%s", refusal.message);
        return NULL;
    }
    OGRSpatialReferenceH reference = OSRNewSpatialReference(crs);
    if (reference)
        OSRSetAxisMappingStrategy(reference, OAMS_TRADITIONAL_GIS_ORDER);
    return reference;
}

char *geo_reference_into_text(OGRSpatialReferenceH reference) {
    char *wkt = NULL, *copy = NULL;
    if (reference &&
        OSRExportToWktEx(reference, &wkt, (const char *[]){"FORMAT=WKT2_2019", "MULTILINE=NO", NULL}) == OGRERR_NONE)
        copy = strdup(wkt);
    CPLFree(wkt);
    OSRDestroySpatialReference(reference);
    return copy;
}

bool geo_reference_horizontal(OGRSpatialReferenceH given, char **out, vast_error *error) {
    *out = NULL;
    if (!given || !(OSRIsProjected(given) || OSRIsGeographic(given)))
        return true;
    // Heights are never shifted from one datum to another.
    OGRSpatialReferenceH level = OSRClone(given);
    OSRStripVertical(level);
    if (OSRGetAxesCount(level) > 2)
        OSRDemoteTo2D(level, NULL);
    *out = geo_reference_into_text(level);
    return !*out || geo_validate_text(*out, strlen(*out), error);
}
