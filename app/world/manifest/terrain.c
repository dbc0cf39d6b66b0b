#include "world/manifest/terrain.h"
#include "world/manifest/fields.h"

#include <string.h>

bool raster_from_json(world *w, json_t *entry, vast_error *error) {
    world_raster raster;
    const field fields[] = {{"file", FIELD_FILE, raster.file, true},
                            {"min_m", FIELD_NUMBER, &raster.min_m, true},
                            {"max_m", FIELD_NUMBER, &raster.max_m, true},
                            {"voids", FIELD_WHOLE, &raster.voids, true}};
    TRY(fields_read(entry, fields, COUNT_OF(fields), error));
    PUSH(w->rasters, raster);
    return true;
}

bool terrain_from_json(world *w, json_t *terrain, json_t **rasters, vast_error *error) {
    const char *crs = NULL;
    const field fields[] = {{"spacing_m", FIELD_NUMBER, &w->spacing_m, true},
                            {"crs", FIELD_TEXT, &crs, false},
                            {"files", FIELD_LIST, rasters, true}};
    TRY(fields_read(terrain, fields, COUNT_OF(fields), error));
    w->terrain_crs = crs ? memory_granted(strdup(crs)) : NULL;
    return w->spacing_m > 0 || fail(error, "spacing_m must be more than zero");
}

json_t *terrain_to_json(const world *w) {
    json_t *files = json_array();
    for (size_t i = 0; i < w->rasters.count; i++) {
        const world_raster *raster = &w->rasters.items[i];
        json_array_append_new(files, json_pack("{s:s, s:f, s:f, s:I}", "file", raster->file, "min_m", raster->min_m,
                                               "max_m", raster->max_m, "voids", (json_int_t)raster->voids));
    }
    return json_pack("{s:f, s:s*, s:o}", "spacing_m", w->spacing_m, "crs", w->terrain_crs, "files", files);
}
