// A walker's step: its checks, and the changes between the ground and the air.
#include "motion/walker.h"

#include "base/desc.h"

enum {
    MOST_PIECES = 200, // In a step, however fast the walker goes.
    MOST_PHASES = 16   // Landings and take-offs in a step.
};

vast_result vasti_walker_desc_read(vast_walker_desc *d, const vast_walker_desc *desc, vast_error *error) {
    VASTI_READ(vast_walker_desc, d, desc, error);
    d->gravity = vasti_gravity_or_default(d->gravity);
    d->height_m = vasti_or(d->height_m, 1.8);
    d->radius_m = vasti_or(d->radius_m, 0.3);
    d->max_slope_rad = vasti_or(d->max_slope_rad, VASTI_TAU * 50 / 360);
    d->response_s = vasti_or(d->response_s, 0.08);
    d->upright_rad_s = vasti_or(d->upright_rad_s, 4);
    d->weightless_m_s2 = vasti_or(d->weightless_m_s2, 0.2);
    if (!vasti_positive(d->radius_m))
        return vasti_fail(error, VAST_ERR_ARGUMENT, "a walker's radius must be positive; it is %g m", d->radius_m);
    if (!vasti_positive(d->height_m) || d->height_m < 2 * d->radius_m)
        return vasti_fail(error, VAST_ERR_ARGUMENT, "a walker's height must be at least twice its radius; it is %g m",
                          d->height_m);
    if (!(d->max_slope_rad > 0 && d->max_slope_rad < VASTI_TAU / 4))
        return vasti_fail(error, VAST_ERR_ARGUMENT, "max_slope_rad must be between 0 and pi/2 radians; it is %g",
                          d->max_slope_rad);
    if (!vasti_positive(d->response_s) || !vasti_positive(d->upright_rad_s) || !vasti_positive(d->weightless_m_s2))
        return vasti_fail(error, VAST_ERR_ARGUMENT, "response_s, upright_rad_s and weightless_m_s2 must be positive");
    if (!isfinite(d->step_m + d->snap_m + d->air_control_m_s2))
        return vasti_fail(error, VAST_ERR_ARGUMENT, "step_m, snap_m and air_control_m_s2 must be finite");
    d->step_m = vasti_max(vasti_or(d->step_m, 0.4), 0);
    d->snap_m = vasti_max(vasti_or(d->snap_m, 0.4), 0);
    d->air_control_m_s2 = vasti_max(vasti_or(d->air_control_m_s2, 3), 0);
    return VAST_OK;
}

static vast_result check_motion(const vast_walker *w, const vast_walker_input *in, double seconds, vast_error *error) {
    VASTI_CHECK_RESERVED(vast_walker, w, error);
    VASTI_CHECK_RESERVED(vast_walker_input, in, error);
    if (!(seconds >= 0 && seconds <= 1))
        return vasti_fail(error, VAST_ERR_ARGUMENT, "a walker's step must be from 0 to 1 s; it is %g s", seconds);
    if (!isfinite(in->forward + in->right + in->rise + in->speed_m_s + in->jump_m_s))
        return vasti_fail(error, VAST_ERR_ARGUMENT, "a walker's input must be finite");
    if (!vasti_finite(w->velocity) || !vasti_look_finite(&w->look) || !vasti_finite(w->floor.normal) ||
        !vasti_finite(w->floor.velocity) || !vasti_finite(w->floor.spin) || w->state > VAST_WALKER_FLOATING)
        return vasti_fail(error, VAST_ERR_ARGUMENT, "a walker's state must be finite, and a VAST_WALKER_* value");
    return VAST_OK;
}

vast_dvec3 vasti_wish(const vasti_walk *walk) {
    const vast_look *look = &walk->now.look;
    const vast_walker_input *in = &walk->input;
    vast_dvec3 wish = vasti_scale(vasti_cross(look->forward, look->up), in->right);
    if (walk->now.state == VAST_WALKER_FLOATING)
        wish = vasti_along(vasti_along(wish, vast_look_direction(look), in->forward), look->up, in->rise);
    else
        wish = vasti_along(wish, look->forward, in->forward);
    return vasti_scale(wish, in->speed_m_s / vasti_max(vasti_length(wish), 1));
}

vast_dquat vasti_righting(const vasti_walk *walk, const vast_gravity_pull *pull, double seconds) {
    // Up swings wildly near an axis, so the walker heeds it less as its weight goes.
    double heed = vasti_clamp(vasti_length(pull->acceleration) / walk->desc.weightless_m_s2 - 1, 0, 1);
    const vast_look *look = &walk->now.look;
    return vasti_turn_towards(look->up, pull->up, look->forward, heed * walk->desc.upright_rad_s * seconds);
}

double vasti_piece_s(const vasti_walk *walk, double speed_m_s) {
    double left = walk->seconds - walk->now.time, stride = walk->desc.radius_m / 2;
    if (speed_m_s * left <= stride || walk->seconds / MOST_PIECES == 0)
        return left;
    return vasti_min(vasti_max(stride / speed_m_s, walk->seconds / MOST_PIECES), left);
}

// The centre of mass lags the feet in a ring, and leads them on a small planet.
static vast_dvec3 velocity_of_centre(const vasti_walk *walk) {
    const double moment_s = 1e-3;
    const vasti_stance *now = &walk->now;
    vast_dvec3 feet = vasti_feet(walk), own = vasti_sub(now->velocity, now->floor.velocity);
    vast_gravity_pull before = vasti_pull_at(walk, vasti_along(feet, own, -moment_s / 2));
    vast_gravity_pull after = vasti_pull_at(walk, vasti_along(feet, own, moment_s / 2));
    vast_dvec3 tipping = vasti_scale(vasti_sub(after.up, before.up), 1 / moment_s);
    if (vasti_length(tipping) > walk->desc.upright_rad_s)
        return now->velocity;
    return vasti_along(now->velocity, tipping, walk->desc.height_m / 2);
}

static void jump_if_able(vasti_walk *walk) {
    vasti_stance *now = &walk->now;
    vast_dvec3 away = now->look.up;
    if (now->state == VAST_WALKER_GROUNDED)
        now->velocity = velocity_of_centre(walk);
    else if (now->state == VAST_WALKER_FLOATING && vasti_dot(now->floor.normal, now->floor.normal) > 0)
        away = now->floor.normal;
    else if (vasti_dot(now->floor.normal, away) < walk->level)
        return;
    now->velocity = vasti_along(now->velocity, away, walk->input.jump_m_s);
    now->floor.normal = (vast_dvec3){0};
    if (now->state != VAST_WALKER_FLOATING)
        now->state = VAST_WALKER_FALLING;
    walk->events.jumped = 1;
}

static void begin(vasti_walk *walk, const vast_walker *walker) {
    vasti_stance *now = &walk->now;
    *now = (vasti_stance){
        .velocity = walker->velocity, .look = walker->look, .floor = walker->floor, .state = walker->state};
    walk->base = walker->pos;
    walk->level = vasti_sincos_turns(walk->desc.max_slope_rad / VASTI_TAU).cosine;
    if (vasti_dot(now->look.up, now->look.up) == 0)
        now->look.up = vasti_pull_at(walk, now->centre).up;
    vasti_look_mend(&now->look);
    now->centre = vasti_scale(now->look.up, walk->desc.height_m / 2);
}

vast_result vasti_walker_step(vast_walker *walker, const vast_walker_desc *desc, const vast_walker_input *input,
                              double step_s, vast_dvec3 drift, vast_walker_events *events, vast_error *error) {
    vasti_walk walk = {.input = input ? *input : (vast_walker_input){0}, .seconds = step_s, .drift = drift};
    VASTI_TRY(vasti_walker_desc_read(&walk.desc, desc, error));
    VASTI_TRY(check_motion(walker, &walk.input, step_s, error));
    begin(&walk, walker);
    for (int phase = 0; phase < MOST_PHASES && walk.now.time < step_s; phase++) {
        if (walk.input.jump_m_s > 0)
            jump_if_able(&walk);
        if (walk.now.state == VAST_WALKER_GROUNDED)
            vasti_walk_on_ground(&walk);
        else
            vasti_fly_in_air(&walk);
    }

    vast_dvec3 feet = vasti_feet(&walk);
    const vasti_stance *now = &walk.now;
    vast_walker next = {walker->frame, walker->pos, now->velocity, now->look, now->state, .floor = now->floor};
    if (!vasti_finite(now->velocity) || vast_pos_add(&walker->pos, &feet, &next.pos) != VAST_OK)
        return vasti_fail(error, VAST_ERR_RANGE, "the walker leaves the range of positions");
    *walker = next;
    if (events)
        *events = walk.events;
    return VAST_OK;
}

vast_result vast_walker_step(vast_walker *walker, const vast_walker_desc *desc, const vast_walker_input *input,
                             double step_s, vast_walker_events *events, vast_error *error) {
    return vasti_walker_step(walker, desc, input, step_s, (vast_dvec3){0}, events, error);
}

vast_result vast_walker_eye(const vast_walker *walker, double height_m, vast_pos *pos, vast_dquat *rotation) {
    vast_look look = walker->look;
    vasti_look_mend(&look);
    vast_dvec3 rise = vasti_scale(look.up, height_m);
    VASTI_TRY(vast_pos_add(&walker->pos, &rise, pos));
    if (rotation)
        *rotation = vast_look_rotation(&look);
    return VAST_OK;
}

vast_result vast_walker_transfer(vast_walker *walker, const vast_walker_desc *desc, const vast_frames *frames,
                                 vast_frame to, vast_fixed time, vast_error *error) {
    vasti_walk walk = {0};
    VASTI_TRY(vasti_walker_desc_read(&walk.desc, desc, error));
    VASTI_TRY(check_motion(walker, &walk.input, 0, error));
    begin(&walk, walker);
    vast_body body = {.frame = walker->frame, .rotation.w = 1, .velocity = walker->velocity};
    if (walker->state == VAST_WALKER_GROUNDED)
        body.velocity = velocity_of_centre(&walk);
    if (vast_pos_add(&walker->pos, &walk.now.centre, &body.pos) != VAST_OK)
        return vasti_fail(error, VAST_ERR_RANGE, "the walker is out of the range of positions");
    VASTI_TRY(vast_frames_transfer(frames, &body, to, time, &body, error));

    vast_walker next = {.frame = to, .velocity = body.velocity, .look = walk.now.look};
    vasti_look_carry(&next.look, body.rotation);
    vast_dvec3 down = vasti_scale(next.look.up, -walk.desc.height_m / 2);
    if (vast_pos_add(&body.pos, &down, &next.pos) != VAST_OK)
        return vasti_fail(error, VAST_ERR_RANGE, "the walker leaves the range of positions");
    *walker = next;
    return VAST_OK;
}
