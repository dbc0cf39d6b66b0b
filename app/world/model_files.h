// The files that a model may read: those in its own folder or below it.
#ifndef APP_MODEL_FILES_H
#define APP_MODEL_FILES_H

#include "world/model.h"

#include <assimp/cfileio.h>

typedef struct model_files {
    path folder;
    paths *used;
    vast_error refusal; // Why the last file that was refused was.
} model_files;

// `name` is absolute, or starts at the model's folder.
bool model_files_find(model_files *files, const char *name, path *out);
struct aiFileIO model_files_io(model_files *files);
// Refuses glTF that Assimp would read wrongly without a word.
bool model_files_screen(const char *file, vast_error *error);

#endif
