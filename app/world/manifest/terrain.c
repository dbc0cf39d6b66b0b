#include "world/manifest/terrain.h"
#include "world/manifest/fields.h"

#include <math.h>
#include <string.h>

static const char *const crs_names[] = {[RASTER_NO_CRS] = "none", [RASTER_MAP_CRS] = "map", [RASTER_OWN_CRS] = "own"};

static bool numbers_from_json(json_t *list, const char *key, double *out, size_t count, vast_error *error) {
    if (json_array_size(list) != count)
        return fail(error, "\"%s\" must be a list of %zu numbers", key, count);
    for (size_t i = 0; i < count; i++)
        TRY(field_read(json_array_get(list, i), (field){key, FIELD_NUMBER, &out[i], true}, error));
    return true;
}

static bool extent_from_json(json_t *object, raster_extent *out, vast_error *error) {
    json_t *place, *area;
    const char *crs;
    const field fields[] = {{"bytes", FIELD_WHOLE, &out->bytes, true}, {"columns", FIELD_WHOLE, &out->columns, true},
                            {"rows", FIELD_WHOLE, &out->rows, true},   {"geotransform", FIELD_LIST, &place, true},
                            {"crs", FIELD_TEXT, &crs, true},           {"area", FIELD_LIST, &area, true}};
    TRY(fields_read(object, fields, COUNT_OF(fields), error) &&
        numbers_from_json(place, "geotransform", out->place, COUNT_OF(out->place), error) &&
        numbers_from_json(area, "area", out->area, COUNT_OF(out->area), error));
    for (out->crs = RASTER_NO_CRS; out->crs <= RASTER_OWN_CRS; out->crs++)
        if (strcmp(crs, crs_names[out->crs]) == 0)
            return true;
    return fail(error, "\"crs\" must be \"none\", \"map\" or \"own\"");
}

static json_t *extent_to_json(const raster_extent *extent) {
    const double *p = extent->place, *a = extent->area;
    return json_pack("{s:I, s:I, s:I, s:[ffffff], s:s, s:[ffff]}", "bytes", (json_int_t)extent->bytes, "columns",
                     (json_int_t)extent->columns, "rows", (json_int_t)extent->rows, "geotransform", p[0], p[1], p[2],
                     p[3], p[4], p[5], "crs", crs_names[extent->crs], "area", a[0], a[1], a[2], a[3]);
}

bool raster_from_json(world *w, json_t *entry, vast_error *error) {
    world_raster raster = {0};
    json_t *extent = NULL;
    const field fields[] = {
        {"file", FIELD_FILE, raster.file, true},           {"min_m", FIELD_NUMBER, &raster.min_m, true},
        {"max_m", FIELD_NUMBER, &raster.max_m, true},      {"voids", FIELD_WHOLE, &raster.voids, true},
        {"inset_m", FIELD_NUMBER, &raster.inset_m, false}, {"extent", FIELD_OBJECT, &extent, false}};
    json_t *flag = json_object_get(entry, "fixes_grid");
    if (flag && !json_is_boolean(flag))
        return fail(error, "\"fixes_grid\" must be true or false");
    raster.fixes_grid = json_is_true(flag);
    json_t *others = json_copy(entry);
    json_object_del(others, "fixes_grid");
    bool ok = fields_read(others, fields, COUNT_OF(fields), error);
    json_decref(others);
    TRY(ok && (!extent || extent_from_json(extent, &raster.extent, error) || blame(error, "\"extent\"")));
    if (raster.inset_m < 0)
        return fail(error, "\"inset_m\" cannot be negative");
    PUSH(w->rasters, raster);
    return true;
}

bool terrain_from_json(world *w, json_t *terrain, json_t **rasters, vast_error *error) {
    const char *crs = NULL;
    json_t *grid = NULL;
    w->terrain_version = 1;
    const field fields[] = {{"resampling", FIELD_WHOLE, &w->terrain_version, false},
                            {"spacing_m", FIELD_NUMBER, &w->spacing_m, true},
                            {"crs", FIELD_TEXT, &crs, false},
                            {"grid", FIELD_LIST, &grid, false},
                            {"files", FIELD_LIST, rasters, true}};
    TRY(fields_read(terrain, fields, COUNT_OF(fields), error) &&
        (!grid || numbers_from_json(grid, "grid", w->grid, COUNT_OF(w->grid), error)));
    w->has_grid = grid;
    if (fmax(fabs(w->grid[0]), fabs(w->grid[1])) > 4 * MAP_REACH_M)
        return fail(error, "\"grid\" is out of range");
    w->terrain_crs = crs ? memory_granted(strdup(crs)) : NULL;
    if (w->terrain_version < 1 || w->terrain_version > TERRAIN_VERSION)
        return fail(error, "its resampling is %llu, and this vast knows 1 to %d",
                    (unsigned long long)w->terrain_version, TERRAIN_VERSION);
    return w->spacing_m > 0 || fail(error, "spacing_m must be more than zero");
}

json_t *terrain_to_json(const world *w) {
    json_t *files = json_array();
    for (size_t i = 0; i < w->rasters.count; i++) {
        const world_raster *raster = &w->rasters.items[i];
        json_array_append_new(files,
                              json_pack("{s:s, s:f, s:f, s:I, s:o*, s:o*, s:o*}", "file", raster->file, "min_m",
                                        raster->min_m, "max_m", raster->max_m, "voids", (json_int_t)raster->voids,
                                        "fixes_grid", raster->fixes_grid ? json_true() : NULL, "inset_m",
                                        raster->inset_m > 0 ? json_real(raster->inset_m) : NULL, "extent",
                                        raster->extent.bytes ? extent_to_json(&raster->extent) : NULL));
    }
    return json_pack("{s:I, s:f, s:s*, s:o*, s:o}", "resampling", (json_int_t)w->terrain_version, "spacing_m",
                     w->spacing_m, "crs", w->terrain_crs, "grid",
                     w->has_grid ? json_pack("[ff]", w->grid[0], w->grid[1]) : NULL, "files", files);
}
