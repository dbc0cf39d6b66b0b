// Where a terrain file is highest.
#ifndef APP_WORLD_TERRAIN_PEAK_H
#define APP_WORLD_TERRAIN_PEAK_H

#include "world/terrain/footprint.h"

// On the map. It reads the whole file.
bool terrain_file_peak(const world *w, size_t index, map_point *out, vast_error *error);

#endif
