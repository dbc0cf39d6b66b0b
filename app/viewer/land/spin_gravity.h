// The gravity of a ring that spins to give 1 g at height zero, for a walker who moves in its flat metres.
#ifndef APP_VIEWER_LAND_SPIN_GRAVITY_H
#define APP_VIEWER_LAND_SPIN_GRAVITY_H

#include "base/error.h"

#include <vast/land.h>
#include <vast/motion.h>

// In radians a second. Zero for a flat land.
double spin_gravity_rate(const vast_surface *surface);
// Makes `*gravity` right round `feet`, creating it the first time. On a flat land it stays NULL, which is 1 g.
bool spin_gravity_follow(vast_gravity **gravity, const vast_surface *surface, const vast_pos *feet, vast_error *error);

#endif
