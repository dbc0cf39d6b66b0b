// Free fall: in closed form where there is one.
#include "base/error.h"
#include "motion/gravity.h"

static const double LONGEST_PIECE_S = 1.0 / 120, LONGEST_INTEGRAL_S = 1000;

static bool has_closed_form(const vast_gravity_field *field) {
    return field && field->kind != VAST_GRAVITY_POINT && field->kind != VAST_GRAVITY_SPIN_SIMPLE;
}

static bool is_always_exact(const vast_gravity *gravity) {
    return gravity->count == 1 && has_closed_form(gravity->fields) && vasti_field_is_endless(gravity->fields);
}

// Nothing pulls in a spinning frame: the point flies straight, and the frame turns under it.
static vasti_flier fly_straight(const vast_gravity_field *f, const vast_pos *base, vasti_flier from, double step_s) {
    double rate = f->spin_rad_s + f->spin_up_rad_s2 * from.time, end_rate = rate + f->spin_up_rad_s2 * step_s;
    vast_dvec3 start = vasti_add(vast_pos_diff(base, &f->centre), from.offset);
    vast_dvec3 still_velocity = vasti_along(from.velocity, vasti_cross(f->axis, start), rate);
    vast_dquat back = vasti_turn_about(f->axis, -(rate + end_rate) / 2 * step_s);
    vast_dvec3 end = vasti_rotate(back, vasti_along(start, still_velocity, step_s));
    return (vasti_flier){vasti_add(from.offset, vasti_sub(end, start)),
                         vasti_along(vasti_rotate(back, still_velocity), vasti_cross(f->axis, end), -end_rate),
                         from.time + step_s};
}

static vasti_flier fly_exactly(const vast_gravity_field *f, const vast_pos *base, vasti_flier from, double step_s) {
    if (f->kind == VAST_GRAVITY_SPIN_TRUE)
        return fly_straight(f, base, from, step_s);
    double gain = f->kind == VAST_GRAVITY_UNIFORM ? f->strength_m_s2 * step_s : 0;
    return (vasti_flier){vasti_along(from.offset, vasti_along(from.velocity, f->axis, gain / 2), step_s),
                         vasti_along(from.velocity, f->axis, gain), from.time + step_s};
}

// The classical Runge-Kutta method.
static vasti_flier integrate(const vast_gravity *gravity, const vast_pos *base, vasti_flier from, double step_s) {
    static const double weights[] = {1. / 6, 1. / 3, 1. / 3, 1. / 6}, next_at[] = {0.5, 0.5, 1, 0};
    vasti_flier trial = from, to = {from.offset, from.velocity, from.time + step_s};
    for (int i = 0; i < 4; i++) {
        vast_gravity_pull pull = vasti_gravity_at(gravity, base, trial.offset, trial.time);
        vast_dvec3 acceleration = vasti_along(pull.acceleration, vasti_cross(trial.velocity, pull.spin), 2);
        to.offset = vasti_along(to.offset, trial.velocity, weights[i] * step_s);
        to.velocity = vasti_along(to.velocity, acceleration, weights[i] * step_s);
        double ahead = next_at[i] * step_s;
        trial = (vasti_flier){vasti_along(from.offset, trial.velocity, ahead),
                              vasti_along(from.velocity, acceleration, ahead), from.time + ahead};
    }
    return to;
}

static vasti_flier fly_piece(const vast_gravity *gravity, const vast_pos *base, vasti_flier from, double step_s) {
    const vast_gravity_field *sole = vasti_gravity_sole(gravity, base, from.offset);
    if (has_closed_form(sole)) {
        vasti_flier to = fly_exactly(sole, base, from, step_s);
        if (vasti_gravity_sole(gravity, base, to.offset) == sole)
            return to;
    }
    return integrate(gravity, base, from, step_s);
}

vasti_flier vasti_fly(const vast_gravity *gravity, const vast_pos *base, vasti_flier from, double step_s) {
    if (step_s == 0)
        return from;
    if (is_always_exact(gravity))
        return fly_exactly(gravity->fields, base, from, step_s);
    int pieces = (int)ceil(fabs(step_s) / LONGEST_PIECE_S);
    for (int i = 0; i < pieces; i++)
        from = fly_piece(gravity, base, from, step_s / pieces);
    return from;
}

vast_result vast_gravity_fly(const vast_gravity *gravity, double step_s, vast_pos *pos, vast_dvec3 *velocity,
                             vast_error *error) {
    gravity = vasti_gravity_or_default(gravity);
    if (!isfinite(step_s) || !vasti_finite(*velocity))
        return vasti_fail(error, VAST_ERR_ARGUMENT, "a flight's time and velocity must be finite");
    if (fabs(step_s) > LONGEST_INTEGRAL_S && !is_always_exact(gravity))
        return vasti_fail(error, VAST_ERR_LIMIT, "a flight with no closed form may last %g s, not %g s",
                          LONGEST_INTEGRAL_S, step_s);
    vasti_flier to = vasti_fly(gravity, pos, (vasti_flier){.velocity = *velocity}, step_s);
    if (!vasti_finite(to.velocity) || vast_pos_add(pos, &to.offset, pos) != VAST_OK)
        return vasti_fail(error, VAST_ERR_RANGE, "the flight leaves the range of positions");
    *velocity = to.velocity;
    return VAST_OK;
}
