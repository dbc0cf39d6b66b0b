// A clone that was made without Git LFS has a few lines of text in place of each large file.
#ifndef APP_BASE_LFS_H
#define APP_BASE_LFS_H

#include "base/error.h"

// Fails, and says how to get the real file, if this one is such a pointer. One that cannot be read passes.
bool lfs_refuse_pointer(const char *file, vast_error *error);
// The same for a file's bytes. `name` is for the message.
bool lfs_refuse_pointer_bytes(const char *name, const void *data, size_t size, vast_error *error);

#endif
