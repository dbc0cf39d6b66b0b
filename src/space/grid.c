#include "space/grid.h"
#include "base/error.h"
#include "space/fixed.h"

static vast_result axis_size(double cell_m, uint64_t level, vast_fixed *out) {
    VASTI_TRY(vast_fixed_from_double(cell_m, out));
    if (cell_m < 0 || (cell_m > 0 && vasti_fixed_is_zero(*out)))
        return VAST_ERR_ARGUMENT;
    return level < 63 && vasti_fixed_times(*out, INT64_C(1) << level, out) ? VAST_OK : VAST_ERR_RANGE;
}

vast_result vasti_grid_size(const vast_grid *grid, uint64_t level, vast_pos *out) {
    if (grid->reserved)
        return VAST_ERR_VERSION;
    if (!vasti_pos_valid(&grid->origin))
        return VAST_ERR_RANGE;
    VASTI_TRY(axis_size(grid->cell_m.x, level, &out->x));
    VASTI_TRY(axis_size(grid->cell_m.y, level, &out->y));
    return axis_size(grid->cell_m.z, level, &out->z);
}

static bool locate_axis(vast_fixed along, vast_fixed size, int64_t *index, double *offset_m) {
    vast_fixed quotient = {0, 0};
    if (!vasti_fixed_is_zero(size))
        quotient = vasti_fixed_divide(along, size, &along);
    *index = (int64_t)quotient.lo;
    *offset_m = vast_fixed_to_double(along);
    return quotient.hi == (*index < 0 ? -1 : 0);
}

// ---- Levels below zero. A cell of level 0 need not be a whole number of their cells, so each corner is rounded down.

// The way to the start of a part of a cell that is cut into 2^depth.
static bool part_start(vast_fixed size, unsigned depth, int64_t part, vast_fixed *out) {
    if (!vasti_fixed_times(size, part, out))
        return false;
    *out = (vast_fixed){out->lo >> depth | (uint64_t)out->hi << (64 - depth), out->hi >> depth};
    return true;
}

static bool locate_fine_axis(vast_fixed along, vast_fixed size, unsigned depth, int64_t *index, double *offset_m) {
    if (vasti_fixed_is_zero(size))
        return locate_axis(along, size, index, offset_m);
    const int64_t parts = INT64_C(1) << depth;
    const vast_fixed whole = vasti_fixed_divide(along, size, &along);
    vast_fixed scaled, start;
    if (whole.hi != ((int64_t)whole.lo < 0 ? -1 : 0) || (int64_t)whole.lo < INT64_MIN / parts ||
        (int64_t)whole.lo > INT64_MAX / parts || !vasti_fixed_times(along, parts, &scaled))
        return false;
    scaled.lo |= (uint64_t)parts - 1;
    const int64_t part = (int64_t)vasti_fixed_divide(scaled, size, &scaled).lo;
    if (!part_start(size, depth, part, &start))
        return false;
    *index = (int64_t)whole.lo * parts + part;
    *offset_m = vast_fixed_to_double(vasti_fixed_sub(along, start));
    return true;
}

static vast_result locate_fine(const vast_grid *grid, const vast_pos *along, vast_cell_key *key, vast_dvec3 *offset_m) {
    const unsigned depth = 0 - key->level;
    vast_pos size;
    VASTI_TRY(vasti_grid_size(grid, 0, &size));
    return locate_fine_axis(along->x, size.x, depth, &key->x, &offset_m->x) &&
                   locate_fine_axis(along->y, size.y, depth, &key->y, &offset_m->y) &&
                   locate_fine_axis(along->z, size.z, depth, &key->z, &offset_m->z)
               ? VAST_OK
               : VAST_ERR_RANGE;
}

static bool fine_corner_axis(vast_fixed *size, unsigned depth, int64_t index) {
    vast_fixed start;
    if (!part_start(*size, depth, (int64_t)((uint64_t)index & ((1u << depth) - 1)), &start) ||
        !vasti_fixed_times(*size, vasti_index_up(index, depth), size))
        return false;
    *size = vasti_fixed_add(*size, start);
    return true;
}

static vast_result fine_corner(const vast_grid *grid, const vast_cell_key *key, vast_pos *out) {
    const unsigned depth = 0 - key->level;
    vast_pos along;
    VASTI_TRY(vasti_grid_size(grid, 0, &along));
    if (!fine_corner_axis(&along.x, depth, key->x) || !fine_corner_axis(&along.y, depth, key->y) ||
        !fine_corner_axis(&along.z, depth, key->z))
        return VAST_ERR_RANGE;
    return vast_pos_sum(&grid->origin, &along, out);
}

// ---- Any level

vast_result vast_grid_locate(const vast_grid *grid, uint32_t level, const vast_pos *pos, vast_cell_key *key,
                             vast_dvec3 *offset_m) {
    vast_pos size, along = vasti_pos_sub(pos, &grid->origin);
    vast_cell_key found = {.grid = grid->id, .level = level};
    vast_dvec3 offset;
    if (vasti_level_is_fine(level)) {
        VASTI_TRY(locate_fine(grid, &along, &found, &offset));
    } else {
        VASTI_TRY(vasti_grid_size(grid, level, &size));
        if (!locate_axis(along.x, size.x, &found.x, &offset.x) || !locate_axis(along.y, size.y, &found.y, &offset.y) ||
            !locate_axis(along.z, size.z, &found.z, &offset.z))
            return VAST_ERR_RANGE;
    }
    if (!vasti_pos_valid(pos))
        return VAST_ERR_RANGE;
    *key = found;
    if (offset_m)
        *offset_m = offset;
    return VAST_OK;
}

vast_result vast_grid_corner(const vast_grid *grid, const vast_cell_key *key, vast_pos *out) {
    if (vasti_level_is_fine(key->level))
        return fine_corner(grid, key, out);
    vast_pos along;
    VASTI_TRY(vasti_grid_size(grid, key->level, &along));
    if (!vasti_fixed_times(along.x, key->x, &along.x) || !vasti_fixed_times(along.y, key->y, &along.y) ||
        !vasti_fixed_times(along.z, key->z, &along.z))
        return VAST_ERR_RANGE;
    return vast_pos_sum(&grid->origin, &along, out);
}

vast_result vast_grid_position(const vast_grid *grid, const vast_cell_key *key, const vast_dvec3 *offset_m,
                               vast_pos *out) {
    vast_pos corner;
    VASTI_TRY(vast_grid_corner(grid, key, &corner));
    return vast_pos_add(&corner, offset_m, out);
}
