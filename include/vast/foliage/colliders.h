/// Colliders that come and go round actors, as events over a pool. It suits any physics engine.
#ifndef VAST_FOLIAGE_COLLIDERS_H
#define VAST_FOLIAGE_COLLIDERS_H

#include <vast/foliage/query.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct vast_colliders vast_colliders;

typedef struct vast_colliders_desc {
    uint64_t struct_size;
    const vast_foliage *foliage; ///< Must outlive it. Its host lends the memory.
    size_t capacity;             ///< Slots in the pool, up to 2^24. Default 4,096.
    /// How long an actor goes between searches. Each covers its path for that long, so a longer one costs more
    /// colliders and fewer searches. One that leaves its path is served at once. Default 0.25.
    double interval_s;
} vast_colliders_desc;

/// Something that may hit plants or the ground.
typedef struct vast_actor {
    vast_pos pos;        ///< In the foliage's frame.
    vast_dvec3 velocity; ///< Metres a second.
    double radius_m;     ///< Its own size, and as much more as should be solid.
    /// Actors of one group share their colliders, and each group has its own: give each physics world a number.
    uint64_t group;
} vast_actor;

/// Lasts until the next update. Take `left` first, since a slot may be in both lists.
typedef struct vast_collider_events {
    const uint32_t *left; ///< Slots whose collider is to go.
    size_t left_count;
    const uint32_t *entered; ///< Slots that need one.
    size_t entered_count;
    const vast_obstacle *pool; ///< By slot. It never moves. An empty slot has a NULL `patch`.
    size_t live_count;
    uint64_t reserved[2];
} vast_collider_events;

/// An empty pool. Threads: reads the foliage.
VAST_API vast_result vast_colliders_create(const vast_colliders_desc *desc, vast_colliders **out, vast_error *error);
/// It raises no events: remove the colliders that are live yourself. Threads: changes `colliders`.
VAST_API void vast_colliders_destroy(vast_colliders *colliders);
/// How many slots the pool has. Threads: reads `colliders`.
VAST_API size_t vast_colliders_capacity(const vast_colliders *colliders);
/// The group of the actors that a slot is for, or was last for. Zero past the capacity. Threads: reads `colliders`.
VAST_API uint64_t vast_colliders_group(const vast_colliders *colliders, uint32_t slot);
/// Call it before each physics step of `step_s`. After it, every shape that an actor's radius can reach in that step
/// has one slot in the actor's group, whatever teleported, loaded or was felled. Actors may come and go; it is fastest
/// if they keep their order. VAST_ERR_LIMIT if the pool is too small. Allocates only when it holds more than ever
/// before. Threads: changes `colliders`, reads the foliage.
VAST_API vast_result vast_colliders_update(vast_colliders *colliders, const vast_actor *actors, size_t actor_count,
                                           double step_s, vast_collider_events *events, vast_error *error);

#ifdef __cplusplus
}
#endif
#endif
