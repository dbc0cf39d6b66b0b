#ifndef VASTI_SURFACE_H
#define VASTI_SURFACE_H

#include <vast/space/surface.h>

#define VASTI_LARGEST_RING_M 1e9

#endif
