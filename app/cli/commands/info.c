// It reads the pack, so it answers as a game would.
#include "cli/commands.h"
#include "model/model.h"
#include "world/bake/open_target.h"
#include "world/terrain/heightfield.h"

static json_t *species_json(const vast_model *m) {
    json_t *lods = json_array();
    for (uint32_t lod = 0; lod < model_lod_count(m); lod++) {
        int parts = 0;
        for (size_t i = 0; i < m->part_count; i++)
            parts += m->parts[i].lod == lod;
        json_array_append_new(
            lods, json_pack("{s:I, s:i}", "triangles", (json_int_t)model_triangles(m, lod), "parts", parts));
    }
    return json_pack("{s:o?, s:f, s:I, s:o}", "name", json_string(m->name), "height_m", m->height_m, "textures",
                     (json_int_t)model_without_billboard(m).texture_count, "lods", lods);
}

static double extent_m(const vast_layout *layout, uint64_t samples) {
    return fmax((double)samples - 1, 0) * layout->spacing_m;
}

static double most_scattered(const vast_pack_info *info) {
    double per_hectare = 0;
    for (size_t i = 0; i < info->rule_count; i++)
        per_hectare += info->rules[i].per_hectare;
    return floor(heightfield_hectares(info->layout) * per_hectare);
}

static json_t *land_json(const vast_pack_info *info) {
    const vast_layout *layout = info->layout;
    json_t *terrain =
        json_pack("{s:f, s:f, s:I, s:f, s:f, s:f}", "min_m", info->min_height_m, "max_m", info->max_height_m, "voids",
                  (json_int_t)info->void_count, "spacing_m", layout->spacing_m, "width_m",
                  extent_m(layout, layout->columns), "length_m", extent_m(layout, layout->rows));
    return json_pack("{s:I, s:f, s:I, s:o?, s:{s:f, s:f}}", "plants", (json_int_t)info->placed_count,
                     "scattered_at_most", most_scattered(info), "rules", (json_int_t)info->rule_count, "terrain",
                     terrain, "map", "x", info->map_x, "y", info->map_y);
}

static void print_land(const vast_pack_info *info) {
    const vast_layout *layout = info->layout;
    if (layout->columns)
        printf("terrain  %g by %g km, sampled every %g m; heights %g to %g m; %llu voids filled\n",
               extent_m(layout, layout->columns) / 1000, extent_m(layout, layout->rows) / 1000, layout->spacing_m,
               info->min_height_m, info->max_height_m, (unsigned long long)info->void_count);
    else
        puts("terrain  none: level ground without end");
    printf("map      the land's zero is at %.15g, %.15g\n", info->map_x, info->map_y);
    printf("plants   %llu placed", (unsigned long long)info->placed_count);
    printf(most_scattered(info) > 0 ? ", and up to %.0f scattered\n" : "\n", most_scattered(info));
}

static void print_species(const vast_pack_info *info, size_t index, const vast_model *m) {
    printf("species  %s: %.4g m high; triangles", m->name, m->height_m);
    for (uint32_t lod = 0; lod < model_lod_count(m); lod++)
        printf("%s %zu", lod ? "," : "", model_triangles(m, lod));
    for (size_t i = 0; i < info->rule_count; i++)
        if (info->rules[i].species == index)
            printf("; scattered at %g a hectare", info->rules[i].per_hectare);
    putchar('\n');
}

// Each of these adds to `all`, or prints if that is NULL.
static bool list_species(vast_pack *pack, json_t *all, vast_error *error) {
    const vast_pack_info *info = vast_pack_describe(pack);
    json_object_set_new(all, "species", json_array());
    for (size_t i = 0; i < info->species_count; i++) {
        const vast_model *m;
        TRY_VAST(vast_pack_model(pack, i, VAST_AXES_Y_UP, &m, error));
        if (all)
            json_array_append_new(json_object_get(all, "species"), species_json(m));
        else
            print_species(info, i, m);
    }
    return true;
}

static bool list_own_files(vast_pack *pack, json_t *all, vast_error *error) {
    size_t count;
    const vast_pack_entry *entries = vast_pack_entries(pack, &count);
    json_int_t total = 0;
    json_object_set_new(all, "named_cells", json_array());
    for (const vast_pack_entry *entry = entries; entry < entries + count; entry++) {
        vast_cell_files cell;
        total += entry->key.grid == VAST_GRID_TERRAIN ? 0 : entry->file_count;
        if (entry->key.grid != VAST_GRID_NAMED || !entry->file_count)
            continue;
        TRY_VAST(vast_pack_files(pack, &entry->key, &cell, error));
        if (all)
            json_array_append_new(json_object_get(all, "named_cells"), json_string(cell.cell_name));
        else
            printf("cell     %s: %zu file%s\n", cell.cell_name, cell.count, cell.count > 1 ? "s" : "");
    }
    if (all)
        json_object_set_new(all, "files", json_integer(total));
    else if (total)
        printf("files    %lld in cells' folders\n", total);
    return true;
}

static bool print_info(vast_pack *pack, bool as_json, vast_error *error) {
    json_t *all = as_json ? land_json(vast_pack_describe(pack)) : NULL;
    if (!all)
        print_land(vast_pack_describe(pack));
    bool ok = list_species(pack, all, error) && list_own_files(pack, all, error);
    if (ok && all)
        print_object(all, true);
    else
        json_decref(all);
    return ok;
}

static int run_info(const invocation *call) {
    const char *name;
    bool as_json = false;
    const option options[] = {{"WORLD", NULL, read_text, &name, "a world's folder, or a pack", true},
                              JSON_OPTION(&as_json)};
    arguments_read(call, options, COUNT_OF(options));
    path file;
    vast_pack *pack = NULL;
    vast_error error;
    bool ok = open_target(name, &file, &pack, &error) &&
              (print_info(pack, as_json, &error) || blame(&error, "%s", file.text));
    vast_pack_close(pack);
    return command_outcome(ok, &error);
}

const command info_command = {"info", run_info, "Sums up a world or a pack."};
