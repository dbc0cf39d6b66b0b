// One attempt at writing a pack, which each kind of piece adds to.
#ifndef APP_WORLD_BAKE_BAKING_H
#define APP_WORLD_BAKE_BAKING_H

#include "model/prop_mesh.h"
#include "world/bake/plan.h"

typedef struct baking {
    const world *w;
    const plan *plan;
    thread_pool *workers;
    struct terrain_bake *terrain;
    vast_pack *old; // To copy kept pieces from. NULL if the writer has them already.
    vast_pack_writer *writer;
    vast_pack_info info;
    vast_layout layout;
    vast_species *species;
    prop_meshes prop_meshes;
    vast_ground_desc ground;
    vast_ground_material materials[VAST_MAX_MATERIALS];
    const char *material_names[VAST_MAX_MATERIALS];
} baking;

// Copies a piece that is kept, or stamps one that has just been written.
bool baking_finish_piece(baking *b, const piece *done, vast_error *error);

bool bake_terrain(baking *b, vast_error *error);
bool bake_models(baking *b, vast_error *error);
bool bake_materials(baking *b, vast_error *error);
bool bake_shapes(baking *b, vast_error *error);
// After the terrain.
bool bake_cells(baking *b, vast_error *error);

// Call `model_destroy` whatever this returns.
bool species_make(const world *w, const world_species *species, model *m, vast_species *out, vast_error *error);

#endif
