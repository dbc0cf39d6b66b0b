/// Patterns that are fixed to the world: textures, noise, wind, and the texels of a shadow map.
///
/// These derive from the exact origin, so they need no event, and nothing builds up from shift to shift.
#ifndef VAST_SPACE_PHASE_H
#define VAST_SPACE_PHASE_H

#include <vast/space/origin.h>

#ifdef __cplusplus
extern "C" {
#endif

/// `pos` modulo `period_m` on each axis, in metres from 0 up to the period. Pass the origin's, and a shader gets a
/// seamless coordinate from (phase + metres from the origin) / period. A period of zero gives zero. Threads: any.
VAST_API vast_result vast_phase_tile(const vast_pos *pos, const vast_dvec3 *period_m, vast_dvec3 *phase_m);
/// The fraction, from 0 up to 1, of pos · `waves_per_m` − time · `waves_per_s`: the phase of a wave in any direction,
/// for wind and water. Within 1e-13 at any distance and age. NaN if a frequency is NaN, or past 1e200. Threads: any.
VAST_API double vast_phase_wave(const vast_pos *pos, const vast_dvec3 *waves_per_m, vast_fixed time,
                                double waves_per_s);
/// Moves `centre`, a shadow map's in view space, by up to half a texel along `right` and `up`, onto a lattice that is
/// fixed in the frame. Those are the light's perpendicular unit axes, in the frame. They must not change between
/// frames. Threads: any.
VAST_API vast_result vast_phase_snap(const vast_origin *origin, const vast_dvec3 *right, const vast_dvec3 *up,
                                     double texel_m, vast_dvec3 *centre);

#ifdef __cplusplus
}
#endif
#endif
