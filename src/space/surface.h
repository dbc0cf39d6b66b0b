#ifndef VASTI_SURFACE_H
#define VASTI_SURFACE_H

#include <vast/space/surface.h>

#define VASTI_LARGEST_RING_M 1e9

// An index of cells that repeat every `period`, from 0 up. A period of zero leaves it alone.
static inline int64_t vasti_index_wrap(int64_t index, uint64_t period) {
    if (!period)
        return index;
    int64_t rest = index % (int64_t)period;
    return rest < 0 ? rest + (int64_t)period : rest;
}

#endif
