/// Mouse look for any up.
#ifndef VAST_MOTION_LOOK_H
#define VAST_MOTION_LOOK_H

#include <vast/space/fixed.h>

#ifdef __cplusplus
extern "C" {
#endif

/// Where a head points. It holds no roll, so none can creep in. All zero is level, with +Y up and −Z forward.
typedef struct vast_look {
    vast_dvec3 up;
    vast_dvec3 forward;          ///< The heading, at right angles to `up`.
    double pitch;                ///< Radians above the horizon.
    double yaw_owed, pitch_owed; ///< Radians that smoothing has yet to turn.
} vast_look;

typedef struct vast_look_desc {
    uint64_t struct_size;
    double smoothing_s; ///< In this time 63% of a movement is made, at any frame rate. Default: none.
    double max_pitch;   ///< Radians up and down, to π/2. Default π/2.
} vast_look_desc;

/// Turns by `yaw` radians about up (right-handed: to the left) and `pitch` radians upwards, over a frame of
/// `elapsed_s`. Call it every frame, with zeros if the mouse is still. `desc` may be NULL. Threads: any.
VAST_API vast_result vast_look_turn(vast_look *look, const vast_look_desc *desc, double yaw, double pitch,
                                    double elapsed_s, vast_error *error);
/// Tips the look the shortest way towards a new up, by `max_rad` at most. A half turn keeps the heading. Threads: any.
VAST_API void vast_look_upright(vast_look *look, const vast_dvec3 *up, double max_rad);
/// The unit vector along the line of sight. Threads: any.
VAST_API vast_dvec3 vast_look_direction(const vast_look *look);
/// The rotation of a camera that looks down its −Z, with its +Y up. Threads: any.
VAST_API vast_dquat vast_look_rotation(const vast_look *look);

#ifdef __cplusplus
}
#endif
#endif
