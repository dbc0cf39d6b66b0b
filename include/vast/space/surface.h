/// The surface that a land lies on: a plane, or the inside of a ring.
///
/// Cells, heights and plants are kept flat, with +Y up. On a ring, flat X is the way round along the floor and Y the
/// height above it. The ring's axis is Z, and flat zero lies on the floor at −Y from it.
#ifndef VAST_SPACE_SURFACE_H
#define VAST_SPACE_SURFACE_H

#include <vast/space/fixed.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct vast_surface {
    uint64_t struct_size;
    vast_pos origin;      ///< Flat zero, or for a ring the point of its axis above that.
    double ring_radius_m; ///< To the floor, up to 1e9. Default: a plane.
} vast_surface;

/// Where a flat point lies in the frame. `rotation`, which may be NULL, takes the flat axes to the frame's there.
/// Threads: any.
VAST_API vast_result vast_surface_place(const vast_surface *surface, const vast_pos *flat, vast_pos *pos,
                                        vast_dquat *rotation);
/// The other way. On a ring x runs from 0 to the circumference, and is 0 on the axis. Threads: any.
VAST_API vast_result vast_surface_flatten(const vast_surface *surface, const vast_pos *pos, vast_pos *flat,
                                          vast_dquat *rotation);

#ifdef __cplusplus
}
#endif
#endif
