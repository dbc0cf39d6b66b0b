// A species' model on the GPU.
#ifndef APP_RENDER_LAND_SPECIES_MESHES_H
#define APP_RENDER_LAND_SPECIES_MESHES_H

#include "gpu/draw_batch.h"

#include <vast/store.h>

typedef struct species_mesh_part {
    uint32_t lod, first_index, index_count;
    GLuint textures[2]; // Its colours, and its normal map or zero.
    vast_model_material material;
    bool closed;     // It is a solid, so its back faces are left out, and an eye within it sees out.
    float leafiness; // How much light passes through it.
} species_mesh_part;

typedef struct species_mesh {
    GLuint vertices, indices;
    ARRAY(species_mesh_part) parts;
    bool borrowed;       // All that it holds is another species'.
    uint32_t shadow_lod; // The parts that cast: the model's shadow impostor, or else its coarsest mesh.
    uint32_t far_lod;    // The last, which is drawn out to `reach_m`.
    GLuint billboard[2]; // Colours and normals, to draw `far_lod` as facing quads. Zeros: it is drawn as a mesh.
    vec4s cylinder;      // The billboard's centre and radius.
    vec3s views;         // Its headings, elevations and half height.
    float leafiness, colour_variation; // The most that any part has.
    vec3s shape;                       // An upright cylinder round the model's origin: radius, bottom and top.
    double height_m;                   // Of the mesh as it was uploaded.
    float scale;                       // Of this species, over that.
    float reach_m;
    vec3s colour;   // Of its crown from far off, in sRGB.
    float crown_m2; // The ground that it hides from above.
} species_mesh;

// Sets up a batch for meshes of vast_model_vertex.
void species_mesh_prepare_batch(const draw_batch *meshes);
// To save memory, the billboard's pictures are halved in size `halvings` times.
species_mesh species_mesh_create(const vast_model *m, int halvings);
// For a model that is another's, at its own height.
species_mesh species_mesh_borrow(const species_mesh *source, const vast_model *m);
void species_mesh_destroy(species_mesh *mesh);
void species_mesh_bind(const species_mesh *mesh, const draw_batch *meshes);

#endif
