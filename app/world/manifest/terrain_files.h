// What world.json knows of each file in terrain/.
#ifndef APP_WORLD_MANIFEST_TERRAIN_FILES_H
#define APP_WORLD_MANIFEST_TERRAIN_FILES_H

#include "world/folder/folder.h"

// Files that must be resampled are all open at once.
enum { MOST_TERRAIN_FILES = 900, MOST_TERRAIN_SIDE = 65536 };

// How files are resampled. Version 1 does the whole map at once, and version 2 each block by itself. They differ by
// centimetres, which is enough to change what a rule grows.
enum { TERRAIN_VERSION = 2 };

typedef enum raster_crs {
    RASTER_NO_CRS,  // Its coordinates are taken for the map's.
    RASTER_MAP_CRS, // They are the map's.
    RASTER_OWN_CRS  // They are projected to the map's.
} raster_crs;

// Where a file lies. It is remembered so that an import need not open the file; the bake goes by the file itself.
typedef struct raster_extent {
    uint64_t bytes; // The file's size, to tell when it has been changed. Zero: nothing is remembered.
    uint64_t columns, rows;
    double place[6]; // GDAL's geotransform: from a sample's corner to its coordinates.
    raster_crs crs;
    double area[4]; // Of the middles of its samples, on the map: west, south, east and north.
} raster_extent;

typedef struct world_raster {
    char file[WORLD_NAME_SIZE]; // In terrain/.
    double min_m, max_m;
    uint64_t voids;
    bool fixes_grid; // The bake's samples line up with this file's. If no file has it, the first does.
    double inset_m;  // Where it lies, the bake's samples are no further apart than this. Zero: they are the world's.
    raster_extent extent;
} world_raster;

#endif
