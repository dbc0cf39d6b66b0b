// What looks at a model before Assimp does.
#ifndef APP_MODEL_SCREEN_H
#define APP_MODEL_SCREEN_H

#include "base/error.h"

// Refuses glTF that Assimp would read wrongly without a word, or that would exhaust it.
bool model_screen_gltf(const char *content, size_t size, vast_error *error);
// The same for an OBJ, whose text ends in a zero.
bool model_screen_obj(const char *content, vast_error *error);

#endif
