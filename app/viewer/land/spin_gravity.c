#include "viewer/land/spin_gravity.h"

#include <math.h>

double spin_gravity_rate(const vast_surface *surface) {
    return surface->ring_radius_m > 0 ? sqrt(VAST_STANDARD_GRAVITY / surface->ring_radius_m) : 0;
}

// Unrolled, the axis is straight above wherever the walker is.
bool spin_gravity_follow(vast_gravity **gravity, const vast_surface *surface, const vast_pos *feet, vast_error *error) {
    const double radius_m = surface->ring_radius_m;
    if (radius_m == 0)
        return true;
    vast_gravity_field field = {
        .struct_size = sizeof field, .kind = VAST_GRAVITY_SPIN_TRUE, .spin_rad_s = spin_gravity_rate(surface)};
    const vast_pos floor = {feet->x, surface->origin.y, feet->z};
    TRY(check(vast_pos_add(&floor, &(vast_dvec3){0, radius_m, 0}, &field.centre), error));
    return (*gravity ? vast_gravity_set(*gravity, 0, &field, error)
                     : vast_gravity_create(NULL, &field, 1, gravity, error)) == VAST_OK;
}
