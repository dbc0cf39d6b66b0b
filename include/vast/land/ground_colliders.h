/// Pieces of the finest ground that come and go round actors, as events over a pool. It suits any physics engine.
/// See docs/ground-colliders.md.
#ifndef VAST_LAND_GROUND_COLLIDERS_H
#define VAST_LAND_GROUND_COLLIDERS_H

#include <vast/land/land.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    VAST_PIECE_SQUARES = 8, ///< Along each side of a piece.
    VAST_PIECE_POINTS = 81, ///< Nine by nine.
    VAST_PIECE_INDICES = 6 * VAST_PIECE_SQUARES * VAST_PIECE_SQUARES
};

/// One block of a tile. No piece has a hole, and no two of a group overlap: where there is a finer tile, the coarser
/// one gives no piece. Each square is cut from its corner of least X and Z to the opposite one.
typedef struct vast_ground_piece {
    vast_pos pos;        ///< Its zero: over its first point, and about halfway up its heights.
    vast_dquat rotation; ///< Of its axes, whose +Y is up at `pos`. None, but on a ring.
    double spacing_m;    ///< Between its points. Zero in an empty slot.
    double height_m;     ///< Of `pos`, as the land measures heights.
    uint64_t group;      ///< Of the actors that it is for.
    vast_cell_key tile;
    uint32_t block;   ///< Which of that tile's VAST_TILE_BLOCKS it is.
    uint32_t is_bent; ///< Nonzero on a ring, where it is no heightfield: take `vast_ground_colliders_mesh`.
    uint32_t unused;
    /// Above `pos`. Point (i, j) is i spacings along X and j along Z, at `[j * (VAST_PIECE_SQUARES + 1) + i]`.
    float heights[VAST_PIECE_POINTS];
    uint64_t reserved[2];
} vast_ground_piece;

typedef struct vast_ground_colliders vast_ground_colliders;

/// It has a land or a terrain, which must outlive it, and whose host lends the memory.
typedef struct vast_ground_colliders_desc {
    uint64_t struct_size;
    const vast_land *land;
    /// With no land, the finest ground is level 0, and each tile below that which has been added with its parents.
    const vast_terrain *terrain;
    uint64_t capacity; ///< Slots in the pool, up to 2^24. Default 1,024.
    double interval_s; ///< As in `vast_colliders_desc`.
} vast_ground_colliders_desc;

/// Lasts until the next update. Take `left` first, since a slot may be in both lists.
typedef struct vast_ground_events {
    const uint32_t *left; ///< Slots whose collider is to go.
    size_t left_count;
    const uint32_t *entered; ///< Slots that need one.
    size_t entered_count;
    /// By slot. It never moves, and a piece stays as it is until it leaves, so an engine may borrow its heights.
    const vast_ground_piece *pool;
    size_t live_count;
    /// The indices, rising, of the actors that may reach ground in this step which is not loaded. Hold them still.
    const size_t *lacking;
    size_t lacking_count;
    uint64_t reserved[2];
} vast_ground_events;

/// An empty pool. Threads: reads the land or the terrain.
VAST_API vast_result vast_ground_colliders_create(const vast_ground_colliders_desc *desc, vast_ground_colliders **out,
                                                  vast_error *error);
/// It raises no events: remove the colliders that are live yourself. Threads: changes `colliders`.
VAST_API void vast_ground_colliders_destroy(vast_ground_colliders *colliders);
/// Call it before each physics step of `step_s`. After it, all the ground that an actor's radius can reach in that step
/// has a slot in the actor's group, or else the actor is `lacking`: coarser ground never stands in. A piece is replaced
/// only if its heights change, or tiles of another level take its place. Actors may come and go; it is fastest if they
/// keep their order. VAST_ERR_LIMIT if the pool is too small, or an actor spans a million tiles. Allocates only when it
/// holds more than ever before. Threads: changes `colliders`, reads the land or the terrain.
VAST_API vast_result vast_ground_colliders_update(vast_ground_colliders *colliders, const vast_actor *actors,
                                                  size_t actor_count, double step_s, vast_ground_events *events,
                                                  vast_error *error);
/// Writes one of its pieces as triangles, flat or bent: VAST_PIECE_POINTS vertices in the piece's axes from its `pos`,
/// and VAST_PIECE_INDICES indices, counter-clockwise from above. Those are the same for every piece, and may be NULL.
/// Threads: reads `colliders`.
VAST_API void vast_ground_colliders_mesh(const vast_ground_colliders *colliders, const vast_ground_piece *piece,
                                         vast_vec3 *vertices, uint32_t *indices);

#ifdef __cplusplus
}
#endif
#endif
