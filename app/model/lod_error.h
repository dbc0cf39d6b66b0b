// How far each LOD of a model strays from the first.
#ifndef APP_MODEL_LOD_ERROR_H
#define APP_MODEL_LOD_ERROR_H

#include "model/model.h"

// Writes VAST_MAX_LODS errors, as `vast_model.lod_error_m` has them.
void model_measure_errors(const vast_model *m, float *errors_m);
// A pack of version 1 has none.
bool model_has_errors(const vast_model *m);

#endif
