#include "scenes/list.h"
#include "viewer/land/land_scene.h"

#include <string.h>

#define ENTRY(name) extern const scene_kind name##_scene;
#include "scenes.inc"
#undef ENTRY

const scene_kind *const scene_kinds[] = {
#define ENTRY(name) &name##_scene,
#include "scenes.inc"
    NULL};

const scene_kind *scene_named(const char *name) {
    const scene_kind *const *kind = scene_kinds;
    while (*kind && strcmp((*kind)->name, name) != 0)
        kind++;
    return *kind;
}

const scene_kind *scene_for_pack(vast_pack *pack) {
    for (const scene_kind *const *kind = scene_kinds; *kind; kind++)
        if ((*kind)->shows && (*kind)->shows(pack))
            return *kind;
    return &world_scene;
}
