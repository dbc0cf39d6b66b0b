// Foresees a body's step under gravity, and tells afterwards whether it flew free.
#include "physics/flight.h"

// A share of what gravity added. Damping stays under it.
#define FREE_WITHIN 0.25

vasti_flight vasti_flight_foresee(const vast_gravity *gravity, const vast_pos *base, vast_dvec3 offset,
                                  vast_dvec3 velocity, double step_s) {
    gravity = vasti_gravity_or_default(gravity);
    const vasti_flier end = vasti_fly(gravity, base, (vasti_flier){offset, velocity, 0}, step_s);
    vasti_flight flight = {.gain = vasti_sub(end.velocity, velocity),
                           .chord_miss = vasti_along(vasti_sub(end.offset, offset), end.velocity, -step_s)};
    for (size_t i = 0; i < gravity->count; i++)
        if (gravity->fields[i].kind == VAST_GRAVITY_SPIN_TRUE) {
            flight.frame_spin = vasti_gravity_at(gravity, base, offset, 0).spin;
            break;
        }
    return flight;
}

bool vasti_flight_was_free(vast_dvec3 gain, vast_dvec3 surprise) {
    return vasti_dot(surprise, surprise) <= FREE_WITHIN * FREE_WITHIN * vasti_dot(gain, gain);
}

vast_dvec3 vasti_flight_spin(const vasti_flight *flight, vast_dvec3 spin, double step_s) {
    if (vasti_is_zero(flight->frame_spin))
        return spin;
    const vast_dvec3 axis = vasti_direction_or(flight->frame_spin, (vast_dvec3){0, 0, 1});
    return vasti_rotate(vasti_turn_about(axis, -vasti_length(flight->frame_spin) * step_s), spin);
}
