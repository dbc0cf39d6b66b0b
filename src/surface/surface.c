#include "surface/surface.h"
#include "base/desc.h"
#include "space/fixed.h"
#include "surface/shape.h"

static vast_result read_surface(vast_surface *ours, const vast_surface *theirs, const vast_pos *point) {
    VASTI_READ(vast_surface, ours, theirs, NULL);
    if (!(ours->ring_radius_m >= 0 && ours->ring_radius_m <= VASTI_LARGEST_RING_M))
        return VAST_ERR_ARGUMENT;
    return vasti_pos_valid(&ours->origin) && vasti_pos_valid(point) ? VAST_OK : VAST_ERR_RANGE;
}

vast_result vast_surface_place(const vast_surface *surface, const vast_pos *flat, vast_pos *pos, vast_dquat *rotation) {
    vast_surface own;
    VASTI_TRY(read_surface(&own, surface, flat));
    vast_pos point = *flat;
    vast_dquat turn;
    VASTI_TRY(vasti_shape_of_surface(&own)->place(&own, &point, &turn));
    VASTI_TRY(vast_pos_sum(&own.origin, &point, pos));
    if (rotation)
        *rotation = turn;
    return VAST_OK;
}

vast_result vast_surface_flatten(const vast_surface *surface, const vast_pos *pos, vast_pos *flat,
                                 vast_dquat *rotation) {
    vast_surface own;
    VASTI_TRY(read_surface(&own, surface, pos));
    vast_pos point = vasti_pos_sub(pos, &own.origin);
    vast_dquat turn;
    if (!vasti_pos_valid(&point))
        return VAST_ERR_RANGE;
    VASTI_TRY(vasti_shape_of_surface(&own)->flatten(&own, &point, &turn));
    *flat = point;
    if (rotation)
        *rotation = turn;
    return VAST_OK;
}

vast_result vasti_surface_check(const vast_surface *surface, vast_error *error) {
    return vasti_shape_of_surface(surface)->check(surface, error);
}

bool vasti_surface_is_plane(const vast_surface *surface) {
    return vasti_shape_of_surface(surface) == vasti_plane_shape();
}

vast_dvec3 vasti_surface_up_axes(const vast_surface *surface) {
    return vasti_shape_of_surface(surface)->up_axes;
}

uint64_t vasti_surface_period(const vast_surface *surface, double width_m) {
    return vasti_shape_of_surface(surface)->period(surface, width_m);
}

double vasti_surface_fit(const vast_surface *surface, double width_m) {
    return vasti_shape_of_surface(surface)->fit(surface, width_m);
}

bool vasti_surface_is_top_width(const vast_surface *surface, double width_m) {
    return vasti_shape_of_surface(surface)->is_top_width(surface, width_m);
}

double vasti_surface_sag(const vast_surface *surface, double step_m) {
    return vasti_shape_of_surface(surface)->sag(surface, step_m);
}

double vasti_surface_rise(const vast_surface *surface, double step_m, vast_dvec3 at_m) {
    return vasti_shape_of_surface(surface)->rise(surface, step_m, at_m);
}

vast_dvec3 vasti_surface_reach(const vast_surface *surface, double height_m, double radius_m) {
    return vasti_shape_of_surface(surface)->reach(surface, height_m, radius_m);
}

double vasti_surface_least_across(const vast_surface *surface, double height_m, double across_m) {
    return vasti_shape_of_surface(surface)->least_across(surface, height_m, across_m);
}
