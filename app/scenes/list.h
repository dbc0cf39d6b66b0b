// The built-in scenes. scenes/*/NAME_scene.c defines NAME_scene, and the build lists it.
#ifndef APP_SCENES_LIST_H
#define APP_SCENES_LIST_H

#include "viewer/scene.h"

// It ends in NULL.
extern const scene_kind *const scene_kinds[];
// NULL if there is none.
const scene_kind *scene_named(const char *name);
// The scene that shows what is in a pack.
const scene_kind *scene_for_pack(vast_pack *pack);

#endif
