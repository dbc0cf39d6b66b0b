// The built-in forest: endless mountains in autumn, with a valley of lakes that winds north for ever.
#ifndef APP_SCENES_FOREST_FOREST_H
#define APP_SCENES_FOREST_FOREST_H

#include "viewer/land/land_scene.h"

// It leaves `species` counted, but not filled.
bool forest_open(landscape *l, const scene_options *options, vast_error *error);

// Its dungeon, and the places to start that have names.
extern const land_extras forest_extras;

#endif
