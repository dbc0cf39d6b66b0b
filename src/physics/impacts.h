// What keeps a fast body from passing through things, before the engine's step and after it.
#ifndef VASTI_IMPACTS_H
#define VASTI_IMPACTS_H

#include "physics/course.h"

// The ball that is swept is a little smaller than fits, so that the body overlaps what it meets.
#define VASTI_SWEPT_SHARE 0.9

static inline bool vasti_is_fast(const vasti_member *member, vast_dvec3 travel) {
    return member->core_m > 0 && vasti_dot(travel, travel) > member->core_m * member->core_m;
}

// How far a ball goes before it touches the surface that its centre meets after `distance_m`.
static inline double vasti_short_of(double distance_m, vast_dvec3 travel, vast_dvec3 normal, double radius_m) {
    const double steepness = -vasti_dot(travel, normal) / vasti_length(travel);
    return steepness * distance_m > radius_m ? distance_m - radius_m / steepness : 0;
}

// ---- impacts.c

// Sets the assemblies' leaps.
vast_result vasti_impacts_find(vast_physics *physics, double step_s, vast_error *error);

// ---- impact_stops.c

// Just after the engine's step, for one that is pushed and had `velocity` before it: sets `is_struck`.
void vasti_impacts_feel(const vast_physics *physics, vasti_member *member, vast_dvec3 velocity, double step_s);
// When all are mended: puts back a fast body whose centre went through the ground, or through what it struck.
void vasti_impacts_stop(const vast_physics *physics, vasti_member *member);

#endif
