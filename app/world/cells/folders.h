// The folders in cells/: on the map, as cells/<x>_<z>/, or standing alone, as cells/<name>/.
#ifndef APP_WORLD_CELLS_FOLDERS_H
#define APP_WORLD_CELLS_FOLDERS_H

#include "world/folder/listing.h"

#include <vast/store.h>

typedef struct cell_folder {
    vast_cell_key key;
    file_range files;
    size_t prefix_length; // Of "cells/<name>/".
} cell_folder;

typedef ARRAY(cell_folder) cell_folders;

// `found` may be NULL.
bool cell_folders_list(const listing *list, cell_folders *cells, faults *found, vast_error *error);
// Such as "cells/3_-1".
path cell_folder_name(const listing *list, const cell_folder *cell);
bool cell_file_is_plants(const cell_folder *cell, const listed_file *file);
// Whether it goes into the pack as it is. Hidden files are left to git and to file managers.
bool cell_file_is_own(const cell_folder *cell, const listed_file *file);
// Whether the user's own files of a cell can go into a pack, by their names and sizes.
bool cell_files_fit(const listing *list, const cell_folder *cell, faults *found, vast_error *error);

#endif
