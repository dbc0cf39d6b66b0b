// On foot: where to start, and the autopilot's stroll.
#include "base/number.h"
#include "base/vector.h"
#include "viewer/land/land_scene.h"
#include "viewer/land/spin_gravity.h"

#include <string.h>

#define STROLL_M_S 1.6
#define FARTHEST_M 1e9

static vast_dvec3 heading_of(double yaw) {
    return (vast_dvec3){-sin(yaw), 0, -cos(yaw)};
}

static bool sample_ground(land_scene *s, vast_dvec3 place, vast_ground_sample *sample, vast_error *error) {
    vast_pos pos;
    place.y = 0;
    TRY(check(vast_pos_add(&s->options.at, &place, &pos), error));
    pos = land_place_bend(s->land, &pos, NULL);
    return vast_loader_sample(streaming_loader(s->streaming), &pos, sample, error) == VAST_OK;
}

bool walk_find_ground(land_scene *s, vast_dvec3 *place, vast_pos *pos, vast_error *error) {
    vast_ground_sample sample;
    TRY(sample_ground(s, *place, &sample, error));
    place->y = sample.height_m;
    return check(vast_pos_add(&s->options.at, place, pos), error);
}

static bool carry_eye(land_scene *s, double yaw, double pitch, vast_error *error) {
    fly_pose eye = {.yaw = yaw, .pitch = pitch};
    TRY(check(vast_pos_add(&s->walker.pos, &(vast_dvec3){0, EYE_HEIGHT_M, 0}, &eye.pos), error));
    fly_camera_carry(&s->eye, &eye);
    return true;
}

bool walk_stand_at(land_scene *s, vast_dvec3 place, vast_error *error) {
    s->walker = (vast_walker){0};
    s->on_foot = true;
    vast_ground_sample sample;
    TRY(sample_ground(s, place, &sample, error));
    const vast_ground_desc *ground = &s->landscape.ground;
    const double water_m = sample.depth_m > 0 ? sample.water_m : ground->has_sea ? ground->sea_m : -INFINITY;
    s->trail_m = fmax(sample.height_m, water_m + SHORE_M);
    place.y = sample.height_m + fmax(sample.depth_m - WADE_M, 0);
    return check(vast_pos_add(&s->options.at, &place, &s->walker.pos), error) &&
           carry_eye(s, s->eye.now.yaw, s->eye.now.pitch, error);
}

bool walk_alight(land_scene *s, vast_error *error) {
    return walk_stand_at(s, vast_pos_diff(&s->eye.now.pos, &s->options.at), error);
}

static bool read_place(const char *text, vast_dvec3 *place) {
    char east[64];
    size_t length = strcspn(text, ",");
    snprintf(east, sizeof east, "%.*s", (int)length, text);
    return text[length] && number_parse(east, &place->x) && number_parse(text + length + 1, &place->z) &&
           fmax(fabs(place->x), fabs(place->z)) <= FARTHEST_M;
}

static bool go_to(land_scene *s, const char *text, vast_error *error) {
    char names[128] = "";
    for (size_t i = 0, length = 0; s->extras && s->extras->places[i]; i++, length = strlen(names)) {
        if (strcmp(text, s->extras->places[i]) == 0)
            return s->extras->go_to(s, text, error);
        snprintf(names + length, sizeof names - length, "%s, ", s->extras->places[i]);
    }
    vast_dvec3 place = s->landscape.start;
    if (strcmp(text, "start") != 0 && !read_place(text, &place))
        return fail_usage(error, "--walk takes %sstart, or X,Z in metres up to 1e9, not \"%s\"", names, text);
    TRY(strcmp(text, "start") == 0 || !s->settings.coords || aim_convert(s, &place, error) || blame(error, "--walk"));
    return walk_stand_at(s, place, error);
}

bool walk_prepare(land_scene *s, vast_error *error) {
    if (!s->settings.walk)
        return true;
    s->eye.now.pitch = 0.06;
    TRY(go_to(s, s->settings.walk, error) && carry_eye(s, s->eye.now.yaw, s->eye.now.pitch, error));
    s->eye = (fly_camera){.now = s->eye.now, .before = s->eye.now, .speed_m_s = s->eye.speed_m_s};
    return true;
}

static bool is_ring(const land_scene *s) {
    return s->landscape.resolved.ring_radius_m > 0;
}

// Asks a collider for which the probe is at `centre`, with its axes turned by `turn`.
static void collide_turned(vast_collide_fn *collider, void *user, vast_pos centre, vast_dquat turn, vast_probe *probe) {
    vast_probe turned = {
        .centre = centre, .half_axis = vast_dquat_rotate(turn, probe->half_axis), .radius_m = probe->radius_m};
    collider(user, &turned);
    for (const vast_contact *found = turned.contacts; found < turned.contacts + turned.count; found++) {
        const vast_dvec3 normal = vast_dquat_rotate(vast_dquat_inverse(turn), found->normal);
        vast_probe_add(probe, &normal, found->depth_m);
    }
}

// In deep water the walker swims, with the eye above it.
static void collide_with_ends_and_water(void *user, vast_probe *probe) {
    const land_scene *s = user;
    const vast_pos within = land_place_confine(s->land, &s->landscape.resolved, &probe->centre);
    const double beyond_m = vast_pos_diff(&within, &probe->centre).z;
    if (beyond_m != 0)
        vast_probe_add(probe, &(vast_dvec3){0, 0, copysign(1, beyond_m)}, fabs(beyond_m));
    double lowest_m = vast_pos_diff(&probe->centre, &s->options.at).y - fabs(probe->half_axis.y) - probe->radius_m,
           sunk_m = land_place_underfoot(s->land, &probe->centre).water_m - WADE_M - lowest_m;
    if (sunk_m > 0)
        vast_probe_add(probe, &(vast_dvec3){0, 1, 0}, sunk_m);
}

// A ring is felt as it is round the probe, turned upright.
static void collide(void *user, vast_probe *probe) {
    land_scene *s = user;
    if (s->extras)
        s->extras->collide(s->extras_state, probe);
    if (s->interior.entered)
        return;
    vast_dquat turn;
    const vast_pos bent = land_place_bend(s->land, &probe->centre, &turn);
    if (is_ring(s))
        collide_turned(vast_land_collide, s->land, bent, turn, probe);
    else
        vast_land_collide(s->land, probe);
    collide_with_ends_and_water(s, probe);
}

void walk_collide_besides_land(void *scene, vast_probe *probe) {
    const land_scene *s = scene;
    if (s->extras)
        s->extras->collide(s->extras_state, probe);
    vast_dquat turn;
    const vast_pos place = land_place_unbend(s->land, &probe->centre, &s->walker.pos, &turn);
    collide_turned(collide_with_ends_and_water, scene, place, vast_dquat_inverse(turn), probe);
}

static void turn_walker(vast_walker *w, vast_dquat turn) {
    vast_dvec3 *const vectors[] = {&w->velocity,     &w->look.up,        &w->look.forward,
                                   &w->floor.normal, &w->floor.velocity, &w->floor.spin};
    for (size_t i = 0; i < COUNT_OF(vectors); i++)
        *vectors[i] = vast_dquat_rotate(turn, *vectors[i]);
    w->floor.anchor_m = vec3_to(glms_quat_rotatev(dquat_narrow(turn), vec3_from(w->floor.anchor_m)));
}

// Crates are in the land's frame, so on a ring the walker is bent for its step among them.
static bool step_among_crates(land_scene *s, const vast_walker_input *wish, vast_error *error) {
    vast_walker bent = s->walker;
    vast_dquat turn;
    bent.pos = land_place_bend(s->land, &s->walker.pos, &turn);
    turn_walker(&bent, turn);
    TRY(thrown_crates_walk(&s->crates, &bent, wish, error));
    bent.pos = land_place_unbend(s->land, &bent.pos, &s->walker.pos, &turn);
    turn_walker(&bent, vast_dquat_inverse(turn));
    s->walker = bent;
    return true;
}

static bool step_alone(land_scene *s, const vast_walker_input *wish, vast_error *error) {
    TRY(spin_gravity_follow(&s->gravity, vast_land_surface(s->land), &s->walker.pos, error));
    vast_walker_desc desc = {.struct_size = sizeof desc, .gravity = s->gravity, .collide = collide, .user = s};
    return vast_walker_step(&s->walker, &desc, wish, TICK_S, NULL, error) == VAST_OK;
}

// How far the ground is from the trail's altitude, a few steps along a heading.
static double off_trail_m(land_scene *s, double yaw) {
    vast_dvec3 step = dvec_scale(heading_of(yaw), 9);
    vast_pos ahead;
    vast_ground ground = {s->trail_m, 0};
    if (vast_pos_add(&s->walker.pos, &step, &ahead) != VAST_OK)
        return 0;
    ahead = land_place_bend(s->land, &ahead, NULL);
    vast_terrain_ground(vast_land_terrain(s->land), &ahead, &ground);
    return fabs(ground.height_m - s->trail_m);
}

// Outside it keeps to a road or to one altitude, and leaves the trunks to the walker. Inside it turns at the walls.
static double autopilot_turn(land_scene *s) {
    double yaw = s->eye.now.yaw, road_yaw;
    if (s->extras && s->interior.entered)
        return s->extras->has_room(s->extras_state, &s->walker.pos, heading_of(yaw)) ? 0 : 0.9 * TICK_S;
    if (s->extras && s->extras->follow_road(s, &road_yaw))
        return clamp(remainder(road_yaw - yaw, 2 * M_PI), -0.5, 0.5) * TICK_S;
    return clamp(off_trail_m(s, yaw - 0.25) - off_trail_m(s, yaw + 0.25), -0.3, 0.3) * TICK_S;
}

bool walk_await_ground(void *self, const controls *input, frame_loading loading, vast_error *error) {
    land_scene *s = self;
    bool changes_gait = input && player_changes_gait(input);
    const vast_pos eye = land_place_bend(s->land, s->interior.entered ? &s->interior.door : &s->eye.now.pos, NULL);
    TRY(streaming_await_kept(s->streaming, &eye, loading, error));
    if (s->interior.entered || s->on_foot == changes_gait)
        return true;
    TRY(streaming_await_underfoot(s->streaming, &eye, loading, error));
    // Alighting reads the source, and must not be left half done.
    if (s->on_foot || vast_loader_ground(streaming_loader(s->streaming), &eye, &(vast_ground){0}, error) == VAST_OK)
        return true;
    if (error->code == VAST_ERR_IO && loading == FRAME_LIVE)
        error->code = VAST_ERR_NOT_READY;
    return false;
}

bool walk_tick(land_scene *s, const controls *input, vast_error *error) {
    fly_pose eye = s->eye.now;
    vast_walker_input wish = input ? player_legs(input) : (vast_walker_input){.forward = 1, .speed_m_s = STROLL_M_S};
    if (input)
        fly_camera_look(&eye, input);
    else
        eye.yaw += autopilot_turn(s);
    s->walker.look = (vast_look){.up = {0, 1, 0}, .forward = heading_of(eye.yaw), .pitch = eye.pitch};
    TRY((s->crates.pool.count && !s->interior.entered ? step_among_crates : step_alone)(s, &wish, error));
    return (!s->extras || s->extras->after_step(s, error)) && carry_eye(s, eye.yaw, eye.pitch, error);
}
