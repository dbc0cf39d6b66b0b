// The files that a model may read: those in its own folder or below it, and not hidden.
#ifndef APP_MODEL_FILES_H
#define APP_MODEL_FILES_H

#include "model/model.h"

#include <assimp/cfileio.h>

typedef struct model_files {
    path folder;
    paths *used;        // The first is the model itself.
    vast_error refusal; // Why the first file that Assimp asked for in vain was refused.
} model_files;

// `name` is absolute, or starts at the model's folder. Where it leads to no file of the folder, as a path on the
// artist's machine does, a file of that name is looked for beside the model and in `textures`.
bool model_files_find(model_files *files, const char *name, path *out, vast_error *error);
struct aiFileIO model_files_io(model_files *files);

#endif
