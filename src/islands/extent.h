// Boxes of positions and velocities, and whether moving balls come near each other.
#ifndef VASTI_EXTENT_H
#define VASTI_EXTENT_H

#include "space/vector.h"

// A position and a velocity, or a difference of them.
typedef struct vasti_motion {
    double pos[3], velocity[3];
} vasti_motion;

// Holds some balls' centres and velocities. No ball is larger than `radius_m`.
typedef struct vasti_extent {
    vasti_motion low, high;
    double radius_m;
} vasti_extent;

// Two balls are near if they come within `gap_m` of each other in the next `time_s`.
typedef struct vasti_nearness {
    double gap_m, time_s;
} vasti_nearness;

static inline vast_dvec3 vasti_dvec3_of(const double *a) {
    return (vast_dvec3){a[0], a[1], a[2]};
}

static inline vasti_motion vasti_motion_of(vast_dvec3 pos, vast_dvec3 velocity) {
    return (vasti_motion){{pos.x, pos.y, pos.z}, {velocity.x, velocity.y, velocity.z}};
}

static inline void vasti_motion_add(vasti_motion *motion, const vasti_motion *offset) {
    for (int k = 0; k < 3; k++) {
        motion->pos[k] += offset->pos[k];
        motion->velocity[k] += offset->velocity[k];
    }
}

static inline void vasti_extent_hold(vasti_extent *extent, const vasti_motion *low, const vasti_motion *high,
                                     double radius_m) {
#define VASTI_HOLD(field)                                                                                              \
    extent->low.field = vasti_min(extent->low.field, low->field),                                                      \
    extent->high.field = vasti_max(extent->high.field, high->field)
    // Written out, since gcc leaves a loop of three as one, and the extent in memory.
    VASTI_HOLD(pos[0]), VASTI_HOLD(pos[1]), VASTI_HOLD(pos[2]);
    VASTI_HOLD(velocity[0]), VASTI_HOLD(velocity[1]), VASTI_HOLD(velocity[2]);
#undef VASTI_HOLD
    extent->radius_m = vasti_max(extent->radius_m, radius_m);
}

static inline void vasti_extent_join(vasti_extent *extent, const vasti_extent *other) {
    vasti_extent_hold(extent, &other->low, &other->high, other->radius_m);
}

static inline bool vasti_extent_has(const vasti_extent *extent, vast_dvec3 pos, vast_dvec3 velocity) {
    const vasti_motion *low = &extent->low, *high = &extent->high;
    return pos.x >= low->pos[0] && pos.y >= low->pos[1] && pos.z >= low->pos[2] && pos.x <= high->pos[0] &&
           pos.y <= high->pos[1] && pos.z <= high->pos[2] && velocity.x >= low->velocity[0] &&
           velocity.y >= low->velocity[1] && velocity.z >= low->velocity[2] && velocity.x <= high->velocity[0] &&
           velocity.y <= high->velocity[1] && velocity.z <= high->velocity[2];
}

// The same extent from another origin. It is widened by more than the sums round by, however far that origin is.
static inline vasti_extent vasti_extent_moved(const vasti_extent *extent, const vasti_motion *offset) {
    vasti_extent out = *extent;
    vasti_motion_add(&out.low, offset);
    vasti_motion_add(&out.high, offset);
    for (int k = 0; k < 3; k++) {
        double rounding = 0x1p-48 * (fabs(offset->pos[k]) + (extent->high.pos[k] - extent->low.pos[k]));
        out.low.pos[k] -= rounding;
        out.high.pos[k] += rounding;
    }
    return out;
}

// The most that it can measure along an axis in the next `time_s`, whatever the origin's velocity.
static inline double vasti_extent_width(const vasti_extent *extent, double time_s) {
    double most = 0;
    for (int k = 0; k < 3; k++)
        most = vasti_max(most, extent->high.pos[k] - extent->low.pos[k] +
                                   (extent->high.velocity[k] - extent->low.velocity[k]) * time_s);
    return most;
}

// Narrows a span of time to when `gap + rate * t` is not above zero. False if none of it is left.
static inline bool vasti_while_closed(double gap, double rate, double *from, double *to) {
    bool starts_open = gap + rate * *from > 0, ends_open = gap + rate * *to > 0;
    if (starts_open != ends_open)
        *(starts_open ? from : to) = -gap / rate;
    return !starts_open || !ends_open;
}

// The least gap along an axis from the high side of one extent to the low side of another.
static inline double vasti_least_gap(const vasti_extent *above, const vasti_extent *below, int axis, double time_s) {
    double gap = above->low.pos[axis] - below->high.pos[axis];
    return vasti_min(gap, gap + (above->low.velocity[axis] - below->high.velocity[axis]) * time_s);
}

// False only if no ball of one is near any of the other's. They are measured from one origin.
static inline bool vasti_extents_near(const vasti_extent *a, const vasti_extent *b, vasti_nearness near) {
    double reach_m = (a->radius_m + b->radius_m + near.gap_m) * (1 + 0x1p-40) + 1e-4, square = 0;
    for (int k = 0; k < 3; k++) {
        double gap = vasti_max(vasti_least_gap(a, b, k, near.time_s), vasti_least_gap(b, a, k, near.time_s));
        gap = (gap + fabs(gap)) / 2;
        square += gap * gap;
    }
    if (square > reach_m * reach_m)
        return false;
    // What is fast passes each axis at another time.
    double from = 0, to = near.time_s;
    for (int k = 0; k < 3; k++)
        if (!vasti_while_closed(a->low.pos[k] - b->high.pos[k] - reach_m, a->low.velocity[k] - b->high.velocity[k],
                                &from, &to) ||
            !vasti_while_closed(b->low.pos[k] - a->high.pos[k] - reach_m, b->low.velocity[k] - a->high.velocity[k],
                                &from, &to))
            return false;
    return true;
}

// Whether two balls are near, given their radii's sum.
static inline bool vasti_balls_near(const vasti_motion *a, const vasti_motion *b, double radii_m, vasti_nearness near) {
    vast_dvec3 apart = vasti_sub(vasti_dvec3_of(a->pos), vasti_dvec3_of(b->pos));
    double reach_m = radii_m + near.gap_m;
    if (vasti_dot(apart, apart) < reach_m * reach_m)
        return true;
    vast_dvec3 velocity = vasti_sub(vasti_dvec3_of(a->velocity), vasti_dvec3_of(b->velocity));
    double closing = -vasti_dot(apart, velocity), square = vasti_dot(velocity, velocity);
    if (closing <= 0)
        return false;
    apart = vasti_along(apart, velocity, closing < square * near.time_s ? closing / square : near.time_s);
    return vasti_dot(apart, apart) < reach_m * reach_m;
}

#endif
