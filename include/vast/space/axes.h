/// Other engines' axes. Lands, packs and view space keep glTF's; convert what goes in and what comes out.
/// For centimetres, set an origin's `units_per_m` to 100.
#ifndef VAST_SPACE_AXES_H
#define VAST_SPACE_AXES_H

#include <vast/space/origin.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    VAST_AXES_Y_UP = 0,      ///< Right-handed: +X east, −Z north. glTF, Godot, raylib.
    VAST_AXES_Y_UP_LEFT = 1, ///< +X east, +Z north. Unity.
    VAST_AXES_Z_UP = 2,      ///< Right-handed: +X east, +Y north. Blender, maps.
    VAST_AXES_Z_UP_LEFT = 3  ///< +X north, +Y east. Unreal.
};

// Each of these is exact, works in place, and fails only for unknown axes. A `stride` is in bytes; zero is packed.

/// Triples of floats: points, directions, or the normals of planes. Threads: any.
VAST_API vast_result vast_axes_vectors(uint32_t from, uint32_t to, float *vectors, size_t count, size_t stride);
/// 4×4 matrices for a model that is converted too. Threads: any.
VAST_API vast_result vast_axes_matrices(uint32_t from, uint32_t to, float *matrices, size_t count, size_t stride);
/// A point, a direction or a velocity in doubles. Threads: any.
VAST_API vast_result vast_axes_dvec3(uint32_t from, uint32_t to, vast_dvec3 *vector);
/// An exact position. Threads: any.
VAST_API vast_result vast_axes_pos(uint32_t from, uint32_t to, vast_pos *pos);
/// The rotation of a model that is converted too. Threads: any.
VAST_API vast_result vast_axes_rotation(uint32_t from, uint32_t to, vast_dquat *rotation);
/// A shift, to repair what an engine keeps in its own axes. Threads: any.
VAST_API vast_result vast_axes_shift(uint32_t from, uint32_t to, vast_shift *shift);

#ifdef __cplusplus
}
#endif
#endif
