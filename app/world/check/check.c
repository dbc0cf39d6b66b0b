#include "world/check/check.h"
#include "base/land_reader.h"
#include "world/bake/bake.h"
#include "world/pack_check/pack_check.h"

#include <string.h>
#include <unistd.h>

static void check_pack_file(const char *file, const char *name, faults *found) {
    vast_pack *pack;
    vast_error error;
    if (vast_pack_open(NULL, file, &pack, &error) != VAST_OK) {
        faults_error(found, "%s: %s", name, error.message);
        return;
    }
    check_pack(pack, name, found);
    vast_pack_close(pack);
}

static vast_result accept_item(void *user, const vast_file *item) {
    (void)user, (void)item;
    return VAST_OK;
}

// Edits keep species that a land lacks, so any land will do.
static void check_save(const char *file, const char *name, faults *found) {
    vast_save *save = NULL;
    vast_land *land = NULL;
    vast_error error;
    if (vast_save_peek(NULL, file, &save, &error) != VAST_OK ||
        vast_land_create(&(vast_land_desc){.struct_size = sizeof(vast_land_desc)}, &land, &error) != VAST_OK ||
        vast_save_restore(save, land, &error) != VAST_OK || vast_save_each(save, accept_item, NULL, &error) != VAST_OK)
        faults_error(found, "%s: %s", name, error.message);
    vast_land_destroy(land);
    vast_save_close(save);
}

// Some faults lie between files, and show only when the world is baked and loaded. Nothing is taken from the cache, so
// that every fault is the folder's own.
static bool check_baked(const world *w, const char *name, faults *found, vast_error *error) {
    const char *temporary = getenv("TMPDIR");
    path scratch = path_format("%s/vast-check-XXXXXX", temporary && *temporary ? temporary : "/tmp"), pack;
    bool cached = access(w->folder.root.text, W_OK) == 0 && folder_cached(&w->folder, "world.vast", &pack, error);
    if (!cached && !mkdtemp(scratch.text))
        return fail_on_file(error, scratch.text);
    if (!cached)
        pack = path_format("%s/world.vast", scratch.text);
    if (bake(w, pack.text, &(bake_options){.full = true, .quiet = true}, &(bake_report){0}, error))
        check_pack_file(pack.text, name, found);
    else
        faults_add(found, error);
    if (!cached)
        folder_remove(scratch.text);
    return true;
}

static bool check_world(const char *target, faults *found, vast_error *error) {
    world w;
    bool ok = true;
    if (!world_open_to_check(&w, target, found, error)) {
        faults_add(found, error);
        // Without its world.json a cell means nothing, but conflicts can still be found.
        w.cell_m = 0;
    }
    if (*w.folder.root.text)
        ok = check_folder(&w, found, error);
    ok = ok && (found->errors.count || check_baked(&w, target, found, error));
    world_close(&w);
    return ok;
}

bool check_target(const char *target, faults *found, vast_error *error) {
    path file;
    if (is_folder(target))
        return check_world(target, found, error);
    TRY(file_find(target, &file, error));
    (file_is_save(file.text) ? check_save : check_pack_file)(file.text, target, found);
    return true;
}
