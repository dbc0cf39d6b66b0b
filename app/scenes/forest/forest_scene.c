// The viewer of a land, on the built-in forest, with a village, a dungeon and places to start that have names.
#include "scenes/forest/dungeon.h"
#include "scenes/forest/forest.h"
#include "scenes/forest/village.h"
#include "viewer/land/land_scene.h"

#include <string.h>

// Above the water.
#define WOODS_M 9
// The autopilot follows the road if it is this near its middle, and makes for a point this far along it.
#define ON_ROAD_M 4
#define ROAD_AHEAD_M 12

static const vec3s lamplight = {{14, 9, 4.5f}};

// Goes east from the valley's floor at `north_m` to where the ground first rises `above_m` from the water.
static bool find_bank(land_scene *s, double north_m, double above_m, vast_dvec3 *place, vast_pos *pos,
                      vast_error *error) {
    *place = s->landscape.course(&s->landscape, north_m / s->landscape.speed_m_s).place;
    for (int step = 0; step < 4000; step++, place->x++) {
        TRY(walk_find_ground(s, place, pos, error));
        if (place->y >= s->landscape.ground.sea_m + above_m)
            break;
    }
    return true;
}

static bool build_dungeon(land_scene *s, vast_error *error) {
    vast_dvec3 place;
    dungeon *d = s->extras_state = allocate(1, sizeof *d);
    return find_bank(s, 46, SHORE_M + 0.7, &place, &s->interior.door, error) &&
           dungeon_create(d, &s->interior.door, error);
}

static void destroy_dungeon(void *state) {
    if (state)
        dungeon_destroy(state);
    free(state);
}

static void note_dungeon(land_scene *s) {
    const dungeon *d = s->extras_state;
    s->interior.entered = d->inside ? "dungeon" : NULL;
    s->interior.pinned = d->crypt ? "crypt" : NULL;
}

static const char *const places[] = {"shore", "woods", "village", "dungeon", NULL};

static bool enter_village(land_scene *s, vast_error *error) {
    const village_spot *spot = &village_of(&s->landscape)->entrance;
    s->eye.now.yaw = atan2(-spot->facing.x_m, -spot->facing.z_m);
    return walk_stand_at(s, (vast_dvec3){spot->at.x_m, 0, spot->at.z_m}, error);
}

static bool go_to(land_scene *s, const char *name, vast_error *error) {
    if (strcmp(name, "village") == 0)
        return enter_village(s, error);
    vast_dvec3 place;
    TRY(find_bank(s, 0, strcmp(name, "shore") == 0 ? SHORE_M : WOODS_M, &place, &(vast_pos){0}, error) &&
        walk_stand_at(s, place, error));
    if (strcmp(name, "dungeon") != 0)
        return true;
    TRY(dungeon_enter(s->extras_state, &s->walker.pos, error));
    s->eye.now.yaw = 0;
    note_dungeon(s);
    return true;
}

static bool after_step(land_scene *s, vast_error *error) {
    TRY(dungeon_follow(s->extras_state, &s->walker.pos, error));
    note_dungeon(s);
    return true;
}

static void collide(const void *state, vast_probe *probe) {
    dungeon_collide(state, probe);
}

static bool add_solids(const void *state, vast_physics *physics, vast_error *error) {
    const dungeon *d = state;
    return building_add_to(&d->barrow, physics, error);
}

static bool has_room(const void *state, const vast_pos *feet, vast_dvec3 heading) {
    return dungeon_has_room(state, feet, heading);
}

// Northwards.
static bool follow_road(const land_scene *s, double *yaw) {
    const village_plan *plan = village_of(&s->landscape);
    const vast_dvec3 feet = vast_pos_diff(&s->walker.pos, &s->options.at);
    *yaw = atan2(feet.x - village_road_x(plan, feet.z - ROAD_AHEAD_M), ROAD_AHEAD_M);
    return !isnan(*yaw) && fabs(feet.x - village_road_x(plan, feet.z)) < ON_ROAD_M;
}

// A lamp burns in each cabin. By day it is lit only for a visitor, since a frame with no lights is cheaper.
static void light_cabins(const land_scene *s, bool is_dark, land_view *view) {
    const village_plan *plan = village_of(&s->landscape);
    for (int i = 0; i < VILLAGE_CABINS; i++) {
        const vast_dvec3 place = {plan->cabins[i].at.x_m, plan->floors_m[i] + 2.1, plan->cabins[i].at.z_m};
        point_light lamp = {.radius_m = 6.5f};
        if (vast_pos_add(&s->options.at, &place, &lamp.pos) != VAST_OK)
            continue;
        const double away_m = vast_dvec3_length(vast_pos_diff(&lamp.pos, &view->pose.eye));
        lamp.colour =
            glms_vec3_scale(lamplight, (float)(is_dark ? smoothstep(900, 700, away_m) : smoothstep(16, 8, away_m)));
        if (lamp.colour.x > 0)
            PUSH(view->lights, lamp);
    }
}

static void show(const land_scene *s, double time_s, land_view *view) {
    const bool is_dark = view->lights.count > 0;
    dungeon_show(s->extras_state, time_s, view);
    light_cabins(s, is_dark, view);
}

const land_extras forest_extras = {.create = build_dungeon,
                                   .destroy = destroy_dungeon,
                                   .places = places,
                                   .go_to = go_to,
                                   .after_step = after_step,
                                   .collide = collide,
                                   .add_solids = add_solids,
                                   .has_room = has_room,
                                   .follow_road = follow_road,
                                   .show = show};

static bool create(const scene_options *options, void **self, vast_error *error) {
    return land_scene_create(options, forest_open, &forest_extras, self, error);
}

const scene_kind forest_scene = LAND_SCENE_KIND("forest", create);
