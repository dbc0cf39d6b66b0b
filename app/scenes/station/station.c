#include "scenes/station/station.h"
#include "base/number.h"
#include "viewer/scene.h"

#include <vast/space/clock.h>

static const double EYE_M = 1.65, EYE_CATCH_UP_S = 0.12, PUSH_N = 350, WALKER_KG = 70, LOOK_SMOOTHING_S = 0.015;
static const double WEIGHTLESS_SHARE_OF_HUB = 0.45;

vast_dvec3 station_feet(const station *s) {
    return vast_pos_to_metres(&s->walker.pos);
}

static bool is_in_shaft(vast_dvec3 pos) {
    return pos.y < 0 && fabs(pos.x) < SHAFT_HALF_M && fabs(pos.z) < SHAFT_HALF_M;
}

static double height_of(const station *s, vast_dvec3 pos) {
    return s->plan->ring.radius_m - sqrt(pos.x * pos.x + pos.y * pos.y);
}

// The shaft is a hole in the ceiling and in the hub's floor.
static void collide(void *user, vast_probe *probe) {
    station *s = user;
    vast_dvec3 at = vast_pos_to_metres(&probe->centre);
    double height = height_of(s, at), half = s->plan->width_m / 2;
    vast_cylinder_collide(&s->floors[0], probe);
    if (!is_in_shaft(at) || lift_is_up(&s->lift))
        vast_cylinder_collide(&s->floors[1], probe);
    if (!is_in_shaft(at) && height < s->plan->ceiling_m)
        vast_probe_capsule(probe, &(vast_dvec3){-at.x, -at.y, -at.z - half}, &(vast_dvec3){-at.x, -at.y, half - at.z},
                           s->plan->ring.radius_m - s->plan->ceiling_m);
    vast_bubble_collide(s->bubble, probe);
}

static int tune_contact(void *user, dContact *contact) {
    const station *s = user;
    const dContactGeom *point = &contact->geom;
    bool ball = dGeomGetClass(point->g1) == dSphereClass || dGeomGetClass(point->g2) == dSphereClass;
    if (point->g1 == s->structure.ceiling || point->g2 == s->structure.ceiling) {
        vast_dvec3 at = dvec_add(vast_pos_to_metres(&vast_bubble_origin(s->bubble)->pos),
                                 (vast_dvec3){point->pos[0], point->pos[1], point->pos[2]});
        if (is_in_shaft(at) || point->depth > WALL_M)
            return 0;
    }
    if (!ball)
        return dGeomGetBody(point->g1) != s->legs && dGeomGetBody(point->g2) != s->legs;
    contact->surface.mode |= dContactBounce | dContactRolling;
    contact->surface.bounce = 0.6;
    contact->surface.bounce_vel = 0.4;
    contact->surface.rho = contact->surface.rho2 = contact->surface.rhoN = 0.008;
    return 1;
}

// The trick has nothing to say about the hub, so there a weightless zone overrides it.
static void describe_fields(const station *s, vast_gravity_field fields[2]) {
    habitat ring = s->plan->ring;
    const double fade_m = 2; // Above the hub's floor, and so within reach of a jump.
    fields[0] = (vast_gravity_field){sizeof *fields, s->simple ? VAST_GRAVITY_SPIN_SIMPLE : VAST_GRAVITY_SPIN_TRUE,
                                     .strength_m_s2 = habitat_gravity_g(ring) * VAST_STANDARD_GRAVITY,
                                     .spin_rad_s = ring.spin_rad_s};
    fields[1] = (vast_gravity_field){sizeof *fields, VAST_GRAVITY_NONE, .reach_m = s->plan->hub_radius_m - fade_m,
                                     .blend_m = fade_m, .priority = 1};
}

static bool choose_gravity(station *s, bool simple, vast_error *error) {
    vast_gravity_field fields[2];
    s->simple = simple;
    describe_fields(s, fields);
    vast_gravity_destroy(s->gravity);
    s->gravity = NULL;
    return vast_gravity_create(&counted_host, fields, simple ? 2 : 1, &s->gravity, error) == VAST_OK;
}

static bool add_walker(station *s, vast_error *error) {
    vast_dvec3 feet = {s->plan->start_x, 0, 0};
    vast_dquat rotation = {0, 0, 0, 1};
    TRY_VAST(vast_ring_wrap(s->plan->ring.radius_m, &feet, &rotation, error));
    s->walker = (vast_walker){.look = {vast_dquat_rotate(rotation, (vast_dvec3){0, 1, 0}),
                                       vast_dquat_rotate(rotation, (vast_dvec3){1, 0, -0.3}), .pitch = 0.06},
                              .state = VAST_WALKER_GROUNDED};
    TRY(check(vast_pos_from_metres(&feet, &s->walker.pos), error));
    TRY_VAST(vast_bubble_add(s->bubble, &(vast_body){.pos = s->walker.pos}, &s->legs, error));
    dBodySetKinematic(s->legs);
    dBodySetAutoDisableFlag(s->legs, 0);
    dGeomID shins = dCreateCapsule(vast_bubble_space(s->bubble), 0.22, 1);
    dGeomSetBody(shins, s->legs);
    dGeomSetCollideBits(shins, ~VAST_WALKER_BIT);
    return true;
}

bool station_create(station *s, const station_plan *plan, bool simple, vast_error *error) {
    *s = (station){.plan = plan,
                   .floors = {{.radius_m = plan->ring.radius_m,
                               .width_m = plan->valley ? 2 * station_lawn_half_m(plan) : plan->width_m,
                               .closed = 1},
                              {.radius_m = plan->hub_radius_m, .width_m = plan->hub_width_m, .closed = 1}}};
    vast_bubble_desc desc = {
        sizeof desc, .host = &counted_host,  .origin = &(vast_origin){.units_per_m = 1}, .follow = VAST_FOLLOW_NEVER,
        .user = s,   .contact = tune_contact};
    TRY(choose_gravity(s, simple, error));
    TRY_VAST(vast_bubble_create(&desc, &s->bubble, error));
    dWorldSetContactMaxCorrectingVel(vast_bubble_world(s->bubble), 1);
    return structure_create(&s->structure, plan, s->bubble, error) && add_walker(s, error) &&
           lift_create(&s->lift, plan, s->bubble, error) && cargo_create(&s->cargo, plan, s->bubble, error);
}

void station_destroy(station *s) {
    vast_bubble_destroy(s->bubble);
    vast_gravity_destroy(s->gravity);
    structure_destroy(&s->structure);
}

static bool handle_cargo(station *s, const station_input *orders, vast_error *error) {
    const vast_look *look = &s->walker.look;
    const double arm_m = 1.1, hand_m = 1.5, toss_m_s = s->plan->valley ? 12 : 7;
    vast_dvec3 aim = vast_look_direction(look), velocity = s->walker.velocity;
    vast_dvec3 hand = vast_dvec3_along(vast_dvec3_along(station_feet(s), look->up, hand_m), look->forward,
                                       orders->toss ? 0.45 : arm_m);
    double room = (height_of(s, hand) > s->plan->ceiling_m ? s->floors[1].width_m : s->floors[0].width_m) / 2 - 0.3;
    hand.z = clamp(hand.z, -room, room);
    if (orders->toss) {
        // From the right hand, and lofted, so that the thrower sees the arc from its side.
        vast_dvec3 right = vast_dvec3_cross(look->forward, look->up);
        hand = vast_dvec3_along(hand, right, 0.18);
        velocity = vast_dvec3_along(velocity, vast_dvec3_along(aim, look->up, 0.4), toss_m_s);
    }
    return !(orders->drop || orders->toss || orders->crate) ||
           cargo_release(&s->cargo, orders->crate, hand, velocity, error);
}

static bool move_legs(station *s, vast_error *error) {
    const vast_dvec3 along_capsule = {0, 0, 1};
    vast_dvec3 middle = dvec_scale(s->walker.look.up, 0.65);
    vast_body legs = {.rotation = vast_dquat_upright(&(vast_dquat){0}, &along_capsule, &s->walker.look.up, INFINITY),
                      .velocity = s->walker.velocity};
    return check(vast_pos_add(&s->walker.pos, &middle, &legs.pos), error) &&
           vast_bubble_set(s->bubble, s->legs, &legs, error) == VAST_OK;
}

static bool move_walker(station *s, const station_input *orders, vast_error *error) {
    const vast_look_desc smooth = {sizeof smooth, .smoothing_s = LOOK_SMOOTHING_S};
    double spin = s->plan->ring.spin_rad_s;
    const vast_walker_desc desc = {
        sizeof desc, s->gravity,    collide,
        s,           .step_m = 0.3, .weightless_m_s2 = spin * spin * s->plan->hub_radius_m * WEIGHTLESS_SHARE_OF_HUB};
    const vast_walker before = s->walker;
    vast_walker_events events;
    TRY_VAST(vast_look_turn(&s->walker.look, &smooth, orders->yaw, orders->pitch, TICK_S, error));
    TRY_VAST(vast_walker_step(&s->walker, &desc, &orders->walk, TICK_S, &events, error));
    vast_dvec3 travel = vast_pos_diff(&s->walker.pos, &before.pos);
    s->walked_m += vast_dvec3_length(travel);
    if (before.state == VAST_WALKER_GROUNDED && s->walker.state == VAST_WALKER_GROUNDED)
        s->eye_lag_m += vast_dvec3_dot(vast_dvec3_along(travel, s->walker.velocity, -TICK_S), before.look.up);
    s->eye_lag_m = clamp(s->eye_lag_m, -0.4, 0.4) * (1 - TICK_S / EYE_CATCH_UP_S);
    TRY_VAST(vast_bubble_press(s->bubble, &s->walker, s->gravity, WALKER_KG, error));
    return vast_bubble_push(s->bubble, &events, PUSH_N, TICK_S, error) == VAST_OK;
}

bool station_tick(station *s, const station_input *orders, vast_error *error) {
    vast_dvec3 flat = station_flatten(s->plan, station_feet(s));
    if (orders->switch_gravity)
        TRY(choose_gravity(s, !s->simple, error));
    TRY(structure_furnish(&s->structure, flat, error));
    TRY(handle_cargo(s, orders, error) && move_legs(s, error));
    lift_tick(&s->lift, &s->walker, orders->send_lift, TICK_S);
    vast_fixed time = vast_clock_time(&(vast_clock){.rate = TICKS_A_SECOND, .tick = ++s->ticks});
    TRY_VAST(vast_bubble_step_in(s->bubble, s->gravity, s->floors, COUNT_OF(s->floors), time, NULL, error));
    return cargo_follow(&s->cargo, TICK_S, error) && move_walker(s, orders, error);
}

vast_body station_eye(const station *s) {
    vast_body eye = {0};
    vast_walker_eye(&s->walker, EYE_M - s->eye_lag_m, &eye.pos, &eye.rotation);
    return eye;
}

double station_weight_g(const station *s) {
    if (s->walker.state != VAST_WALKER_GROUNDED)
        return 0;
    vast_gravity_pull pull = vast_gravity_at(s->gravity, &s->walker.pos);
    vast_dvec3 velocity = s->walker.velocity,
               felt = vast_dvec3_along(pull.acceleration, vast_dvec3_cross(velocity, pull.spin), 2);
    double round = vast_dvec3_cross(pull.up, velocity).z,
           from_axis = s->plan->ring.radius_m - height_of(s, station_feet(s));
    return (round * round / from_axis - vast_dvec3_dot(felt, pull.up)) / VAST_STANDARD_GRAVITY;
}

uint64_t station_hash(const station *s) {
    const vast_walker *w = &s->walker;
    uint64_t hash = vast_hash(s->simple, &w->pos, sizeof w->pos);
    hash = vast_hash(vast_hash(hash, &w->velocity, sizeof w->velocity), &w->look, sizeof w->look);
    hash = vast_hash(hash, (double[]){s->lift.progress, s->lift.way}, 2 * sizeof(double));
    for (size_t i = 0; i < s->cargo.count; i++)
        hash = vast_hash(hash, &s->cargo.items[i].now, sizeof(vast_body));
    return hash;
}
