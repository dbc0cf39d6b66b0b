// Which preset each segment has.
//
// The track is cut into blocks of one length. Each starts with the same preset, the anchor, and is filled with runs so
// that it ends exactly, on one that the anchor may follow. So a block needs nothing from its neighbours, and the rules
// still hold across every seam.
#ifndef VASTI_PATTERN_H
#define VASTI_PATTERN_H

#include "base/error.h"

#include <vast/track/segments.h>

typedef struct vasti_pattern {
    uint64_t seed;
    uint32_t count, anchor;
    vast_track_preset presets[VAST_MAX_TRACK_PRESETS];
    uint32_t followers[VAST_MAX_TRACK_PRESETS]; // A bit for each preset that may come next.
    uint32_t block_length, phase;
    // By the segments left in a block, a bit for each preset whose run can start there and let the block end exactly.
    uint32_t *can_start;
    size_t table_size;
} vasti_pattern;

// All zero is no run.
typedef struct vasti_run {
    int64_t first;
    uint32_t length, preset;
    uint32_t left; // Of its block, after it.
} vasti_run;

vast_result vasti_pattern_create(vasti_pattern *pattern, const vast_track_desc *desc, const vast_host *host,
                                 vast_error *error);
void vasti_pattern_release(vasti_pattern *pattern, const vast_host *host);
// Moves `run` to the one that holds `index`. That is quick from just before it, and never walks more than one block.
void vasti_pattern_seek(const vasti_pattern *pattern, vasti_run *run, int64_t index);

#endif
