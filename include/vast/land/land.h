/// Terrain, scattered plants and placed plants, streamed together, on a plane or inside a ring.
/// Right-handed with +Y up. On a map +X is east and −Z north.
#ifndef VAST_LAND_LAND_H
#define VAST_LAND_LAND_H

#include <vast/foliage.h>
#include <vast/land/ground_desc.h>
#include <vast/stream.h>
#include <vast/terrain.h>

#ifdef __cplusplus
extern "C" {
#endif

/// The `grid` of a land's cell keys. Both use x and z. Their y is zero, and is kept for the faces of a planet.
enum { VAST_GRID_TERRAIN = 1, VAST_GRID_PLANTS = 2 };

/// How a land is cut up.
typedef struct vast_layout {
    uint64_t struct_size;
    double cell_m;                 ///< The width of a cell of plants, from 1 to 1,000. Default 256.
    double spacing_m;              ///< Between terrain samples: at least 1/2,560 of a cell. Default 8.
    double corner_x_m, corner_z_m; ///< Where terrain sample 0, 0 is.
    uint64_t columns, rows;        ///< Of samples. Rules grow only on them. Default: endless.
    uint64_t levels;               ///< Of terrain tiles. Default: enough for top tiles 30 km wide.
    /// Bends the land into a ring, as `vast_surface` does. Cells and tiles are stretched to go round a whole number of
    /// times, and their keys wrap. `rows` bounds its length, and `columns` and `corner_x_m` are ignored. Default: flat.
    double ring_radius_m;
} vast_layout;

/// The layout as a land takes it, with its defaults filled in and a ring's sizes stretched. `out` has its `struct_size`
/// set. A ring's heights are sampled `out->spacing_m` apart, and must repeat once round. Threads: any.
VAST_API vast_result vast_layout_resolve(const vast_layout *layout, vast_layout *out, vast_error *error);

/// The tiles that exist at a level: those on the samples, and a rim of two or three that lets the ground run out to
/// the horizon. VAST_ERR_NOT_FOUND above the top level. Threads: any.
VAST_API vast_result vast_layout_tiles(const vast_layout *layout, uint32_t level, vast_cell_range *tiles,
                                       vast_error *error);

/// The plants that were placed in one cell, with x and z measured from its corner.
typedef struct vast_placed {
    const vast_placement *plants;
    size_t count;
    size_t grounded_count; ///< For this many at the start, y is height above the ground. For the rest it is absolute.
    uint64_t reserved[3];
} vast_placed;

/// Where cells come from: a pack, a generator, a server. Each is called by one loader, on that loader's thread.
/// One that cannot block may give VAST_ERR_NOT_READY, which the call that needed it then gives too.
typedef struct vast_land_source {
    uint64_t struct_size;
    void *user;
    /// Writes the VAST_TILE_SAMPLES of a tile. Default: level ground at zero.
    vast_result (*heights)(void *user, const vast_cell_key *key, float *heights, vast_error *error);
    /// Points `placed` at a cell's plants, which last until it is called again. It starts empty. Default: none.
    vast_result (*placed)(void *user, const vast_cell_key *key, vast_placed *placed, vast_error *error);
} vast_land_source;

// ---- Cells as bytes
//
// Little-endian and versioned; docs/pack.md gives the layout. They are arranged to compress well.

enum {
    VAST_CELL_VERSION = 2, ///< The newest of any tile, placed plants or edits.
    VAST_TILE_BYTES = 8 + 4 * VAST_TILE_SAMPLES
};

/// Writes VAST_TILE_BYTES. Threads: any.
VAST_API void vast_tile_encode(const float *heights, void *bytes);
/// Writes VAST_TILE_SAMPLES. VAST_ERR_CORRUPT for bytes that are cut off or damaged. Threads: any.
VAST_API vast_result vast_tile_decode(const void *bytes, size_t size, float *heights, vast_error *error);
/// How many bytes this many placed plants take. Threads: any.
VAST_API size_t vast_placed_size(size_t count);
/// Writes `vast_placed_size` bytes, for at most VAST_MAX_PATCH_PLANTS. Threads: any.
VAST_API void vast_placed_encode(const vast_placed *placed, void *bytes);
/// Reads into `plants`, which holds `size / sizeof *plants` of them, and points `placed` at it. Threads: any.
VAST_API vast_result vast_placed_decode(const void *bytes, size_t size, vast_placement *plants, vast_placed *placed,
                                        vast_error *error);

// ---- Streaming a land

typedef struct vast_land vast_land;

typedef struct vast_land_desc {
    uint64_t struct_size;
    const vast_host *host;
    vast_pos origin; ///< Where the land's own zero is, or the point of a ring's axis above that.
    const vast_layout *layout;
    const vast_species *species; ///< Copied, like the layout and the rules.
    size_t species_count;
    const vast_scatter_rule *rules;
    size_t rule_count;
    double plant_radius_m;            ///< Cells of plants load within this, in 3D. Default 1,024.
    double horizon_m;                 ///< Top tiles load within this along the ground. Default 80,000.
    double split;                     ///< As in `vast_terrain_desc`.
    uint64_t budget_bytes;            ///< As in `vast_streamer_desc`.
    uint64_t max_loads;               ///< As in `vast_streamer_desc`.
    const uint64_t *species_keys;     ///< Permanent and distinct; edits name species by them. Default: their indices.
    const vast_density_image *images; ///< Those that rules name. Borrowed: they must outlive the land.
    size_t image_count;
    /// Nonzero if no two placed plants share an id, in whatever cells, as in a world folder. A felled one then stays
    /// felled when a later version of the world moves it to another cell. Default: an id is unique only in its cell.
    uint64_t unique_placed_ids;
    const vast_ground_desc *ground; ///< Shapes, materials, water and finer ground. Default: none.
    uint64_t prop_mesh_count;
    const vast_prop_mesh *prop_meshes; ///< As in `vast_foliage_desc`.
} vast_land_desc;

/// A loaded tile or cell of plants. Only the library makes these.
typedef struct vast_land_cell {
    vast_cell_key key;
    const float *heights;    ///< For a tile, or NULL.
    double spacing_m;        ///< Of those heights.
    const vast_patch *patch; ///< For a cell that has plants, or NULL.
} vast_land_cell;

/// No cell is wanted until the first update. Threads: any.
VAST_API vast_result vast_land_create(const vast_land_desc *desc, vast_land **out, vast_error *error);
/// Frees the cells that it holds. Destroy its loaders, and discard the cells that they made, first. To be handed each
/// cell's `user`, update with no observer before it. A `vast_loading` needs none of that. Threads: changes `land`.
VAST_API void vast_land_destroy(vast_land *land);

/// As `vast_streamer_update`. It wants the tiles that a camera at each observer would draw, so fewer from high up. An
/// observer under the ground counts as on it. The land has already freed an unloaded cell; the task's `data` is the
/// host's `user`. Threads: changes `land`.
VAST_API vast_result vast_land_update(vast_land *land, const vast_observer *observers, size_t observer_count,
                                      double elapsed_s, vast_stream_tasks *tasks, vast_error *error);
/// Puts a loaded cell into the land, which then owns it; it can be read until it unloads. Its tile draws and ranges
/// carry `user`. On any failure the cell is still the caller's to discard, and the load to report as failed.
/// VAST_ERR_STALE if the load was cancelled, or if the cell's edits were replaced meanwhile, and it must load again.
/// After a change to the land it may be held back, until a VAST_TASK_ADDED or a VAST_TASK_DISCARD.
/// Threads: changes `land`.
VAST_API vast_result vast_land_finish(vast_land *land, const vast_stream_task *load, vast_land_cell *cell, void *user,
                                      vast_error *error);
/// As `vast_streamer_fail`. Threads: changes `land`.
VAST_API vast_result vast_land_fail(vast_land *land, const vast_stream_task *load);
/// As `vast_streamer_status`, with `around` in the land's frame and `radius_m` along the ground. A teleport waits until
/// nothing near it is pending. A change that waits for another counts as one `outdated`, wherever it is.
/// Threads: reads `land`.
VAST_API vast_result vast_land_status(const vast_land *land, const vast_observer *around, double radius_m,
                                      vast_stream_status *status, vast_error *error);
/// As `vast_streamer_pin`, for a tile or a cell of plants that must stay, such as one that a far-off machine works in.
/// VAST_ERR_ARGUMENT if the land has no such cell; on a ring, x counts from 0 once round. Threads: changes `land`.
VAST_API vast_result vast_land_pin(vast_land *land, const vast_cell_key *key, vast_error *error);
/// VAST_ERR_NOT_FOUND if it is not pinned. Threads: changes `land`.
VAST_API vast_result vast_land_unpin(vast_land *land, const vast_cell_key *key);
/// Frees a cell that the land has not taken. Accepts NULL. Threads: any, also while `land` changes.
VAST_API void vast_land_discard(const vast_land *land, vast_land_cell *cell);

/// For going between the frame and the land's flat metres. Lasts as long as the land. Threads: reads `land`.
VAST_API const vast_surface *vast_land_surface(const vast_land *land);
/// Its tiles, to select and ask. It lasts as long as the land, and a change to the land is a change to it.
/// Threads: reads `land`.
VAST_API const vast_terrain *vast_land_terrain(const vast_land *land);
/// Its plants, to cull and ask. It lasts as long as the land, and a change to the land is a change to it.
/// Threads: reads `land`.
VAST_API const vast_foliage *vast_land_foliage(const vast_land *land);
/// Its streamer, which works in flat metres, and lasts as long as the land. `vast_streamer_find` gives a loaded cell's
/// `user`. Threads: reads `land`.
VAST_API const vast_streamer *vast_land_streamer(const vast_land *land);

/// For each of a tile's VAST_TILE_VERTICES, the share of a rule's density that grows there: over 1 only where a shape
/// thickens it.
/// Threads: any, also while `land` changes.
VAST_API vast_result vast_land_cover(const vast_land *land, const vast_land_cell *tile, size_t rule, float *shares,
                                     vast_error *error);

// ---- Loading

/// One thread's source, cache of tiles and working memory. Loaders run at once, and while the land is updated.
typedef struct vast_loader vast_loader;

/// The land, and the source's `user`, must outlive it. NULL `source` is level ground with no placed plants.
/// Threads: any, also while `land` changes.
VAST_API vast_result vast_loader_create(const vast_land *land, const vast_land_source *source, vast_loader **out,
                                        vast_error *error);
/// The cells that it loaded stay. Threads: changes `loader`.
VAST_API void vast_loader_destroy(vast_loader *loader);
/// Does the work of a load task: reads a tile, or grows a cell's plants, makes its edits again and packs them.
/// Blocks on the source. Threads: changes `loader`; the land may change meanwhile.
VAST_API vast_result vast_loader_load(vast_loader *loader, const vast_cell_key *key, vast_land_cell **out,
                                      vast_error *error);
/// Updates the land and does every load with one of its loaders, here and now, until nothing that the observers want is
/// missing or outdated. Loads that were under way are done too, and their own finish is then stale. The cells get no
/// `user`, so it suits a server or a tool. If it unloads a cell that has one, the next update lists that unload. After
/// a failed load, those before it stay loaded. Threads: changes `land` and `loader`.
VAST_API vast_result vast_land_fill(vast_land *land, vast_loader *loader, const vast_observer *observers,
                                    size_t observer_count, vast_error *error);
/// The finest ground under `pos`, whatever is loaded: the surface that plants stand on. Blocks on the source.
/// Threads: changes `loader`; the land may change meanwhile.
VAST_API vast_result vast_loader_ground(vast_loader *loader, const vast_pos *pos, vast_ground *out, vast_error *error);

#ifdef __cplusplus
}
#endif
#endif
