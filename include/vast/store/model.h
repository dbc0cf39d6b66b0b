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

/// What a texture shows where u or v is outside 0 to 1.
enum { VAST_WRAP_REPEAT = 0, VAST_WRAP_CLAMP = 1, VAST_WRAP_MIRROR = 2 };

/// How a part is painted. All zeros repeats its texture, and has no normal map.
typedef struct vast_model_material {
    uint32_t wrap_u, wrap_v; ///< VAST_WRAP_*, for the part's texture and its normal map alike.
    /// A texture, counting from 1, whose bytes are linear: 0 is −1 and 255 is 1. Zero: none. As in glTF, red is the
    /// way that u grows on the surface, green the way that v falls (up the picture), and blue the vertex's normal.
    /// That holds in all axes, mirrored ones too, so make tangents from the positions and UVs that you were given.
    uint32_t normal_map;
    /// From 0 to 1: how freely a renderer may shift its hue from plant to plant. Zero: it keeps its own colours.
    float colour_variation;
    uint64_t reserved[2];
} vast_model_material;

typedef struct vast_model_texture {
    uint32_t width, height;
    const uint8_t *pixels; ///< sRGB and alpha, top row first. A normal map is not sRGB.
} vast_model_texture;

/// Pictures of a model from all round, for a quad that faces the eye. `shaders/vast/billboard.glsl` picks and places
/// one.
typedef struct vast_model_billboard {
    uint64_t struct_size;
    /// Grids of square pictures, with a column for each heading and a row for each elevation. Where the model has a
    /// `billboard_lod`, `colours` is that LOD's texture. `normals` is as large, and linear: 0 is −1 and 255 is 1, with
    /// red to the picture's right, green up it and blue towards the eye. Both are 0 wide if the last LOD is cheap
    /// enough.
    vast_model_texture colours, normals;
    uint32_t headings;   ///< Evenly round the model: first from the south, and then by way of the east.
    uint32_t elevations; ///< Evenly from level, in the top row, to straight above.
    vast_vec3 centre;    ///< Of an upright cylinder round the model.
    float radius_m, half_height_m;
    float crown_m2;          ///< The ground that the model hides from above.
    uint8_t crown_colour[4]; ///< Its mean colour from far off, in sRGB, to tint the ground beyond where it is drawn.
    uint32_t reserved;       ///< Zero.
} vast_model_billboard;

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
    /// One more than the index of another species, whose model this is too, scaled about its origin to this one's
    /// `height_m`. Upload that one and draw it for both. Zero: the model is its own. A pack stores only the key, name
    /// and height of a model that shares, and fills in the rest when it is read.
    uint64_t shared_from;
    const vast_model_material *materials;  ///< One for each part. Never NULL when read. Default: all zeros.
    const vast_model_billboard *billboard; ///< NULL if its pack's writer gave none, as 1.0.0 did not.
    /// For `vast_species_set_lods`: how far each LOD's surface strays from the first's. After the last mesh comes the
    /// billboard's, with or without a `billboard_lod`. All zeros if its pack's writer gave none, as 1.0.0 did not.
    float lod_error_m[VAST_MAX_LODS];
} vast_model;

/// What a ground material looks like.
typedef struct vast_material_look {
    uint64_t struct_size;
    vast_model_texture texture; ///< It repeats. 0 wide if the material is its `colour` alone.
    double repeat_m;            ///< The width of the ground that the texture covers once. Default 4.
    uint8_t colour[4];          ///< sRGB: the texture's mean, for a map or for far ground.
    uint32_t reserved;
} vast_material_look;

#ifdef __cplusplus
}
#endif
#endif
