// The cells that one change may make different.
#ifndef VASTI_LAND_REGION_H
#define VASTI_LAND_REGION_H

#include "land/batches.h"
#include "land/land.h"

// Those that a shape changes, those that a batch does, or else those in a box.
typedef struct vasti_region {
    vasti_land_shape *shape;
    vasti_batch *batch;
    bool has_left;  // The shape or the batch has left the land, and the region holds it.
    double spill_m; // Past the shape's reach, or the box.

    bool is_everywhere;
    vasti_site corner;
    double width_m, depth_m;
    double low_m, high_m; // It has the tiles whose ground may lie between these, which are NaN for none.
} vasti_region;

// For a shape that has just come into the land's set, or left it.
vasti_region vasti_region_of_shape(const vast_land *land, vasti_land_shape *shape, bool has_left);
// Where the rule may grow, and so give cover.
vasti_region vasti_region_of_rule(const vast_land *land, const vast_scatter_rule *rule);
// For the arguments of `vast_land_redo`.
vast_result vasti_region_of_source(const vast_land *land, uint32_t grid, const vast_pos *min, const vast_pos *max,
                                   vasti_region *out, vast_error *error);
// Widens a region of the source's heights to take in the land's shapes that read them.
void vasti_region_spill(const vast_land *land, vasti_region *region);

bool vasti_region_holds(const vast_land *land, const vasti_region *region, const vast_cell_key *key);
// Widens a box, in metres from a tile's corner, to take in all of the tile's ground that the region may change.
void vasti_region_widen(const vast_land *land, const vasti_region *region, const vast_cell_key *tile, vasti_rect *box);

#endif
