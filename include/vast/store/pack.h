/// Reading a pack: a baked land in one SQLite file. docs/pack.md gives the format.
#ifndef VAST_STORE_PACK_H
#define VAST_STORE_PACK_H

#include <vast/land.h>
#include <vast/store/model.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    VAST_PACK_VERSION = 2,
    VAST_MAX_PACK_ENTRIES = 1 << 22,
    VAST_MAX_RECORD_BYTES = 900 << 20 ///< For one model, the files of one cell, or one item of a save.
};

/// The `grid` of a pack's keys, beside the land's two: a cell that stands alone, the model of species `x`, the look of
/// material `x`, and batch `x` of shapes.
enum { VAST_GRID_NAMED = 3, VAST_GRID_MODEL = 4, VAST_GRID_MATERIAL = 6, VAST_GRID_PACKED_SHAPES = 7 };

/// All that a pack says about itself. Text is UTF-8, and never NULL when read.
typedef struct vast_pack_info {
    uint64_t struct_size;
    uint64_t world_id; ///< The same for every bake of one world.
    const vast_layout *layout;
    const vast_species *species;
    size_t species_count;
    const vast_scatter_rule *rules;
    size_t rule_count;
    const char *crs;                   ///< Of the map, as WKT. Empty if unknown.
    const char *terrain_crs;           ///< Of the terrain as it was imported, if that was not the map's.
    double map_x, map_y;               ///< The easting and northing of the land's zero.
    double min_height_m, max_height_m; ///< Of the terrain as it was imported.
    uint64_t void_count;               ///< Terrain samples that had no height, and were filled.
    uint64_t placed_count;
    double start_x_m, start_z_m; ///< A good place to look at first.
    const uint64_t *species_keys; ///< One for each species. Unlike its index, the same in every bake. Default: 0, 1, 2…
    uint64_t stamp;               ///< The writer's own: what the whole pack was made from.
    const vast_density_image *images; ///< Those that the rules name.
    size_t image_count;
    double peak_x_m, peak_z_m;         ///< Where the terrain is highest.
    uint64_t unique_placed_ids;        ///< As in `vast_land_desc`.
    const vast_ground_desc *ground;    ///< Its shapes, materials, water, insets and detail. Never NULL when read.
    const char *const *material_names; ///< One for each of those materials.
    uint64_t prop_mesh_count;
    const vast_prop_mesh *prop_meshes; ///< As in `vast_land_desc`.
} vast_pack_info;

/// A cell, a model, a material, a batch of shapes, or the whole terrain, whose key is all zeros but for its grid. The
/// figures are those of a cell.
typedef struct vast_pack_entry {
    vast_cell_key key;
    uint64_t stamp; ///< The writer's own: what it was made from.
    uint32_t file_count;
    uint32_t plant_count, grounded_count; ///< As in `vast_placed`.
    uint32_t species_end;                 ///< One more than the highest species of its plants, or its shapes.
    float mean_x_m, mean_z_m;             ///< Of its plants, from its corner.
    float min_height_m, max_height_m;     ///< Of the plants that are not grounded.
} vast_pack_entry;

/// Bytes with a name. When they are read, they are aligned to 8 and a zero byte follows them.
typedef struct vast_file {
    const char *name; ///< For a cell's file, from the cell's folder, with `/` after each folder.
    const void *bytes;
    size_t size;
} vast_file;

/// The files of the user's own that came with a cell.
typedef struct vast_cell_files {
    const char *cell_name; ///< Of a cell that stands alone. Otherwise empty.
    const vast_file *files;
    size_t count;
} vast_cell_files;

/// The key of the cell that stands alone in `cells/<name>/`. Threads: any.
VAST_API vast_cell_key vast_cell_key_named(const char *name);

/// One read-only connection, which sees one version of the pack for as long as it is open.
/// Reading a record changes it, so each thread that loads needs its own, from `vast_pack_reopen`.
typedef struct vast_pack vast_pack;

/// `host` lends the memory for what is read. SQLite and zstd use their own. It waits for a patch that is being
/// written, and undoes one that was cut short, which is the only time that it writes. A journal beside a pack that is
/// whole is removed, and not played. Threads: any.
VAST_API vast_result vast_pack_open(const vast_host *host, const char *path, vast_pack **out, vast_error *error);

/// A pack that is not a file of its own: in memory, in an archive, or on a server. Give `bytes` or `read`.
/// What they give must not change while a pack is open on it.
typedef struct vast_pack_reader {
    uint64_t struct_size;
    uint64_t size;     ///< Of the whole pack, in bytes.
    const void *bytes; ///< The whole pack.
    void *user;
    /// Copies `size` bytes from `offset`: never none, and never past the end. It runs on the thread that uses the pack.
    /// If they are not here yet, it may start to fetch them and return VAST_ERR_NOT_READY. Any other failure but
    /// VAST_ERR_MEMORY is reported as VAST_ERR_IO, with the message that it leaves in `error`, which is never NULL.
    vast_result (*read)(void *user, uint64_t offset, void *bytes, size_t size, vast_error *error);
} vast_pack_reader;

/// As `vast_pack_open`, through a reader, whose `bytes` or `user` must outlive the pack. When a read fails, so does
/// the call that needed it, this one or a later one, and that call may be made again. Threads: any.
VAST_API vast_result vast_pack_open_reader(const vast_host *host, const vast_pack_reader *reader, vast_pack **out,
                                           vast_error *error);
/// Another connection to the same file or reader, with the same host. Either may be closed first. VAST_ERR_STALE if a
/// pack with another description has taken its place. Threads: reads `pack`.
VAST_API vast_result vast_pack_reopen(const vast_pack *pack, vast_pack **out, vast_error *error);
/// All that was read from it goes too. Threads: changes `pack`.
VAST_API void vast_pack_close(vast_pack *pack);
/// Lasts as long as the pack. Threads: reads `pack`.
VAST_API const vast_pack_info *vast_pack_describe(const vast_pack *pack);
/// All that the pack holds, by grid, then z, then x. Lasts as long as the pack. Threads: reads `pack`.
VAST_API const vast_pack_entry *vast_pack_entries(const vast_pack *pack, size_t *count);
/// One of those, or NULL. Threads: reads `pack`.
VAST_API const vast_pack_entry *vast_pack_find(const vast_pack *pack, const vast_cell_key *key);
/// Sets the layout, species, props, keys, rules, images, ground and `unique_placed_ids` of a desc, whose `struct_size`
/// is set, for `vast_land_create`. The pack must outlive the land. Threads: reads `pack`.
VAST_API vast_result vast_pack_land(const vast_pack *pack, vast_land_desc *desc);
/// Fills a source, whose `struct_size` is set, for a loader or a loading, which the pack must outlive.
/// Threads: changes `pack`, as the loader then does.
VAST_API vast_result vast_pack_source(vast_pack *pack, vast_land_source *source);
/// A species' model in any VAST_AXES_*, with its indices checked. Mirrored axes reverse each triangle, so its normal
/// is still (b − a) × (c − a). It lasts until the next model is read from this pack. Threads: changes `pack`.
VAST_API vast_result vast_pack_model(vast_pack *pack, size_t species, uint32_t axes, const vast_model **out,
                                     vast_error *error);
/// What a ground material looks like, or VAST_ERR_NOT_FOUND. It lasts until the next material is read from this pack.
/// Threads: changes `pack`.
VAST_API vast_result vast_pack_material(vast_pack *pack, size_t material, const vast_material_look **out,
                                        vast_error *error);
/// The files of a cell of plants or a named cell; most have none, which is no error. They last until another cell's
/// files are read from this pack. Threads: changes `pack`.
VAST_API vast_result vast_pack_files(vast_pack *pack, const vast_cell_key *cell, vast_cell_files *out,
                                     vast_error *error);
/// One of those by its name, or VAST_ERR_NOT_FOUND. Threads: changes `pack`.
VAST_API vast_result vast_pack_file(vast_pack *pack, const vast_cell_key *cell, const char *name, vast_file *out,
                                    vast_error *error);

#ifdef __cplusplus
}
#endif
#endif
