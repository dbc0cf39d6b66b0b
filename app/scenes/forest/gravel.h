// The ground materials that the village paints, with textures of scattered stones.
#ifndef APP_SCENES_FOREST_GRAVEL_H
#define APP_SCENES_FOREST_GRAVEL_H

#include <vast/land/ground.h>
#include <vast/store/model.h>

enum { SHINGLE, EARTH, GRAVEL, GRAVEL_KINDS };

extern const vast_ground_material gravel_materials[GRAVEL_KINDS];
// Give its pixels back with `free`.
vast_material_look gravel_look(size_t material);

#endif
