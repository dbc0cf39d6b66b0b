/// Plants as static geoms, which come and go round the bodies of a bubble.
#ifndef VAST_ODE_TRUNKS_H
#define VAST_ODE_TRUNKS_H

#include <vast/foliage/colliders.h>
#include <vast/ode.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct vast_trunks vast_trunks;

/// The foliage is in the bubble's frame. Destroy the trunks before either. The geoms are pooled, and their data is the
/// library's. A box with a radius gets square corners, and a prop's triangles are solid from their fronts alone.
/// Threads: changes `bubble`.
VAST_API vast_result vast_trunks_create(vast_bubble *bubble, const vast_colliders_desc *desc, vast_trunks **out,
                                        vast_error *error);
/// Takes its geoms out of the bubble. Threads: changes `trunks` and the bubble.
VAST_API void vast_trunks_destroy(vast_trunks *trunks);
/// Call it before each `vast_bubble_step` of `step_s`. Every body with a geom is an actor, and so are `others`, such as
/// a walker that asks ODE what it touches. A sleeper wakes if a plant that touches it comes or goes.
/// Fails as `vast_colliders_update` does. Threads: changes `trunks` and the bubble, reads the foliage.
VAST_API vast_result vast_trunks_update(vast_trunks *trunks, const vast_actor *others, size_t other_count,
                                        double step_s, vast_error *error);
/// The plant that a geom stands for, as in a contact, or NULL for any other geom. It lasts until the next update.
/// Threads: reads `trunks`.
VAST_API const vast_obstacle *vast_trunks_find(const vast_trunks *trunks, dGeomID geom);

#ifdef __cplusplus
}
#endif
#endif
