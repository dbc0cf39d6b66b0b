#include "world/import/shapes.h"
#include "world/geo/layer.h"
#include "world/manifest/world_coords.h"
#include "world/shapes/shape_files.h"
#include "world/text.h"

#include <ogr_api.h>
#include <string.h>

enum { MOST_NESTING = 16, MOST_SKIPS_TOLD = 5, LEAST_KEY_SLOTS = 1024 };

// An open-addressed set, in which zero is an empty slot.
typedef struct key_set {
    uint64_t *slots;
    size_t count, capacity; // The second is a power of two.
} key_set;

typedef struct shape_import {
    const shape_import_options *options;
    const char *file;
    shape_staging staging;
    geo_layer layer;
    geo_route route; // From the file's CRS. If it has none that can be used, `places` is.
    coords places;
    OGRFeatureH feature;
    size_t feature_number;
    shape_outline outline;
    key_set keys;
    size_t empty, first_empty, repeated, skipped;
} shape_import;

static uint64_t *slot_of(const key_set *set, uint64_t key) {
    size_t at = key & (set->capacity - 1);
    while (set->slots[at] && set->slots[at] != key)
        at = (at + 1) & (set->capacity - 1);
    return &set->slots[at];
}

// False if it was there.
static bool key_set_add(key_set *set, uint64_t key) {
    if (2 * set->count >= set->capacity) {
        key_set larger = {.count = set->count, .capacity = set->capacity ? 2 * set->capacity : LEAST_KEY_SLOTS};
        larger.slots = allocate(larger.capacity, sizeof *larger.slots);
        for (size_t i = 0; i < set->capacity; i++)
            *slot_of(&larger, set->slots[i]) = set->slots[i];
        free(set->slots);
        *set = larger;
    }
    uint64_t *slot = slot_of(set, key);
    bool is_new = !*slot;
    set->count += is_new;
    *slot = key;
    return is_new;
}

// ---- Its name

static bool choose_name(shape_import *in, vast_error *error) {
    const shape_import_options *options = in->options;
    shape_head *head = &in->staging.head, old;
    const char *file = path_name(in->file), *dot = strrchr(file, '.');
    text_file_name(file, head->source, sizeof head->source);
    if (options->name)
        return text_name(options->name, head->name, sizeof head->name, error);
    path stem = path_format("%.*s%s%s", (int)(dot && dot > file ? (size_t)(dot - file) : strlen(file)), file,
                            options->layer ? "-" : "", options->layer ? options->layer : "");
    text_file_name(stem.text, head->name, sizeof head->name);
    if (!shape_head_read(in->staging.w, shape_file_name(head->name).text, &old) ||
        strcmp(old.source, head->source) == 0)
        return true;
    return fail(error,
                "the world has a shape \"%s\" that is not from %s; give another --name, or that one to replace it",
                head->name, head->source);
}

// ---- Its coordinates

// GeoJSON is in degrees unless it says otherwise, but people write metres in it too.
static bool are_degrees(const shape_import *in, bool *trusted) {
    OGREnvelope box;
    if (OGR_L_GetExtent(in->layer.features, &box, true) != OGRERR_NONE)
        return *trusted = true;
    *trusted = fmax(box.MaxX - box.MinX, box.MaxY - box.MinY) < 1;
    return fmax(-box.MinX, box.MaxX) <= 360 && fmax(-box.MinY, box.MaxY) <= 90;
}

// A world that has places and no CRS cannot be given one that would move them.
static bool route_from(shape_import *in, const char *crs, vast_error *error) {
    world *w = in->staging.w;
    OGREnvelope box = {0};
    if (!w->crs && w->has_map)
        return geo_crs_unit_m(crs) == 1 ||
               fail(error, "the world has no CRS, so degrees or feet cannot be placed in it; if the numbers are the "
                           "map's metres, give --coords map");
    if (!w->crs && OGR_L_GetExtent(in->layer.features, &box, true) == OGRERR_NONE)
        TRY(geo_crs_for_area(crs, (double[]){box.MinX, box.MinY, box.MaxX, box.MaxY}, &w->crs, error));
    return geo_route_open(&in->route, crs, w->crs, error);
}

static bool choose_route(shape_import *in, vast_error *error) {
    const shape_import_options *options = in->options;
    world *w = in->staging.w;
    in->places = world_coords(w, options->has_coords ? options->coords : COORDS_TERRAIN);
    if (options->has_coords || (!options->crs && !in->layer.crs))
        return true;
    bool small = true;
    if (!options->crs && geo_crs_unit_m(in->layer.crs) == 0 &&
        (!are_degrees(in, &small) || (!w->crs && w->has_map && !small))) {
        notice("%s has no CRS that fits its numbers, so they are taken as %s", in->file, coords_meaning(&in->places));
        return true;
    }
    in->places.kind = COORDS_MAP;
    char *given = NULL;
    bool ok = (!options->crs || geo_crs_from_epsg(options->crs, &given, error)) &&
              (route_from(in, given ? given : in->layer.crs, error) || blame(error, "%s", in->file));
    free(given);
    return ok;
}

// ---- Its features

static bool add_points(shape_import *in, OGRGeometryH line, vast_error *error) {
    int count = OGR_G_GetPointCount(line);
    // A ring's first point comes again, and so may any other.
    if (in->outline.points.count + (size_t)count > 4 * (size_t)VAST_MAX_SHAPE_POINTS)
        return fail(error, "a shape has at most %d points, and this has over %zu; simplify it or split it",
                    VAST_MAX_SHAPE_POINTS, 4 * (size_t)VAST_MAX_SHAPE_POINTS);
    for (int i = 0; i < count; i++) {
        outline_point point = {OGR_G_GetX(line, i), OGR_G_GetY(line, i)};
        if (!isfinite(point.x + point.y))
            return fail(error, "its point %zu is %s", in->outline.points.count + 1,
                        isnan(point.x) || isnan(point.y) ? "NaN" : "not finite");
        TRY(geo_route_apply(&in->route, &point.x, &point.y, error) &&
            coords_to_map(&in->places, &point.x, &point.y, error));
        PUSH(in->outline.points, point);
    }
    return true;
}

static bool read_outline(shape_import *in, OGRGeometryH part, vast_error *error) {
    shape_outline *outline = &in->outline;
    outline->points.count = outline->hole_starts.count = 0;
    if (outline->kind != VAST_OUTLINE_POLYGON)
        return add_points(in, part, error);
    for (int ring = 0; ring < OGR_G_GetGeometryCount(part); ring++) {
        if (ring)
            PUSH(outline->hole_starts, (uint32_t)outline->points.count);
        TRY(add_points(in, OGR_G_GetGeometryRef(part, ring), error));
    }
    return true;
}

// By its number, and by its name or its id if it has one.
static path feature_label(const shape_import *in) {
    int field = OGR_F_GetFieldIndex(in->feature, "name");
    char name[WORLD_NAME_SIZE];
    if (field >= 0 && text_name(OGR_F_GetFieldAsString(in->feature, field), name, sizeof name, &(vast_error){0}) &&
        *name)
        return path_format("%s, feature %zu (\"%s\")", in->file, in->feature_number, name);
    field = in->layer.id_name ? OGR_F_GetFieldIndex(in->feature, in->layer.id_name) : -1;
    if (field >= 0)
        text_file_name(OGR_F_GetFieldAsString(in->feature, field), name, sizeof name);
    else
        snprintf(name, sizeof name, "%lld", (long long)OGR_F_GetFID(in->feature));
    return in->layer.id_name ? path_format("%s, feature %zu (id %s)", in->file, in->feature_number, name)
                             : path_format("%s, feature %zu", in->file, in->feature_number);
}

static bool refuse_or_skip(shape_import *in, vast_error *error) {
    vast_error cause = *error;
    if (in->options->skip_bad && in->skipped++ < MOST_SKIPS_TOLD)
        notice("skipping %s: %s", feature_label(in).text, cause.message);
    return in->options->skip_bad ||
           fail(error, "%s; %s--skip-bad leaves out such features", cause.message,
                cause.code == VAST_ERR_NOT_FOUND && !in->keys.count ? "is it in another CRS (see --crs)? " : "");
}

static bool add_shape(shape_import *in, OGRGeometryH part, uint32_t kind, vast_error *error) {
    shape_outline *outline = &in->outline;
    outline->kind = kind;
    outline->radius_m = kind == VAST_OUTLINE_DISC     ? in->options->radius_m
                        : kind == VAST_OUTLINE_STROKE ? in->options->width_m / 2
                                                      : 0;
    if (kind != VAST_OUTLINE_POLYGON && outline->radius_m == 0)
        return fail(error, kind == VAST_OUTLINE_DISC ? "it is a point, which needs --radius"
                                                     : "it is a line, which needs --width");
    if (!read_outline(in, part, error) || !shape_staging_check(&in->staging, outline, error))
        return refuse_or_skip(in, error);
    if (in->keys.count == MOST_FILE_SHAPES)
        return fail(error, "an import has at most %d shapes; split the file", MOST_FILE_SHAPES);
    if (key_set_add(&in->keys, shape_key(in->staging.head.name, 0, outline)))
        shape_line_write(in->staging.out, 0, outline);
    else
        in->repeated++;
    return true;
}

static bool add_geometry(shape_import *in, OGRGeometryH geometry, int depth, vast_error *error) {
    OGRwkbGeometryType type = OGR_GT_Flatten(OGR_G_GetGeometryType(geometry));
    // GDAL keeps a point that is NaN as an empty one.
    if (OGR_G_IsEmpty(geometry)) {
        error_set(error, "it is a point that is NaN, or empty");
        return type != wkbPoint || refuse_or_skip(in, error);
    }
    if (type == wkbPoint || type == wkbLineString)
        return add_shape(in, geometry, type == wkbPoint ? VAST_OUTLINE_DISC : VAST_OUTLINE_STROKE, error);
    if (OGR_GT_IsSubClassOf(type, wkbPolygon))
        return add_shape(in, geometry, VAST_OUTLINE_POLYGON, error);
    if (!OGR_GT_IsSubClassOf(type, wkbGeometryCollection) || depth == MOST_NESTING) {
        error_set(error, "it is a %s, and not points, lines or polygons", OGR_G_GetGeometryName(geometry));
        return refuse_or_skip(in, error);
    }
    for (int i = 0, count = OGR_G_GetGeometryCount(geometry); i < count; i++)
        TRY(add_geometry(in, OGR_G_GetGeometryRef(geometry, i), depth + 1, error) ||
            (count > 1 && blame(error, "part %d", i + 1)));
    return true;
}

static bool add_feature(shape_import *in, vast_error *error) {
    OGRGeometryH geometry = OGR_F_GetGeometryRef(in->feature);
    if (!geometry || (OGR_G_IsEmpty(geometry) && OGR_G_GetDimension(geometry) > 0)) {
        in->first_empty = in->empty++ ? in->first_empty : in->feature_number;
        return true;
    }
    OGRGeometryH straight = OGR_G_HasCurveGeometry(geometry, false) ? OGR_G_GetLinearGeometry(geometry, 0, NULL) : NULL;
    bool ok = add_geometry(in, straight ? straight : geometry, 0, error);
    OGR_G_DestroyGeometry(straight);
    return ok || blame(error, "%s", feature_label(in).text);
}

static bool add_features(shape_import *in, vast_error *error) {
    if (OGR_L_GetFeatureCount(in->layer.features, false) > MOST_FILE_SHAPES)
        return fail(error, "%s has more than the limit of %d features; split it", in->file, MOST_FILE_SHAPES);
    OGR_L_ResetReading(in->layer.features);
    for (bool more = true; more;) {
        CPLErrorReset();
        in->feature = OGR_L_GetNextFeature(in->layer.features);
        more = in->feature;
        in->feature_number++;
        bool ok = CPLGetLastErrorType() >= CE_Failure ? fail(error, "%s, feature %zu, is damaged or cut off: %s",
                                                             in->file, in->feature_number, CPLGetLastErrorMsg())
                                                      : !more || add_feature(in, error);
        if (more)
            OGR_F_Destroy(in->feature);
        TRY(ok);
    }
    return in->keys.count || fail(error, "%s has no %s", in->file,
                                  in->skipped ? "feature that can be used" : "points, lines or polygons");
}

static void report_oddities(const shape_import *in) {
    if (in->skipped)
        notice("left out, as bad: %zu", in->skipped);
    if (in->empty)
        notice("left out, with no geometry that can be read: %zu, from feature %zu on", in->empty, in->first_empty);
    if (in->repeated)
        notice("left out, as the very same as another: %zu", in->repeated);
}

bool import_shapes(world *w, const char *file, const shape_import_options *options, shape_import_outcome *outcome,
                   vast_error *error) {
    if (options->crs && options->has_coords)
        return fail_usage(error, "--crs and --coords both say what the numbers are; give one of them");
    shape_import in = {.options = options, .file = file, .staging.w = w};
    bool ok = shape_effects_apply(w, &options->effects, &in.staging.head.effects, error) && choose_name(&in, error) &&
              geo_layer_open(&in.layer, file, options->layer, false, error) && choose_route(&in, error) &&
              shape_staging_start(&in.staging, error) && add_features(&in, error);
    ok = shape_staging_finish(&in.staging, ok, error);
    if (ok)
        report_oddities(&in);
    *outcome = (shape_import_outcome){.count = in.keys.count, .replaced = in.staging.replaces};
    memcpy(outcome->name, in.staging.head.name, sizeof outcome->name);
    geo_layer_close(&in.layer);
    geo_route_close(&in.route);
    coords_close(&in.places);
    shape_outline_release(&in.outline);
    free(in.keys.slots);
    return ok;
}
