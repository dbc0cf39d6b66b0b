#include "world/bake/output.h"

#include <errno.h>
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
    out->lock_file = path_format("%s.lock", out->file.text);
    out->lock = file_lock(out->lock_file.text, O_RDWR | O_CREAT | O_NOFOLLOW);
    return out->lock >= 0 || fail_on_file(error, out->lock_file.text);
}

static void remove_journal(const path *pack) {
    path journal = path_format("%s-journal", pack->text);
    unlink(journal.text);
}

bool output_restart(pack_output *out, vast_error *error) {
    remove_journal(&out->partial);
    return unlink(out->partial.text) == 0 || errno == ENOENT || fail_on_file(error, out->partial.text);
}

// A file system that can share blocks between files does so, and the copy then takes no time. On any other, the disk
// writes each piece while the next is copied, which shortens the sync that follows.
static bool copy_bytes(int from, int to) {
    enum { PIECE_BYTES = 2 << 20 };
    ssize_t copied;
    while ((copied = copy_file_range(from, NULL, to, NULL, PIECE_BYTES, 0)) > 0)
        sync_file_range(to, 0, 0, SYNC_FILE_RANGE_WRITE);
    return copied == 0;
}

bool output_copy(pack_output *out, vast_error *error) {
    TRY(output_restart(out, error));
    int from = open(out->file.text, O_RDONLY | O_CLOEXEC);
    if (from < 0)
        return fail_on_file(error, out->file.text);
    int to = open(out->partial.text, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    bool ok = (to >= 0 && copy_bytes(from, to)) || fail_on_file(error, out->partial.text);
    close(from);
    return (to < 0 || close(to) == 0 || fail_on_file(error, out->partial.text)) && ok;
}

bool output_replace(pack_output *out, vast_error *error) {
    // Opening the old pack has used any journal that was of use.
    remove_journal(&out->file);
    return rename(out->partial.text, out->file.text) == 0 ? file_sync(out->folder.text, error)
                                                          : fail_on_file(error, out->file.text);
}

void output_close(pack_output *out) {
    if (out->lock < 0)
        return;
    output_restart(out, &(vast_error){0});
    unlink(out->lock_file.text);
    close(out->lock);
}
