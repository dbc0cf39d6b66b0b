#include "world/cells/folders.h"
#include "world/cells/cells.h"

#include <string.h>

#define CELLS "cells/"
#define PLANTS "plants.csv"

// What a file takes in a record beside its name and its bytes, at most.
enum { FILE_OVERHEAD = 32 };

static bool key_of(const char *name, vast_cell_key *key, vast_error *error) {
    path plants = path_format("%s/" PLANTS, name);
    if (cell_of_file(plants.text, key))
        return true;
    if (strchr(name, '_') && strspn(name, "0123456789+-_") == strlen(name))
        return fail(error, CELLS "%s: a cell on the map is named like 3_-1, with no plus signs or leading zeros", name);
    *key = vast_cell_key_named(name);
    return true;
}

bool cell_folders_list(const listing *list, cell_folders *cells, faults *found, vast_error *error) {
    file_range all = listing_find(list, CELLS);
    for (size_t i = all.first; i < all.first + all.count;) {
        const char *whole = list->items[i].name, *name = whole + strlen(CELLS);
        int length = (int)strcspn(name, "/");
        if (!name[length]) {
            if (found && name[0] != '.')
                faults_warn(found, "%s is in no cell's folder, so it does not reach the pack", whole);
            i++;
            continue;
        }
        path own = path_format("%.*s", length, name), prefix = path_format(CELLS "%s/", own.text);
        cell_folder cell = {.files = listing_find(list, prefix.text), .prefix_length = strlen(prefix.text)};
        i += cell.files.count;
        if (key_of(own.text, &cell.key, error))
            PUSH(*cells, cell);
        else
            TRY(faults_add(found, error));
    }
    return true;
}

path cell_folder_name(const listing *list, const cell_folder *cell) {
    return path_format("%.*s", (int)cell->prefix_length - 1, list->items[cell->files.first].name);
}

bool cell_file_is_plants(const cell_folder *cell, const listed_file *file) {
    return cell->key.grid == VAST_GRID_PLANTS && strcmp(file->name + cell->prefix_length, PLANTS) == 0;
}

bool cell_file_is_own(const cell_folder *cell, const listed_file *file) {
    return !cell_file_is_plants(cell, file) && !strstr(file->name, "/.");
}

bool cell_files_fit(const listing *list, const cell_folder *cell, faults *found, vast_error *error) {
    uint64_t size = cell->prefix_length + FILE_OVERHEAD;
    for (size_t i = 0; i < cell->files.count; i++) {
        const listed_file *file = &list->items[cell->files.first + i];
        if (!cell_file_is_own(cell, file))
            continue;
        size += file->size + strlen(file->name) + FILE_OVERHEAD;
        if (strpbrk(file->name + cell->prefix_length, "\\:")) {
            error_set(error, "%s: a name with \\ or : would mean another place on Windows; rename it", file->name);
            TRY(faults_add(found, error));
        }
    }
    if (size <= VAST_MAX_RECORD_BYTES)
        return true;
    path name = cell_folder_name(list, cell);
    error_set(error, "%s: its own files take %.0f MiB, and the limit is %d; share them among named cells", name.text,
              (double)size / (1 << 20), VAST_MAX_RECORD_BYTES >> 20);
    return faults_add(found, error);
}
