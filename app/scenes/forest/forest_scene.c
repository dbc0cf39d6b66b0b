// The viewer of a land, on the built-in forest, with a dungeon and places to start that have names.
#include "scenes/forest/dungeon.h"
#include "scenes/forest/forest.h"
#include "viewer/land/land_scene.h"

#include <string.h>

// Above the water.
#define WOODS_M 9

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

static const char *const places[] = {"shore", "woods", "dungeon", NULL};

static bool go_to(land_scene *s, const char *name, vast_error *error) {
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

static bool has_room(const void *state, const vast_pos *feet, vast_dvec3 heading) {
    return dungeon_has_room(state, feet, heading);
}

static void show(const void *state, double time_s, land_view *view) {
    dungeon_show(state, time_s, view);
}

static const land_extras extras = {.create = build_dungeon,
                                   .destroy = destroy_dungeon,
                                   .places = places,
                                   .go_to = go_to,
                                   .after_step = after_step,
                                   .collide = collide,
                                   .has_room = has_room,
                                   .show = show};

static bool create(const scene_options *options, void **self, vast_error *error) {
    return land_scene_create(options, forest_open, &extras, self, error);
}

const scene_kind forest_scene = LAND_SCENE_KIND("forest", create);
