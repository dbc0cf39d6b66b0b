// The village's props. Each stands on its origin, with its front towards +Z.
#ifndef APP_SCENES_FOREST_CABINS_H
#define APP_SCENES_FOREST_CABINS_H

#include "viewer/land/landscape.h"

// The forest's species after its trees. A cabin's doorway is in the middle of its front.
enum { RED_CABIN = TREE_COUNT, TURF_CABIN, LODGE, WELL, JETTY, SPECIES_COUNT };

#define CABIN_FLOOR_M 0.2f

// As a landscape's `make_model`.
const char *cabins_make_model(size_t species, model *empty);

#endif
