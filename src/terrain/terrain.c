// The set of loaded tiles.
#include "terrain/terrain.h"
#include "base/desc.h"
#include "space/fixed.h"
#include "space/vector.h"

// Children and neighbours of any tile within this have indices that fit.
#define LAST_INDEX (INT64_C(1) << 61)

vast_result vast_terrain_create(const vast_terrain_desc *desc, vast_terrain **out, vast_error *error) {
    vast_terrain_desc own;
    VASTI_READ(vast_terrain_desc, &own, desc, error);
    double width = own.spacing_m * VAST_TILE_QUADS;
    vast_terrain made = {.levels = own.levels ? (uint32_t)own.levels : 1, .split = vasti_or(own.split, 1.5)};
    VASTI_TRY(vasti_host_read(&made.host, own.host, error));
    if (!vasti_positive(own.spacing_m) || !vasti_positive(made.split))
        return vasti_fail(error, VAST_ERR_ARGUMENT, "a terrain's spacing_m and split must be positive and finite");
    if (own.levels > VAST_MAX_TERRAIN_LEVELS)
        return vasti_fail(error, VAST_ERR_LIMIT, "a terrain has at most %d levels", VAST_MAX_TERRAIN_LEVELS);
    if (!vasti_pos_valid(&own.origin))
        return vasti_fail(error, VAST_ERR_RANGE, "the terrain is " VASTI_RANGE_TEXT);
    VASTI_TRY(vasti_tiling_make(&made.tiling, &(vast_surface){sizeof(vast_surface), own.origin, own.ring_radius_m},
                                &(vast_grid){.cell_m = {width, 0, width}}, made.levels, error));
    vast_terrain *terrain = vasti_allocate(&made.host, 1, sizeof *terrain, error);
    if (!terrain)
        return VAST_ERR_MEMORY;
    *terrain = made;
    *out = terrain;
    return VAST_OK;
}

void vast_terrain_destroy(vast_terrain *terrain) {
    if (!terrain)
        return;
    vast_host host = terrain->host;
    VASTI_RELEASE_ARRAY(&host, terrain->tiles);
    vasti_cell_map_release(&terrain->by_key, &host);
    vasti_release(&host, terrain, 1, sizeof *terrain);
}

static vast_cell_key lookup_key(const vast_cell_key *key) {
    return (vast_cell_key){.level = key->level, .x = key->x, .z = key->z};
}

static void bound_tile(const vast_terrain *terrain, vasti_tile *tile) {
    double width = vasti_tile_width(terrain, tile->key.level);
    vasti_bounds box = vasti_tiling_bounds(&terrain->tiling, &tile->key, tile->rotation,
                                           (vast_dvec3){0, tile->min_m, 0}, (vast_dvec3){width, tile->max_m, width});
    tile->centre = box.centre;
    tile->half = box.half;
}

vast_result vast_terrain_add(vast_terrain *terrain, const vast_cell_key *key, const float *heights, void *user,
                             vast_error *error) {
    if (key->level >= terrain->levels || vasti_terrain_tile(terrain, key->level, key->x, key->z))
        return vasti_fail(error, VAST_ERR_ARGUMENT, "the tile is already there, or above the top level");
    if (!vasti_tiling_names(&terrain->tiling, key))
        return vasti_fail(error, VAST_ERR_ARGUMENT, "a ring's tiles are counted from 0, once round");
    vasti_tile tile = {.key = *key, .heights = heights, .user = user, .min_m = heights[0], .max_m = heights[0]};
    if (key->x < -LAST_INDEX || key->x > LAST_INDEX || key->z < -LAST_INDEX || key->z > LAST_INDEX ||
        vasti_tiling_pose(&terrain->tiling, key, &tile.corner, &tile.rotation) != VAST_OK)
        return vasti_fail(error, VAST_ERR_RANGE, "the tile is " VASTI_RANGE_TEXT);
    for (int i = 0; i < VAST_TILE_SAMPLES; i++) {
        if (!isfinite(heights[i]))
            return vasti_fail(error, VAST_ERR_ARGUMENT, "height %d of the tile is NaN or infinite", i);
        tile.min_m = vasti_minf(tile.min_m, heights[i]);
        tile.max_m = vasti_maxf(tile.max_m, heights[i]);
    }
    bound_tile(terrain, &tile);
    size_t count = terrain->tiles.count + 1;
    VASTI_TRY(VASTI_RESERVE(&terrain->host, terrain->tiles, count, error));
    VASTI_TRY(vasti_cell_map_reserve(&terrain->by_key, &terrain->host, count, error));
    tile.serial = ++terrain->last_serial;
    terrain->tiles.items[terrain->tiles.count++] = tile;
    vast_cell_key lookup = lookup_key(key);
    vasti_cell_map_put(&terrain->by_key, &lookup, count);
    return VAST_OK;
}

vast_result vast_terrain_remove(vast_terrain *terrain, const vast_cell_key *key) {
    vasti_tile *tile = key->level < terrain->levels ? vasti_terrain_tile(terrain, key->level, key->x, key->z) : NULL;
    if (!tile)
        return VAST_ERR_NOT_FOUND;
    const vasti_tile *last = &terrain->tiles.items[--terrain->tiles.count];
    vast_cell_key gone = lookup_key(&tile->key), moved = lookup_key(&last->key);
    *tile = *last;
    vasti_cell_map_put(&terrain->by_key, &moved, (size_t)(tile - terrain->tiles.items) + 1);
    vasti_cell_map_remove(&terrain->by_key, &gone);
    return VAST_OK;
}
