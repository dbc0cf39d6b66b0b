/// Meshes and textures, as a pack holds them.
#ifndef VAST_STORE_MODEL_H
#define VAST_STORE_MODEL_H

#include <vast/foliage.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    VAST_MAX_TEXTURE_SIDE = 8192,
    /// The `lod` of the parts that make up a model's shadow impostor, which casts in place of the LODs and is not seen.
    VAST_LOD_SHADOW = VAST_MAX_LODS
};

typedef struct vast_model_vertex {
    vast_vec3 pos, normal;
    float u, v;        ///< From the texture's top left corner.
    uint8_t colour[4]; ///< sRGB, and linear alpha. Multiplies the texture.
} vast_model_vertex;

/// Triangles of one LOD with one texture.
typedef struct vast_model_part {
    uint32_t lod; ///< Below VAST_MAX_LODS, or VAST_LOD_SHADOW.
    uint32_t first_index, index_count;
    uint32_t texture; ///< Counts from 1. Zero: none. Texels with under half alpha are cut out.
} vast_model_part;

typedef struct vast_model_texture {
    uint32_t width, height;
    const uint8_t *pixels; ///< sRGB and alpha, top row first.
} vast_model_texture;

/// What a species looks like. All its plants share it.
typedef struct vast_model {
    uint64_t struct_size;
    uint64_t key; ///< The species' permanent key.
    const char *name;
    double height_m;
    const vast_model_vertex *vertices;
    size_t vertex_count;
    const uint32_t *indices;
    size_t index_count;
    const vast_model_part *parts;
    size_t part_count;
    const vast_model_texture *textures;
    size_t texture_count;
    /// The last LOD, if the bake painted it: crossed cards that are the last part, and the only one with the last
    /// texture. A renderer with impostors of its own can leave those two out. Default: none.
    uint64_t billboard_lod;
} vast_model;

#ifdef __cplusplus
}
#endif
#endif
