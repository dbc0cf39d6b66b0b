// What each shape of surface supplies, in a file of its own. surface.h and tiling.h say what the functions do.
#ifndef VASTI_SURFACE_SHAPE_H
#define VASTI_SURFACE_SHAPE_H

#include "surface/tiling.h"

#define VASTI_LARGEST_RING_M 1e9

typedef struct vasti_surface_shape {
    vast_dvec3 up_axes;
    vast_result (*check)(const vast_surface *surface, vast_error *error);
    // Both change a point in place. Placed points are measured from the surface's origin.
    vast_result (*place)(const vast_surface *surface, vast_pos *point, vast_dquat *rotation);
    vast_result (*flatten)(const vast_surface *surface, vast_pos *point, vast_dquat *rotation);

    uint64_t (*period)(const vast_surface *surface, double width_m);
    double (*fit)(const vast_surface *surface, double width_m);
    bool (*is_top_width)(const vast_surface *surface, double width_m);
    double (*sag)(const vast_surface *surface, double step_m);
    double (*rise)(const vast_surface *surface, double step_m, vast_dvec3 at_m);
    vast_dvec3 (*reach)(const vast_surface *surface, double height_m, double radius_m);
    double (*least_across)(const vast_surface *surface, double height_m, double across_m);

    // Checks that the grid fits, and sets the period.
    vast_result (*tile)(vasti_tiling *tiling, uint32_t levels, vast_error *error);
    int (*wrap)(const vasti_tiling *tiling, vast_cell_key *key);
    vast_dvec3 (*bend)(const vasti_tiling *tiling, const vast_cell_key *key, vast_dvec3 offset_m, vast_dquat *turn);
    vasti_bounds (*bounds)(const vasti_tiling *tiling, const vast_cell_key *key, vast_dquat rotation, vast_dvec3 low_m,
                           vast_dvec3 high_m);
} vasti_surface_shape;

const vasti_surface_shape *vasti_plane_shape(void);
const vasti_surface_shape *vasti_ring_shape(void);

static inline const vasti_surface_shape *vasti_shape_of_surface(const vast_surface *surface) {
    return surface->ring_radius_m != 0 ? vasti_ring_shape() : vasti_plane_shape();
}

#endif
