// A species' model on the GPU.
#ifndef APP_RENDER_LAND_SPECIES_MESHES_H
#define APP_RENDER_LAND_SPECIES_MESHES_H

#include "gpu/draw_batch.h"
#include "render/land/mesh_clusters.h"
#include "render/land/roof_map.h"

#include <cglm/struct.h>
#include <vast/store.h>

typedef struct species_mesh_part {
    uint32_t lod, first_index, index_count;
    gpu_texture *textures[2]; // Its colours, and its normal map or NULL.
    vast_model_material material;
    bool closed;     // It is a solid, so its back faces are left out, and an eye within it sees out.
    float leafiness; // How much light passes through it.
} species_mesh_part;

typedef struct species_mesh {
    gpu_buffer *vertices, *indices;
    ARRAY(gpu_texture *) textures; // Those of its parts.
    ARRAY(species_mesh_part) parts;
    mesh_clusters clusters; // All zeros, unless the GPU culls.
    bool is_prop;
    roof_map roof;             // A prop's.
    bool borrowed;             // All that it holds is another species'.
    uint32_t shadow_lod;       // The parts that cast: the model's shadow impostor, or else its coarsest mesh.
    uint32_t far_lod;          // The last, which is drawn out to `reach_m`.
    gpu_texture *billboard[2]; // Colours and normals, to draw `far_lod` as facing quads. NULL: it is drawn as a mesh.
    vec4s cylinder;            // The billboard's centre and radius.
    vec3s views;               // Its headings, elevations and half height.
    float leafiness, colour_variation; // The most that any part has.
    vec3s shape;                       // An upright cylinder round the model's origin: radius, bottom and top.
    double height_m;                   // Of the mesh as it was uploaded.
    float scale;                       // Of this species, over that.
    float lod_error_m[VAST_MAX_LODS];  // Of the mesh as it was uploaded.
    float lod_m[VAST_MAX_LODS], fade_m, reach_m; // As the land has them. The last is where `far_lod` ends.
    vec3s colour;                                // Of its crown from far off, in sRGB.
    float crown_m2;                              // The ground that it hides from above.
} species_mesh;

// To save memory, the billboard's pictures are halved in size `halvings` times.
species_mesh species_mesh_create(const vast_model *m, int halvings, gpu_filter of_billboard_normals, bool in_clusters);
// It is drawn as its meshes at any distance, from both sides, still and untinted.
species_mesh species_mesh_create_prop(const vast_model *m, bool in_clusters);
// For a model that is another's, at its own height.
species_mesh species_mesh_borrow(const species_mesh *source, const vast_model *m);
void species_mesh_destroy(species_mesh *mesh);
gpu_stream species_mesh_stream(const species_mesh *mesh);
// Sets the uniforms of shaders/species.glsl that place a plant.
void species_mesh_describe(const species_mesh *mesh, gpu_program *program);

#endif
