/// Grass: points near the camera, from which shaders/vast/grass.glsl builds blades.
///
/// Each blade has a distance of its own at which it has shrunk to nothing, so grass thins without popping. Blades are
/// kept in levels by that distance, each reaching twice as far as the one before with tiles twice as wide. Every tile
/// then holds equally many, and all of them fit in one GPU buffer that never grows.
#ifndef VAST_FOLIAGE_GRASS_H
#define VAST_FOLIAGE_GRASS_H

#include <vast/space/camera.h>
#include <vast/space/cell.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { VAST_MAX_GRASS_LEVELS = 8, VAST_MAX_TILE_BLADES = 1 << 16 };

/// The 16 bytes that `vast_blade_decode` reads in a shader.
typedef struct vast_blade {
    vast_vec3 pos; ///< Of its root, in metres from its tile's pose.
    uint16_t last; ///< Where it is gone, in 65,535ths of the grass's reach.
    uint16_t tag;  ///< Reaches the shader: a colour, a height, a kind.
} vast_blade;

/// A square of the grass's X-Z grid.
typedef struct vast_grass_tile {
    vast_cell_key key;
    double size_m;
    vast_pos pos;        ///< Its lowest corner, unless `settle` moved it.
    vast_dquat rotation; ///< None, unless `settle` turned it.
} vast_grass_tile;

typedef struct vast_grass vast_grass;

typedef struct vast_grass_desc {
    uint64_t struct_size;
    const vast_host *host;
    vast_pos origin; ///< The corner of tile 0, 0.
    uint64_t seed;
    double reach_m;  ///< There is no blade beyond. Default 64.
    uint64_t levels; ///< Grass is at its full density within `reach_m` / 2^levels. Default 3.
    double per_m2;   ///< That density. Further out it falls with the square of the distance. Default 64.
    double blade_m;  ///< How far any part of a blade gets from its root, in any wind. Default 1.
    void *user;
    /// Stands new blades on the ground. They come with x and z across the tile: set y, or NaN where none grows, and
    /// `tag`. It may move them, and the tile's pose too, for curved ground or another up. VAST_ERR_NOT_FOUND leaves
    /// the tile for a later update. Default: level ground.
    vast_result (*settle)(void *user, vast_grass_tile *tile, vast_blade *blades, size_t count, vast_error *error);
    /// Copies blades into the host's buffer of `vast_grass_capacity`. The library keeps no copy. Required for updates.
    void (*upload)(void *user, size_t first, const vast_blade *blades, size_t count);
} vast_grass_desc;

/// Blades that lie together in the host's buffer. `vast_origin_matrix` of the tile's pose places them.
typedef struct vast_grass_range {
    const vast_grass_tile *tile;
    uint32_t first, count;
} vast_grass_range;

/// No later call allocates. VAST_ERR_LIMIT if a tile would hold more than VAST_MAX_TILE_BLADES. Threads: any.
VAST_API vast_result vast_grass_create(const vast_grass_desc *desc, vast_grass **out, vast_error *error);
/// The host's buffer stays the host's. Threads: changes `grass`.
VAST_API void vast_grass_destroy(vast_grass *grass);
/// Its desc, with the defaults filled in, for a shader's `reach_m` and `levels`. Lasts as long as the grass.
/// Threads: reads `grass`.
VAST_API const vast_grass_desc *vast_grass_describe(const vast_grass *grass);
/// How many blades the host's buffer must hold. `range_count`, if not NULL, gets the most that a cull can list.
/// Threads: reads `grass`.
VAST_API size_t vast_grass_capacity(const vast_grass *grass, size_t *range_count);

/// Makes and uploads the tiles around `eye` that are missing. A tile always comes out the same. If `settle` fails, the
/// tiles before that one stay made. Threads: changes `grass`.
VAST_API vast_result vast_grass_update(vast_grass *grass, const vast_pos *eye, vast_error *error);
/// Has the tiles made again that touch the square from `corner`, `size_m` along +X and +Z: its ground has changed.
/// Threads: changes `grass`.
VAST_API void vast_grass_forget(vast_grass *grass, const vast_pos *corner, double size_m);
/// Lists the blades within the planes that are near enough to show, finest level first, and sets `count` to how many
/// ranges there are. Past `capacity` they are counted and not written. May keep a hidden blade, never drops a visible
/// one. The ranges last until the next update. The camera's `detail` is not used. Threads: reads `grass`.
VAST_API vast_result vast_grass_cull(const vast_grass *grass, const vast_camera *camera, vast_grass_range *ranges,
                                     size_t capacity, size_t *count, vast_error *error);

// ---- Points of the host's own, in an array that it keeps and uploads

/// Shuffles them and sets each one's `last`, so that they thin with distance as made ones do. Threads: reads `grass`.
VAST_API void vast_grass_rank(const vast_grass *grass, vast_blade *blades, size_t count);
/// How many, from the start of a ranked array, can show when none is nearer than `distance_m`. Threads: reads `grass`.
VAST_API size_t vast_grass_shown(const vast_grass *grass, const vast_blade *blades, size_t count, double distance_m);

#ifdef __cplusplus
}
#endif
#endif
