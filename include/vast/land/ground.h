/// What a land's ground is beyond its samples: shapes, finer insets, detail, materials and water.
#ifndef VAST_LAND_GROUND_H
#define VAST_LAND_GROUND_H

#include <vast/land/land.h>
#include <vast/shapes.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { VAST_MAX_MATERIALS = 64, VAST_NO_MATERIAL = 255, VAST_MAX_INSETS = 1024, VAST_DETAIL_VERSION = 1 };

/// Where one kind of ground lies. Each material covers those before it wherever its limits hold, and shapes paint over
/// them all. One with no limits covers everything, so it should be the first.
typedef struct vast_ground_material {
    uint64_t struct_size;
    uint64_t key;                          ///< Permanent and distinct; saved shapes name materials by it.
    uint64_t only_painted;                 ///< Nonzero: it lies only where a shape paints it.
    double min_slope, max_slope;           ///< Rise over run. Default for each: no limit.
    double min_altitude_m, max_altitude_m; ///< Default, with both zero: no limit.
    double fade_m;                         ///< It blends with what is under it over this much altitude. Default 2.
    uint64_t image;                        ///< Which of the land's `images` masks it, counting from 1. Default: none.
    double bare_share;                     ///< From 0 to 1: how much of the grass does not grow on it.
} vast_ground_material;

/// An area where the source has tiles that are finer than the layout's samples.
typedef struct vast_terrain_inset {
    double min_x_m, min_z_m, max_x_m, max_z_m; ///< In the land's flat metres.
    int32_t level;                             ///< Of its finest tiles: from −1 to −VAST_MAX_FINE_LEVELS.
    uint32_t reserved;
} vast_terrain_inset;

struct vast_ground_desc {
    uint64_t struct_size;
    const vast_land_shape *shapes; ///< The world's own. Copied, like the materials and the insets.
    size_t shape_count;
    const vast_ground_material *materials;
    size_t material_count;
    /// The source is asked for tiles of levels below zero, but only for those that `vast_layout_inset_tiles` gives.
    /// Samples that lie in an inset are taken from them, unless the parent has them. The rest are derived.
    const vast_terrain_inset *insets;
    size_t inset_count;
    uint64_t has_sea; ///< Nonzero: water stands at `sea_m` wherever the ground is lower.
    double sea_m;
    /// Roughness between the samples, down to about a metre: 1 is like real ground, and the most is 4. Default: none.
    double detail;
    uint64_t detail_seed;
    uint64_t detail_version; ///< Of the algorithm; store it with the land. Zero reads as 1.
};

/// The tiles of one level, from −1 down to its own, that hold an inset's samples. VAST_ERR_NOT_FOUND for another level.
/// On a ring, x is not wrapped. Threads: any.
VAST_API vast_result vast_layout_inset_tiles(const vast_layout *layout, const vast_terrain_inset *inset, int32_t level,
                                             vast_cell_range *tiles, vast_error *error);

// ---- Asking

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
