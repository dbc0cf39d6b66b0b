#include "cli/start_target.h"
#include "base/name_search.h"
#include "scenes/list.h"
#include "world/bake/open_target.h"
#include "world/geo/coords.h"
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

static bool to_land(const vast_pack_info *info, const char *named, double *x, double *y, vast_error *error) {
    coords places = coords_of_pack(COORDS_TERRAIN, info);
    bool ok = (!named || coords_kind_parse(named, &places.kind, error) || blame(error, "--coords")) &&
              coords_to_land(&places, x, y, error);
    coords_close(&places);
    return ok;
}

const world_reader folders_and_packs = {.open = open_folder_or_pack, .read_stars = read_stars, .to_land = to_land};

static bool refuse_target(const char *target, vast_error *error) {
    name_search search = {.given = target};
    for (const scene_kind *const *kind = scene_kinds; *kind; kind++)
        name_search_offer(&search, (*kind)->name);
    name_hint hint = name_search_hint(&search);
    return fail(error, "%s is no scene, and there is no such world or pack%s", target,
                search.nearest ? hint.text : "; `vast help` lists the scenes");
}

static bool choose_for_world(const char *target, const scene_kind **kind, vast_error *error) {
    if (access(target, F_OK))
        return refuse_target(target, error);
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
