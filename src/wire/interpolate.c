// An entity between two of its samples, on a cubic Hermite curve, and beyond them.
#include "space/fixed.h"
#include "space/vector.h"
#include "wire/history.h"
#include "wire/packet.h"

// A group that is faster than this is in flight: it is not expected to stop, and its path bends its members'.
static const double FAST_M_S = 100;
// Between two samples an entity may stray from what their velocities explain at this speed, and not be a teleport.
static const double STRAY_M_S = 50;
// Two accelerations that differ by less than this share are one that will last.
static const double STEADY = 0.25;

// ---- Rotations, as radians about an axis

vast_dquat vasti_turned_by(vast_dquat rotation, vast_dvec3 turn) {
    double angle = vasti_length(turn);
    if (!(angle > 1e-100))
        return rotation;
    return vasti_quat_unit(vasti_quat_multiply(vasti_turn_about(vasti_scale(turn, 1 / angle), angle), rotation));
}

vast_dvec3 vasti_turn_between(vast_dquat from, vast_dquat to) {
    if (from.x == to.x && from.y == to.y && from.z == to.z && from.w == to.w)
        return (vast_dvec3){0};
    vast_dquat turn = vasti_quat_multiply(to, vasti_quat_inverse(from));
    vast_dvec3 axis = {turn.x, turn.y, turn.z};
    double sine = vasti_length(axis);
    return sine > 1e-100 ? vasti_scale(axis, copysign(2 * vasti_atan2(sine, fabs(turn.w)) / sine, turn.w)) : axis;
}

// ---- From one sample to the next

typedef struct segment {
    vasti_sample from; // In the frame of `to`.
    const vasti_sample *to;
    double seconds;
    vast_dvec3 mean_velocity;
} segment;

static bool is_in_flight(const vasti_sample *sample) {
    return vasti_dot(sample->group_velocity, sample->group_velocity) > FAST_M_S * FAST_M_S;
}

static bool has_spin(const vasti_sample *sample) {
    return sample->grade == VAST_WIRE_SIMULATE && sample->kind == VAST_WIRE_BODY;
}

// On the ground a walker's velocity is level, even on a slope, so it is not its path's.
static bool has_tangent(const vasti_sample *sample) {
    return sample->grade == VAST_WIRE_SIMULATE &&
           (sample->kind == VAST_WIRE_BODY || sample->state != VAST_WALKER_GROUNDED);
}

static bool transfer(const vast_frames *frames, vasti_sample *sample, vast_frame to) {
    vast_body group = sample->body;
    group.velocity = sample->group_velocity;
    if (vast_frames_transfer(frames, &group, to, sample->time, &group, NULL) != VAST_OK)
        return false;
    sample->group_velocity = group.velocity;
    return vast_frames_transfer(frames, &sample->body, to, sample->time, &sample->body, NULL) == VAST_OK;
}

// False if the entity did not travel from this sample to the next, but was put there.
static bool join(const vasti_history *history, size_t index, const vast_frames *frames, segment *out) {
    const vasti_sample *to = out->to = vasti_history_sample(history, index + 1);
    vasti_sample *from = &out->from;
    *from = *vasti_history_sample(history, index);
    if (from->kind != to->kind || from->teleports != to->teleports ||
        (from->body.frame.bits != to->body.frame.bits && !transfer(frames, from, to->body.frame)))
        return false;
    out->seconds = vast_fixed_diff(to->time, from->time);
    out->mean_velocity = vasti_scale(vasti_pos_diff(&to->body.pos, &from->body.pos), 1 / out->seconds);
    vast_dvec3 change = vasti_sub(to->body.velocity, from->body.velocity);
    double stray_m_s = vasti_length(vasti_sub(out->mean_velocity, vasti_along(from->body.velocity, change, 0.5)));
    double rounding_m_s = 2 * (from->precision_m + to->precision_m) / out->seconds;
    return stray_m_s <= STRAY_M_S + vasti_length(change) + from->unsent_m_s + to->unsent_m_s + rounding_m_s;
}

bool vasti_history_jumps(const vasti_history *history, const vast_frames *frames, vast_fixed from, vast_fixed to) {
    segment s;
    for (size_t i = vasti_history_find(history, from), last = vasti_history_find(history, to); i < last; i++)
        if (!join(history, i, frames, &s))
            return true;
    return false;
}

static vast_dvec3 change_of_group_velocity(const segment *s) {
    bool in_flight = is_in_flight(&s->from) && is_in_flight(s->to);
    return in_flight ? vasti_sub(s->to->group_velocity, s->from.group_velocity) : (vast_dvec3){0};
}

// Gives the travel from the segment's start, and the velocity. With no tangents of its own, an entity goes straight and
// evenly as its group sees it.
static vast_dvec3 travel_along(const segment *s, double share, vast_dvec3 *velocity) {
    vast_dvec3 mean = s->mean_velocity, end = vasti_scale(change_of_group_velocity(s), 0.5);
    vast_dvec3 start = vasti_scale(end, -1);
    if (has_tangent(&s->from) && has_tangent(s->to)) {
        start = vasti_sub(s->from.body.velocity, mean);
        end = vasti_sub(s->to->body.velocity, mean);
    }
    double rest = 1 - share;
    *velocity = vasti_along(vasti_along(mean, start, rest * (1 - 3 * share)), end, share * (3 * share - 2));
    return vasti_scale(vasti_along(vasti_along(mean, start, rest * rest), end, -rest * share), share * s->seconds);
}

// Spins tell how many whole turns lie between two rotations. What they leave unexplained is eased in.
static vast_dquat rotation_along(const segment *s, double share, vast_dvec3 *spin) {
    const vast_body *from = &s->from.body, *to = &s->to->body;
    if (!has_spin(&s->from) || !has_spin(s->to)) {
        vast_dvec3 turn = vasti_turn_between(from->rotation, to->rotation);
        *spin = vasti_scale(turn, 1 / s->seconds);
        return vasti_turned_by(from->rotation, vasti_scale(turn, share));
    }
    vast_dvec3 change = vasti_sub(to->spin, from->spin);
    vast_dvec3 whole = vasti_scale(vasti_along(from->spin, change, 0.5), s->seconds);
    vast_dvec3 so_far = vasti_scale(vasti_along(from->spin, change, share / 2), share * s->seconds);
    vast_dvec3 left = vasti_turn_between(vasti_turned_by(from->rotation, whole), to->rotation);
    *spin = vasti_along(vasti_along(from->spin, change, share), left, 6 * share * (1 - share) / s->seconds);
    return vasti_turned_by(vasti_turned_by(from->rotation, so_far), vasti_scale(left, share * share * (3 - 2 * share)));
}

// At the end of the range of positions it stays where it is.
static void move(vast_body *body, vast_dvec3 travel) {
    vast_pos_add(&body->pos, &travel, &body->pos);
}

static vasti_sample between(const segment *s, vast_fixed time) {
    vasti_sample now = s->from;
    double share = vast_fixed_diff(time, now.time) / s->seconds;
    move(&now.body, travel_along(s, share, &now.body.velocity));
    now.body.rotation = rotation_along(s, share, &now.body.spin);
    now.pitch += (s->to->pitch - now.pitch) * share;
    return now;
}

// ---- Beyond a sample

// That of the entity's group over three samples from `index` on, in `frame`. Zero if it is not steady, since a knock or
// a change of anchor says nothing of what comes next.
static vast_dvec3 steady_acceleration(const vasti_history *history, size_t index, const vast_frames *frames,
                                      vast_frame frame) {
    vast_dvec3 found[2];
    for (size_t i = 0; i < 2; i++) {
        segment s;
        if (!join(history, index + i, frames, &s) || s.to->body.frame.bits != frame.bits)
            return (vast_dvec3){0};
        found[i] = vasti_scale(change_of_group_velocity(&s), 1 / s.seconds);
    }
    return vasti_length(vasti_sub(found[1], found[0])) <= STEADY * vasti_length(found[1]) ? found[1] : (vast_dvec3){0};
}

// Stopping in the frame would fling an entity out of a group that is in flight, so that motion goes on for longer.
static void fly_with_group(vasti_sample *now, const vasti_history *history, size_t index,
                           const vasti_interpolation *how, double seconds) {
    vast_dvec3 acceleration = {0};
    if (seconds < 0 ? history->count >= 3 : index >= 2)
        acceleration = steady_acceleration(history, seconds < 0 ? 0 : index - 2, how->frames, now->body.frame);
    seconds = vasti_clamp(seconds, -how->group_s, how->group_s);
    move(&now->body, vasti_scale(vasti_along(now->group_velocity, acceleration, seconds / 2), seconds));
    now->body.velocity = vasti_add(now->body.velocity, vasti_along(now->group_velocity, acceleration, seconds));
}

// Before its first sample an entity waits, as its group sees it.
static vasti_sample beyond(const vasti_history *history, size_t index, const vasti_interpolation *how,
                           vast_fixed time) {
    vasti_sample now = *vasti_history_sample(history, index);
    const double seconds = vast_fixed_diff(time, now.time), own_s = vasti_clamp(seconds, 0, how->own_s);
    const bool in_flight = is_in_flight(&now);
    vast_body *body = &now.body;
    segment last;
    if (index && join(history, index - 1, how->frames, &last)) {
        if (!has_tangent(&now))
            travel_along(&last, 1, &body->velocity);
        if (!has_spin(&now))
            rotation_along(&last, 1, &body->spin);
    } else if (now.grade == VAST_WIRE_SHOW && !in_flight) {
        body->velocity = (vast_dvec3){0};
    }
    if (in_flight)
        body->velocity = vasti_sub(body->velocity, now.group_velocity);
    move(body, vasti_scale(body->velocity, own_s));
    body->rotation = vasti_turned_by(body->rotation, vasti_scale(body->spin, own_s));
    if (own_s != seconds)
        body->velocity = body->spin = (vast_dvec3){0};
    if (in_flight)
        fly_with_group(&now, history, index, how, seconds);
    return now;
}

void vasti_interpolate(const vasti_history *history, const vasti_interpolation *how, vast_fixed time,
                       vast_wire_entity *out) {
    const size_t index = vasti_history_find(history, time);
    segment s;
    bool is_between = index + 1 < history->count &&
                      !vasti_fixed_less(time, vasti_history_sample(history, index)->time) &&
                      join(history, index, how->frames, &s);
    const vasti_sample now = is_between ? between(&s, time) : beyond(history, index, how, time);
    *out = (vast_wire_entity){.kind = now.kind, .tag = now.tag, .teleports = now.teleports, .body = now.body};
    if (now.kind == VAST_WIRE_WALKER) {
        vasti_wire_walker_from_body(out);
        out->walker.look.pitch = now.pitch;
        out->walker.state = now.state;
    }
}
