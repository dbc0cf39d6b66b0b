#include "scenes/station/autopilot.h"
#include "base/number.h"
#include "viewer/scene.h"

static const double TURN_SHARE = 1.8 / TICKS_A_SECOND, JUMP_M_S = 3;

static bool is_at(const station_autopilot *a, double seconds) {
    return a->ticks == (int64_t)(seconds * TICKS_A_SECOND);
}

static void begin(station_autopilot *a, tour_leg leg) {
    *a = (station_autopilot){.leg = leg};
}

// Level in the walker's own terms, and with the spin.
static vast_dvec3 spinward(const station *s) {
    return vast_dvec3_cross(s->walker.look.up, (vast_dvec3){0, 0, 1});
}

// `aside` is the tangent of the angle to the right of spinward.
static void gaze(station_input *o, const station *s, double aside, double pitch) {
    const vast_look *look = &s->walker.look;
    vast_dvec3 goal = vast_dvec3_unit(dvec_add(spinward(s), (vast_dvec3){0, 0, aside}));
    double left = vast_dvec3_dot(vast_dvec3_cross(look->forward, goal), look->up);
    o->yaw = TURN_SHARE * (vast_dvec3_dot(look->forward, goal) < 0 ? copysign(1, left) : left);
    o->pitch = TURN_SHARE * (pitch - look->pitch);
}

// Walks down the middle, wherever it looks. `pace` is from −1 to 1.
static void stroll(station_input *o, station_autopilot *a, const station *s, double pace) {
    const vast_look *look = &s->walker.look;
    vast_dvec3 way = vast_dvec3_along((vast_dvec3){0, 0, clamp(-2 * station_feet(s).z, -1, 1)}, spinward(s), pace);
    o->walk = (vast_walker_input){vast_dvec3_dot(way, look->forward),
                                  vast_dvec3_dot(way, vast_dvec3_cross(look->forward, look->up)),
                                  .speed_m_s = s->plan->valley ? 3 : 1.6};
    a->stalled_ticks = fabs(pace) == 1 && vast_dvec3_length(s->walker.velocity) < 0.3 ? a->stalled_ticks + 1 : 0;
    if (a->stalled_ticks > TICKS_A_SECOND)
        o->walk.jump_m_s = 1.5 * JUMP_M_S;
}

// From −1 to 1 and back, smoothly.
static double sway(const station_autopilot *a, double period_s) {
    double phase = fmod((double)a->ticks / TICKS_A_SECOND / period_s, 1);
    return 2 * smoothstep(0, 0.5, fmin(phase, 1 - phase)) - 1;
}

static void show(station_input *o, station_autopilot *a, const station *s) {
    double time_s = (double)a->ticks / TICKS_A_SECOND;
    if (time_s < 4)
        gaze(o, s, time_s < 1 ? -0.3 : -0.1, time_s < 1 ? 0.06 : 0.15);
    else
        gaze(o, s, time_s < 8 ? -0.5 : 0, time_s < 8 ? -0.55 : 0);
    o->toss = is_at(a, 1.5) || is_at(a, 2.6);
    o->drop = is_at(a, 5.2);
    if (is_at(a, 8.5))
        begin(a, TOUR_TO_LIFT);
}

static void head_for_lift(station_input *o, station_autopilot *a, const station *s) {
    vast_dvec3 flat = station_flatten(s->plan, station_feet(s));
    double ahead_m = -flat.x * (1 - flat.y / s->plan->ring.radius_m);
    gaze(o, s, 0.35 * sway(a, 9), 0.05);
    stroll(o, a, s, clamp(2 * ahead_m, -1, 1));
    if (s->walker.state == VAST_WALKER_FLOATING)
        o->walk = (vast_walker_input){.rise = -1, .speed_m_s = 1};
    o->send_lift = fabs(ahead_m) < 0.1;
    if (s->lift.way != 0)
        begin(a, TOUR_RIDE);
}

static void float_in_hub(station_input *o, station_autopilot *a, const station *s) {
    const vast_look *look = &s->walker.look;
    gaze(o, s, s->plan->valley ? -3.5 : -1.5, 0.1);
    // Up to the axis, and then hold the body's middle there.
    vast_dvec3 middle = vast_dvec3_along(station_feet(s), look->up, 0.9);
    vast_dvec3 thrust = vast_dvec3_along(dvec_scale(middle, -1), s->walker.velocity, -1.5);
    if (s->walker.state == VAST_WALKER_FLOATING)
        o->walk = (vast_walker_input){vast_dvec3_dot(thrust, look->forward),
                                      vast_dvec3_dot(thrust, vast_dvec3_cross(look->forward, look->up)),
                                      vast_dvec3_dot(thrust, look->up), 1, .jump_m_s = 0};
    // Running against the spin as fast as the floor moves leaves it at rest among the stars, and a hop then goes
    // straight.
    if (s->walker.state == VAST_WALKER_GROUNDED && a->ticks > TICKS_A_SECOND) {
        stroll(o, a, s, s->simple ? 0 : -1);
        o->walk.speed_m_s = s->plan->ring.spin_rad_s * s->plan->hub_radius_m;
        o->walk.jump_m_s = (double)a->ticks < 1.4 * TICKS_A_SECOND ? 0 : s->simple ? JUMP_M_S : JUMP_M_S / 2;
    }
    o->toss = is_at(a, 10);
    if (is_at(a, 14))
        begin(a, TOUR_TO_LIFT);
}

station_input station_autopilot_input(station_autopilot *a, const station *s) {
    station_input o = {0};
    a->ticks++;
    if (a->leg == TOUR_SHOW) {
        show(&o, a, s);
    } else if (a->leg == TOUR_TO_LIFT) {
        head_for_lift(&o, a, s);
    } else if (a->leg == TOUR_RIDE) {
        gaze(&o, s, 0.12 * sway(a, 16), s->plan->valley ? -0.35 : -0.2);
        if (s->lift.way == 0)
            begin(a, lift_is_up(&s->lift) ? TOUR_HUB : TOUR_ON);
    } else if (a->leg == TOUR_HUB) {
        float_in_hub(&o, a, s);
    } else {
        double x = station_flatten(s->plan, station_feet(s)).x;
        gaze(&o, s, 0.5 * sway(a, 14), 0.08);
        stroll(&o, a, s, 1);
        o.toss = a->ticks % (7 * TICKS_A_SECOND) == 3 * TICKS_A_SECOND;
        if (a->ticks % (11 * TICKS_A_SECOND) == 5 * TICKS_A_SECOND)
            o.walk.jump_m_s = JUMP_M_S;
        if (x > s->plan->start_x && x < s->plan->stairs_x)
            begin(a, TOUR_SHOW);
    }
    return o;
}
