// A world's .gitattributes. It names the merge driver, and keeps git on Windows from changing line endings, which would
// change the pack.
#ifndef APP_WORLD_FOLDER_ATTRIBUTES_H
#define APP_WORLD_FOLDER_ATTRIBUTES_H

#include "world/folder/folder.h"

#define ATTRIBUTES_OF_OWN_FILES "/cells/** -text"

// Stages the file. One that is there gets the lines for patterns that it lacks, above its own, which so overrule them.
bool attributes_stage(const world_folder *folder, vast_error *error);
// Whether it has a line for the user's own files.
bool attributes_cover_own_files(const world_folder *folder);

#endif
