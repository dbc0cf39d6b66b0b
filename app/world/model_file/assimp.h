// An OBJ or an FBX while it is being read, through Assimp.
#ifndef APP_WORLD_MODEL_FILE_ASSIMP_H
#define APP_WORLD_MODEL_FILE_ASSIMP_H

#include "world/model_file/fbx_notes.h"
#include "world/model_file/obj_text.h"

#include <assimp/scene.h>

typedef struct assimp_reading {
    asset *a;
    bool fbx;
    obj_notes notes;
    fbx_notes fbx_notes;
    const struct aiScene *scene;
} assimp_reading;

// Sets the scene, for `aiReleaseImport` even if it fails. Assimp reads only what the asset's files allow.
bool assimp_import(assimp_reading *r, const char *file, vast_error *error);
// Adds one for each of the scene's, and their images.
void assimp_read_materials(assimp_reading *r);

#endif
