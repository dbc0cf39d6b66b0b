// What world.json knows of each file in terrain/.
#ifndef APP_TERRAIN_FILES_H
#define APP_TERRAIN_FILES_H

#include "world/folder/folder.h"

// Files that must be resampled are all open at once.
enum { MOST_TERRAIN_FILES = 900, MOST_TERRAIN_SIDE = 65536 };

typedef struct world_raster {
    char file[WORLD_NAME_SIZE]; // In terrain/.
    double min_m, max_m;
    uint64_t voids;
} world_raster;

#endif
