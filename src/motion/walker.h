// One step of a walker, in metres from where its feet began it.
#ifndef VASTI_WALKER_H
#define VASTI_WALKER_H

#include "motion/gravity.h"
#include "motion/look.h"

#include <vast/motion/walker.h>

#define VASTI_FLUSH_M 1e-6 // Contacts are solved to this.
#define VASTI_TOUCH_M 1e-3 // Nearer than this, things touch.

// What a trial move changes, so that a copy undoes it.
typedef struct vasti_stance {
    vast_dvec3 centre, velocity;
    vast_look look;
    vast_contact floor;
    uint64_t state;
    double time; // Since the step began.
} vasti_stance;

typedef struct vasti_walk {
    vast_walker_desc desc; // With the defaults filled in.
    vast_walker_input input;
    double level; // A normal that has at least this much of up can be stood on.
    double seconds;
    vast_dvec3 drift;
    vast_pos base;
    vasti_stance now;
    vast_walker_events events;
} vasti_walk;

static inline vast_dvec3 vasti_feet(const vasti_walk *walk) {
    return vasti_along(walk->now.centre, walk->now.look.up, -walk->desc.height_m / 2);
}
static inline vast_gravity_pull vasti_pull_at(const vasti_walk *walk, vast_dvec3 offset) {
    return vasti_gravity_at(walk->desc.gravity, &walk->base, offset, walk->now.time);
}
static inline bool vasti_is_weightless(const vasti_walk *walk, const vast_gravity_pull *pull) {
    return vasti_length(pull->acceleration) < walk->desc.weightless_m_s2;
}

// ---- walker.c

// Checks a desc and fills in its defaults. A step, a snap or an air control of none becomes zero, so read it once only.
vast_result vasti_walker_desc_read(vast_walker_desc *d, const vast_walker_desc *desc, vast_error *error);
// As `vast_walker_step`, among things that all move at about `drift`, as in orbit. In the air the walker then feels for
// them where they will be when the step ends, which is what the collider shows.
vast_result vasti_walker_step(vast_walker *walker, const vast_walker_desc *desc, const vast_walker_input *input,
                              double step_s, vast_dvec3 drift, vast_walker_events *events, vast_error *error);
// The velocity that the input asks for.
vast_dvec3 vasti_wish(const vasti_walk *walk);
// The turn that brings the walker upright in `pull`, as far as `seconds` allow.
vast_dquat vasti_righting(const vasti_walk *walk, const vast_gravity_pull *pull, double seconds);
// How long the next piece of the step may last at this speed.
double vasti_piece_s(const vasti_walk *walk, double speed_m_s);

// ---- walker_touch.c

// Finds what is within `margin_m` of the walker. A depth is negative by the gap. If steep slopes make a floor between
// them, that is a contact too, and is returned.
const vast_contact *vasti_feel(const vasti_walk *walk, double margin_m, vast_probe *probe);
// Whether a contact too steep to stand on is the edge of a tread no higher than `highest_m` above the feet, and how
// high.
bool vasti_is_tread(const vasti_walk *walk, const vast_contact *contact, double highest_m, double *height_m);
// The shortest vector, or nearly, that has at least `needs[i]` along each of `normals`.
vast_dvec3 vasti_satisfy(const vast_dvec3 *normals, const double *needs, size_t count);
void vasti_note_bump(vasti_walk *walk, const vast_contact *contact, vast_dvec3 normal, vast_dvec3 meant);

// ---- walker_crease.c

// Whether a contact lies in or behind the plane of a nearer one. The edge of a triangle has a normal of its own even
// where its neighbour carries on in the same plane.
bool vasti_is_behind_another(const vasti_walk *walk, const vast_probe *probe, const vast_contact *contact);
// The highest floor that two or three contacts make together, of those that are too steep to stand on alone.
bool vasti_find_crease(const vasti_walk *walk, const vast_probe *probe, vast_contact *crease);

// ---- walker_ride.c

// Carries the walker along with its floor, as that was last seen to move.
void vasti_ride(vasti_walk *walk, double seconds);
// After a whole step's ride, makes up for how the floor's motion changed during it. `floor` is as it is now found.
void vasti_catch_up(vasti_walk *walk, const vast_contact *floor);

// ---- walker_ground.c and walker_air.c. Each goes on until the step ends or the walker is the other's.

void vasti_walk_on_ground(vasti_walk *walk);
void vasti_fly_in_air(vasti_walk *walk);

#endif
