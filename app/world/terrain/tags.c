// GDAL's own reading of an .aux.xml is off, since it would follow the other files that one can name.
#include "world/terrain/tags.h"
#include "base/number.h"
#include "world/geo/crs.h"
#include "world/table/table.h"

#include <cpl_minixml.h>
#include <string.h>

enum { MOST_SIDECAR_MIB = 16 };

static double unit_named(const char *name) {
    static const struct {
        const char *names;
        double size_m;
    } units[] = {{"m,metre,metres,meter,meters", 1},
                 {"ft,foot,feet,international foot", 0.3048},
                 {"US survey foot,US survey feet,us-ft,ftUS,foot US", 1200.0 / 3937},
                 {"cm,centimetre,centimeter", 0.01},
                 {"mm,millimetre,millimeter", 0.001}};
    for (size_t i = COUNT_OF(units); i-- > 0;)
        if (table_header_is(name, units[i].names))
            return units[i].size_m;
    return NAN;
}

static bool take_number(const CPLXMLNode *band, const char *tag, double *out, vast_error *error) {
    const char *text = CPLGetXMLValue(band, tag, NULL);
    if (!text)
        return true;
    char *end;
    *out = strtod(text, &end);
    return (end != text && !*end) || fail(error, "its %s is not a number", tag);
}

static bool take_place(const char *text, raster_tags *tags, vast_error *error) {
    tags->placed = true;
    for (size_t i = 0; i < COUNT_OF(tags->place); i++) {
        char *end;
        tags->place[i] = strtod(text, &end);
        if (end == text || !isfinite(tags->place[i]))
            return fail(error, "its GeoTransform is not six numbers");
        text = end + (*end == ',');
    }
    return true;
}

static bool take_sidecar(CPLXMLNode *root, bool with_crs, raster_tags *tags, vast_error *error) {
    const CPLXMLNode *all = CPLGetXMLNode(root, "=PAMDataset");
    if (!all)
        return fail(error, "it is damaged; remove it, or mend it");
    const char *place = CPLGetXMLValue(all, "GeoTransform", NULL), *crs = CPLGetXMLValue(all, "SRS", NULL);
    TRY(!place || take_place(place, tags, error));
    TRY(!crs || !with_crs || geo_crs_from_wkt(crs, &tags->crs, error));
    for (const CPLXMLNode *band = all->psChild; band; band = band->psNext) {
        if (strcmp(band->pszValue, "PAMRasterBand") != 0 || strcmp(CPLGetXMLValue(band, "band", ""), "1") != 0)
            continue;
        TRY(take_number(band, "NoDataValue", &tags->nodata, error) && take_number(band, "Scale", &tags->scale, error) &&
            take_number(band, "Offset", &tags->offset, error));
        const char *unit = CPLGetXMLValue(band, "UnitType", NULL);
        tags->unit_m = unit ? unit_named(unit) : tags->unit_m;
    }
    return true;
}

static bool read_sidecar(const char *name, bool with_crs, raster_tags *tags, vast_error *error) {
    path file = path_format("%s.aux.xml", name);
    struct stat status;
    if (lstat(file.text, &status))
        return true;
    if (!S_ISREG(status.st_mode) || status.st_size > MOST_SIDECAR_MIB << 20)
        return fail(error, "%s is not a plain file of up to %d MiB", file.text, MOST_SIDECAR_MIB);
    bytes text = {0};
    bool ok = file_read(file.text, &text, error);
    CPLXMLNode *root = ok ? CPLParseXMLString(text.items) : NULL;
    ok = ok && (take_sidecar(root, with_crs, tags, error) || blame(error, "%s", file.text));
    CPLDestroyXMLNode(root);
    free(text.items);
    return ok;
}

bool raster_tags_read(GDALDatasetH dataset, const char *name, bool with_crs, raster_tags *out, vast_error *error) {
    *out = (raster_tags){.nodata = NAN, .scale = 1, .unit_m = NAN};
    if (!dataset)
        return true;
    GDALRasterBandH band = GDALGetRasterBand(dataset, 1);
    int tagged = 0;
    double nodata = GDALGetRasterNoDataValue(band, &tagged);
    out->placed = GDALGetGeoTransform(dataset, out->place) == CE_None;
    out->nodata = tagged ? nodata : NAN;
    out->scale = GDALGetRasterScale(band, NULL);
    out->offset = GDALGetRasterOffset(band, NULL);
    out->unit_m = unit_named(GDALGetRasterUnitType(band));
    TRY(read_sidecar(name, with_crs, out, error));
    if (!out->placed) {
        free(out->crs);
        out->crs = NULL;
    }
    return !with_crs || !out->placed || out->crs || geo_crs_of(dataset, &out->crs, error) || blame(error, "%s", name);
}
