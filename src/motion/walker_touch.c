// What a walker learns from its collider.
#include "motion/probe.h"
#include "motion/walker.h"

// The feeler that tells a tread from a slope hovers this far above the spot, and a little to the walker's side of it.
static const double HOVER_M = 0.01, ASIDE_M = 2e-4;
// A contact whose normal has less than this of up is on the capsule's straight side, at a height unknown.
static const double SIDEWAYS = 0.02;

static void ask(const vasti_walk *walk, vast_dvec3 centre, vast_dvec3 half_axis, double radius, vast_probe *probe) {
    probe->half_axis = half_axis;
    probe->radius_m = radius;
    probe->count = 0;
    if (walk->now.state != VAST_WALKER_GROUNDED)
        centre = vasti_along(centre, walk->drift, walk->seconds - walk->now.time);
    if (walk->desc.collide && vast_pos_add(&walk->base, &centre, &probe->centre) == VAST_OK)
        walk->desc.collide(walk->desc.user, probe);
    if (probe->count > VAST_MAX_CONTACTS)
        probe->count = VAST_MAX_CONTACTS;
}

const vast_contact *vasti_feel(const vasti_walk *walk, double margin_m, vast_probe *probe) {
    const vast_walker_desc *d = &walk->desc;
    ask(walk, walk->now.centre, vasti_scale(walk->now.look.up, d->height_m / 2 - d->radius_m), d->radius_m + margin_m,
        probe);
    for (size_t i = 0; i < probe->count; i++)
        probe->contacts[i].depth_m -= margin_m;
    vast_contact crease;
    if (probe->count < 2 || !vasti_find_crease(walk, probe, &crease) || crease.depth_m <= -margin_m)
        return NULL;
    vast_contact *slot = vasti_probe_slot(probe);
    *slot = crease;
    return slot;
}

bool vasti_is_tread(const vasti_walk *walk, const vast_contact *contact, double highest_m, double *height_m) {
    vast_dvec3 up = walk->now.look.up, outward = vasti_flatten(contact->normal, up);
    double radius = walk->desc.radius_m, distance = radius - contact->depth_m, rise = vasti_dot(contact->normal, up);
    double lowest = radius - distance * rise, highest = rise > SIDEWAYS ? lowest : highest_m;
    if (rise < -SIDEWAYS || distance <= 0 || lowest > highest_m + VASTI_TOUCH_M)
        return false;

    // From just above, the nearest point of a step is its edge, straight below. That of a slope or a wall is not.
    vast_dvec3 spot = vasti_along(vasti_feet(walk), outward, ASIDE_M - distance);
    vast_probe probe;
    ask(walk, vasti_along(spot, up, highest + HOVER_M), (vast_dvec3){0}, highest - lowest + 2 * HOVER_M, &probe);
    const vast_contact *nearest = NULL;
    for (const vast_contact *c = probe.contacts; c < probe.contacts + probe.count; c++)
        if (!nearest || c->depth_m > nearest->depth_m)
            nearest = c;
    if (!nearest || vasti_dot(nearest->normal, up) < walk->level)
        return false;
    double top = highest + HOVER_M - (probe.radius_m - nearest->depth_m) * vasti_dot(nearest->normal, up);
    *height_m = rise > SIDEWAYS ? lowest : top;
    return top <= highest_m + VASTI_TOUCH_M;
}

// Projected Gauss-Seidel. Each plane may take back what it pushed, so the result does not depend on their order.
vast_dvec3 vasti_satisfy(const vast_dvec3 *normals, const double *needs, size_t count) {
    enum { ROUNDS = 32 };
    double pushed[VAST_MAX_CONTACTS] = {0}, moved = 1;
    vast_dvec3 sum = {0};
    for (int round = 0; round < ROUNDS && moved > VASTI_FLUSH_M / 100; round++) {
        moved = 0;
        for (size_t i = 0; i < count; i++) {
            double push = vasti_max(needs[i] - vasti_dot(sum, normals[i]), -pushed[i]);
            sum = vasti_along(sum, normals[i], push);
            pushed[i] += push;
            moved += fabs(push);
        }
    }
    return sum;
}

void vasti_note_bump(vasti_walk *walk, const vast_contact *contact, vast_dvec3 normal, vast_dvec3 meant) {
    vast_walker_events *events = &walk->events;
    vast_bump bump = {contact->owner, contact->body, vasti_scale(normal, -1), -vasti_dot(meant, normal)};
    if (vasti_dot(vasti_sub(meant, contact->velocity), normal) >= 0)
        return;
    for (size_t i = 0; i < events->bump_count; i++)
        if (events->bumps[i].owner == bump.owner && events->bumps[i].body == bump.body)
            return;
    if (events->bump_count < VAST_MAX_BUMPS)
        events->bumps[events->bump_count++] = bump;
}
