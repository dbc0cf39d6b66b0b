#include "world/check.h"
#include "world/bake.h"

#include <string.h>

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

// Some faults lie between files, and show only when the world is baked and loaded.
static bool check_world(const char *target, faults *found, vast_error *error) {
    world w;
    path pack;
    bool ok = true;
    if (!world_open_to_check(&w, target, found, error)) {
        faults_add(found, error);
        // Without its world.json a cell means nothing, but conflicts can still be found.
        w.cell_m = 0;
    }
    if (*w.folder.root.text)
        ok = check_folder(&w, found, error);
    if (ok && !found->errors.count && bake_cache(&w, &pack, error))
        check_pack_file(pack.text, target, found);
    else if (ok && !found->errors.count)
        faults_add(found, error);
    world_close(&w);
    return ok;
}

bool check_target(const char *target, faults *found, vast_error *error) {
    struct stat status;
    path file;
    if (stat(target, &status))
        return fail_on_file(error, target);
    if (S_ISDIR(status.st_mode))
        return check_world(target, found, error);
    TRY(file_find(target, &file, error));
    check_pack_file(file.text, target, found);
    return true;
}
