/// Asking a land about its ground: materials, water, grass, and the tiles of an inset.
#ifndef VAST_LAND_GROUND_H
#define VAST_LAND_GROUND_H

#include <vast/land/land.h>

#ifdef __cplusplus
extern "C" {
#endif

/// The tiles of one level, from −1 down to its own, that hold an inset's samples. VAST_ERR_NOT_FOUND for another level.
/// On a ring, x is not wrapped. Threads: any.
VAST_API vast_result vast_layout_inset_tiles(const vast_layout *layout, const vast_terrain_inset *inset, int32_t level,
                                             vast_cell_range *tiles, vast_error *error);

/// The four strongest materials at a point, strongest first. The weights add up to 255. VAST_NO_MATERIAL stands for
/// ground that no material covers, and fills the places that are not used.
typedef struct vast_material_mix {
    uint8_t materials[4], weights[4];
} vast_material_mix;

/// All about the ground at one point.
typedef struct vast_ground_sample {
    double height_m, slope;
    double water_m;        ///< The height of the water's surface, or NaN where the ground is dry.
    double depth_m;        ///< Of that water, or zero.
    double grass_share;    ///< From 0 to 1.
    vast_material_mix mix; ///< A footstep sounds like `mix.materials[0]`.
    uint64_t reserved[2];
} vast_ground_sample;

/// The ground under `pos` on the finest tile loaded there, or VAST_ERR_NOT_FOUND. Does not allocate.
/// Threads: reads `land`.
VAST_API vast_result vast_land_sample(const vast_land *land, const vast_pos *pos, vast_ground_sample *out);
/// The same for the finest ground, whatever is loaded. Blocks on the source.
/// Threads: changes `loader`; the land may change meanwhile.
VAST_API vast_result vast_loader_sample(vast_loader *loader, const vast_pos *pos, vast_ground_sample *out,
                                        vast_error *error);

/// Maps of a tile for a renderer, of `side`² points, row by row, from one corner to the other. Each stands for the
/// ground within half a step of it, so a far road is faint and unbroken. Any may be NULL.
typedef struct vast_tile_maps {
    uint64_t struct_size;
    size_t side; ///< From 2 to 1,025. Default 33, which has a point at each vertex.
    vast_material_mix *mixes;
    float *grass_shares;
    /// The height of the sea or the lake there, even where the ground is above it, or NaN if there is neither. Draw
    /// water wherever this is above the ground.
    float *water_m;
} vast_tile_maps;

/// Fills the maps of a terrain tile. Threads: any, also while `land` changes.
VAST_API vast_result vast_land_maps(const vast_land *land, const vast_land_cell *tile, const vast_tile_maps *maps,
                                    vast_error *error);

#ifdef __cplusplus
}
#endif
#endif
