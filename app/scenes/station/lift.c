#include "scenes/station/lift.h"
#include "base/number.h"

static const double THICKNESS_M = 0.3, WAIT_S = 0.8, SHORTEST_TRIP_S = 7, HARDEST_M_S2 = 4;

static double rise_m(const station_plan *plan) {
    return plan->ring.radius_m - plan->hub_radius_m;
}

double lift_height_m(const lift *l) {
    return LIFT_DECK_M + rise_m(l->plan) * smoothstep(0, 1, l->progress);
}

static double middle_y(const lift *l) {
    return lift_height_m(l) - THICKNESS_M / 2 - l->plan->ring.radius_m;
}

bool lift_create(lift *l, const station_plan *plan, vast_bubble *bubble, vast_error *error) {
    *l = (lift){.plan = plan};
    TRY_VAST(vast_bubble_add(bubble, &(vast_body){0}, &l->body, error));
    dBodySetKinematic(l->body);
    dBodySetAutoDisableFlag(l->body, 0);
    dBodySetPosition(l->body, 0, middle_y(l), 0);
    dGeomSetBody(dCreateBox(vast_bubble_space(bubble), 2 * SHAFT_HALF_M, THICKNESS_M, 2 * SHAFT_HALF_M), l->body);
    return true;
}

static void decide(lift *l, const vast_walker *passenger, bool sent, double seconds) {
    const double well_inside_m = SHAFT_HALF_M - 0.35, near_m = 0.3;
    vast_dvec3 feet = vast_pos_to_metres(&passenger->pos);
    double above = feet.y + l->plan->ring.radius_m - lift_height_m(l), aside = fmax(fabs(feet.x), fabs(feet.z));
    bool aboard = passenger->state == VAST_WALKER_GROUNDED && fabs(above) < near_m && aside < well_inside_m;
    bool wanted_up = station_flatten(l->plan, feet).y > rise_m(l->plan) / 2;
    if (aside > SHAFT_HALF_M || fabs(above) > near_m)
        l->aboard_s = 0;
    else if (aboard && l->aboard_s >= 0)
        l->aboard_s += seconds;
    if ((aboard && (sent || l->aboard_s > WAIT_S)) || wanted_up != lift_is_up(l)) {
        l->way = lift_is_up(l) ? -1 : 1;
        l->aboard_s = -1;
    }
}

void lift_tick(lift *l, const vast_walker *passenger, bool sent, double seconds) {
    if (l->way == 0)
        decide(l, passenger, sent, seconds);
    double trip_s = fmax(sqrt(6 * rise_m(l->plan) / HARDEST_M_S2), SHORTEST_TRIP_S);
    l->progress = clamp(l->progress + l->way * seconds / trip_s, 0, 1);
    if (l->progress == 0 || l->progress == 1)
        l->way = 0;
    dBodySetLinearVel(l->body, 0, (middle_y(l) - dBodyGetPosition(l->body)[1]) / seconds, 0);
}
