// No grass grows through a prop's floor.
#ifndef VASTI_PROP_GRASS_H
#define VASTI_PROP_GRASS_H

#include "land/land.h"

// Sets the y of each blade that a loaded prop stands on to NaN. The tile is placed, and its blades are bent.
void vasti_props_clear_grass(const vast_land *land, const vast_grass_tile *tile, vast_blade *blades, size_t count);

// Tells of each flat square in which props came or went since `seen`, and moves that on. False if too much has
// changed to tell.
typedef void vasti_square_visitor(void *user, const vast_pos *corner, double width_m);
bool vasti_props_changes(const vast_land *land, uint64_t *seen, vasti_square_visitor *visit, void *user);

#endif
