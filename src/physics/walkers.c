// Walkers among the bodies: adding one, and its step.
#include "base/desc.h"
#include "motion/walker.h"
#include "physics/scenery.h"
#include "physics/walking.h"

#include <string.h>

// A walker that ends a step farther than this from where the islands have it is regrouped as a teleported body is.
static const double FAR_M = 8;
static const double BURIED_M = 0.05;

void vasti_walkers_destroy(vast_physics *physics) {
    vasti_walkers *walkers = physics->walkers;
    if (!walkers)
        return;
    VASTI_RELEASE_ARRAY(&physics->host, walkers->records);
    VASTI_RELEASE_ARRAY(&physics->host, walkers->neighbours);
    vasti_release(&physics->host, walkers, 1, sizeof *walkers);
    physics->walkers = NULL;
}

// ---- Its state

static vast_result middle_of(const vasti_walker_record *record, const vast_walker *walker, vast_body *out,
                             vast_error *error) {
    const vast_look level = {.up = walker->look.up, .forward = walker->look.forward};
    const vast_dvec3 rise = vasti_scale(walker->look.up, record->height_m / 2);
    *out = (vast_body){.frame = walker->frame, .rotation = vast_look_rotation(&level), .velocity = walker->velocity};
    if (vast_pos_add(&walker->pos, &rise, &out->pos) != VAST_OK)
        return vasti_fail(error, VAST_ERR_RANGE, "the walker is out of the range of positions");
    return VAST_OK;
}

// A step of no time checks the walker and its input, and stands it upright if it is new.
static vast_result check(const vast_physics *physics, const vasti_walker_record *record, const vast_walker_input *input,
                         vast_walker *walker, vast_error *error) {
    if (walker->frame.bits != physics->desc.frame.bits)
        return vasti_fail(error, VAST_ERR_ARGUMENT,
                          "a walker must be in the physics' frame: vast_walker_transfer hands it over");
    return vast_walker_step(walker, &record->desc, input, 0, NULL, error);
}

// How far the loaded ground is above the feet, and where it is. Zero where there is none.
static double depth_under_ground(const vast_land *land, const vast_pos *feet, vast_pos *ground_pos) {
    vast_ground ground;
    vast_pos flat;
    vast_dquat rotation;
    if (!land || vast_terrain_ground(vast_land_terrain(land), feet, &ground) != VAST_OK ||
        vast_surface_flatten(vast_land_surface(land), feet, &flat, &rotation) != VAST_OK)
        return 0;
    const double depth_m = ground.height_m - vast_fixed_to_double(flat.y);
    const vast_dvec3 lift = vasti_rotate(rotation, (vast_dvec3){0, depth_m, 0});
    return vast_pos_add(feet, &lift, ground_pos) == VAST_OK ? depth_m : 0;
}

static void remember(const vast_physics *physics, const vast_walker *walker, vasti_walker_record *record) {
    vast_pos ground;
    record->time = physics->desc.time;
    record->feet = walker->pos;
    record->up = walker->look.up;
    record->stride = walker->state == VAST_WALKER_GROUNDED
                         ? vasti_sub(vasti_sub(walker->velocity, walker->floor.velocity), record->skid)
                         : (vast_dvec3){0};
    record->is_above_ground = depth_under_ground(physics->desc.land, &walker->pos, &ground) <= BURIED_M;
}

vast_result vast_physics_add_walker(vast_physics *physics, const vast_walker *walker, const vast_walker_desc *desc,
                                    double mass_kg, vast_body_id *out, vast_error *error) {
    if (!vasti_positive(mass_kg))
        return vasti_fail(error, VAST_ERR_ARGUMENT, "a walker's mass must be positive; it is %g kg", mass_kg);
    vasti_walker_record record = {.mass_kg = mass_kg};
    vast_walker_desc filled;
    VASTI_TRY(vasti_walker_desc_read(&filled, desc, error));
    VASTI_READ(vast_walker_desc, &record.desc, desc, error);
    record.desc.struct_size = sizeof record.desc;
    record.desc.gravity = physics->desc.gravity;
    record.height_m = filled.height_m;
    record.radius_m = filled.radius_m;
    record.level = vasti_sincos_turns(filled.max_slope_rad / VASTI_TAU).cosine;
    vast_walker upright = *walker;
    vast_body state;
    VASTI_TRY(check(physics, &record, NULL, &upright, error));
    VASTI_TRY(middle_of(&record, &upright, &state, error));
    remember(physics, &upright, &record);

    if (!physics->walkers)
        physics->walkers = vasti_allocate(&physics->host, 1, sizeof *physics->walkers, error);
    if (!physics->walkers)
        return VAST_ERR_MEMORY;
    vasti_member *member;
    VASTI_TRY(vasti_member_add(physics, &state, record.height_m / 2, &member, error));
    const vast_result result = VASTI_RESERVE(&physics->host, physics->walkers->records, physics->members.count, error);
    if (result != VAST_OK) {
        vasti_member_drop(physics, member);
        return result;
    }
    member->now.mass_kg = mass_kg;
    physics->walkers->records.items[member->id.slot] = record;
    *out = member->id;
    return VAST_OK;
}

static vast_result move_member(const vasti_walking *w, vast_error *error) {
    vast_physics *physics = w->physics;
    vast_body state, was;
    VASTI_TRY(middle_of(&w->record, &w->walker, &state, error));
    VASTI_TRY(vasti_member_state(physics, w->member, &was, error));
    if (w->member->is_teleported || vasti_length(vast_pos_diff(&state.pos, &was.pos)) > FAR_M)
        return vasti_member_teleport(physics, w->member, &state, error);
    const vast_origin *origin = &physics->worlds.items[w->member->island.slot].origin;
    const vast_local local = {.pos = vast_pos_diff(&state.pos, &origin->pos),
                              .rotation = state.rotation,
                              .velocity = vasti_sub(state.velocity, origin->velocity)};
    return vasti_member_write(physics, w->member, &local, error);
}

// ---- Its step

// Takes in what has happened to the walker since its last step. It is lifted only if the ground rose over it, since one
// who walked in under the ground, or was put there, may be in a cave.
static void catch_up(vasti_walking *w) {
    vasti_walker_record *record = &w->record;
    vast_walker *walker = &w->walker;
    vast_pos ground;
    if (vasti_length(vast_pos_diff(&walker->pos, &record->feet)) > record->height_m)
        record->skid = record->kick = (vast_dvec3){0};
    else if (record->is_above_ground && depth_under_ground(w->physics->desc.land, &walker->pos, &ground) > BURIED_M)
        walker->pos = ground;
    const vast_dvec3 kick = vasti_is_standing(w) ? vasti_flatten(record->kick, walker->look.up) : record->kick;
    walker->velocity = vasti_add(walker->velocity, kick);
    record->skid = vasti_add(record->skid, kick);
    record->kick = (vast_dvec3){0};
}

static void add_events(vast_walker_events *all, const vast_walker_events *part, double start_s) {
    all->jumped |= part->jumped;
    if (part->landed) {
        all->landed = part->landed;
        all->landing = part->landing;
        all->landing_s = start_s + part->landing_s;
        all->landing_m_s = part->landing_m_s;
    }
    for (const vast_bump *bump = part->bumps; bump < part->bumps + part->bump_count; bump++) {
        size_t at = 0;
        while (at < all->bump_count && (all->bumps[at].owner != bump->owner || all->bumps[at].body != bump->body))
            at++;
        if (at == all->bump_count && at < VAST_MAX_BUMPS)
            all->bumps[all->bump_count++] = *bump;
    }
}

static vast_result step(vasti_walking *w, vast_error *error) {
    vast_body middle;
    size_t parts;
    VASTI_TRY(middle_of(&w->record, &w->walker, &middle, error));
    w->base = middle.pos;
    VASTI_TRY(vasti_neighbours_gather(w, &parts, error));
    vast_walker_desc desc = w->record.desc;
    desc.collide = vasti_walking_collide;
    desc.user = w;
    w->part_s = w->physics->step_s / (double)parts;
    for (size_t part = 0; part < parts; part++) {
        vast_walker_input input;
        vast_walker_events events;
        w->left_s = w->part_s * (double)(parts - 1 - part);
        VASTI_TRY(vasti_walking_take_blows(w, &input, error));
        VASTI_TRY(vasti_walker_step(&w->walker, &desc, &input, w->part_s, w->drift, &events, error));
        vasti_walking_stand_firm(w);
        add_events(&w->events, &events, w->part_s * (double)part);
    }
    return VAST_OK;
}

vast_result vast_physics_walk(vast_physics *physics, vast_body_id id, vast_walker *walker,
                              const vast_walker_input *input, vast_walker_events *events, vast_error *error) {
    vasti_walking w = {.physics = physics, .walker = *walker, .input = input ? *input : (vast_walker_input){0}};
    VASTI_TRY(vasti_member_find(physics, id, &w.member, error));
    if (w.member->native)
        return vasti_fail(error, VAST_ERR_ARGUMENT,
                          "that is a rigid body's id: vast_physics_add_walker gives a walker's");
    w.record = physics->walkers->records.items[id.slot];
    VASTI_TRY(check(physics, &w.record, &w.input, &w.walker, error));

    bool must_wait = w.member->is_waiting;
    if (physics->scenery && (w.member->is_teleported || memcmp(&walker->pos, &w.record.feet, sizeof walker->pos) != 0))
        VASTI_TRY(vasti_scenery_await(physics, &walker->pos, walker->velocity, w.record.height_m, &must_wait, error));
    catch_up(&w);
    const vast_walker before = w.walker;
    const bool moves = !must_wait && physics->step_s > 0;
    if (moves)
        VASTI_TRY(step(&w, error));

    VASTI_TRY(move_member(&w, error));
    if (moves) {
        VASTI_TRY(vasti_walking_deal_blows(&w, error));
        vasti_walking_exert(&w, &before);
    }
    remember(physics, &w.walker, &w.record);
    physics->walkers->records.items[id.slot] = w.record;
    *walker = w.walker;
    if (events)
        *events = w.events;
    return VAST_OK;
}

// ---- Rays

// The share of `travel` at which a point that starts outside comes within `radius_m` of zero, or more than one.
static double entry(vast_dvec3 from, vast_dvec3 travel, double radius_m) {
    const double square = vasti_dot(travel, travel), middle = square > 0 ? -vasti_dot(from, travel) / square : -1;
    const vast_dvec3 nearest = vasti_along(from, travel, middle);
    const double inside = radius_m * radius_m - vasti_dot(nearest, nearest);
    return middle < 0 || inside < 0 ? HUGE_VAL : vasti_max(middle - sqrt(inside / square), 0);
}

bool vasti_walker_cast(const vast_physics *physics, const vasti_member *walker, vast_dvec3 from_m, vast_dvec3 to_m,
                       double radius_m, double *share, vast_dvec3 *normal) {
    const vasti_walker_record *record = &physics->walkers->records.items[walker->id.slot];
    const vast_dvec3 up = record->up, travel = vasti_sub(to_m, from_m);
    const double half_m = record->height_m / 2 - record->radius_m, reach_m = record->radius_m + radius_m;
    double first = entry(vasti_flatten(from_m, up), vasti_flatten(travel, up), reach_m);
    if (first > 1 || fabs(vasti_dot(vasti_along(from_m, travel, first), up)) > half_m)
        first = vasti_min(entry(vasti_along(from_m, up, half_m), travel, reach_m),
                          entry(vasti_along(from_m, up, -half_m), travel, reach_m));
    if (vasti_length(vasti_along(from_m, up, -vasti_clamp(vasti_dot(from_m, up), -half_m, half_m))) <= reach_m)
        first = 0;
    if (first > 1)
        return false;
    const vast_dvec3 at = vasti_along(from_m, travel, first);
    *share = first;
    *normal = vasti_direction_or(vasti_along(at, up, -vasti_clamp(vasti_dot(at, up), -half_m, half_m)), up);
    return true;
}
