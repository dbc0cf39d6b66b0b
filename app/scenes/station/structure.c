#include "scenes/station/structure.h"

static bool add_block(structure *s, flat_box box, dGeomID *out, vast_error *error) {
    vast_dvec3 centre = {box.base.x, box.base.y + box.size.y / 2, box.base.z};
    vast_dquat rotation = {0, 0, 0, 1};
    vast_pos pos;
    TRY_VAST(vast_ring_wrap(s->plan->ring.radius_m, &centre, &rotation, error));
    *out = dCreateBox(vast_bubble_space(s->bubble), box.size.x, box.size.y, box.size.z);
    return check(vast_pos_from_metres(&centre, &pos), error) &&
           vast_bubble_place(s->bubble, *out, &pos, &rotation, error) == VAST_OK;
}

static bool add_stairs_and_shaft(structure *s, vast_error *error) {
    const station_plan *plan = s->plan;
    dGeomID geom;
    for (int i = 0; i < STAIR_TREADS; i++)
        TRY(add_block(s, station_tread(plan, i), &geom, error));
    s->ceiling = dCreateCapsule(vast_bubble_space(s->bubble), plan->ring.radius_m - plan->ceiling_m, plan->width_m);
    dGeomSetCollideBits(s->ceiling, ~VAST_WALKER_BIT);
    const double from = fmin(plan->ceiling_m, 3), to = plan->ring.radius_m - plan->hub_radius_m,
                 span = 2 * SHAFT_HALF_M;
    for (int wall = 0; wall < 4; wall++) {
        double out = (wall % 2 ? 1 : -1) * (SHAFT_HALF_M + WALL_M / 2);
        vast_dvec3 centre = {wall < 2 ? out : 0, (from + to) / 2 - plan->ring.radius_m, wall < 2 ? 0 : out};
        geom = dCreateBox(vast_bubble_space(s->bubble), wall < 2 ? WALL_M : span, to - from, wall < 2 ? span : WALL_M);
        dGeomSetPosition(geom, centre.x, centre.y, centre.z);
    }
    return true;
}

static bool furnish(structure *s, int middle, vast_error *error) {
    const station_plan *plan = s->plan;
    for (; s->fixtures.count; s->fixtures.count--)
        dGeomDestroy(s->fixtures.items[s->fixtures.count - 1]);
    s->furnished_bay = middle;
    int reach = plan->valley ? 1 : 6;
    for (int bay = middle - reach; bay <= middle + reach; bay++) {
        const bay_design *design = &plan->designs[station_design_of(plan, bay)];
        for (size_t i = 0; i < design->count; i++) {
            flat_box box = design->fixtures[i].box;
            dGeomID geom;
            box.base.x += bay * plan->bay_m;
            TRY(add_block(s, box, &geom, error));
            PUSH(s->fixtures, geom);
        }
    }
    return true;
}

bool structure_create(structure *s, const station_plan *plan, vast_bubble *bubble, vast_error *error) {
    *s = (structure){.plan = plan, .bubble = bubble};
    return add_stairs_and_shaft(s, error) && furnish(s, station_bay_at(plan, plan->start_x), error);
}

void structure_destroy(structure *s) {
    free(s->fixtures.items);
}

bool structure_furnish(structure *s, vast_dvec3 flat, vast_error *error) {
    int bay = station_bay_at(s->plan, flat.x);
    return flat.y >= s->plan->ceiling_m || bay == s->furnished_bay || furnish(s, bay, error);
}
