// A pool of crates, which ODE tumbles in a bubble that follows them.
#include "base/number.h"
#include "base/vector.h"
#include "scenes/runner/runner_state.h"
#include "scenes/runner/valley.h"

#define SIDE_M 1.0
#define MASS_KG 40.0
#define AIR_DRAG 0.03  // Of its speed, each second.
#define WATER_DRAG 3.0 // The same, when it is under.
#define BUOYANCY 22.0  // Metres a second squared, when it is under.

// Crates meet one another, and each meets its own ground alone.
static bool make_crate(runner_state *s, size_t index, vast_error *error) {
    runner_crate *crate = &s->crates[index];
    TRY_VAST(vast_bubble_add(s->bubble, &s->plane.body, &crate->body, error));
    dMass mass;
    dMassSetBoxTotal(&mass, MASS_KG, SIDE_M, SIDE_M, SIDE_M);
    dBodySetMass(crate->body, &mass);
    dGeomID box = dCreateBox(vast_bubble_space(s->bubble), SIDE_M, SIDE_M, SIDE_M);
    dGeomSetBody(box, crate->body);
    dGeomSetCategoryBits(box, 1);
    dGeomSetCollideBits(box, 1 | 2ul << index);
    crate->ground = dCreatePlane(vast_bubble_space(s->bubble), 0, 1, 0, 0);
    dGeomSetCategoryBits(crate->ground, 2ul << index);
    dGeomSetCollideBits(crate->ground, 0);
    return true;
}

bool runner_state_throw_crate(runner_state *s, vast_error *error) {
    size_t index = s->throws++ % SORTIE_CRATES;
    runner_crate *crate = &s->crates[index];
    if (!crate->body)
        TRY(make_crate(s, index, error));
    double side = index % 2 ? 1 : -1;
    vast_dvec3 toss = {side * random_range(&s->luck, 2, 5), random_range(&s->luck, 4, 7),
                       -random_range(&s->luck, 6, 11)};
    vast_dvec3 hatch = vast_dquat_rotate(s->plane.body.rotation, (vast_dvec3){side * 0.5, 0.2, 0});
    crate->thrown_tick = s->clock.tick;
    crate->state = s->plane.body;
    crate->state.velocity =
        dvec_add(crate->state.velocity, vast_dquat_rotate(runner_state_steady_rotation(&s->plane, 0), toss));
    crate->state.spin.x = random_range(&s->luck, -5, 5);
    crate->state.spin.y = random_range(&s->luck, -3, 3);
    crate->state.spin.z = -side * random_range(&s->luck, 2, 5);
    TRY(check(vast_pos_add(&crate->state.pos, &hatch, &crate->state.pos), error));
    return vast_bubble_set(s->bubble, crate->body, &crate->state, error) == VAST_OK;
}

static void lay_ground(const runner_state *s, const runner_crate *crate, vast_dvec3 place) {
    double height = valley_height(s->seed, place.x, place.z);
    vast_dvec3 normal = vast_dvec3_unit((vast_dvec3){height - valley_height(s->seed, place.x + SIDE_M, place.z), SIDE_M,
                                                     height - valley_height(s->seed, place.x, place.z + SIDE_M)});
    vast_dvec3 beneath = vast_origin_to_view(vast_bubble_origin(s->bubble), &crate->state.pos);
    beneath.y += height - place.y;
    dGeomPlaneSetParams(crate->ground, normal.x, normal.y, normal.z, vast_dvec3_dot(normal, beneath));
}

static void push(const runner_crate *crate, double height_m) {
    double under = clamp(0.5 - height_m / SIDE_M, 0, 1), drag = MASS_KG * mix(AIR_DRAG, WATER_DRAG, under);
    vast_dvec3 force = dvec_scale(crate->state.velocity, -drag), torque = dvec_scale(crate->state.spin, -drag / 8);
    dBodyAddForce(crate->body, force.x, force.y + MASS_KG * BUOYANCY * under, force.z);
    dBodyAddTorque(crate->body, torque.x, torque.y, torque.z);
}

bool runner_state_tumble_crates(runner_state *s, vast_error *error) {
    for (const runner_crate *crate = s->crates; crate < s->crates + SORTIE_CRATES && crate->body; crate++) {
        vast_dvec3 place = vast_pos_diff(&crate->state.pos, &s->at);
        lay_ground(s, crate, place);
        if (dBodyIsEnabled(crate->body))
            push(crate, place.y);
    }
    TRY_VAST(vast_bubble_step(s->bubble, vast_clock_time(&s->clock), NULL, error));
    for (runner_crate *crate = s->crates; crate < s->crates + SORTIE_CRATES && crate->body; crate++)
        TRY_VAST(vast_bubble_get(s->bubble, crate->body, &crate->state, error));
    return true;
}
