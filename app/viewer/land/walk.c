// On foot: where to start, and the autopilot's stroll.
#include "base/number.h"
#include "base/vector.h"
#include "viewer/land/land_scene.h"

#include <string.h>

#define STROLL_M_S 1.6
#define FARTHEST_M 1e9

static vast_dvec3 heading_of(double yaw) {
    return (vast_dvec3){-sin(yaw), 0, -cos(yaw)};
}

bool walk_find_ground(land_scene *f, vast_dvec3 *place, vast_pos *pos, vast_error *error) {
    vast_ground ground;
    TRY(check(vast_pos_add(&f->options.at, place, pos), error));
    TRY_VAST(vast_loader_ground(streaming_loader(f->streaming), pos, &ground, error));
    place->y = ground.height_m;
    return check(vast_pos_add(&f->options.at, place, pos), error);
}

static bool carry_eye(land_scene *f, double yaw, double pitch, vast_error *error) {
    fly_pose eye = {.yaw = yaw, .pitch = pitch};
    TRY(check(vast_pos_add(&f->walker.pos, &(vast_dvec3){0, EYE_HEIGHT_M, 0}, &eye.pos), error));
    fly_camera_carry(&f->eye, &eye);
    return true;
}

bool walk_stand_at(land_scene *f, vast_dvec3 place, vast_error *error) {
    f->walker = (vast_walker){0};
    f->on_foot = true;
    TRY(walk_find_ground(f, &place, &f->walker.pos, error));
    f->trail_m = fmax(place.y, f->landscape.climate.water_m + SHORE_M);
    place.y = fmax(place.y, f->landscape.climate.water_m - WADE_M);
    return check(vast_pos_add(&f->options.at, &place, &f->walker.pos), error) &&
           carry_eye(f, f->eye.now.yaw, f->eye.now.pitch, error);
}

bool walk_alight(land_scene *f, vast_error *error) {
    return walk_stand_at(f, vast_pos_diff(&f->eye.now.pos, &f->options.at), error);
}

static bool read_place(const char *text, vast_dvec3 *place) {
    char east[64];
    size_t length = strcspn(text, ",");
    snprintf(east, sizeof east, "%.*s", (int)length, text);
    return text[length] && number_parse(east, &place->x) && number_parse(text + length + 1, &place->z) &&
           fmax(fabs(place->x), fabs(place->z)) <= FARTHEST_M;
}

static bool go_to(land_scene *f, const char *text, vast_error *error) {
    char names[128] = "";
    for (size_t i = 0, length = 0; f->extras && f->extras->places[i]; i++, length = strlen(names)) {
        if (strcmp(text, f->extras->places[i]) == 0)
            return f->extras->go_to(f, text, error);
        snprintf(names + length, sizeof names - length, "%s, ", f->extras->places[i]);
    }
    vast_dvec3 place = f->landscape.start;
    if (strcmp(text, "start") != 0 && !read_place(text, &place))
        return fail_usage(error, "--walk takes %sstart, or X,Z in metres up to 1e9, not \"%s\"", names, text);
    return walk_stand_at(f, place, error);
}

bool walk_prepare(land_scene *f, vast_error *error) {
    if (!f->settings.walk)
        return true;
    f->eye.now.pitch = 0.06;
    TRY(go_to(f, f->settings.walk, error) && carry_eye(f, f->eye.now.yaw, f->eye.now.pitch, error));
    f->eye = (fly_camera){.now = f->eye.now, .before = f->eye.now, .speed_m_s = f->eye.speed_m_s};
    return true;
}

static void collide(void *user, vast_probe *probe) {
    land_scene *f = user;
    if (f->extras)
        f->extras->collide(f->extras_state, probe);
    if (f->interior.entered)
        return;
    vast_land_collide(f->land, probe);
    double lowest_m = vast_pos_diff(&probe->centre, &f->options.at).y - fabs(probe->half_axis.y) - probe->radius_m,
           sunk_m = f->landscape.climate.water_m - WADE_M - lowest_m;
    if (sunk_m > 0)
        vast_probe_add(probe, &(vast_dvec3){0, 1, 0}, sunk_m);
}

// How far the ground is from the trail's altitude, a few steps along a heading.
static double off_trail_m(land_scene *f, double yaw) {
    vast_dvec3 step = dvec_scale(heading_of(yaw), 9);
    vast_pos ahead;
    vast_ground ground = {f->trail_m, 0};
    if (vast_pos_add(&f->walker.pos, &step, &ahead) == VAST_OK)
        vast_terrain_ground(vast_land_terrain(f->land), &ahead, &ground);
    return fabs(ground.height_m - f->trail_m);
}

// Outside it keeps to one altitude, and leaves the trunks to the walker. Inside it turns at the walls.
static double autopilot_turn(land_scene *f) {
    double yaw = f->eye.now.yaw;
    if (f->extras && f->interior.entered)
        return f->extras->has_room(f->extras_state, &f->walker.pos, heading_of(yaw)) ? 0 : 0.9 * TICK_S;
    return clamp(off_trail_m(f, yaw - 0.25) - off_trail_m(f, yaw + 0.25), -0.3, 0.3) * TICK_S;
}

bool walk_tick(land_scene *f, const controls *input, vast_error *error) {
    fly_pose eye = f->eye.now;
    TRY(f->interior.entered || streaming_wait_underfoot(f->streaming, &eye.pos, error));
    vast_walker_input wish = input ? player_legs(input) : (vast_walker_input){.forward = 1, .speed_m_s = STROLL_M_S};
    if (input)
        fly_camera_look(&eye, input);
    else
        eye.yaw += autopilot_turn(f);
    f->walker.look = (vast_look){.up = {0, 1, 0}, .forward = heading_of(eye.yaw), .pitch = eye.pitch};
    vast_walker_desc desc = {.struct_size = sizeof desc, .collide = collide, .user = f};
    TRY_VAST(vast_walker_step(&f->walker, &desc, &wish, TICK_S, NULL, error));
    return (!f->extras || f->extras->after_step(f, error)) && carry_eye(f, eye.yaw, eye.pitch, error);
}
