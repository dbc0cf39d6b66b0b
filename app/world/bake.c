#include "world/bake.h"
#include "world/cells.h"
#include "world/heightfield.h"
#include "world/trees.h"

#include <string.h>
#include <unistd.h>

// The most that a patch can span in height: 64 subcells of 32 m.
#define MOST_RELIEF_M 2048

typedef struct baking {
    const world *w;
    vast_pack_writer *writer;
    vast_pack_info info;
    heightfield field;
    vast_species *species;
    map_plants plants;
    ARRAY(vast_placement) placements;
    double sum_x, sum_z; // Of every placed plant.
} baking;

static bool bake_tile(baking *b, const vast_cell_key *key, vast_error *error) {
    float heights[VAST_TILE_SAMPLES], *next = heights;
    int64_t step = INT64_C(1) << key->level;
    for (int64_t j = -1; j <= VAST_TILE_QUADS + 1; j++)
        for (int64_t i = -1; i <= VAST_TILE_QUADS + 1; i++)
            *next++ =
                heightfield_at(&b->field, (key->x * VAST_TILE_QUADS + i) * step, (key->z * VAST_TILE_QUADS + j) * step);
    return vast_pack_writer_tile(b->writer, key, heights, error) == VAST_OK;
}

static bool bake_terrain(baking *b, vast_error *error) {
    const vast_layout *layout = b->info.layout = &b->field.layout;
    if (!layout->columns)
        return true;
    vast_cell_range range;
    for (vast_cell_key key = {.grid = VAST_GRID_TERRAIN}; vast_layout_tiles(layout, key.level, &range, NULL) == VAST_OK;
         key.level++)
        for (key.z = range.min[2]; key.z <= range.max[2]; key.z++)
            for (key.x = range.min[0]; key.x <= range.max[0]; key.x++)
                TRY(bake_tile(b, &key, error));
    b->info.min_height_m = INFINITY;
    b->info.max_height_m = -INFINITY;
    for (size_t i = 0; i < b->w->rasters.count; i++) {
        b->info.min_height_m = fmin(b->info.min_height_m, b->w->rasters.items[i].min_m);
        b->info.max_height_m = fmax(b->info.max_height_m, b->w->rasters.items[i].max_m);
        b->info.void_count += b->w->rasters.items[i].voids;
    }
    size_t peak = 0;
    for (size_t i = 0; i < layout->columns * layout->rows; i++)
        if (b->field.heights[i] > b->field.heights[peak])
            peak = i;
    size_t row = peak / layout->columns;
    b->info.start_x_m = layout->corner_x_m + (double)(peak % layout->columns) * layout->spacing_m;
    b->info.start_z_m = layout->corner_z_m + (double)row * layout->spacing_m;
    return true;
}

static bool make_model(const world *w, const world_species *species, model *m, vast_error *error) {
    if (*species->model) {
        key_text home = key_format(species->key);
        path file = path_format("%s/models/%s/%s", w->folder.root.text, home.text, species->model);
        paths used = {0};
        bool ok = model_read(m, file.text, &used, error);
        free(used.items);
        TRY(ok);
        model_add_lods(m);
    } else
        tree_grow(m, species->name);
    if (species->height_m > 0 && model_height(m) > 0)
        model_scale_to(m, species->height_m);
    return true;
}

static bool bake_models(baking *b, vast_error *error) {
    for (size_t i = 0; i < b->w->species.count; i++) {
        const world_species *species = &b->w->species.items[i];
        model m = {0};
        bool ok = make_model(b->w, species, &m, error);
        if (ok) {
            vast_model view = model_view(&m, species->key, species->name);
            b->species[i] = model_species(&view);
            ok = vast_pack_writer_model(b->writer, i, &view, error) == VAST_OK;
        }
        model_destroy(&m);
        TRY(ok);
    }
    return true;
}

static double ground_near(const baking *b, const map_plant *plant) {
    const vast_layout *layout = &b->field.layout;
    if (!layout->columns)
        return 0;
    return heightfield_at(&b->field, llround((plant->x - b->w->map_x - layout->corner_x_m) / layout->spacing_m),
                          llround((b->w->map_y - plant->y - layout->corner_z_m) / layout->spacing_m));
}

static bool bake_cell(void *user, const char *name, const struct stat *status, vast_error *error) {
    (void)status;
    baking *b = user;
    vast_cell_key key;
    if (!cell_of_file(name, &key))
        return true;
    b->plants.count = b->placements.count = 0;
    TRY(cell_read(b->w, &key, &b->plants, error));
    vast_placed placed = {0};
    double lowest = INFINITY, highest = -INFINITY;
    for (int grounded = 1; grounded >= 0; grounded--) {
        for (size_t i = 0; i < b->plants.count; i++) {
            const map_plant *plant = &b->plants.items[i];
            if (plant->grounded != grounded)
                continue;
            PUSH(b->placements, plant_placement(b->w, plant));
            double elevation = plant->height + (grounded ? ground_near(b, plant) : 0);
            lowest = fmin(lowest, elevation);
            highest = fmax(highest, elevation);
            b->sum_x += plant->x - b->w->map_x;
            b->sum_z += b->w->map_y - plant->y;
        }
        if (grounded)
            placed.grounded_count = b->placements.count;
    }
    if (highest - lowest >= MOST_RELIEF_M)
        return fail(error, "cells/%s: its plants stand from %g to %g m, and a cell spans under %d m", name, lowest,
                    highest, MOST_RELIEF_M);
    placed.plants = b->placements.items;
    placed.count = b->placements.count;
    b->info.placed_count += placed.count;
    return !placed.count || vast_pack_writer_placed(b->writer, &key, &placed, error) == VAST_OK;
}

static bool write_pack(baking *b, const char *file, vast_error *error) {
    const world *w = b->w;
    path folder = path_folder(file), cells = path_format("%s/cells", w->folder.root.text);
    b->info = (vast_pack_info){.struct_size = sizeof b->info,
                               .world_id = w->id,
                               .species = b->species,
                               .species_count = w->species.count,
                               .rules = w->rules.items,
                               .rule_count = w->rules.count,
                               .crs = w->crs,
                               .terrain_crs = w->terrain_crs,
                               .map_x = w->map_x,
                               .map_y = w->map_y};
    TRY(heightfield_create(&b->field, w, folder.text, error));
    TRY_VAST(vast_pack_writer_create(NULL, file, &b->writer, error));
    TRY(bake_terrain(b, error) && bake_models(b, error) && folder_walk(cells.text, bake_cell, b, error));
    if (b->info.placed_count) {
        b->info.start_x_m = b->sum_x / (double)b->info.placed_count;
        b->info.start_z_m = b->sum_z / (double)b->info.placed_count;
    }
    return vast_pack_writer_commit(b->writer, &b->info, error) == VAST_OK;
}

bool bake(const world *w, const char *file, vast_error *error) {
    baking b = {.w = w, .species = allocate(w->species.count, sizeof(vast_species))};
    path partial = path_format("%s.%ld.partial", file, (long)getpid());
    remove(partial.text);
    bool ok = write_pack(&b, partial.text, error);
    vast_pack_writer_destroy(b.writer);
    ok = ok && (rename(partial.text, file) == 0 || fail_on_file(error, file));
    if (!ok)
        remove(partial.text);
    heightfield_destroy(&b.field);
    free(b.species);
    free(b.plants.items);
    free(b.placements.items);
    return ok;
}
