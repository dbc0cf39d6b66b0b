#ifndef VASTI_ORIGIN_H
#define VASTI_ORIGIN_H

#include <vast/space.h>

// Checks the caller's origin and normalises its rotation. NULL is the frame's zero, at one unit a metre.
vast_result vasti_origin_read(vast_origin *ours, const vast_origin *theirs, vast_error *error);

static inline const vast_origin *vasti_origin_or_zero(const vast_origin *origin) {
    static const vast_origin zero = {.rotation.w = 1, .units_per_m = 1};
    return origin ? origin : &zero;
}

#endif
