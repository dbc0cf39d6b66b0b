#include "world/bake/output.h"

#include <fcntl.h>
#include <unistd.h>

// The absolute name, with no links, of a file that may not exist yet.
static bool resolve(const char *file, path *out, vast_error *error) {
    struct stat status;
    if (realpath(file, out->text))
        return (stat(out->text, &status) == 0 && S_ISREG(status.st_mode)) || fail(error, "%s is not a file", file);
    path folder = path_folder(file), real;
    if (!*path_name(file))
        return fail(error, "\"%s\" is not the name of a file", file);
    if (!realpath(folder.text, real.text))
        return fail_on_file(error, folder.text);
    *out = path_format("%s/%s", real.text, path_name(file));
    return true;
}

bool output_open(pack_output *out, const char *file, const world_folder *world, vast_error *error) {
    *out = (pack_output){.lock = -1};
    TRY(resolve(file, &out->file, error) && folder_check_output(world->root.text, out->file.text, error));
    out->folder = path_folder(out->file.text);
    out->partial = path_format("%s.partial", out->file.text);
    out->lock = file_lock(out->partial.text, O_RDWR | O_CREAT | O_NOFOLLOW);
    return out->lock >= 0 || fail_on_file(error, out->partial.text);
}

bool output_restart(pack_output *out, vast_error *error) {
    struct stat status;
    if (fstat(out->lock, &status) || status.st_nlink > 1)
        return fail(error, "%s is a link to another file; remove it", out->partial.text);
    return ftruncate(out->lock, 0) == 0 || fail_on_file(error, out->partial.text);
}

bool output_replace(pack_output *out, vast_error *error) {
    // Opening the old pack has used any journal that was of use. SQLite would play another into the new pack.
    path journal = path_format("%s-journal", out->file.text);
    unlink(journal.text);
    out->replaced = rename(out->partial.text, out->file.text) == 0;
    return out->replaced ? file_sync(out->folder.text, error) : fail_on_file(error, out->file.text);
}

void output_close(pack_output *out) {
    if (out->lock < 0)
        return;
    if (!out->replaced)
        unlink(out->partial.text);
    close(out->lock);
}
