#include "surface/tiling.h"
#include "space/cell_map.h"
#include "space/grid.h"
#include "surface/shape.h"

vast_result vasti_tiling_make(vasti_tiling *tiling, const vast_surface *surface, const vast_grid *grid, uint32_t levels,
                              vast_error *error) {
    *tiling = (vasti_tiling){.shape = vasti_shape_of_surface(surface), .surface = *surface, .grid = *grid};
    return tiling->shape->tile(tiling, levels, error);
}

int vasti_tiling_wrap(const vasti_tiling *tiling, vast_cell_key *key) {
    return tiling->shape->wrap(tiling, key);
}

bool vasti_tiling_names(const vasti_tiling *tiling, const vast_cell_key *key) {
    vast_cell_key wrapped = *key;
    vasti_tiling_wrap(tiling, &wrapped);
    return vasti_cell_equal(&wrapped, key);
}

bool vasti_tiling_neighbour(const vasti_tiling *tiling, const vast_cell_key *key, int64_t along_x, int64_t along_z,
                            vast_cell_key *out, int *turns) {
    int64_t x, z;
    if (!vasti_index_add(key->x, along_x, &x) || !vasti_index_add(key->z, along_z, &z))
        return false;
    *out = (vast_cell_key){key->grid, key->level, x, key->y, z};
    int turned = vasti_tiling_wrap(tiling, out);
    if (turns)
        *turns = turned;
    return true;
}

vast_result vasti_tiling_locate(const vasti_tiling *tiling, uint32_t level, const vast_pos *flat, vast_cell_key *key,
                                vast_dvec3 *offset_m) {
    VASTI_TRY(vast_grid_locate(&tiling->grid, level, flat, key, offset_m));
    vasti_tiling_wrap(tiling, key);
    return VAST_OK;
}

vast_result vasti_tiling_pose(const vasti_tiling *tiling, const vast_cell_key *key, vast_pos *pos,
                              vast_dquat *rotation) {
    vast_pos flat;
    VASTI_TRY(vast_grid_corner(&tiling->grid, key, &flat));
    return vast_surface_place(&tiling->surface, &flat, pos, rotation);
}

vast_dvec3 vasti_tiling_bend(const vasti_tiling *tiling, const vast_cell_key *key, vast_dvec3 offset_m,
                             vast_dquat *turn) {
    return tiling->shape->bend(tiling, key, offset_m, turn);
}

vasti_bounds vasti_tiling_bounds(const vasti_tiling *tiling, const vast_cell_key *key, vast_dquat rotation,
                                 vast_dvec3 low_m, vast_dvec3 high_m) {
    return tiling->shape->bounds(tiling, key, rotation, low_m, high_m);
}
