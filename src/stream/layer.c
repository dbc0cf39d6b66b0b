#include "stream/layer.h"
#include "base/desc.h"
#include "space/fixed.h"
#include "space/grid.h"

#define LONGEST_WRAP (UINT64_C(1) << 60)

vast_result vasti_layer_read(vasti_layer *ours, const vast_stream_layer *theirs, size_t index, vast_error *error) {
    vast_stream_layer *desc = &ours->desc;
    VASTI_READ_AT(vast_stream_layer, desc, theirs, index, error);
    vast_pos size;
    const bool is_fine = desc->level <= UINT32_MAX && vasti_level_is_fine((uint32_t)desc->level);
    vast_result sized = vasti_grid_size(&desc->grid, is_fine ? 0 : desc->level, &size);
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
    ours->narrowest_m = HUGE_VAL;
    for (int axis = 0; axis < 3; axis++) {
        ours->size_m[axis] = vast_fixed_to_double(sizes[axis]) * vasti_level_scale(is_fine ? (uint32_t)desc->level : 0);
        bool bounded = desc->range && ours->size_m[axis] > 0 && !desc->wrap[axis];
        ours->range.min[axis] = bounded ? desc->range->min[axis] : INT64_MIN;
        ours->range.max[axis] = bounded ? desc->range->max[axis] : INT64_MAX;
        if (desc->wrap[axis] > LONGEST_WRAP)
            return vasti_fail(error, VAST_ERR_LIMIT, "layer %zu wraps after more than 2^60 cells", index);
        if (ours->range.min[axis] > ours->range.max[axis])
            return vasti_fail(error, VAST_ERR_ARGUMENT, "layer %zu has a range whose min is above its max", index);
        if (ours->size_m[axis] == 0)
            continue;
        ours->narrowest_m = vasti_min(ours->narrowest_m, ours->size_m[axis]);
        cells *= vasti_min(2 * desc->unload_radius_m / ours->size_m[axis] + 2,
                           desc->wrap[axis] ? (double)desc->wrap[axis]
                                            : (double)ours->range.max[axis] - (double)ours->range.min[axis] + 1);
        if (desc->unload_radius_m / ours->size_m[axis] > 0x1p50)
            cells = HUGE_VAL;
    }
    desc->range = NULL;
    if (cells > VAST_MAX_LAYER_CELLS)
        return vasti_fail(error, VAST_ERR_LIMIT, "layer %zu spans %.3g cells around an observer; the limit is %d",
                          index, cells, VAST_MAX_LAYER_CELLS);
    return VAST_OK;
}

bool vasti_layer_locate(const vasti_layer *layer, const vast_pos *pos, vasti_place *place) {
    vast_cell_key home;
    vast_dvec3 offset;
    if (vast_grid_locate(&layer->desc.grid, (uint32_t)layer->desc.level, pos, &home, &offset) != VAST_OK)
        return false;
    const uint64_t *wrap = layer->desc.wrap;
    *place = (vasti_place){
        {vasti_index_wrap(home.x, wrap[0]), vasti_index_wrap(home.y, wrap[1]), vasti_index_wrap(home.z, wrap[2])},
        {offset.x, offset.y, offset.z},
        home.level};
    return true;
}

vasti_nearness vasti_layer_nearness(const vasti_layer *layer, const vast_cell_key *key, const vasti_place *place,
                                    vast_dvec3 travel_m) {
    const int64_t index[3] = {key->x, key->y, key->z};
    const double travel[3] = {travel_m.x, travel_m.y, travel_m.z};
    double square = 0, ahead_square = 0, parent_gap = 0;
    for (int axis = 0; axis < 3; axis++) {
        double size = layer->size_m[axis], offset = place->offset_m[axis];
        if (size == 0)
            continue;
        // The cell is near, so the difference fits even if the product does not.
        int64_t step = (int64_t)((uint64_t)index[axis] - ((uint64_t)place->home[axis] << (place->level - key->level))),
                wrap = (int64_t)layer->desc.wrap[axis];
        if (wrap)
            step -= wrap * (int64_t)floor(((double)step + 0.5 - offset / size) / (double)wrap + 0.5);
        double low = (double)step * size - offset, gap = vasti_axis_gap(low, size),
               ahead = vasti_axis_gap(low - travel[axis], size);
        square += gap * gap;
        ahead_square += ahead * ahead;
        if (layer->in_tree)
            parent_gap = vasti_max(
                parent_gap, vasti_axis_gap((double)(step - (index[axis] & 1)) * size - offset, 2 * size) / (2 * size));
    }
    return (vasti_nearness){sqrt(square), sqrt(ahead_square), layer->in_tree ? parent_gap : HUGE_VAL};
}

// to − from, held well inside 64 bits.
static int64_t steps_between(int64_t from, int64_t to) {
    const uint64_t far = UINT64_C(1) << 60;
    uint64_t apart = to > from ? (uint64_t)to - (uint64_t)from : (uint64_t)from - (uint64_t)to;
    int64_t held = (int64_t)(apart < far ? apart : far);
    return to > from ? held : -held;
}

void vasti_sweep_begin(vasti_sweep *sweep, const vasti_layer *layer, const vasti_place *place, vast_dvec3 reach_m) {
    const double reach[3] = {reach_m.x, reach_m.y, reach_m.z};
    *sweep = (vasti_sweep){
        .key = {.grid = layer->desc.grid.id, .level = (uint32_t)layer->desc.level}, .layer = layer, .place = *place};
    bool any = true;
    for (int axis = 0; axis < 3; axis++) {
        double size = layer->size_m[axis], offset = place->offset_m[axis];
        if (size == 0)
            continue;
        int64_t first = (int64_t)ceil((offset - reach[axis]) / size) - 1,
                last = (int64_t)floor((offset + reach[axis]) / size),
                min = steps_between(place->home[axis], layer->range.min[axis]),
                max = steps_between(place->home[axis], layer->range.max[axis]);
        // Where the radius reaches all the way round, each cell is met once, the short way.
        int64_t wrap = (int64_t)layer->desc.wrap[axis];
        if (wrap) {
            min = -(wrap - (2 * offset >= size)) / 2;
            max = min + wrap - 1;
        }
        sweep->first[axis] = first > min ? first : min;
        sweep->last[axis] = last < max ? last : max;
        any &= sweep->first[axis] <= sweep->last[axis];
    }
    sweep->step[0] = sweep->last[0];
    sweep->next_y = sweep->first[1];
    sweep->next_z = any ? sweep->first[2] : sweep->last[2] + 1;
}

bool vasti_sweep_next_row(vasti_sweep *sweep) {
    if (sweep->next_z > sweep->last[2])
        return false;
    sweep->step[0] = sweep->first[0];
    sweep->step[1] = sweep->next_y++;
    sweep->step[2] = sweep->next_z;
    if (sweep->next_y > sweep->last[1]) {
        sweep->next_y = sweep->first[1];
        sweep->next_z++;
    }
    sweep->key.y = vasti_sweep_axis(sweep, 1, &sweep->way_m.y);
    sweep->key.z = vasti_sweep_axis(sweep, 2, &sweep->way_m.z);
    return true;
}
