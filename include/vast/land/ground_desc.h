/// What a land's ground is beyond its samples: shapes, finer insets, detail, materials and water.
#ifndef VAST_LAND_GROUND_DESC_H
#define VAST_LAND_GROUND_DESC_H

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

typedef struct vast_ground_desc {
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
} vast_ground_desc;

#ifdef __cplusplus
}
#endif
#endif
