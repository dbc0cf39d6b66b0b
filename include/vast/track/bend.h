/// The bend: a world that is straight for the simulation, and curves into the distance when it is drawn.
///
///     drawn = point + curve · reach²,   reach = max(|(point − pivot) · along| − straight, 0)
///
/// shaders/vast/bend.glsl has the same struct and functions, for GLSL and HLSL.
/// All is in view space and its units.
#ifndef VAST_TRACK_BEND_H
#define VAST_TRACK_BEND_H

#include <vast/space/fixed.h>

#ifdef __cplusplus
extern "C" {
#endif

/// Laid out as three four-float vectors, to copy into a uniform or constant buffer. All zero bends nothing.
typedef struct vast_bend {
    vast_vec3 pivot; ///< Usually the rider.
    float straight;  ///< The world stays straight this far before and behind the pivot.
    vast_vec3 along; ///< A unit vector.
    float reserved_a;
    vast_vec3 curve; ///< At right angles to `along`, which is what makes the inverse exact.
    float reserved_b;
} vast_bend;

/// Where a point is drawn. Use it for lights, sounds and labels as the shader does for vertices. Threads: any.
VAST_API vast_vec3 vast_bend_point(const vast_bend *bend, vast_vec3 point);
/// The straight point that is drawn at `drawn`, for picking and for effects that start from depth. Threads: any.
VAST_API vast_vec3 vast_bend_inverse(const vast_bend *bend, vast_vec3 drawn);
/// The unit normal of a surface at a straight point, once bent. Threads: any.
VAST_API vast_vec3 vast_bend_normal(const vast_bend *bend, vast_vec3 point, vast_vec3 normal);
/// The unit direction of a tangent or a spot light at a straight point, once bent. Threads: any.
VAST_API vast_vec3 vast_bend_direction(const vast_bend *bend, vast_vec3 point, vast_vec3 direction);
/// Changes a straight box into one that holds all of it as drawn. Cull with that. Threads: any.
VAST_API void vast_bend_bounds(const vast_bend *bend, vast_vec3 *low, vast_vec3 *high);

/// A bend that wanders: it eases from one random target to the next over each stretch of the way.
typedef struct vast_drift {
    uint64_t struct_size;
    uint64_t seed;
    double stretch_m;    ///< Default 1,000.
    vast_vec3 along;     ///< Of any length. Default −Z.
    float straight;      ///< As in `vast_bend`.
    vast_vec3 curves[2]; ///< The target is a share of each, from −1 to 1: say, one sideways and one upwards.
} vast_drift;

/// The bend for a rider at `pivot` who has come `distance` metres. It keeps no state, so it is the same at any frame
/// rate, stands still with the rider, and is as smooth after 10^20 m as at the start. Threads: any.
VAST_API vast_result vast_drift_bend(const vast_drift *drift, vast_fixed distance, vast_vec3 pivot, vast_bend *out,
                                     vast_error *error);

#ifdef __cplusplus
}
#endif
#endif
