// The geometry of streaming: which cells of a layer lie near an observer.
#ifndef VASTI_LAYER_H
#define VASTI_LAYER_H

#include <stdbool.h>
#include <vast/stream.h>

typedef struct vasti_layer {
    vast_stream_layer desc;
    vast_cell_range range;
    double size_m[3];
    bool in_tree; // Another layer is the next level of the same grid, up or down.
} vasti_layer;

vast_result vasti_layer_read(vasti_layer *ours, const vast_stream_layer *theirs, size_t index, vast_error *error);
vast_result vasti_observer_read(vast_observer *ours, const vast_observer *theirs, size_t index, vast_error *error);

// A walk over the cells within a radius.
typedef struct vasti_sweep {
    vast_cell_key key; // The current cell,
    double distance_m; // its distance from the observer,
    double ahead_m;    // and from where the observer is heading.
    const vasti_layer *layer;
    double radius_m, offset_m[3], travel_m[3];
    int64_t home[3], first[3], last[3], step[3]; // Steps count from the observer's cell.
    int64_t current[3];                          // The steps to the current cell.
} vasti_sweep;

// The observer is heading for its position plus `travel_m`. The radius is at most the layer's unload radius.
void vasti_sweep_begin(vasti_sweep *sweep, const vasti_layer *layer, const vast_pos *pos, vast_dvec3 travel_m,
                       double radius_m);
bool vasti_sweep_next(vasti_sweep *sweep);
// How far the current cell's parent is from the observer, in the parent's widths, on the axis where that is most.
double vasti_sweep_parent_gap(const vasti_sweep *sweep);

#endif
