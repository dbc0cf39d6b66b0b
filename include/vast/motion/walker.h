/// A first-person walker for any up.
#ifndef VAST_MOTION_WALKER_H
#define VAST_MOTION_WALKER_H

#include <vast/motion/gravity.h>
#include <vast/motion/look.h>
#include <vast/motion/probe.h>
#include <vast/space/frames.h>

#ifdef __cplusplus
extern "C" {
#endif

/// A walker's build and its world. Any number of walkers may share one.
typedef struct vast_walker_desc {
    uint64_t struct_size;
    const vast_gravity *gravity; ///< Default: 1 g along −Y.
    vast_collide_fn *collide;    ///< Default: nothing is solid.
    void *user;                  ///< Passed to `collide`.
    double height_m;             ///< Of the capsule, whose middle is the centre of mass. Default 1.8.
    double radius_m;             ///< Default 0.3.
    double step_m;               ///< The highest step that it climbs. Default 0.4. Negative: none.
    double snap_m;               ///< The deepest drop that it follows without falling. Default 0.4. Negative: none.
    double max_slope_rad;        ///< Radians. It slides down anything steeper. Default 50°.
    double response_s;           ///< On the ground, 63% of a change of speed takes this long. Default 0.08.
    double air_control_m_s2;     ///< Steering off the ground, which never brakes by itself. Default 3. Negative: none.
    double upright_rad_s;        ///< The fastest that it turns to a new up. Default 4.
    double weightless_m_s2;      ///< In weaker gravity it floats. Default 0.2.
} vast_walker_desc;

/// What the player asks for, during one step.
typedef struct vast_walker_input {
    double forward, right; ///< −1 to 1, with right as forward × up. Together they are cut to length 1.
    double rise;           ///< The same, along up. It counts only while floating.
    double speed_m_s;      ///< At full input.
    double jump_m_s;       ///< Above zero: jump at this speed whenever there is footing.
    uint64_t reserved[3];
} vast_walker_input;

enum {
    VAST_WALKER_FALLING = 0,
    VAST_WALKER_GROUNDED = 1,
    VAST_WALKER_SLIDING = 2, ///< On a slope too steep to stand on, or in a gully that is.
    VAST_WALKER_FLOATING = 3 ///< Weightless: it steers along its line of sight, and jumps off whatever it touches.
};

/// All of a walker's state, as a plain value: copy it to save it. Start from zero, with `pos` set.
typedef struct vast_walker {
    vast_frame frame;    ///< Of its gravity, its collider and the fields below.
    vast_pos pos;        ///< Of its feet.
    vast_dvec3 velocity; ///< Metres a second. On the ground, the floor's plus its own along the horizontal.
    vast_look look;      ///< Turn it with `vast_look_turn`. A step keeps it upright.
    uint64_t state;      ///< VAST_WALKER_*.
    vast_contact floor;  ///< What it stands on or touches. In free flight `normal` is zero, and the rest is the last.
    uint64_t reserved[8];
} vast_walker;

/// Something that the walker ran into.
typedef struct vast_bump {
    uint64_t owner, body; ///< As in the contact.
    vast_dvec3 direction; ///< Unit, from the walker into the body.
    double speed_m_s;     ///< How fast the walker meant to go that way.
} vast_bump;

enum { VAST_MAX_BUMPS = 4 };

/// What happened during a step.
typedef struct vast_walker_events {
    uint64_t jumped, landed; ///< Nonzero if it did.
    vast_pos landing;        ///< Where its feet came down,
    double landing_s;        ///< how far into the step,
    double landing_m_s;      ///< and how fast they met the floor.
    uint64_t bump_count;
    vast_bump bumps[VAST_MAX_BUMPS]; ///< One for each body. Push rigid bodies with these.
    uint64_t reserved[4];
} vast_walker_events;

/// Moves a walker on by `step_s`, from 0 to 1. Move platforms first: the collider shows the end of the step.
/// It may pass through thin things if it goes over 100 radii in one step. `input` and `events` may be NULL.
/// Does not allocate. Threads: reads the gravity and calls `collide`; any number of walkers at once, if that allows it.
VAST_API vast_result vast_walker_step(vast_walker *walker, const vast_walker_desc *desc, const vast_walker_input *input,
                                      double step_s, vast_walker_events *events, vast_error *error);
/// Where a camera goes: `height_m` above its feet, along its own up. `rotation` is as from `vast_look_rotation`, and
/// may be NULL. Threads: any.
VAST_API vast_result vast_walker_eye(const vast_walker *walker, double height_m, vast_pos *pos, vast_dquat *rotation);
/// Hands a walker to another frame at `time`, so that one who leaves a ring keeps the rim's velocity.
/// Threads: reads `frames` and the gravity.
VAST_API vast_result vast_walker_transfer(vast_walker *walker, const vast_walker_desc *desc, const vast_frames *frames,
                                          vast_frame to, vast_fixed time, vast_error *error);

#ifdef __cplusplus
}
#endif
#endif
