/// Model flat, get a ring. Flat X runs round the ring, at its true length on the floor, and flat Y is height above the
/// floor. The ring's axis is Z through zero, and flat zero lands at (0, −radius, 0). All is in metres.
#ifndef VAST_SPACE_RING_H
#define VAST_SPACE_RING_H

#include <vast/space/fixed.h>

#ifdef __cplusplus
extern "C" {
#endif

/// Moves a flat pose onto the ring, where it stands as it stood on the flat. `rotation` may be NULL.
/// Refuses a radius that is not positive, and a point higher than the radius. Threads: any.
VAST_API vast_result vast_ring_wrap(double radius_m, vast_dvec3 *pos, vast_dquat *rotation, vast_error *error);
/// The way back. X comes out within half a lap of zero, and is zero on the axis. Threads: any.
VAST_API vast_result vast_ring_unwrap(double radius_m, vast_dvec3 *pos, vast_dquat *rotation, vast_error *error);
/// Bends a flat offset from any point of the floor, in that point's axes. A radius of zero changes nothing. `rotation`
/// gets the turn there, and may be NULL. shaders/vast/ring.glsl does the same. Threads: any.
VAST_API vast_dvec3 vast_ring_bend(double radius_m, const vast_dvec3 *offset_m, vast_dquat *rotation);

typedef struct vast_ring_vertex {
    vast_vec3 pos, normal;
    float u, v; ///< From 0 to 1, round the ring and across it.
} vast_ring_vertex;

enum { VAST_RING_SIDES = 128, VAST_MAX_RING_SIDES = 1 << 20 };

/// Writes a plain ring that faces inwards, with its corners on the radius: 2 · (sides + 1) vertices, and 6 · sides
/// indices of counter-clockwise triangles. Zero `sides` is VAST_RING_SIDES. Threads: any.
VAST_API vast_result vast_ring_mesh(double radius_m, double width_m, uint32_t sides, vast_ring_vertex *vertices,
                                    uint32_t *indices, vast_error *error);

#ifdef __cplusplus
}
#endif
#endif
