// One call of `vast_physics_walk`. It works on copies, so that a failure changes nothing.
#ifndef VASTI_WALKING_H
#define VASTI_WALKING_H

#include "physics/walkers.h"

// A walker pushes, and holds its ground, with its mass times this: 400 N for 80 kg.
#define VASTI_WALKER_STRENGTH_M_S2 5.0
// A blow is struck this far off, before the walker's own step can feel the body and take it for a wall.
#define VASTI_WALKER_SKIN_M 3e-3

// What is kept of a walker between steps, at its id's slot.
typedef struct vasti_walker_record {
    vast_walker_desc desc; // As it was given.
    double height_m, radius_m, mass_kg;
    double level; // A normal that has at least this much of up can be stood on.

    // As its last walk left it.
    vast_fixed time;
    vast_pos feet;
    vast_dvec3 up;
    vast_dvec3 stride; // The part of its velocity that its legs make, and can stop.
    bool is_above_ground;

    vast_dvec3 skid; // The part that blows gave it, over its floor.
    vast_dvec3 kick; // What other walkers have added to its velocity since.

    // Of the body that it stands on, if any.
    vast_body_id floor;
    vast_dvec3 floor_velocity; // As it would be now, had only the walker pressed on it.
    vast_dvec3 woke_at_m;      // Where on it the walker stood when it last woke it.
} vasti_walker_record;

// A body or another walker nearby, at the end of the step.
typedef struct vasti_neighbour {
    vasti_member *member;
    vast_body state;
    vast_dvec3 at_m;                // From the walk's base.
    vast_dvec3 native_m;            // A body's centre, as the engine has it.
    vast_dvec3 stride;              // A walker's.
    double inverse_mass;            // Zero if nothing can push it.
    vast_dvec3 moved_m, gained_m_s; // What blows have added to `at_m` and its velocity.
} vasti_neighbour;

struct vasti_walkers {
    VASTI_ARRAY(vasti_walker_record) records;
    VASTI_ARRAY(vasti_neighbour) neighbours; // Of the walk in hand.
};

typedef struct vasti_walking {
    vast_physics *physics;
    vasti_member *member;
    vasti_walker_record record;
    vast_walker walker;
    vast_walker_input input;
    vast_walker_events events;
    vast_pos base; // Its middle at the start.
    vasti_neighbour *neighbours;
    size_t neighbour_count;
    vast_dvec3 drift; // What it takes to be at rest while it is in the air.

    // The step is cut into parts, in which nothing comes more than half a radius nearer.
    double part_s;
    double left_s; // After the part in hand.
} vasti_walking;

static inline bool vasti_is_standing(const vasti_walking *w) {
    return w->walker.state == VAST_WALKER_GROUNDED;
}
// From the base.
static inline vast_dvec3 vasti_walking_middle(const vasti_walking *w) {
    return vasti_along(vast_pos_diff(&w->walker.pos, &w->base), w->walker.look.up, w->record.height_m / 2);
}
static inline vast_dvec3 vasti_walker_half_axis(const vasti_walker_record *record, vast_dvec3 up) {
    return vasti_scale(up, record->height_m / 2 - record->radius_m);
}
// The velocity over its floor that the input asks for.
static inline vast_dvec3 vasti_walking_wish(const vasti_walking *w) {
    const vast_look *look = &w->walker.look;
    const vast_dvec3 wish =
        vasti_along(vasti_scale(look->forward, w->input.forward), vasti_cross(look->forward, look->up), w->input.right);
    return vasti_scale(wish, w->input.speed_m_s / vasti_max(vasti_length(wish), 1));
}

// ---- walker_neighbours.c

// Lists the neighbours, sets the drift, and says how many parts the step needs.
vast_result vasti_neighbours_gather(vasti_walking *w, size_t *parts, vast_error *error);
// The one that a contact or a bump names, or NULL.
vasti_neighbour *vasti_neighbour_named(const vasti_walking *w, uint64_t owner, uint64_t body);
// The one that the walker stands on, or NULL.
vasti_neighbour *vasti_neighbour_underfoot(const vasti_walking *w);
// Its deepest contact with the walker, were that at `middle_m` from the base when the part in hand ends. Within the
// skin its depth is negative.
bool vasti_neighbour_touch(const vasti_walking *w, const vasti_neighbour *n, vast_dvec3 middle_m, vast_contact *out);
// The velocity of a point that is fixed to it, and is at `point_m` from the base when the part in hand ends.
vast_dvec3 vasti_neighbour_velocity_at(const vasti_walking *w, const vasti_neighbour *n, vast_dvec3 point_m);
// A `vast_collide_fn` for all that is solid to a `vasti_walking`, when the part in hand ends.
void vasti_walking_collide(void *walking, vast_probe *probe);

// ---- walker_impacts.c

// Before a part: exchanges momentum with what hits the walker in it, and gives the input that its skid leaves it with.
vast_result vasti_walking_take_blows(vasti_walking *w, vast_walker_input *input, vast_error *error);
// After it: stops the bodies that the walker had no room to give way to.
void vasti_walking_stand_firm(vasti_walking *w);
// After the step: hands the neighbours what the blows did to them.
vast_result vasti_walking_deal_blows(const vasti_walking *w, vast_error *error);

// ---- walker_forces.c

// After the step: pushes and weighs on bodies, for the coming one. `before` is the walker as it began.
void vasti_walking_exert(vasti_walking *w, const vast_walker *before);

#endif
