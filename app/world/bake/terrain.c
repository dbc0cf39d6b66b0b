#include "world/bake/terrain.h"
#include "platform/progress.h"
#include "world/bake/baking.h"
#include "world/terrain/peak.h"

#include <math.h>

enum { BATCH_TILES = 1024 };

void terrain_bake_release(terrain_bake *t) {
    heightfield_destroy(&t->field);
    free(t->tiles.fine.items);
    terrain_notes_release(&t->notes);
    terrain_patch_release(&t->patch);
    *t = (terrain_bake){.w = t->w, .workers = t->workers, .scratch = t->scratch};
}

static bool list_tiles(terrain_bake *t, vast_error *error) {
    return terrain_tiles_list(&t->tiles, &t->field.layout, t->field.insets.items, t->field.insets.count, error);
}

static bool keep(terrain_bake *t, const vast_pack_info *old, vast_error *error) {
    t->field.layout = *old->layout;
    for (size_t i = 0; i < old->ground->inset_count; i++)
        PUSH(t->field.insets, old->ground->insets[i]);
    t->void_count = old->void_count;
    t->peak_x_m = old->peak_x_m, t->peak_z_m = old->peak_z_m;
    return list_tiles(t, error);
}

static bool open_field(terrain_bake *t, const plan *p, vast_error *error) {
    TRY(heightfield_open(&t->field, t->w, t->scratch, t->workers, error) && list_tiles(t, error));
    terrain_notes_start(&t->notes, &t->field, p);
    return true;
}

// From the finished notes. Of peaks that are as high, it takes the first, row by row.
static bool sum_up(terrain_bake *t, vast_error *error) {
    const world *w = t->w;
    const vast_layout *layout = &t->field.layout;
    const block_note *blocks = t->notes.blocks.items, *best = blocks;
    for (const block_note *next = blocks; next < blocks + t->notes.blocks.count; next++)
        if (next->peak_m > best->peak_m || (next->peak_m == best->peak_m && next->peak_row < best->peak_row))
            best = next;
    map_point peak = {layout->corner_x_m + best->peak_column * layout->spacing_m,
                      layout->corner_z_m + best->peak_row * layout->spacing_m};
    double highest_m = best->peak_m;
    size_t inset = w->rasters.count;
    t->void_count = t->notes.head.gap_count;
    for (size_t i = 0; i < w->rasters.count; i++) {
        t->void_count += w->rasters.items[i].voids;
        if (t->notes.files.items[i].level < 0 && w->rasters.items[i].max_m >= highest_m)
            highest_m = w->rasters.items[inset = i].max_m;
    }
    if (inset < w->rasters.count) {
        TRY(terrain_file_peak(w, inset, &peak, error));
        peak = (map_point){peak.x - w->map_x, w->map_y - peak.y};
    }
    t->peak_x_m = peak.x, t->peak_z_m = peak.y;
    return true;
}

static bool redo_part(terrain_bake *t, plan *p, vast_pack *old, vast_error *error) {
    terrain_notes before = {0};
    terrain_change change = {.everywhere = !terrain_notes_read(&before, old, &t->notes)};
    bool ok = change.everywhere || terrain_change_find(&change, &t->field, &before, &t->notes, error);
    if (ok && !change.everywhere) {
        ok = terrain_patch_make(&t->patch, &t->field, &t->tiles, &change, old, error) && sum_up(t, error);
        if (ok)
            plan_keep_some_terrain(p, old,
                                   (double)(t->patch.keys.count + t->patch.gone.count) / (double)t->tiles.count);
        // A damaged terrain is simply replaced.
        ok = ok || error->code == VAST_ERR_CORRUPT || error->code == VAST_ERR_NOT_FOUND;
    }
    terrain_notes_release(&before);
    free(change.boxes.items);
    return ok;
}

bool terrain_bake_prepare(terrain_bake *t, plan *p, vast_pack *old, vast_error *error) {
    terrain_bake_release(t);
    if (!t->w->rasters.count) {
        t->peak_z_m = -t->w->ring_length_m / 2 + 0.0;
        return heightfield_layout(t->w, &t->field.layout, error);
    }
    if (p->pieces.items[0].kept)
        return keep(t, vast_pack_describe(old), error);
    return open_field(t, p, error) && (!old || redo_part(t, p, old, error));
}

void terrain_bake_count(const terrain_bake *t, const plan *p, bake_report *report) {
    size_t baked = !t->w->rasters.count || p->pieces.items[0].kept ? 0
                   : p->keeps_some_terrain                         ? t->patch.keys.count
                                                                   : t->tiles.count;
    report->tiles = (bake_count){.baked = baked, .kept = t->tiles.count - baked};
    report->resampled = t->field.base ? base_grid_drawn(t->field.base) + inset_surface_drawn(t->field.surface) : 0;
}

// ---- Writing

// Tiles that are cut on many threads, but for those with a part of an inset.
typedef struct tile_batch {
    const terrain_bake *t;
    size_t first;
    float *heights;
} tile_batch;

static void cut_if(const tile_batch *batch, size_t index, bool plain) {
    vast_cell_key key = terrain_tiles_at(&batch->t->tiles, batch->first + index);
    if (heightfield_is_plain(&batch->t->field, &key) == plain)
        heightfield_cut_tile(&batch->t->field, &key, batch->heights + index * VAST_TILE_SAMPLES);
}

static void cut_plain(void *context, size_t index) {
    cut_if(context, index, true);
}

static bool write_batch(baking *b, tile_batch *batch, size_t count, vast_error *error) {
    thread_pool_run(b->workers, count, cut_plain, batch);
    for (size_t i = 0; i < count; i++) {
        vast_cell_key key = terrain_tiles_at(&batch->t->tiles, batch->first + i);
        cut_if(batch, i, false);
        TRY(heightfield_is_sound(&batch->t->field, error));
        TRY_VAST(vast_pack_writer_tile(b->writer, &key, batch->heights + i * VAST_TILE_SAMPLES, error));
    }
    return true;
}

static bool write_all(baking *b, terrain_bake *t, vast_error *error) {
    TRY(base_grid_complete(t->field.base, error));
    for (size_t i = 0; i < t->notes.blocks.count; i++)
        terrain_notes_add_block(&t->notes, &t->field, i);
    t->notes.head.gap_count = t->field.base->gap_count;
    progress shown = progress_start("baking the terrain", t->tiles.count);
    tile_batch batch = {.t = t, .heights = allocate((size_t)BATCH_TILES * VAST_TILE_SAMPLES, sizeof(float))};
    bool ok = true;
    for (; ok && batch.first < t->tiles.count; batch.first += BATCH_TILES) {
        size_t left = t->tiles.count - batch.first;
        ok = write_batch(b, &batch, left < BATCH_TILES ? left : BATCH_TILES, error);
        progress_show(&shown, batch.first);
    }
    progress_end(&shown);
    free(batch.heights);
    return ok && sum_up(t, error);
}

// Into a pack that has the old tiles.
static bool write_patch(baking *b, const terrain_patch *patch, vast_error *error) {
    for (size_t i = 0; i < patch->gone.count; i++)
        TRY_VAST(vast_pack_writer_remove_tile(b->writer, &patch->gone.items[i], error));
    for (size_t i = 0; i < patch->keys.count; i++)
        TRY_VAST(
            vast_pack_writer_tile(b->writer, &patch->keys.items[i], patch->heights + i * VAST_TILE_SAMPLES, error));
    return true;
}

// Into a new pack, in the order of a full bake, so that its bytes are the same.
static bool write_old_and_new(baking *b, const terrain_bake *t, vast_error *error) {
    vast_land_source source = {.struct_size = sizeof source};
    TRY(check(vast_pack_source(b->old, &source), error));
    for (size_t i = 0; i < t->tiles.count; i++) {
        vast_cell_key key = terrain_tiles_at(&t->tiles, i);
        const float *changed = terrain_patch_find(&t->patch, &key);
        float old[VAST_TILE_SAMPLES];
        TRY(changed || source.heights(source.user, &key, old, error) == VAST_OK);
        TRY_VAST(vast_pack_writer_tile(b->writer, &key, changed ? changed : old, error));
    }
    return true;
}

static bool write_terrain(baking *b, terrain_bake *t, vast_error *error) {
    const piece *terrain = &b->plan->pieces.items[0];
    if (!terrain->kept)
        TRY((!b->plan->keeps_some_terrain ? write_all(b, t, error)
             : b->old                     ? write_old_and_new(b, t, error)
                                          : write_patch(b, &t->patch, error)) &&
            terrain_notes_write(&t->notes, b->writer, error));
    return baking_finish_piece(b, terrain, error);
}

bool bake_terrain(baking *b, vast_error *error) {
    const world *w = b->w;
    terrain_bake *t = b->terrain;
    TRY(!w->rasters.count || write_terrain(b, t, error));
    for (size_t i = 0; i < w->rasters.count; i++) {
        const world_raster *file = &w->rasters.items[i];
        b->info.min_height_m = i ? fmin(b->info.min_height_m, file->min_m) : file->min_m;
        b->info.max_height_m = i ? fmax(b->info.max_height_m, file->max_m) : file->max_m;
    }
    b->layout = t->field.layout;
    b->info.void_count = t->void_count;
    b->info.peak_x_m = t->peak_x_m, b->info.peak_z_m = t->peak_z_m;
    b->ground.insets = t->field.insets.items, b->ground.inset_count = t->field.insets.count;
    b->ground.has_sea = w->has_sea, b->ground.sea_m = w->sea_m;
    b->ground.detail = w->detail, b->ground.detail_seed = w->detail_seed, b->ground.detail_version = w->detail_version;
    return true;
}
