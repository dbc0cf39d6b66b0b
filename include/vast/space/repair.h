/// Repairs for coordinates that were kept across a shift, in the host's own memory and layout.
///
/// None allocates. Each works in doubles and rounds once. A bad shift or array gets VAST_ERR_ARGUMENT, and nothing
/// changes. A shift that would change nothing returns at once, so they may be called on every frame.
#ifndef VAST_SPACE_REPAIR_H
#define VAST_SPACE_REPAIR_H

#include <vast/space/origin.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    VAST_ARRAY_DOUBLE = 1,  ///< Doubles, not floats.
    VAST_ARRAY_XY = 2,      ///< Vectors have no z.
    VAST_ARRAY_W_FIRST = 4, ///< Quaternions are w, x, y, z.
    VAST_ARRAY_ROWS = 8,    ///< Matrices are stored by rows, so that the translation is at 3, 7 and 11.
    VAST_ARRAY_3X4 = 16     ///< Matrices leave out their last row.
};

/// One field of each of the host's records: `{&particles[0].pos, count, sizeof *particles, 0}`.
typedef struct vast_array {
    void *first; ///< Needs no alignment.
    uint64_t count;
    uint64_t stride; ///< Bytes from one to the next. Default: they are packed.
    uint64_t layout; ///< VAST_ARRAY_* or'ed together. Default: floats, as the rest of vast lays them out.
} vast_array;

/// Positions: of transforms, bodies, particles and trails, and the earlier ones kept for interpolation. Repair the
/// roots of a hierarchy only; children are measured from their parents. Threads: any.
VAST_API vast_result vast_shift_points(const vast_shift *shift, const vast_array *points);
/// Normals, axes and headings, which keep their length. Threads: any.
VAST_API vast_result vast_shift_directions(const vast_shift *shift, const vast_array *directions);
/// Orientations, as quaternions. Threads: any.
VAST_API vast_result vast_shift_rotations(const vast_shift *shift, const vast_array *rotations);
/// Velocities. `points` says where each is, already repaired; it may be NULL if the shift has no `spin`. Threads: any.
VAST_API vast_result vast_shift_velocities(const vast_shift *shift, const vast_array *velocities,
                                           const vast_array *points);
/// Angular velocities, in radians a second. Threads: any.
VAST_API vast_result vast_shift_spins(const vast_shift *shift, const vast_array *spins);
/// Matrices into view space: an object's, or a camera's inverse view-projection. Threads: any.
VAST_API vast_result vast_shift_matrices(const vast_shift *shift, const vast_array *matrices);
/// Matrices out of view space, such as last frame's view-projection for TAA and motion blur, or a cached shadow map's.
/// Each then takes the new coordinates of a point to where it took the old. Threads: any.
VAST_API vast_result vast_shift_projections(const vast_shift *shift, const vast_array *matrices);

/// How far a thing really went, from `before`, in the old view space, to `after`, in the new. Use it for an emitter
/// that spawns by distance and, over the frame's time, for the velocity that a sound engine wants. Threads: any.
VAST_API vast_dvec3 vast_shift_travel(const vast_shift *shift, const vast_dvec3 *before, const vast_dvec3 *after);
/// Moves the translation of one `parent` matrix to `to`, and gives the shift, in the parent's own coordinates, that
/// keeps its children where they were. VAST_ERR_ARGUMENT if the parent has a zero scale. Threads: any.
VAST_API vast_result vast_shift_reanchor(const vast_array *parent, const vast_dvec3 *to, vast_shift *children);

#ifdef __cplusplus
}
#endif
#endif
