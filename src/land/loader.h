// What making a cell and making its edits again share.
#ifndef VASTI_LOADER_H
#define VASTI_LOADER_H

#include "land/land.h"

struct vast_loader {
    const vast_land *land;
    vast_land_source source;
    struct vasti_cached_tile **cache; // A square that wraps, wider than a cell, so its tiles never evict each other.
    size_t cache_side;
    VASTI_ARRAY(vast_placement) plants; // Of the cell that is being made.
    vast_cell_key home;                 // The tile of level 0 that ground is being measured from,
    vast_dvec3 offset;                  // and the point in it.
};

// The finest ground at a point, in metres from the corner of the cell that is being made.
vast_result vasti_loader_ground(vast_loader *loader, double x_m, double z_m, vast_ground *out, vast_error *error);
// Makes the cell's edits again on the loader's plants, which are bent, and leaves in the cell what came of each.
vast_result vasti_loader_replay(vast_loader *loader, vasti_cell *cell, vast_error *error);

#endif
