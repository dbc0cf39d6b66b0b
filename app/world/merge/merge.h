// Git's merge driver for a world's files. Each merges what `theirs` changed since `base` into the file `ours`.
// A conflict is left between git's markers, and counted.
#ifndef APP_WORLD_MERGE_MERGE_H
#define APP_WORLD_MERGE_MERGE_H

#include "world/manifest/world.h"

typedef struct merge_files {
    const char *base, *ours, *theirs;
} merge_files;

// A cell's plants.csv, a stars.csv, a file of shapes or a world.json. If they cannot be merged, it fails with both left
// between markers.
bool merge(const merge_files *files, size_t *conflicts, vast_error *error);

// ---- For each kind of file

#define MERGE_OURS "<<<<<<< ours\n"
#define MERGE_THEIRS "=======\n"
#define MERGE_END ">>>>>>> theirs\n"

typedef bool merger(const merge_files *files, FILE *out, size_t *conflicts, vast_error *error);
bool merge_stars(const merge_files *files, FILE *out, size_t *conflicts, vast_error *error);
bool merge_plants(const merge_files *files, FILE *out, size_t *conflicts, vast_error *error);
bool merge_shapes(const merge_files *files, FILE *out, size_t *conflicts, vast_error *error);
bool merge_manifest(const merge_files *files, FILE *out, size_t *conflicts, vast_error *error);
// Puts markers round the lines between those that two texts start and end with.
void merge_write_both(FILE *out, const char *ours, size_t our_size, const char *theirs, size_t their_size);
// Git gives an empty base for a file that both branches added.
bool merge_file_is_empty(const char *file);

#endif
