// What the library is told of a world's species.
#ifndef APP_WORLD_BAKE_SPECIES_FIT_H
#define APP_WORLD_BAKE_SPECIES_FIT_H

#include "model/model.h"
#include "world/manifest/world.h"

// Gives the model the species' height, and the species what it does not set for itself.
vast_species species_fit(const world_species *species, model *m);
// Its size and its collider, from its model with no LODs made, which is far quicker than a bake.
bool species_measure(const world *w, const world_species *species, vast_species *out, vast_error *error);

#endif
