#include "world/terrain/heightfield.h"

#include <math.h>

static bool measure_files(heightfield *field, const world *w, vast_error *error) {
    raster_extent *extents = allocate(w->rasters.count, sizeof *extents);
    bool ok = true;
    for (size_t i = 0; ok && i < w->rasters.count; i++) {
        ok = footprint_measure(w, i, &field->footprints[i], error);
        extents[i] = field->footprints[i].extent;
    }
    ok = ok && heightfield_layout_from(w, extents, &field->layout, error) &&
         insets_list(w, extents, &field->layout, &field->insets, error);
    free(extents);
    return ok;
}

bool heightfield_open(heightfield *field, const world *w, const char *scratch, thread_pool *workers,
                      vast_error *error) {
    *field = (heightfield){.footprints = allocate(w->rasters.count, sizeof *field->footprints)};
    TRY(measure_files(field, w, error));
    if (!w->rasters.count)
        return true;
    field->base = allocate(1, sizeof *field->base);
    TRY(base_grid_open(field->base, &(terrain_source){w, field->footprints, field->layout, scratch, workers}, error));
    field->surface = inset_surface_create(field->base);
    return true;
}

bool heightfield_create(heightfield *field, const world *w, const char *scratch, vast_error *error) {
    return heightfield_open(field, w, scratch, NULL, error) && (!field->base || base_grid_complete(field->base, error));
}

void heightfield_destroy(heightfield *field) {
    inset_surface_destroy(field->surface);
    if (field->base)
        base_grid_close(field->base);
    free(field->base);
    free(field->footprints);
    free(field->insets.items);
    *field = (heightfield){0};
}

float heightfield_at(const heightfield *field, int64_t column, int64_t row) {
    return inset_surface_at(field->surface, 0, column, row);
}

void tile_box(const vast_cell_key *tile, double box[4]) {
    double step = ldexp(1, (int32_t)tile->level);
    box[0] = ((double)tile->x * VAST_TILE_QUADS - 1) * step, box[2] = box[0] + (VAST_TILE_SIDE - 1) * step;
    box[1] = ((double)tile->z * VAST_TILE_QUADS - 1) * step, box[3] = box[1] + (VAST_TILE_SIDE - 1) * step;
}

bool heightfield_is_plain(const heightfield *field, const vast_cell_key *tile) {
    double box[4];
    tile_box(tile, box);
    return (int32_t)tile->level >= 0 && !inset_surface_changes(field->surface, box);
}

void heightfield_cut_tile(const heightfield *field, const vast_cell_key *tile, float *heights) {
    int level = (int32_t)tile->level;
    int64_t step = heightfield_is_plain(field, tile) ? INT64_C(1) << level : 0;
    for (int64_t row = tile->z * VAST_TILE_QUADS - 1; row <= (tile->z + 1) * VAST_TILE_QUADS + 1; row++)
        for (int64_t column = tile->x * VAST_TILE_QUADS - 1; column <= (tile->x + 1) * VAST_TILE_QUADS + 1; column++)
            *heights++ = step ? base_grid_at(field->base, column * step, row * step)
                              : inset_surface_at(field->surface, level, column, row);
}

bool heightfield_is_sound(const heightfield *field, vast_error *error) {
    if (!field->base || !field->base->fault.code)
        return true;
    *error = field->base->fault;
    return false;
}
