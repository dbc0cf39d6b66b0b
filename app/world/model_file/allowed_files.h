// The files that a model may read: those in its own folder or a root that the user names, or below, and not hidden.
#ifndef APP_WORLD_MODEL_FILE_ALLOWED_FILES_H
#define APP_WORLD_MODEL_FILE_ALLOWED_FILES_H

#include "base/files.h"

enum { MOST_MODEL_MIB = 512 };

typedef struct model_files {
    path folder, root;        // Absolute, with no links. The root may be empty.
    ARRAY(char *) used;       // Absolute. The first is the model itself.
    ARRAY(char *) under_root; // Listed when a search first needs it.
    bool listed;
    vast_error unusable; // Why the last file that was there could not be used: it is too large, say.
} model_files;

// Starts the list with the model. `root` may be NULL.
bool model_files_open(model_files *files, const char *model, const char *root, vast_error *error);
void model_files_destroy(model_files *files);
// `name` is absolute, or starts at the model's folder. Where it leads to no file that may be read, as a path on the
// artist's machine does, a file of that name is looked for beside the model, in `textures`, and under the root.
bool model_files_find(model_files *files, const char *name, path *out, vast_error *error);
// How many bytes of each name in `used` are the deepest folder that holds them all, with its slash.
size_t model_files_shared_length(const model_files *files);

#endif
