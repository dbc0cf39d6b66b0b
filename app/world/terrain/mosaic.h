// A world's terrain files, placed on its map.
#ifndef APP_WORLD_TERRAIN_MOSAIC_H
#define APP_WORLD_TERRAIN_MOSAIC_H

#include "world/terrain/footprint.h"
#include "world/terrain/terrain_file.h"

// A window on the map's samples.
typedef struct map_grid {
    int columns, rows;
    float *heights;  // Row by row, from the north.
    double place[6]; // GDAL's geotransform.
} map_grid;

// With no heights. The column and row count samples of that level from the layout's corner.
map_grid map_grid_at(const world *w, const vast_layout *layout, int level, int64_t column, int64_t row, int columns,
                     int rows);
// A file has a part in the samples of a grid with this spacing up to this far from it.
double mosaic_margin_m(const footprint *file, double step_m);

// Some of the files, for one thread. Those that it last drew stay open for the next window.
typedef struct mosaic {
    const world *w;
    const footprint *footprints; // Of every file.
    const bool *chosen;          // Likewise.
    bool as_version_1;
    terrain_file *files; // Leave it NULL.
} mosaic;

// Writes NaN where no file has a height. Later files lie on top. The result depends on nothing but the grid and the
// files that it draws on.
bool mosaic_draw(mosaic *m, const map_grid *onto, vast_error *error);
void mosaic_close(mosaic *m);

#endif
