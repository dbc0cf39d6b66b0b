#include "world/manifest/manifest.h"
#include "world/folder/conflicts.h"
#include "world/manifest/fields.h"
#include "world/manifest/surface.h"
#include "world/manifest/terrain.h"
#include "world/text.h"

#include <math.h>
#include <string.h>

typedef struct reading {
    world *w;
    const char *file;
    faults *found;
} reading;

typedef bool entry_reader(world *w, json_t *entry, vast_error *error);

static bool read_list(const reading *r, json_t *list, const char *name, size_t most, entry_reader *read,
                      vast_error *error) {
    if (json_array_size(list) > most)
        return fail(error, "\"%s\" must be a list of at most %zu", name, most);
    for (size_t i = 0; i < json_array_size(list); i++) {
        if (read(r->w, json_array_get(list, i), error))
            continue;
        error_prefix(error, "entry %zu of \"%s\"", i + 1, name);
        TRY(r->found);
        faults_error(r->found, "%s: %s", r->file, error->message);
    }
    return true;
}

static bool read_map(world *w, json_t *map, vast_error *error) {
    const char *crs = NULL;
    const field fields[] = {
        {"x", FIELD_NUMBER, &w->map_x, true}, {"y", FIELD_NUMBER, &w->map_y, true}, {"crs", FIELD_TEXT, &crs, false}};
    TRY(fields_read(map, fields, COUNT_OF(fields), error));
    w->has_map = true;
    w->crs = crs ? memory_granted(strdup(crs)) : NULL;
    return true;
}

static bool read_root(const reading *r, json_t *root, vast_error *error) {
    world *w = r->w;
    uint64_t version = 0;
    surface_keys land = {.surface = "", .sea_m = NAN};
    json_t *map = NULL, *terrain = NULL, *rasters = NULL, *species = NULL, *rules = NULL, *tables = NULL,
           *materials = NULL;
    const field fields[] = {{"version", FIELD_WHOLE, &version, true},     {"id", FIELD_KEY, &w->id, true},
                            {"surface", FIELD_TEXT, &land.surface, true}, {"cell_m", FIELD_NUMBER, &w->cell_m, true},
                            {"map", FIELD_OBJECT, &map, false},           {"terrain", FIELD_OBJECT, &terrain, false},
                            {"species", FIELD_LIST, &species, false},     {"rules", FIELD_LIST, &rules, false},
                            {"tables", FIELD_LIST, &tables, false},       {"materials", FIELD_LIST, &materials, false},
                            {"ring", FIELD_OBJECT, &land.ring, false},    {"sea_m", FIELD_NUMBER, &land.sea_m, false},
                            {"detail", FIELD_OBJECT, &land.detail, false}};
    // It comes first, since a newer version may have any other keys.
    TRY(field_read(json_object_get(root, "version"), fields[0], error));
    if (version < 1 || version > WORLD_VERSION)
        return fail(error, "it has format version %llu, and this vast knows 1 to %d%s", (unsigned long long)version,
                    WORLD_VERSION, version ? "; use a newer vast" : "");
    TRY(fields_read(root, fields, COUNT_OF(fields), error));
    TRY(surface_from_json(w, &land, error));
    TRY(!map || read_map(w, map, error) || blame(error, "\"map\""));
    TRY(!terrain || terrain_from_json(w, terrain, &rasters, error) || blame(error, "\"terrain\""));
    return manifest_check(w, error) && read_list(r, rasters, "files", MOST_TERRAIN_FILES, raster_from_json, error) &&
           read_list(r, species, "species", VAST_MAX_SPECIES, species_from_json, error) &&
           read_list(r, materials, "materials", VAST_MAX_MATERIALS, material_from_json, error) &&
           read_list(r, rules, "rules", MOST_RULES, rule_from_json, error) &&
           read_list(r, tables, "tables", MOST_TABLES, table_from_json, error) && manifest_check(w, error);
}

json_t *manifest_json(const char *text, size_t size, const char *file, faults *found, vast_error *error) {
    size_t mark = text_bom_size(text, size);
    json_error_t cause;
    json_t *root = json_loadb(text + mark, size - mark, JSON_REJECT_DUPLICATES, &cause);
    if (!root && conflicts_find(text, size, file, found, error))
        error_set(error, "%s, line %d, is not JSON in UTF-8: %s", file, cause.line, cause.text);
    return root;
}

bool manifest_parse(world *w, const char *text, size_t size, const char *file, faults *found, vast_error *error) {
    json_t *root = manifest_json(text, size, file, found, error);
    bool ok = root && (read_root(&(reading){w, file, found}, root, error) || blame(error, "%s", file));
    json_decref(root);
    return ok;
}

bool manifest_read(world *w, const char *file, faults *found, vast_error *error) {
    struct stat status;
    if (stat(file, &status) == 0 && status.st_size > MOST_MANIFEST_BYTES)
        return fail(error, "%s is larger than the limit of %d MiB", file, MOST_MANIFEST_BYTES >> 20);
    bytes text = {0};
    bool ok = file_read(file, &text, error) && manifest_parse(w, text.items, text.count, file, found, error);
    free(text.items);
    return ok;
}

bool manifest_check_rules(const world *w, const vast_scatter_rule *rules, size_t count, vast_error *error) {
    if (!(w->cell_m > 0))
        return fail(error, "cell_m must be more than zero");
    if (count > MOST_RULES)
        return fail(error, "a world has at most %d rules", MOST_RULES);
    // Species, materials and images have been checked by their keys and names.
    vast_scatter_rule *bare = allocate(count, sizeof *bare);
    for (size_t i = 0; i < count; i++) {
        bare[i] = rules[i];
        bare[i].materials = bare[i].image = bare[i].species = 0;
    }
    vast_layout layout = {.struct_size = sizeof layout, .cell_m = w->cell_m, .spacing_m = w->spacing_m};
    vast_land_desc desc = {.struct_size = sizeof desc,
                           .layout = &layout,
                           .species = &(vast_species){.struct_size = sizeof(vast_species), .radius_m = 1},
                           .species_count = 1,
                           .rules = bare,
                           .rule_count = count,
                           .plant_radius_m = w->cell_m};
    vast_land *land = NULL;
    vast_result result = vast_land_create(&desc, &land, error);
    vast_land_destroy(land);
    free(bare);
    return result == VAST_OK;
}

bool manifest_check(const world *w, vast_error *error) {
    return manifest_check_rules(w, w->rules.items, w->rules.count, error);
}

char *manifest_format(const world *w) {
    json_t *species = json_array(), *rules = json_array(), *terrain = w->rasters.count ? terrain_to_json(w) : NULL;
    for (size_t i = 0; i < w->species.count; i++)
        json_array_append_new(species, species_to_json(&w->species.items[i]));
    for (size_t i = 0; i < w->rules.count; i++)
        json_array_append_new(rules, rule_to_json(w, &w->rules.items[i]));
    json_t *tables = w->tables.count ? json_array() : NULL;
    for (size_t i = 0; i < w->tables.count; i++)
        json_array_append_new(tables, table_to_json(&w->tables.items[i]));
    json_t *materials = w->materials.count ? json_array() : NULL;
    for (size_t i = 0; i < w->materials.count; i++)
        json_array_append_new(materials, material_to_json(w, &w->materials.items[i]));
    json_t *map = w->has_map ? json_pack("{s:f, s:f, s:s*}", "x", w->map_x, "y", w->map_y, "crs", w->crs) : NULL;
    bool whole = json_array_size(species) == w->species.count &&
                 json_array_size(json_object_get(terrain, "files")) == w->rasters.count;
    json_t *root =
        json_pack("{s:i, s:o, s:s, s:o*, s:o*, s:o*, s:f, s:o*, s:o*, s:o, s:o*, s:o, s:o*}", "version", WORLD_VERSION,
                  "id", key_json(w->id), "surface", w->ring_radius_m > 0 ? "ring" : "flat", "ring", ring_to_json(w),
                  "sea_m", sea_to_json(w), "detail", detail_to_json(w), "cell_m", w->cell_m, "map", map, "terrain",
                  terrain, "species", species, "materials", materials, "rules", rules, "tables", tables);
    char *text = whole ? json_dumps(root, MANIFEST_LAYOUT) : NULL;
    json_decref(root);
    return text;
}

bool manifest_write(const world *w, const char *file, vast_error *error) {
    char *text = manifest_format(w);
    if (!text)
        return fail(error, "the file's name is not UTF-8; rename it");
    size_t length = strlen(text);
    text[length] = '\n';
    bool ok = length < MOST_MANIFEST_BYTES
                  ? file_write(file, text, length + 1, error)
                  : fail(error, "world.json would pass the limit of %d MiB", MOST_MANIFEST_BYTES >> 20);
    free(text);
    return ok;
}
