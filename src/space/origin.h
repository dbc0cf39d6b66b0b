#ifndef VASTI_ORIGIN_H
#define VASTI_ORIGIN_H

#include <vast/space.h>

// Checks the caller's origin and normalises its rotation. NULL is the frame's zero, at one unit a metre.
vast_result vasti_origin_read(vast_origin *ours, const vast_origin *theirs, vast_error *error);

#endif
