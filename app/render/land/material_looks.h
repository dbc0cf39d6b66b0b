// What a land's ground materials look like, as the GPU holds it.
#ifndef APP_RENDER_LAND_MATERIAL_LOOKS_H
#define APP_RENDER_LAND_MATERIAL_LOOKS_H

#include "base/memory.h"
#include "gpu/texture.h"

#include <cglm/struct.h>
#include <vast/land/ground.h>
#include <vast/store.h>

// The block in shaders/material_looks.glsl, which names the parts.
typedef struct material_block {
    vec4s colours[VAST_MAX_MATERIALS], patterns[VAST_MAX_MATERIALS], phases[VAST_MAX_MATERIALS];
} material_block;

typedef struct material_looks {
    const vast_ground_desc *ground;
    double round_m; // Of a ring, or zero.
    uint32_t largest_side;
    bool coarse;
    size_t count;
    int grain_layer;                    // −1 until a material needs it.
    ARRAY(vast_model_texture) pictures; // Until the last material has come.
    gpu_texture *array;
    double repeats_a_m[VAST_MAX_MATERIALS][2]; // Across a picture, and down it.
    material_block block;
} material_looks;

// `ground` is borrowed. Pictures are shrunk until all of them have at most `texels`.
void material_looks_create(material_looks *m, const vast_ground_desc *ground, double ring_radius_m, int texels,
                           bool coarse);
void material_looks_destroy(material_looks *m);
// Takes each of the ground's materials in turn.
void material_looks_add(material_looks *m, const vast_material_look *look);
// Binds them, for an eye at a place in the land's flat metres.
void material_looks_use(material_looks *m, vast_dvec3 eye);

#endif
