/// Gravity as a function of place, and free flight through it.
#ifndef VAST_MOTION_GRAVITY_H
#define VAST_MOTION_GRAVITY_H

#include <vast/space/fixed.h>

#ifdef __cplusplus
extern "C" {
#endif

#define VAST_STANDARD_GRAVITY 9.80665

/// Any number of fields in one frame. Every position and vector here is in that frame.
/// Where a call takes NULL for it, gravity is 1 g along −Y.
typedef struct vast_gravity vast_gravity;

enum {
    VAST_GRAVITY_UNIFORM = 0,     ///< Along `axis`.
    VAST_GRAVITY_POINT = 1,       ///< Towards `centre`.
    VAST_GRAVITY_SPIN_SIMPLE = 2, ///< Straight away from the axis, equally strong everywhere.
    VAST_GRAVITY_SPIN_TRUE = 3,   ///< What is felt in a frame that spins: centrifugal, Coriolis and spin-up forces.
    VAST_GRAVITY_NONE = 4         ///< Weightless, for a zone that overrides others.
};

typedef struct vast_gravity_field {
    uint64_t struct_size;
    uint64_t kind; ///< VAST_GRAVITY_*.
    vast_pos centre;
    vast_dvec3 axis;      ///< Any length. Default: +Z for a spin, −Y for the others.
    double strength_m_s2; ///< Of all but a true spin, such as VAST_STANDARD_GRAVITY. Zero is none.
    double surface_m;  ///< A point's pull has its strength here, and falls off as a planet's does. Default: constant.
    double spin_rad_s; ///< A true spin's rate, right-handed about the axis, at the start of a step.
    double spin_up_rad_s2; ///< How fast that rate grows. Set the field again after each step.

    // The extent is where all three limits hold. Zero is no limit.
    double reach_m;        ///< From the axis for a spin, from the centre for the others.
    double half_length_m;  ///< From the centre, along the axis.
    vast_dvec3 half_box_m; ///< From the centre, along each of the frame's axes, in metres.
    double blend_m;        ///< The field fades to nothing over this distance outside its extent.
    int64_t priority;      ///< Fields of one priority add up, and hide lower ones as far as they have not faded.
} vast_gravity_field;

/// Copies `count` fields. With none, or outside them all, there is no gravity. Threads: any.
VAST_API vast_result vast_gravity_create(const vast_host *host, const vast_gravity_field *fields, size_t count,
                                         vast_gravity **out, vast_error *error);
/// No walker's desc may use it afterwards. Threads: changes `gravity`.
VAST_API void vast_gravity_destroy(vast_gravity *gravity);
/// Replaces field number `index`. Does not allocate. Threads: changes `gravity`.
VAST_API vast_result vast_gravity_set(vast_gravity *gravity, size_t index, const vast_gravity_field *field,
                                      vast_error *error);

/// Gravity at one place.
typedef struct vast_gravity_pull {
    vast_dvec3 acceleration; ///< Of something at rest there, in m/s².
    vast_dvec3 up;           ///< Unit and against `acceleration`, or zero where there is none, as on the axis.
    vast_dvec3 spin;         ///< Of true spins, in rad/s. Velocity v adds the Coriolis acceleration 2 v × spin.
} vast_gravity_pull;

/// What all the fields add up to at `pos`. Threads: reads `gravity`.
VAST_API vast_gravity_pull vast_gravity_at(const vast_gravity *gravity, const vast_pos *pos);
/// The point nearest to `pos` on a field's axis. `out` may be `pos`. Threads: any.
VAST_API vast_result vast_gravity_field_nearest(const vast_gravity_field *field, const vast_pos *pos, vast_pos *out,
                                                vast_error *error);

/// Moves a point in free fall on by `step_s`, which may be negative. In one uniform field or one true spin this is
/// exact for a step of any length. Elsewhere it is integrated to fourth order, for up to 1,000 s. Does not allocate.
/// Threads: reads `gravity`.
VAST_API vast_result vast_gravity_fly(const vast_gravity *gravity, double step_s, vast_pos *pos, vast_dvec3 *velocity,
                                      vast_error *error);

/// `rotation`, turned the shortest way to bring the object's `own_up` (NULL: +Y) to `up`, by `max_rad` at most.
/// Pass INFINITY to turn at once, or a rate times the step to turn gradually. A zero `up` leaves it as it is.
/// Threads: any.
VAST_API vast_dquat vast_dquat_upright(const vast_dquat *rotation, const vast_dvec3 *own_up, const vast_dvec3 *up,
                                       double max_rad);

#ifdef __cplusplus
}
#endif
#endif
