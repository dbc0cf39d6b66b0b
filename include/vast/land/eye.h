/// All that one camera draws of a land, from one call a frame: tiles, plants, shadow casters and grass.
#ifndef VAST_LAND_EYE_H
#define VAST_LAND_EYE_H

#include <vast/land/land.h>

#ifdef __cplusplus
extern "C" {
#endif

/// One camera's working memory, grass and results.
typedef struct vast_land_eye vast_land_eye;

/// The ground under one blade of grass.
typedef struct vast_blade_ground {
    void *tile_user;   ///< The `user` of the terrain tile that is drawn there.
    float column, row; ///< Where it is on that tile, each from 0 to VAST_TILE_QUADS.
    float slope;       ///< Rise over run, the steepest way.
    uint32_t material; ///< The strongest ground material there, or VAST_NO_MATERIAL.
} vast_blade_ground;

typedef struct vast_land_eye_desc {
    uint64_t struct_size;
    /// Grass, which the eye stands on the ground that is drawn, and makes again where that changes. Water, shapes and
    /// bare materials thin it. Give it `upload`, and no `settle`. Its `origin` is in the land's flat metres.
    /// Default: no grass.
    const vast_grass_desc *grass;
    /// Chooses what grows in a new tile of grass, and gets the grass's `user`. The tile and its blades are flat, even
    /// on a ring, and each blade's y is the height of the ground. Set its `tag`, and its y to NaN where none grows.
    /// One that is moved in x or z is stood on the ground again. Default: grass everywhere, with a tag of zero.
    void (*choose_grass)(void *user, const vast_grass_tile *tile, vast_blade *blades, const vast_blade_ground *grounds,
                         size_t count);
    /// For each of the land's species, the species whose groups it joins, so that many can share one mesh and one
    /// draw. Copied. Default: each has its own.
    const uint32_t *drawn_as;
} vast_land_eye_desc;

/// Parts of a cull to leave out.
enum {
    VAST_CULL_NO_TILES = 1 << 8,
    VAST_CULL_NO_PLANTS = 1 << 9,
    VAST_CULL_NO_GRASS = 1 << 10,
    VAST_CULL_NO_OCCLUSION = 1 << 11 ///< For ground that is seen through: a mirror's view, or a cave's mouth.
};

/// A camera on one frame. It needs only its matrix, and the origin that the matrix starts from.
typedef struct vast_land_camera {
    uint64_t struct_size;
    const vast_origin *origin;        ///< In the land's frame. Default: that frame's zero, one unit a metre.
    const float *view_projection;     ///< 4×4, from view space to clip space. A parallel one occludes nothing.
    uint32_t depth_range;             ///< Of that clip space: a VAST_DEPTH_*. OpenGL's is VAST_DEPTH_MINUS_ONE_TO_ONE.
    uint32_t flags;                   ///< VAST_CULL_*, those of `vast_cull_desc` too.
    double hysteresis_m;              ///< As in `vast_cull_desc`.
    float detail;                     ///< Multiplies every LOD and draw distance. Default 1.
    uint32_t cascades_of_tiles_alone; ///< A bit for each cascade that is too coarse for plants.
    /// The most tiles of grass that are made, nearest first, of up to 81 for each level. UINT32_MAX makes it whole at
    /// once, for a first frame or a teleport. Default 16.
    uint32_t max_grass_tiles;
    uint32_t jobs; ///< As in `vast_cull_desc`.
    /// Where distances are measured from, in view space. Default: the eye of a perspective matrix, and for a parallel
    /// one the ground in the middle of the picture.
    const vast_vec3 *pos;
    const vast_cascade *cascades;   ///< One for each shadow map.
    size_t cascade_count;           ///< Up to VAST_MAX_CASCADES.
    const vast_occluder *occluders; ///< The host's own, such as walls. The ground needs none.
    size_t occluder_count;
} vast_land_camera;

/// What goes into one picture: the camera's, or a shadow map.
typedef struct vast_land_pass {
    vast_tile_draws tiles;
    const vast_plant_group *groups; ///< By LOD, finest first, and then by species. None is empty.
    size_t group_count;
    vast_visible plants; ///< All the groups' ranges, one group after another.
    uint64_t reserved[4];
} vast_land_pass;

/// Only the library makes these. What was not asked for is empty, and an empty array is not NULL.
typedef struct vast_land_draws {
    vast_land_pass camera;
    vast_land_pass cascades[VAST_MAX_CASCADES];
    vast_land_pass occluded; ///< With VAST_CULL_LIST_OCCLUDED, the plants that were hidden. It has no tiles.
    const vast_grass_range *grass;
    size_t grass_count;
    vast_vec3 pos;                ///< Where distances were measured from, in view space.
    uint32_t grass_tiles_missing; ///< Those that were left for later calls to make.
} vast_land_draws;

/// `desc` may be NULL. The eye can be used for as long as the land lasts, and destroyed at any time.
/// Threads: reads `land`.
VAST_API vast_result vast_land_eye_create(const vast_land *land, const vast_land_eye_desc *desc, vast_land_eye **out,
                                          vast_error *error);
/// Frees the draws that it gave, too. Threads: changes `eye`.
VAST_API void vast_land_eye_destroy(vast_land_eye *eye);

/// Once a frame: lists what the camera and its shadow maps draw. What is behind the ground or an occluder is left out
/// for the camera, and still casts. May keep what is hidden, never drops what can be seen. The draws end when the land
/// changes, and with the next call, even one that fails. Allocates only when the land holds, or it lists, more than
/// ever before.
/// Threads: changes `eye`, reads its land.
VAST_API vast_result vast_land_eye_cull(vast_land_eye *eye, const vast_land_camera *camera,
                                        const vast_land_draws **draws, vast_error *error);
/// For the host's own objects: zero if the camera of the last cull can see no part of a box, which is out of its view
/// or hidden. `matrix` takes the box to view space, or is NULL. Nonzero if there was no cull, or it failed.
/// Threads: reads `eye`.
VAST_API int vast_land_eye_sees(const vast_land_eye *eye, const float *matrix, const vast_vec3 *min,
                                const vast_vec3 *max);
/// Its grass, or NULL: for `vast_grass_capacity`, and for `vast_grass_forget` where `choose_grass` would now choose
/// otherwise. The eye updates, culls and destroys it. Threads: reads `eye`; a change to the grass is one to the eye.
VAST_API vast_grass *vast_land_eye_grass(const vast_land_eye *eye);

#ifdef __cplusplus
}
#endif
#endif
