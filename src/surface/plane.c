// The endless plane, on which nothing bends or wraps.
#include "space/vector.h"
#include "surface/shape.h"

// A few tiles of this width reach any horizon.
#define TOP_WIDTH_M 30000

static vast_result check(const vast_surface *surface, vast_error *error) {
    (void)surface, (void)error;
    return VAST_OK;
}

static vast_result leave_in_place(const vast_surface *surface, vast_pos *point, vast_dquat *rotation) {
    (void)surface, (void)point;
    *rotation = (vast_dquat){0, 0, 0, 1};
    return VAST_OK;
}

static uint64_t period(const vast_surface *surface, double width_m) {
    (void)surface, (void)width_m;
    return 0;
}

static double fit(const vast_surface *surface, double width_m) {
    (void)surface;
    return width_m;
}

static bool is_top_width(const vast_surface *surface, double width_m) {
    (void)surface;
    return width_m >= TOP_WIDTH_M;
}

static double sag(const vast_surface *surface, double step_m) {
    (void)surface, (void)step_m;
    return 0;
}

static double rise(const vast_surface *surface, double step_m, vast_dvec3 at_m) {
    (void)surface, (void)step_m, (void)at_m;
    return 0;
}

static vast_dvec3 reach(const vast_surface *surface, double height_m, double radius_m) {
    (void)surface, (void)height_m;
    return (vast_dvec3){radius_m, radius_m, radius_m};
}

static double least_across(const vast_surface *surface, double height_m, double across_m) {
    (void)surface, (void)height_m;
    return across_m;
}

static vast_result tile(vasti_tiling *tiling, uint32_t levels, vast_error *error) {
    (void)levels, (void)error;
    tiling->period = 0;
    return VAST_OK;
}

static int wrap(const vasti_tiling *tiling, vast_cell_key *key) {
    (void)tiling, (void)key;
    return 0;
}

static vast_dvec3 bend(const vasti_tiling *tiling, const vast_cell_key *key, vast_dvec3 offset_m, vast_dquat *turn) {
    (void)tiling, (void)key;
    if (turn)
        *turn = (vast_dquat){0, 0, 0, 1};
    return offset_m;
}

// No cell of a plane is turned.
static vasti_bounds bounds(const vasti_tiling *tiling, const vast_cell_key *key, vast_dquat rotation, vast_dvec3 low_m,
                           vast_dvec3 high_m) {
    (void)tiling, (void)key, (void)rotation;
    return (vasti_bounds){vasti_scale(vasti_add(low_m, high_m), 0.5), vasti_scale(vasti_sub(high_m, low_m), 0.5)};
}

const vasti_surface_shape *vasti_plane_shape(void) {
    static const vasti_surface_shape plane = {.up_axes = {0, 1, 0},
                                              .check = check,
                                              .place = leave_in_place,
                                              .flatten = leave_in_place,
                                              .period = period,
                                              .fit = fit,
                                              .is_top_width = is_top_width,
                                              .sag = sag,
                                              .rise = rise,
                                              .reach = reach,
                                              .least_across = least_across,
                                              .tile = tile,
                                              .wrap = wrap,
                                              .bend = bend,
                                              .bounds = bounds};
    return &plane;
}
