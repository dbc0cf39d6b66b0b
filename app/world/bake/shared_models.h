// Species that are the same built-in tree share the model of the first of them.
#ifndef APP_WORLD_BAKE_SHARED_MODELS_H
#define APP_WORLD_BAKE_SHARED_MODELS_H

#include "world/manifest/world.h"

// The `shared_from` of each species' vast_model. Give it back with `free`.
uint64_t *shared_models_find(const world *w);

#endif
