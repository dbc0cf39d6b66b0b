// The player's hands: flight at a speed that suits the distance to things, and walking inside the drum.
#include "base/number.h"
#include "scenes/voyage/plan.h"
#include "scenes/voyage/voyage.h"
#include "viewer/land/player_input.h"

#define CROUCHED_M 0.3
// Flight covers this share of the way to the nearest thing each second.
#define BOLDNESS 0.7
#define FARTHEST_M 1e22

// How far it is to the nearest thing that there is to see.
static bool find_room(const voyage *v, vast_dvec3 in_drum, double *room_m, vast_error *error) {
    *room_m = drum_clearance_m(in_drum);
    const star_system *sol = &v->cosmos.systems[0];
    for (const globe *g = sol->globes; v->realm < REALM_ORBIT && g < sol->globes + sol->count; g++) {
        vast_body seen;
        TRY_VAST(vast_frames_transfer(v->frames, &v->camera, g->frame, cosmos_time(&v->cosmos, 1), &seen, error));
        *room_m = fmin(*room_m, fmax(vast_dvec3_length(place_of(&seen)) - g->facts.radius_m, g->facts.radius_m / 1000));
    }
    return true;
}

static bool find_ground(voyage *v, const vast_pos *pos, vast_pos *flat, double *height_m, vast_error *error) {
    vast_ground ground;
    TRY(check(vast_surface_flatten(vast_land_surface(v->inside.land), pos, flat, NULL), error));
    TRY_VAST(vast_loader_ground(streaming_loader(v->inside.streaming), pos, &ground, error));
    *height_m = ground.height_m;
    return true;
}

static bool keep_above_ground(voyage *v, vast_error *error) {
    vast_pos flat;
    double ground_m;
    TRY(find_ground(v, &v->camera.pos, &flat, &ground_m, error));
    double sunk_m = fmax(ground_m, 0) + CROUCHED_M - vast_fixed_to_double(flat.y);
    vast_dvec3 lift = dvec_scale(vast_gravity_at(v->gravity, &v->camera.pos).up, fmax(sunk_m, 0));
    return check(vast_pos_add(&v->camera.pos, &lift, &v->camera.pos), error);
}

// A step that would go through a wall slides along the axis or across it, or else stops.
static vast_dvec3 slide(vast_dvec3 from, vast_dvec3 velocity) {
    const vast_dvec3 tries[] = {velocity, {0, 0, velocity.z}, {velocity.x, velocity.y, 0}};
    for (size_t i = 0; i < COUNT_OF(tries); i++)
        if (drum_lets_pass(from, vast_dvec3_along(from, tries[i], TICK_S)))
            return tries[i];
    return (vast_dvec3){0};
}

static bool fly(voyage *v, const controls *input, vast_error *error) {
    vast_body *camera = &v->camera, in_drum;
    double room_m;
    TRY(voyage_camera_in(v, REALM_DRUM, &in_drum, error) && find_room(v, place_of(&in_drum), &room_m, error));
    bool indoors = drum_part_at(place_of(&in_drum)) == DRUM_INSIDE;
    control_point turn = player_turn(input);
    vast_dvec3 up = indoors ? vast_gravity_at(v->gravity, &camera->pos).up
                            : vast_dquat_rotate(camera->rotation, (vast_dvec3){0, 1, 0});
    vast_dquat q = vast_dquat_multiply(vast_dquat_multiply(vast_dquat_about(up, turn.x), camera->rotation),
                                       vast_dquat_about((vast_dvec3){1, 0, 0}, turn.y));
    double roll = controls_axis(input, 'e', 'q') -
                  (indoors ? 2 * vast_dvec3_dot(up, vast_dquat_rotate(q, (vast_dvec3){1, 0, 0})) : 0);
    q = vast_dquat_multiply(q, vast_dquat_about((vast_dvec3){0, 0, 1}, roll * TICK_S));
    camera->rotation = vast_dquat_mix(q, q, 0);

    v->pace = clamp(v->pace * pow(1.25, input->wheel), 0.02, 5);
    double speed_m_s = BOLDNESS * v->pace * room_m * (input->held[KEY_SHIFT] ? 4 : 1);
    camera->velocity = dvec_mix(
        camera->velocity, dvec_scale(vast_dquat_rotate(camera->rotation, player_wish(input)), speed_m_s), 4 * TICK_S);
    if (v->realm == REALM_DRUM)
        camera->velocity = slide(place_of(camera), camera->velocity);
    if (vast_dvec3_length(vast_dvec3_along(place_of(camera), camera->velocity, TICK_S)) > FARTHEST_M)
        camera->velocity = (vast_dvec3){0};
    vast_dvec3 step = dvec_scale(camera->velocity, TICK_S);
    return check(vast_pos_add(&camera->pos, &step, &camera->pos), error) && (!indoors || keep_above_ground(v, error));
}

// The feet start a height below the eye, or on the ground if that is nearer, so the eye does not jump.
static bool alight(voyage *v, vast_error *error) {
    vast_pos flat;
    double ground_m;
    TRY(find_ground(v, &v->camera.pos, &flat, &ground_m, error));
    vast_dvec3 up = vast_gravity_at(v->gravity, &v->camera.pos).up,
               ahead = vast_dquat_rotate(v->camera.rotation, (vast_dvec3){0, 0, -1});
    v->eye_height_m = clamp(vast_fixed_to_double(flat.y) - ground_m, 0, EYE_HEIGHT_M);
    v->walker = (vast_walker){.frame = v->camera.frame,
                              .velocity = v->camera.velocity,
                              .look = {up, vast_dvec3_unit(vast_dvec3_along(ahead, up, -vast_dvec3_dot(ahead, up))),
                                       .pitch = asin(clamp(vast_dvec3_dot(ahead, up), -1, 1))}};
    vast_dvec3 down = dvec_scale(up, -v->eye_height_m);
    return check(vast_pos_add(&v->camera.pos, &down, &v->walker.pos), error);
}

static void collide(void *land, vast_probe *probe) {
    drum_land_confine(NULL, probe);
    vast_land_collide(land, probe);
}

static bool walk(voyage *v, const controls *input, vast_error *error) {
    vast_walker *w = &v->walker;
    control_point turn = player_turn(input);
    vast_walker_desc desc = {sizeof desc, v->gravity, collide, .user = v->inside.land};
    vast_walker_input legs = player_legs(input);
    TRY_VAST(vast_look_turn(&w->look, NULL, turn.x, turn.y, TICK_S, error));
    TRY(v->inside.crates.pool.count ? thrown_crates_walk(&v->inside.crates, w, &legs, error)
                                    : vast_walker_step(w, &desc, &legs, TICK_S, NULL, error) == VAST_OK);
    v->eye_height_m = mix(v->eye_height_m, input->held['c'] ? CROUCHED_M : EYE_HEIGHT_M, 4 * TICK_S);
    v->camera.velocity = w->velocity;
    return check(vast_walker_eye(w, v->eye_height_m, &v->camera.pos, &v->camera.rotation), error);
}

static bool is_indoors(const voyage *v) {
    return v->realm == REALM_DRUM && drum_part_at(place_of(&v->camera)) == DRUM_INSIDE;
}

bool voyage_will_walk(const voyage *v, const controls *input) {
    return is_indoors(v) && v->on_foot != player_changes_gait(input);
}

bool voyage_steer(voyage *v, const controls *input, vast_error *error) {
    bool was_walking = v->on_foot && v->by_hand;
    v->on_foot = voyage_will_walk(v, input);
    TRY(!v->on_foot || was_walking || alight(v, error));
    TRY(v->on_foot ? walk(v, input, error) : fly(v, input, error));
    return !player_throws(input) || !is_indoors(v) ||
           thrown_crates_throw(&v->inside.crates, &v->camera.pos,
                               vast_dquat_rotate(v->camera.rotation, (vast_dvec3){0, 0, -1}), v->camera.velocity,
                               error);
}

touch_scheme voyage_touch(const void *self) {
    const voyage *v = self;
    touch_scheme scheme = player_touch_scheme(v->on_foot);
    if (v->on_foot) {
        scheme.buttons[2] = (touch_button){.label = "fly", .key = 'f'};
        scheme.sheet[0] = (touch_button){.label = "crouch", .key = 'c', .latches = true};
    } else {
        scheme.buttons[3] = (touch_button){.label = is_indoors(v) ? "walk" : NULL, .key = 'f'};
        scheme.sheet[0] = (touch_button){.label = "roll left", .key = 'q'};
        scheme.sheet[1] = (touch_button){.label = "roll right", .key = 'e'};
    }
    if (is_indoors(v))
        scheme.buttons[v->on_foot ? 3 : 4] = (touch_button){.label = "crate", .key = 't'};
    scheme.headings = "in";
    return scheme;
}
