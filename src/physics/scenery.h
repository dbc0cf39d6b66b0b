// A land's ground, trunks and props, as colliders in each world that needs them.
#ifndef VASTI_SCENERY_H
#define VASTI_SCENERY_H

#include "physics/physics.h"

// Sets `physics->scenery`. The calls below are made only if there is a land.
vast_result vasti_scenery_create(vast_physics *physics, vast_error *error);
// Takes its colliders out of the worlds.
void vasti_scenery_destroy(vast_physics *physics);

// Before the islands regroup, with every member freshly read: makes the observers, fills the land if there is a loader,
// lifts the bodies that the ground has risen over, and sets each member's `is_grounded` and `is_waiting`. `step_s` is
// zero for a regroup before the first step.
vast_result vasti_scenery_survey(vast_physics *physics, double step_s, vast_error *error);
// After they have, and before empty worlds go: makes and destroys colliders, and wakes the sleepers
// whose ground or trunk has changed. It may find more that are waiting.
vast_result vasti_scenery_update(vast_physics *physics, double step_s, vast_error *error);
// For one walker that has just moved to `pos`: fills the land if there is a loader, and says whether it must wait.
vast_result vasti_scenery_await(vast_physics *physics, const vast_pos *pos, vast_dvec3 velocity, double radius_m,
                                bool *must_wait, vast_error *error);
// VAST_ERR_NOT_FOUND if the pointer is none of its colliders.
vast_result vasti_scenery_identify(const vast_physics *physics, const void *native, vast_physics_thing *out);

#endif
