// The edges of triggers, and the sweep over them from where the rider was to where it is.
#ifndef VASTI_TRIGGERS_H
#define VASTI_TRIGGERS_H

#include "track/pattern.h"
#include "track/ruler.h"

typedef struct vasti_edge {
    uint64_t steps; // Into a segment.
    uint64_t trigger_start;
    uint32_t trigger, presets;
    bool once_per_run, is_start;
} vasti_edge;

typedef struct vasti_triggers {
    vasti_edge edges[2 * VAST_MAX_TRACK_TRIGGERS]; // In the order of the track.
    size_t count;
    // The sweep has the edges after `low`, up to and including `high`.
    vasti_mark low, high;
    bool backwards;
    int64_t segment;
    size_t edges_done; // In that segment.
    vasti_run run;
} vasti_triggers;

vast_result vasti_triggers_read(vasti_triggers *triggers, const vast_track_desc *desc, const vasti_ruler *ruler,
                                vast_error *error);
void vasti_triggers_sweep(vasti_triggers *triggers, vasti_mark from, vasti_mark to);
bool vasti_triggers_next(vasti_triggers *triggers, const vasti_pattern *pattern, const vasti_ruler *ruler,
                         vast_track_crossing *out);

#endif
