/// libvast_ode: ODE as the engine of a `vast_physics`, and bubbles, which are single ODE worlds whose origins follow.
///
/// In either, use ODE as ever: masses, geoms, joints and forces. Its coordinates are metres from an origin, and they
/// change when that shifts. Outside, positions are exact. See docs/ode.md.
#ifndef VAST_ODE_H
#define VAST_ODE_H

#include <ode/ode.h>
#include <vast/physics.h>
#include <vast/space/body.h>
#include <vast/space/view.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct vast_ode_desc {
    uint64_t struct_size;
    void *user;
    /// Sees each contact before it becomes a joint, and may change `contact->surface`, which has a friction of 0.8 and
    /// no bounce. Returns zero to drop it. It must not add, remove or move anything. `vast_physics_identify` takes a
    /// geom's dBodyID, or the geom itself if it has none.
    int (*contact)(void *user, dContact *contact);
} vast_ode_desc;

/// Makes a `vast_physics` whose native bodies are dBodyIDs, and starts ODE if need be. `ode` may be NULL. ODE's solver
/// draws on one process-wide random seed, so no other such physics, and no bubble, may step while this one does.
/// Threads: one at a time, like all of ODE's set-up; reads the land.
VAST_API vast_result vast_ode_physics_create(const vast_physics_desc *desc, const vast_ode_desc *ode,
                                             vast_physics **out, vast_error *error);
/// The one ODE world that all its islands share, for your own bodies and joints, and the solver's settings. Leave its
/// gravity at zero. It goes with the physics, and so do the bodies and joints that are left in it. NULL if the physics
/// has another engine. Threads: reads `physics`.
VAST_API dWorldID vast_ode_world(const vast_physics *physics);
/// The geoms of a body's island, with the ground and trunks near them, for queries in that island's coordinates. It
/// lasts until the next step or regroup. NULL for a walker, a stale id, or a body that has not yet joined an island.
/// Threads: reads `physics`.
VAST_API dSpaceID vast_ode_space(const vast_physics *physics, vast_body_id body);

// ---- Bubbles

/// An ODE world with an origin of its own, which no view moves. Bodies in different bubbles do not meet.
/// ODE's solver draws on one process-wide random seed, so bubbles step one at a time.
typedef struct vast_bubble vast_bubble;

typedef struct vast_bubble_desc {
    uint64_t struct_size;
    const vast_host *host;     ///< For the bubble's own memory. ODE uses the C heap.
    const vast_frames *frames; ///< Must outlive the bubble. Default: there is only the root.
    /// Where and when it starts, at one unit a metre. It keeps this frame and these axes, and takes the frame to be
    /// inertial. Default: the root's zero.
    const vast_origin *origin;
    vast_dvec3 gravity; ///< Metres a second squared, in the bubble's axes. Default: none.
    double boundary_m;  ///< How far the centre of the waking bodies strays before the origin follows. Default 256.
    /// When they move faster than this, in metres a second, the origin takes on their velocity. It does so only while
    /// the bubble has no static geom and no joint to the world, since ODE holds those still. Default: never.
    double speed_boundary_m_s;
    uint64_t follow; ///< VAST_FOLLOW_*.
    void *user;
    /// Sees each contact before it becomes a joint, and may change `contact->surface`, which has a friction of 0.8 and
    /// no bounce. Returns zero to drop it. It must not add, remove or move anything.
    int (*contact)(void *user, dContact *contact);
} vast_bubble_desc;

/// Starts ODE if need be. Threads: one at a time, like all of ODE's set-up.
VAST_API vast_result vast_bubble_create(const vast_bubble_desc *desc, vast_bubble **out, vast_error *error);
/// Destroys its bodies and joints, and the geoms in its space. Threads: one at a time, like all of ODE's set-up.
VAST_API void vast_bubble_destroy(vast_bubble *bubble);
/// For joints and the solver's settings. Bodies fall asleep by default. Make bodies with `vast_bubble_add` alone.
/// Threads: reads `bubble`.
VAST_API dWorldID vast_bubble_world(const vast_bubble *bubble);
/// For geoms, and spaces of them. A geom with no body is static: it stays put in the frame when the origin shifts.
/// Every geom but a plane must be placeable. Threads: reads `bubble`.
VAST_API dSpaceID vast_bubble_space(const vast_bubble *bubble);
/// What ODE's coordinates are measured from, at the time of the last step. The pointer lasts as long as the bubble.
/// Threads: reads `bubble`.
VAST_API const vast_origin *vast_bubble_origin(const vast_bubble *bubble);

/// Makes a body from a state in any frame, at the bubble's time. Give it a mass and geoms through ODE.
/// Threads: changes `bubble`.
VAST_API vast_result vast_bubble_add(vast_bubble *bubble, const vast_body *state, dBodyID *out, vast_error *error);
/// Destroys a body and its geoms. VAST_ERR_STALE if the bubble has no such body. ODE may give its id to a later one.
/// Threads: changes `bubble`.
VAST_API vast_result vast_bubble_remove(vast_bubble *bubble, dBodyID body);
/// All its bodies, such as to hand them to another bubble. The array lasts until one is added or removed.
/// Threads: reads `bubble`.
VAST_API const dBodyID *vast_bubble_bodies(const vast_bubble *bubble, size_t *count);
/// A body's exact state, in the bubble's frame. VAST_ERR_STALE if the bubble has no such body. Threads: reads `bubble`.
VAST_API vast_result vast_bubble_get(const vast_bubble *bubble, dBodyID body, vast_body *out, vast_error *error);
/// Replaces a body's state with one in any frame, and wakes it. Threads: changes `bubble`.
VAST_API vast_result vast_bubble_set(vast_bubble *bubble, dBodyID body, const vast_body *state, vast_error *error);
/// Puts a static geom at a position in the bubble's frame. NULL `rotation` is none. Threads: changes `bubble`.
VAST_API vast_result vast_bubble_place(vast_bubble *bubble, dGeomID geom, const vast_pos *pos,
                                       const vast_dquat *rotation, vast_error *error);

/// Collides and takes one step to `time`, which is up to a second after the last; then lets the origin follow. Add
/// forces and set velocities just before it. `shift` may be NULL; it gets the map for ODE coordinates that the host
/// keeps. Refuses a joint to the world that a shift would break: docs/ode.md lists those that are safe.
/// Threads: changes `bubble`, and no other bubble may step meanwhile.
VAST_API vast_result vast_bubble_step(vast_bubble *bubble, vast_fixed time, vast_shift *shift, vast_error *error);
/// Shifts the origin to a position in the bubble's frame, now. Nothing wakes. `shift` may be NULL.
/// Threads: changes `bubble`.
VAST_API vast_result vast_bubble_move(vast_bubble *bubble, const vast_pos *to, vast_shift *shift, vast_error *error);

#ifdef __cplusplus
}
#endif
#endif
