// Starts the viewer on what a user names: a built-in scene, a world's folder or a pack.
#ifndef APP_CLI_START_TARGET_H
#define APP_CLI_START_TARGET_H

#include "viewer/viewer.h"

// Bakes a folder before it opens it.
extern const world_reader folders_and_packs;

// A built-in scene's name comes before a folder's; write ./forest for that. Call `viewer_stop` whatever this returns.
bool start_target(viewer *v, const scene_options *options, vast_error *error);

#endif
