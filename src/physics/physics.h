// The state of a `vast_physics`, which its files share.
#ifndef VASTI_PHYSICS_H
#define VASTI_PHYSICS_H

#include "base/memory.h"
#include "space/cell_map.h"
#include "space/vector.h"

#include <vast/physics.h>

typedef struct vasti_course vasti_course;
typedef struct vasti_scenery vasti_scenery;
typedef struct vasti_walkers vasti_walkers;

// A body or a walker, at its id's slot.
typedef struct vasti_member {
    vast_body_id id;       // Zero if the slot is empty.
    vast_island_id island; // Whose world it is in. Zero until it is first regrouped.
    void *native;          // NULL for a walker.
    // As last read or written, in its island's coordinates. A walker's is its middle's, and is kept here alone.
    vast_engine_body now;
    vast_dvec3 force_n, torque_n_m;       // For the coming step.
    double core_m;                        // The radius of a ball that fits in it.
    double measured_radius_m;             // Of one that the user made, when its core was found.
    uint64_t flags;                       // As the islands last heard them.
    uint64_t teleported_after;            // How many regroups there had been.
    uint32_t joint_count, joints_counted; // As of the last regroup, and in the one in hand.
    bool is_unreported;                   // The islands have not heard of `now`.
    bool is_made;                         // By the engine's `create_body`.
    // Added or set since the last regroup: the islands have its position and velocity, and `now` only the rest. The
    // velocity in `now` serves to notice a change that the user makes through the engine.
    bool is_teleported;
    bool is_struck;   // The engine has answered an impact of its, and it has had one in every step since.
    bool is_grounded; // Near the land, so its island must be at rest.
    bool is_waiting;  // For ground that is late, so the coming step must leave it as it is.
    // For `vasti_member_wake_pile`.
    struct vasti_member *next_to_wake;
} vasti_member;

// An island's world, at its id's slot.
typedef struct vasti_world {
    vast_island_id id; // Zero if the slot is empty.
    void *native;
    vast_origin origin;             // At the physics' time.
    const vast_island_event *shift; // While it is applied.
    bool is_anchored;               // It has something that does not fall, in the step in hand.
    bool is_awake;                  // Some body of it is, in the step in hand.
} vasti_world;

struct vast_physics {
    vast_host host;
    vast_physics_desc desc; // Its time is that of the last step.
    vast_engine engine;
    vast_islands *islands;
    double step_s; // Of the last step, or zero.
    VASTI_ARRAY(vasti_member) members;
    VASTI_ARRAY(vasti_world) worlds;
    vasti_cell_map by_native; // From a body's address to one more than its slot.
    bool has_teleports;

    // The last regroup's. If the engine refuses an event, the next regroup goes on from there.
    uint64_t regroups;
    vast_island_events events;
    size_t events_applied;
    bool is_half_regrouped;
    VASTI_ARRAY(vast_island_link) links;

    // Working memory.
    VASTI_ARRAY(vast_engine_joint) joints;
    VASTI_ARRAY(vast_island_report) reports; // With room for every member.
    VASTI_ARRAY(vasti_course) courses;       // By slot.
    VASTI_ARRAY(void *) awake_worlds;
    VASTI_ARRAY(vast_body_id) near;
    VASTI_ARRAY(vast_sweep_hit) hits;

    vasti_scenery *scenery; // NULL with no land.
    vasti_walkers *walkers; // NULL until there is one.
};

// ---- members.c

// VAST_ERR_STALE if the id names none.
vast_result vasti_member_find(const vast_physics *physics, vast_body_id id, vasti_member **out, vast_error *error);
// Adds a member that has no engine's body yet, at a state in the physics' frame.
vast_result vasti_member_add(vast_physics *physics, const vast_body *state, double radius_m, vasti_member **out,
                             vast_error *error);
// The same for one of the engine's.
vast_result vasti_member_adopt(vast_physics *physics, void *native, const vast_body *state, vasti_member **out,
                               vast_error *error);
// Its exact state, from `now`.
vast_result vasti_member_state(const vast_physics *physics, const vasti_member *member, vast_body *out,
                               vast_error *error);
// Gives it a state in the physics' frame, anywhere. It changes world at the next regroup.
vast_result vasti_member_teleport(vast_physics *physics, vasti_member *member, const vast_body *state,
                                  vast_error *error);
// Gives one that is not teleported a state in its own world, and tells the engine and the islands. Nothing wakes.
vast_result vasti_member_write(vast_physics *physics, vasti_member *member, const vast_local *state, vast_error *error);
// The same during a step, at whose end the islands hear of it.
void vasti_member_correct(const vast_physics *physics, vasti_member *member, vast_local state);
void vasti_member_wake(const vast_physics *physics, vasti_member *member);
// Lists the members whose balls come within a reach. The list lasts until the next such call.
vast_result vasti_members_near(vast_physics *physics, const vast_pos *pos, double reach_m, const vast_body_id **ids,
                               size_t *count, vast_error *error);
// Takes one out of its world and the islands. It wakes nothing.
void vasti_member_drop(vast_physics *physics, vasti_member *member);
// NULL for a pointer that is no member's body.
vasti_member *vasti_member_of(const vast_physics *physics, const void *native);

static inline vasti_world *vasti_member_world(const vast_physics *physics, const vasti_member *member) {
    return &physics->worlds.items[member->island.slot];
}
static inline bool vasti_member_is_live(const vasti_member *member) {
    return member->id.generation != 0;
}
// In the frame, for one that is not teleported.
static inline vast_dvec3 vasti_member_velocity(const vast_physics *physics, const vasti_member *member) {
    return vasti_add(member->now.state.velocity, vasti_member_world(physics, member)->origin.velocity);
}

// ---- waking.c

// A sleeper touches what is within this of its ball.
#define VASTI_SLEEPER_TOUCH_M 0.1

// Wakes a member, the sleepers that it touches, and so on. It overwrites the list of `vasti_members_near`.
void vasti_member_wake_pile(vast_physics *physics, vasti_member *first);

// ---- regroup.c

// Brings a body's `now` from the engine. False, with nothing changed, if that has a NaN or an infinity.
bool vasti_member_read(const vast_physics *physics, vasti_member *member);
// Reads the engine, and puts every member in its world, with its colliders.
vast_result vasti_regroup(vast_physics *physics, double step_s, vast_error *error);
// Tells the islands of every member that `is_unreported`, and that it is now `time`.
vast_result vasti_report(vast_physics *physics, vast_fixed time, vast_error *error);

// ---- sweep.c

typedef struct vasti_sweep_filter {
    bool (*admits)(const void *user, const vasti_member *member);
    const void *user;
    double least_closing_m; // A surface that the whole sweep nears by less than this is passed.
} vasti_sweep_filter;
// The first member that a sweep meets, with no `pos` set; or VAST_ERR_NOT_FOUND. `filter` may be NULL.
vast_result vasti_sweep_members(vast_physics *physics, const vast_sweep *sweep, const vasti_sweep_filter *filter,
                                vast_physics_hit *hit, vast_error *error);

#endif
