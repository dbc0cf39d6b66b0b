// The finest ground near a ball: which blocks of it are there, and whether any that it may touch has yet to load.
#ifndef VASTI_GROUND_SEARCH_H
#define VASTI_GROUND_SEARCH_H

#include "terrain/terrain.h"

#include <vast/land/land.h>

// However close a tile's samples are, a spire or a shaft may lie between them, or a bridge over them. No real one that
// is so narrow is as tall as this.
#define VASTI_UNSEEN_M 1000.0

// A failure ends the search. `gap_m` is from the ball to the block's box, and is zero or less if they meet.
typedef vast_result vasti_block_taker(void *user, const vasti_tile *tile, int block, double gap_m);

typedef struct vasti_ground_search {
    const vast_terrain *terrain;
    const vast_land *land; // NULL for a terrain alone.
    double headroom_m;     // The ground counts as reaching this much higher, for its plants, and as much lower.
    double fringe_m;       // Blocks this far outside the ball are taken too.
    // Above zero: it asks the tiles of this level alone whether the finest ground may be near, and takes nothing.
    uint32_t level;
    vasti_block_taker *take; // May be NULL, like the watch.
    void *user;
    vasti_tile_watch *watch; // Gets the tiles that the answer rests on.

    // A search sets these, and never clears them.
    bool is_near;    // Loaded ground is.
    bool lacks;      // Ground that is not loaded may be.
    bool is_guessed; // Some is not loaded, and is taken to be far off because coarser ground is.
} vasti_ground_search;

// VAST_ERR_LIMIT for a ball that spans a million tiles.
vast_result vasti_search_ground(vasti_ground_search *search, const vast_pos *centre, double radius_m,
                                vast_error *error);
// The same, with a row of balls that hold the capsule round a path.
vast_result vasti_search_ground_along(vasti_ground_search *search, const vast_pos *from, vast_dvec3 travel_m,
                                      double radius_m, vast_error *error);

#endif
