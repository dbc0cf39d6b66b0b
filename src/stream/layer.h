// The geometry of streaming: which cells of a layer lie near an observer, and how near.
#ifndef VASTI_LAYER_H
#define VASTI_LAYER_H

#include "space/vector.h"

#include <stdbool.h>
#include <vast/stream.h>

typedef struct vasti_layer {
    vast_stream_layer desc;
    vast_cell_range range;
    double size_m[3];
    double narrowest_m; // Of the sizes that are not zero, or infinite.
    bool in_tree;       // Another layer is the next level of the same grid, up or down.
} vasti_layer;

vast_result vasti_layer_read(vasti_layer *ours, const vast_stream_layer *theirs, size_t index, vast_error *error);

// Where an observer is in a grid.
typedef struct vasti_place {
    int64_t home[3];    // The cell that it is in, or was in lately,
    double offset_m[3]; // and how far it is from that cell's corner.
    uint32_t level;
} vasti_place;

// False beyond the last 64-bit index, where an observer is near no cell.
bool vasti_layer_locate(const vasti_layer *layer, const vast_pos *pos, vasti_place *place);

// From zero to a cell that starts at `low_m`, on one axis.
static inline double vasti_axis_gap(double low_m, double size_m) {
    return vasti_max(vasti_max(low_m, -low_m - size_m), 0);
}

// The same, with its sign.
static inline double vasti_axis_way(double low_m, double size_m) {
    return vasti_min(vasti_max(low_m, 0), low_m + size_m);
}

// How a cell lies from an observer.
typedef struct vasti_nearness {
    double distance_m;
    double ahead_m;    // From where the observer is heading.
    double parent_gap; // To the cell's parent, in the parent's widths, on the axis where that is most.
} vasti_nearness;

// `place` is in the layer's grid, at its level or above. The observer is heading for it plus `travel_m`.
vasti_nearness vasti_layer_nearness(const vasti_layer *layer, const vast_cell_key *key, const vasti_place *place,
                                    vast_dvec3 travel_m);

// A walk over the cells in a box round an observer.
typedef struct vasti_sweep {
    vast_cell_key key; // The current cell,
    double low_m[3];   // its corner from the observer,
    vast_dvec3 way_m;  // the way to its nearest point,
    double distance_m; // and how long that is.
    const vasti_layer *layer;
    vasti_place place;
    int64_t first[3], last[3], step[3]; // Steps count from the observer's cell.
    int64_t next_y, next_z;             // The steps to the next row.
} vasti_sweep;

// The box reaches `reach_m` each way on each axis.
void vasti_sweep_begin(vasti_sweep *sweep, const vasti_layer *layer, const vasti_place *place, vast_dvec3 reach_m);
// Goes on to the next row along X. False after the last.
bool vasti_sweep_next_row(vasti_sweep *sweep);

// Makes the current cell that of an axis's step. Gives its index, and sets the way to it.
static inline int64_t vasti_sweep_axis(vasti_sweep *sweep, int axis, double *way_m) {
    const double size_m = sweep->layer->size_m[axis];
    const int64_t index = sweep->place.home[axis] + sweep->step[axis], wrap = (int64_t)sweep->layer->desc.wrap[axis];
    sweep->low_m[axis] = size_m == 0 ? 0 : (double)sweep->step[axis] * size_m - sweep->place.offset_m[axis];
    *way_m = vasti_axis_way(sweep->low_m[axis], size_m);
    return index < 0 ? index + wrap : index >= wrap ? index - wrap : index;
}

static inline bool vasti_sweep_next(vasti_sweep *sweep) {
    if (sweep->step[0] < sweep->last[0])
        sweep->step[0]++;
    else if (!vasti_sweep_next_row(sweep))
        return false;
    sweep->key.x = vasti_sweep_axis(sweep, 0, &sweep->way_m.x);
    sweep->distance_m = vasti_length(sweep->way_m);
    return true;
}

#endif
