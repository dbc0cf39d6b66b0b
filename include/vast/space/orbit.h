/// Kepler orbits, closed and escaping, as functions of the exact time.
#ifndef VAST_SPACE_ORBIT_H
#define VAST_SPACE_ORBIT_H

#include <vast/space/fixed.h>

#ifdef __cplusplus
extern "C" {
#endif

/// A path round a mass at the frame's zero. A plain value, which the two functions below fill.
typedef struct vast_orbit {
    double gm;           ///< The mass times G, in m³/s².
    double inverse_axis; ///< One over the semi-major axis in metres: zero for a parabola, negative for a hyperbola.
    vast_fixed time;     ///< The instant at which `pos` and `velocity` hold.
    vast_pos pos;
    vast_dvec3 velocity; ///< Metres a second.
} vast_orbit;

/// Newton's constant, in m³/(kg·s²).
#define VAST_GRAVITATIONAL_CONSTANT 6.6743e-11

/// The classical elements. Angles are radians, from +X and about +Z until `axes` turns them.
typedef struct vast_orbit_elements {
    uint64_t struct_size;
    double gm;           ///< The mass times G, in m³/s².
    double periapsis_m;  ///< The closest distance: the semi-major axis times (1 − eccentricity).
    double eccentricity; ///< 0 is a circle; 1 and more escape.
    double inclination, ascending_node, periapsis_argument;
    double mean_anomaly; ///< At `time`. Zero is the periapsis, and all that a parabola takes.
    vast_fixed time;
    vast_dquat axes; ///< From the axes of the elements to the frame's. For +Y up: {−1, 0, 0, 1}.
} vast_orbit_elements;

/// VAST_ERR_ARGUMENT for no mass, a negative eccentricity or a periapsis that is not positive. Threads: any.
VAST_API vast_result vast_orbit_from_elements(const vast_orbit_elements *elements, vast_orbit *out, vast_error *error);
/// The orbit that is exactly at `pos`, with exactly `velocity`, at `time`. A straight fall is an orbit too.
/// Threads: any.
VAST_API vast_result vast_orbit_from_state(double gm, const vast_pos *pos, const vast_dvec3 *velocity, vast_fixed time,
                                           vast_orbit *out, vast_error *error);
/// Seconds for one turn, to the nearest step of time; the orbit itself keeps its period to 30 digits. Zero if it
/// escapes, or takes over 2^94 s. Threads: any.
VAST_API vast_fixed vast_orbit_period(const vast_orbit *orbit);
/// Where the orbit is at any time, past or future. `velocity` may be NULL. Threads: any.
VAST_API vast_result vast_orbit_at(const vast_orbit *orbit, vast_fixed time, vast_pos *pos, vast_dvec3 *velocity,
                                   vast_error *error);

#ifdef __cplusplus
}
#endif
#endif
