#include "world/geo/system.h"
#include "base/number.h"
#include "world/geo/reference.h"
#include "world/geo/validate_crs.h"
#include "world/text.h"

#include <cpl_conv.h>
#include <cpl_string.h>
#include <ctype.h>
#include <jansson.h>
#include <string.h>

#define SURVEY_FOOT_M (1200.0 / 3937)

// `names` are in small letters, each between spaces.
static bool is_among(const char *name, const char *names) {
    char word[64] = " ";
    size_t length = 1;
    for (const unsigned char *next = (const unsigned char *)name; *next && length < sizeof word - 2; next++)
        if (!isspace(*next) && !strchr("_-.()", *next))
            word[length++] = (char)tolower(*next);
    word[length] = ' ';
    return strstr(names, word);
}

double geo_unit_m(const char *name) {
    static const struct {
        const char *names;
        double size_m;
    } units[] = {{" m metre metres meter meters masl mamsl ", 1},
                 {" ft foot feet internationalfoot internationalfeet footinternational ftintl intlfoot ", 0.3048},
                 {" ussurveyfoot ussurveyfeet ussurveyft surveyfoot surveyfeet usft ftus footus feetus usfoot usfeet ",
                  SURVEY_FOOT_M},
                 {" km kilometre kilometres kilometer kilometers ", 1000},
                 {" dm decimetre decimetres decimeter decimeters ", 0.1},
                 {" cm centimetre centimetres centimeter centimeters ", 0.01},
                 {" mm millimetre millimetres millimeter millimeters ", 0.001},
                 {" in inch inches ", 0.0254},
                 {" yd yard yards ", 0.9144},
                 {" fath fathom fathoms ", 1.8288}};
    for (size_t i = 0; i < COUNT_OF(units); i++)
        if (is_among(name, units[i].names))
            return units[i].size_m;
    return 0;
}

void geo_system_set_unit(geo_system *system, int code) {
    static const struct {
        int code;
        const char *name;
    } units[] = {{9001, "metre"},     {9002, "foot"},       {9003, "US survey foot"}, {9014, "fathom"},
                 {9036, "kilometre"}, {1033, "centimetre"}, {1025, "millimetre"}};
    snprintf(system->height_unit, sizeof system->height_unit, "EPSG:%d", code);
    for (size_t i = 0; i < COUNT_OF(units); i++)
        if (units[i].code == code)
            snprintf(system->height_unit, sizeof system->height_unit, "%s", units[i].name);
    system->height_unit_m = geo_unit_m(system->height_unit);
}

bool geo_unit_is_blank(const char *name) {
    return is_among(name, "  unknown unspecified undefined none ");
}

static bool text_is(const json_t *value, const char *text) {
    return json_is_string(value) && strcmp(json_string_value(value), text) == 0;
}

// In PROJJSON, the axis is in a CRS of three dimensions, or in a part of a compound one, or in either under a shift.
static json_t *find_vertical_axis(const json_t *crs) {
    json_t *axes = json_object_get(json_object_get(crs, "coordinate_system"), "axis"),
           *parts = json_object_get(crs, "components"), *shifted = json_object_get(crs, "source_crs");
    for (size_t i = 0; i < json_array_size(axes); i++) {
        json_t *direction = json_object_get(json_array_get(axes, i), "direction");
        if (text_is(direction, "up") || text_is(direction, "down"))
            return json_array_get(axes, i);
    }
    json_t *found = shifted ? find_vertical_axis(shifted) : NULL;
    for (size_t i = 0; !found && i < json_array_size(parts); i++)
        found = find_vertical_axis(json_array_get(parts, i));
    return found;
}

static void take_heights(OGRSpatialReferenceH given, geo_system *out) {
    char *text = NULL;
    json_t *root = OSRExportToPROJJSON(given, &text, NULL) == OGRERR_NONE ? json_loads(text, 0, NULL) : NULL;
    json_t *axis = find_vertical_axis(root), *unit = json_object_get(axis, "unit");
    const char *name = json_string_value(json_is_object(unit) ? json_object_get(unit, "name") : unit);
    double size_m = json_number_value(json_object_get(unit, "conversion_factor"));
    out->has_heights = axis;
    out->down = text_is(json_object_get(axis, "direction"), "down");
    // Where GDAL has a unit's name and no length for it, it puts 1.
    if (name && size_m > 0 && size_m != 1) {
        snprintf(out->height_unit, sizeof out->height_unit, "%s", name);
        out->height_unit_m = size_m;
    } else if (name && !geo_unit_is_blank(name)) {
        snprintf(out->height_unit, sizeof out->height_unit, "%s", name);
        out->height_unit_m = geo_unit_m(name);
    }
    json_decref(root);
    CPLFree(text);
}

static bool describe(OGRSpatialReferenceH given, geo_system *out, vast_error *error) {
    *out = (geo_system){0};
    if (!given)
        return true;
    take_heights(given, out);
    if (OSRIsLocal(given))
        out->local_unit_m = OSRGetLinearUnits(given, NULL);
    return geo_reference_horizontal(given, &out->crs, error);
}

bool geo_system_of(GDALDatasetH raster, geo_system *out, vast_error *error) {
    return describe(GDALGetSpatialRef(raster), out, error);
}

// Moves past it. Zero if there is none.
static long take_code(const char **text) {
    char *end;
    long code = isdigit((unsigned char)**text) ? strtol(*text, &end, 10) : 0;
    if (code)
        *text = end;
    return code;
}

static bool describe_code(long code, geo_system *out) {
    OGRSpatialReferenceH given = geo_reference_from_text(NULL);
    bool known = code > 0 && code < 1000000 && OSRImportFromEPSG(given, (int)code) == OGRERR_NONE &&
                 describe(given, out, &(vast_error){0});
    OSRDestroySpatialReference(given);
    return known;
}

bool geo_system_from_epsg(const char *text, geo_system *out, vast_error *error) {
    *out = (geo_system){0};
    const char *rest = strncasecmp(text, "EPSG:", 5) == 0 ? text + 5 : "";
    bool known = describe_code(take_code(&rest), out) && out->crs;
    if (known && *rest == '+') {
        geo_system heights = {0};
        rest++;
        known = describe_code(take_code(&rest), &heights) && heights.has_heights && !heights.crs;
        free(heights.crs);
        heights.crs = out->crs;
        *out = heights;
    }
    return (known && !*rest) || fail_usage(error, "%s is not a known CRS; write it like EPSG:32617", text);
}

bool geo_system_from_wkt(const char *text, geo_system *out, vast_error *error) {
    *out = (geo_system){0};
    OGRSpatialReferenceH given = geo_reference_from_text(text);
    bool ok = given ? describe(given, out, error) : fail_in_gdal(error, "its CRS");
    OSRDestroySpatialReference(given);
    return ok;
}

// GDAL passes over this line. It holds NO, FEET, METERS, or how many of the unit make a metre.
static void take_z_units(char **lines, geo_system *out) {
    for (char **line = lines; line && *line; line++) {
        char key[8], *unit = out->height_unit;
        if (sscanf(*line, "%7s", key) != 1 || strcasecmp(key, "Zunits") != 0 || sscanf(*line, "%*s %63s", unit) != 1)
            continue;
        double per_metre;
        out->has_heights = strcasecmp(unit, "NO") != 0;
        if (!out->has_heights)
            *unit = '\0';
        else if (number_parse(unit, &per_metre) && per_metre > 0)
            out->height_unit_m = 1 / per_metre;
        else
            out->height_unit_m = strcasecmp(unit, "FEET") == 0 ? SURVEY_FOOT_M : geo_unit_m(unit);
    }
}

static bool from_keywords(const char *text, geo_system *out, vast_error *error) {
    char **lines = CSLTokenizeString2(text, "\r\n", CSLT_STRIPLEADSPACES);
    OGRSpatialReferenceH given = geo_reference_from_text(NULL);
    bool ok = !CSLCount(lines) || (OSRImportFromESRI(given, lines) == OGRERR_NONE ? describe(given, out, error)
                                                                                  : fail(error, "it is not a CRS"));
    take_z_units(lines, out);
    OSRDestroySpatialReference(given);
    CSLDestroy(lines);
    return ok;
}

bool geo_system_from_prj(const char *file, geo_system *out, vast_error *error) {
    *out = (geo_system){0};
    bytes text = {0};
    bool ok = geo_validate_prj(file, error) && file_read(file, &text, error);
    if (ok) {
        const char *start = text.items + text_bom_size(text.items, text.count);
        start += strspn(start, " \t\r\n");
        // ArcGIS writes a class's number between braces for a system that it does not know.
        ok = *start == '{' ||
             (strchr(start, '[') ? geo_system_from_wkt(start, out, error) : from_keywords(start, out, error)) ||
             blame(error, "%s", file);
    }
    free(text.items);
    return ok;
}
