#include "scenes/galaxy/zoom_camera.h"
#include "base/number.h"

#define NEAREST_M 0.015
#define WHOLE_GALAXY_M (135000 * LIGHT_YEAR_M)
#define ABOVE_DISC_M (2000 * LIGHT_YEAR_M)
#define FROM_ABOVE ((vast_dvec3){0, -0.55, -0.83})
#define FROM_ASTERN ((vast_dvec3){-0.55, -0.36, -0.75})
// Rates are shares a second.
#define TOP_SPEED 7.0
#define BRAKING 1.8
#define RESPONSE 8.0
#define CENTRING 3.0
#define TURNING 1.0
// A flight rises until its goal is this many units from the middle, and then comes down on it.
#define IN_SIGHT 0.8

destination destination_globe(const star_system *system, const globe *g) {
    double radius_m = g->facts.radius_m;
    return (destination){g->name,
                         g->frame,
                         radius_m * (g->facts.look.rings ? 5 : 3.4),
                         radius_m * 1.15,
                         FROM_ABOVE,
                         globe_pole(g),
                         g == system->globes ? (vast_frame){0} : system->globes[0].frame};
}

destination destination_system(const star_system *system) {
    destination d = destination_globe(system, system->globes);
    d.best_m = 3.5 * system->globes[system->home].facts.axis_m;
    return d;
}

destination destination_ship(const ship *s) {
    return (destination){
        star_name_of(&(star){.name = s->name}), s->frame, 2.4 * SHIP_RADIUS_M, NEAREST_M, FROM_ASTERN, {0, 1, 0}, {0}};
}

destination destination_galaxy(const cosmos *c) {
    return (destination){{"the galaxy"}, c->galaxy, WHOLE_GALAXY_M, NEAREST_M, FROM_ABOVE, {0, 1, 0}, {0}};
}

double zoom_camera_distance_m(const zoom_camera *z) {
    return 1 / z->zoom.pivot.units_per_m;
}

void zoom_camera_place(zoom_camera *z, const destination *d, double distance_m, vast_dquat rotation) {
    z->focus = *d;
    z->flying = false;
    z->zoom = (vast_zoom){.pivot = {.frame = d->frame,
                                    .rotation = rotation,
                                    .units_per_m = 1 / clamp(distance_m, d->nearest_m, FARTHEST_M)}};
}

static bool zoom_in_frame(const zoom_camera *z, const cosmos *c, vast_frame frame, vast_zoom *out, vast_error *error) {
    *out = z->zoom;
    TRY_VAST(vast_origin_transfer(c->frames, &out->pivot, frame, cosmos_time(c, 1), &out->pivot, error));
    out->pivot.velocity = (vast_dvec3){0};
    return vast_zoom_about(out, &(vast_pos){0}, out->pivot.units_per_m, error) == VAST_OK;
}

bool zoom_camera_hold(zoom_camera *z, const cosmos *c, const destination *d, vast_error *error) {
    z->focus = *d;
    return zoom_in_frame(z, c, d->frame, &z->zoom, error);
}

bool zoom_camera_hold_point(zoom_camera *z, const cosmos *c, double x, double y, vast_error *error) {
    vast_dvec3 ray = {x * tan(PILOT_FOV / 2), y * tan(PILOT_FOV / 2), -1};
    double depth = fmax(PILOT_EYE.z - z->zoom.at.z, 0.1);
    if (zoom_camera_distance_m(z) > ABOVE_DISC_M) {
        destination whole = destination_galaxy(c);
        TRY(zoom_camera_hold(z, c, &whole, error));
        vast_dvec3 north = vast_dquat_rotate(vast_dquat_inverse(z->zoom.pivot.rotation), whole.up);
        double to_plane = vast_dvec3_dot(dvec_sub(z->zoom.at, PILOT_EYE), north) / vast_dvec3_dot(ray, north);
        depth = to_plane > 0.1 && to_plane < FARTHEST_PIVOT ? to_plane : depth;
    }
    vast_dvec3 point = vast_dvec3_along(PILOT_EYE, ray, depth);
    vast_pos pos;
    TRY(check(vast_zoom_from_view(&z->zoom, &point, &pos), error));
    return vast_zoom_about(&z->zoom, &pos, z->zoom.pivot.units_per_m, error) == VAST_OK;
}

void zoom_camera_fly(zoom_camera *z, const destination *d) {
    z->goal = *d;
    z->flying = true;
    z->wheeled = 0;
}

static void turn_by(zoom_camera *z, vast_dquat turn) {
    vast_dquat turned = vast_dquat_multiply(z->zoom.pivot.rotation, turn);
    z->zoom.pivot.rotation = vast_dquat_mix(turned, turned, 0);
}

void zoom_camera_turn(zoom_camera *z, double right, double up) {
    if (right != 0 || up != 0)
        turn_by(z, vast_dquat_about((vast_dvec3){-up, right, 0}, hypot(right, up)));
}

bool zoom_camera_pan(zoom_camera *z, double right, double up, vast_error *error) {
    if (right == 0 && up == 0)
        return true;
    double height = 2 * tan(PILOT_FOV / 2);
    z->flying = false;
    vast_dvec3 way = {right * height, up * height, 0};
    return check(vast_origin_from_view(&z->zoom.pivot, &way, &z->zoom.pivot.pos), error);
}

// A planet is seen from one side of its sunlit face, and from the lit side of its rings.
static bool come_round(zoom_camera *z, const cosmos *c, double step_s, vast_error *error) {
    vast_dvec3 ahead = z->goal.ahead, up = z->goal.up;
    if (z->goal.sun.bits) {
        vast_body sun = {.frame = z->goal.sun};
        TRY_VAST(vast_frames_transfer(c->frames, &sun, z->goal.frame, cosmos_time(c, 1), &sun, error));
        vast_dvec3 light = vast_dvec3_unit(vast_pos_diff(&(vast_pos){0}, &sun.pos));
        ahead = vast_dvec3_along(vast_dquat_rotate(vast_dquat_about(up, 0.8), light), up,
                                 copysign(0.08, vast_dvec3_dot(light, up)));
    }
    z->zoom.pivot.rotation = vast_dquat_mix(z->zoom.pivot.rotation, vast_dquat_looking(ahead, up), TURNING * step_s);
    return true;
}

static bool fly(zoom_camera *z, const cosmos *c, double step_s, vast_error *error) {
    vast_zoom there;
    TRY(zoom_in_frame(z, c, z->goal.frame, &there, error));
    double off = vast_dvec3_length(there.at), wanted = log(off / IN_SIGHT) + 0.7;
    if (off < IN_SIGHT) {
        z->zoom = there;
        z->focus = z->goal;
        z->zoom.at = dvec_scale(there.at, 1 - CENTRING * step_s);
        wanted = log(z->goal.best_m / zoom_camera_distance_m(z));
        z->flying = fabs(wanted) > 1e-3 || off > 1e-4;
        TRY(come_round(z, c, step_s, error));
    }
    z->speed = mix(z->speed, clamp(BRAKING * wanted, -TOP_SPEED, TOP_SPEED), RESPONSE * step_s);
    return true;
}

// Zooming stops short of the focus's surface, wherever the pivot is.
static bool is_too_near(const zoom_camera *z, const vast_zoom *zoom) {
    vast_dvec3 to_eye = dvec_sub(PILOT_EYE, vast_zoom_to_view(zoom, &(vast_pos){0}));
    return vast_dvec3_length(to_eye) < z->focus.nearest_m * zoom->pivot.units_per_m;
}

bool zoom_camera_step(zoom_camera *z, const cosmos *c, double step_s, vast_error *error) {
    if (z->flying)
        TRY(fly(z, c, step_s, error));
    else
        z->speed = 0;
    double wheeled = z->wheeled * RESPONSE * step_s, growth = z->speed * step_s + wheeled;
    z->wheeled -= wheeled;
    vast_zoom next = z->zoom;
    TRY_VAST(
        vast_zoom_about(&next, NULL, 1 / clamp(zoom_camera_distance_m(z) * exp(growth), NEAREST_M, FARTHEST_M), error));
    if (growth > 0 || (growth < 0 && !is_too_near(z, &next)))
        z->zoom = next;
    return true;
}

vast_zoom zoom_camera_between(const zoom_camera *z, double alpha) {
    const vast_zoom *a = &z->before;
    vast_zoom b = z->zoom;
    if (a->pivot.frame.bits != b.pivot.frame.bits)
        return b;
    // The earlier zoom about the later pivot, which makes a pan and a change of pivot the same thing.
    b.at = dvec_mix(vast_zoom_to_view(a, &b.pivot.pos), b.at, alpha);
    b.pivot.rotation = vast_dquat_mix(a->pivot.rotation, b.pivot.rotation, alpha);
    b.pivot.units_per_m *= pow(a->pivot.units_per_m / b.pivot.units_per_m, 1 - alpha);
    return b;
}
