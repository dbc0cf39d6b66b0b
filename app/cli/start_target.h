// Starts the viewer on what a user names: a built-in scene, a world's folder or a pack.
#ifndef APP_START_TARGET_H
#define APP_START_TARGET_H

#include "viewer/run.h"

// A built-in scene's name comes before a folder's; write ./forest for that. Call `run_stop` whatever this returns.
bool start_target(run *r, const scene_options *options, vast_error *error);

#endif
