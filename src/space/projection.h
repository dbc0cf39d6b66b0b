// Points of view space that a view-projection matrix names.
#ifndef VASTI_PROJECTION_H
#define VASTI_PROJECTION_H

#include "space/vector.h"

// Where its lines of sight meet. False if they are parallel.
bool vasti_projection_eye(const float *view_projection, vast_dvec3 *eye);
// The point that lands at x/w, y/w and z/w. False if that is endlessly far.
bool vasti_projection_point(const float *view_projection, vast_dvec3 clip, vast_dvec3 *point);

#endif
