#include "physics/support/bullet_scene.h"

#include <BulletCollision/CollisionShapes/btSphereShape.h>
#include <BulletDynamics/ConstraintSolver/btConeTwistConstraint.h>
#include <BulletDynamics/ConstraintSolver/btGearConstraint.h>
#include <BulletDynamics/ConstraintSolver/btGeneric6DofSpring2Constraint.h>
#include <BulletDynamics/ConstraintSolver/btGeneric6DofSpringConstraint.h>
#include <BulletDynamics/ConstraintSolver/btHingeConstraint.h>
#include <BulletDynamics/ConstraintSolver/btPoint2PointConstraint.h>
#include <BulletDynamics/ConstraintSolver/btSliderConstraint.h>
#include <vast/ode.h>

static const double DEGREE = M_PI / 180;
static const btVector3 ABOUT_Z(0, 0, 1);

struct no_gravity {
    vast_gravity *gravity;
    no_gravity() {
        assert_ok(vast_gravity_create(nullptr, nullptr, 0, &gravity, nullptr));
    }
    ~no_gravity() {
        vast_gravity_destroy(gravity);
    }
};

TEST(a_hinged_craft_changes_island_in_one_tick_and_keeps_its_angle_stops_and_momentum) {
    no_gravity space;
    bullet_scene s(space.gravity);
    const vast_dvec3 speed = {7800, 0, 0}, half = {0.9, 0.1, 0.1};
    const double angle = 30 * DEGREE;
    vast_body_id hull = add_box(s.physics, far_away(-1), speed, half, 300);
    vast_body_id wing = add_box(s.physics, far_away(), speed, half, 100);
    vast_body turned = {
        .pos = far_away(cos(angle), sin(angle)), .rotation = {0, 0, sin(angle / 2), cos(angle / 2)}, .velocity = speed};
    assert_ok(vast_physics_set(s.physics, wing, &turned, nullptr));
    btHingeConstraint hinge(s[wing], s[hull], {-1, 0, 0}, {1, 0, 0}, ABOUT_Z, ABOUT_Z);
    hinge.setLimit(-10 * DEGREE, 40 * DEGREE);
    assert_ok(vast_bullet_add_joint(s.physics, &hinge, 0, nullptr));
    // It overtakes a convoy, whose island is the larger.
    vast_body_id convoy;
    for (int i = 0; i < 4; i++)
        convoy = add_ball(s.physics, far_away(40, 0, 1.5 + 1.5 * i), {7780, 0, 0}, 0.5, 1000);

    int ticks_together = 0;
    for (int i = 0; i < 600; i++) {
        s.step(1);
        assert_ptr_equal(s.world_of(hull), s.world_of(wing));
        assert_int_equal(s.world_of(hull)->getNumConstraints(), 1);
        ticks_together += s.world_of(hull) == s.world_of(convoy);
        assert_near(hinge.getHingeAngle(), angle, 0.01 * DEGREE);
        assert_near(distance_between(state_of(s.physics, wing).velocity, speed), 0, 1e-3);
        assert_near(distance_between(state_of(s.physics, hull).velocity, speed), 0, 1e-3);
    }
    assert_in_range(ticks_together, 30, 400);
    assert_int_equal(s.world_of(convoy)->getNumConstraints(), 0);
    assert_near(s.offset_of(hull, far_away(-1)).x, 78000, 0.005);

    const vast_dvec3 torque = {0, 0, 50}, reaction = {0, 0, -50};
    for (int i = 0; i < 240; i++) {
        assert_ok(vast_physics_push(s.physics, wing, nullptr, &torque, nullptr));
        assert_ok(vast_physics_push(s.physics, hull, nullptr, &reaction, nullptr));
        s.step(1);
    }
    assert_near(hinge.getHingeAngle(), 40 * DEGREE, 0.5 * DEGREE);
    assert_near(0.75 * state_of(s.physics, hull).velocity.x + 0.25 * state_of(s.physics, wing).velocity.x, 7800, 1e-3);
    assert_ok(vast_bullet_remove_joint(s.physics, &hinge));
}

enum { KINDS = 8 };

// Each hangs the body from a metre along its X.
static btTypedConstraint *make_hanger(int kind, btRigidBody &body, btRigidBody &post) {
    const btVector3 pivot(1, 0, 0);
    const btTransform frame(btQuaternion::getIdentity(), pivot);
    switch (kind) {
    case 0:
        return new btPoint2PointConstraint(body, pivot);
    case 1:
        return new btHingeConstraint(body, pivot, ABOUT_Z);
    case 2:
        return new btConeTwistConstraint(body, btTypedConstraint::getFixedBody(), frame,
                                         body.getWorldTransform() * frame);
    case 3:
        return new btSliderConstraint(body, frame, true);
    case 4:
        return new btGeneric6DofConstraint(body, frame, true);
    case 5:
        return new btGeneric6DofSpringConstraint(body, frame, true);
    case 6:
        return new btGeneric6DofSpring2Constraint(body, frame);
    default:
        post.setWorldTransform(btTransform(btQuaternion(0.4, 1.1, 2), btVector3(3, 4, 5)));
        return new btPoint2PointConstraint(post, body,
                                           post.getWorldTransform().invXform(body.getWorldTransform() * pivot), pivot);
    }
}

TEST(joints_to_the_world_hold_their_place_through_shifts_and_moves) {
    for (int kind = 0; kind < KINDS; kind++) {
        btRigidBody post(0, nullptr, nullptr);
        bullet_scene s(nullptr, 0.25);
        vast_body_id bob = add_ball(s.physics, far_away(-1), {}, 0.4, 5);
        assert_ok(vast_physics_regroup(s.physics, nullptr));
        btTypedConstraint *joint = make_hanger(kind, s[bob], post);
        assert_ok(vast_bullet_add_joint(s.physics, joint, 0, nullptr));

        // A lift passes by with a load, takes the bob into its island, and drags that island's origin along.
        vast_body_id lift = add_box(s.physics, far_away(-12, 0, 6), {3, 0, 0}, {1, 0.5, 5}, 0);
        for (int i = 0; i < 3; i++)
            add_box(s.physics, far_away(-12, 1, 2 + 2 * i), {3, 0, 0}, {0.5, 0.5, 0.5}, 5);
        int shifts = 0, moves = 0;
        for (int i = 0; i < 400; i++) {
            btVector3 before = s[bob].getWorldTransform() * btVector3(1, 0, 0);
            btDiscreteDynamicsWorld *world = s.world_of(bob);
            s.step(1);
            moves += s.world_of(bob) != world;
            shifts += s.world_of(bob) == s.world_of(lift) &&
                      before.distance(s[bob].getWorldTransform() * btVector3(1, 0, 0)) > 0.2;
            vast_body now = state_of(s.physics, bob);
            vast_dvec3 arm = rotated(now.rotation, {-1, 0, 0});
            assert_near(distance_between(s.offset_of(bob, far_away()), arm), 0, 0.03);
        }
        assert_true(moves >= 1 && shifts >= 5);
        assert_ok(vast_physics_remove(s.physics, bob));
        delete joint;
    }
}

TEST(a_removed_body_takes_its_joints_and_drops_what_hung_from_it) {
    bullet_scene s;
    vast_body_id hook = add_ball(s.physics, far_away(0, 10), {}, 0.1, 0),
                 load = add_ball(s.physics, far_away(), {}, 0.5, 5);
    auto *rope = new btPoint2PointConstraint(s[hook], s[load], {0, 0, 0}, {0, 10, 0});
    assert_ok(vast_bullet_add_joint(s.physics, rope, 0, nullptr));
    s.step(200);
    assert_false(s[load].isActive());
    assert_int_equal(s[load].getNumConstraintRefs(), 1);

    assert_ok(vast_physics_remove(s.physics, hook));
    assert_int_equal(vast_bullet_remove_joint(s.physics, rope), VAST_ERR_NOT_FOUND);
    delete rope;
    assert_int_equal(s[load].getNumConstraintRefs(), 0);
    s.step(60);
    assert_near(s.offset_of(load, far_away()).y, -VAST_STANDARD_GRAVITY / 2, 0.1);
}

TEST(a_body_may_be_removed_before_its_joint_was_ever_in_a_world) {
    bullet_scene s;
    vast_body_id a = add_ball(s.physics, far_away(), {}, 0.5, 5), b = add_ball(s.physics, far_away(2), {}, 0.5, 5);
    auto *rope = new btPoint2PointConstraint(s[a], s[b], {1, 0, 0}, {-1, 0, 0});
    assert_ok(vast_bullet_add_joint(s.physics, rope, 0, nullptr));
    assert_ok(vast_physics_remove(s.physics, a));
    delete rope;
    s.step(1);
    assert_int_equal(s.world_of(b)->getNumConstraints(), 0);
}

TEST(joined_bodies_collide_only_if_asked_to) {
    for (uint32_t collide = 0; collide < 2; collide++) {
        no_gravity space;
        bullet_scene s(space.gravity);
        vast_body_id a = add_ball(s.physics, far_away(), {1, 0, 0}, 0.5, 5),
                     b = add_ball(s.physics, far_away(2), {}, 0.5, 5);
        btSliderConstraint rail(s[a], s[b], btTransform::getIdentity(), btTransform::getIdentity(), true);
        assert_ok(vast_bullet_add_joint(s.physics, &rail, collide, nullptr));
        s.step(120);
        assert_near(state_of(s.physics, b).velocity.x, collide ? 0.5 : 0, 0.01);
        assert_ok(vast_bullet_remove_joint(s.physics, &rail));
    }
}

TEST(bodies_that_touch_stop_pressing_once_they_are_joined) {
    bullet_scene s;
    vast_body_id floor = add_box(s.physics, far_away(0, -0.5), {}, {5, 0.5, 5}, 0),
                 ball = add_ball(s.physics, far_away(0, 0.5), {}, 0.5, 5);
    s.step(10);
    const btTransform upright(btQuaternion(ABOUT_Z, 90 * DEGREE));
    btSliderConstraint rail(s[floor], s[ball], upright, upright, true);
    assert_ok(vast_bullet_add_joint(s.physics, &rail, 0, nullptr));
    s.step(30);
    assert_near(state_of(s.physics, ball).velocity.y, -VAST_STANDARD_GRAVITY / 2, 0.01);
    assert_ok(vast_bullet_remove_joint(s.physics, &rail));
}

TEST(a_broken_joint_lets_its_bodies_part_and_a_mended_one_joins_them_again) {
    no_gravity space;
    bullet_scene s(space.gravity);
    vast_body_id a = add_ball(s.physics, far_away(), {-10, 0, 0}, 0.5, 5),
                 b = add_ball(s.physics, far_away(2), {10, 0, 0}, 0.5, 5);
    add_ball(s.physics, far_away(0, 2), {-9.8, 0, 0}, 0.5, 5);
    btPoint2PointConstraint rope(s[a], s[b], {1, 0, 0}, {-1, 0, 0});
    rope.setBreakingImpulseThreshold(1);
    assert_ok(vast_bullet_add_joint(s.physics, &rope, 0, nullptr));
    s.step(300);
    assert_false(rope.isEnabled());
    assert_ptr_not_equal(s.world_of(a), s.world_of(b));
    assert_int_equal(s.world_of(a)->getNumConstraints() + s.world_of(b)->getNumConstraints(), 0);
    rope.setEnabled(true);
    assert_ok(vast_physics_regroup(s.physics, nullptr));
    assert_ptr_equal(s.world_of(a), s.world_of(b));
    assert_int_equal(s.world_of(a)->getNumConstraints(), 1);
    assert_ok(vast_bullet_remove_joint(s.physics, &rope));
}

static void assert_refused(vast_physics *physics, btTypedConstraint *joint, const char *reason) {
    vast_error error;
    assert_int_equal(vast_bullet_add_joint(physics, joint, 0, &error), VAST_ERR_ARGUMENT);
    assert_contains(error.message, reason);
}

TEST(joints_that_could_not_work_are_refused_with_the_reason) {
    btSphereShape ball(1);
    btRigidBody stranger(1, nullptr, &ball);
    bullet_scene s;
    vast_body_id id = add_ball(s.physics, far_away(), {}, 0.5, 5);
    const btVector3 zero(0, 0, 0);
    btPoint2PointConstraint pin(s[id], zero), loose(s[id], stranger, zero, zero), own(s[id], s[id], zero, zero),
        alien(stranger, zero);
    btGearConstraint gear(s[id], btTypedConstraint::getFixedBody(), ABOUT_Z, ABOUT_Z);
    assert_refused(s.physics, &pin, "vast_physics_regroup");
    assert_ok(vast_physics_regroup(s.physics, nullptr));
    assert_refused(s.physics, nullptr, "NULL");
    assert_refused(s.physics, &loose, "body B can move, and was not added");
    assert_refused(s.physics, &own, "same body");
    assert_refused(s.physics, &alien, "neither");
    assert_refused(s.physics, &gear, "cannot be to the world");
    assert_int_equal(s.world_of(id)->getNumConstraints(), 0);
    assert_ok(vast_bullet_add_joint(s.physics, &pin, 0, nullptr));
    assert_refused(s.physics, &pin, "added already");
    assert_ok(vast_bullet_remove_joint(s.physics, &pin));

    vast_physics *on_ode;
    assert_ok(vast_ode_physics_create(nullptr, nullptr, &on_ode, nullptr));
    assert_refused(on_ode, &pin, "not made by vast_bullet_physics_create");
    assert_null(vast_bullet_world(on_ode, id));
    vast_physics_destroy(on_ode);
}

RUN_TESTS(CASE(a_hinged_craft_changes_island_in_one_tick_and_keeps_its_angle_stops_and_momentum),
          CASE(joints_to_the_world_hold_their_place_through_shifts_and_moves),
          CASE(a_removed_body_takes_its_joints_and_drops_what_hung_from_it),
          CASE(a_body_may_be_removed_before_its_joint_was_ever_in_a_world),
          CASE(joined_bodies_collide_only_if_asked_to), CASE(bodies_that_touch_stop_pressing_once_they_are_joined),
          CASE(a_broken_joint_lets_its_bodies_part_and_a_mended_one_joins_them_again),
          CASE(joints_that_could_not_work_are_refused_with_the_reason))
