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

vast_result vast_grid_locate(const vast_grid *grid, uint32_t level, const vast_pos *pos, vast_cell_key *key,
                             vast_dvec3 *offset_m) {
    vast_pos size, along = vasti_pos_sub(pos, &grid->origin);
    VASTI_TRY(vasti_grid_size(grid, level, &size));
    vast_cell_key found = {.grid = grid->id, .level = level};
    vast_dvec3 offset;
    if (!vasti_pos_valid(pos) || !locate_axis(along.x, size.x, &found.x, &offset.x) ||
        !locate_axis(along.y, size.y, &found.y, &offset.y) || !locate_axis(along.z, size.z, &found.z, &offset.z))
        return VAST_ERR_RANGE;
    *key = found;
    if (offset_m)
        *offset_m = offset;
    return VAST_OK;
}

vast_result vast_grid_corner(const vast_grid *grid, const vast_cell_key *key, vast_pos *out) {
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
