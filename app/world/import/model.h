// Adding a model to a world. It stages its change; `world_commit` makes it.
#ifndef APP_WORLD_IMPORT_MODEL_H
#define APP_WORLD_IMPORT_MODEL_H

#include "world/manifest/world.h"

typedef struct model_options {
    const char *name;
    double height_m;
    bool is_prop;     // A species that is one already stays one.
    const char *root; // A folder that its textures may be in, besides its own. May be NULL.
} model_options;

bool import_model(world *w, const char *file, const model_options *options, vast_error *error);

#endif
