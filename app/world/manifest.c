// A key that is not known is an error: it is most likely a typing mistake, and the next save would drop it.
#include "world/manifest.h"

#include <jansson.h>
#include <stdarg.h>
#include <string.h>

static const struct {
    const char *name;
    size_t offset;
} rule_numbers[] = {{"per_hectare", offsetof(vast_rule, per_hectare)},
                    {"min_scale", offsetof(vast_rule, min_scale)},
                    {"max_scale", offsetof(vast_rule, max_scale)},
                    {"max_slope", offsetof(vast_rule, max_slope)},
                    {"min_altitude_m", offsetof(vast_rule, min_altitude_m)},
                    {"max_altitude_m", offsetof(vast_rule, max_altitude_m)},
                    {"fade_m", offsetof(vast_rule, fade_m)},
                    {"clump_m", offsetof(vast_rule, clump_m)},
                    {"bare_share", offsetof(vast_rule, bare_share)}};

static double *rule_number(vast_rule *rule, size_t index) {
    return (double *)((char *)rule + rule_numbers[index].offset);
}

static bool unpack(json_t *object, vast_error *error, const char *format, ...) {
    json_error_t cause;
    va_list arguments;
    va_start(arguments, format);
    int failed = json_vunpack_ex(object, &cause, JSON_STRICT, format, arguments);
    va_end(arguments);
    return !failed || fail(error, "%s", cause.text);
}

static bool copy_name(char *to, const char *name, vast_error *error) {
    return snprintf(to, WORLD_NAME_SIZE, "%s", name) < WORLD_NAME_SIZE ||
           fail(error, "a name is longer than %d bytes", WORLD_NAME_SIZE - 1);
}

static bool copy_file_name(char *to, const char *name, vast_error *error) {
    if (strchr(name, '/'))
        return fail(error, "\"%s\" must be a file's name, with no folder", name);
    return copy_name(to, name, error);
}

static bool read_raster(world *w, json_t *entry, vast_error *error) {
    world_raster raster;
    const char *file;
    json_int_t voids;
    TRY(unpack(entry, error, "{s:s, s:F, s:F, s:I}", "file", &file, "min_m", &raster.min_m, "max_m", &raster.max_m,
               "voids", &voids));
    TRY(copy_file_name(raster.file, file, error));
    raster.voids = (uint64_t)voids;
    PUSH(w->rasters, raster);
    return true;
}

static bool read_species(world *w, json_t *entry, vast_error *error) {
    world_species species = {0};
    const char *key, *name, *model = "";
    size_t other;
    TRY(unpack(entry, error, "{s:s, s:s, s?s, s?F}", "key", &key, "name", &name, "model", &model, "height_m",
               &species.height_m));
    if (world_species_keyed(w, key, &other, error))
        return fail(error, "entry %zu has the same key", other + 1);
    if (species.height_m < 0)
        return fail(error, "height_m is negative");
    if (w->species.count == VAST_MAX_SPECIES)
        return fail(error, "a world has at most %d species", VAST_MAX_SPECIES);
    TRY(key_parse(key, &species.key, error) && copy_name(species.name, name, error) &&
        copy_file_name(species.model, model, error));
    PUSH(w->species, species);
    return true;
}

static bool read_rule(world *w, json_t *entry, vast_error *error) {
    vast_rule rule = {.struct_size = sizeof rule};
    for (size_t i = 0; i < COUNT_OF(rule_numbers); i++) {
        const json_t *number = json_object_get(entry, rule_numbers[i].name);
        if (number && !json_is_number(number))
            return fail(error, "%s must be a number", rule_numbers[i].name);
        *rule_number(&rule, i) = json_number_value(number);
        json_object_del(entry, rule_numbers[i].name);
    }
    const char *key, *species_key;
    int version;
    size_t species;
    TRY(unpack(entry, error, "{s:s, s:i, s:s}", "key", &key, "version", &version, "species", &species_key));
    TRY(key_parse(key, &rule.key, error) && world_species_keyed(w, species_key, &species, error));
    rule.version = (uint32_t)version;
    rule.species = (uint32_t)species;
    PUSH(w->rules, rule);
    return true;
}

static bool read_list(world *w, json_t *list, const char *name, bool (*read)(world *, json_t *, vast_error *),
                      vast_error *error) {
    if (list && !json_is_array(list))
        return fail(error, "\"%s\" must be a list", name);
    for (size_t i = 0; i < json_array_size(list); i++)
        if (!read(w, json_array_get(list, i), error))
            return blame(error, "entry %zu of \"%s\"", i + 1, name);
    return true;
}

static bool read_root(world *w, json_t *root, vast_error *error) {
    json_int_t version = json_integer_value(json_object_get(root, "version"));
    if (version > WORLD_VERSION)
        return fail(error, "it has format version %lld, and this vast knows up to %d; use a newer vast", version,
                    WORLD_VERSION);
    if (version < 1)
        return fail(error, "it needs a \"version\", a whole number from 1");
    const char *id, *surface, *crs = NULL, *terrain_crs = NULL;
    json_t *map = NULL, *terrain = NULL, *rasters = NULL, *species = NULL, *rules = NULL;
    TRY(unpack(root, error, "{s:I, s:s, s:s, s:F, s?o, s?o, s?o, s?o}", "version", &version, "id", &id, "surface",
               &surface, "cell_m", &w->cell_m, "map", &map, "terrain", &terrain, "species", &species, "rules", &rules));
    TRY(key_parse(id, &w->id, error));
    if (strcmp(surface, "flat") != 0)
        return fail(error, "the surface must be \"flat\", not \"%s\"", surface);
    w->has_map = map;
    if (map && !unpack(map, error, "{s:F, s:F, s?s}", "x", &w->map_x, "y", &w->map_y, "crs", &crs))
        return blame(error, "\"map\"");
    if (terrain &&
        !unpack(terrain, error, "{s:F, s?s, s:o}", "spacing_m", &w->spacing_m, "crs", &terrain_crs, "files", &rasters))
        return blame(error, "\"terrain\"");
    if (terrain && !(w->spacing_m > 0))
        return fail(error, "the terrain's spacing_m must be more than zero");
    w->crs = crs ? strdup(crs) : NULL;
    w->terrain_crs = terrain_crs ? strdup(terrain_crs) : NULL;
    return read_list(w, rasters, "files", read_raster, error) &&
           read_list(w, species, "species", read_species, error) && read_list(w, rules, "rules", read_rule, error) &&
           manifest_check(w, error);
}

bool manifest_read(world *w, const char *file, vast_error *error) {
    bytes text = {0};
    json_error_t cause;
    json_t *root = NULL;
    bool ok = file_read(file, &text, error);
    if (ok) {
        size_t mark = strncmp(text.items, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
        root = json_loadb(text.items + mark, text.count - mark, JSON_REJECT_DUPLICATES, &cause);
        ok = root ? read_root(w, root, error) || blame(error, "%s", file)
                  : fail(error, "%s, line %d, is not JSON in UTF-8: %s", file, cause.line, cause.text);
    }
    json_decref(root);
    free(text.items);
    return ok;
}

bool manifest_check(const world *w, vast_error *error) {
    if (!(w->cell_m > 0))
        return fail(error, "cell_m must be more than zero");
    vast_species *species = allocate(w->species.count, sizeof *species);
    for (size_t i = 0; i < w->species.count; i++)
        species[i] = (vast_species){.struct_size = sizeof *species, .radius_m = 1};
    vast_layout layout = {.struct_size = sizeof layout, .cell_m = w->cell_m, .spacing_m = w->spacing_m};
    vast_land_desc desc = {.struct_size = sizeof desc,
                           .layout = &layout,
                           .species = species,
                           .species_count = w->species.count,
                           .rules = w->rules.items,
                           .rule_count = w->rules.count,
                           .plant_radius_m = w->cell_m};
    vast_land *land = NULL;
    vast_result result = vast_land_create(&desc, &land, error);
    vast_land_destroy(land);
    free(species);
    return result == VAST_OK;
}

static json_t *key_json(uint64_t key) {
    key_text made = key_format(key);
    return json_string(made.text);
}

static json_t *terrain_json(const world *w) {
    json_t *files = json_array();
    for (size_t i = 0; i < w->rasters.count; i++) {
        const world_raster *raster = &w->rasters.items[i];
        json_array_append_new(files, json_pack("{s:s, s:f, s:f, s:I}", "file", raster->file, "min_m", raster->min_m,
                                               "max_m", raster->max_m, "voids", (json_int_t)raster->voids));
    }
    return json_pack("{s:f, s:s*, s:o}", "spacing_m", w->spacing_m, "crs", w->terrain_crs, "files", files);
}

static json_t *species_json(const world_species *species) {
    return json_pack("{s:o, s:s, s:s*, s:o*}", "key", key_json(species->key), "name", species->name, "model",
                     *species->model ? species->model : NULL, "height_m",
                     species->height_m > 0 ? json_real(species->height_m) : NULL);
}

static json_t *rule_json(const world *w, vast_rule rule) {
    json_t *entry = json_pack("{s:o, s:i, s:o}", "key", key_json(rule.key), "version", (int)rule.version, "species",
                              key_json(w->species.items[rule.species].key));
    for (size_t i = 0; i < COUNT_OF(rule_numbers); i++)
        if (*rule_number(&rule, i) != 0)
            json_object_set_new(entry, rule_numbers[i].name, json_real(*rule_number(&rule, i)));
    return entry;
}

bool manifest_write(const world *w, const char *file, vast_error *error) {
    json_t *species = json_array(), *rules = json_array(), *terrain = w->rasters.count ? terrain_json(w) : NULL;
    for (size_t i = 0; i < w->species.count; i++)
        json_array_append_new(species, species_json(&w->species.items[i]));
    for (size_t i = 0; i < w->rules.count; i++)
        json_array_append_new(rules, rule_json(w, w->rules.items[i]));
    json_t *map = w->has_map ? json_pack("{s:f, s:f, s:s*}", "x", w->map_x, "y", w->map_y, "crs", w->crs) : NULL;
    bool whole = json_array_size(species) == w->species.count &&
                 json_array_size(json_object_get(terrain, "files")) == w->rasters.count;
    json_t *root = json_pack("{s:i, s:o, s:s, s:f, s:o*, s:o*, s:o, s:o}", "version", WORLD_VERSION, "id",
                             key_json(w->id), "surface", "flat", "cell_m", w->cell_m, "map", map, "terrain", terrain,
                             "species", species, "rules", rules);
    FILE *out = NULL;
    if (whole)
        out = file_create(file, error);
    else
        error_set(error, "the file's name is not UTF-8; rename it");
    if (out) {
        json_dumpf(root, out, JSON_INDENT(2) | JSON_REAL_PRECISION(15));
        fputc('\n', out);
    }
    json_decref(root);
    return out && file_finish(out, file, error);
}
