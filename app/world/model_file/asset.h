// What a model's file holds, in one plain form for every format: named nodes, triangles where they stand, and
// materials. Its conventions are glTF's: metres with +Y up, linear colours, and v down from a picture's top.
#ifndef APP_WORLD_MODEL_FILE_ASSET_H
#define APP_WORLD_MODEL_FILE_ASSET_H

#include "world/model_file/allowed_files.h"

#include <cglm/struct.h>
#include <jansson.h>
#include <vast/store.h>

enum {
    MOST_MODEL_VERTICES = 1 << 22,
    MOST_MODEL_TRIANGLES = 1 << 23,
    MOST_MODEL_MESHES = 1 << 18,
    MOST_NODE_DEPTH = 256,
    ASSET_UV_SETS = 8
};

typedef struct byte_span {
    const uint8_t *data;
    size_t size;
} byte_span;

typedef struct asset_vertex {
    vec3s pos, normal, tangent;
    float handedness; // The bitangent is normal × tangent, times this.
    vec2s uvs[ASSET_UV_SETS];
    float colour[4];
} asset_vertex;

// What the vertices of a mesh hold, besides a position and a normal.
typedef struct asset_attributes {
    unsigned uv_sets;
    bool tangents;
    // A mask is data for a game's shader, such as how far the wind bends each vertex, and paints nothing.
    enum { COLOURS_NONE, COLOURS_PAINT, COLOURS_MASK } colours;
} asset_attributes;

typedef struct asset_mesh {
    const char *name;
    size_t node, material;
    asset_attributes has;
    ARRAY(asset_vertex) vertices;
    ARRAY(uint32_t) indices;
} asset_mesh;

typedef struct asset_node {
    const char *name;
    size_t parent; // Counts from 1. Zero: none.
    bool minor;    // People know it by its parent's name.
} asset_node;

typedef struct asset_image {
    const char *name;
    bool embedded;
    byte_span content; // Of its file. One that is not embedded has none until it is asked for.
} asset_image;

typedef enum asset_map_kind {
    ASSET_COLOUR_MAP,
    ASSET_OPACITY_MAP,
    ASSET_NORMAL_MAP,
    ASSET_BUMP_MAP, // Heights, or normals: exporters put either there.
    ASSET_EMISSIVE_MAP,
    ASSET_OCCLUSION_MAP,
    ASSET_AMBIENT_MAP,
    ASSET_SPECULAR_MAP,
    ASSET_SHININESS_MAP,
    ASSET_ROUGHNESS_MAP,
    ASSET_METALLIC_MAP,
    ASSET_MAP_KINDS
} asset_map_kind;

// A material's use of an image. Coordinates are scaled, then rotated, then offset, as in KHR_texture_transform.
typedef struct asset_map {
    size_t image; // Counts from 1. Zero: there is no map.
    unsigned uv_set;
    vec2s scale, offset;
    float rotation;
    uint32_t wrap_u, wrap_v; // VAST_WRAP_*
    bool new_to_worlds;      // A world made by vast 1.0.0 has no copy of its image, which that version overlooked.
    float strength;          // Of bumps.
} asset_map;

typedef struct asset_material {
    const char *name;
    vec3s colour, emissive, ambient, specular;
    float alpha, shininess, refraction;
    float cutoff; // Less alpha than this is a hole. Zero: it is solid, whatever its picture holds.
    bool blended; // It asks to be seen through, and its cutoff is for those who cannot.
    asset_map maps[ASSET_MAP_KINDS];
} asset_material;

typedef struct asset {
    ARRAY(asset_node) nodes;  // Each is followed by all that are under it.
    ARRAY(asset_mesh) meshes; // In the order of their nodes, with every transform, skin and morph applied.
    ARRAY(asset_material) materials;
    ARRAY(asset_image) images;
    json_t *gltf; // The file's root, if it is glTF. Its materials and images start those above, in their order.
    bool damaged; // Parts of it were left out.
    model_files files;
    size_t vertex_count, triangle_count;
    ARRAY(void *) blocks; // What its names and images are in.
} asset;

// Reads glTF, GLB, OBJ or FBX. `root` is as in model_files, and may be NULL. Destroy it even if this fails.
// Any number of threads may.
bool asset_read(asset *a, const char *file, const char *root, vast_error *error);
void asset_destroy(asset *a);
// Reads an image's file, if that has not been done. `image` counts from 1.
bool asset_image_content(asset *a, size_t image, byte_span *out, vast_error *error);

// Refuses more than a model may have.
bool model_within_limits(size_t meshes, size_t vertices, size_t triangles, vast_error *error);
// Joins vertices that are the same, and drops those that are not used.
void mesh_weld(asset_mesh *mesh);
void mesh_destroy(asset_mesh *mesh);

// The colour map, or else the opacity map. NULL if it has neither.
const asset_map *asset_main_map(const asset_material *material);
// Which of a mesh's sets a map uses: the first, if it names one that the mesh lacks.
unsigned asset_map_uv_set(const asset_map *map, asset_attributes has);
// From a mesh's u, v and 1, to the place in the map's picture.
mat3s asset_map_transform(const asset_map *map);
bool asset_same_transform(const asset_map *a, const asset_map *b);
// Warns if it is damaged.
void asset_name_damage(const asset *a);
// Warns of each that cannot be merged with its colour map as it is, since their coordinates differ.
void asset_name_misfit_opacity_maps(const asset *a);

static inline vec2s uv_transformed(mat3s transform, vec2s uv) {
    return glms_vec2(glms_mat3_mulv(transform, (vec3s){{uv.x, uv.y, 1}}));
}

#endif
