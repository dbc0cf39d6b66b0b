#include "world/geo/layer.h"
#include "world/geo/crs.h"
#include "world/geo/validate_layer.h"

#include <cpl_conv.h>
#include <ogr_api.h>
#include <string.h>

// GDAL exports these to C, but declares them in a header for C++.
void RegisterOGRGeoJSON(void);
void RegisterOGRGeoPackage(void);
void RegisterOGRShape(void);

typedef enum layer_format { NO_LAYER, GEOJSON, GEOPACKAGE, SHAPEFILE } layer_format;

static const struct {
    const char *name, *driver, *options[3];
    void (*enable)(void);
} formats[] = {[GEOJSON] = {"GeoJSON", "GeoJSON", {"DATE_AS_STRING=YES"}, RegisterOGRGeoJSON},
               [GEOPACKAGE] = {"a GeoPackage", "GPKG", {"IMMUTABLE=YES", "LIST_ALL_TABLES=NO"}, RegisterOGRGeoPackage},
               [SHAPEFILE] = {"a Shapefile", "ESRI Shapefile", {NULL}, RegisterOGRShape}};

static layer_format format_of(const char *file) {
    char start[256] = {0};
    path real;
    FILE *in = file_find(file, &real, &(vast_error){0}) ? fopen(real.text, "rb") : NULL;
    if (!in)
        return NO_LAYER;
    size_t size = fread(start, 1, sizeof start - 1, in);
    fclose(in);
    if (strcmp(start, "SQLite format 3") == 0)
        return GEOPACKAGE;
    if (size >= 4 && memcmp(start, "\0\0\x27\x0a", 4) == 0)
        return SHAPEFILE;
    return start[strspn(start, "\xef\xbb\xbf \t\r\n")] == '{' ? GEOJSON : NO_LAYER;
}

bool geo_is_layer(const char *file) {
    return format_of(file) != NO_LAYER;
}

static bool has_places(OGRLayerH layer) {
    return OGR_L_GetGeomType(layer) != wkbNone;
}

// A GIS keeps its styles in tables beside the layer, which have no geometry.
static bool choose_layer(geo_layer *out, const char *file, const char *wanted, vast_error *error) {
    int count = GDALDatasetGetLayerCount(out->dataset), found = 0;
    char names[200] = "";
    for (int i = 0; i < count; i++) {
        OGRLayerH layer = GDALDatasetGetLayer(out->dataset, i);
        size_t used = strlen(names);
        snprintf(names + used, sizeof names - used, "%s%s", i ? ", " : "", OGR_L_GetName(layer));
        if (wanted ? strcmp(wanted, OGR_L_GetName(layer)) == 0 : count == 1 || has_places(layer)) {
            out->features = layer;
            found++;
        }
    }
    if (!count)
        return fail(error, "%s has no layer of features", file);
    return found == 1 || fail(error, "%s has the layers %s; choose one of them with --layer", file, names);
}

static bool has_prj(const char *shapefile) {
    struct stat status;
    return (stat(CPLResetExtension(shapefile, "prj"), &status) == 0 ||
            stat(CPLResetExtension(shapefile, "PRJ"), &status) == 0) &&
           status.st_size;
}

static bool read_crs(geo_layer *out, vast_error *error) {
    OGRSpatialReferenceH given = OGR_L_GetSpatialRef(out->features);
    // A GeoPackage's way to say that it has none.
    if (!given || (OSRGetName(given) && strncasecmp(OSRGetName(given), "Undefined", strlen("Undefined")) == 0))
        return true;
    char *wkt = NULL;
    bool ok = OSRExportToWktEx(given, &wkt, (const char *[]){"FORMAT=WKT2_2019", NULL}) == OGRERR_NONE
                  ? geo_crs_from_wkt(wkt, &out->crs, error)
                  : fail_in_gdal(error, "its CRS");
    CPLFree(wkt);
    return ok;
}

bool geo_layer_open(geo_layer *out, const char *file, const char *layer, bool raw_text, vast_error *error) {
    *out = (geo_layer){0};
    path real;
    // GDAL takes a name such as /vsicurl/... for an address, so it only gets the names of files that exist.
    TRY(file_find(file, &real, error));
    layer_format format = format_of(real.text);
    if (format == NO_LAYER)
        return fail(error, "%s is not GeoJSON, a GeoPackage or a Shapefile", file);
    geo_start();
    formats[format].enable();
    geojson_counts listed = {0};
    bool ok = format == GEOJSON      ? geo_validate_geojson(real.text, &listed, error)
              : format == GEOPACKAGE ? geo_validate_geopackage(real.text, error)
                                     : geo_validate_shapefile(real.text, error);
    TRY(ok || blame(error, "%s", file));
    const char *const drivers[] = {formats[format].driver, NULL}, *const raw[] = {"ENCODING=", NULL},
                      *const alone[] = {path_name(real.text), NULL};
    CPLErrorReset();
    out->dataset = GDALOpenEx(real.text, GDAL_OF_VECTOR, drivers,
                              format == SHAPEFILE && raw_text ? raw : formats[format].options, alone);
    if (!out->dataset || CPLGetLastErrorType() >= CE_Failure)
        return fail(error, "%s is damaged, cut off, or not %s%s%s", file, formats[format].name,
                    *CPLGetLastErrorMsg() ? ": " : "", CPLGetLastErrorMsg());
    TRY(choose_layer(out, file, layer, error));
    size_t found = listed.features ? (size_t)OGR_L_GetFeatureCount(out->features, true) : 0;
    if (found < listed.features)
        return fail(error, "%s: %zu of its %zu features lack \"type\": \"Feature\"", file, listed.features - found,
                    listed.features);
    if (*OGR_L_GetFIDColumn(out->features))
        out->id_name = OGR_L_GetFIDColumn(out->features);
    else if (listed.ids && listed.ids == found)
        out->id_name = "id";
    if (format == SHAPEFILE && has_places(out->features) && !OGR_L_GetSpatialRef(out->features) && has_prj(real.text))
        return fail(error, "%s: its .prj is not a CRS; delete it, and give the CRS with --crs", file);
    return read_crs(out, error) || blame(error, "%s", file);
}

void geo_layer_close(geo_layer *layer) {
    if (layer->dataset)
        GDALClose(layer->dataset);
    free(layer->crs);
}
