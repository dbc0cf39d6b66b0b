// It reads the pack, so it answers as a game would.
#include "cli/commands.h"
#include "model/model.h"
#include "world/target.h"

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
                     (json_int_t)m->texture_count, "lods", lods);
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

// The user's own files: how many there are, and the names of the cells that stand alone.
static bool list_files(vast_pack *pack, bool as_json, json_t *named, json_int_t *total, vast_error *error) {
    size_t count;
    const vast_pack_entry *entries = vast_pack_entries(pack, &count);
    for (size_t i = 0; i < count; i++)
        *total += entries[i].file_count;
    if (*total && !as_json)
        printf("files    %lld of your own\n", *total);
    for (size_t i = 0; i < count; i++) {
        vast_cell_files cell;
        if (entries[i].key.grid != VAST_GRID_NAMED || !entries[i].file_count)
            continue;
        TRY_VAST(vast_pack_files(pack, &entries[i].key, &cell, error));
        if (!as_json)
            printf("cell     %s: %zu of them\n", cell.cell_name, cell.count);
        json_array_append_new(named, json_string(cell.cell_name));
    }
    return true;
}

static bool print_info(vast_pack *pack, bool as_json, vast_error *error) {
    const vast_pack_info *info = vast_pack_describe(pack);
    const vast_layout *layout = info->layout;
    double width_m = fmax((double)layout->columns - 1, 0) * layout->spacing_m,
           length_m = fmax((double)layout->rows - 1, 0) * layout->spacing_m, per_hectare = 0;
    for (size_t i = 0; i < info->rule_count; i++)
        per_hectare += info->rules[i].per_hectare;
    double scattered = floor(width_m * length_m / 1e4 * per_hectare);
    if (!as_json) {
        if (layout->columns)
            printf("terrain  %g by %g km, sampled every %g m; heights %g to %g m; %llu voids filled\n", width_m / 1000,
                   length_m / 1000, layout->spacing_m, info->min_height_m, info->max_height_m,
                   (unsigned long long)info->void_count);
        else
            puts("terrain  none: level ground without end");
        printf("plants   %llu placed", (unsigned long long)info->placed_count);
        printf(scattered > 0 ? ", and up to %.0f scattered\n" : "\n", scattered);
    }
    json_t *species = json_array(), *named = json_array();
    json_int_t files = 0;
    bool ok = list_files(pack, as_json, named, &files, error);
    for (size_t i = 0; ok && i < info->species_count; i++) {
        const vast_model *m;
        ok = vast_pack_model(pack, i, VAST_AXES_Y_UP, &m, error) == VAST_OK;
        if (ok && !as_json)
            print_species(info, i, m);
        if (ok)
            json_array_append_new(species, species_json(m));
    }
    json_t *terrain = json_pack("{s:f, s:f, s:I, s:f, s:f, s:f}", "min_m", info->min_height_m, "max_m",
                                info->max_height_m, "voids", (json_int_t)info->void_count, "spacing_m",
                                layout->spacing_m, "width_m", width_m, "length_m", length_m);
    json_t *all = json_pack("{s:I, s:f, s:I, s:o?, s:o, s:I, s:o}", "plants", (json_int_t)info->placed_count,
                            "scattered_at_most", scattered, "rules", (json_int_t)info->rule_count, "terrain", terrain,
                            "species", species, "files", files, "named_cells", named);
    if (ok && as_json)
        print_object(all, true);
    else
        json_decref(all);
    return ok;
}

static int run_info(const invocation *call) {
    const char *name;
    bool as_json = false;
    const option options[] = {{"WORLD", NULL, read_text, &name, "a world's folder, or a pack", true},
                              {"--json", NULL, NULL, &as_json, "print one JSON object", false}};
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
