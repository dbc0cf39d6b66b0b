// What is round a walker, and its collider.
#include "motion/probe.h"
#include "physics/walking.h"
#include "space/segment_distance.h"

#include <vast/land/collide.h>

enum { MOST_PARTS = 200 };
// A body that passes a walker faster than this may be out of reach again when the step ends.
static const double FASTEST_M_S = 150;
// Above this, a walker in the air feels its way relative to its own motion.
static const double DRIFT_M_S = 100;
static const double FEELER_M = 1; // How far past its capsule a walker feels, for floors and steps.

static uint64_t number_of(vast_body_id id) {
    return (uint64_t)id.generation << 32 | id.slot;
}

// One who has yet to walk in this step is taken to coast. Its legs may stop it, so they are left out.
static void place_walker(const vasti_walking *w, vasti_neighbour *n) {
    const vast_physics *physics = w->physics;
    const vasti_walker_record *record = &physics->walkers->records.items[n->member->id.slot];
    const double late_s = vast_fixed_diff(physics->desc.time, record->time);
    n->state.velocity = vasti_add(n->state.velocity, record->kick);
    n->state.spin = (vast_dvec3){0};
    n->stride = record->stride;
    n->inverse_mass = 1 / record->mass_kg;
    if (late_s < 1.5 * physics->step_s)
        n->at_m = vasti_along(vasti_along(vast_pos_diff(&record->feet, &w->base), record->up, record->height_m / 2),
                              vasti_sub(n->state.velocity, n->stride), late_s);
}

static void place_body(const vast_physics *physics, vasti_neighbour *n) {
    const vasti_member *member = n->member;
    vast_engine_body now = member->now;
    if (member->is_teleported) {
        now = (vast_engine_body){0};
        physics->engine.read_body(physics->engine.user, member->native, &now);
    } else if (now.mass_kg > 0) {
        n->inverse_mass = 1 / now.mass_kg;
    }
    n->native_m = now.state.pos;
}

// Where a walker cannot be clear of all its contacts the last one wins, so what gives way least comes last. Slots
// settle the rest, since the islands' order depends on where the scene is.
static uint64_t rank_of(const vasti_neighbour *n) {
    const uint64_t firmness = n->inverse_mass > 0 ? !n->member->native : 2 + vasti_is_zero(n->state.velocity);
    return firmness << 32 | n->member->id.slot;
}

static vast_result list_neighbours(vasti_walking *w, const vast_body_id *ids, size_t count, vast_error *error) {
    vast_physics *physics = w->physics;
    VASTI_TRY(VASTI_RESERVE(&physics->host, physics->walkers->neighbours, count + 1, error));
    w->neighbours = physics->walkers->neighbours.items;
    for (size_t i = 0; i < count; i++) {
        vasti_neighbour n = {.member = &physics->members.items[ids[i].slot]};
        if (n.member == w->member || (n.member->native && !n.member->island.generation))
            continue;
        VASTI_TRY(vasti_member_state(physics, n.member, &n.state, error));
        n.at_m = vast_pos_diff(&n.state.pos, &w->base);
        if (n.member->native)
            place_body(physics, &n);
        else
            place_walker(w, &n);
        size_t at = w->neighbour_count++;
        for (; at && rank_of(&w->neighbours[at - 1]) > rank_of(&n); at--)
            w->neighbours[at] = w->neighbours[at - 1];
        w->neighbours[at] = n;
    }
    return VAST_OK;
}

// What the walker's own step takes to be at rest.
static vast_dvec3 rest_of(const vasti_walking *w) {
    return vasti_is_standing(w) ? w->walker.floor.velocity : w->drift;
}

static size_t count_parts(const vasti_walking *w, double reach_m) {
    const double step_s = w->physics->step_s;
    const vasti_neighbour *floor = vasti_neighbour_underfoot(w);
    double fastest = 0, along;
    for (const vasti_neighbour *n = w->neighbours; n < w->neighbours + w->neighbour_count; n++) {
        const vast_dvec3 start = vasti_along(n->at_m, n->state.velocity, -step_s),
                         end = vasti_along(n->at_m, w->walker.velocity, -step_s);
        const double nearest_m = vasti_length(vasti_segment_gap((vast_dvec3){0}, start, end, &along));
        if (n != floor && nearest_m < reach_m + n->member->now.radius_m)
            fastest = vasti_max(fastest, vasti_max(vasti_length(vasti_sub(n->state.velocity, w->walker.velocity)),
                                                   vasti_length(vasti_sub(n->state.velocity, rest_of(w)))));
    }
    return (size_t)vasti_clamp(ceil(fastest * step_s / (w->record.radius_m / 2)), 1, MOST_PARTS);
}

vast_result vasti_neighbours_gather(vasti_walking *w, size_t *parts, vast_error *error) {
    vast_physics *physics = w->physics;
    const double step_s = physics->step_s,
                 reach_m = w->record.height_m / 2 + (fabs(w->input.speed_m_s) + fabs(w->input.jump_m_s)) * step_s;
    const vast_dvec3 travel = vasti_scale(w->walker.velocity, step_s);
    vast_pos end;
    if (vast_pos_add(&w->base, &travel, &end) != VAST_OK)
        return vasti_fail(error, VAST_ERR_RANGE, "the walker leaves the range of positions");
    const vast_body_id *ids;
    size_t count;
    VASTI_TRY(vasti_members_near(physics, &end, reach_m + FEELER_M + FASTEST_M_S * step_s, &ids, &count, error));
    VASTI_TRY(list_neighbours(w, ids, count, error));
    // With no neighbour to show otherwise, what the user's collider holds may well stand still.
    const bool may_meet_still = w->member->is_grounded || (w->record.desc.collide && !w->neighbour_count);
    if (vasti_is_standing(w))
        w->drift = w->walker.floor.velocity;
    else if (!may_meet_still && vasti_length(w->walker.velocity) > DRIFT_M_S)
        w->drift = w->walker.velocity;
    *parts = count_parts(w, reach_m);
    return VAST_OK;
}

vasti_neighbour *vasti_neighbour_named(const vasti_walking *w, uint64_t owner, uint64_t body) {
    for (size_t i = 0; i < w->neighbour_count && owner == (uintptr_t)w->physics; i++)
        if (number_of(w->neighbours[i].member->id) == body)
            return &w->neighbours[i];
    return NULL;
}

vasti_neighbour *vasti_neighbour_underfoot(const vasti_walking *w) {
    return vasti_is_standing(w) ? vasti_neighbour_named(w, w->walker.floor.owner, w->walker.floor.body) : NULL;
}

// From a point to its centre, when the part in hand ends. Its turn is not wound back.
static vast_dvec3 centre_from(const vasti_walking *w, const vasti_neighbour *n, vast_dvec3 point_m) {
    return vasti_sub(vasti_along(n->at_m, n->state.velocity, -w->left_s), point_m);
}

vast_dvec3 vasti_neighbour_velocity_at(const vasti_walking *w, const vasti_neighbour *n, vast_dvec3 point_m) {
    return vasti_add(n->state.velocity, vasti_cross(centre_from(w, n, point_m), n->state.spin));
}

static void empty_probe(vast_probe *probe, const vast_pos *centre, vast_dvec3 half_axis, double radius_m) {
    probe->centre = *centre;
    probe->half_axis = half_axis;
    probe->radius_m = radius_m;
    probe->count = 0;
}

// Fills a probe with its contacts alone. `centre` is from the probe's.
static void probe_neighbour(const vast_physics *physics, const vasti_neighbour *n, vast_dvec3 centre,
                            vast_probe *probe) {
    const vasti_member *member = n->member;
    probe->count = 0;
    if (vasti_length(centre) > member->now.radius_m + vasti_length(probe->half_axis) + probe->radius_m)
        return;
    if (member->native) {
        const vast_dvec3 in_world = vasti_sub(n->native_m, centre);
        physics->engine.probe_body(physics->engine.user, member->native, &in_world, probe);
        return;
    }
    const vasti_walker_record *record = &physics->walkers->records.items[member->id.slot];
    const vast_dvec3 half = vasti_walker_half_axis(record, record->up), a = vasti_sub(centre, half),
                     b = vasti_add(centre, half);
    vast_probe_capsule(probe, &a, &b, record->radius_m);
}

bool vasti_neighbour_touch(const vasti_walking *w, const vasti_neighbour *n, vast_dvec3 middle_m, vast_contact *out) {
    vast_probe probe;
    empty_probe(&probe, &w->base, vasti_walker_half_axis(&w->record, w->walker.look.up),
                w->record.radius_m + VASTI_WALKER_SKIN_M);
    probe_neighbour(w->physics, n, centre_from(w, n, middle_m), &probe);
    for (size_t i = 0; i < probe.count; i++)
        if (i == 0 || probe.contacts[i].depth_m > out->depth_m)
            *out = probe.contacts[i];
    if (probe.count)
        out->depth_m -= VASTI_WALKER_SKIN_M;
    return probe.count > 0;
}

static void collide_with_neighbours(const vasti_walking *w, vast_probe *probe) {
    const vast_dvec3 middle = vast_pos_diff(&probe->centre, &w->base);
    vast_probe own;
    empty_probe(&own, &probe->centre, probe->half_axis, probe->radius_m);
    for (const vasti_neighbour *n = w->neighbours; n < w->neighbours + w->neighbour_count; n++) {
        const vast_dvec3 centre = centre_from(w, n, middle);
        probe_neighbour(w->physics, n, centre, &own);
        for (const vast_contact *c = own.contacts; c < own.contacts + own.count; c++) {
            vast_contact *kept = vast_probe_add(probe, &c->normal, c->depth_m);
            if (!kept)
                continue;
            kept->velocity = vasti_neighbour_velocity_at(w, n, middle);
            kept->spin = n->state.spin;
            kept->owner = (uintptr_t)w->physics;
            kept->body = number_of(n->member->id);
            if (n->member->native)
                vasti_contact_anchor(kept, probe, centre, vasti_level_edge(probe, n->state.rotation));
        }
    }
}

// The user's collider shows the end of the whole step, so what moves in it is wound back to the end of the part.
static void collide_with_users(const vasti_walking *w, vast_probe *probe) {
    const vast_dvec3 rest = rest_of(w), ahead = vasti_scale(rest, w->left_s);
    vast_probe own;
    empty_probe(&own, &probe->centre, probe->half_axis, probe->radius_m);
    if (vast_pos_add(&probe->centre, &ahead, &own.centre) == VAST_OK)
        w->record.desc.collide(w->record.desc.user, &own);
    for (size_t i = 0; i < own.count && i < VAST_MAX_CONTACTS; i++) {
        vast_contact c = own.contacts[i];
        const vast_dvec3 back = vasti_scale(vasti_sub(rest, c.velocity), w->left_s);
        c.depth_m += vasti_dot(back, c.normal);
        if (!vasti_is_zero(vasti_widen(c.anchor_m)))
            c.anchor_m = vasti_narrow(vasti_add(vasti_widen(c.anchor_m), back));
        vast_contact *kept = vast_probe_add(probe, &c.normal, c.depth_m);
        if (kept)
            *kept = c;
    }
}

// The land comes last, so that nothing squeezes a walker through it.
void vasti_walking_collide(void *walking, vast_probe *probe) {
    const vasti_walking *w = walking;
    collide_with_neighbours(w, probe);
    if (w->record.desc.collide)
        collide_with_users(w, probe);
    if (w->physics->desc.land)
        vast_land_collide(w->physics->desc.land, probe);
}
