/// A fixed-step clock: the simulation ticks at one rate, and frames look at it between two ticks.
#ifndef VAST_SPACE_CLOCK_H
#define VAST_SPACE_CLOCK_H

#include <vast/space/fixed.h>

#ifdef __cplusplus
extern "C" {
#endif

/// A plain value, so a save may copy it. Set `rate`, and leave the rest zero for the defaults.
///
///     vast_clock clock = {.rate = 120};
///     vast_clock_advance(&clock, frame_s, NULL);
///     while (vast_clock_tick(&clock))
///         simulate(vast_clock_time(&clock));
///     draw(clock.alpha);
typedef struct vast_clock {
    uint32_t rate;          ///< Ticks a second.
    uint32_t paused;        ///< Nonzero: no time passes.
    double warp;            ///< Simulated seconds to a real one. Default 1, so stop time with `paused`.
    double longest_frame_s; ///< Real time past this in one frame is dropped, which caps catching up. Default 0.25.
    int64_t tick;           ///< How many ticks have been taken.
    int64_t due;            ///< How many wait to be taken.
    double alpha;           ///< Where to draw: from the tick before last, at 0, towards the last, at 1.
    uint64_t reserved[2];
} vast_clock;

/// Lets `elapsed_s` of real time pass. VAST_ERR_RANGE if the count of ticks would pass 2^62. Threads: any.
VAST_API vast_result vast_clock_advance(vast_clock *clock, double elapsed_s, vast_error *error);
/// Takes one tick and returns 1, or returns 0 if none is due. Threads: any.
VAST_API int vast_clock_tick(vast_clock *clock);
/// Takes every tick that is due at once, and returns how many: for a warp in which all motion is a function of time.
/// Threads: any.
VAST_API int64_t vast_clock_skip(vast_clock *clock);
/// The time of the last tick, in seconds: ⌊tick · 2^32 / rate⌋, never a sum of steps. Zero if `rate` is. Threads: any.
VAST_API vast_fixed vast_clock_time(const vast_clock *clock);
/// The instant that `alpha` names. Ask moving frames for this time, so that they agree with interpolated bodies.
/// Threads: any.
VAST_API vast_fixed vast_clock_drawn_time(const vast_clock *clock);

#ifdef __cplusplus
}
#endif
#endif
