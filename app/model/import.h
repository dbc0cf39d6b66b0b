// From a file to Assimp's scene.
#ifndef APP_MODEL_IMPORT_H
#define APP_MODEL_IMPORT_H

#include "model/files.h"

#include <assimp/scene.h>

// Gives a scene of triangles with normals, for `aiReleaseImport`, and the matrix to use in place of its root's, which
// leads to metres with +Y up. `more_steps` are aiProcess flags. Any number of threads may.
bool model_import(const char *file, unsigned more_steps, paths *used, model_files *files, const struct aiScene **scene,
                  mat4s *root_to_model, vast_error *error);
mat4s model_matrix(const struct aiMatrix4x4 *rows);
bool model_is_gltf(const char *file);
#endif
