/// A smoothed camera that follows a target, and keeps its lag across a shift.
#ifndef VAST_MOTION_FOLLOW_H
#define VAST_MOTION_FOLLOW_H

#include <vast/space/body.h>

#ifdef __cplusplus
extern "C" {
#endif

/// A plain value in view space. Set the first five fields, which may change at any time, and leave the rest zero.
///
/// The camera hangs from its mount on a critically damped spring. It lags when the mount speeds up or turns, and not
/// at a steady speed, so it serves at 8 km/s as it does at a walk.
typedef struct vast_follow {
    vast_dvec3 mount; ///< Where the camera belongs: view units along the target's axes.
    vast_dvec3 aim;   ///< What it looks at: the same.
    vast_dvec3 up;    ///< In view space, of any length. Default: +Y.
    double bank;      ///< How far it leans towards the target's own +Y, from 0 to 1.
    double lag_s;     ///< A steady acceleration a leaves it a · lag_s² behind. Zero: it is rigid.

    vast_local camera;    ///< The result. It looks down its −Z, with +Y on top. Its `spin` stays zero.
    vast_dvec3 mount_pos; ///< Where the mount was at the last update.
    uint64_t started;     ///< Set it to zero to cut: the next update puts the camera on its mount.
    uint64_t reserved[6];
} vast_follow;

/// Follows `target` over the `elapsed_s` since the last update. Call it before the view's update, so that both ends of
/// that time are in one view space. The step is exact for a mount that went in a straight
/// line, so the path hardly depends on the frame rate. Threads: any.
VAST_API vast_result vast_follow_update(vast_follow *follow, const vast_local *target, double elapsed_s,
                                        vast_error *error);
/// Tells it of a shift, or of a teleport written as one. Its lengths scale with view space, and `up` turns with it.
/// Threads: any.
VAST_API vast_result vast_follow_shift(vast_follow *follow, const vast_shift *shift);

#ifdef __cplusplus
}
#endif
#endif
