#include "world/export/summary.h"
#include "model/model.h"
#include "world/export/standing.h"
#include "world/manifest/fields.h"

#include <math.h>
#include <string.h>
#include <vast/land/ground.h>

static void put(json_t *object, const char *key, json_t *value) {
    json_object_set_new(object, key, value ? value : json_null());
}

static json_t *count_json(uint64_t count) {
    return json_integer((json_int_t)count);
}

static void put_unless_zero(json_t *object, const char *key, double value) {
    if (value != 0)
        put(object, key, json_real(value));
}

json_t *summary_text(const char *text) {
    path plain = path_format("%.255s", text);
    json_t *made = json_string(plain.text);
    for (char *at = plain.text; !made && *at; at++)
        if ((unsigned char)*at > 127)
            *at = '?';
    return made ? made : json_string(plain.text);
}

// West, south, east and north, of the corners, in the user's coordinates. NULL if it has no end, or no such place.
static json_t *area_json(exporting *e, land_area area) {
    double box[4] = {INFINITY, INFINITY, -INFINITY, -INFINITY};
    for (int corner = 0; corner < 4; corner++) {
        double x = corner % 2 ? area.east : area.west, y = corner / 2 ? area.south : area.north;
        if (!isfinite(x + y) || !coords_from_land(&e->places, &x, &y, &(vast_error){0}))
            return NULL;
        box[0] = fmin(box[0], x), box[1] = fmin(box[1], y), box[2] = fmax(box[2], x), box[3] = fmax(box[3], y);
    }
    return json_pack("[ffff]", box[0], box[1], box[2], box[3]);
}

static bool lies_in(const vast_terrain_inset *inner, const vast_terrain_inset *outer) {
    return inner->level < outer->level && inner->min_x_m >= outer->min_x_m && inner->max_x_m <= outer->max_x_m &&
           inner->min_z_m >= outer->min_z_m && inner->max_z_m <= outer->max_z_m;
}

// A fine file has an inset at each level down to its own, of which only the finest is listed.
static json_t *insets_json(exporting *e) {
    const vast_ground_desc *ground = e->info->ground;
    const land_area terrain = terrain_area(e->info->layout);
    json_t *list = json_array();
    for (size_t index = 0; index < ground->inset_count; index++) {
        const vast_terrain_inset *each = &ground->insets[index];
        bool has_finer = false;
        for (size_t i = 0; i < ground->inset_count; i++)
            has_finer |= lies_in(&ground->insets[i], each);
        land_area area = {each->min_x_m, each->max_x_m, fmax(each->min_z_m, terrain.north),
                          fmin(each->max_z_m, terrain.south)};
        if (e->round_m == 0)
            area.west = fmax(area.west, terrain.west), area.east = fmin(area.east, terrain.east);
        if (!has_finer)
            json_array_append_new(list, json_pack("{s:f, s:f, s:f, s:o?}", "spacing_m",
                                                  ldexp(e->info->layout->spacing_m, each->level), "width_m",
                                                  area.east - area.west, "length_m", area.south - area.north, "area",
                                                  area_json(e, area)));
    }
    return list;
}

static void put_terrain(exporting *e, const world *w, json_t *all) {
    const vast_pack_info *info = e->info;
    land_area area = terrain_area(info->layout);
    double width_m = isfinite(area.west) ? area.east - area.west : 0,
           length_m = isfinite(area.north) ? area.south - area.north : 0, per_hectare = 0;
    for (size_t i = 0; i < info->rule_count; i++)
        per_hectare += info->rules[i].per_hectare;
    json_t *files = w ? json_array() : NULL;
    for (size_t i = 0; w && i < w->rasters.count; i++)
        json_array_append_new(files, summary_text(w->rasters.items[i].file));
    put(all, "scattered_at_most", json_real(floor(width_m * length_m / 1e4 * per_hectare)));
    put(all, "terrain",
        json_pack("{s:f, s:f, s:I, s:f, s:f, s:f, s:o?, s:o*}", "min_m", info->min_height_m, "max_m",
                  info->max_height_m, "voids", (json_int_t)info->void_count, "spacing_m", info->layout->spacing_m,
                  "width_m", width_m, "length_m", length_m, "area", area_json(e, area), "files", files));
    put(all, "insets", insets_json(e));
    put(all, "detail", json_real(info->ground->detail));
    put(all, "ring",
        e->round_m > 0 ? json_pack("{s:f, s:f}", "radius_m", info->layout->ring_radius_m, "length_m", length_m) : NULL);
    put(all, "map", json_pack("{s:f, s:f}", "x", info->map_x, "y", info->map_y));
}

static json_t *species_json(const vast_pack_info *info, size_t index, const vast_model *m) {
    json_t *lods = json_array();
    for (uint32_t lod = 0; lod < model_lod_count(m); lod++) {
        int parts = 0;
        for (size_t i = 0; i < m->part_count; i++)
            parts += m->parts[i].lod == lod;
        json_array_append_new(
            lods, json_pack("{s:I, s:i}", "triangles", (json_int_t)model_triangles(m, lod), "parts", parts));
    }
    return json_pack("{s:o, s:o, s:b, s:f, s:I, s:o}", "name", summary_text(m->name), "key", key_json(m->key), "prop",
                     info->species[index].is_prop != 0, "height_m", m->height_m, "textures",
                     (json_int_t)model_without_billboard(m).texture_count, "lods", lods);
}

static bool put_species(const exporting *e, json_t *all, vast_error *error) {
    json_t *list = json_array();
    put(all, "species", list);
    for (size_t i = 0; i < e->info->species_count; i++) {
        const vast_model *m;
        TRY_VAST(vast_pack_model(e->pack, i, VAST_AXES_Y_UP, &m, error));
        json_array_append_new(list, species_json(e->info, i, m));
    }
    return true;
}

// With no save, only the cells that may have a prop are read.
static bool count_placed(exporting *e, uint64_t *counts, uint64_t *total, vast_error *error) {
    size_t first_prop = 0;
    while (first_prop < e->info->species_count && !e->info->species[first_prop].is_prop)
        first_prop++;
    cell_keys cells = standing_cells(e, false, 0);
    standing_plants plants = {0};
    bool ok = true;
    *total = e->save ? 0 : e->info->placed_count;
    for (size_t i = 0; ok && i < cells.count; i++) {
        if (!e->save && vast_pack_find(e->pack, &cells.items[i])->species_end <= first_prop)
            continue;
        ok = standing_read(e, &cells.items[i], false, &plants, error);
        for (size_t j = 0; j < plants.count; j++)
            counts[plants.items[j].species]++;
        *total += e->save ? plants.count : 0;
    }
    free(plants.items);
    free(cells.items);
    return ok;
}

static bool put_placed(exporting *e, const world *w, json_t *all, vast_error *error) {
    uint64_t *counts = allocate(e->info->species_count + 1, sizeof *counts), total, props = 0;
    bool ok = count_placed(e, counts, &total, error);
    for (size_t i = 0; i < e->info->species_count; i++)
        if (e->info->species[i].is_prop) {
            put(json_array_get(json_object_get(all, "species"), i), "placed", count_json(counts[i]));
            props += counts[i];
        }
    free(counts);
    put(all, "plants", count_json(total));
    put(all, "props", count_json(props));
    if (w)
        put(all, "tables", json_array());
    for (size_t i = 0; w && i < w->tables.count; i++)
        json_array_append_new(json_object_get(all, "tables"), table_to_json(&w->tables.items[i]));
    return ok;
}

static void put_altitudes(json_t *entry, double min_m, double max_m) {
    if (min_m == 0 && max_m == 0)
        return;
    put(entry, "min_altitude_m", json_real(min_m));
    put(entry, "max_altitude_m", json_real(max_m));
}

static double degrees_of(double slope) {
    return round(atan(slope) / DEGREE * 1e6) / 1e6;
}

static json_t *rule_json(const vast_pack_info *info, const vast_scatter_rule *rule, const json_t *species) {
    json_t *entry = json_pack(
        "{s:o, s:i, s:O, s:f}", "key", key_json(rule->key), "version", rule->version ? (int)rule->version : 1,
        "species", json_object_get(json_array_get(species, rule->species), "name"), "per_hectare", rule->per_hectare);
    put_unless_zero(entry, "spacing_m", rule->spacing_m);
    put_unless_zero(entry, "max_slope_deg", degrees_of(rule->max_slope));
    put_altitudes(entry, rule->min_altitude_m, rule->max_altitude_m);
    put_unless_zero(entry, "min_depth_m", rule->min_depth_m);
    put_unless_zero(entry, "max_depth_m", rule->max_depth_m);
    if (rule->image)
        put(entry, "image", json_true());
    if (rule->materials)
        put(entry, "materials", json_array());
    for (size_t i = 0; i < info->ground->material_count; i++)
        if (rule->materials >> i & 1)
            json_array_append_new(json_object_get(entry, "materials"), summary_text(info->material_names[i]));
    return entry;
}

static void put_rules(const vast_pack_info *info, json_t *all) {
    json_t *list = json_array();
    for (size_t i = 0; i < info->rule_count; i++)
        json_array_append_new(list, rule_json(info, &info->rules[i], json_object_get(all, "species")));
    put(all, "rules", count_json(info->rule_count));
    put(all, "scatter_rules", list);
}

static bool put_materials(const exporting *e, json_t *all, vast_error *error) {
    json_t *list = json_array();
    put(all, "materials", list);
    for (size_t i = 0; i < e->info->ground->material_count; i++) {
        const vast_ground_material *material = &e->info->ground->materials[i];
        const vast_material_look *look;
        vast_result result = vast_pack_material(e->pack, i, &look, error);
        TRY(result == VAST_OK || result == VAST_ERR_NOT_FOUND);
        json_t *entry = json_pack("{s:o, s:o, s:b, s:b}", "name", summary_text(e->info->material_names[i]), "key",
                                  key_json(material->key), "painted", material->only_painted != 0, "textured",
                                  result == VAST_OK && look->texture.width);
        if (result == VAST_OK)
            put(entry, "colour", json_sprintf("#%02x%02x%02x", look->colour[0], look->colour[1], look->colour[2]));
        put_unless_zero(entry, "min_slope_deg", degrees_of(material->min_slope));
        put_unless_zero(entry, "max_slope_deg", degrees_of(material->max_slope));
        put_altitudes(entry, material->min_altitude_m, material->max_altitude_m);
        if (material->image)
            put(entry, "image", json_true());
        json_array_append_new(list, entry);
    }
    return true;
}

static bool put_own_files(vast_pack *pack, json_t *all, vast_error *error) {
    size_t count;
    const vast_pack_entry *entries = vast_pack_entries(pack, &count);
    uint64_t total = 0;
    put(all, "named_cells", json_array());
    for (const vast_pack_entry *entry = entries; count && entry < entries + count; entry++) {
        vast_cell_files cell;
        if (entry->key.grid == VAST_GRID_PLANTS || entry->key.grid == VAST_GRID_NAMED)
            total += entry->file_count;
        if (entry->key.grid != VAST_GRID_NAMED || !entry->file_count)
            continue;
        TRY_VAST(vast_pack_files(pack, &entry->key, &cell, error));
        json_array_append_new(json_object_get(all, "named_cells"), summary_text(cell.cell_name));
    }
    put(all, "files", count_json(total));
    return true;
}

static vast_result list_item(void *user, const vast_file *item) {
    json_array_append_new(user,
                          json_pack("{s:o, s:I}", "name", summary_text(item->name), "bytes", (json_int_t)item->size));
    return VAST_OK;
}

static int compare_names(const void *a, const void *b) {
    return strcmp(json_string_value(json_object_get(*(json_t *const *)a, "name")),
                  json_string_value(json_object_get(*(json_t *const *)b, "name")));
}

// It takes `list`.
static json_t *sorted_by_name(json_t *list) {
    size_t count = json_array_size(list);
    json_t **items = (json_t **)allocate(count + 1, sizeof(json_t *)), *sorted = json_array();
    for (size_t i = 0; i < count; i++)
        items[i] = json_array_get(list, i);
    qsort((void *)items, count, sizeof(json_t *), compare_names);
    for (size_t i = 0; i < count; i++)
        json_array_append(sorted, items[i]);
    free((void *)items);
    json_decref(list);
    return sorted;
}

bool summarise_save(vast_save *save, json_t *all, vast_error *error) {
    vast_save_counts counts = {.struct_size = sizeof counts};
    TRY_VAST(vast_save_count(save, &counts, error));
    put(all, "world_id", key_json(vast_save_world_id(save)));
    put(all, "fellings", count_json(counts.fellings));
    put(all, "plantings", count_json(counts.plantings));
    put(all, "shapes", count_json(counts.shapes));
    put(all, "removed_shapes", count_json(counts.removed_shapes));
    json_t *items = json_array();
    bool ok = vast_save_each(save, list_item, items, error) == VAST_OK;
    put(all, "items", sorted_by_name(items));
    return ok;
}

static bool put_save(const exporting *e, json_t *all, vast_error *error) {
    json_t *save = json_object();
    put(all, "save", save);
    TRY(summarise_save(e->save, save, error));
    TRY_VAST(vast_land_edits_check(e->ground.land, e->ground.loader, error));
    put(save, "unmatched", count_json(vast_land_edits_unmatched(e->ground.land, NULL, 0)));
    return true;
}

static bool summarise(exporting *e, const world *w, json_t *all, vast_error *error) {
    put(all, "world_id", key_json(e->info->world_id));
    put_terrain(e, w, all);
    TRY(put_species(e, all, error) && put_placed(e, w, all, error));
    put_rules(e->info, all);
    return put_materials(e, all, error) && summarise_shapes(e, w, json_object_get(all, "species"), all, error) &&
           put_own_files(e->pack, all, error) && (!e->save || put_save(e, all, error));
}

bool summarise_world(exporting *e, json_t *all, vast_error *error) {
    if (!is_folder(e->target))
        return summarise(e, NULL, all, error) || blame(error, "%s", e->target);
    world w;
    bool ok = world_open(&w, e->target, false, error) && summarise(e, &w, all, error);
    world_close(&w);
    return ok;
}
