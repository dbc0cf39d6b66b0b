#include "world/export/tiles.h"

#include <math.h>
#include <vast/land/query.h>

// With x not wrapped. False if there is no such level.
static bool find_range(const exporting *e, uint32_t level, vast_cell_range *tiles) {
    const vast_layout *layout = e->info->layout;
    if (vast_layout_tiles(layout, level, tiles, NULL) != VAST_OK)
        return false;
    double tile_m = ldexp(layout->spacing_m * VAST_TILE_QUADS, (int)level);
    const double low[] = {e->area.west - layout->corner_x_m, 0, e->area.north - layout->corner_z_m},
                 high[] = {e->area.east - layout->corner_x_m, 0, e->area.south - layout->corner_z_m};
    for (int axis = 0; axis < 3; axis += 2) {
        double reach = axis == 0 && e->round_m > 0 ? INFINITY : 0;
        tiles->min[axis] = (int64_t)fmax((double)tiles->min[axis] - reach, floor(low[axis] / tile_m));
        tiles->max[axis] = (int64_t)fmin((double)tiles->max[axis] + reach, floor(high[axis] / tile_m));
    }
    return true;
}

double tiles_count(const exporting *e, uint32_t level) {
    vast_cell_range tiles;
    return find_range(e, level, &tiles)
               ? fmax((double)(tiles.max[0] - tiles.min[0] + 1), 0) * fmax((double)(tiles.max[2] - tiles.min[2] + 1), 0)
               : 0;
}

uint32_t tiles_level_for(const exporting *e, double step_m) {
    uint32_t level = 0;
    while (ldexp(e->info->layout->spacing_m, (int)level + 1) <= step_m &&
           find_range(e, level + 1, &(vast_cell_range){0}))
        level++;
    return level;
}

static bool has_children(const exporting *e, const area_tile *tile) {
    double quarter_m = tile->spacing_m * VAST_TILE_QUADS / 4;
    vast_pos inside;
    return land_reader_place(&e->ground, tile->west_m + quarter_m, tile->north_m + quarter_m, &inside,
                             &(vast_error){0}) &&
           vast_land_locate(e->ground.land, VAST_GRID_TERRAIN, tile->key.level - 1, &inside, &(vast_cell_key){0}, NULL,
                            NULL) == VAST_OK;
}

typedef struct descent {
    const exporting *e;
    double step_m;
    tile_visitor *visit;
    void *user;
} descent;

// NOLINTNEXTLINE(misc-no-recursion): it goes no deeper than VAST_MAX_FINE_LEVELS.
static bool descend(const descent *d, vast_cell_key key, vast_error *error) {
    const exporting *e = d->e;
    const vast_layout *layout = e->info->layout;
    double spacing_m = ldexp(layout->spacing_m, (int32_t)key.level), width_m = spacing_m * VAST_TILE_QUADS;
    const area_tile tile = {export_wrap(e, key), layout->corner_x_m + (double)key.x * width_m,
                            layout->corner_z_m + (double)key.z * width_m, spacing_m};
    if (tile.west_m > e->area.east || tile.west_m + width_m < e->area.west || tile.north_m > e->area.south ||
        tile.north_m + width_m < e->area.north)
        return true;
    if (spacing_m <= d->step_m || !has_children(e, &tile))
        return d->visit(d->user, &tile, error);
    for (int child = 0; child < 4; child++)
        TRY(descend(
            d,
            (vast_cell_key){
                .grid = key.grid, .level = key.level - 1, .x = 2 * key.x + child % 2, .z = 2 * key.z + child / 2},
            error));
    return true;
}

bool tiles_each(const exporting *e, double step_m, tile_visitor *visit, void *user, vast_error *error) {
    const descent d = {e, step_m, visit, user};
    vast_cell_key key = {.grid = VAST_GRID_TERRAIN, .level = tiles_level_for(e, step_m)};
    vast_cell_range tiles;
    if (!find_range(e, key.level, &tiles))
        return true;
    for (key.z = tiles.min[2]; key.z <= tiles.max[2]; key.z++)
        for (key.x = tiles.min[0]; key.x <= tiles.max[0]; key.x++)
            TRY(descend(&d, key, error));
    return true;
}
