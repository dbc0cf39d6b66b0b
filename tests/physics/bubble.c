#include "support/test.h"

#include <vast/ode.h>
#include <vast/space/clock.h>

enum { RATE = 120, MOST_BODIES = 48 };

// Everything is placed and measured from `base`.
typedef struct rig {
    vast_bubble *bubble;
    vast_pos base;
    vast_clock clock;
    dBodyID bodies[MOST_BODIES];
    size_t count;
} rig;

static rig rig_at(const char *place, vast_bubble_desc desc) {
    rig r = {.base = parse_pos(place), .clock.rate = RATE};
    vast_origin origin = {.pos = r.base, .units_per_m = 1};
    desc.struct_size = sizeof desc;
    desc.origin = &origin;
    assert_ok(vast_bubble_create(&desc, &r.bubble, NULL));
    return r;
}

static rig falling_rig(const char *place, uint64_t follow) {
    return rig_at(place, (vast_bubble_desc){.gravity.y = -9.81, .follow = follow});
}

static dBodyID add_box(rig *r, double x, double y, double z, vast_dvec3 velocity) {
    dBodyID *body = &r->bodies[r->count++];
    vast_body state = {.pos = moved(r->base, x, y, z), .velocity = velocity};
    assert_ok(vast_bubble_add(r->bubble, &state, body, NULL));
    dMass mass;
    dMassSetBoxTotal(&mass, 1, 1, 1, 1);
    dBodySetMass(*body, &mass);
    dGeomSetBody(dCreateBox(vast_bubble_space(r->bubble), 1, 1, 1), *body);
    return *body;
}

static void step(rig *r, int count) {
    for (; count > 0; count--) {
        r->clock.tick++;
        assert_ok(vast_bubble_step(r->bubble, vast_clock_time(&r->clock), NULL, NULL));
    }
}

static void move_origin(rig *r, vast_dvec3 to) {
    vast_pos pos = moved(r->base, to.x, to.y, to.z);
    assert_ok(vast_bubble_move(r->bubble, &pos, NULL, NULL));
}

static vast_dvec3 place_of(const rig *r, size_t index) {
    vast_body state;
    assert_ok(vast_bubble_get(r->bubble, r->bodies[index], &state, NULL));
    return vast_pos_diff(&state.pos, &r->base);
}

// Builds the same things in three bubbles, and steps them in turn: one never shifts, one follows on every step, and one
// is thrown about between steps.
static void assert_no_shift_is_felt(void (*build)(rig *r)) {
    rig rigs[] = {falling_rig("0,0,0", VAST_FOLLOW_NEVER), falling_rig("1e12,0,0", VAST_FOLLOW_ALWAYS),
                  falling_rig("26000ly,1e26,-3", VAST_FOLLOW_NEVER)};
    for (size_t i = 0; i < COUNT(rigs); i++)
        build(&rigs[i]);
    vast_dvec3 start = place_of(&rigs[0], rigs[0].count - 1);
    for (int tick = 0; tick < 2 * RATE; tick++) {
        move_origin(&rigs[2], random_vector(200));
        for (size_t i = 0; i < COUNT(rigs); i++)
            step(&rigs[i], 1);
    }
    assert_true(distance_between(place_of(&rigs[0], rigs[0].count - 1), start) > 0.1);
    assert_int_equal(vast_bubble_origin(rigs[1].bubble)->epoch, 2 * RATE);
    for (size_t i = 1; i < COUNT(rigs); i++)
        for (size_t body = 0; body < rigs[0].count; body++)
            assert_near(distance_between(place_of(&rigs[i], body), place_of(&rigs[0], body)), 0, 1e-6);
    for (size_t i = 0; i < COUNT(rigs); i++)
        vast_bubble_destroy(rigs[i].bubble);
}

static void build_stack(rig *r) {
    dCreatePlane(vast_bubble_space(r->bubble), 0, 1, 0, 0);
    for (int i = 0; i < 4; i++)
        add_box(r, 0.03 * i, 0.5 + i, 0.02 * i, (vast_dvec3){0});
}

static void build_crash(rig *r) {
    build_stack(r);
    vast_pos ramp = moved(r->base, 3, 0, 0.3);
    dGeomID geom = dCreateBox(dSimpleSpaceCreate(vast_bubble_space(r->bubble)), 2, 1, 4);
    assert_ok(vast_bubble_place(r->bubble, geom, &ramp, &(vast_dquat){0.02, 0.1, 0.2, 1}, NULL));
    dBodySetAngularVel(add_box(r, -4, 3, 0.2, (vast_dvec3){9, 1, 0}), 1, 2, 3);
}

TEST(a_crash_into_a_stack_is_the_same_when_every_step_shifts) {
    assert_no_shift_is_felt(build_crash);
}

static void build_pile(rig *r) {
    build_stack(r);
    for (int i = 0; i < 27; i++) {
        int column = i % 3, row = i / 3 % 3, layer = i / 9;
        dBodySetAngularVel(add_box(r, 1.3 * column - 1, 5 + 1.7 * layer, 1.3 * row - 1.1, (vast_dvec3){0}), i % 4, 1,
                           i % 5);
    }
}

TEST(a_falling_pile_is_the_same_when_every_step_shifts) {
    assert_no_shift_is_felt(build_pile);
}

static dJointID hang(rig *r, dJointID (*create)(dWorldID, dJointGroupID), double z, bool world_first) {
    dBodyID bob = add_box(r, 2, 10, z, (vast_dvec3){0, 0, 0.5});
    dJointID joint = create(vast_bubble_world(r->bubble), NULL);
    dJointAttach(joint, world_first ? NULL : bob, world_first ? bob : NULL);
    if (create == dJointCreateBall)
        dJointSetBallAnchor(joint, 0, 10, z);
    if (create == dJointCreateHinge) {
        dJointSetHingeAnchor(joint, 0, 10, z);
        dJointSetHingeAxis(joint, 0, 0.2, 1);
    }
    return joint;
}

static void build_pendulums(rig *r) {
    for (int i = 0; i < 4; i++)
        hang(r, i / 2 ? dJointCreateBall : dJointCreateHinge, 9 * i, i % 2);
}

TEST(joints_to_the_world_swing_the_same_when_every_step_shifts) {
    assert_no_shift_is_felt(build_pendulums);
}

static void build_doors(rig *r) {
    for (int i = 0; i < 2; i++) {
        dJointID hinge = hang(r, dJointCreateHinge, 9 * i, i);
        dJointSetHingeParam(hinge, dParamLoStop, -2);
        dJointSetHingeParam(hinge, dParamHiStop, 2);
    }
}

TEST(a_hinge_keeps_its_stops_when_every_step_shifts) {
    assert_no_shift_is_felt(build_doors);
}

static void build_motors(rig *r) {
    dJointID turning = hang(r, dJointCreateAMotor, 0, false), pushing = hang(r, dJointCreateLMotor, 9, false);
    dJointSetAMotorNumAxes(turning, 1);
    dJointSetAMotorAxis(turning, 0, 0, 0, 1, 0);
    dJointSetAMotorParam(turning, dParamVel, 2);
    dJointSetAMotorParam(turning, dParamFMax, 5);
    dJointSetLMotorNumAxes(pushing, 1);
    dJointSetLMotorAxis(pushing, 0, 0, 0, 1, 0);
    dJointSetLMotorParam(pushing, dParamVel, 2);
    dJointSetLMotorParam(pushing, dParamFMax, 50);
}

TEST(motors_to_the_world_are_safe) {
    assert_no_shift_is_felt(build_motors);
}

static void build_rails(rig *r) {
    dBodyID post = add_box(r, 0, 20, 0, (vast_dvec3){0});
    dBodySetKinematic(post);
    dJointID (*const kinds[])(dWorldID, dJointGroupID) = {dJointCreateFixed, dJointCreateUniversal, dJointCreatePiston,
                                                          dJointCreateSlider};
    for (size_t i = 0; i < COUNT(kinds); i++) {
        dJointID joint = kinds[i](vast_bubble_world(r->bubble), NULL);
        dJointAttach(joint, add_box(r, 2, 20, 3.0 * i, (vast_dvec3){1, 0, 0}), post);
        if (kinds[i] == dJointCreateFixed)
            dJointSetFixed(joint);
    }
}

TEST(other_joints_are_safe_on_a_kinematic_body) {
    assert_no_shift_is_felt(build_rails);
}

TEST(a_hinge_keeps_its_angle) {
    for (int world_first = 0; world_first < 2; world_first++) {
        rig r = falling_rig("0,0,0", VAST_FOLLOW_NEVER);
        dJointID hinge = hang(&r, dJointCreateHinge, 0, world_first);
        step(&r, RATE / 2);
        double angle = dJointGetHingeAngle(hinge);
        move_origin(&r, (vast_dvec3){1024, 5, 0});
        assert_true(fabs(angle) > 0.3);
        assert_near(dJointGetHingeAngle(hinge), angle, 1e-12);
        vast_bubble_destroy(r.bubble);
    }
}

TEST(a_joint_to_the_world_is_not_left_behind) {
    rig r = rig_at("0,0,0", (vast_bubble_desc){.follow = VAST_FOLLOW_NEVER});
    dBodyID bob = add_box(&r, 1030, 8, 0, (vast_dvec3){0});
    dJointID joint = dJointCreateBall(vast_bubble_world(r.bubble), NULL);
    dJointAttach(joint, bob, NULL);
    dJointSetBallAnchor(joint, 1030, 10, 0);
    move_origin(&r, (vast_dvec3){1024, 0, 0});
    step(&r, 1);
    assert_near(dBodyGetPosition(bob)[0], 6, 0);
    assert_near(distance_between(place_of(&r, 0), (vast_dvec3){1030, 10, 0}), 2, 0);
    assert_near(dCalcVectorLength3(dBodyGetLinearVel(bob)), 0, 0);
    vast_bubble_destroy(r.bubble);
}

TEST(a_stack_sleeps_through_a_shift_and_still_stands_when_woken) {
    rig r = falling_rig("26000ly,0,0", VAST_FOLLOW_BOUNDARY);
    build_stack(&r);
    step(&r, 5 * RATE);
    vast_dvec3 top = place_of(&r, 3);
    move_origin(&r, (vast_dvec3){1024, -77, 3});
    step(&r, 1);
    for (size_t i = 0; i < r.count; i++)
        assert_false(dBodyIsEnabled(r.bodies[i]));
    assert_near(distance_between(place_of(&r, 3), top), 0, 0);
    dBodyEnable(r.bodies[3]);
    step(&r, RATE);
    assert_near(distance_between(place_of(&r, 3), top), 0, 0.005);
    vast_bubble_destroy(r.bubble);
}

TEST(bodies_at_8_km_a_second_are_slow_to_ode_until_something_static_appears) {
    rig r = rig_at("1au,0,0", (vast_bubble_desc){.speed_boundary_m_s = 100});
    add_box(&r, 0, 0, 0, (vast_dvec3){8000, 0, 0});
    add_box(&r, 0, 5, 0, (vast_dvec3){8001, 0, 0});
    step(&r, RATE);
    assert_near(dBodyGetLinearVel(r.bodies[1])[0], 0.5, 1e-9);
    assert_int_equal(vast_bubble_origin(r.bubble)->epoch, 1);
    dCreatePlane(vast_bubble_space(r.bubble), 0, 1, 0, -100);
    step(&r, RATE);
    assert_near(dBodyGetLinearVel(r.bodies[1])[0], 8001, 1e-9);
    assert_near(place_of(&r, 1).x, 16002, 1e-6);
    assert_true(fabs(dBodyGetPosition(r.bodies[1])[0]) < 257);
    vast_bubble_destroy(r.bubble);
}

static int bounce_or_pass(void *user, dContact *contact) {
    contact->surface.mode |= dContactBounce;
    contact->surface.bounce = 1;
    return *(bool *)user;
}

TEST(the_host_may_change_a_contact_or_drop_it) {
    for (int solid = 0; solid < 2; solid++) {
        rig r = rig_at("0,0,0", (vast_bubble_desc){.contact = bounce_or_pass, .user = &(bool){solid}});
        dCreatePlane(vast_bubble_space(r.bubble), 0, 1, 0, 0);
        add_box(&r, 0, 1.5, 0, (vast_dvec3){0, -2, 0});
        step(&r, RATE);
        assert_near(place_of(&r, 0).y, solid ? 1.5 : -0.5, 0.05);
        vast_bubble_destroy(r.bubble);
    }
}

TEST(a_stale_body_a_nan_a_bad_time_and_an_unsafe_joint_are_refused) {
    rig r = falling_rig("0,0,0", VAST_FOLLOW_BOUNDARY);
    dBodyID gone = add_box(&r, 9, 0, 0, (vast_dvec3){0});
    dJointID slider = hang(&r, dJointCreateSlider, 0, false);
    vast_body broken = {.velocity.x = NAN};
    vast_error error;
    assert_ok(vast_bubble_remove(r.bubble, gone));
    assert_int_equal(dSpaceGetNumGeoms(vast_bubble_space(r.bubble)), 1);
    assert_int_equal(vast_bubble_remove(r.bubble, gone), VAST_ERR_STALE);
    assert_int_equal(vast_bubble_get(r.bubble, gone, &broken, NULL), VAST_ERR_STALE);
    assert_int_equal(vast_bubble_set(r.bubble, r.bodies[1], &broken, NULL), VAST_ERR_ARGUMENT);
    assert_int_equal(vast_bubble_step(r.bubble, seconds(0.01), NULL, &error), VAST_ERR_ARGUMENT);
    assert_contains(error.message, "kinematic");
    dJointDestroy(slider);
    assert_int_equal(vast_bubble_step(r.bubble, seconds(0), NULL, NULL), VAST_ERR_ARGUMENT);
    dBodyAddForce(r.bodies[1], NAN, 0, 0);
    assert_int_equal(vast_bubble_step(r.bubble, seconds(0.01), NULL, NULL), VAST_ERR_ARGUMENT);
    assert_near(distance_between(place_of(&r, 1), (vast_dvec3){2, 10, 0}), 0, 0);
    vast_bubble_destroy(r.bubble);
}

static vast_result fill_and_step(const vast_host *host) {
    vast_bubble_desc desc = {.struct_size = sizeof desc, .host = host};
    vast_bubble *bubble = NULL;
    dBodyID body;
    vast_result result = vast_bubble_create(&desc, &bubble, NULL);
    for (int i = 1; i < 20 && result == VAST_OK; i++) {
        dCreateSphere(vast_bubble_space(bubble), 1);
        result = vast_bubble_add(bubble, &(vast_body){0}, &body, NULL);
        if (result == VAST_OK)
            result = vast_bubble_step(bubble, seconds(i), NULL, NULL);
    }
    vast_bubble_destroy(bubble);
    return result;
}

TEST(every_refused_allocation_is_reported) {
    sweep_allocations(fill_and_step);
}

static rig pile(const char *place) {
    rig r = falling_rig(place, VAST_FOLLOW_BOUNDARY);
    dCreatePlane(vast_bubble_space(r.bubble), 0, 1, 0, 0);
    for (int i = 0; i < 4; i++)
        add_box(&r, 0.3 * i, 0.6 + 1.1 * i, 0.2 * i, (vast_dvec3){0});
    return r;
}

TEST(a_bubble_does_the_same_whatever_others_step_beside_it) {
    rig alone = pile("0,0,0"), beside = pile("26000ly,0,0"), other = pile("0,1au,0");
    step(&alone, RATE);
    for (int tick = 0; tick < RATE; tick++) {
        step(&other, 2);
        step(&beside, 1);
    }
    vast_bubble_destroy(other.bubble);
    for (size_t i = 0; i < alone.count; i++)
        assert_memory_equal(dBodyGetPosition(alone.bodies[i]), dBodyGetPosition(beside.bodies[i]), 3 * sizeof(dReal));
    vast_bubble_destroy(alone.bubble);
    vast_bubble_destroy(beside.bubble);
}

// ODE would end the process.
TEST(a_body_that_has_blown_up_is_refused_until_it_is_mended) {
    rig r = falling_rig("0,0,0", VAST_FOLLOW_BOUNDARY);
    dBodyID body = add_box(&r, 0, 0, 0, (vast_dvec3){0});
    vast_bubble *none = NULL;
    dBodySetAngularVel(body, 1e200, 0, 0);
    assert_int_equal(vast_bubble_step(r.bubble, seconds(1.0 / RATE), NULL, NULL), VAST_ERR_ARGUMENT);
    dBodySetAngularVel(body, 0, 0, 0);
    step(&r, 1);
    assert_int_equal(vast_bubble_create(&(vast_bubble_desc){sizeof(vast_bubble_desc), .gravity.y = 1e200}, &none, NULL),
                     VAST_ERR_ARGUMENT);
    vast_bubble_destroy(r.bubble);
}

RUN_TESTS(CASE(a_crash_into_a_stack_is_the_same_when_every_step_shifts),
          CASE(a_falling_pile_is_the_same_when_every_step_shifts),
          CASE(joints_to_the_world_swing_the_same_when_every_step_shifts),
          CASE(a_hinge_keeps_its_stops_when_every_step_shifts), CASE(motors_to_the_world_are_safe),
          CASE(other_joints_are_safe_on_a_kinematic_body), CASE(a_hinge_keeps_its_angle),
          CASE(a_joint_to_the_world_is_not_left_behind),
          CASE(a_stack_sleeps_through_a_shift_and_still_stands_when_woken),
          CASE(bodies_at_8_km_a_second_are_slow_to_ode_until_something_static_appears),
          CASE(the_host_may_change_a_contact_or_drop_it),
          CASE(a_stale_body_a_nan_a_bad_time_and_an_unsafe_joint_are_refused),
          CASE(every_refused_allocation_is_reported), CASE(a_bubble_does_the_same_whatever_others_step_beside_it),
          CASE(a_body_that_has_blown_up_is_refused_until_it_is_mended))
