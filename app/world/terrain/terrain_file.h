// A file in a world's terrain/: heights in metres, as float GeoTIFF.
#ifndef APP_WORLD_TERRAIN_TERRAIN_FILE_H
#define APP_WORLD_TERRAIN_TERRAIN_FILE_H

#include "world/geo/geo.h"
#include "world/manifest/world.h"

typedef struct terrain_file {
    GDALDatasetH dataset;
    char *crs;
    double place[6]; // GDAL's geotransform: from a sample's corner to the CRS.
    int width, height;
} terrain_file;

// The staged file, if there is one.
path terrain_file_path(const world *w, size_t index);
// Call `terrain_file_close` whatever this returns.
bool terrain_file_open(const world *w, size_t index, terrain_file *out, vast_error *error);
void terrain_file_close(terrain_file *file);

// Stages terrain/`name` with the size, place and CRS of `file`, and sets its `dataset`, to fill and then close.
bool terrain_file_create(const world *w, const char *name, terrain_file *file, vast_error *error);

// The index of the file that the bake's samples line up with.
size_t terrain_grid_file(const world *w);

#endif
