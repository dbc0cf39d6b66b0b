// From an asset to a species' model: which meshes make each LOD, and what each part looks like.
#ifndef APP_WORLD_MODEL_FILE_SPECIES_MODEL_H
#define APP_WORLD_MODEL_FILE_SPECIES_MODEL_H

#include "model/model.h"
#include "world/model_file/asset.h"

// Reads the asset's images as it needs them, and says what it leaves out. For both, set the model's `is_prop` first.
bool model_from_asset(model *m, asset *a, vast_error *error);
// A world's own copy, at `name` in the species' folder. It reads nothing outside that.
bool model_read_kept(model *m, const char *folder, const char *name, vast_error *error);

#endif
