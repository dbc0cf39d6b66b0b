/// Gravity fields and walkers among rigid bodies. All of them are in the bubble's frame.
#ifndef VAST_ODE_MOTION_H
#define VAST_ODE_MOTION_H

#include <vast/motion/walker.h>
#include <vast/ode.h>

#ifdef __cplusplus
extern "C" {
#endif

/// `vast_bubble_step` under gravity fields, in place of the bubble's own gravity, which should be none. A body in free
/// flight follows `vast_gravity_fly`, so a bubble may live in a spinning frame that has a true spin field.
/// Bodies meet the `floors`, if any, as true cylinders. In their contacts `g2` is a plane with no space and no data.
/// Threads: as `vast_bubble_step`, and reads `gravity`.
VAST_API vast_result vast_bubble_step_in(vast_bubble *bubble, const vast_gravity *gravity, const vast_cylinder *floors,
                                         size_t floor_count, vast_fixed time, vast_shift *shift, vast_error *error);

/// Clear this among a geom's collide bits, and walkers pass through it.
#define VAST_WALKER_BIT 0x80000000ul

/// A `vast_collide_fn` whose `user` is a `vast_bubble`. A contact's `owner` is the bubble's address and its `body` the
/// dBodyID; both are zero for a static geom.
/// Boxes, spheres, capsules, planes and triangle meshes are exact; other geoms are met by a row of spheres.
/// Threads: changes `bubble`.
VAST_API void vast_bubble_collide(void *bubble, vast_probe *probe);

/// Pushes the bodies that a walker bumped into, during the bubble's next step of `step_s`: with up to `force_n`
/// newtons, and to no more than the speed that the walker meant to go. Bumps into anything else are ignored.
/// Threads: changes `bubble`.
VAST_API vast_result vast_bubble_push(vast_bubble *bubble, const vast_walker_events *events, double force_n,
                                      double step_s, vast_error *error);
/// Puts a grounded walker's weight on the body that it stands on, during the bubble's next step, so that a plank tips.
/// `gravity` is the walker's. It does nothing on a floor that is static, or not this bubble's.
/// Threads: changes `bubble`, reads `gravity`.
VAST_API vast_result vast_bubble_press(vast_bubble *bubble, const vast_walker *walker, const vast_gravity *gravity,
                                       double mass_kg, vast_error *error);

#ifdef __cplusplus
}
#endif
#endif
