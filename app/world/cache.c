// A folder's bake is kept in its .cache, named for the state of the files that it was made from.
#include "world/bake.h"

#include <string.h>
#include <unistd.h>

// Raise this when the same folder would bake to something else.
enum { BAKE_REVISION = 2 };

static bool stamp_file(void *user, const char *name, const struct stat *status, vast_error *error) {
    (void)error;
    uint64_t *stamp = user;
    if (strcmp(name, "world.json") != 0 && !strchr(name, '/'))
        return true;
    // The time of the last change of status, unlike that of the content, cannot be set back.
    const int64_t state[] = {status->st_size, status->st_ctim.tv_sec, status->st_ctim.tv_nsec, (int64_t)status->st_ino};
    *stamp = vast_hash(vast_hash(*stamp, name, strlen(name)), state, sizeof state);
    return true;
}

static bool renew(const world *w, const char *target, path *pack, vast_error *error) {
    uint64_t stamp = BAKE_REVISION;
    TRY(folder_walk(w->folder.root.text, stamp_file, &stamp, error));
    key_text name = key_format(stamp);
    path cache = path_format("%s/.cache", w->folder.root.text), ignore = path_format("%s/.gitignore", cache.text);
    *pack = path_format("%s/%s.vast", cache.text, name.text);
    if (access(pack->text, F_OK) == 0)
        return true;
    notice("baking %s", target);
    folder_remove(cache.text);
    return file_write(ignore.text, "*\n", 2, error) && bake(w, pack->text, error);
}

bool bake_if_needed(const char *target, path *pack, vast_error *error) {
    struct stat status;
    if (stat(target, &status))
        return fail_on_file(error, target);
    if (!S_ISDIR(status.st_mode))
        return file_find(target, pack, error);
    world w;
    bool ok = world_open(&w, target, false, error) && renew(&w, target, pack, error);
    world_close(&w);
    return ok;
}

bool open_target(const char *target, path *file, vast_pack **pack, vast_error *error) {
    TRY(bake_if_needed(target, file, error));
    return vast_pack_open(&counted_host, file->text, pack, error) == VAST_OK || blame(error, "%s", file->text);
}
