#include "world/merge/merge.h"

#include <unistd.h>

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
    path partial = path_format("%s.%ld.partial", files->ours, (long)getpid()), real;
    TRY(file_find(files->ours, &real, error));
    FILE *out = file_create(partial.text, error);
    TRY(out);
    *conflicts = 0;
    bool ok = (is_manifest(files->ours) ? merge_manifest : merge_plants)(files, out, conflicts, error);
    ok = file_finish(out, partial.text, error) && ok &&
         (rename(partial.text, files->ours) == 0 || fail_on_file(error, files->ours));
    if (!ok)
        remove(partial.text);
    return ok;
}

bool merge_stage_attributes(const world *w, vast_error *error) {
    static const char text[] = "# To merge by id, run once in each clone:\n"
                               "#     git config merge.vast.driver \"vast merge %O %A %B\"\n"
                               "/cells/*/plants.csv text eol=lf merge=vast\n"
                               "/world.json text eol=lf merge=vast\n"
                               "/models/** -text\n"
                               "/terrain/** binary\n";
    path present = path_format("%s/.gitattributes", w->folder.root.text),
         staged = folder_staged(&w->folder, ".gitattributes");
    return access(present.text, F_OK) == 0 || file_write(staged.text, text, sizeof text - 1, error);
}
