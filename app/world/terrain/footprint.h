// Where a terrain file lies on the map.
#ifndef APP_WORLD_TERRAIN_FOOTPRINT_H
#define APP_WORLD_TERRAIN_FOOTPRINT_H

#include "world/manifest/world.h"

enum { FOOTPRINT_POINTS = 128 };

typedef struct map_point {
    double x, y;
} map_point;

typedef struct footprint {
    raster_extent extent;
    map_point edge[FOOTPRINT_POINTS]; // Round the outsides of its samples.
    double reach[4];                  // The box round that: west, south, east and north.
    double step_m[2];                 // From one column to the next on the map, and from one row to the next.
} footprint;

// Opens the file.
bool footprint_measure(const world *w, size_t index, footprint *out, vast_error *error);
// Opens it only if world.json does not remember where it lies, or it has changed since.
bool footprint_extent(const world *w, size_t index, raster_extent *out, vast_error *error);
// Gives each file that lacks one its extent, for the next commit to write.
bool footprints_remember(world *w, vast_error *error);

// Roughly how far apart a file's samples are on the map.
double extent_step_m(const raster_extent *extent);
// Whether a file's samples fall on those of the grid with this geotransform, and then which is its first.
bool extent_lies_on(const raster_extent *extent, const double place[6], int *column, int *row);

// Boxes are west, south, east and north.
#define EMPTY_BOX                                                                                                      \
    { INFINITY, INFINITY, -INFINITY, -INFINITY }
void map_box_add(double box[4], double x, double y);
// Also if they only touch.
bool boxes_meet(const double one[4], const double other[4]);
// One of `count` points that go round a box, with a quarter of them on each side.
map_point box_outline(const double box[4], int index, int count);

#endif
