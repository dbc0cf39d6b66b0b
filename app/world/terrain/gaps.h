// Counts the ground that must be made up between a world's terrain files.
#ifndef APP_WORLD_TERRAIN_GAPS_H
#define APP_WORLD_TERRAIN_GAPS_H

#include "world/terrain/footprint.h"

// `heights` is what `mosaic_draw` wrote, and `footprints` has one for each file. It counts the samples that no file
// covers. Left out are the files' own voids, and the slivers that projecting leaves between their outer edge and the
// map's square one.
bool gaps_count(const world *w, const footprint *footprints, const vast_layout *layout, const float *heights,
                uint64_t *count, vast_error *error);

#endif
