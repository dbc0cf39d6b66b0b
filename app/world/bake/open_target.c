#include "world/bake/open_target.h"
#include "world/bake/bake.h"

#include <unistd.h>

static bool bake_cache(const world *w, path *pack, vast_error *error) {
    if (access(w->folder.root.text, W_OK))
        return fail(error,
                    "%s cannot be written to, so it can keep no cache; make a pack with `vast bake`, and use that",
                    w->folder.root.text);
    return folder_cached(&w->folder, "world.vast", pack, error) &&
           bake(w, pack->text, &(bake_options){.cache = true}, &(bake_report){0}, error);
}

static bool bake_if_needed(const char *target, path *pack, vast_error *error) {
    if (!is_folder(target))
        return file_find(target, pack, error);
    world w;
    bool ok = world_open(&w, target, false, error) && bake_cache(&w, pack, error);
    world_close(&w);
    return ok;
}

bool open_target(const char *target, path *file, vast_pack **pack, vast_error *error) {
    TRY(bake_if_needed(target, file, error));
    return vast_pack_open(&counted_host, file->text, pack, error) == VAST_OK || blame(error, "%s", file->text);
}
