// The files of a world that vast reads. They are all plain files, so none of them leads out of the folder.
#ifndef APP_WORLD_FOLDER_LISTING_H
#define APP_WORLD_FOLDER_LISTING_H

#include "base/files.h"
#include "world/folder/faults.h"

typedef struct listed_file {
    char *name; // From the world's folder.
    uint64_t size;
    uint64_t state; // A hash of its name and status.
    bool settled;   // It is old enough that any later change will change its state.
} listed_file;

// In the order of their names.
typedef ARRAY(listed_file) listing;

typedef struct file_range {
    size_t first, count;
} file_range;

// Refuses a link, a pipe or a device in any place that vast reads or writes.
bool listing_make(listing *list, const char *root, faults *found, vast_error *error);
void listing_release(listing *list);
// The files whose names start with `prefix`.
file_range listing_find(const listing *list, const char *prefix);
bool listing_has(const listing *list, const char *name);
// Whether the file is still as it was when it was listed.
bool listed_file_is_current(const char *root, const listed_file *file);
// Whether a name is right in the world's folder, or within one of the folders that are listed.
bool listing_covers(const char *name);

#endif
