// A species on the GPU: its meshes, and a billboard made from pictures of it.
#ifndef APP_LOOKS_H
#define APP_LOOKS_H

#include "render/land/batch.h"

#include <vast/store.h>

typedef struct look_part {
    uint32_t lod, first_index, index_count;
    GLuint texture;
    bool closed; // It is a solid, so its back faces are left out, and an eye within it sees out.
    bool leafy;  // Light passes through it.
} look_part;

typedef struct look {
    GLuint vertices, indices;
    ARRAY(look_part) parts;
    uint32_t shadow_lod; // The parts that cast: the model's shadow impostor, or else its coarsest mesh.
    uint32_t lod_count;  // Of meshes. The billboard is the LOD after them.
    GLuint billboard[2]; // Colours and normals, from several headings and elevations.
    vec4s shape;         // An upright cylinder round the model (radius, bottom, top), and its draw distance.
    vec3s colour;        // Of its crown from far off, in sRGB.
    float crown_m2;      // The ground that it hides from above.
} look;

// Sets up a batch for meshes of vast_model_vertex.
void look_prepare_batch(const batch *meshes);
// `portrait` is the program of portrait.glsl. Each picture of the billboard is `side` pixels square.
void look_create(look *l, const vast_model *m, batch *meshes, GLuint portrait, int side);
void look_destroy(look *l);
void look_bind_mesh(const look *l, const batch *meshes);

#endif
