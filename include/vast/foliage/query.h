/// The shapes of plants near a point, in a region or along a ray. Positions are exact, and in the foliage's frame.
/// None of these calls allocates.
#ifndef VAST_FOLIAGE_QUERY_H
#define VAST_FOLIAGE_QUERY_H

#include <vast/foliage/patch.h>

#ifdef __cplusplus
extern "C" {
#endif

/// All within `radius_m` of a box, which may be flat: so a point, a sphere, a capsule or a box.
typedef struct vast_volume {
    vast_pos pos; ///< Of its centre.
    vast_dquat rotation;
    vast_dvec3 half_m; ///< Of the box. A plant's capsule has only z, which is half the length of its line.
    double radius_m;
} vast_volume;

/// One plant's shape, in place.
typedef struct vast_obstacle {
    const vast_patch *patch; ///< It dangles once that is destroyed, as when its cell unloads.
    void *user;              ///< The patch's.
    uint64_t id;
    uint32_t species;
    uint32_t kind;      ///< VAST_SHAPE_CAPSULE, VAST_SHAPE_BOX or VAST_SHAPE_TRIANGLES.
    vast_volume volume; ///< For triangles, the box round them.
    uint64_t reserved[1];
} vast_obstacle;

/// Which plants a query finds.
enum {
    VAST_QUERY_SOLID = 0, ///< Those with a shape.
    VAST_QUERY_ALL = 1    ///< Those without one too, as their species' spheres: for picking.
};

/// Sets `count` to how many plants' shapes touch `region`, and writes them. Past `capacity` they are counted and not
/// written. Exact, except that a box with a radius has square corners to another box or to triangles. Triangles have no
/// inside, so a region in the middle of a room touches nothing. Threads: reads `foliage`.
VAST_API vast_result vast_foliage_obstacles(const vast_foliage *foliage, const vast_volume *region, uint32_t which,
                                            vast_obstacle *obstacles, size_t capacity, size_t *count,
                                            vast_error *error);
/// The same for one patch, which need not have been added: for baking a navmesh cell by cell. NULL `region` is all.
/// Threads: reads `patch`.
VAST_API vast_result vast_patch_obstacles(const vast_patch *patch, const vast_volume *region, uint32_t which,
                                          vast_obstacle *obstacles, size_t capacity, size_t *count, vast_error *error);

/// The plant whose shape is nearest to `pos`, or VAST_ERR_NOT_FOUND if none is within `reach_m`. `distance_m` is zero
/// from inside it, and may be NULL. The reach, like every size of a query, is below 1e15 m. Threads: reads `foliage`.
VAST_API vast_result vast_foliage_nearest(const vast_foliage *foliage, const vast_pos *pos, double reach_m,
                                          uint32_t which, vast_obstacle *out, double *distance_m, vast_error *error);

/// A ray, or a sphere or capsule that moves along one.
typedef struct vast_ray {
    uint64_t struct_size;
    vast_pos from;
    vast_dvec3 direction; ///< Of any length but zero.
    double length_m;      ///< INFINITY is endless. Zero finds only what it starts in.
    double radius_m;
    vast_dvec3 half_line_m; ///< A capsule's line runs this far each way from its centre.
    uint64_t which;         ///< VAST_QUERY_*.
} vast_ray;

typedef struct vast_ray_hit {
    vast_obstacle obstacle;
    double distance_m; ///< Along the ray, to a micrometre. Zero if it starts inside.
    vast_dvec3 normal; ///< Unit, out of the plant. Against the ray, if that starts deep inside.
} vast_ray_hit;

/// The first plant in the way, or VAST_ERR_NOT_FOUND. Threads: reads `foliage`.
VAST_API vast_result vast_foliage_ray(const vast_foliage *foliage, const vast_ray *ray, vast_ray_hit *hit,
                                      vast_error *error);

enum { VAST_OBSTACLE_VERTICES = 16, VAST_OBSTACLE_INDICES = 84 };

/// A closed mesh that holds the shape, for a navmesh baker: a box, or an eight-sided prism. Vertices are in metres from
/// `from`, and triangles are counter-clockwise from outside. Writes at most the numbers above, and returns how many
/// indices; a box has 8 vertices. For VAST_SHAPE_TRIANGLES it is only the box round them. Threads: any.
VAST_API size_t vast_obstacle_mesh(const vast_obstacle *obstacle, const vast_pos *from, vast_dvec3 *vertices,
                                   uint32_t *indices);

/// What a prop collides as. The arrays are its species', and last as long as the foliage, so a physics engine needs one
/// mesh for each species. A vertex is scaled, then turned, then added to `pos`.
typedef struct vast_placed_triangles {
    const vast_vec3 *vertices;
    size_t vertex_count;
    const uint32_t *indices; ///< Three for each triangle, which winds as it was given. None is without area.
    size_t index_count;
    vast_pos pos;
    vast_dquat rotation;
    double scale;
    uint64_t reserved[2];
} vast_placed_triangles;

/// The triangles of an obstacle that `foliage` gave. VAST_ERR_NOT_FOUND unless its kind is VAST_SHAPE_TRIANGLES.
/// Threads: any, also while `foliage` changes.
VAST_API vast_result vast_obstacle_triangles(const vast_foliage *foliage, const vast_obstacle *obstacle,
                                             vast_placed_triangles *out);

#ifdef __cplusplus
}
#endif
#endif
