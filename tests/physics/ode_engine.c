// The user's own bodies, geoms and joints, in a `vast_physics` on ODE.
#include "physics/support/engines.h"
#include "support/land.h"

#include <vast/ode.h>

enum { RATE = 60 };

// Everything is placed and measured from `base`.
typedef struct rig {
    vast_physics *physics;
    vast_gravity *gravity;
    dWorldID world;
    vast_pos base;
    int tick;
} rig;

static rig rig_with(vast_physics_desc desc, const vast_ode_desc *ode) {
    rig r = {.base = parse_pos("26000ly,1e9,-3")};
    desc.struct_size = sizeof desc;
    assert_ok(vast_ode_physics_create(&desc, ode, &r.physics, NULL));
    r.world = vast_ode_world(r.physics);
    return r;
}

static rig falling_rig(void) {
    return rig_with((vast_physics_desc){0}, NULL);
}

static rig weightless_rig(void) {
    vast_gravity *none;
    assert_ok(vast_gravity_create(NULL, NULL, 0, &none, NULL));
    rig r = rig_with((vast_physics_desc){.gravity = none}, NULL);
    r.gravity = none;
    return r;
}

static void close_rig(const rig *r) {
    vast_physics_destroy(r->physics);
    vast_gravity_destroy(r->gravity);
}

static void step(rig *r, int count) {
    step_ticks(r->physics, &r->tick, count);
}

static vast_dvec3 place_of(const rig *r, vast_body_id id) {
    const vast_body state = state_of(r->physics, id);
    return vast_pos_diff(&state.pos, &r->base);
}

static dBodyID native(const rig *r, vast_body_id id) {
    return vast_physics_native(r->physics, id);
}

static vast_body_id add_crate(const rig *r, double x, double y, double z, vast_dvec3 velocity) {
    return add_box(r->physics, moved(r->base, x, y, z), velocity, (vast_dvec3){0.5, 0.5, 0.5}, 10);
}

// Its top is at a height of zero.
static vast_body_id add_floor(const rig *r, double x, double half_m) {
    return add_box(r->physics, moved(r->base, x, -0.5, 0), (vast_dvec3){0}, (vast_dvec3){half_m, 0.5, half_m}, 0);
}

static vast_body_id add_own(const rig *r, dBodyID body, double x, double y, double z) {
    vast_body_id id;
    const vast_rigid_body own = {sizeof own, {.pos = moved(r->base, x, y, z)}, body};
    assert_ok(vast_physics_add(r->physics, &own, &id, NULL));
    return id;
}

static void teleport(const rig *r, vast_body_id id, double x) {
    vast_body state = state_of(r->physics, id);
    state.pos = moved(state.pos, x, 0, 0);
    assert_ok(vast_physics_set(r->physics, id, &state, NULL));
}

static vast_origin origin_of(const rig *r, vast_body_id id) {
    vast_island_id island;
    vast_origin origin;
    assert_ok(vast_islands_get(vast_physics_islands(r->physics), id, NULL, &island));
    assert_ok(vast_islands_origin(vast_physics_islands(r->physics), island, &origin));
    return origin;
}

// A joint of a body to another or to the world, anchored at an offset from the first.
static dJointID join(const rig *r, dJointID (*create)(dWorldID, dJointGroupID), vast_body_id a, const vast_body_id *b,
                     vast_dvec3 offset) {
    dJointID joint = create(r->world, NULL);
    dJointAttach(joint, native(r, a), b ? native(r, *b) : NULL);
    assert_ok(vast_physics_regroup(r->physics, NULL));
    const dReal *pos = dBodyGetPosition(native(r, a));
    (create == dJointCreateHinge ? dJointSetHingeAnchor : dJointSetBallAnchor)(joint, pos[0] + offset.x,
                                                                               pos[1] + offset.y, pos[2] + offset.z);
    if (create == dJointCreateHinge)
        dJointSetHingeAxis(joint, 0, 0, 1);
    return joint;
}

// Two bodies that close towards a stop at 40°, from 30°.
typedef struct craft {
    vast_body_id hull, wing;
    dJointID hinge;
} craft;

#define DEGREE (acos(-1) / 180)

static craft build_craft(const rig *r) {
    const vast_dvec3 velocity = {7800, 0, 0};
    craft c = {add_crate(r, 0, 0, 0, velocity), add_crate(r, 3, 0, 0, velocity)};
    c.hinge = join(r, dJointCreateHinge, c.hull, &c.wing, (vast_dvec3){1.5, 0, 0});
    dJointSetHingeAxisOffset(c.hinge, 0, 0, 1, -30 * DEGREE);
    dJointSetHingeParam(c.hinge, dParamLoStop, -40 * DEGREE);
    dJointSetHingeParam(c.hinge, dParamHiStop, 40 * DEGREE);
    return c;
}

TEST(a_jointed_craft_changes_island_in_one_tick_with_its_angle_stops_and_momentum) {
    // The same craft flies alone, and past a larger group that is 30 m/s slower.
    rig alone = weightless_rig(), passing = weightless_rig();
    const craft one = build_craft(&alone), other = build_craft(&passing);
    vast_body_id group = {0};
    for (int i = 0; i < 5; i++)
        group = add_crate(&passing, 40, 0, 3 + 1.5 * i, (vast_dvec3){7770, 0, 0});
    int changes = 0;
    for (int tick = 0; tick < 6 * RATE; tick++) {
        const bool was_with_group = share_an_island(passing.physics, other.hull, group);
        dSpaceID space = vast_ode_space(passing.physics, other.hull);
        if (tick == 2 * RATE) {
            assert_true(was_with_group);
            assert_near(dJointGetHingeAngle(other.hinge), 30 * DEGREE, 1e-9);
        }
        for (int side = 0; side < 2 && tick >= 2 * RATE; side++) {
            dJointAddHingeTorque(side ? one.hinge : other.hinge, 5);
            assert_ok(vast_physics_push(side ? alone.physics : passing.physics, one.hull, NULL, NULL, NULL));
        }
        step(&alone, 1);
        step(&passing, 1);
        changes += space != vast_ode_space(passing.physics, other.hull);
        assert_ptr_equal(vast_ode_space(passing.physics, other.hull), vast_ode_space(passing.physics, other.wing));
        assert_near(dJointGetHingeAngle(other.hinge), dJointGetHingeAngle(one.hinge), 1e-8);
        const vast_body hull = state_of(passing.physics, other.hull), wing = state_of(passing.physics, other.wing);
        assert_near(distance_between(hull.velocity, (vast_dvec3){15600 - wing.velocity.x, -wing.velocity.y, 0}), 0,
                    1e-8);
    }
    assert_int_equal(changes, 2);
    assert_near(dJointGetHingeAngle(other.hinge), 40 * DEGREE, 0.01 * DEGREE);
    assert_near(distance_between(place_of(&passing, other.wing), place_of(&alone, one.wing)), 0, 1e-6);
    close_rig(&alone);
    close_rig(&passing);
}

// Two balls of 0.5 m and 30 kg, 2 m to each side.
static dBodyID make_dumbbell(const rig *r) {
    dBodyID body = dBodyCreate(r->world);
    dMass whole, ball;
    dMassSetZero(&whole);
    for (int side = -2; side <= 2; side += 4) {
        dGeomID geom = dCreateSphere(NULL, 0.5);
        dGeomSetBody(geom, body);
        dGeomSetOffsetPosition(geom, side, 0, 0);
        dMassSetSphereTotal(&ball, 30, 0.5);
        dMassTranslate(&ball, side, 0, 0);
        dMassAdd(&whole, &ball);
    }
    dBodySetMass(body, &whole);
    return body;
}

TEST(a_compound_body_keeps_its_mass_and_geoms_in_another_island) {
    rig r = falling_rig();
    add_floor(&r, 1e6, 5);
    dBodyID body = make_dumbbell(&r);
    const vast_body_id id = add_own(&r, body, 0, 1, 0);
    assert_ok(vast_physics_regroup(r.physics, NULL));
    assert_near(engine_body_of(r.physics, id).radius_m, 2.5, 0);
    teleport(&r, id, 1e6);
    assert_ok(vast_physics_push(r.physics, id, &(vast_dvec3){0, 0, 60}, &(vast_dvec3){0, 246, 0}, NULL));
    step(&r, 1);
    assert_ptr_equal(native(&r, id), body);
    assert_near(state_of(r.physics, id).velocity.z, 1.0 / RATE, 1e-9);
    assert_near(state_of(r.physics, id).spin.y, 1.0 / RATE, 1e-9);
    step(&r, RATE);
    assert_near(place_of(&r, id).y, 0.5, 0.005);
    close_rig(&r);
}

TEST(a_sleeper_changes_island_asleep) {
    rig r = falling_rig();
    add_floor(&r, 0, 1);
    const vast_body_id sleeper = add_crate(&r, 0, 0.5, 0, (vast_dvec3){0});
    step(&r, 2 * RATE);
    const vast_dvec3 place = place_of(&r, sleeper);
    dSpaceID space = vast_ode_space(r.physics, sleeper);
    vast_body_id train = {0};
    for (int i = 0; i < 5; i++)
        train = add_box(r.physics, moved(r.base, -20 - 1.5 * i, 0.5, 2.5), (vast_dvec3){10, 0, 0},
                        (vast_dvec3){0.5, 0.5, 0.5}, 0);
    for (int tick = 0; tick < 2 * RATE; tick++) {
        step(&r, 1);
        assert_false(dBodyIsEnabled(native(&r, sleeper)));
    }
    assert_true(share_an_island(r.physics, sleeper, train));
    assert_ptr_not_equal(vast_ode_space(r.physics, sleeper), space);
    assert_near(distance_between(place_of(&r, sleeper), place), 0, 1e-9);
    close_rig(&r);
}

TEST(a_blow_reaches_the_foot_of_a_sleeping_stack_in_one_step) {
    rig r = falling_rig();
    add_floor(&r, 0, 5);
    vast_body_id stack[3];
    for (int i = 0; i < 3; i++)
        stack[i] = add_crate(&r, 0, 0.5 + i, 0, (vast_dvec3){0});
    const vast_body_id apart = add_crate(&r, 3, 0.5, 0, (vast_dvec3){0});
    step(&r, 3 * RATE);
    assert_false(dBodyIsEnabled(native(&r, stack[0])));
    add_ball(r.physics, moved(r.base, 0, 3.49, 0), (vast_dvec3){0, -10, 0}, 0.5, 10);
    step(&r, 1);
    assert_true(dBodyIsEnabled(native(&r, stack[0])));
    assert_false(dBodyIsEnabled(native(&r, apart)));
    assert_true(state_of(r.physics, stack[2]).velocity.y > -0.5);
    close_rig(&r);
}

static vast_body_id add_log(const rig *r, double x, double y, double mass_kg) {
    vast_body_id id;
    const vast_rigid_body log = {sizeof log, {.pos = moved(r->base, x, y, 0.1)}, NULL, {0, 0, 1.5}, 0.2, mass_kg};
    assert_ok(vast_physics_add(r->physics, &log, &id, NULL));
    return id;
}

TEST(a_log_on_a_floor_and_a_plank_on_logs_fall_asleep) {
    rig r = falling_rig();
    add_floor(&r, 20, 5);
    add_log(&r, -1, -0.2, 0);
    add_log(&r, 1, -0.2, 0);
    const vast_body_id bodies[] = {add_log(&r, 20, 0.3, 30), add_box(r.physics, moved(r.base, 0.1, 0.3, 0),
                                                                     (vast_dvec3){0}, (vast_dvec3){2, 0.2, 0.6}, 30)};
    for (size_t i = 0; i < COUNT(bodies); i++) {
        vast_body start = state_of(r.physics, bodies[i]);
        start.spin.x = 0.3;
        assert_ok(vast_physics_set(r.physics, bodies[i], &start, NULL));
    }
    step(&r, 2 * RATE);
    for (size_t i = 0; i < COUNT(bodies); i++) {
        assert_false(dBodyIsEnabled(native(&r, bodies[i])));
        assert_near(place_of(&r, bodies[i]).y, 0.2, 0.002);
    }
    close_rig(&r);
}

TEST(a_slow_platform_goes_on_and_carries_its_load) {
    rig r = falling_rig();
    const vast_body_id lift = add_floor(&r, 0, 2), load = add_crate(&r, 0, 0.5, 0, (vast_dvec3){0});
    step(&r, 2 * RATE);
    assert_false(dBodyIsEnabled(native(&r, load)));
    dBodySetLinearVel(native(&r, lift), 0, 0.01, 0);
    step(&r, 10 * RATE);
    assert_near(place_of(&r, lift).y, -0.4, 1e-9);
    assert_near(place_of(&r, load).y, 0.6, 0.003);
    close_rig(&r);
}

TEST(joints_to_the_world_hold_over_shifts_and_moves) {
    rig calm = falling_rig(),
        shaken = rig_with(
            (vast_physics_desc){.islands = &(vast_islands_desc){sizeof(vast_islands_desc), .boundary_m = 0.5}}, NULL);
    vast_body_id bobs[2];
    dJointID hinge = NULL;
    for (int side = 0; side < 2; side++) {
        const rig *r = side ? &shaken : &calm;
        for (int i = 0; i < 2; i++)
            bobs[i] = add_crate(r, 2, 0, 2.0 * i, (vast_dvec3){0});
        join(r, dJointCreateBall, bobs[0], NULL, (vast_dvec3){-2, 0, 0});
        hinge = join(r, dJointCreateHinge, bobs[1], NULL, (vast_dvec3){-2, 0, 0});
        dJointSetHingeParam(hinge, dParamLoStop, -2);
        dJointSetHingeParam(hinge, dParamHiStop, 2);
    }
    for (int i = 0; i < 6; i++)
        add_box(shaken.physics, moved(shaken.base, -15, -1, 4 + 1.5 * i), (vast_dvec3){10, 0, 0},
                (vast_dvec3){0.5, 0.5, 0.5}, 0);
    int moves = 0, shifts = 0;
    double widest = 0;
    for (int tick = 0; tick < 6 * RATE; tick++) {
        dSpaceID space = vast_ode_space(shaken.physics, bobs[1]);
        const vast_origin before = origin_of(&shaken, bobs[1]);
        step(&calm, 1);
        step(&shaken, 1);
        const vast_origin after = origin_of(&shaken, bobs[1]);
        moves += space != vast_ode_space(shaken.physics, bobs[1]);
        shifts += memcmp(&before.pos, &after.pos, sizeof after.pos) != 0;
        widest = fmax(widest, fabs(dJointGetHingeAngle(hinge)));
        for (int i = 0; i < 2; i++)
            assert_near(distance_between(place_of(&shaken, bobs[i]), place_of(&calm, bobs[i])), 0, 1e-6);
    }
    assert_true(moves >= 2 && shifts > moves + 2);
    assert_near(widest, 2.02, 0.03);
    assert_near(distance_between(place_of(&shaken, bobs[0]), (vast_dvec3){0}), 2, 0.03);
    close_rig(&calm);
    close_rig(&shaken);
}

TEST(a_geom_that_is_attached_later_joins_its_bodys_island) {
    rig r = falling_rig();
    add_floor(&r, 0, 5);
    const vast_body_id ball = add_ball(r.physics, moved(r.base, 0, 2, 0), (vast_dvec3){0}, 0.8, 1);
    assert_null(vast_ode_space(r.physics, ball));
    step(&r, 1);
    dGeomID shell = dCreateBox(NULL, 2, 2, 2);
    dGeomSetBody(shell, native(&r, ball));
    step(&r, 2 * RATE);
    assert_ptr_equal(dGeomGetSpace(shell), vast_ode_space(r.physics, ball));
    assert_near(place_of(&r, ball).y, 1, 0.003);
    close_rig(&r);
}

typedef struct witness {
    vast_physics *physics;
    vast_body_id bouncy, ghost;
    int on_ground, on_floor;
} witness;

static int watch(void *user, dContact *contact) {
    witness *w = user;
    bool is_solid = true;
    for (int i = 0; i < 2; i++) {
        dGeomID geom = i ? contact->geom.g2 : contact->geom.g1;
        vast_physics_thing thing;
        assert_ok(vast_physics_identify(w->physics, dGeomGetBody(geom) ? (void *)dGeomGetBody(geom) : geom, &thing));
        w->on_ground += !thing.body.generation;
        is_solid &= memcmp(&thing.body, &w->ghost, sizeof thing.body) != 0;
        if (!memcmp(&thing.body, &w->bouncy, sizeof thing.body)) {
            contact->surface.mode |= dContactBounce;
            contact->surface.bounce = 0.5;
        }
    }
    return is_solid;
}

TEST(the_contact_hook_learns_what_touches_and_may_change_or_drop_the_contact) {
    hills h;
    assert_ok(hills_create(&h, (hills_desc){0}));
    witness w = {0};
    rig r = rig_with((vast_physics_desc){.land = h.land, .loader = h.loader},
                     &(vast_ode_desc){sizeof(vast_ode_desc), &w, watch});
    w.physics = r.physics;
    r.base = hills_place(&h, 50, 300, 50);
    add_floor(&r, 0, 5);
    w.bouncy = add_ball(r.physics, moved(r.base, -2, 0.49, 0), (vast_dvec3){0, -6, 0}, 0.5, 1);
    w.ghost = add_ball(r.physics, moved(r.base, 2, 0.49, 0), (vast_dvec3){0, -6, 0}, 0.5, 1);
    step(&r, 1);
    assert_near(state_of(r.physics, w.bouncy).velocity.y, 3, 0.01);
    assert_true(state_of(r.physics, w.ghost).velocity.y < -6);
    assert_int_equal(w.on_ground, 0);
    assert_ok(load_land_around(h.land, h.loader, hills_place(&h, 50, 0, 50)));
    add_ball(r.physics, hills_place(&h, 50, hills_ground(&h, 50, 50) + 0.6, 50), (vast_dvec3){0}, 0.5, 1);
    step(&r, RATE / 2);
    assert_true(w.on_ground > 0);
    close_rig(&r);
    hills_destroy(&h);
}

TEST(a_removed_body_loses_its_joints_and_can_be_destroyed_or_added_again) {
    rig r = falling_rig();
    dBodyID bar = make_dumbbell(&r);
    const vast_body_id first = add_own(&r, bar, 0, 0, 0), hanging = add_crate(&r, 0, -2, 0, (vast_dvec3){0});
    dJointID top = join(&r, dJointCreateBall, first, NULL, (vast_dvec3){0, 1, 0}),
             link = join(&r, dJointCreateBall, hanging, &first, (vast_dvec3){0, 1, 0});
    step(&r, 2 * RATE);
    assert_false(dBodyIsEnabled(native(&r, hanging)));
    assert_ok(vast_physics_remove(r.physics, first));
    assert_null(dJointGetBody(link, 0));
    assert_int_equal(dBodyGetNumJoints(bar), 0);
    assert_int_equal(dSpaceGetNumGeoms(vast_ode_space(r.physics, hanging)), 1);
    dJointDestroy(top);
    const vast_body_id second = add_own(&r, bar, 100, 0, 0);
    step(&r, RATE);
    assert_near(place_of(&r, hanging).y, -2 - 9.80665 / 2, 0.01);
    assert_near(place_of(&r, second).y, -9.80665 / 2, 0.01);
    assert_ok(vast_physics_remove(r.physics, second));
    for (dGeomID geom; (geom = dBodyGetFirstGeom(bar));)
        dGeomDestroy(geom);
    dBodyDestroy(bar);
    step(&r, 1);
    close_rig(&r);
}

static vast_body_id drop_pile(const rig *r, double x, int count) {
    vast_body_id top = add_floor(r, x, 5);
    for (int i = 0; i < count; i++)
        top = add_crate(r, x + 0.3 * i, 0.6 + 1.1 * i, 0.2 * i, (vast_dvec3){0});
    return top;
}

TEST(an_island_does_the_same_to_the_bit_whatever_others_there_are) {
    rig alone = falling_rig(), among = falling_rig();
    drop_pile(&among, -1000, 3);
    const vast_body_id one = drop_pile(&alone, 0, 5), other = drop_pile(&among, 0, 5);
    drop_pile(&among, 1000, 7);
    dRandSetSeed(77);
    step(&alone, 3 * RATE);
    step(&among, 3 * RATE);
    const vast_body first = state_of(alone.physics, one), second = state_of(among.physics, other);
    assert_true(place_of(&alone, one).y < 2);
    assert_memory_equal(&first, &second, sizeof first);
    assert_int_equal(dRandGetSeed(), 77);
    close_rig(&alone);
    close_rig(&among);
}

static int count_and_drop(void *user, dContact *contact) {
    (void)contact;
    ++*(size_t *)user;
    return 0;
}

TEST(every_pair_of_balls_that_overlap_in_a_crowd_has_one_contact) {
    enum { BALLS = 1500 };
    static vast_dvec3 places[BALLS];
    static double radii[BALLS];
    size_t contacts = 0, overlaps = 0;
    rig r = rig_with((vast_physics_desc){0}, &(vast_ode_desc){sizeof(vast_ode_desc), &contacts, count_and_drop});
    for (size_t i = 0; i < BALLS; i++) {
        places[i] = random_vector(12);
        radii[i] = i % 300 ? random_between(0.1, 1) : 6;
        add_ball(r.physics, moved(r.base, places[i].x, places[i].y, places[i].z), (vast_dvec3){0}, radii[i], 1);
        for (size_t j = 0; j < i; j++)
            overlaps += distance_between(places[i], places[j]) < radii[i] + radii[j];
    }
    step(&r, 1);
    assert_true(overlaps > 500);
    assert_int_equal(contacts, overlaps);
    close_rig(&r);
}

TEST(rays_and_balls_are_cast_at_the_users_own_geoms) {
    rig r = weightless_rig();
    add_own(&r, make_dumbbell(&r), 0, 0, 0);
    dBodyID drum = dBodyCreate(r.world);
    dGeomSetBody(dCreateCylinder(NULL, 1, 4), drum);
    add_own(&r, drum, 0, -20, 0);
    for (int i = 0; i < 3; i++) {
        const double radius = (double[]){0, 0.001, 0.3}[i], slant = sqrt(pow(0.5 + radius, 2) - 0.09);
        vast_sweep sweep = {sizeof sweep, moved(r.base, 2.3, 10, 0), {0, -100, 0}, .radius_m = radius};
        vast_physics_hit hit;
        assert_ok(vast_physics_sweep(r.physics, &sweep, &hit, NULL));
        assert_near(100 * hit.share, 10 - slant, 1e-6);
        assert_near(hit.normal.y, slant / (0.5 + radius), 1e-4);
        // Between the two balls.
        sweep.from = moved(r.base, 0.6, 10, 0);
        assert_ok(vast_physics_sweep(r.physics, &sweep, &hit, NULL));
        assert_near(100 * hit.share, 30 - sqrt(pow(1 + radius, 2) - 0.36), 1e-6);
        assert_near(hit.normal.x, 0.6 / (1 + radius), 1e-4);
    }
    close_rig(&r);
}

TEST(what_would_break_or_end_the_process_is_refused) {
    rig r = falling_rig(), other = falling_rig();
    vast_error error;
    vast_body_id id;
    vast_rigid_body body = {sizeof body, .native = dBodyCreate(other.world)};
    assert_int_equal(vast_physics_add(r.physics, &body, &id, &error), VAST_ERR_ARGUMENT);
    assert_contains(error.message, "vast_ode_world");
    body = (vast_rigid_body){sizeof body, .radius_m = 1, .mass_kg = 1e-320};
    assert_int_equal(vast_physics_add(r.physics, &body, &id, NULL), VAST_ERR_ARGUMENT);
    body = (vast_rigid_body){sizeof body, .radius_m = 1e-200, .mass_kg = 1};
    assert_int_equal(vast_physics_add(r.physics, &body, &id, NULL), VAST_ERR_ARGUMENT);

    id = add_crate(&r, 0, 0, 0, (vast_dvec3){0});
    dJointID joint = dJointCreateSlider(r.world, NULL);
    dJointAttach(joint, native(&r, id), NULL);
    assert_int_equal(vast_physics_step(r.physics, tick_time(1), &error), VAST_ERR_ARGUMENT);
    assert_contains(error.message, "kinematic");
    dJointAttach(joint, dBodyCreate(r.world), native(&r, id));
    assert_int_equal(vast_physics_step(r.physics, tick_time(1), &error), VAST_ERR_ARGUMENT);
    assert_contains(error.message, "added");
    dJointDestroy(joint);
    dBodySetTorque(native(&r, id), NAN, 0, 0);
    assert_int_equal(vast_physics_step(r.physics, tick_time(1), NULL), VAST_ERR_ARGUMENT);
    dBodySetTorque(native(&r, id), 0, 0, 0);
    dBodySetAngularVel(native(&r, id), 1e100, 0, 0);
    assert_int_equal(vast_physics_step(r.physics, tick_time(1), NULL), VAST_ERR_ARGUMENT);
    dBodySetAngularVel(native(&r, id), 0, 0, 0);
    step(&r, RATE);
    assert_near(place_of(&r, id).y, -9.80665 / 2, 1e-6);
    close_rig(&r);
    close_rig(&other);
}

static size_t ode_calls;
static long long ode_bytes;

static void *ode_allocate(dsizeint size) {
    ode_calls++;
    ode_bytes += (long long)size;
    return malloc(size);
}

static void *ode_reallocate(void *memory, dsizeint old_size, dsizeint size) {
    ode_calls++;
    ode_bytes += (long long)size - (long long)old_size;
    return realloc(memory, size);
}

static void ode_release(void *memory, dsizeint size) {
    ode_bytes -= (long long)size;
    free(memory);
}

static void count_odes_memory(bool on) {
    dSetAllocHandler(on ? ode_allocate : NULL);
    dSetReallocHandler(on ? ode_reallocate : NULL);
    dSetFreeHandler(on ? ode_release : NULL);
}

TEST(a_steady_step_allocates_nothing_and_destroying_frees_all_that_is_live) {
    hills h;
    assert_ok(hills_create(&h, (hills_desc){.per_hectare = 400}));
    test_heap heap = {0};
    const vast_host host = test_host(&heap);
    count_odes_memory(true);
    rig r = rig_with((vast_physics_desc){.host = &host, .land = h.land, .loader = h.loader}, NULL);
    assert_ok(load_land_around(h.land, h.loader, hills_place(&h, 50, 0, 50)));
    r.base = hills_place(&h, 50, hills_ground(&h, 50, 50), 50);
    const vast_body_id crate = add_crate(&r, 0, 1, 0, (vast_dvec3){0}), bar = add_own(&r, make_dumbbell(&r), 0, 9, 0);
    join(&r, dJointCreateHinge, bar, NULL, (vast_dvec3){1, 0, 0});
    dBodySetAutoDisableFlag(native(&r, crate), 0);
    assert_ok(vast_physics_remove(r.physics, add_own(&r, make_dumbbell(&r), 0, 20, 0)));
    step(&r, 6 * RATE);
    const size_t calls = heap.calls, calls_of_ode = ode_calls;
    step(&r, 2 * RATE);
    assert_int_equal(heap.calls, calls);
    assert_int_equal(ode_calls, calls_of_ode);
    assert_true(ode_bytes > 0 && dSpaceGetNumGeoms(vast_ode_space(r.physics, crate)) > 1);
    close_rig(&r);
    count_odes_memory(false);
    assert_int_equal(heap.live_bytes, 0);
    assert_int_equal(ode_bytes, 0);
    hills_destroy(&h);
}

TEST(a_joint_that_is_disabled_lets_its_bodies_part) {
    rig r = weightless_rig();
    const vast_body_id a = add_crate(&r, 0, 0, 0, (vast_dvec3){0}), b = add_crate(&r, 2, 0, 0, (vast_dvec3){50, 0, 0});
    dJointID joint = dJointCreateBall(r.world, NULL);
    dJointAttach(joint, native(&r, a), native(&r, b));
    dJointDisable(joint);
    step(&r, 4 * RATE);
    assert_false(share_an_island(r.physics, a, b));
    close_rig(&r);
}

TEST(a_shot_that_is_filtered_out_passes_through_a_sleeper_and_moves_neither) {
    rig r = weightless_rig();
    const vast_body_id ghost = add_crate(&r, 0, 0, 0, (vast_dvec3){0}),
                       shot = add_ball(r.physics, moved(r.base, -20.9, 0, 0), (vast_dvec3){90, 0, 0}, 0.1, 10);
    dGeomSetCategoryBits(dBodyGetFirstGeom(native(&r, ghost)), 0);
    dGeomSetCollideBits(dBodyGetFirstGeom(native(&r, ghost)), 0);
    dBodyDisable(native(&r, ghost));
    step(&r, RATE / 2);
    assert_near(place_of(&r, ghost).x, 0, 1e-6);
    assert_near(place_of(&r, shot).x, 24.1, 1e-6);
    close_rig(&r);
}

RUN_TESTS(CASE(a_jointed_craft_changes_island_in_one_tick_with_its_angle_stops_and_momentum),
          CASE(a_compound_body_keeps_its_mass_and_geoms_in_another_island), CASE(a_sleeper_changes_island_asleep),
          CASE(a_blow_reaches_the_foot_of_a_sleeping_stack_in_one_step),
          CASE(a_log_on_a_floor_and_a_plank_on_logs_fall_asleep), CASE(a_slow_platform_goes_on_and_carries_its_load),
          CASE(joints_to_the_world_hold_over_shifts_and_moves),
          CASE(a_geom_that_is_attached_later_joins_its_bodys_island),
          CASE(the_contact_hook_learns_what_touches_and_may_change_or_drop_the_contact),
          CASE(a_removed_body_loses_its_joints_and_can_be_destroyed_or_added_again),
          CASE(an_island_does_the_same_to_the_bit_whatever_others_there_are),
          CASE(every_pair_of_balls_that_overlap_in_a_crowd_has_one_contact),
          CASE(rays_and_balls_are_cast_at_the_users_own_geoms), CASE(what_would_break_or_end_the_process_is_refused),
          CASE(a_steady_step_allocates_nothing_and_destroying_frees_all_that_is_live),
          CASE(a_joint_that_is_disabled_lets_its_bodies_part),
          CASE(a_shot_that_is_filtered_out_passes_through_a_sleeper_and_moves_neither))
