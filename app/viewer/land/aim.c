// --from and --towards: a camera that stands still where it is told to.
#include "base/number.h"
#include "base/vector.h"
#include "viewer/land/land_places.h"
#include "viewer/land/land_scene.h"

#include <string.h>

#define FARTHEST_M 1e9
// With --towards alone the camera stands to the south-west, clear of tall trees.
#define STAND_BACK_M 60
#define STAND_ABOVE_M 50
// With --from alone it looks north, at the level of the ground this far off.
#define GAZE_M 400

static bool read_lengths(const char *text, double *values, size_t count) {
    for (size_t i = 0; i < count; i++) {
        char part[64];
        vast_fixed length;
        size_t size = strcspn(text, ",");
        if (size >= sizeof part || (text[size] == ',') != (i + 1 < count))
            return false;
        snprintf(part, sizeof part, "%.*s", (int)size, text);
        text += size + (i + 1 < count);
        if (number_parse(part, &values[i]))
            continue;
        if (vast_length_parse(part, &length, NULL) != VAST_OK)
            return false;
        values[i] = vast_fixed_to_double(length);
    }
    return true;
}

bool aim_convert(const land_scene *s, vast_dvec3 *place, vast_error *error) {
    const world_reader *worlds = &s->options.worlds;
    const vast_pack_info *info = s->landscape.pack ? vast_pack_describe(s->landscape.pack) : NULL;
    return !worlds->to_land || worlds->to_land(info, s->settings.coords, &place->x, &place->z, error);
}

// A camera may look on from outside the terrain. One that is much farther was given in the wrong coordinates.
static bool is_near_terrain(const vast_layout *layout, vast_dvec3 place) {
    double width_m = (double)layout->columns * layout->spacing_m, length_m = (double)layout->rows * layout->spacing_m,
           margin_m = fmax(fmax(width_m, length_m), 10000);
    return (!layout->columns || layout->ring_radius_m > 0 ||
            fabs(place.x - layout->corner_x_m - width_m / 2) <= width_m / 2 + margin_m) &&
           (!layout->rows || fabs(place.z - layout->corner_z_m - length_m / 2) <= length_m / 2 + margin_m);
}

static bool find_place(land_scene *s, const char *option, const char *text, vast_dvec3 *place, vast_error *error) {
    double given[3];
    if (!read_lengths(text, given, 3))
        return fail_usage(error, "%s takes X,Y,H, with H above the ground, not \"%s\"", option, text);
    *place = (vast_dvec3){given[0], 0, given[1]};
    TRY(aim_convert(s, place, error) || blame(error, "%s", option));
    if (!(fmax(fmax(fabs(place->x), fabs(place->z)), fabs(given[2])) <= FARTHEST_M))
        return fail(error, "%s %s is out of range: it may be up to 1e9 m from the land's zero", option, text);
    if (!is_near_terrain(s->landscape.layout, *place))
        return fail(error, "%s %s is far outside the terrain; see --coords, and `vast info` for where the terrain is",
                    option, text);
    TRY(walk_find_ground(s, place, &(vast_pos){0}, error));
    place->y += given[2];
    return true;
}

// High enough that no hill is in the way.
static bool stand_back(land_scene *s, vast_dvec3 target, vast_dvec3 *eye, vast_error *error) {
    enum { STEPS = 8 };
    *eye = (vast_dvec3){target.x - STAND_BACK_M, target.y + STAND_ABOVE_M, target.z + STAND_BACK_M};
    for (int step = 1; step <= STEPS; step++) {
        double share = (double)step / STEPS;
        vast_dvec3 ground = dvec_mix(target, *eye, share);
        TRY(walk_find_ground(s, &ground, &(vast_pos){0}, error));
        eye->y = fmax(eye->y, target.y + (ground.y - target.y) / share + STAND_ABOVE_M * 0.7);
    }
    return true;
}

static bool gaze_north(land_scene *s, vast_dvec3 eye, vast_dvec3 *target, vast_error *error) {
    *target = eye;
    TRY(walk_find_ground(s, target, &(vast_pos){0}, error));
    target->z -= GAZE_M + 2 * fabs(eye.y - target->y);
    return true;
}

// On a ring the land between the two curves, and the line of sight does not.
static bool place_aim(land_scene *s, vast_dvec3 eye, vast_dvec3 target, vast_error *error) {
    fly_pose *pose = &s->aim;
    vast_pos sought;
    TRY(check(vast_pos_add(&s->options.at, &eye, &pose->pos), error) &&
        check(vast_pos_add(&s->options.at, &target, &sought), error));
    pose->pos = land_place_confine(s->land, &s->landscape.resolved, &pose->pos);
    vast_dquat turn;
    const vast_pos from = land_place_bend(s->land, &pose->pos, &turn), to = land_place_bend(s->land, &sought, NULL);
    vast_dvec3 line = vast_dquat_rotate(vast_dquat_inverse(turn), vast_pos_diff(&to, &from));
    double level_m = hypot(line.x, line.z);
    if (hypot(level_m, line.y) < 1e-3)
        return fail(error, "--towards is where the camera is, so it says nothing of which way to look");
    // Straight down, north is up.
    pose->yaw = level_m > 1e-6 ? atan2(-line.x, -line.z) : 0;
    pose->pitch = atan2(line.y, level_m);
    return true;
}

bool aim_prepare(land_scene *s, vast_error *error) {
    const land_options *o = &s->settings;
    if (o->from && o->walk)
        return fail_usage(error, "--from and --walk both say where to start; give one");
    if (!o->from && !o->towards)
        return !o->coords || o->walk || fail_usage(error, "--coords needs --from, --towards or --walk");
    vast_dvec3 eye = vast_pos_diff(&s->eye.now.pos, &s->options.at), target;
    TRY((!o->from || find_place(s, "--from", o->from, &eye, error)) &&
        (o->towards ? find_place(s, "--towards", o->towards, &target, error) : gaze_north(s, eye, &target, error)) &&
        (o->from || o->walk || stand_back(s, target, &eye, error)));
    TRY(place_aim(s, eye, target, error));
    s->aimed = s->at_aim = !o->walk;
    s->eye = (fly_camera){.now = s->aim, .before = s->aim, .speed_m_s = s->eye.speed_m_s};
    return true;
}
