// The markers that git leaves in a file that it could not merge.
#ifndef APP_WORLD_FOLDER_CONFLICTS_H
#define APP_WORLD_FOLDER_CONFLICTS_H

#include "world/folder/faults.h"

// False if the text has a conflict. The last is in `error`, and any before it go to `found`, which may be NULL.
bool conflicts_find(const char *text, size_t size, const char *file, faults *found, vast_error *error);

#endif
