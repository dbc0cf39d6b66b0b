// Stamps come from the bytes of files and never from their times, so a pack is the same wherever it is baked.
#include "world/bake/plan.h"
#include "world/bake/digests.h"
#include "world/bake/shared_models.h"
#include "world/shapes/shape_files.h"

#include <math.h>
#include <string.h>

// Raise this when the same folder would bake to something else.
enum { BAKE_REVISION = 7 };

#define STIR(hash, value) vast_hash(hash, &(value), sizeof(value))

static uint64_t stir_text(uint64_t hash, const char *text) {
    return text ? vast_hash(hash, text, strlen(text)) : hash;
}

static uint64_t stir_files(uint64_t hash, const listing *list, file_range files, const uint64_t *digests) {
    for (size_t i = files.first; i < files.first + files.count; i++)
        if (strncmp(list->items[i].name, "cells/", strlen("cells/")) != 0 || !strstr(list->items[i].name, "/."))
            hash = STIR(stir_text(hash, list->items[i].name), digests[i]);
    return hash;
}

static void add_piece(plan *p, const listing *list, cell_folder source, uint64_t settings, const uint64_t *digests) {
    piece added = {.source = source, .digest = stir_files(settings, list, source.files, digests)};
    for (size_t i = 0; i < source.files.count; i++)
        added.size += list->items[source.files.first + i].size;
    PUSH(p->pieces, added);
}

static void add_terrain(plan *p, const world *w, uint64_t map, const uint64_t *digests) {
    const listing *list = &w->folder.listing;
    const double sizes[] = {w->spacing_m, w->ring_radius_m, w->ring_length_m, w->has_grid, w->grid[0], w->grid[1]};
    uint64_t settings = p->terrain_frame = STIR(STIR(stir_text(map, w->crs), sizes), w->terrain_version);
    p->raster_digests = allocate(w->rasters.count, sizeof *p->raster_digests);
    for (size_t i = 0; i < w->rasters.count; i++) {
        const world_raster *file = &w->rasters.items[i];
        settings = STIR(STIR(STIR(stir_text(settings, file->file), file->fixes_grid), file->inset_m), file->voids);
        p->raster_digests[i] =
            stir_files(0, list, listing_find(list, path_format("terrain/%s", file->file).text), digests);
    }
    add_piece(p, list, (cell_folder){.key.grid = VAST_GRID_TERRAIN, .files = listing_find(list, "terrain/")}, settings,
              digests);
}

static uint64_t species_settings(const world_species *species, uint64_t program) {
    uint64_t hash = stir_text(stir_text(STIR(program, species->key), species->name), species->model);
    hash = STIR(STIR(STIR(STIR(hash, species->height_m), species->lod_m), species->fade_m), species->sway_m);
    return STIR(STIR(hash, species->shape), species->is_prop);
}

static void add_species(plan *p, const world *w, uint64_t program, const uint64_t *digests) {
    p->species_stamps = allocate(w->species.count + 1, sizeof *p->species_stamps);
    uint64_t *shared_from = shared_models_find(w);
    for (size_t i = 0; i < w->species.count; i++) {
        const world_species *species = &w->species.items[i];
        const uint64_t to_plants[] = {species->key, !*species->model};
        key_text home = key_format(species->key);
        path folder = path_format("models/%s/", home.text);
        cell_folder source = {.key = {.grid = VAST_GRID_MODEL, .x = (int64_t)i},
                              .files = listing_find(&w->folder.listing, folder.text)};
        add_piece(p, &w->folder.listing, source, species_settings(species, STIR(program, shared_from[i])), digests);
        p->species_stamps[i + 1] = STIR(p->species_stamps[i], to_plants);
    }
    free(shared_from);
}

static void add_materials(plan *p, const world *w, uint64_t program, const uint64_t *digests) {
    const listing *list = &w->folder.listing;
    for (size_t i = 0; i < w->materials.count; i++) {
        const world_material *material = &w->materials.items[i];
        uint64_t settings = stir_text(stir_text(program, material->name), material->texture);
        cell_folder source = {.key = {.grid = VAST_GRID_MATERIAL, .x = (int64_t)i}};
        if (*material->texture)
            source.files = listing_find(list, path_format("images/%s", material->texture).text);
        add_piece(p, list, source,
                  STIR(STIR(STIR(settings, material->repeat_m), material->has_colour), material->colour), digests);
    }
}

static int by_batch(const void *a, const void *b) {
    int64_t one = ((const piece *)a)->source.key.x, other = ((const piece *)b)->source.key.x;
    return (one > other) - (one < other);
}

// Shapes name materials by their places in the list. The files go in the order that a reader takes them, so that one
// who fetches the pack can read ahead.
static void add_shapes(plan *p, const world *w, uint64_t settings, const uint64_t *digests) {
    const listing *list = &w->folder.listing;
    file_range files = shape_files(w);
    for (size_t i = 0; i < w->materials.count; i++)
        settings = STIR(settings, w->materials.items[i].ground.key);
    for (size_t i = files.first; i < files.first + files.count; i++) {
        const vast_cell_key key = {.grid = VAST_GRID_PACKED_SHAPES, .x = (int64_t)stir_text(0, list->items[i].name)};
        if (is_shape_file(list->items[i].name))
            add_piece(p, list, (cell_folder){.key = key, .files = {i, 1}}, settings, digests);
    }
    if (p->pieces.count > p->first_shapes)
        qsort(p->pieces.items + p->first_shapes, p->pieces.count - p->first_shapes, sizeof(piece), by_batch);
}

static void add_pieces(plan *p, const world *w, const cell_folders *cells, const uint64_t *digests) {
    const listing *list = &w->folder.listing;
    const double grid[] = {w->cell_m, w->map_x, w->map_y};
    uint64_t program = stir_text(BAKE_REVISION, VAST_VERSION), map = STIR(program, grid);
    if (w->rasters.count)
        add_terrain(p, w, map, digests);
    p->first_model = p->pieces.count;
    add_species(p, w, program, digests);
    p->first_material = p->pieces.count;
    add_materials(p, w, program, digests);
    p->first_shapes = p->pieces.count;
    add_shapes(p, w, map, digests);
    p->first_cell = p->pieces.count;
    for (size_t i = 0; i < cells->count; i++)
        add_piece(p, list, cells->items[i], map, digests);
    p->stamp = stir_files(program, list, (file_range){0, list->count}, digests);
}

// Limits are tested before any file is read.
static bool list_cells(const world *w, cell_folders *cells, vast_error *error) {
    TRY(cell_folders_list(&w->folder.listing, cells, NULL, error));
    if (cells->count + w->species.count >= VAST_MAX_PACK_ENTRIES)
        return fail(error, "a world has fewer than %d cells with folders", VAST_MAX_PACK_ENTRIES);
    for (size_t i = 0; i < cells->count; i++)
        TRY(cell_files_fit(&w->folder.listing, &cells->items[i], NULL, error));
    return true;
}

bool plan_make(plan *p, const world *w, thread_pool *workers, vast_error *error) {
    cell_folders cells = {0};
    uint64_t *digests = allocate(w->folder.listing.count, sizeof *digests);
    *p = (plan){0};
    bool ok = list_cells(w, &cells, error) && digests_find(&w->folder, workers, digests, error);
    if (ok)
        add_pieces(p, w, &cells, digests);
    free(digests);
    free(cells.items);
    return ok;
}

uint64_t plan_stamp(const plan *p, const piece *of, size_t species_end) {
    return species_end <= p->first_material - p->first_model ? STIR(of->digest, p->species_stamps[species_end]) : 0;
}

static void find_gone(plan *p, const vast_pack *old, double terrain_share) {
    size_t count, kept_count = 0;
    const vast_pack_entry *entries = vast_pack_entries(old, &count);
    bool *kept = allocate(count, sizeof *kept);
    double size = 1, changed_size = 0;
    for (const piece *next = p->pieces.items; next < p->pieces.items + p->pieces.count; next++) {
        bool in_part = p->keeps_some_terrain && next == p->pieces.items;
        size += (double)next->size;
        changed_size += next->kept ? 0 : (double)next->size * (in_part ? terrain_share : 1);
        kept_count += next->kept || in_part;
        if (next->kept || in_part)
            kept[vast_pack_find(old, &next->source.key) - entries] = true;
    }
    for (size_t i = 0; i < count; i++) {
        if (kept[i])
            continue;
        PUSH(p->gone, entries[i].key);
        // In a world of a few pieces, one of these would otherwise count for as much as the terrain.
        kept_count += entries[i].key.grid == VAST_GRID_PACKED_SHAPES || entries[i].key.grid == VAST_GRID_MATERIAL;
    }
    p->changed_share = fmax(changed_size / size, count ? 1 - (double)kept_count / (double)count : 1);
    free(kept);
}

void plan_compare(plan *p, const vast_pack *old) {
    p->gone.count = 0;
    p->changed_share = 1;
    p->keeps_some_terrain = false;
    for (size_t i = 0; i < p->pieces.count; i++) {
        piece *next = &p->pieces.items[i];
        const vast_pack_entry *entry = old ? vast_pack_find(old, &next->source.key) : NULL;
        next->kept = entry && entry->stamp && entry->stamp == plan_stamp(p, next, entry->species_end);
        if (next->kept && entry->key.grid == VAST_GRID_MODEL)
            next->kept = (size_t)entry->key.x < vast_pack_describe(old)->species_count;
    }
    if (old && p->pieces.count)
        find_gone(p, old, 1);
}

void plan_keep_some_terrain(plan *p, const vast_pack *old, double redone_share) {
    p->gone.count = 0;
    p->keeps_some_terrain = true;
    find_gone(p, old, redone_share);
}

void plan_release(plan *p) {
    free(p->pieces.items);
    free(p->species_stamps);
    free(p->raster_digests);
    free(p->gone.items);
}
