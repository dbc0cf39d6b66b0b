/// Rigid bodies anywhere, on any engine: islands, gravity fields, a land's ground and trunks, and walkers, in one step.
///
/// It keeps one of the engine's worlds for each island. Outside, positions are exact. See docs/physics.md.
#ifndef VAST_PHYSICS_H
#define VAST_PHYSICS_H

#include <vast/islands.h>
#include <vast/land/edits.h>
#include <vast/motion/walker.h>
#include <vast/physics/engine.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct vast_physics vast_physics;

/// What it points to must outlive the physics, but for `host` and `islands`, which are copied.
typedef struct vast_physics_desc {
    uint64_t struct_size;
    const vast_host *host;            ///< For the library's own memory.
    const vast_frames *frames;        ///< Default: there is only the root.
    vast_frame frame;                 ///< Of the gravity and the land, and of the states that come out.
    vast_fixed time;                  ///< When it starts.
    const vast_gravity *gravity;      ///< Default: 1 g along −Y.
    const vast_islands_desc *islands; ///< Its host, frame and time are taken from here. Default: its defaults.
    vast_land *land;                  ///< Bodies and walkers meet its ground, trunks and props. Default: none.
    /// For a server, where nothing else loads the land: each step fills it round the bodies with this loader.
    /// Default: you load it, with `vast_physics_observers` among your own, and a body waits for ground that is late.
    vast_loader *loader;
} vast_physics_desc;

/// `engine` is copied, and destroyed with the physics, or at once if this fails. `vast_ode_physics_create` and
/// `vast_bullet_physics_create` call this with theirs. Threads: reads the land.
VAST_API vast_result vast_physics_create(const vast_physics_desc *desc, const vast_engine *engine, vast_physics **out,
                                         vast_error *error);
/// Removes every body first. Threads: changes `physics`.
VAST_API void vast_physics_destroy(vast_physics *physics);
/// Its islands, whose ids are its own: to find what is near a player, or a body's origin. They last as long as it does.
/// Threads: reads `physics`.
VAST_API const vast_islands *vast_physics_islands(const vast_physics *physics);
/// The engine that it was made with, for an adapter's own calls. Threads: reads `physics`.
VAST_API const vast_engine *vast_physics_engine(const vast_physics *physics);

// ---- Bodies. A call with an id gives VAST_ERR_STALE if that was removed.

typedef struct vast_rigid_body {
    uint64_t struct_size;
    vast_body state; ///< Of its centre of mass, in any frame, at the time of the last step.
    /// A body that you made in the engine, of any shape, and that is in no world. It stays yours to destroy, once it is
    /// removed. Default: the engine makes one from the fields below.
    void *native;
    vast_dvec3 half_m; ///< Of a box. With only z, it is a capsule's line, and with none a ball.
    double radius_m;   ///< Round that box, line or point.
    double mass_kg;    ///< Zero: nothing can push it, so it stands still or goes on at its velocity.
} vast_rigid_body;

/// It joins a world at the next step or regroup. Threads: changes `physics`.
VAST_API vast_result vast_physics_add(vast_physics *physics, const vast_rigid_body *body, vast_body_id *out,
                                      vast_error *error);
/// Removes a body with its joints, or a walker, and wakes what it touched. Threads: changes `physics`.
VAST_API vast_result vast_physics_remove(vast_physics *physics, vast_body_id body);
/// The exact state of a body, or of a walker's middle. Threads: reads `physics`.
VAST_API vast_result vast_physics_get(const vast_physics *physics, vast_body_id body, vast_body *out,
                                      vast_error *error);
/// Teleports a body to a state in any frame, and wakes it and what it touched. Set those that it is joined to as well.
/// Threads: changes `physics`.
VAST_API vast_result vast_physics_set(vast_physics *physics, vast_body_id body, const vast_body *state,
                                      vast_error *error);
/// Wakes a body, and adds a force and a torque in the frame's axes for the coming step. Either may be NULL.
/// Threads: changes `physics`.
VAST_API vast_result vast_physics_push(vast_physics *physics, vast_body_id body, const vast_dvec3 *force_n,
                                       const vast_dvec3 *torque_n_m, vast_error *error);
/// The engine's own body, which stays the same in every island, or NULL for a walker or an id that is stale. Its
/// coordinates are its island's. Threads: reads `physics`.
VAST_API void *vast_physics_native(const vast_physics *physics, vast_body_id body);

/// What is behind one of the engine's objects, or what a sweep met. For the ground, both are zero.
typedef struct vast_physics_thing {
    vast_body_id body;   ///< A body or a walker.
    vast_plant_id plant; ///< A plant or a prop, for `vast_land_fell`.
} vast_physics_thing;

/// What a body or a collider of the engine's stands for, as in a contact. VAST_ERR_NOT_FOUND for any other pointer. It
/// may be called from the engine's callbacks during a step. Threads: reads `physics`.
VAST_API vast_result vast_physics_identify(const vast_physics *physics, const void *native, vast_physics_thing *out);

// ---- Stepping

/// Regroups, brings the ground, and takes one step to `time`, which is up to 0.125 s after the last. Allocates only
/// when it holds more than ever before. After a failure the time has not moved, though bodies may have changed island.
/// Threads: changes `physics`, and the land if it has a loader; reads the frames, the gravity and the land.
VAST_API vast_result vast_physics_step(vast_physics *physics, vast_fixed time, vast_error *error);
/// Puts every body in its world now, as a step does first. Bodies that are joined then have the same coordinates, as
/// an engine may need to set a joint's anchor. Threads: as `vast_physics_step`.
VAST_API vast_result vast_physics_regroup(vast_physics *physics, vast_error *error);
/// Observers for the land that want what the bodies will soon need. The array lasts until the next step or regroup.
/// Threads: reads `physics`.
VAST_API const vast_observer *vast_physics_observers(const vast_physics *physics, size_t *count);

typedef struct vast_physics_hit {
    vast_physics_thing thing;
    double share;      ///< Of the sweep's way, from 0 to 1.
    double time_s;     ///< That share of its duration.
    vast_pos pos;      ///< Where the sweep's centre had got to.
    vast_dvec3 normal; ///< Unit, out of what it met.
    uint64_t reserved[2];
} vast_physics_hit;

/// The first body, walker, ground or plant that a ray or a projectile meets, or VAST_ERR_NOT_FOUND. Bodies are met by
/// their true shapes, as they move on without turning. Of the land it sees what is loaded, and the ground stops its
/// centre. Threads: as `vast_physics_step`.
VAST_API vast_result vast_physics_sweep(vast_physics *physics, const vast_sweep *sweep, vast_physics_hit *hit,
                                        vast_error *error);

// ---- Walkers

/// Makes room for a walker among the bodies, where it is now. NULL `desc` takes every default. It is copied, and its
/// gravity is the physics'. Its `collide`, if any, adds to what is solid. Threads: changes `physics`.
VAST_API vast_result vast_physics_add_walker(vast_physics *physics, const vast_walker *walker,
                                             const vast_walker_desc *desc, double mass_kg, vast_body_id *out,
                                             vast_error *error);
/// As `vast_walker_step`, after each step of the physics and for as long. The walker meets the land, the bodies and the
/// other walkers. It pushes what it walks into, weighs on what it stands on, and is pushed by what hits it. To teleport
/// it, change its `pos`. It waits for ground that is late. `input` and `events` may be NULL.
/// Threads: as `vast_physics_step`.
VAST_API vast_result vast_physics_walk(vast_physics *physics, vast_body_id id, vast_walker *walker,
                                       const vast_walker_input *input, vast_walker_events *events, vast_error *error);

#ifdef __cplusplus
}
#endif
#endif
