// A world's terrain files, placed on its map.
#ifndef APP_MOSAIC_H
#define APP_MOSAIC_H

#include "world/geo/geo.h"
#include "world/world.h"

typedef struct terrain_file {
    GDALDatasetH dataset;
    char *crs;
    double place[6]; // GDAL's geotransform: from a sample's corner to the CRS.
    int width, height;
} terrain_file;

// Takes the staged file, if there is one. Call `terrain_file_close` whatever this returns.
bool terrain_file_open(const world *w, size_t index, terrain_file *out, vast_error *error);
void terrain_file_close(terrain_file *file);

// Writes the layout's samples, row by row from the north, with NaN where no file has a height. Later files lie on top.
bool mosaic_draw(const world *w, const vast_layout *layout, float *heights, vast_error *error);

#endif
