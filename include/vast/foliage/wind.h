/// What shaders/vast/wind.glsl needs to blow the same at any distance, after any shift and at any time.
#ifndef VAST_FOLIAGE_WIND_H
#define VAST_FOLIAGE_WIND_H

#include <vast/space/fixed.h>

#ifdef __cplusplus
extern "C" {
#endif

/// The wind repeats after this many metres along each axis, and after this many seconds.
enum { VAST_WIND_PERIOD = 1024 };

/// Writes four floats: x, y and z of `pos`, and `time`, each exactly reduced to from 0 to VAST_WIND_PERIOD. In the
/// shader, add a point's offset in metres from `pos`. Threads: any.
VAST_API void vast_wind_phase(const vast_pos *pos, vast_fixed time, float *phase);

#ifdef __cplusplus
}
#endif
#endif
