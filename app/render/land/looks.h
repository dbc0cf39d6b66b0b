// A species' model on the GPU.
#ifndef APP_LOOKS_H
#define APP_LOOKS_H

#include "gpu/batch.h"

#include <vast/store.h>

typedef struct look_part {
    uint32_t lod, first_index, index_count;
    GLuint textures[2]; // Its colours, and its normal map or zero.
    vast_model_material material;
    bool closed;     // It is a solid, so its back faces are left out, and an eye within it sees out.
    float leafiness; // How much light passes through it.
} look_part;

typedef struct look {
    GLuint vertices, indices;
    ARRAY(look_part) parts;
    bool borrowed;       // All that it holds is another look's.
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
} look;

// Sets up a batch for meshes of vast_model_vertex.
void look_prepare_batch(const batch *meshes);
// To save memory, the billboard's pictures are halved in size `halvings` times.
look look_create(const vast_model *m, int halvings);
// For a model that is another's, at its own height.
look look_borrow(const look *source, const vast_model *m);
void look_destroy(look *l);
void look_bind_mesh(const look *l, const batch *meshes);

#endif
