/// Frames of reference that move.
#ifndef VAST_SPACE_FRAMES_H
#define VAST_SPACE_FRAMES_H

#include <vast/space/orbit.h>

#ifdef __cplusplus
extern "C" {
#endif

/// A tree of frames of reference.
typedef struct vast_frames vast_frames;
/// Slot and generation, so that a stale one is refused. All zero is the root, whose key is 0.
typedef struct vast_frame {
    uint64_t bits;
} vast_frame;

/// How a frame moves in its parent. It is a function of time: nothing is stepped, so nothing drifts.
typedef struct vast_frame_motion {
    uint64_t struct_size;
    vast_fixed time; ///< The instant at which `pos` and `rotation` hold.
    vast_pos pos;
    vast_dquat rotation;
    vast_dvec3 velocity;    ///< Metres a second.
    vast_dvec3 spin_axis;   ///< In the parent's axes; any length. Right-handed.
    vast_fixed spin_period; ///< Seconds for one turn. Default: no spin.
    /// Adds its own position and velocity, so that the mass is at `pos`. It is copied. Default: none.
    /// The orbit, `rotation` and `spin_axis` are then in the axes that the parent has at `time`, and stay fixed among
    /// the stars however the parent turns.
    const vast_orbit *orbit;
} vast_frame_motion;

/// Where something is, and how it moves, as seen in one frame.
typedef struct vast_body {
    vast_frame frame;
    vast_pos pos;
    vast_dquat rotation;
    vast_dvec3 velocity; ///< Metres a second.
    vast_dvec3 spin;     ///< Radians a second, about the frame's axes.
} vast_body;

/// A tree that holds only the root. Threads: any.
VAST_API vast_result vast_frames_create(const vast_host *host, vast_frames **out, vast_error *error);
/// Destroy the views and bubbles that use it first. Threads: changes `frames`.
VAST_API void vast_frames_destroy(vast_frames *frames);
/// Adds a frame under a key that no other has. Use the same key on every machine. NULL `motion` is at rest.
/// Threads: changes `frames`.
VAST_API vast_result vast_frames_add(vast_frames *frames, uint64_t key, vast_frame parent,
                                     const vast_frame_motion *motion, vast_frame *out, vast_error *error);
/// Replaces a frame's parent and motion. A cycle is refused. Threads: changes `frames`.
VAST_API vast_result vast_frames_set(vast_frames *frames, vast_frame frame, vast_frame parent,
                                     const vast_frame_motion *motion, vast_error *error);
/// Gives a frame another parent with no jump: at `time` its pose, velocity and spin are as they were. From there it
/// goes straight on in the new parent or, if `gm` (m³/s²) is not zero, orbits such a mass at the new parent's zero.
/// The parent's spin does not change that orbit. Threads: changes `frames`.
VAST_API vast_result vast_frames_reparent(vast_frames *frames, vast_frame frame, vast_frame parent, double gm,
                                          vast_fixed time, vast_error *error);
/// Removes a frame that has no children. Threads: changes `frames`.
VAST_API vast_result vast_frames_remove(vast_frames *frames, vast_frame frame, vast_error *error);
/// The frame with this key, or VAST_ERR_NOT_FOUND. Threads: reads `frames`.
VAST_API vast_result vast_frames_find(const vast_frames *frames, uint64_t key, vast_frame *out);
/// A frame's key and its parent, or VAST_ERR_STALE. Either output may be NULL. The root is its own parent.
/// Threads: reads `frames`.
VAST_API vast_result vast_frames_key(const vast_frames *frames, vast_frame frame, uint64_t *key, vast_frame *parent);
/// The same body as frame `to` sees it at `time`. The route goes no higher than the nearest common ancestor, so the
/// distance to the root costs no precision. `out` may be `body`. `frames` may be NULL if `to` is the body's frame.
/// Threads: reads `frames`.
VAST_API vast_result vast_frames_transfer(const vast_frames *frames, const vast_body *body, vast_frame to,
                                          vast_fixed time, vast_body *out, vast_error *error);

#ifdef __cplusplus
}
#endif
#endif
