// One step of a rigid body under gravity fields, in the frame's axes.
//
// The body gets the force that leaves it with its exact velocity, so one at rest has its full weight. An engine then
// moves it along that velocity, which is not the chord of its flight; if nothing got in its way, it is put on the
// chord.
#ifndef VASTI_FLIGHT_H
#define VASTI_FLIGHT_H

#include "motion/gravity.h"

typedef struct vasti_flight {
    vast_dvec3 gain;       // What gravity adds to its velocity.
    vast_dvec3 chord_miss; // From where the engine will put it to where it should be.
    vast_dvec3 frame_spin;
} vasti_flight;

// For a body `offset` from `base`, with that velocity in the frame. NULL `gravity` is the default.
vasti_flight vasti_flight_foresee(const vast_gravity *gravity, const vast_pos *base, vast_dvec3 offset,
                                  vast_dvec3 velocity, double step_s);
// Whether nothing got in its way, given how far its velocity is from what gravity and the other forces would make it.
bool vasti_flight_was_free(vast_dvec3 gain, vast_dvec3 surprise);
// Its spin after a free step: the axis holds still among the stars.
vast_dvec3 vasti_flight_spin(const vasti_flight *flight, vast_dvec3 spin, double step_s);

#endif
