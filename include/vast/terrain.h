/// Height tiles, and a choice of their levels that leaves no crack.
///
/// A tile is VAST_TILE_QUADS² squares on the X-Z plane, with heights along +Y. Its array has one more sample all
/// round, for normals: point (i, j) is at `[(j + 1) * VAST_TILE_SIDE + i + 1]`, for i and j from −1 to 33. Each level
/// doubles the spacing, and must repeat the finer level's height wherever their points coincide.
#ifndef VAST_TERRAIN_H
#define VAST_TERRAIN_H

#include <vast/space.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    VAST_TILE_QUADS = 32,
    VAST_TILE_SIDE = VAST_TILE_QUADS + 3,
    VAST_TILE_SAMPLES = VAST_TILE_SIDE * VAST_TILE_SIDE,
    VAST_TILE_VERTICES = (VAST_TILE_QUADS + 1) * (VAST_TILE_QUADS + 1),
    VAST_TILE_INDICES = 6 * VAST_TILE_QUADS * VAST_TILE_QUADS,
    VAST_TILE_BLOCKS = 16, ///< A tile is culled in 4 by 4 blocks, which are counted along X first.
    VAST_MAX_TERRAIN_LEVELS = 24,
    /// Tiles that are finer than level 0 have levels from −1 down to minus this. Read a key's level as an `int32_t`.
    VAST_MAX_FINE_LEVELS = 12,
    VAST_MAX_RAY_SQUARES = 1 << 20
};

/// The edges along which a tile meets a coarser one.
enum {
    VAST_STITCH_LOW_X = 1,
    VAST_STITCH_HIGH_X = 2,
    VAST_STITCH_LOW_Z = 4,
    VAST_STITCH_HIGH_Z = 8,
    VAST_STITCHES = 16
};

typedef struct vast_tile_vertex {
    vast_vec3 pos; ///< Metres from the tile's corner.
    vast_vec3 normal;
} vast_tile_vertex;

/// The mesh's own surface at `x_m`, `z_m` from the corner, which are clamped to the tile. Threads: any.
VAST_API vast_ground vast_tile_ground(const float *heights, double spacing_m, double x_m, double z_m);
/// Writes VAST_TILE_VERTICES, row by row. Neighbours of one level agree on their shared edge, normals included.
/// Threads: any.
VAST_API void vast_tile_vertices(const float *heights, double spacing_m, vast_tile_vertex *vertices);
/// Writes up to VAST_TILE_INDICES for triangles that are counter-clockwise from above, and returns how many. All tiles
/// share the VAST_STITCHES lists. A stitched edge skips every other vertex, so there is no T-junction and no skirt.
/// They come block by block, and with a stitch of zero each of the VAST_TILE_BLOCKS has an equal share. Threads: any.
VAST_API size_t vast_tile_indices(uint32_t stitch, uint16_t *indices);

/// The tiles that are loaded, as a quadtree.
typedef struct vast_terrain vast_terrain;

typedef struct vast_terrain_desc {
    uint64_t struct_size;
    const vast_host *host;
    vast_pos origin;  ///< The corner of tile 0, 0, at height zero.
    double spacing_m; ///< Between samples at level 0.
    uint64_t levels;  ///< Up to VAST_MAX_TERRAIN_LEVELS. Default 1.
    /// A tile nearer than this many of its widths gives way to its children. Default 1.5. One under 1.125 is raised by
    /// up to an eighth, to leave room to morph. Under 1, the ground at the camera may not be the finest.
    double split;
    /// Bends it into a ring round the Z axis through `origin`, as `vast_surface` does. The circumference must be 4 or
    /// more top tiles, exactly. Keys wrap, and a tile's vertices go through `vast_ring_bend`. Default: flat.
    double ring_radius_m;
} vast_terrain_desc;

typedef struct vast_tile_draw {
    vast_cell_key key;
    vast_pos corner; ///< At height zero. `vast_origin_matrix` places the vertices.
    void *user;
    uint32_t stitch;     ///< For `vast_tile_indices`.
    float distance_m;    ///< From the camera to the tile's box.
    vast_dquat rotation; ///< Of the corner's axes. None, but on a ring.
    uint16_t blocks;     ///< A bit for each of the VAST_TILE_BLOCKS that may be seen. Never zero.
    /// How far it has turned into its parent's surface, from 0 to 65535, for `vast_terrain_params`.
    uint16_t morph;
    uint16_t edge_morphs[4]; ///< The same for each edge, in the order of the VAST_STITCH_* bits.
    uint32_t reserved;
} vast_tile_draw;

/// Nearest first. Lasts until the eye's next select.
typedef struct vast_tile_draws {
    const vast_tile_draw *items;
    size_t count;
} vast_tile_draws;

typedef struct vast_terrain_hit {
    double distance_m;
    vast_dvec3 normal; ///< Unit, in the frame's axes. Against the ray, if it meets the step between two levels.
    uint64_t reserved[2];
} vast_terrain_hit;

/// Triangles in view space, counter-clockwise from above. They last until the eye is next asked for them.
typedef struct vast_terrain_mesh {
    const vast_vec3 *vertices;
    size_t vertex_count;
    const uint32_t *indices;
    size_t index_count;
} vast_terrain_mesh;

/// A terrain with no tiles. Threads: any.
VAST_API vast_result vast_terrain_create(const vast_terrain_desc *desc, vast_terrain **out, vast_error *error);
/// The tiles' heights stay the caller's. Threads: changes `terrain`.
VAST_API void vast_terrain_destroy(vast_terrain *terrain);
/// Adds the tile at the key's level, which may be below zero, and its x and z. `heights` is borrowed until the tile is
/// removed. Threads: changes `terrain`.
VAST_API vast_result vast_terrain_add(vast_terrain *terrain, const vast_cell_key *key, const float *heights, void *user,
                                      vast_error *error);
/// VAST_ERR_NOT_FOUND if it was not added. Its heights are the caller's again. Threads: changes `terrain`.
VAST_API vast_result vast_terrain_remove(vast_terrain *terrain, const vast_cell_key *key);
/// The ground under `pos` on the finest tile loaded there, or VAST_ERR_NOT_FOUND. Threads: reads `terrain`.
VAST_API vast_result vast_terrain_ground(const vast_terrain *terrain, const vast_pos *pos, vast_ground *out);
/// Where a ray first comes down on the finest tiles loaded, or VAST_ERR_NOT_FOUND. `direction` has any length.
/// `length_m` may be INFINITY. VAST_ERR_LIMIT if the ray passes near more than VAST_MAX_RAY_SQUARES of loaded ground.
/// Threads: reads `terrain`.
VAST_API vast_result vast_terrain_ray(const vast_terrain *terrain, const vast_pos *from, const vast_dvec3 *direction,
                                      double length_m, vast_terrain_hit *out, vast_error *error);

// ---- Drawing

/// One camera's working memory and results.
typedef struct vast_terrain_eye vast_terrain_eye;

/// It can be used for as long as the terrain lasts, and destroyed at any time. Threads: reads `terrain`.
VAST_API vast_result vast_terrain_eye_create(const vast_terrain *terrain, vast_terrain_eye **out, vast_error *error);
/// Frees the draws and the mesh that it gave, too. Threads: changes `eye`.
VAST_API void vast_terrain_eye_destroy(vast_terrain_eye *eye);
/// Chooses tiles that cover the loaded top level once, with neighbours at most one level apart whatever is missing, and
/// lists those within the planes. The choice depends on the camera's position and detail alone, so a shadow pass with
/// other planes gets the same surface. Allocates only after tiles were added.
/// Threads: changes `eye`, reads its terrain.
VAST_API vast_result vast_terrain_eye_select(vast_terrain_eye *eye, const vast_camera *camera, vast_tile_draws *draws,
                                             vast_error *error);
/// An occluder: one welded surface that lies nowhere above the tiles that a select gives this camera, for those within
/// `reach_m`, nearest first. It has a point for every `step` samples: 2, 4, 8 or 16. It leaves out most of what is
/// behind the rest or out of the camera's planes. A camera under the ground gets none. Allocates only for tiles that it
/// has not met, and to give more than ever before. Threads: changes `eye`, reads its terrain.
VAST_API vast_result vast_terrain_eye_occluders(vast_terrain_eye *eye, const vast_camera *camera, double reach_m,
                                                uint32_t step, vast_terrain_mesh *mesh, vast_error *error);

// ---- Morphing: vertices that do not sparkle where tiles meet, nor jump when a tile splits

/// A vertex with the two forms that it morphs between: the tile's own, and its parent's. Its place in the tile follows
/// from its number. shaders/vast/terrain.glsl decodes it.
typedef struct vast_morph_vertex {
    float height_m, parent_height_m;
    int16_t tilt[2], parent_tilt[2]; ///< The x and z of a unit normal, times 32767.
} vast_morph_vertex;

/// What the shader needs for one draw, as three vectors of four floats.
typedef struct vast_tile_params {
    float x, z;  ///< The tile's corner, in samples of level 0 from the anchor's.
    float step;  ///< Between its vertices, in those samples.
    float morph; ///< From 0 for its own form to 1 for its parent's.
    float edge_morphs[4];
    float spacing_m, ring_radius_m; ///< The terrain's. The radius is for shaders/vast/ring.glsl.
    float samples_round;            ///< Of a ring, or zero.
    float reserved;
} vast_tile_params;

/// Writes the VAST_TILE_VERTICES of a tile that was added, row by row. They need no stitch, so draw them with the one
/// list of `vast_tile_indices(0, ...)`. VAST_ERR_NOT_READY if its parent has not been added: ask when the tile is first
/// drawn, since by then it has. Threads: reads `terrain`.
VAST_API vast_result vast_terrain_vertices(const vast_terrain *terrain, const vast_cell_key *key,
                                           vast_morph_vertex *vertices, vast_error *error);
/// The shader's numbers for `draw`. Give all the draws of a pass one `anchor` that is near the camera, such as the
/// first, and use the matrix of its corner and rotation for them all. Two tiles then work out the very same floats for
/// a vertex that they share. Threads: reads `terrain`.
VAST_API vast_tile_params vast_terrain_params(const vast_terrain *terrain, const vast_tile_draw *anchor,
                                              const vast_tile_draw *draw);
/// Does the shader's work on the CPU: writes the VAST_TILE_VERTICES of `draw` as they are drawn, in metres from the
/// corner of `anchor` along its axes. Threads: reads `terrain`.
VAST_API void vast_terrain_morph(const vast_terrain *terrain, const vast_tile_draw *anchor, const vast_tile_draw *draw,
                                 const vast_morph_vertex *vertices, vast_tile_vertex *out);

#ifdef __cplusplus
}
#endif
#endif
