// Counts the ground that must be made up between a world's terrain files.
#ifndef APP_WORLD_TERRAIN_GAPS_H
#define APP_WORLD_TERRAIN_GAPS_H

#include "world/terrain/footprint.h"

enum { REGION_POINTS = 1024 };

// The outline, on the map, of the ground that the files set out to cover.
typedef struct gap_region {
    map_point points[REGION_POINTS];
    size_t count;
} gap_region;

// `footprints` has one for each file.
bool gaps_find_region(const world *w, const footprint *footprints, gap_region *out, vast_error *error);
// `heights` is what `mosaic_draw` wrote for the whole layout. It counts the samples of the region that no file covers.
// Left out are the files' own voids, and the slivers that projecting leaves between their outer edge and the map's
// square one.
uint64_t gaps_count(const world *w, const footprint *footprints, const gap_region *region, const vast_layout *layout,
                    const float *heights);

#endif
