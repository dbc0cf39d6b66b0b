// Renaming `.staged` to `.committed` is the one step that makes a change. Whoever opens the world next moves the files
// into place if this command did not get that far.
#include "world/folder.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

static bool move_into_place(void *user, const char *name, const struct stat *status, vast_error *error) {
    (void)status;
    const char *root = user;
    path from = path_format("%s/.committed/%s", root, name), to = path_format("%s/%s", root, name),
         above = path_folder(to.text);
    TRY(folder_create(above.text, error));
    return rename(from.text, to.text) == 0 || fail_on_file(error, to.text);
}

static bool complete(world_folder *folder, vast_error *error) {
    path committed = path_format("%s/.committed", folder->root.text);
    struct stat status;
    if (lstat(committed.text, &status) || !S_ISDIR(status.st_mode))
        return true;
    TRY(folder_walk(committed.text, move_into_place, folder->root.text, error));
    folder_remove(committed.text);
    return true;
}

static void drop_staged(const world_folder *folder) {
    path staged = path_format("%s/.staged", folder->root.text);
    folder_remove(staged.text);
}

bool folder_open(world_folder *folder, const char *name, bool create, vast_error *error) {
    *folder = (world_folder){.lock = -1, .created = create && access(name, F_OK) != 0};
    if (folder->created)
        TRY(folder_create(name, error));
    if (!realpath(name, folder->root.text))
        return fail_on_file(error, name);
    folder->lock = open(name, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder->lock < 0 || flock(folder->lock, LOCK_EX))
        return fail_on_file(error, name);
    drop_staged(folder);
    return complete(folder, error);
}

void folder_close(world_folder *folder) {
    if (folder->lock < 0)
        return;
    drop_staged(folder);
    if (folder->created)
        rmdir(folder->root.text);
    close(folder->lock);
}

path folder_staged(const world_folder *folder, const char *name) {
    return path_format("%s/.staged/%s", folder->root.text, name);
}

static bool flush_staged(void *user, const char *name, const struct stat *status, vast_error *error) {
    (void)status;
    path staged = folder_staged(user, name);
    int file = open(staged.text, O_RDONLY | O_CLOEXEC);
    bool ok = (file >= 0 && fsync(file) == 0) || fail_on_file(error, staged.text);
    if (file >= 0)
        close(file);
    return ok;
}

bool folder_commit(world_folder *folder, vast_error *error) {
    path staged = path_format("%s/.staged", folder->root.text),
         committed = path_format("%s/.committed", folder->root.text);
    TRY(folder_walk(staged.text, flush_staged, folder, error));
    if (rename(staged.text, committed.text))
        return errno == ENOENT || fail_on_file(error, committed.text);
    folder->created = false;
    return complete(folder, error);
}
