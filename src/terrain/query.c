// Questions about the finest ground that is loaded.
#include "space/grid.h"
#include "terrain/terrain.h"

vast_result vasti_terrain_even_cell(const vast_terrain *terrain, const vast_pos *flat, uint32_t most,
                                    vast_cell_key *key, vast_dvec3 *offset_m) {
    VASTI_TRY(vast_grid_locate(&terrain->tiling.grid, most, flat, key, offset_m));
    while (vasti_terrain_has_fine_tiles(terrain) && vasti_terrain_is_finer_in(terrain, key->level, key->x, key->z))
        VASTI_TRY(vast_grid_locate(&terrain->tiling.grid, key->level - 1, flat, key, offset_m));
    return VAST_OK;
}

vast_result vasti_terrain_under(const vast_terrain *terrain, const vast_pos *pos, const vasti_tile **tile,
                                vast_dvec3 *offset_m) {
    vast_pos flat;
    VASTI_TRY(vast_surface_flatten(&terrain->tiling.surface, pos, &flat, NULL));
    vast_cell_key key;
    VASTI_TRY(vasti_terrain_even_cell(terrain, &flat, 0, &key, offset_m));
    while (!(*tile = vasti_terrain_tile(terrain, key.level, key.x, key.z))) {
        if (key.level + 1 == terrain->levels)
            return VAST_ERR_NOT_FOUND;
        VASTI_TRY(vast_grid_locate(&terrain->tiling.grid, key.level + 1, &flat, &key, offset_m));
    }
    return VAST_OK;
}

vast_result vast_terrain_ground(const vast_terrain *terrain, const vast_pos *pos, vast_ground *out) {
    const vasti_tile *tile;
    vast_dvec3 offset;
    VASTI_TRY(vasti_terrain_under(terrain, pos, &tile, &offset));
    *out = vast_tile_ground(tile->heights, vasti_tile_spacing(terrain, tile->key.level), offset.x, offset.z);
    return VAST_OK;
}
