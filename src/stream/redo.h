// Loading cells again after their owner has changed, a round at a time.
//
// A round opens with a change, and takes in others until the next update, which starts it. Its new cells are held back
// while the old ones stay, and all go in together once none is awaited. The owner makes no change while a round runs,
// so every cell of one is made from the same world, and a change on every frame cannot keep it from ending.
#ifndef VASTI_STREAM_REDO_H
#define VASTI_STREAM_REDO_H

#include "stream/streamer.h"

// ---- For the owner

// Whether a change must wait for the round to end.
static inline bool vasti_redo_is_running(const vast_streamer *streamer) {
    return streamer->redo.phase == VASTI_ROUND_RUNNING && streamer->totals.loaded;
}

// Opens a round, if none is open.
void vasti_redo_open(vast_streamer *streamer);
// What the cell has loaded, or is loading, is no longer right.
void vasti_redo_outdate(vast_streamer *streamer, vasti_tracked *cell);
// The owner would now choose other cells for an observer that has not moved.
void vasti_redo_survey_again(vast_streamer *streamer);
// Finishes a load whose cell goes in when the round ends.
void vasti_redo_hold_back(vast_streamer *streamer, vasti_tracked *cell, vasti_held_back made);

// ---- For an update

// Before the cells are settled, and after.
void vasti_redo_keep_old(vast_streamer *streamer);
void vasti_redo_start(vast_streamer *streamer);
// Ends the round, if it is ready.
void vasti_redo_swap(vast_streamer *streamer);

#endif
