/// Which bodies share a physics world, where its origin is and how fast that moves. There is no engine in it.
///
/// An island is one of your engine's worlds. Its coordinates are metres from its origin, along the axes of the one
/// frame that all the bodies are in, and its velocities are relative to that origin's. See docs/islands.md.
#ifndef VAST_ISLANDS_H
#define VAST_ISLANDS_H

#include <vast/space/origin.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct vast_islands vast_islands;

/// Names a body until it is removed, and is refused after that. Slots are small and used again, so they can index an
/// array of yours. All zero is no body.
typedef struct vast_body_id {
    uint32_t slot, generation;
} vast_body_id;
/// Names an island until it is destroyed, as a `vast_body_id` does a body.
typedef struct vast_island_id {
    uint32_t slot, generation;
} vast_island_id;

typedef struct vast_islands_desc {
    uint64_t struct_size;
    const vast_host *host;
    vast_frame frame; ///< Of every position and velocity. It is only handed back in origins. Default: the root.
    vast_fixed time;  ///< When it starts.
    double margin_m;  ///< Two bodies share an island once they will come this close during the lead. Default 2.
    double lead_s;    ///< How far ahead the margin looks, or two steps if those are longer. Default 0.1.
    double hold_s;    ///< They part after this long outside twice the margin and twice the lead. Default 2.
    /// How far an island's middle strays before its origin follows. Default 32.
    double boundary_m;
    /// An island that goes faster than this through the frame gives its origin its velocity. Default 100.
    double speed_boundary_m_s;
    /// An update leaves no body's centre farther than this from its origin along any axis, and gives up margins for it.
    /// Only bodies that are linked, or may touch in the coming step, and span more pass it. At least 2. Default 1,024.
    double bound_m;
} vast_islands_desc;

enum {
    /// It never moves, as a building. Its island stays at rest, and it joins no other fixed body's for being near.
    VAST_BODY_FIXED = 1,
    /// It is near something that holds still in the frame, such as the ground, so its island stays at rest.
    VAST_BODY_GROUNDED = 2
};

/// A body, as the islands know it: a ball that moves.
typedef struct vast_island_body {
    vast_pos pos;
    vast_dvec3 velocity; ///< Metres a second, in the frame.
    double radius_m;     ///< From `pos` to its farthest point.
    uint64_t flags;      ///< VAST_BODY_*.
    uint64_t reserved[2];
} vast_island_body;

/// NULL `desc` takes every default. Threads: any.
VAST_API vast_result vast_islands_create(const vast_islands_desc *desc, vast_islands **out, vast_error *error);
/// It raises no events: destroy your worlds yourself. Threads: changes `islands`.
VAST_API void vast_islands_destroy(vast_islands *islands);

/// It is in no island until the next update. Threads: changes `islands`.
VAST_API vast_result vast_islands_add(vast_islands *islands, const vast_island_body *body, vast_body_id *out,
                                      vast_error *error);
/// Take it out of its world yourself. VAST_ERR_STALE if it is gone already. Threads: changes `islands`.
VAST_API vast_result vast_islands_remove(vast_islands *islands, vast_body_id body);
/// Teleports a body. The next update gives it a VAST_ISLAND_MOVE, and reports of it are ignored until then.
/// Threads: changes `islands`.
VAST_API vast_result vast_islands_set(vast_islands *islands, vast_body_id body, const vast_island_body *state,
                                      vast_error *error);
/// A body's exact state as last set or reported, and the island whose world it is in, which is zero before its first
/// update. Either output may be NULL. VAST_ERR_STALE if it is gone. Threads: reads `islands`.
VAST_API vast_result vast_islands_get(const vast_islands *islands, vast_body_id body, vast_island_body *state,
                                      vast_island_id *island);
/// What an island's coordinates are measured from, at the time of the last report. VAST_ERR_STALE if it is gone.
/// Threads: reads `islands`.
VAST_API vast_result vast_islands_origin(const vast_islands *islands, vast_island_id island, vast_origin *out);

/// A joint, which keeps two bodies in one island. With no `b` it is to the world, and keeps the island at rest.
typedef struct vast_island_link {
    vast_body_id a, b;
} vast_island_link;

enum {
    VAST_ISLAND_CREATE = 0, ///< Make an empty world.
    VAST_ISLAND_SHIFT = 1,  ///< Add the offsets to everything that is in the island's world.
    VAST_ISLAND_MOVE = 2,   ///< Take the body out of `from`, if any, and put it in `island`, which may be the same.
    VAST_ISLAND_DESTROY = 3 ///< Its world has no body left.
};

typedef struct vast_island_event {
    uint64_t kind; ///< VAST_ISLAND_*.
    vast_island_id island, from;
    vast_body_id body;
    /// For a shift or a move: what to add to a point and to a velocity, to have them from the new origin.
    vast_dvec3 offset_m, offset_m_s;
    vast_dvec3 pos_m, velocity_m_s; ///< For a move: the body's own, from the new origin.
    uint64_t reserved[2];
} vast_island_event;

/// In the order of their kinds, and the same on every machine and wherever the scene is. Lasts until the next update.
typedef struct vast_island_events {
    const vast_island_event *items;
    size_t count;
    size_t island_count; ///< How many there now are.
    uint64_t reserved[2];
} vast_island_events;

/// Call it before each physics step of `step_s`, with all the joints that there are, and apply the events. Any two
/// bodies that may touch in that step then share an island. A link to a body that is gone is ignored. It may be called
/// again before the step. Allocates only when it holds more than ever before. Threads: changes `islands`.
VAST_API vast_result vast_islands_update(vast_islands *islands, const vast_island_link *links, size_t link_count,
                                         double step_s, vast_island_events *events, vast_error *error);

/// Where the engine has a body, in its island's coordinates.
typedef struct vast_island_report {
    vast_body_id body;
    vast_dvec3 pos_m, velocity_m_s;
    double radius_m;
    uint64_t flags; ///< VAST_BODY_*.
} vast_island_report;

/// Call it after each step, with the `time` at its end, which never goes back. A body that is left out, such as a
/// sleeper, has not moved in its island. It may be called again with the same time, as after a change of velocity.
/// VAST_ERR_STALE if any body is gone. Does not allocate. Threads: changes `islands`.
VAST_API vast_result vast_islands_report(vast_islands *islands, vast_fixed time, const vast_island_report *reports,
                                         size_t count, vast_error *error);

// ---- Asking, across all islands. Bodies are as last added, set or reported. Neither call allocates.

/// Sets `count` to how many bodies' balls come within `reach_m` of `pos`, and writes them, in no useful order. Past
/// `capacity` they are counted and not written. Threads: reads `islands`.
VAST_API vast_result vast_islands_near(const vast_islands *islands, const vast_pos *pos, double reach_m,
                                       vast_body_id *bodies, size_t capacity, size_t *count, vast_error *error);

/// A ray, or a ball that flies straight while every body goes on at its own velocity.
typedef struct vast_sweep {
    uint64_t struct_size;
    vast_pos from;
    vast_dvec3 travel_m; ///< From its start to its end, in the frame.
    double duration_s;   ///< How long that takes. Default: no time, as for a ray.
    double radius_m;
    vast_body_id ignored; ///< Such as whoever fired it.
} vast_sweep;

typedef struct vast_sweep_hit {
    vast_body_id body;
    double share;  ///< Of the way, from 0 to 1, at which it enters the body's ball.
    double time_s; ///< That share of the duration.
    /// Its way through the ball as the body sees it, in metres from the body's centre: cast along that in your engine.
    vast_dvec3 enter_m, leave_m;
    double leave_share;
    uint64_t reserved[2];
} vast_sweep_hit;

/// Sets `count` to how many bodies' balls a sweep meets, and writes the first `capacity` of them, soonest first.
/// Threads: reads `islands`.
VAST_API vast_result vast_islands_sweep(const vast_islands *islands, const vast_sweep *sweep, vast_sweep_hit *hits,
                                        size_t capacity, size_t *count, vast_error *error);

#ifdef __cplusplus
}
#endif
#endif
