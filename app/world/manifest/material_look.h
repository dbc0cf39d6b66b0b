// What a ground material looks like: its texture, in images/, and its colour.
#ifndef APP_WORLD_MANIFEST_MATERIAL_LOOK_H
#define APP_WORLD_MANIFEST_MATERIAL_LOOK_H

#include "world/manifest/world.h"

#include <vast/store.h>

// Stages a copy of a JPEG or a PNG, and makes it the material's texture.
bool texture_add(const world *w, const char *file, world_material *material, vast_error *error);
// Give the texture's pixels back with `free`.
bool material_look_read(const world *w, const world_material *material, vast_material_look *look, vast_error *error);

#endif
