// How urgent each cell is, and the queue of those that could start loading. A rank is worked out only when it is
// needed.
#ifndef VASTI_STREAM_QUEUE_H
#define VASTI_STREAM_QUEUE_H

#include "space/grid.h"
#include "stream/streamer.h"

// Ranks are distances, and these come before any.
enum { VASTI_PINNED_RANK = -2, VASTI_SUPPORT_RANK = -1 };

// For cells of equal rank. Coarse levels come first, since finer ones fall back on them.
static inline bool vasti_wins_tie(const vast_cell_key *a, const vast_cell_key *b) {
    return a->level != b->level ? vasti_level(a) > vasti_level(b)
           : a->grid != b->grid ? a->grid < b->grid
           : a->z != b->z       ? a->z < b->z
           : a->y != b->y       ? a->y < b->y
                                : a->x < b->x;
}

// Takes the observers' moves into account, before about `cell_count` ranks are asked for, or the queue's first.
void vasti_ranks_refresh(vast_streamer *streamer, size_t cell_count);
// Also sets the cell's `parent_gap`.
double vasti_cell_rank(const vast_streamer *streamer, vasti_tracked *cell);

// By its last rank. Nearer cells may be held back until one that is awaited has loaded, so it goes with the nearest.
static inline double vasti_cell_urgency(const vasti_tracked *cell) {
    return cell->is_awaited ? vasti_min(cell->rank, 0) : cell->rank;
}

// Puts the cell in its place in the queue, or takes it out, as it now deserves.
void vasti_queue_review(vast_streamer *streamer, vasti_tracked *cell);

#endif
