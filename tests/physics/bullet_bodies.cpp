#include "physics/support/bullet_scene.h"

#include <BulletCollision/CollisionShapes/btBoxShape.h>
#include <BulletCollision/CollisionShapes/btBvhTriangleMeshShape.h>
#include <BulletCollision/CollisionShapes/btCompoundShape.h>
#include <BulletCollision/CollisionShapes/btCylinderShape.h>
#include <BulletCollision/CollisionShapes/btTriangleMesh.h>
#include <BulletDynamics/ConstraintSolver/btPoint2PointConstraint.h>
#include <BulletDynamics/Vehicle/btRaycastVehicle.h>
#include <LinearMath/btDefaultMotionState.h>
#include <initializer_list>

static const vast_dvec3 CRATE = {0.5, 0.5, 0.5};

// Bullet's allocator, which also has all the engine's own memory.
static size_t heap_calls, heap_bytes;

static void *counted_allocate(size_t size) {
    auto *block = static_cast<size_t *>(malloc(size + 16));
    heap_calls++;
    heap_bytes += *block = size;
    return block + 2;
}

static void counted_release(void *memory) {
    size_t *block = static_cast<size_t *>(memory) - 2;
    heap_bytes -= *block;
    free(block);
}

// Its top is at a height of zero.
static vast_body_id add_floor(const bullet_scene &s, double x, double half_m, vast_dvec3 velocity = {}) {
    return add_box(s.physics, far_away(x, -0.5), velocity, {half_m, 0.5, half_m}, 0);
}

static void teleport(const bullet_scene &s, vast_body_id id, vast_pos pos) {
    vast_body state = {.pos = pos};
    assert_ok(vast_physics_set(s.physics, id, &state, nullptr));
}

// To the engine, a world is the whole object that Bullet's is a base of.
static void *engines_world(const bullet_scene &s, vast_body_id id) {
    return dynamic_cast<void *>(s.world_of(id));
}

// Two drums on a bar.
struct dumbbell {
    btBoxShape bar{btVector3(1, 0.1, 0.1)};
    btCylinderShapeX drum{btVector3(0.2, 0.5, 0.5)};
    btCompoundShape shape;
    btDefaultMotionState motion;
    btRigidBody body{40, &motion, &shape, btVector3(4, 30, 30)};

    dumbbell() {
        shape.addChildShape(btTransform::getIdentity(), &bar);
        for (int side = -1; side < 2; side += 2)
            shape.addChildShape(btTransform(btQuaternion::getIdentity(), btVector3(side, 0, 0)), &drum);
    }
};

TEST(a_compound_body_keeps_what_its_user_gave_it_in_every_island) {
    dumbbell made;
    btRigidBody &body = made.body;
    {
        bullet_scene s;
        vast_body_id floors[] = {add_floor(s, 0, 5), add_floor(s, 5e6, 5)}, id = s.add(body, far_away(0, 1));
        s.step(1);
        body.getBroadphaseHandle()->m_collisionFilterGroup = 64;
        body.getBroadphaseHandle()->m_collisionFilterMask = ~128;
        s.world_of(id)->refreshBroadphaseProxy(&body);
        body.setGravity({0, -1, 0});
        body.setUserPointer(&made);
        for (int i = 0; i < 2; i++) {
            teleport(s, id, far_away(i * 5e6, 1));
            s.step(90);
            assert_ptr_equal(s.world_of(id), s.world_of(floors[i]));
            assert_near(s.offset_of(id, far_away()).y, 0.5, 0.005);
        }
        assert_ptr_not_equal(s.world_of(floors[0]), s.world_of(floors[1]));
        assert_ptr_equal(&s[id], &body);
        assert_ptr_equal(body.getUserPointer(), &made);
        assert_int_equal(body.getBroadphaseHandle()->m_collisionFilterGroup, 64);
        assert_int_equal(body.getBroadphaseHandle()->m_collisionFilterMask, ~128);
        assert_near(body.getGravity().y(), -1, 0);
        assert_near(engine_body_of(s.physics, id).mass_kg, 40, 1e-5);
    }
    assert_false(body.isInWorld());
}

TEST(a_sweep_meets_each_part_of_a_compound_body) {
    dumbbell made;
    bullet_scene s;
    s.add(made.body, far_away());
    assert_ok(vast_physics_regroup(s.physics, nullptr));
    const double cases[][3] = {{1, 0, 0.5}, {-1, 0.3, 0.4}, {0.3, 0, 0.1}, {0.3, 0.3, NAN}};
    for (const double *at : cases) {
        vast_sweep ray = {.struct_size = sizeof ray, .from = far_away(at[0], 10, at[1]), .travel_m = {0, -20, 0}};
        vast_physics_hit hit;
        assert_int_equal(vast_physics_sweep(s.physics, &ray, &hit, nullptr),
                         isnan(at[2]) ? VAST_ERR_NOT_FOUND : VAST_OK);
        if (!isnan(at[2]))
            assert_near(10 - 20 * hit.share, at[2], 0.002);
    }
}

TEST(a_mesh_of_the_users_meets_sweeps_probes_and_bodies) {
    btTriangleMesh triangles;
    triangles.addTriangle({-9, 2, -9}, {-9, 2, 20}, {20, 2, -9});
    btBvhTriangleMeshShape shape(&triangles, true);
    btRigidBody deck(0, nullptr, &shape);
    bullet_scene s;
    s.add(deck, far_away());
    vast_body_id ball = add_ball(s.physics, far_away(-3, 3), {}, 0.5, 5);
    s.step(60);
    assert_near(s.offset_of(ball, far_away()).y, 2.5, 0.005);

    vast_sweep ray = {.struct_size = sizeof ray, .from = far_away(0, 10), .travel_m = {3, -20, 1}};
    vast_physics_hit hit;
    assert_ok(vast_physics_sweep(s.physics, &ray, &hit, nullptr));
    assert_near(hit.share, 0.4, 1e-6);
    assert_near(hit.normal.y, 1, 1e-6);

    const vast_engine &engine = *vast_physics_engine(s.physics);
    const btVector3 &zero = deck.getCenterOfMassPosition();
    const vast_dvec3 centre = {zero.x(), zero.y() + 2.7, zero.z()};
    vast_probe probe = {.half_axis = {0, 0.5, 0}, .radius_m = 0.3};
    engine.probe_body(engine.user, &deck, &centre, &probe);
    assert_int_equal(probe.count, 1);
    assert_near(probe.contacts[0].depth_m, 0.1, 1e-6);
}

TEST(a_motion_state_does_not_lag) {
    dumbbell made;
    bullet_scene s(nullptr, 1);
    s.add(made.body, far_away(), {20, 0, 0});
    for (int i = 0; i < 30; i++) {
        s.step(1);
        assert_near(made.motion.m_graphicsWorldTrans.getOrigin().distance(made.body.getCenterOfMassPosition()), 0, 0);
    }
}

TEST(a_body_with_no_shape_or_in_a_world_is_refused) {
    dumbbell made;
    btRigidBody shapeless(1, nullptr, nullptr);
    bullet_scene first, second;
    first.add(made.body, far_away());
    first.step(1);
    for (btRigidBody *native : {&shapeless, &made.body}) {
        vast_rigid_body body = {.struct_size = sizeof body, .native = native};
        vast_body_id id;
        vast_error error;
        assert_int_equal(vast_physics_add(second.physics, &body, &id, &error), VAST_ERR_ARGUMENT);
        assert_contains(error.message, native == &shapeless ? "no shape" : "in a world already");
    }
    add_ball(second.physics, far_away(), {}, 0.5, 5);
    second.step(1);
}

TEST(a_sleeper_changes_island_asleep_and_wakes_when_it_is_hit) {
    bullet_scene s;
    add_floor(s, 0, 1);
    vast_body_id sleeper = add_box(s.physics, far_away(0, 0.5), {}, CRATE, 10);
    vast_body_id raft = add_floor(s, -20, 4, {3, 0, 0});
    for (int i = 0; i < 4; i++)
        add_box(s.physics, far_away(-20, 0.5, 1.5 * i - 2), {3, 0, 0}, CRATE, 10);
    s.step(150);
    assert_false(s[sleeper].isActive());
    btDiscreteDynamicsWorld *first = s.world_of(sleeper);
    vast_dvec3 before = s.offset_of(sleeper, far_away());
    while (s.world_of(sleeper) != s.world_of(raft))
        s.step(1);
    assert_ptr_not_equal(s.world_of(sleeper), first);
    s[raft].setLinearVelocity({0, 0, 0});
    s.step(10);
    assert_false(s[sleeper].isActive());
    assert_near(distance_between(s.offset_of(sleeper, far_away()), before), 0, 1e-5);

    vast_body_id lid = add_box(s.physics, far_away(0, 2), {}, CRATE, 10);
    s.step(60);
    assert_true(s[sleeper].isActive());
    assert_near(s.offset_of(sleeper, far_away()).y, 0.5, 0.005);
    assert_near(s.offset_of(lid, far_away()).y, 1.5, 0.005);
}

TEST(a_stack_that_shifts_on_every_step_does_not_twitch) {
    bullet_scene s;
    vast_body_id floor = add_floor(s, 0, 3), top;
    for (int i = 0; i < 5; i++) {
        top = add_box(s.physics, far_away(0, 0.5 + i), {}, CRATE, 10);
        s[top].setActivationState(DISABLE_DEACTIVATION);
    }
    s.step(240);
    const vast_engine &engine = *vast_physics_engine(s.physics);
    auto height = [&] { return s[top].getCenterOfMassPosition() - s[floor].getCenterOfMassPosition(); };
    const btVector3 start = height();
    for (int i = 0; i < 240; i++) {
        vast_dvec3 offset = random_vector(20);
        engine.shift_world(engine.user, engines_world(s, top), &offset);
        s.step(1);
        assert_near(height().distance(start), 0, 1e-4);
        assert_near(s[top].getLinearVelocity().length(), 0, 1e-3);
    }
}

TEST(a_crowd_that_comes_and_goes_leaves_no_pair_or_body_behind) {
    enum { CROWD = 60 };
    bullet_scene s;
    vast_body_id floor = add_floor(s, 0, 20), ids[CROWD] = {};
    for (int i = 0; i < 600; i++) {
        vast_body_id &id = ids[random_bits() % CROWD];
        vast_dvec3 at = random_vector(2);
        if (id.generation && i % 3)
            assert_ok(vast_physics_remove(s.physics, id));
        if (id.generation && i % 3 == 0)
            teleport(s, id, far_away(at.x, 3 + at.y, at.z));
        else
            id = add_ball(s.physics, far_away(at.x, 3 + at.y, at.z), {}, 0.5, 5);
        s.step(1);

        btDiscreteDynamicsWorld &world = *s.world_of(floor);
        const btCollisionObjectArray &objects = world.getCollisionObjectArray();
        btOverlappingPairCache &pairs = *world.getPairCache();
        assert_int_equal(world.getNonStaticRigidBodies().size(), objects.size());
        int found = 0;
        for (int a = 0; a < objects.size(); a++) {
            assert_true(world.getNonStaticRigidBodies().findLinearSearch2(btRigidBody::upcast(objects[a])) >= 0);
            for (int b = 0; b < a; b++)
                found +=
                    pairs.findPair(objects[a]->getBroadphaseHandle(), objects[b]->getBroadphaseHandle()) != nullptr;
        }
        assert_int_equal(found, pairs.getNumOverlappingPairs());
    }
    assert_true(s.world_of(floor)->getPairCache()->getNumOverlappingPairs() > CROWD);
}

TEST(a_slow_ball_rolls_on_and_a_slow_lift_carries_on) {
    bullet_scene s;
    add_floor(s, 0, 20);
    vast_body_id ball = add_ball(s.physics, far_away(0, 0.5), {0.7, 0, 0}, 0.5, 5);
    vast_body_id lift = add_floor(s, 500, 2, {0.01, 0, 0}),
                 load = add_box(s.physics, far_away(500, 0.5), {}, CRATE, 10);
    s.step(600);
    // A solid ball keeps five sevenths of its speed once it rolls.
    assert_near(state_of(s.physics, ball).velocity.x, 0.5, 0.01);
    assert_near(s.offset_of(lift, far_away(500)).x, 0.1, 0.001);
    assert_near(s.offset_of(load, far_away(500)).x, 0.1, 0.002);
}

// As in docs/bullet.md.
struct wheel_rays : btVehicleRaycaster {
    vast_physics *physics;
    vast_body_id car;
    void *castRay(const btVector3 &from, const btVector3 &to, btVehicleRaycasterResult &result) override {
        return btDefaultVehicleRaycaster(vast_bullet_world(physics, car)).castRay(from, to, result);
    }
};

TEST(a_raycast_vehicle_drives_on_in_another_island) {
    bullet_scene s;
    add_floor(s, 0, 50);
    add_floor(s, 5e6, 50);
    wheel_rays rays;
    rays.physics = s.physics;
    rays.car = add_box(s.physics, far_away(0, 1), {}, {1, 0.3, 2}, 800);
    btRaycastVehicle::btVehicleTuning tuning;
    tuning.m_suspensionStiffness = 20;
    btRaycastVehicle vehicle(tuning, &s[rays.car], &rays);
    vehicle.setCoordinateSystem(0, 1, 2);
    for (int i = 0; i < 4; i++) {
        vehicle.addWheel(btVector3(i & 1 ? 1 : -1, -0.35, i & 2 ? 1.5 : -1.5), {0, -1, 0}, {-1, 0, 0}, 0.4, 0.3, tuning,
                         i & 2);
        vehicle.applyEngineForce(400, i);
    }
    assert_ok(vast_bullet_set_action(s.physics, rays.car, &vehicle, nullptr));
    for (int i = 0; i < 2; i++) {
        teleport(s, rays.car, far_away(i * 5e6, 1));
        s.step(180);
        // Twice as far would mean that both worlds still had it.
        assert_near(s.offset_of(rays.car, far_away()).z, 2.0 * 3 * 3 / 2, 0.5);
        assert_near(s.offset_of(rays.car, far_away()).y, 0.93, 0.1);
    }
    assert_ok(vast_bullet_set_action(s.physics, rays.car, nullptr, nullptr));
    s.step(120);
    assert_near(s.offset_of(rays.car, far_away()).y, 0.3, 0.01);
    assert_ok(vast_physics_remove(s.physics, rays.car));
    assert_int_equal(vast_bullet_set_action(s.physics, rays.car, &vehicle, nullptr), VAST_ERR_STALE);
}

TEST(ground_holds_a_compound_body_with_no_allocation_and_wheels_meet_it) {
    dumbbell made;
    bullet_scene s;
    wheel_rays rays;
    rays.physics = s.physics;
    rays.car = s.add(made.body, far_away(0, 1));
    add_ball(s.physics, far_away(0, 3), {}, 0.1, 0); // It holds the island still, as a land would.
    assert_ok(vast_physics_regroup(s.physics, nullptr));
    const vast_engine &engine = *vast_physics_engine(s.physics);
    const float heights[9] = {};
    const vast_engine_shape shape = {.kind = VAST_SHAPE_HEIGHTS, .heights = heights, .squares = 2, .spacing_m = 5};
    const btVector3 start = made.body.getCenterOfMassPosition();
    const vast_dvec3 corner = {start.x() - 5, start.y() - 1, start.z() - 5};
    const vast_dquat upright = {0, 0, 0, 1};
    void *ground;
    assert_ok(
        engine.create_collider(engine.user, engines_world(s, rays.car), &shape, &corner, &upright, &ground, nullptr));
    s.step(60);
    size_t calls = heap_calls;
    s.step(30);
    assert_int_equal(heap_calls, calls);
    assert_near(distance_between(s.offset_of(rays.car, far_away()), {0, 0.5, 0}), 0, 0.005);
    btVehicleRaycaster::btVehicleRaycasterResult hit;
    assert_ptr_equal(rays.castRay(start + btVector3(0, 0, 2), start + btVector3(0, -4, 2), hit), ground);
    assert_near(hit.m_distFraction, 0.25, 1e-5);
    engine.destroy_collider(engine.user, engines_world(s, rays.car), ground);
}

TEST(an_exception_in_a_callback_becomes_an_error) {
    int faults = 2;
    vast_bullet_desc bullet = {.struct_size = sizeof bullet, .user = &faults};
    bullet.prepare_world = [](void *user, btDiscreteDynamicsWorld *world) {
        if ((*static_cast<int *>(user))-- == 2)
            throw 1;
        world->setInternalTickCallback(
            [](btDynamicsWorld *ticking, btScalar) {
                if ((*static_cast<int *>(ticking->getWorldUserInfo()))-- == 0)
                    throw 1;
            },
            user, true);
    };
    bullet_scene s(nullptr, 0, &bullet);
    vast_body_id ball = add_ball(s.physics, far_away(), {}, 0.5, 5);
    for (const char *cause : {"prepare_world threw", "during Bullet's step"}) {
        vast_error error;
        assert_int_equal(vast_physics_step(s.physics, tick_time(1), &error), VAST_ERR_ARGUMENT);
        assert_contains(error.message, cause);
    }
    s.step(60);
    assert_near(state_of(s.physics, ball).velocity.y, -VAST_STANDARD_GRAVITY, 1e-3);
}

TEST(destroying_with_everything_live_frees_all) {
    size_t before = heap_bytes;
    {
        dumbbell made;
        btTypedConstraint *joints[2];
        {
            bullet_scene s;
            add_floor(s, 0, 5);
            vast_body_id crate = add_box(s.physics, far_away(0, 0.5, 2), {}, CRATE, 10);
            s.add(made.body, far_away(0, 0.5));
            vast_body_id shot = add_ball(s.physics, far_away(0, 0.5, 6), {0, 0, -30}, 0.2, 1);
            s[shot].setCcdMotionThreshold(0.1);
            s[shot].setCcdSweptSphereRadius(0.1);
            s.step(1);
            joints[0] = new btPoint2PointConstraint(made.body, s[crate], {0, 0, 1}, {0, 0, -1});
            joints[1] = new btPoint2PointConstraint(s[crate], {0, 0, 0});
            for (btTypedConstraint *joint : joints)
                assert_ok(vast_bullet_add_joint(s.physics, joint, 0, nullptr));
            s.step(6);
            add_ball(s.physics, far_away(900), {}, 1, 1);
            assert_true(heap_bytes > before);
        }
        assert_int_equal(made.body.getNumConstraintRefs(), 0);
        for (btTypedConstraint *joint : joints)
            delete joint;
    }
    assert_int_equal(heap_bytes, before);
}

TEST(a_steady_step_allocates_nothing_in_bullet) {
    bullet_scene s(nullptr, 1);
    for (int i = 0; i < 20; i++) {
        add_floor(s, 1000 * i, 30);
        add_ball(s.physics, far_away(1000 * i, 0.5, 3), {4, 0, 0}, 0.5, 5);
        for (int level = 0; level < 3; level++)
            s[add_box(s.physics, far_away(1000 * i, 0.5 + level), {}, CRATE, 10)].setActivationState(
                DISABLE_DEACTIVATION);
    }
    s.step(60);
    size_t before = heap_calls;
    s.step(200);
    assert_int_equal(heap_calls, before);
}

TEST(ten_thousand_islands_are_small_and_their_worlds_are_used_again) {
    enum { ISLANDS = 10000 };
    size_t before = heap_bytes, first = 0;
    bullet_scene s;
    for (int round = 0; round < 2; round++) {
        static vast_body_id ids[ISLANDS];
        for (int i = 0; i < ISLANDS; i++)
            ids[i] = add_ball(s.physics, far_away(1000.0 * i), {5, 0, 0}, 0.5, 5);
        s.step(3);
        assert_ptr_not_equal(s.world_of(ids[0]), s.world_of(ids[1]));
        first = round ? first : heap_bytes;
        assert_true(heap_bytes < first + first / 50);
        for (vast_body_id id : ids)
            assert_ok(vast_physics_remove(s.physics, id));
        s.step(1);
    }
    print_message("%zu bytes for an island with its body\n", (first - before) / ISLANDS);
    assert_true(first - before < size_t(ISLANDS) * 4096);
}

int main() {
    btAlignedAllocSetCustom(counted_allocate, counted_release);
    const CMUnitTest tests[] = {CASE(a_compound_body_keeps_what_its_user_gave_it_in_every_island),
                                CASE(a_sweep_meets_each_part_of_a_compound_body),
                                CASE(a_mesh_of_the_users_meets_sweeps_probes_and_bodies),
                                CASE(a_motion_state_does_not_lag),
                                CASE(a_body_with_no_shape_or_in_a_world_is_refused),
                                CASE(a_sleeper_changes_island_asleep_and_wakes_when_it_is_hit),
                                CASE(a_stack_that_shifts_on_every_step_does_not_twitch),
                                CASE(a_crowd_that_comes_and_goes_leaves_no_pair_or_body_behind),
                                CASE(a_slow_ball_rolls_on_and_a_slow_lift_carries_on),
                                CASE(a_raycast_vehicle_drives_on_in_another_island),
                                CASE(ground_holds_a_compound_body_with_no_allocation_and_wheels_meet_it),
                                CASE(an_exception_in_a_callback_becomes_an_error),
                                CASE(destroying_with_everything_live_frees_all),
                                CASE(a_steady_step_allocates_nothing_in_bullet),
                                CASE(ten_thousand_islands_are_small_and_their_worlds_are_used_again)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
