#include "scenes/galaxy/cosmos/system.h"
#include "base/number.h"
#include "scenes/galaxy/cosmos/sol.h"

#include <stdio.h>

#define BRIGHTEST_SUNS 1e5

bool system_create(star_system *s, vast_frames *frames, uint64_t first_key, vast_error *error) {
    *s = (star_system){0};
    for (globe *g = s->globes; g < s->globes + MOST_GLOBES; g++) {
        TRY_VAST(vast_frames_add(frames, first_key++, (vast_frame){0}, NULL, &g->frame, error));
        TRY_VAST(vast_frames_add(frames, first_key++, g->frame, NULL, &g->ground, error));
    }
    return true;
}

static bool set_orbit(globe *g, const globe *parent, vast_frames *frames, vast_error *error) {
    const globe_facts *f = &g->facts;
    vast_orbit_elements elements = {.struct_size = sizeof elements,
                                    .gm = parent->facts.gm + f->gm,
                                    .periapsis_m = f->axis_m * (1 - f->eccentricity),
                                    .eccentricity = f->eccentricity,
                                    .inclination = f->inclination * M_PI / 180,
                                    .ascending_node = f->node * M_PI / 180,
                                    .periapsis_argument = (f->periapsis_longitude - f->node) * M_PI / 180,
                                    .mean_anomaly = (f->mean_longitude - f->periapsis_longitude) * M_PI / 180,
                                    .axes = {-1, 0, 0, 1}};
    TRY_VAST(vast_orbit_from_elements(&elements, &g->orbit, error));
    vast_frame_motion motion = {.struct_size = sizeof motion, .orbit = &g->orbit};
    return vast_frames_set(frames, g->frame, parent->frame, &motion, error) == VAST_OK;
}

static vast_dquat tilt_of(const globe *g) {
    return vast_dquat_about((vast_dvec3){-1, 0, 0}, g->facts.tilt * M_PI / 180);
}

vast_dvec3 globe_pole(const globe *g) {
    return vast_dquat_rotate(tilt_of(g), (vast_dvec3){0, 1, 0});
}

static bool set_spin(const globe *g, vast_frames *frames, vast_error *error) {
    vast_frame_motion motion = {.struct_size = sizeof motion, .rotation = tilt_of(g), .spin_axis = globe_pole(g)};
    TRY(check(vast_fixed_from_double(g->facts.day_h * 3600, &motion.spin_period), error));
    return vast_frames_set(frames, g->ground, g->frame, &motion, error) == VAST_OK;
}

// Sets the frames going, once the facts are in.
static bool start(star_system *s, vast_frames *frames, vast_frame galaxy, vast_dquat rotation, vast_error *error) {
    globe_look *look = &s->globes[0].facts.look;
    look->light = look->air = star_colour(s->star.kelvin);
    s->pos = spiral_pos(s->star.place);
    vast_frame_motion place = {.struct_size = sizeof place, .pos = s->pos, .rotation = rotation};
    TRY_VAST(vast_frames_set(frames, s->globes[0].frame, galaxy, &place, error));
    for (size_t i = 0; i < s->count; i++) {
        globe *g = &s->globes[i];
        TRY((i == 0 || set_orbit(g, &s->globes[g->facts.parent], frames, error)) && set_spin(g, frames, error));
    }
    return true;
}

bool system_fill_sol(star_system *s, vast_frames *frames, vast_frame galaxy, vast_error *error) {
    s->star = (star){0, sol_globes[0].name, SUN_REACH_LY, SUN_KELVIN, SUN_PLACE_LY};
    s->count = MOST_GLOBES;
    s->home = SOL_EARTH;
    for (size_t i = 0; i < s->count; i++) {
        s->globes[i].facts = sol_globes[i];
        s->globes[i].name = star_name_of(&(star){.name = sol_globes[i].name});
    }
    return start(s, frames, galaxy, sol_rotation(), error);
}

// One of the Sun's own, in another size and tint, on a new orbit.
static globe_facts vary(size_t model, double axis_m, uint64_t *luck) {
    globe_facts f = sol_globes[model];
    double size = random_range(luck, 0.7, 1.4);
    f.radius_m *= size;
    f.gm *= size * size * size;
    f.day_h = random_range(luck, 9, 60);
    f.tilt = random_range(luck, 8, 35);
    f.axis_m = axis_m;
    f.eccentricity = random_range(luck, 0, 0.12);
    f.inclination = random_range(luck, 0, 4);
    f.node = random_range(luck, 0, 360);
    f.periapsis_longitude = random_range(luck, 0, 360);
    f.mean_longitude = random_range(luck, 0, 360);
    for (int i = 0; i < 3; i++) {
        f.look.dark.raw[i] *= (float)random_range(luck, 0.65, 1.35);
        f.look.light.raw[i] *= (float)random_range(luck, 0.85, 1.15);
    }
    f.look.earth = false;
    f.look.rings = f.look.kind == GLOBE_GAS && random_range(luck, 0, 1) < 0.5;
    return f;
}

static void add_planets(star_system *s, double temperate_m, uint64_t *luck) {
    enum { MOON = SOL_EARTH + 1 };
    static const size_t models[][2] = {{1, 2}, {2, 5}, {3, 3}, {5, 6}, {6, 7}, {7, 9}, {8, 9}};
    size_t most = COUNT_OF(models), planets = (size_t)random_range(luck, 4, (double)most + 1);
    double axis_m = 0.35 * temperate_m;
    s->home = random_range(luck, 0, 1) < 0.6 ? 3 : planets;
    for (size_t i = 0; i < planets; i++) {
        globe *g = &s->globes[s->count++];
        g->facts = vary(models[i][random_range(luck, 0, 1) < 0.5], axis_m, luck);
        snprintf(g->name.text, sizeof g->name.text, "%.40s %c", s->globes[0].name.text, (char)('b' + i));
        axis_m *= random_range(luck, 1.55, 2);
    }
    const globe *home = &s->globes[s->home];
    globe *moon = &s->globes[s->count++];
    moon->facts = vary(MOON, home->facts.radius_m * random_range(luck, 8, 30), luck);
    moon->facts.parent = s->home;
    star_name name = home->name;
    snprintf(moon->name.text, sizeof moon->name.text, "%.42s I", name.text);
}

bool system_fill(star_system *s, vast_frames *frames, vast_frame galaxy, const star *own, vast_error *error) {
    uint64_t luck = own->id;
    double brightness = clamp(own->reach_ly / SUN_REACH_LY, 0.02, sqrt(BRIGHTEST_SUNS)); // The root of its luminosity.
    double coolness = SUN_KELVIN / own->kelvin;
    s->star = *own;
    s->count = 1;
    globe *sun = s->globes;
    sun->name = star_name_of(own);
    sun->facts = sol_globes[0];
    sun->facts.radius_m *= brightness * coolness * coolness;
    sun->facts.gm *= sqrt(brightness);
    add_planets(s, brightness * AU_M, &luck);
    vast_dquat tilt = vast_dquat_about((vast_dvec3){1, 0, 0}, random_range(&luck, -1.2, 1.2));
    return start(s, frames, galaxy,
                 vast_dquat_multiply(vast_dquat_about((vast_dvec3){0, 1, 0}, random_range(&luck, 0, 6)), tilt), error);
}
