#include "scenes/station/cargo.h"

static const double BALL_KG = 0.45, CRATE_KG = 12, TRAIL_STEP_S = 1.0 / 40;
// In one tick gravity changes a velocity by far less than this, so more is a bounce.
static const double BOUNCE_M_S = 0.6;

static bool add(cargo *p, bool crate, vast_dvec3 pos, vast_dvec3 velocity, cargo_item **out, vast_error *error) {
    cargo_item *slot = *out = &p->items[p->released++ % MOST_CARGO];
    if (slot->body)
        TRY(check(vast_bubble_remove(p->bubble, slot->body), error));
    else
        p->count++;
    *slot = (cargo_item){.crate = crate, .now.velocity = velocity, .age_s = INFINITY};
    slot->now.rotation = vast_dquat_upright(&slot->now.rotation, NULL, &(vast_dvec3){-pos.x, -pos.y, 0}, INFINITY);
    TRY(check(vast_pos_from_metres(&pos, &slot->now.pos), error));
    TRY_VAST(vast_bubble_add(p->bubble, &slot->now, &slot->body, error));
    slot->before = slot->now;
    dSpaceID space = vast_bubble_space(p->bubble);
    dGeomID geom =
        crate ? dCreateBox(space, CRATE_SIDE_M, CRATE_SIDE_M, CRATE_SIDE_M) : dCreateSphere(space, BALL_RADIUS_M);
    dMass mass;
    if (crate) {
        dMassSetBoxTotal(&mass, CRATE_KG, CRATE_SIDE_M, CRATE_SIDE_M, CRATE_SIDE_M);
    } else {
        dMassSetSphereTotal(&mass, BALL_KG, BALL_RADIUS_M);
        dGeomSetCollideBits(geom, ~VAST_WALKER_BIT); // It is kicked, and never stood on.
    }
    dBodySetMass(slot->body, &mass);
    dGeomSetBody(geom, slot->body);
    return true;
}

bool cargo_create(cargo *p, const station_plan *plan, vast_bubble *bubble, vast_error *error) {
    *p = (cargo){.plan = plan, .bubble = bubble};
    // Between the fixtures of two bays, and clear of the way down the middle.
    double x = plan->valley ? plan->start_x + 7 : (station_bay_at(plan, plan->start_x) + 1.5) * plan->bay_m;
    double z = fmin(plan->width_m / 2 - 0.36, 1.2), half = CRATE_SIDE_M / 2 + 0.004;
    const vast_dvec3 places[] = {{x, half, z},  {x - 0.04, 3 * half, z},        {x + 0.55, half, z},
                                 {x, half, -z}, {x - 0.6, BALL_RADIUS_M, 0.45}, {x + 1.5, BALL_RADIUS_M, -0.2}};
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        vast_dvec3 pos = places[i];
        cargo_item *made;
        if (i == 2 && !plan->valley)
            pos.x = x + plan->bay_m;
        TRY_VAST(vast_ring_wrap(plan->ring.radius_m, &pos, NULL, error));
        TRY(add(p, places[i].y > BALL_RADIUS_M, pos, (vast_dvec3){0}, &made, error));
    }
    return true;
}

bool cargo_release(cargo *p, bool crate, vast_dvec3 pos, vast_dvec3 velocity, vast_error *error) {
    cargo_item *made;
    TRY(add(p, crate, pos, velocity, &made, error));
    made->age_s = 0;
    made->dropped = vast_dvec3_length(velocity) < 0.01;
    made->trail[made->trail_count++] = pos;
    return true;
}

bool cargo_follow(cargo *p, double seconds, vast_error *error) {
    for (cargo_item *item = p->items; item < p->items + p->count; item++) {
        item->before = item->now;
        TRY_VAST(vast_bubble_get(p->bubble, item->body, &item->now, error));
        item->age_s += seconds;
        if (!item->trail_count || item->trail_count == TRAIL_POINTS)
            continue;
        bool bounced = vast_dvec3_length(dvec_sub(item->now.velocity, item->before.velocity)) > BOUNCE_M_S;
        vast_dvec3 pos = vast_pos_to_metres(&item->before.pos);
        if (bounced && !item->landed) {
            item->landed = true;
            item->landing = pos;
        }
        if (bounced || item->age_s > (double)item->trail_count * TRAIL_STEP_S)
            item->trail[item->trail_count++] = pos;
    }
    return true;
}
