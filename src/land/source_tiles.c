#include "land/source_tiles.h"

#include <math.h>

enum { WIDEST_FINE_SQUARE = 32 };

typedef struct vasti_cached_tile {
    vast_cell_key key; // Its grid is zero while it holds nothing.
    float heights[VAST_TILE_SAMPLES];
} cached_tile;

typedef struct vasti_tile_square tile_square;

void vasti_source_tiles_release(vasti_source_tiles *tiles) {
    const vast_host *host = &tiles->land->host;
    for (tile_square *square = tiles->squares; square <= tiles->squares + VAST_MAX_FINE_LEVELS; square++) {
        for (size_t i = 0; i < square->side * square->side; i++)
            vasti_release(host, square->slots[i], 1, sizeof(cached_tile));
        vasti_release(host, square->slots, square->side * square->side, sizeof(cached_tile *));
    }
}

void vasti_source_tiles_forget(vasti_source_tiles *tiles) {
    for (tile_square *square = tiles->squares; square <= tiles->squares + VAST_MAX_FINE_LEVELS; square++)
        for (size_t i = 0; i < square->side * square->side; i++)
            if (square->slots[i])
                square->slots[i]->key.grid = 0;
}

static vast_result make_square(const vast_land *land, int32_t level, tile_square *square, vast_error *error) {
    const double tiles_a_cell = land->layout.cell_m / (land->tiles.grid.cell_m.x * vasti_fine_step(level));
    size_t side = 4;
    while ((double)side < tiles_a_cell + 2 && (level == 0 || side < WIDEST_FINE_SQUARE))
        side *= 2;
    square->slots = vasti_allocate(&land->host, side * side, sizeof(cached_tile *), error);
    square->side = square->slots ? side : 0;
    return square->slots ? VAST_OK : VAST_ERR_MEMORY;
}

static vast_result fetch(vasti_source_tiles *tiles, const vast_cell_key *key, const float **heights,
                         vast_error *error) {
    const int32_t level = vasti_level(key) < 0 ? vasti_level(key) : 0;
    tile_square *square = &tiles->squares[-level];
    if (!square->side)
        VASTI_TRY(make_square(tiles->land, level, square, error));
    const size_t mask = square->side - 1;
    cached_tile **slot = &square->slots[((size_t)key->z & mask) * square->side + ((size_t)key->x & mask)];
    if (!*slot)
        *slot = vasti_allocate(&tiles->land->host, 1, sizeof **slot, error);
    if (!*slot)
        return VAST_ERR_MEMORY;
    if (!vasti_cell_equal(&(*slot)->key, key)) {
        (*slot)->key.grid = 0;
        tiles->reads++;
        if (tiles->source->heights)
            VASTI_TRY(tiles->source->heights(tiles->source->user, key, (*slot)->heights, error));
        (*slot)->key = *key;
    }
    *heights = (*slot)->heights;
    return VAST_OK;
}

vast_result vasti_source_tiles_fetch(vasti_source_tiles *tiles, vast_cell_key key, const float **heights,
                                     vast_error *error) {
    const int32_t level = vasti_level(&key);
    const uint64_t period = tiles->land->tiles.period;
    key.x = vasti_index_wrap(key.x, level < 0 ? period << -level : period >> level);
    return fetch(tiles, &key, heights, error);
}

static int64_t clamp_index(int64_t index, const vast_cell_range *range, int axis) {
    return index < range->min[axis] ? range->min[axis] : index > range->max[axis] ? range->max[axis] : index;
}

vast_result vasti_source_tiles_under(vasti_source_tiles *tiles, int64_t from_x, int64_t from_z, double x_m, double z_m,
                                     vasti_on_tile *out, vast_error *error) {
    const vast_land *land = tiles->land;
    const double width = land->tiles.grid.cell_m.x, across = floor(x_m / width), along = floor(z_m / width);
    vast_cell_key key = {VAST_GRID_TERRAIN, .x = from_x, .z = from_z};
    if (!(fabs(across) + fabs(along) < 1e15) ||
        !vasti_tiling_neighbour(&land->tiles, &key, (int64_t)across, (int64_t)along, &key, NULL))
        return vasti_fail(error, VAST_ERR_RANGE, "a plant's position is NaN, or far outside its cell");
    const int64_t column = key.x, row = key.z;
    *out = (vasti_on_tile){.spacing_m = land->layout.spacing_m,
                           .x_m = x_m - across * width,
                           .z_m = z_m - along * width,
                           .corner = {from_x + (int64_t)across, row, 0, 0}};
    const vast_cell_range *finest = &land->finest_tiles;
    if (column != clamp_index(column, finest, 0) || row != clamp_index(row, finest, 2)) {
        for (;; key.level++) {
            const vast_cell_range range = vasti_layout_range(&land->layout, key.level);
            const int64_t up_x = vasti_index_up(column, key.level), up_z = vasti_index_up(row, key.level);
            key.x = clamp_index(up_x, &range, 0);
            key.z = clamp_index(up_z, &range, 2);
            if ((key.x == up_x && key.z == up_z) || key.level + 1 == land->layout.levels)
                break;
        }
        const double span = 1u << key.level;
        out->level = (int32_t)key.level;
        out->spacing_m *= span;
        out->x_m += key.level ? ((double)column - (double)key.x * span) * width : 0;
        out->z_m += key.level ? ((double)row - (double)key.z * span) * width : 0;
        out->corner = vasti_site_of_tile(&key);
    }
    return fetch(tiles, &key, &out->heights, error);
}
