// What a species of a world looks like.
#ifndef APP_MODEL_OF_H
#define APP_MODEL_OF_H

#include "world/model.h"
#include "world/world.h"

// Its model, or a built-in tree, at its height, with LODs and a shadow impostor. Call `model_destroy` whatever this
// returns. Any number of threads may.
bool model_of_species(const world *w, const world_species *species, model *m, vast_error *error);

#endif
