// Rewrites OBJ and MTL text before Assimp reads it. Assimp drops numbers such as ".5", cuts an object's name at a space
// and forgets it at the next group, and skips a map's -s and -o, along with the file's name if they are short.
#ifndef APP_WORLD_MODEL_FILE_OBJ_TEXT_H
#define APP_WORLD_MODEL_FILE_OBJ_TEXT_H

#include "world/model_file/formats.h"

typedef struct obj_group {
    const char *object, *name; // Either may be empty.
    size_t object_number;      // Which `o` line it follows, from 1.
} obj_group;

typedef struct obj_map {
    const char *file;
    asset_map how; // All but its image.
} obj_map;

// What is taken out of the text. Each leaves "#" and its index in its place, as the name of a group or of a file.
typedef struct obj_notes {
    ARRAY(obj_group) groups;
    ARRAY(obj_map) maps;
} obj_notes;

// Both keep the names in the asset.
void obj_rewrite(asset *a, FILE *in, FILE *out, obj_notes *notes);
void mtl_rewrite(asset *a, FILE *in, FILE *out, obj_notes *notes);
// The index that such a name stands for, or SIZE_MAX.
size_t obj_note_index(const char *name);

#endif
