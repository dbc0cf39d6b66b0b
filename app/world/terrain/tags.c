// GDAL's own reading of an .aux.xml is off, since it would follow the other files that one can name.
#include "world/terrain/tags.h"
#include "world/geo/tiff.h"

#include <cpl_minixml.h>
#include <math.h>
#include <string.h>

enum { MOST_SIDECAR_MIB = 16 };

// What can speak of a raster's CRS and unit. Each overrules those after it.
enum { BY_USER, BY_AUX_XML, BY_RASTER, BY_PRJ, SPEAKERS };

typedef struct statement {
    geo_system system;
    char band_unit[64];
} statement;

typedef struct reading {
    const raster *source;
    raster_tags *tags;
    statement said[SPEAKERS];
} reading;

static void take_band_unit(statement *into, const char *name) {
    snprintf(into->band_unit, sizeof into->band_unit, "%s", name && !geo_unit_is_blank(name) ? name : "");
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

static bool take_aux_xml(reading *r, CPLXMLNode *root, vast_error *error) {
    raster_tags *tags = r->tags;
    const CPLXMLNode *all = CPLGetXMLNode(root, "=PAMDataset");
    if (!all)
        return fail(error, "it is damaged; remove it, or mend it");
    const char *place = CPLGetXMLValue(all, "GeoTransform", NULL), *crs = CPLGetXMLValue(all, "SRS", NULL);
    TRY(!place || take_place(place, tags, error));
    TRY(!crs || geo_system_from_wkt(crs, &r->said[BY_AUX_XML].system, error) || r->said[BY_USER].system.crs);
    for (const CPLXMLNode *band = all->psChild; band; band = band->psNext) {
        if (strcmp(band->pszValue, "PAMRasterBand") != 0 || strcmp(CPLGetXMLValue(band, "band", ""), "1") != 0)
            continue;
        TRY(take_number(band, "NoDataValue", &tags->nodata, error) && take_number(band, "Scale", &tags->scale, error) &&
            take_number(band, "Offset", &tags->offset, error));
        take_band_unit(&r->said[BY_AUX_XML], CPLGetXMLValue(band, "UnitType", NULL));
    }
    return true;
}

static bool read_aux_xml(reading *r, vast_error *error) {
    path file;
    struct stat status;
    TRY(raster_find_sidecar(r->source, (const char *[]){"aux.xml", "AUX.XML"}, true, &file, error));
    if (stat(file.text, &status))
        return true;
    if (status.st_size > MOST_SIDECAR_MIB << 20)
        return fail(error, "%s is larger than the limit of %d MiB", file.text, MOST_SIDECAR_MIB);
    bytes text = {0};
    bool ok = file_read(file.text, &text, error);
    CPLXMLNode *root = ok ? CPLParseXMLString(text.items) : NULL;
    ok = ok && (take_aux_xml(r, root, error) || blame(error, "%s", file.text));
    CPLDestroyXMLNode(root);
    free(text.items);
    return ok;
}

// Lidar surveys often give the code of a vertical CRS in metres for its datum alone, and feet in a key of their own.
// GDAL then goes by the code, and gives the band the metre too.
static bool read_unit_key(const char *name, statement *said, vast_error *error) {
    enum { METRE = 9001, USER_DEFINED = 32767 };
    FILE *file = fopen(name, "rb");
    if (!file)
        return fail_on_file(error, name);
    int code = tiff_vertical_unit(file);
    fclose(file);
    geo_system *system = &said->system;
    if (!code || code == METRE || code == USER_DEFINED || (system->height_unit_m != 0 && system->height_unit_m != 1))
        return true;
    if (strcmp(said->band_unit, system->height_unit) == 0)
        *said->band_unit = '\0';
    geo_system_set_unit(system, code);
    return true;
}

static bool read_raster(reading *r, vast_error *error) {
    GDALDatasetH dataset = r->source->dataset;
    GDALRasterBandH band = GDALGetRasterBand(dataset, 1);
    raster_tags *tags = r->tags;
    int tagged = 0;
    double nodata = GDALGetRasterNoDataValue(band, &tagged);
    tags->placed = GDALGetGeoTransform(dataset, tags->place) == CE_None;
    tags->nodata = tagged ? nodata : NAN;
    tags->scale = GDALGetRasterScale(band, NULL);
    tags->offset = GDALGetRasterOffset(band, NULL);
    take_band_unit(&r->said[BY_RASTER], GDALGetRasterUnitType(band));
    TRY(geo_system_of(dataset, &r->said[BY_RASTER].system, error) || r->said[BY_USER].system.crs ||
        blame(error, "%s", r->source->name));
    return read_unit_key(r->source->name, &r->said[BY_RASTER], error);
}

// The first that says where the raster lies. The last if none does.
static geo_system *system_of_places(reading *r) {
    size_t i = 0;
    while (i + 1 < SPEAKERS && !r->said[i].system.crs && r->said[i].system.local_unit_m == 0)
        i++;
    return &r->said[i].system;
}

// GDAL reads a .prj for Esri ASCII alone. A bad one does no harm where something else gives the CRS.
static bool read_prj(reading *r, vast_error *error) {
    geo_system *system = &r->said[BY_PRJ].system;
    path file;
    TRY(raster_find_sidecar(r->source, (const char *[]){"prj", "PRJ"}, false, &file, error));
    return !*file.text || geo_system_from_prj(file.text, system, error) || system_of_places(r) != system ||
           blame(error, "give --crs, or mend or remove this");
}

static void settle_places(reading *r) {
    geo_system *system = system_of_places(r);
    raster_tags *tags = r->tags;
    if (tags->placed || system == &r->said[BY_USER].system) {
        tags->crs = system->crs;
        system->crs = NULL;
    }
    tags->local_unit_m = tags->placed && system->local_unit_m > 0 ? system->local_unit_m : 1;
}

static bool settle_unit(const statement *said, double *unit_m, vast_error *error) {
    const geo_system *system = &said->system;
    // GDAL gives a band with no unit that of the CRS, by name.
    const char *band = strcmp(said->band_unit, system->height_unit) == 0 ? "" : said->band_unit;
    double band_m = geo_unit_m(band), system_m = system->height_unit_m;
    if (*band && band_m == 0)
        return fail(error, "its heights are in \"%s\", which is not a known unit", band);
    if (!*band && *system->height_unit && system_m == 0)
        return fail(error, "its heights are in \"%s\", which is not a known unit", system->height_unit);
    // A band's "ft" may be any of the feet, which differ by parts in a million.
    if (band_m > 0 && system_m > 0 && fabs(band_m / system_m - 1) > 1e-4)
        return fail(error, "its band says that its heights are in %s, and its CRS says %s", band, system->height_unit);
    *unit_m = system_m > 0 ? system_m : band_m > 0 ? band_m : NAN;
    return true;
}

static bool settle_heights(const reading *r, bool with_unit, vast_error *error) {
    for (size_t i = SPEAKERS; i-- > 0;)
        if (r->said[i].system.has_heights)
            r->tags->down = r->said[i].system.down;
    for (size_t i = 0; with_unit && i < SPEAKERS && isnan(r->tags->unit_m); i++)
        if (!settle_unit(&r->said[i], &r->tags->unit_m, error)) {
            vast_error cause = *error;
            return fail(error, "%s: %s; give --unit, such as --unit ft or --unit 0.1m", r->source->name, cause.message);
        }
    return true;
}

bool raster_tags_read(const raster *source, const char *crs, bool with_unit, raster_tags *out, vast_error *error) {
    *out = (raster_tags){.nodata = NAN, .scale = 1, .unit_m = NAN};
    reading r = {.source = source, .tags = out};
    bool ok = (!crs || geo_system_from_epsg(crs, &r.said[BY_USER].system, error)) &&
              (!source->dataset || (read_raster(&r, error) && read_aux_xml(&r, error) && read_prj(&r, error))) &&
              settle_heights(&r, with_unit, error);
    settle_places(&r);
    for (size_t i = 0; i < SPEAKERS; i++)
        free(r.said[i].system.crs);
    return ok;
}
