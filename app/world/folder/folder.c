// Renaming `.staged` to `.committed` is the one step that makes a change. Whoever opens the world next moves the files
// into place if this command did not get that far. An empty file in their `.removed` stands for one that is to go.
#include "world/folder/folder.h"
#include "base/lfs.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

// Past this many files it is quicker to sync the whole file system once.
enum { MOST_SINGLE_SYNCS = 32 };

typedef struct change {
    const world_folder *folder;
    size_t count;
} change;

static path within(const world_folder *folder, const char *name) {
    return path_format("%s/%s", folder->root.text, name);
}

// Syncs each folder above a file, up to the world's own.
static bool sync_folders(const change *c, path name, vast_error *error) {
    while (c->count <= MOST_SINGLE_SYNCS && strlen(name.text) > strlen(c->folder->root.text)) {
        name = path_folder(name.text);
        TRY(file_sync(name.text, error));
    }
    return true;
}

static bool sync_rest(const change *c, vast_error *error) {
    return c->count <= MOST_SINGLE_SYNCS || syncfs(c->folder->lock) == 0 || fail_on_file(error, c->folder->root.text);
}

static bool move_into_place(void *user, const char *name, const struct stat *status, vast_error *error) {
    (void)status;
    change *c = user;
    path from = path_format("%s/.committed/%s", c->folder->root.text, name), to = within(c->folder, name),
         above = path_folder(to.text);
    // Any other folder has not been checked for links.
    if (!listing_covers(name))
        return fail(error, "%s was not left by vast; remove .committed", from.text);
    TRY(folder_create(above.text, error));
    if (rename(from.text, to.text))
        return fail_on_file(error, to.text);
    c->count++;
    return sync_folders(c, to, error);
}

// The mark goes last, and before any file is moved, so a command that was cut short removes nothing that is new.
static bool remove_marked(void *user, const char *name, const struct stat *status, vast_error *error) {
    (void)status;
    change *c = user;
    path mark = path_format("%s/.committed/.removed/%s", c->folder->root.text, name), gone = within(c->folder, name),
         above = path_folder(gone.text);
    if (!strchr(name, '/') || !listing_covers(name))
        return fail(error, "%s was not left by vast; remove .committed", mark.text);
    if (unlink(gone.text) && errno != ENOENT)
        return fail_on_file(error, gone.text);
    while (strlen(above.text) > strlen(c->folder->root.text) && (rmdir(above.text) == 0 || errno == ENOENT))
        gone = above, above = path_folder(gone.text);
    c->count++;
    return sync_folders(c, gone, error) && (unlink(mark.text) == 0 || fail_on_file(error, mark.text));
}

static bool complete(world_folder *folder, vast_error *error) {
    path committed = within(folder, ".committed"), removed = within(folder, ".committed/.removed");
    change c = {folder, 0};
    struct stat status;
    // A link there would lead to files that are not the world's.
    bool removes = lstat(removed.text, &status) == 0 && S_ISDIR(status.st_mode);
    if ((removes && !folder_walk(removed.text, remove_marked, &c, error)) ||
        !folder_walk(committed.text, move_into_place, &c, error) || !sync_rest(&c, error))
        return blame(error, "a change is saved, but the next command must finish putting it in place");
    folder_remove(committed.text);
    return true;
}

static void drop_staged(const world_folder *folder) {
    path staged = within(folder, ".staged");
    folder_remove(staged.text);
}

static bool take_lock(world_folder *folder, const char *name, bool create, vast_error *error) {
    // Another vast that made the folder removes it again if it fails.
    do {
        folder->created = create && access(name, F_OK) != 0;
        if (folder->created)
            TRY(folder_create(name, error));
        folder->lock = file_lock(name, O_RDONLY | O_DIRECTORY);
    } while (folder->lock < 0 && errno == ENOENT && create && *name && lstat(name, &(struct stat){0}) != 0);
    return (folder->lock >= 0 && realpath(name, folder->root.text)) || fail_on_file(error, name);
}

bool folder_open(world_folder *folder, const char *name, bool create, faults *found, vast_error *error) {
    *folder = (world_folder){.lock = -1};
    TRY(take_lock(folder, name, create, error));
    drop_staged(folder);
    path committed = within(folder, ".committed");
    if (lstat(committed.text, &(struct stat){0}) == 0)
        TRY(listing_make(&folder->listing, name, NULL, error) && complete(folder, error));
    return listing_make(&folder->listing, name, found, error) &&
           (!listing_find(&folder->listing, "world.json").count ||
            lfs_refuse_pointer(path_format("%s/world.json", name).text, error));
}

void folder_close(world_folder *folder) {
    listing_release(&folder->listing);
    if (folder->lock < 0)
        return;
    if (*folder->root.text)
        drop_staged(folder);
    if (folder->created)
        rmdir(folder->root.text);
    close(folder->lock);
}

path folder_staged(const world_folder *folder, const char *name) {
    return path_format("%s/.staged/%s", folder->root.text, name);
}

static path removal_mark(const world_folder *folder, const char *name) {
    return path_format("%s/.staged/.removed/%s", folder->root.text, name);
}

bool folder_stage_removal(const world_folder *folder, const char *name, vast_error *error) {
    return file_write(removal_mark(folder, name).text, "", 0, error);
}

bool folder_removes(const world_folder *folder, const char *name) {
    return access(removal_mark(folder, name).text, F_OK) == 0 && access(folder_staged(folder, name).text, F_OK) != 0;
}

static bool settle_removal(void *user, const char *name, const struct stat *status, vast_error *error) {
    (void)status;
    change *c = user;
    path mark = removal_mark(c->folder, name);
    if (!folder_removes(c->folder, name) || !listing_has(&c->folder->listing, name))
        return unlink(mark.text) == 0 || fail_on_file(error, mark.text);
    return ++c->count > MOST_SINGLE_SYNCS || sync_folders(c, mark, error);
}

static bool settle_staged(void *user, const char *name, const struct stat *status, vast_error *error) {
    change *c = user;
    path staged = folder_staged(c->folder, name), old = within(c->folder, name);
    struct stat was;
    bool replaces = lstat(old.text, &was) == 0;
    // After the commit it would be too late to say so.
    if (replaces ? S_ISDIR(was.st_mode) : errno == ENOTDIR)
        return fail(error, "%s cannot be written, since a file and a folder would have one name", old.text);
    if (replaces && S_ISREG(was.st_mode) && was.st_size == status->st_size && files_match(staged.text, old.text))
        return unlink(staged.text) == 0 || fail_on_file(error, staged.text);
    return ++c->count > MOST_SINGLE_SYNCS || (file_sync(staged.text, error) && sync_folders(c, staged, error));
}

bool folder_commit(world_folder *folder, vast_error *error) {
    path staged = within(folder, ".staged"), committed = within(folder, ".committed");
    change c = {folder, 0};
    TRY(folder_walk(within(folder, ".staged/.removed").text, settle_removal, &c, error) &&
        folder_walk(staged.text, settle_staged, &c, error) && sync_rest(&c, error));
    if (!c.count)
        return true;
    if (rename(staged.text, committed.text))
        return fail_on_file(error, committed.text);
    folder->created = false;
    return file_sync(folder->root.text, error) && complete(folder, error) &&
           listing_make(&folder->listing, folder->root.text, NULL, error);
}

bool folder_cached(const world_folder *folder, const char *name, path *out, vast_error *error) {
    path ignore = within(folder, ".cache/.gitignore");
    struct stat status;
    *out = path_format("%s/.cache/%s", folder->root.text, name);
    return (stat(ignore.text, &status) == 0 && status.st_size) || file_write(ignore.text, "*\n", 2, error);
}

bool folder_check_output(const char *root, const char *file, vast_error *error) {
    path above = path_folder(file), real_root, real_above;
    if (!realpath(root, real_root.text) || !realpath(above.text, real_above.text))
        return true;
    path whole = path_format("%s/%s", real_above.text, path_name(file));
    size_t length = strlen(real_root.text);
    if (strncmp(whole.text, real_root.text, length) != 0 || whole.text[length] != '/')
        return true;
    const char *name = whole.text + length + 1;
    bool source = strchr(name, '/') ? listing_covers(name) : strcmp(name, "world.json") == 0;
    return !source || fail(error, "%s is among the world's own files; write it elsewhere", file);
}
