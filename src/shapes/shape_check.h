#ifndef VASTI_SHAPE_CHECK_H
#define VASTI_SHAPE_CHECK_H

#include <vast/shapes.h>

// Checks all of element `index` of the caller's shapes but whether a polygon crosses itself, and fills in its defaults.
// Its points stay the caller's.
vast_result vasti_land_shape_desc_read(vast_land_shape *ours, const vast_land_shape *theirs, size_t index,
                                       vast_error *error);

#endif
