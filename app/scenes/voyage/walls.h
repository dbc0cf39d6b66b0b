// Where a point is, among the cylinder's walls. Points are metres in the drum's frame.
#ifndef APP_SCENES_VOYAGE_WALLS_H
#define APP_SCENES_VOYAGE_WALLS_H

#include "base/vector.h"

typedef enum drum_part { DRUM_OUTSIDE, DRUM_TUBE, DRUM_INSIDE } drum_part;

drum_part drum_part_at(vast_dvec3 p);
bool drum_shows_land(vast_dvec3 p);
// How far it is outside a can that holds the hull and the boom.
double drum_beyond_m(vast_dvec3 p);
// Roughly how much room there is to fly in.
double drum_clearance_m(vast_dvec3 p);
bool drum_lets_pass(vast_dvec3 from, vast_dvec3 to);

#endif
