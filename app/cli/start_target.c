#include "cli/start_target.h"
#include "scenes/list.h"
#include "world/bake/open_target.h"
#include "world/stars/star_table.h"

#include <unistd.h>

static bool read_stars(const vast_file *table, star_rows *out, vast_error *error) {
    size_t skipped;
    return star_table_read(STAR_PATH, table->bytes, table->size, &(star_options){0}, out, &skipped, error);
}

static bool open_folder_or_pack(void *user, const char *name, vast_pack **pack, vast_error *error) {
    (void)user;
    return open_target(name, &(path){0}, pack, error);
}

const world_reader folders_and_packs = {.open = open_folder_or_pack, .read_stars = read_stars};

static bool choose_for_world(const char *target, const scene_kind **kind, vast_error *error) {
    if (access(target, F_OK))
        return fail(error, "%s is no scene, and there is no such world or pack; `vast help` lists the scenes", target);
    path file;
    vast_pack *pack;
    TRY(open_target(target, &file, &pack, error));
    *kind = scene_for_pack(pack);
    vast_pack_close(pack);
    return true;
}

bool start_target(viewer *v, const scene_options *options, vast_error *error) {
    const scene_kind *kind = scene_named(options->target);
    scene_options whole = *options;
    whole.target_is_world = !kind;
    whole.worlds = folders_and_packs;
    *v = (viewer){0};
    return (kind || choose_for_world(options->target, &kind, error)) && viewer_start(v, kind, &whole, error);
}
