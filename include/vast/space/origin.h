/// Origins, which turn exact positions into small floats, and the shifts between them.
#ifndef VAST_SPACE_ORIGIN_H
#define VAST_SPACE_ORIGIN_H

#include <vast/space/frames.h>

#ifdef __cplusplus
extern "C" {
#endif

/// What floats are measured from. Their space, which an engine calls world space, is called view space here: it has its
/// zero at `pos`, its axes turned by `rotation`, and `units_per_m` view units to the metre. Whoever keeps floats keeps
/// a copy of the origin that they belong to. To place points and matrices, NULL is the frame's zero, in metres.
typedef struct vast_origin {
    vast_frame frame;
    vast_pos pos;
    vast_dquat rotation;
    double units_per_m;  ///< Above zero: it has no default.
    vast_dvec3 velocity; ///< Metres a second, in the frame.
    vast_fixed time;     ///< The instant at which `pos` holds.
    uint64_t epoch;      ///< How many shifts its view has made.
} vast_origin;

/// A position in the origin's frame, in view space. Threads: any.
VAST_API vast_dvec3 vast_origin_to_view(const vast_origin *origin, const vast_pos *pos);
/// A point of view space, as a position in the origin's frame. Threads: any.
VAST_API vast_result vast_origin_from_view(const vast_origin *origin, const vast_dvec3 *point, vast_pos *out);
/// The 4×4 matrix from an object's own metres to view space. NULL `rotation` is none. Threads: any.
VAST_API void vast_origin_matrix(const vast_origin *origin, const vast_pos *pos, const vast_dquat *rotation,
                                 float *matrix);
/// A camera's view matrix: from view space to the axes of an eye at `pos`, still in view units. Threads: any.
VAST_API void vast_origin_eye_matrix(const vast_origin *origin, const vast_pos *pos, const vast_dquat *rotation,
                                     float *matrix);
/// The same origin as frame `to` sees it at `time`, for use with positions in that frame. `out` may be `origin`.
/// Threads: reads `frames`.
VAST_API vast_result vast_origin_transfer(const vast_frames *frames, const vast_origin *origin, vast_frame to,
                                          vast_fixed time, vast_origin *out, vast_error *error);

/// The map from one view space to another at one instant: new = scale · rotation(old) + offset.
typedef struct vast_shift {
    vast_dquat rotation;
    vast_dvec3 offset;   ///< New view units.
    double scale;        ///< New view units to an old one.
    vast_dvec3 velocity; ///< Of the old origin, in new view units a second.
    vast_dvec3 spin;     ///< Of the old axes, in radians a second about the new.
    uint64_t epochs;     ///< How many shifts this spans. 0: the origin has not shifted.
} vast_shift;

/// The shift from any origin to any other. `frames` may be NULL if they share a frame. Threads: reads `frames`.
VAST_API vast_result vast_shift_between(const vast_frames *frames, const vast_origin *from, const vast_origin *to,
                                        vast_fixed time, vast_shift *out, vast_error *error);
/// A point of the old view space, in the new. Threads: any.
VAST_API vast_dvec3 vast_shift_point(const vast_shift *shift, const vast_dvec3 *point);
/// The same map as a 4×4 matrix. Threads: any.
VAST_API void vast_shift_to_matrix(const vast_shift *shift, float *matrix);

#ifdef __cplusplus
}
#endif
#endif
