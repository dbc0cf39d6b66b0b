/// A body's state: in view space, between two ticks, and as bytes.
#ifndef VAST_SPACE_BODY_H
#define VAST_SPACE_BODY_H

#include <vast/space/origin.h>

#ifdef __cplusplus
extern "C" {
#endif

/// A body as an engine holds it: in view space, and moving relative to the origin.
typedef struct vast_local {
    vast_dvec3 pos; ///< View units.
    vast_dquat rotation;
    vast_dvec3 velocity; ///< View units a second.
    vast_dvec3 spin;     ///< Radians a second.
} vast_local;

/// A body of any frame, as `origin` sees it at the origin's `time`. `frames` may be NULL if they share a frame.
/// Threads: reads `frames`.
VAST_API vast_result vast_body_to_view(const vast_frames *frames, const vast_body *body, const vast_origin *origin,
                                       vast_local *out, vast_error *error);
/// The way back: an exact body in the origin's frame. Threads: any.
VAST_API vast_result vast_body_from_view(const vast_local *local, const vast_origin *origin, vast_body *out,
                                         vast_error *error);
/// The body `alpha` of the way from `previous`, at 0, to `current`, at 1. Both are in one frame: after a change of
/// frame, transfer `previous` at its own time. Exact history needs no repair after a shift. `out` may be either.
/// Threads: any.
VAST_API vast_result vast_body_mix(const vast_body *previous, const vast_body *current, double alpha, vast_body *out,
                                   vast_error *error);
/// The pitch at which `listener` hears `source` at `time`, as a factor. `air` is the frame in which the air is at
/// rest, such as a cabin's. Speeds along the line between them are held below the speed of sound.
/// Threads: reads `frames`.
VAST_API vast_result vast_body_doppler(const vast_frames *frames, const vast_body *source, const vast_body *listener,
                                       vast_frame air, vast_fixed time, double sound_m_s, double *pitch,
                                       vast_error *error);

enum { VAST_BODY_BYTES = 160 };

/// Writes VAST_BODY_BYTES that mean the same on every machine, whatever its origin: the frame's key, the time, and
/// the body to the bit. `frames` may be NULL if the body is in the root. Threads: reads `frames`.
VAST_API vast_result vast_body_write(const vast_frames *frames, const vast_body *body, vast_fixed time, void *bytes,
                                     vast_error *error);
/// Reads the first VAST_BODY_BYTES of `size`. VAST_ERR_CORRUPT if they are cut off or damaged, and VAST_ERR_NOT_FOUND
/// if no frame here has the key. `time` may be NULL. Threads: reads `frames`.
VAST_API vast_result vast_body_read(const vast_frames *frames, const void *bytes, size_t size, vast_body *body,
                                    vast_fixed *time, vast_error *error);

#ifdef __cplusplus
}
#endif
#endif
