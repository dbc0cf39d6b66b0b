#include "world/merge/merge.h"
#include "base/draft.h"

bool merge_file_is_empty(const char *file) {
    struct stat status;
    return stat(file, &status) == 0 && status.st_size == 0;
}

// Git hands over files with names of its own.
static bool is_manifest(const char *name) {
    FILE *file = fopen(name, "rb");
    int first = EOF;
    while (file && (first = fgetc(file)) != EOF && (first <= ' ' || first > '~'))
        continue;
    if (file)
        fclose(file);
    return first == '{';
}

bool merge(const merge_files *files, size_t *conflicts, vast_error *error) {
    draft d;
    TRY(file_find(files->ours, &(path){0}, error) && draft_open(&d, files->ours, error));
    *conflicts = 0;
    return draft_finish(&d, (is_manifest(files->ours) ? merge_manifest : merge_plants)(files, d.out, conflicts, error),
                        error);
}
