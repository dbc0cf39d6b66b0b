#include "scenes/galaxy/cosmos/ship.h"
#include "base/number.h"

#define JUMP_S 10.0
// Each half of a jump multiplies or divides the distance from its planet by e this many times.
#define JUMP_GROWTH 40.0
#define TURNING_SHARE 0.2
#define BERTH_RADII 2.6

static const vast_pos middle;

static bool place(ship *s, vast_frames *frames, const vast_frame_motion *motion, vast_dvec3 offset_m,
                  vast_error *error) {
    vast_frame_motion moved = *motion;
    moved.struct_size = sizeof moved;
    return check(vast_pos_add(&moved.pos, &offset_m, &moved.pos), error) &&
           vast_frames_set(frames, s->frame, s->port->frame, &moved, error) == VAST_OK;
}

bool ship_park(ship *s, vast_frames *frames, const globe *port, vast_dvec3 offset_m, vast_dquat rotation,
               vast_fixed time, vast_error *error) {
    vast_dvec3 eastward = vast_dvec3_unit(vast_dvec3_cross((vast_dvec3){0, 1, 0}, offset_m));
    vast_frame_motion motion = {.time = time,
                                .rotation = rotation,
                                .velocity = dvec_scale(eastward, sqrt(port->facts.gm / vast_dvec3_length(offset_m)))};
    s->port = port;
    s->goal = NULL;
    return place(s, frames, &motion, offset_m, error) &&
           vast_frames_reparent(frames, s->frame, port->frame, port->facts.gm, time, error) == VAST_OK;
}

static bool locate(const vast_frames *frames, vast_frame what, vast_frame from, vast_fixed time, vast_body *out,
                   vast_error *error) {
    return vast_frames_transfer(frames, &(vast_body){.frame = what}, from, time, out, error) == VAST_OK;
}

bool ship_launch(ship *s, const vast_frames *frames, const star_system *to, vast_fixed time, vast_error *error) {
    const globe *goal = &to->globes[to->home];
    if (s->goal || goal == s->port)
        return true;
    vast_body from, sun;
    TRY(locate(frames, s->frame, s->port->frame, time, &s->mark, error) &&
        locate(frames, s->frame, goal->frame, time, &from, error) &&
        locate(frames, to->globes[0].frame, goal->frame, time, &sun, error));
    // On the near side, and towards the light.
    vast_dvec3 side = vast_dvec3_along(vast_dvec3_unit(vast_pos_diff(&from.pos, &middle)),
                                       vast_dvec3_unit(vast_pos_diff(&sun.pos, &middle)), 0.6);
    s->berth = dvec_scale(vast_dvec3_unit(side), BERTH_RADII * goal->facts.radius_m);
    s->goal = goal;
    s->left = s->port;
    s->progress = 0;
    return true;
}

// The share of half a jump's length that lies between the ship and its port.
static double share_away(double progress) {
    return expm1(JUMP_GROWTH * (1 - fabs(2 * progress - 1))) / expm1(JUMP_GROWTH);
}

static bool fly_out(ship *s, vast_frames *frames, vast_fixed time, vast_error *error) {
    vast_body goal;
    TRY(locate(frames, s->goal->frame, s->port->frame, time, &goal, error));
    vast_dvec3 way = vast_pos_diff(&goal.pos, &s->mark.pos);
    vast_dquat heading = vast_dquat_looking(way, vast_dquat_rotate(s->mark.rotation, (vast_dvec3){0, 1, 0}));
    vast_frame_motion motion = {
        .pos = s->mark.pos,
        .rotation = vast_dquat_mix(s->mark.rotation, heading, smoothstep(0, TURNING_SHARE, s->progress))};
    return place(s, frames, &motion, dvec_scale(way, share_away(fmin(s->progress, 0.5)) / 2), error);
}

bool ship_step(ship *s, vast_frames *frames, double step_s, vast_fixed time, vast_error *error) {
    if (!s->goal)
        return true;
    s->progress += step_s / JUMP_S;
    if (s->port != s->goal) {
        TRY(fly_out(s, frames, time, error));
        if (s->progress < 0.5)
            return true;
        s->port = s->goal;
        return vast_frames_reparent(frames, s->frame, s->port->frame, 0, time, error) == VAST_OK &&
               locate(frames, s->frame, s->port->frame, time, &s->mark, error);
    }
    if (s->progress >= 1) {
        s->jumps++;
        return ship_park(s, frames, s->port, s->berth, s->mark.rotation, time, error);
    }
    return place(s, frames, &(vast_frame_motion){.rotation = s->mark.rotation},
                 dvec_mix(s->berth, vast_pos_diff(&s->mark.pos, &middle), share_away(s->progress)), error);
}

double ship_thrust(const ship *s) {
    return s->goal ? smoothstep(0, 0.15, s->progress) * smoothstep(1, 0.85, s->progress) : 0;
}
