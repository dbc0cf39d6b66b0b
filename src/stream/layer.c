#include "stream/layer.h"
#include "base/desc.h"
#include "space/fixed.h"
#include "space/grid.h"
#include "space/vector.h"

#include <string.h>

#define LONGEST_WRAP (UINT64_C(1) << 60)

vast_result vasti_layer_read(vasti_layer *ours, const vast_stream_layer *theirs, size_t index, vast_error *error) {
    vast_stream_layer *desc = &ours->desc;
    VASTI_READ_AT(vast_stream_layer, desc, theirs, index, error);
    vast_pos size;
    vast_result sized = vasti_grid_size(&desc->grid, desc->level, &size);
    if (sized != VAST_OK)
        return vasti_fail(error, sized, "layer %zu has a cell size that is negative or NaN, or a grid out of range",
                          index);
    desc->unload_radius_m = vasti_or(desc->unload_radius_m, 1.25 * desc->load_radius_m);
    if (!vasti_positive(desc->load_radius_m) || !isfinite(desc->unload_radius_m) ||
        desc->unload_radius_m < desc->load_radius_m)
        return vasti_fail(error, VAST_ERR_ARGUMENT,
                          "layer %zu needs 0 < load radius <= unload radius; they are %g and %g", index,
                          desc->load_radius_m, desc->unload_radius_m);
    const vast_fixed sizes[3] = {size.x, size.y, size.z};
    double cells = 1;
    for (int axis = 0; axis < 3; axis++) {
        ours->size_m[axis] = vast_fixed_to_double(sizes[axis]);
        bool bounded = desc->range && ours->size_m[axis] > 0 && !desc->wrap[axis];
        ours->range.min[axis] = bounded ? desc->range->min[axis] : INT64_MIN;
        ours->range.max[axis] = bounded ? desc->range->max[axis] : INT64_MAX;
        if (desc->wrap[axis] > LONGEST_WRAP)
            return vasti_fail(error, VAST_ERR_LIMIT, "layer %zu wraps after more than 2^60 cells", index);
        if (ours->range.min[axis] > ours->range.max[axis])
            return vasti_fail(error, VAST_ERR_ARGUMENT, "layer %zu has a range whose min is above its max", index);
        if (ours->size_m[axis] > 0)
            cells *= vasti_min(2 * desc->unload_radius_m / ours->size_m[axis] + 2,
                               desc->wrap[axis] ? (double)desc->wrap[axis]
                                                : (double)ours->range.max[axis] - (double)ours->range.min[axis] + 1);
        if (ours->size_m[axis] > 0 && desc->unload_radius_m / ours->size_m[axis] > 0x1p50)
            cells = HUGE_VAL;
    }
    desc->range = NULL;
    if (cells > VAST_MAX_LAYER_CELLS)
        return vasti_fail(error, VAST_ERR_LIMIT, "layer %zu spans %.3g cells around an observer; the limit is %d",
                          index, cells, VAST_MAX_LAYER_CELLS);
    return VAST_OK;
}

vast_result vasti_observer_read(vast_observer *ours, const vast_observer *theirs, size_t index, vast_error *error) {
    VASTI_READ_AT(vast_observer, ours, theirs, index, error);
    if (!vasti_pos_valid(&ours->pos))
        return vasti_fail(error, VAST_ERR_RANGE, "observer %zu is " VASTI_RANGE_TEXT, index);
    if (!vasti_finite(ours->velocity))
        return vasti_fail(error, VAST_ERR_ARGUMENT, "the velocity of observer %zu is NaN or infinite", index);
    return VAST_OK;
}

// to − from, held well inside 64 bits.
static int64_t steps_between(int64_t from, int64_t to) {
    const uint64_t far = UINT64_C(1) << 60;
    uint64_t apart = to > from ? (uint64_t)to - (uint64_t)from : (uint64_t)from - (uint64_t)to;
    int64_t held = (int64_t)(apart < far ? apart : far);
    return to > from ? held : -held;
}

void vasti_sweep_begin(vasti_sweep *sweep, const vasti_layer *layer, const vast_pos *pos, vast_dvec3 travel_m,
                       double radius_m) {
    vast_cell_key home = {0};
    vast_dvec3 offset = {0};
    // An observer beyond the last 64-bit index is near no cell.
    bool any = vast_grid_locate(&layer->desc.grid, (uint32_t)layer->desc.level, pos, &home, &offset) == VAST_OK;
    *sweep = (vasti_sweep){.key = home,
                           .layer = layer,
                           .radius_m = radius_m,
                           .offset_m = {offset.x, offset.y, offset.z},
                           .travel_m = {travel_m.x, travel_m.y, travel_m.z},
                           .home = {home.x, home.y, home.z}};
    for (int axis = 0; axis < 3; axis++) {
        if (layer->size_m[axis] == 0)
            continue;
        int64_t first = (int64_t)ceil((sweep->offset_m[axis] - radius_m) / layer->size_m[axis]) - 1;
        int64_t last = (int64_t)floor((sweep->offset_m[axis] + radius_m) / layer->size_m[axis]);
        int64_t min = steps_between(sweep->home[axis], layer->range.min[axis]),
                max = steps_between(sweep->home[axis], layer->range.max[axis]);
        // Where the radius reaches all the way round, each cell is met once, the short way.
        int64_t wrap = (int64_t)layer->desc.wrap[axis];
        if (wrap) {
            sweep->home[axis] = vasti_index_wrap(sweep->home[axis], (uint64_t)wrap);
            min = -(wrap - (2 * sweep->offset_m[axis] >= layer->size_m[axis])) / 2;
            max = min + wrap - 1;
        }
        sweep->step[axis] = sweep->first[axis] = first > min ? first : min;
        sweep->last[axis] = last < max ? last : max;
        any &= sweep->first[axis] <= sweep->last[axis];
    }
    if (!any)
        sweep->step[2] = sweep->last[2] + 1;
}

static double distance_from(const vasti_sweep *sweep, double share_of_travel) {
    double square = 0;
    for (int axis = 0; axis < 3; axis++) {
        double size = sweep->layer->size_m[axis];
        double low =
            (double)sweep->step[axis] * size - (sweep->offset_m[axis] + share_of_travel * sweep->travel_m[axis]);
        double gap = size == 0 ? 0 : vasti_max(vasti_max(low, -low - size), 0);
        square += gap * gap;
    }
    return sqrt(square);
}

bool vasti_sweep_next(vasti_sweep *sweep) {
    int64_t *step = sweep->step;
    while (step[2] <= sweep->last[2]) {
        sweep->distance_m = distance_from(sweep, 0);
        bool near = sweep->distance_m <= sweep->radius_m;
        if (near) {
            sweep->ahead_m = distance_from(sweep, 1);
            memcpy(sweep->current, step, sizeof sweep->current);
            sweep->key.x = vasti_index_wrap(sweep->home[0] + step[0], sweep->layer->desc.wrap[0]);
            sweep->key.y = vasti_index_wrap(sweep->home[1] + step[1], sweep->layer->desc.wrap[1]);
            sweep->key.z = vasti_index_wrap(sweep->home[2] + step[2], sweep->layer->desc.wrap[2]);
        }
        for (int axis = 0; ++step[axis] > sweep->last[axis] && axis < 2; axis++)
            step[axis] = sweep->first[axis];
        if (near)
            return true;
    }
    return false;
}

double vasti_sweep_parent_gap(const vasti_sweep *sweep) {
    double gap = 0;
    for (int axis = 0; axis < 3; axis++) {
        if (sweep->layer->size_m[axis] == 0)
            continue;
        int64_t step = sweep->current[axis], first_child = step - ((sweep->home[axis] ^ step) & 1);
        double low = ((double)first_child - sweep->offset_m[axis] / sweep->layer->size_m[axis]) / 2;
        gap = vasti_max(gap, vasti_max(low, -low - 1));
    }
    return gap;
}
