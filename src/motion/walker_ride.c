// A walker on a floor that moves.
#include "motion/walker.h"

// The floor's screw motion. A straight step along the velocity would spiral off a turntable.
void vasti_ride(vasti_walk *walk, double seconds) {
    vasti_stance *now = &walk->now;
    vast_dvec3 velocity = now->floor.velocity, travel = vasti_scale(velocity, seconds);
    double rate = vasti_length(now->floor.spin);
    if (fabs(rate * seconds) > 1e-12) {
        vast_dvec3 axis = vasti_scale(now->floor.spin, 1 / rate), round = vasti_flatten(velocity, axis);
        vast_dquat turn = vasti_turn_about(axis, rate * seconds);
        vast_dvec3 chord = vasti_rotate(vasti_turn_about(axis, rate * seconds / 2), round);
        double half_sine = vasti_dot((vast_dvec3){turn.x, turn.y, turn.z}, axis);
        travel = vasti_along(vasti_along(travel, round, -seconds), chord, 2 * half_sine / rate);
        now->velocity = vasti_rotate(turn, now->velocity);
        now->floor.velocity = vasti_rotate(turn, velocity);
        now->floor.anchor_m = vasti_narrow(vasti_rotate(turn, vasti_widen(now->floor.anchor_m)));
        now->floor.heading_rad += (float)(vasti_dot(now->floor.spin, now->look.up) * seconds);
        vasti_look_carry(&now->look, turn);
    }
    now->centre = vasti_add(now->centre, travel);
}

static bool is_anchored(const vast_contact *contact) {
    return !vasti_is_zero(vasti_widen(contact->anchor_m));
}

// A velocity tells how far a floor went only if it changed evenly. Most engines change it first and then move by it,
// and some do the reverse. So what the floor is seen to have done counts, when it is `off` the even change by no more
// than such an engine's `leeway`. Past that it is another surface, and under `rounding` it is the floats' own error.
static bool counts(double off, double rounding, double leeway) {
    return off > rounding && off <= leeway + rounding;
}

// The turn that the floor made beyond the ride's, as radians about an axis.
static vast_dvec3 further_turn(const vasti_walk *walk, const vast_contact *floor) {
    const vast_contact *ridden = &walk->now.floor;
    vast_dvec3 up = walk->now.look.up, even = vasti_scale(vasti_sub(floor->spin, ridden->spin), walk->seconds / 2);
    double off = (double)floor->heading_rad - ridden->heading_rad - vasti_dot(even, up);
    off -= VASTI_TAU * rint(off / VASTI_TAU);
    bool seen = is_anchored(floor) && is_anchored(ridden) && counts(fabs(off), 1e-6, 1.5 * vasti_length(even));
    return seen ? vasti_along(even, up, off) : even;
}

// How far the floor under the walker went beyond the ride, given that turn.
static vast_dvec3 further_travel(const vasti_walk *walk, const vast_contact *floor, vast_dvec3 turn) {
    const vast_contact *ridden = &walk->now.floor;
    double seconds = walk->seconds, rate = vasti_length(floor->spin);
    vast_dvec3 even = vasti_scale(vasti_sub(floor->velocity, ridden->velocity), seconds / 2);
    if (!is_anchored(floor) || !is_anchored(ridden))
        return even;
    vast_dvec3 anchor = vasti_widen(floor->anchor_m), expected = vasti_widen(ridden->anchor_m);
    vast_dvec3 travel = vasti_sub(vasti_sub(anchor, expected), vasti_cross(turn, expected));
    double arm = vasti_length(anchor), swerve = (vasti_length(floor->velocity) + rate * arm) * rate * seconds * seconds;
    bool seen = counts(vasti_length(vasti_sub(travel, even)), 0x1p-21 * arm + VASTI_FLUSH_M,
                       2 * (vasti_length(even) + vasti_length(turn) * arm) + swerve);
    return seen ? travel : even;
}

void vasti_catch_up(vasti_walk *walk, const vast_contact *floor) {
    vasti_stance *now = &walk->now;
    vast_dvec3 further = further_turn(walk, floor);
    vast_dquat turn = vasti_turn_about(vasti_direction_or(further, now->look.up), vasti_length(further));
    now->centre = vasti_add(now->centre, further_travel(walk, floor, further));
    now->velocity = vasti_add(floor->velocity, vasti_rotate(turn, vasti_sub(now->velocity, now->floor.velocity)));
    now->floor.velocity = floor->velocity;
    now->floor.spin = floor->spin;
    vasti_look_carry(&now->look, turn);
}
