// Reads the two things in an FBX that Assimp does not pass on: textures' wrap modes, and blend shapes' weights.
// Assimp also drops objects' ids, and names need not be unique. So before it reads the file, the name of each such
// object is overwritten with "#" and the index of a note. No length changes, which keeps a binary file's offsets right.
#ifndef APP_WORLD_MODEL_FILE_FBX_NOTES_H
#define APP_WORLD_MODEL_FILE_FBX_NOTES_H

#include "world/model_file/formats.h"

typedef struct fbx_texture {
    const char *file;
    uint32_t wrap_u, wrap_v; // VAST_WRAP_*
} fbx_texture;

typedef struct fbx_notes {
    ARRAY(fbx_texture) textures;    // Those that do not repeat both ways.
    ARRAY(struct fbx_morph) morphs; // Blend shapes, and their channels.
} fbx_notes;

// Takes binary or ASCII, and keeps the textures' names in the asset. It passes over what is damaged, for Assimp to
// refuse.
void fbx_take_notes(asset *a, char *content, size_t size, fbx_notes *notes);
void fbx_notes_destroy(fbx_notes *notes);
// The weight of the shape that Assimp gives this name. `repeats` is how many just before it had the same name.
float fbx_shape_weight(const fbx_notes *notes, const char *name, size_t repeats);

#endif
