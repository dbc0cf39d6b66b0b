#include "viewer/land/crates.h"
#include "base/memory.h"
#include "base/number.h"
#include "base/vector.h"
#include "viewer/scene.h"

#include <string.h>
#include <vast/land/ground.h>
#include <vast/ode.h>
#include <vast/space/clock.h>

#define WATER_DRAG 3.0 // Of its speed, each second, when it is under.
#define BUOYANCY 22.0  // Metres a second squared, when it is under.

static vast_fixed time_of(const crates *c) {
    return vast_clock_time(&(vast_clock){.rate = TICKS_A_SECOND, .tick = (int64_t)c->ticks});
}

static bool add(crates *c, crate *item, vast_error *error) {
    const double half_m = c->side_m / 2;
    const vast_rigid_body body = {
        .struct_size = sizeof body, .state = item->now, .half_m = {half_m, half_m, half_m}, .mass_kg = c->mass_kg};
    return vast_physics_add(c->physics, &body, &item->id, error) == VAST_OK;
}

bool crates_start(crates *c, vast_land *land, vast_loader *loader, const vast_gravity *gravity, vast_error *error) {
    const vast_physics_desc desc = {.struct_size = sizeof desc,
                                    .host = &counted_host,
                                    .time = time_of(c),
                                    .gravity = gravity,
                                    .land = land,
                                    .loader = loader};
    c->land = land;
    TRY_VAST(vast_ode_physics_create(&desc, NULL, &c->physics, error));
    for (size_t i = 0; i < c->count; i++)
        TRY(add(c, &c->items[i], error));
    return true;
}

void crates_stop(crates *c) {
    vast_physics_destroy(c->physics);
    c->physics = NULL;
    c->land = NULL;
}

bool crates_throw(crates *c, const vast_body *state, vast_error *error) {
    crate *item = &c->items[c->throws++ % c->capacity];
    if (c->count < c->capacity)
        c->count++;
    else
        TRY(check(vast_physics_remove(c->physics, item->id), error));
    *item = (crate){.now = *state, .before = *state};
    return add(c, item, error);
}

// A push keeps a body awake, so a crate on dry ground gets none.
static bool buoy(const crates *c, const crate *item, vast_error *error) {
    vast_ground_sample ground;
    vast_pos flat;
    vast_dquat turn;
    if (vast_land_sample(c->land, &item->now.pos, &ground) != VAST_OK || isnan(ground.water_m) ||
        vast_surface_flatten(vast_land_surface(c->land), &item->now.pos, &flat, &turn) != VAST_OK)
        return true;
    const double under = clamp(0.5 + (ground.water_m - vast_fixed_to_double(flat.y)) / c->side_m, 0, 1),
                 drag = c->mass_kg * WATER_DRAG * under;
    const vast_dvec3 lift = vast_dquat_rotate(turn, (vast_dvec3){0, c->mass_kg * BUOYANCY * under, 0}),
                     force = vast_dvec3_along(lift, item->now.velocity, -drag),
                     torque = dvec_scale(item->now.spin, -drag * c->side_m * c->side_m / 8);
    return under == 0 || vast_physics_push(c->physics, item->id, &force, &torque, error) == VAST_OK;
}

static void count_shift(crates *c, crate *item) {
    const vast_islands *islands = vast_physics_islands(c->physics);
    vast_island_id island;
    vast_origin origin;
    if (vast_islands_get(islands, item->id, NULL, &island) != VAST_OK ||
        vast_islands_origin(islands, island, &origin) != VAST_OK)
        return;
    c->shifts += item->age_ticks > 1 && memcmp(&origin.pos, &item->origin, sizeof origin.pos) != 0;
    item->origin = origin.pos;
}

bool crates_tick(crates *c, vast_error *error) {
    for (crate *item = c->items; item < c->items + c->count; item++) {
        item->before = item->now;
        item->age_ticks++;
        TRY(buoy(c, item, error));
    }
    c->ticks++;
    TRY_VAST(vast_physics_step(c->physics, time_of(c), error));
    for (size_t i = 0; i < c->count; i++)
        count_shift(c, &c->items[i]);
    return crates_read(c, error);
}

bool crates_read(crates *c, vast_error *error) {
    for (crate *item = c->items; item < c->items + c->count; item++)
        TRY_VAST(vast_physics_get(c->physics, item->id, &item->now, error));
    return true;
}

uint64_t hash_body(uint64_t hash, const vast_body *body, const vast_pos *zero) {
    const struct {
        vast_dvec3 place, velocity, spin;
        vast_dquat rotation;
    } state = {vast_pos_diff(&body->pos, zero), body->velocity, body->spin, body->rotation};
    return vast_hash(hash, &state, sizeof state);
}

uint64_t crates_hash(const crates *c, uint64_t hash, const vast_pos *zero) {
    for (size_t i = 0; i < c->count; i++)
        hash = hash_body(hash, &c->items[i].now, zero);
    return hash;
}
