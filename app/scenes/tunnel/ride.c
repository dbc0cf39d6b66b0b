#include "scenes/tunnel/ride.h"
#include "base/memory.h"
#include "base/number.h"
#include "viewer/scene.h"

#define GRAVITY 9.81
#define CRUISE_M_S 118.0
#define CRUISE_SWING_M_S 16.0
// At 24 frames a second this is still well under half a segment a frame.
#define TOP_SPEED_M_S 170.0
#define MOST_DRIFT_M_S 9.0
#define MOST_X_M 6.2
#define MOST_LEAN 0.65
// A pad or a phone that is rolled this far steers fully.
#define FULL_TILT 0.5

// Enough for a camera that is turned round.
enum { SEGMENTS_BEHIND = 24 };

// What the rider asks for, each from −1 to 1.
typedef struct wish {
    double steer, speed_up;
} wish;

static vast_drift drift_of(const ride *r) {
    return (vast_drift){sizeof(vast_drift), r->seed, .stretch_m = 700, .straight = 8,
                        .curves = {{8e-4f, 0, 0}, {0, 1.8e-4f, 0}}};
}

static bool follow_track(ride *r, vast_error *error) {
    TRY_VAST(vast_track_update(r->track, &r->pos, &r->kept, error));
    for (vast_track_crossing crossing; vast_track_next_crossing(r->track, &crossing);)
        r->gates += crossing.entered;
    vast_drift drift = drift_of(r);
    return vast_drift_bend(&drift, r->kept.distance, (vast_vec3){0}, &r->bend, error) == VAST_OK;
}

static double enclosure_of(road_pattern pattern) {
    static const double shares[] = {
        [ROAD_TUNNEL] = 1, [ROAD_OPEN_SIDES] = 0.4, [ROAD_OPEN_ROOF] = 0.25, [ROAD_ARCHES] = 0};
    return shares[pattern];
}

bool ride_start(ride *r, const vast_pos *start, uint64_t seed, double view_m, vast_error *error) {
    // A tunnel never gives straight on to the bare arches, nor they on to it: something half open comes between.
    static const vast_track_preset presets[ROAD_PATTERN_COUNT] = {
        [ROAD_TUNNEL] = {sizeof(vast_track_preset), 3, 36, 80, 1 << ROAD_ARCHES},
        [ROAD_OPEN_SIDES] = {sizeof(vast_track_preset), 2, 24, 56, 0},
        [ROAD_OPEN_ROOF] = {sizeof(vast_track_preset), 1.5, 18, 40, 0},
        [ROAD_ARCHES] = {sizeof(vast_track_preset), 3, 36, 80, 1 << ROAD_TUNNEL}};
    const vast_track_trigger gate = {sizeof gate, .length_m = 1, .once_per_run = 1};
    const double length_m = SEGMENT_M;
    vast_track_desc desc = {
        sizeof desc, &counted_host,      seed,  *start, .lengths_m = &length_m, 1,
        presets,     ROAD_PATTERN_COUNT, &gate, 1,      SEGMENTS_BEHIND,        (uint32_t)ceil(view_m / length_m)};
    *r = (ride){seed, *start, *start, .wanted_m_s = CRUISE_M_S, .kept.struct_size = sizeof r->kept};
    TRY_VAST(vast_track_create(&desc, &r->track, error));
    TRY(follow_track(r, error));
    r->now = r->before =
        (ride_pose){.speed_m_s = CRUISE_M_S, .throttle = 0.4, .enclosure = enclosure_of(ride_pattern(r))};
    return true;
}

void ride_stop(ride *r) {
    vast_track_destroy(r->track);
}

road_pattern ride_pattern(const ride *r) {
    return (road_pattern)vast_track_segment(r->track, r->kept.rider)->preset;
}

static wish wish_of_player(const controls *c) {
    double steer =
        controls_axis(c, KEY_LEFT, KEY_RIGHT) + controls_axis(c, 'a', 'd') + c->left_stick.x + c->tilt / FULL_TILT;
    double speed_up =
        controls_axis(c, KEY_DOWN, KEY_UP) + controls_axis(c, 's', 'w') + c->right_trigger - c->left_trigger;
    return (wish){clamp(steer, -1, 1), clamp(speed_up, -1, 1)};
}

// It wanders between the lanes, and keeps to the inside of a curve.
static wish wish_of_autopilot(const ride *r) {
    double time_s = (double)r->ticks * TICK_S;
    double line_m = clamp(3.2 * noise_at(r->seed + 1, time_s / 7, 0.5, 0).value + 3200 * r->bend.curve.x, -4.6, 4.6);
    double speed_m_s = CRUISE_M_S + CRUISE_SWING_M_S * clamp(noise_at(r->seed + 2, time_s / 23, 0.5, 0).value, -1, 1);
    return (wish){clamp(0.12 * (line_m - r->now.x) - 0.05 * r->now.drift_m_s, -1, 1),
                  clamp(0.1 * (speed_m_s - r->wanted_m_s), -1, 1)};
}

// The time is in seconds, and a tick is always as long, so the handling is the same at any frame rate.
static void ease_towards(double *value, double target, double seconds) {
    *value = mix(*value, target, TICK_S / (seconds + TICK_S));
}

static void drive(ride *r, double speed_up) {
    ride_pose *p = &r->now;
    r->wanted_m_s = clamp(r->wanted_m_s + speed_up * (speed_up > 0 ? 22 : 45) * TICK_S, 0, TOP_SPEED_M_S);
    ease_towards(&p->speed_m_s, r->wanted_m_s, 0.35);
    ease_towards(&p->throttle, 0.4 + 0.6 * fmax(speed_up, -0.6), 0.15);
    ease_towards(&p->braking, speed_up < -0.25, 0.06);
}

static void steer(ride *r, double wanted) {
    ride_pose *p = &r->now;
    ease_towards(&r->steering, wanted, 0.09);
    // It slows as it nears a barrier, and never hits one.
    double most = fmin(MOST_DRIFT_M_S, 0.25 * p->speed_m_s), cushion = 1.6;
    ease_towards(&p->drift_m_s, clamp(r->steering * most, (-MOST_X_M - p->x) * cushion, (MOST_X_M - p->x) * cushion),
                 0.15);
    p->x += p->drift_m_s * TICK_S;
    ease_towards(&p->trailing_x, p->x, 0.14);
    double turn_rate = 2 * r->bend.curve.x * p->speed_m_s;
    p->heading += turn_rate * TICK_S;
    // A rider would lean further into such curves, and be hard to see.
    double lean = 0.3 * turn_rate * p->speed_m_s / GRAVITY + 0.055 * p->drift_m_s;
    ease_towards(&p->lean, clamp(lean, -MOST_LEAN, MOST_LEAN), 0.08);
}

bool ride_tick(ride *r, const controls *input, vast_error *error) {
    wish wanted = input ? wish_of_player(input) : wish_of_autopilot(r);
    r->before = r->now;
    r->ticks++;
    drive(r, wanted.speed_up);
    steer(r, wanted.steer);
    ease_towards(&r->now.enclosure, enclosure_of(ride_pattern(r)), 0.3);
    return check(vast_pos_add(&r->pos, &(vast_dvec3){0, 0, -r->now.speed_m_s * TICK_S}, &r->pos), error) &&
           follow_track(r, error);
}

ride_pose ride_pose_between(const ride *r, double alpha) {
    const ride_pose *a = &r->before, *b = &r->now;
    return (ride_pose){mix(a->x, b->x, alpha),
                       mix(a->drift_m_s, b->drift_m_s, alpha),
                       mix(a->speed_m_s, b->speed_m_s, alpha),
                       mix(a->lean, b->lean, alpha),
                       mix(a->trailing_x, b->trailing_x, alpha),
                       mix(a->heading, b->heading, alpha),
                       mix(a->throttle, b->throttle, alpha),
                       mix(a->braking, b->braking, alpha),
                       mix(a->enclosure, b->enclosure, alpha)};
}

bool ride_view(const ride *r, double alpha, double period_s, tunnel_view *out, vast_error *error) {
    ride_pose pose = ride_pose_between(r, alpha);
    *out = (tunnel_view){r->track,
                         &r->kept,
                         .bike_x = (float)pose.x,
                         (float)pose.lean,
                         (float)(pose.drift_m_s / (pose.speed_m_s + 1)),
                         (float)pose.braking,
                         (float)pose.enclosure,
                         (float)fmod(pose.heading, 2 * M_PI),
                         (float)(pose.speed_m_s * period_s)};
    TRY(check(vast_pos_add(&r->pos, &(vast_dvec3){0, 0, r->now.speed_m_s * TICK_S * (1 - alpha)}, &out->pivot), error));
    vast_drift drift = drift_of(r);
    vast_fixed distance;
    return check(vast_fixed_from_double(vast_pos_diff(&r->start, &out->pivot).z, &distance), error) &&
           vast_drift_bend(&drift, distance, (vast_vec3){0}, &out->bend, error) == VAST_OK;
}

uint64_t ride_hash(const ride *r) {
    const double rest[] = {r->steering, r->wanted_m_s, r->gates, ride_pattern(r)};
    vast_dvec3 gone = vast_pos_diff(&r->pos, &r->start);
    return vast_hash(vast_hash(vast_hash(0, &gone, sizeof gone), &r->now, sizeof r->now), rest, sizeof rest);
}
