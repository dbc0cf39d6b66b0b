/// libvast_store: a baked land in one SQLite file. docs/pack.md gives the format.
#ifndef VAST_STORE_H
#define VAST_STORE_H

#include <vast/land.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { VAST_PACK_VERSION = 1, VAST_MAX_TEXTURE_SIDE = 8192 };

/// All that a pack says about itself. Text is UTF-8, and never NULL when read.
typedef struct vast_pack_info {
    uint64_t struct_size;
    uint64_t world_id; ///< The same for every bake of one world.
    const vast_layout *layout;
    const vast_species *species;
    size_t species_count;
    const vast_rule *rules;
    size_t rule_count;
    const char *crs;                   ///< Of the map, as WKT. Empty if unknown.
    const char *terrain_crs;           ///< Of the terrain as it was imported, if that was not the map's.
    double map_x, map_y;               ///< The easting and northing of the land's zero.
    double min_height_m, max_height_m; ///< Of the terrain as it was imported.
    uint64_t void_count;               ///< Terrain samples that had no height, and were filled.
    uint64_t placed_count;
    double start_x_m, start_z_m; ///< A good place to look at first.
} vast_pack_info;

typedef struct vast_vertex {
    vast_vec3 pos, normal;
    float u, v;        ///< From the texture's top left corner.
    uint8_t colour[4]; ///< sRGB, and linear alpha. Multiplies the texture.
} vast_vertex;

/// Triangles of one LOD with one texture.
typedef struct vast_part {
    uint32_t lod;
    uint32_t first_index, index_count;
    uint32_t texture; ///< Counts from 1. Zero: none. Texels with under half alpha are cut out.
} vast_part;

typedef struct vast_texture {
    uint32_t width, height;
    const uint8_t *pixels; ///< sRGB and alpha, top row first.
} vast_texture;

/// What a species looks like. All its plants share it.
typedef struct vast_model {
    uint64_t struct_size;
    uint64_t key; ///< The species' permanent key.
    const char *name;
    double height_m;
    const vast_vertex *vertices;
    size_t vertex_count;
    const uint32_t *indices;
    size_t index_count;
    const vast_part *parts;
    size_t part_count;
    const vast_texture *textures;
    size_t texture_count;
} vast_model;

// ---- Reading

/// One read-only connection. Threads: one at a time; open the file again for each loader.
typedef struct vast_pack vast_pack;

/// `host` lends the memory for what is read. SQLite and zstd use their own.
VAST_API vast_result vast_pack_open(const vast_host *host, const char *path, vast_pack **out, vast_error *error);
VAST_API void vast_pack_close(vast_pack *pack);
/// Lasts as long as the pack.
VAST_API const vast_pack_info *vast_pack_describe(const vast_pack *pack);
/// Fills a source, whose `struct_size` is set, for `vast_loader_create`. The pack must outlive the loader.
VAST_API void vast_pack_source(vast_pack *pack, vast_source *source);
/// A species' model, with its indices checked. It lasts until the next model is read from this pack.
VAST_API vast_result vast_pack_model(vast_pack *pack, size_t species, const vast_model **out, vast_error *error);

// ---- Writing

typedef struct vast_pack_writer vast_pack_writer;

/// Starts a pack in a file that is missing or empty. It is no pack until `vast_pack_writer_commit`; to replace an
/// old one safely, write beside it and rename.
VAST_API vast_result vast_pack_writer_create(const vast_host *host, const char *path, vast_pack_writer **out,
                                             vast_error *error);
VAST_API void vast_pack_writer_destroy(vast_pack_writer *writer);
/// Give every tile of `vast_layout_tiles`, or, for an endless layout that is level, none.
VAST_API vast_result vast_pack_writer_tile(vast_pack_writer *writer, const vast_cell_key *key, const float *heights,
                                           vast_error *error);
VAST_API vast_result vast_pack_writer_placed(vast_pack_writer *writer, const vast_cell_key *key,
                                             const vast_placed *placed, vast_error *error);
VAST_API vast_result vast_pack_writer_model(vast_pack_writer *writer, size_t species, const vast_model *model,
                                            vast_error *error);
/// Writes `info` and makes the file a pack, on disk. Only `destroy` may follow.
VAST_API vast_result vast_pack_writer_commit(vast_pack_writer *writer, const vast_pack_info *info, vast_error *error);

#ifdef __cplusplus
}
#endif
#endif
