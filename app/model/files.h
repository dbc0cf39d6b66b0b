// The files that a model may read: those in its own folder or below it, and not hidden.
#ifndef APP_MODEL_FILES_H
#define APP_MODEL_FILES_H

#include "model/model.h"

#include <assimp/cfileio.h>
#include <assimp/scene.h>

enum { MOST_MODEL_MIB = 512, MOST_MODEL_VERTICES = 1 << 22, MOST_MODEL_TRIANGLES = 1 << 23, MOST_NODE_DEPTH = 256 };

typedef struct model_files {
    path folder;
    paths *used;        // The first is the model itself.
    vast_error refusal; // Why the first file that Assimp asked for in vain was refused.
} model_files;

// `name` is absolute, or starts at the model's folder. Where it leads to no file of the folder, as a path on the
// artist's machine does, a file of that name is looked for beside the model and in `textures`.
bool model_files_find(model_files *files, const char *name, path *out, vast_error *error);
struct aiFileIO model_files_io(model_files *files);

// Gives a scene of triangles with normals, for `aiReleaseImport`, and the matrix to use in place of its root's, which
// leads to metres with +Y up. `more_steps` are aiProcess flags. Any number of threads may.
bool model_import(const char *file, unsigned more_steps, paths *used, model_files *files, const struct aiScene **scene,
                  mat4s *root_to_model, vast_error *error);
mat4s model_matrix(const struct aiMatrix4x4 *rows);
bool model_is_gltf(const char *file);
// Refuses glTF that Assimp would read wrongly without a word, or that would exhaust it.
bool model_screen_gltf(const char *content, size_t size, vast_error *error);
// The same for an OBJ, whose text ends in a zero.
bool model_screen_obj(const char *content, vast_error *error);

#endif
