#include "base/desc.h"
#include "land/land.h"

#include <math.h>

vast_surface vasti_layout_surface(const vast_layout *layout, vast_pos origin) {
    return (vast_surface){sizeof(vast_surface), origin, layout->ring_radius_m};
}

static uint64_t period(const vast_layout *layout, double width_m) {
    const vast_surface surface = vasti_layout_surface(layout, (vast_pos){0});
    return vasti_surface_period(&surface, width_m);
}

// A layout that was fitted already comes out the same.
static void fit(vast_layout *layout, const vast_surface *surface) {
    double tile_m = layout->spacing_m * VAST_TILE_QUADS;
    if (layout->levels == 0)
        for (layout->levels = 1; layout->levels < VAST_MAX_TERRAIN_LEVELS &&
                                 !vasti_surface_is_top_width(surface, ldexp(tile_m, (int)layout->levels - 1));)
            layout->levels++;
    int top = (int)layout->levels - 1;
    layout->spacing_m = ldexp(vasti_surface_fit(surface, ldexp(tile_m, top)), -top) / VAST_TILE_QUADS;
    layout->cell_m = vasti_surface_fit(surface, layout->cell_m);
    uint64_t samples_round = period(layout, layout->spacing_m);
    if (samples_round) {
        layout->corner_x_m = 0;
        layout->columns = layout->rows ? samples_round + 1 : 0;
    }
}

vast_result vasti_layout_read(vast_layout *ours, const vast_layout *theirs, vast_error *error) {
    VASTI_READ(vast_layout, ours, theirs, error);
    ours->cell_m = vasti_or(ours->cell_m, 256);
    ours->spacing_m = vasti_or(ours->spacing_m, 8);
    const vast_surface surface = vasti_layout_surface(ours, (vast_pos){0});
    VASTI_TRY(vasti_surface_check(&surface, error));
    if (ours->cell_m >= 1 && ours->spacing_m >= 1e-4 && ours->levels <= VAST_MAX_TERRAIN_LEVELS)
        fit(ours, &surface);
    if (!(ours->cell_m >= 1 && ours->cell_m <= 1000))
        return vasti_fail(error, VAST_ERR_ARGUMENT, "cells are from 1 to 1,000 m wide, not %g", ours->cell_m);
    if (!(ours->spacing_m >= ours->cell_m / 2560 && ours->spacing_m <= 1e5))
        return vasti_fail(error, VAST_ERR_ARGUMENT, "terrain samples are from %g to 100,000 m apart, not %g",
                          ours->cell_m / 2560, ours->spacing_m);
    if (!isfinite(ours->corner_x_m) || !isfinite(ours->corner_z_m) || !ours->columns != !ours->rows)
        return vasti_fail(error, VAST_ERR_ARGUMENT,
                          "a layout needs a finite corner, and both columns and rows or neither");
    if (ours->levels > VAST_MAX_TERRAIN_LEVELS || ours->columns > UINT32_MAX || ours->rows > UINT32_MAX)
        return vasti_fail(error, VAST_ERR_LIMIT, "a layout has at most %d levels, and fewer than 2^32 columns and rows",
                          VAST_MAX_TERRAIN_LEVELS);
    return VAST_OK;
}

vast_result vast_layout_resolve(const vast_layout *layout, vast_layout *out, vast_error *error) {
    vast_layout own;
    VASTI_TRY(vasti_layout_read(&own, layout, error));
    VASTI_TRY(vasti_desc_check(out, "vast_layout", error));
    vasti_desc_write(out, &own, sizeof own);
    return VAST_OK;
}

// A tile splits only among neighbours of its own level. A rim of two, in whole families, gives every parent those.
static int64_t last_tile(uint64_t samples, uint32_t level) {
    return (int64_t)(((samples - 1) / VAST_TILE_QUADS >> level) + 2) | 1;
}

vast_cell_range vasti_layout_range(const vast_layout *layout, uint32_t level) {
    vast_cell_range range = {{INT64_MIN, 0, INT64_MIN}, {INT64_MAX, 0, INT64_MAX}};
    if (layout->columns)
        range = (vast_cell_range){{-2, 0, -2}, {last_tile(layout->columns, level), 0, last_tile(layout->rows, level)}};
    uint64_t tiles_round = period(layout, layout->spacing_m * VAST_TILE_QUADS * (double)(UINT64_C(1) << level));
    if (tiles_round) {
        range.min[0] = 0;
        range.max[0] = (int64_t)tiles_round - 1;
    }
    return range;
}

vast_result vast_layout_tiles(const vast_layout *layout, uint32_t level, vast_cell_range *tiles, vast_error *error) {
    vast_layout own;
    VASTI_TRY(vasti_layout_read(&own, layout, error));
    if (level >= own.levels)
        return vasti_fail(error, VAST_ERR_NOT_FOUND, "the terrain has no level %u", level);
    *tiles = vasti_layout_range(&own, level);
    return VAST_OK;
}

bool vasti_layout_covers(const vast_layout *layout, int64_t tile_x, int64_t tile_z, double x_m, double z_m) {
    double column = (double)tile_x * VAST_TILE_QUADS + x_m / layout->spacing_m,
           row = (double)tile_z * VAST_TILE_QUADS + z_m / layout->spacing_m;
    return !layout->columns ||
           (row >= 0 && row <= (double)(layout->rows - 1) &&
            ((column >= 0 && column <= (double)(layout->columns - 1)) || period(layout, layout->spacing_m)));
}
