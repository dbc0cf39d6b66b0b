#include "platform/progress.h"
#include "world/bake/baking.h"
#include "world/terrain/heightfield.h"

// One row of tiles, cut on many threads.
typedef struct tile_row {
    const heightfield *field;
    vast_cell_key first;
    ARRAY(float) heights;
} tile_row;

static void cut_tile(void *context, size_t index) {
    tile_row *row = context;
    vast_cell_key tile = row->first;
    tile.x += (int64_t)index;
    heightfield_cut_tile(row->field, &tile, row->heights.items + index * VAST_TILE_SAMPLES);
}

static bool write_row(baking *b, tile_row *row, size_t count, vast_error *error) {
    RESERVE(row->heights, count * VAST_TILE_SAMPLES);
    thread_pool_run(b->workers, count, cut_tile, row);
    vast_cell_key key = row->first;
    for (size_t i = 0; i < count; i++, key.x++)
        TRY_VAST(vast_pack_writer_tile(b->writer, &key, row->heights.items + i * VAST_TILE_SAMPLES, error));
    return true;
}

static size_t tiles_along(const vast_cell_range *range, int axis) {
    return (size_t)(range->max[axis] - range->min[axis] + 1);
}

static bool write_tiles(baking *b, const heightfield *field, vast_error *error) {
    vast_cell_range ranges[VAST_MAX_TERRAIN_LEVELS + 1];
    uint32_t levels = 0;
    uint64_t total = 0, done = 0;
    for (; vast_layout_tiles(&field->layout, levels, &ranges[levels], NULL) == VAST_OK; levels++)
        total += tiles_along(&ranges[levels], 0) * tiles_along(&ranges[levels], 2);
    progress shown = progress_start("baking the terrain", total);
    tile_row row = {.field = field};
    bool ok = true;
    for (uint32_t level = 0; level < levels; level++)
        for (int64_t z = ranges[level].min[2]; ok && z <= ranges[level].max[2]; z++) {
            row.first = (vast_cell_key){VAST_GRID_TERRAIN, level, ranges[level].min[0], 0, z};
            ok = write_row(b, &row, tiles_along(&ranges[level], 0), error);
            progress_show(&shown, done += tiles_along(&ranges[level], 0));
        }
    progress_end(&shown);
    free(row.heights.items);
    return ok;
}

static void find_peak(baking *b, const heightfield *field) {
    const vast_layout *layout = &field->layout;
    float highest = -INFINITY;
    for (int64_t row = 0; row < (int64_t)layout->rows; row++)
        for (int64_t column = 0; column < (int64_t)layout->columns; column++) {
            float height = field->heights[row * (int64_t)layout->columns + column];
            if (height <= highest)
                continue;
            highest = height;
            b->info.peak_x_m = layout->corner_x_m + (double)column * layout->spacing_m;
            b->info.peak_z_m = layout->corner_z_m + (double)row * layout->spacing_m;
        }
}

static bool resample(baking *b, vast_error *error) {
    heightfield field;
    bool ok = heightfield_create(&field, b->w, b->scratch, error) && write_tiles(b, &field, error);
    if (ok)
        find_peak(b, &field);
    b->layout = field.layout;
    b->info.void_count = field.gap_count;
    for (size_t i = 0; i < b->w->rasters.count; i++)
        b->info.void_count += b->w->rasters.items[i].voids;
    heightfield_destroy(&field);
    return ok;
}

bool bake_terrain(baking *b, vast_error *error) {
    const world *w = b->w;
    if (!w->rasters.count)
        return heightfield_layout(w, &b->layout, error);
    b->info.min_height_m = INFINITY;
    b->info.max_height_m = -INFINITY;
    for (size_t i = 0; i < w->rasters.count; i++) {
        b->info.min_height_m = fmin(b->info.min_height_m, w->rasters.items[i].min_m);
        b->info.max_height_m = fmax(b->info.max_height_m, w->rasters.items[i].max_m);
    }
    const piece *terrain = &b->plan->pieces.items[0];
    return (terrain->kept || resample(b, error)) && baking_finish_piece(b, terrain, error);
}
