// The reader of each format, and what they build an asset with.
#ifndef APP_WORLD_MODEL_FILE_FORMATS_H
#define APP_WORLD_MODEL_FILE_FORMATS_H

#include "world/model_file/asset.h"

// The content of a .gltf or a .glb, which must outlast the asset.
bool asset_read_gltf(asset *a, byte_span content, vast_error *error);
bool asset_read_with_assimp(asset *a, const char *file, vast_error *error);

// The asset frees it in the end.
void *asset_keep(asset *a, void *block);
// A copy. NULL gives "".
const char *asset_keep_text(asset *a, const char *text);
// A file that the model names.
bool asset_read_file(asset *a, const char *name, byte_span *out, vast_error *error);

// Refuses what would take the asset past its limits.
bool asset_has_room(const asset *a, size_t meshes, size_t vertices, size_t triangles, vast_error *error);
// Adds a copy of a mesh to the last node, moved by `to_model`.
bool asset_add_mesh(asset *a, const asset_mesh *mesh, mat4s to_model, vast_error *error);

// Moves each vertex by its own matrix: the sum of its joints', each times its weight. A vertex with no weight is moved
// by `unweighted`.
void mesh_skin(asset_mesh *mesh, const mat4s *sums, mat4s unweighted);
// For a welded mesh with no normals. A vertex gets a copy for each way that its triangles face.
bool mesh_add_flat_normals(asset_mesh *mesh, vast_error *error);
// Adds triangles that cover a face, which may be concave, and may touch itself to go round a hole.
bool mesh_add_polygon(asset_mesh *mesh, const unsigned *corners, size_t count, vast_error *error);

// For formats whose v runs up from a picture's bottom.
static inline void map_set_upward_transform(asset_map *map, vec2s scale, vec2s offset) {
    map->scale = scale;
    map->offset = (vec2s){{offset.x, 1 - scale.y - offset.y}};
}

static inline void matrix_add_weighted(mat4s *sum, const mat4s *joint, float weight) {
    for (int i = 0; i < 16; i++)
        sum->raw[i / 4][i % 4] += weight * joint->raw[i / 4][i % 4];
}

#endif
