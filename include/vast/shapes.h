/// Shapes: discs, polygons, paths and brush strokes that change a land's ground, and what grows on it.
#ifndef VAST_SHAPES_H
#define VAST_SHAPES_H

#include <vast/space.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    VAST_MAX_SHAPE_POINTS = 16384,
    VAST_MAX_SHAPE_M = 1000000, ///< For each point from the anchor, and for every length and height of a shape.
    VAST_MAX_PLANT_SHARE = 8
};

enum {
    VAST_OUTLINE_DISC = 0,    ///< All within `radius_m` of its one point, or of the anchor if it has none.
    VAST_OUTLINE_POLYGON = 1, ///< Three points or more, either way round, grown by `radius_m`. No edges may cross.
    VAST_OUTLINE_PATH = 2,    ///< All within `radius_m` of a smooth curve through two points or more.
    VAST_OUTLINE_STROKE = 3   ///< All within `radius_m` of straight lines through one point or more.
};

/// A shape has any of these. It has at most one of LEVEL, SMOOTH and GRADE, and RAISE comes after that.
enum {
    VAST_EFFECT_LEVEL = 1 << 0,    ///< The ground is at `level_m`.
    VAST_EFFECT_SMOOTH = 1 << 1,   ///< Bumps narrower than `smooth_m` go.
    VAST_EFFECT_GRADE = 1 << 2,    ///< A path or stroke is level across, and follows the ground smoothly along.
    VAST_EFFECT_RAISE = 1 << 3,    ///< The ground rises by `raise_m`, which may be negative.
    VAST_EFFECT_PLANTS = 1 << 4,   ///< The density of scattered plants is multiplied by `plant_share`.
    VAST_EFFECT_GRASS = 1 << 5,    ///< The density of grass is multiplied by `grass_share`.
    VAST_EFFECT_MATERIAL = 1 << 6, ///< The ground is painted with `material`.
    VAST_EFFECT_WATER = 1 << 7     ///< Water stands at `water_m` wherever the ground is lower, in place of the sea.
};

/// Metres along a land's flat axes.
typedef struct vast_land_point {
    double x_m, z_m;
} vast_land_point;

/// Its effects are whole inside its outline, and fade over `falloff_m` outside. Only the numbers of the effects that it
/// has are read.
typedef struct vast_land_shape {
    uint64_t struct_size;
    uint64_t key;     ///< Permanent, and different for each shape of a land.
    int64_t order;    ///< Shapes are applied from the lowest order to the highest, and those of one order by key.
    uint32_t outline; ///< A VAST_OUTLINE_*.
    uint32_t effects; ///< VAST_EFFECT_*.
    /// The points are measured from here, so that a shape is exact at any distance. It is flat, as
    /// `vast_surface_flatten` gives it, and its y is not used. Default: the land's zero.
    vast_pos anchor;
    const vast_land_point *points;
    size_t point_count;
    const uint32_t *hole_starts; ///< For a polygon: the index of the first point of each hole, rising. Default: none.
    size_t hole_count;
    double radius_m;  ///< Half of a path's width.
    double falloff_m; ///< Default: a hard edge.
    double strength;  ///< Up to 1: how far the effects go inside the outline. Water ignores it. Zero reads as 1.
    double level_m, raise_m;
    double smooth_m;    ///< For SMOOTH and GRADE. Default: 16 for SMOOTH, and for GRADE four widths if that is more.
    double plant_share; ///< Zero clears, and more than 1 thickens, up to VAST_MAX_PLANT_SHARE.
    double grass_share; ///< The same, up to the grass's full density.
    double water_m;
    uint32_t only_species; ///< For PLANTS: one more than a species' index. Default: every species.
    uint32_t material;     ///< An index into the land's materials.
} vast_land_shape;

/// Whether a shape makes sense on its own, with a message that names the fault. A land also checks its species and
/// material, and that it touches the terrain. `host` may be NULL. Threads: any.
VAST_API vast_result vast_land_shape_check(const vast_host *host, const vast_land_shape *shape, vast_error *error);

#ifdef __cplusplus
}
#endif
#endif
